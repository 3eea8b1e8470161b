//! The numbers on a grid.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::formula::Format;
use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line, Typeface};

use super::instance::DrawingInstance;
use super::style::Style;
use crate::list::marks::{Figure, FigurePart, Mark, Writing, lines};

impl DrawingInstance<'_, '_> {
    /// They stand along the lines through the origin, or along the edge of the picture where those are out of sight.
    pub fn add_numbers(
        &self,
        spacing: Vec2,
        unit: f64,
        em: f64,
        typeface: &Arc<Typeface>,
        style: &Style,
        marks: &mut Vec<Mark>,
    ) -> Option<()> {
        let origin = style.pose.position;
        let Rect { min, max } = self.view().visible();
        // Numbers are rounded to a power of ten that is at most a hundredth of a step.
        let fineness = libm::pow(
            10.0,
            (2.0 - libm::log10(spacing.x.min(spacing.y) / unit))
                .ceil()
                .max(0.0),
        );
        let spelt = |distance: f64| {
            let mut text = String::new();
            Format::shortest().write((distance / unit * fineness).round() / fineness, &mut text);
            text
        };
        let least = (1.6 * em).max(8.0 * self.pixel());
        let widest = [min.x, max.x].map(|x| {
            typeface
                .width(&Line::unwrapped(&spelt(
                    ((x - origin.x) / spacing.x).round() * spacing.x,
                )))
                .max(typeface.width(&Line::unwrapped(&spelt(spacing.x))))
        });
        let row = (origin.y + 0.8 * em).max(min.y + em).min(max.y - em);
        let column = (origin.x + 0.3 * em)
            .max(min.x + 0.5 * em)
            .min(max.x - 3.0 * em);
        let across = lines::grid_places(
            origin.x,
            spacing.x,
            least.max((widest[0].max(widest[1]) + 1.0) * em),
            [min.x, max.x],
        )
        .filter(|x| {
            x + (0.3 + typeface.width(&Line::unwrapped(&spelt(x - origin.x)))) * em <= max.x
        })
        .map(|x| (x - origin.x, vec2(x + 0.3 * em, row)));
        let up = lines::grid_places(origin.y, spacing.y, least, [min.y, max.y])
            .map(|y| (origin.y - y, vec2(column, y + 0.8 * em)));
        for ((distance, place), part) in across
            .chain(up.filter(|(distance, _)| *distance != 0.0))
            .zip(3..)
        {
            let number = Writing::centred(
                spelt(distance),
                Pose::new(place, 0.0),
                em,
                Align::Left,
                typeface,
            );
            // Faint lines still need numbers that can be read.
            let [r, g, b, alpha] = style.tint.color.0;
            marks.push(style.pen.mark(
                part,
                Figure::Writing(number, FigurePart::Whole),
                Rgba([r, g, b, alpha.max(200)]),
            ));
        }
        Some(())
    }
}
