//! The lines that several shapes of drawing are made of.

use carom_base::geom::{Piece, Pose, Rect, Vec2};

use super::style::Style;
use crate::list::marks::{Extent, Figure, FigurePart, Mark, Movement, Stroke};

pub fn extent_of(bounds: Rect) -> Extent {
    Extent {
        pose: Pose::new(bounds.centre(), 0.0),
        half_size: bounds.size() / 2.0,
        is_round: false,
    }
}

pub fn stroke_of(lines: &[[Vec2; 2]], half_width: f64) -> Stroke {
    Stroke {
        pieces: lines
            .iter()
            .map(|&[start, end]| Piece::Segment(start, end))
            .collect(),
        half_width,
        pose: Pose::new(Vec2::ZERO, 0.0),
        movement: Movement::Free,
    }
}

/// Adds the marks of straight lines, whose outline lies outside them.
pub fn add_lines(lines: Vec<[Vec2; 2]>, style: &Style, marks: &mut Vec<Mark>) {
    if lines.is_empty() {
        return;
    }
    let half_width = style.thickness / 2.0;
    let extent = extent_of(Rect::of(lines.iter().flatten().copied()));
    if style.looks.glow > 0.0 {
        marks.push(style.pen.tinted(
            0,
            Figure::Stroke(
                stroke_of(&lines, half_width),
                FigurePart::Glow(style.looks.glow),
            ),
            &style.tint,
            || extent,
        ));
    }
    if style.looks.outline_width > 0.0 {
        let wider = Figure::Lines(
            lines.clone(),
            half_width + f64::from(style.looks.outline_width),
        );
        marks.push(style.pen.tinted(1, wider, &style.looks.outline, || extent));
    }
    marks.push(
        style
            .pen
            .tinted(2, Figure::Lines(lines, half_width), &style.tint, || extent),
    );
}
