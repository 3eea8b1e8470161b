//! Arrows, and their labels.

use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line};
use carom_model::Live;

use super::figures::{add_lines, extent_of, stroke_of};
use super::instance::DrawingInstance;
use super::style::Style;
use crate::list::marks::{Figure, FigurePart, Mark, Writing, lines};

impl DrawingInstance<'_, '_> {
    pub fn add_arrow(
        &self,
        points: &[Vec2],
        pixel: f64,
        size: &Option<Live>,
        style: &Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let points: Vec<Vec2> = points
            .iter()
            .map(|&point| style.pose.to_world(point))
            .collect();
        let (&tip, shaft) = points.split_last()?;
        let bend = *shaft.last()?;
        let outline = lines::arrow(bend, tip, style.thickness, pixel)?;
        add_lines(
            shaft.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
            style,
            marks,
        );
        let edges: Vec<[Vec2; 2]> = outline
            .iter()
            .zip(outline.iter().cycle().skip(1))
            .map(|(&start, &end)| [start, end])
            .collect();
        let extent = || extent_of(Rect::of(points.iter().copied()));
        if style.looks.glow > 0.0 {
            marks.push(style.pen.tinted(
                3,
                Figure::Stroke(stroke_of(&edges, 0.0), FigurePart::Glow(style.looks.glow)),
                &style.tint,
                extent,
            ));
        }
        if style.looks.outline_width > 0.0 {
            marks.push(style.pen.tinted(
                4,
                Figure::Lines(edges, style.looks.outline_width.into()),
                &style.looks.outline,
                extent,
            ));
        }
        marks.push(
            style
                .pen
                .tinted(5, Figure::Polygons(vec![outline]), &style.tint, extent),
        );
        if !style.label.is_empty() {
            let em = self.number_or("size", size, 10.0 + 2.0 * style.thickness)?;
            let typeface = &self.viewpoint.state.scene.style.typeface;
            let along = (tip - bend).direction();
            let clearance = along.abs().dot(vec2(
                typeface.width(&Line::unwrapped(&style.label)) / 2.0,
                0.5,
            )) + 0.3;
            let label = Writing::centred(
                style.label.clone(),
                Pose::new(tip + along * (em * clearance), 0.0),
                em,
                Align::Center,
                typeface,
            );
            marks.push(style.pen.mark(
                6,
                Figure::Writing(label, FigurePart::Whole),
                style.tint.color,
            ));
        }
        Some(())
    }
}
