//! The shadow of some marks.

use carom_base::geom::{Piece, Pose, Vec2};
use carom_model::Shadow;

use super::figure::{Figure, FigurePart, RoundedBox};
use super::mark::{Blend, Key, Mark};

/// The one shadow of all the `marks` of a thing. It is as strong as the most opaque of them.
pub fn cast_by(marks: &[Mark], shadow: Shadow) -> Option<Mark> {
    let opacity = |mark: &Mark| {
        mark.shading
            .as_ref()
            .map_or(f64::from(mark.color.alpha()) / 255.0, |shading| {
                shading.opacity
            })
    };
    let is_light_or_label = |mark: &Mark| {
        matches!(
            mark.figure,
            Figure::Stroke(_, FigurePart::Glow(_))
                | Figure::Writing(_, FigurePart::Glow(_))
                | Figure::Label(_)
        )
    };
    let solid = marks.iter().filter(|mark| !is_light_or_label(mark));
    let strongest = solid.clone().map(opacity).fold(0.0, f64::max);
    // A faint fill inside an outline lets the light through.
    let casters: Vec<&Mark> = solid
        .filter(|mark| opacity(mark) > strongest / 4.0)
        .collect();
    let first = casters.first()?;
    let mut figures: Vec<Figure> = casters.iter().map(|mark| mark.figure.clone()).collect();
    figures.dedup();
    Some(Mark {
        figure: figure(figures, shadow),
        space: first.space,
        key: first
            .key
            .map(|Key(owner, index, _)| Key(owner, index, u32::MAX)),
        color: shadow.color.thinned(strongest),
        shading: None,
        blend: Blend::Over,
        may_abut: false,
    })
}

/// The shadow of a ball, a peg or a plank needs no outline to be filled and blurred.
pub fn figure(casters: Vec<Figure>, Shadow { offset, blur, .. }: Shadow) -> Figure {
    let simple = match &casters[..] {
        [only] => as_rounded_box(only),
        _ => None,
    };
    // Within the blur of tight round corners, the distance to a box has creases that a true blur has not.
    let is_smooth = |shape: &RoundedBox| {
        shape.radius == 0.0
            || shape.radius >= blur
            || shape.half_size.x.min(shape.half_size.y) == 0.0
    };
    match simple.filter(is_smooth) {
        Some(shape) => Figure::RoundedBox(RoundedBox {
            pose: Pose {
                position: shape.pose.position + offset,
                ..shape.pose
            },
            blur,
            ..shape
        }),
        None => Figure::Blurred(casters, offset, blur),
    }
}

fn as_rounded_box(figure: &Figure) -> Option<RoundedBox> {
    match figure {
        Figure::RoundedBox(shape) => Some(*shape),
        Figure::Disc(disc) => Some(RoundedBox::line([disc.centre; 2], disc.radius)),
        Figure::Lines(lines, half_width) if lines.len() == 1 => {
            Some(RoundedBox::line(lines[0], *half_width))
        }
        Figure::Stroke(stroke, FigurePart::Whole) => match stroke.pieces[..] {
            [Piece::Segment(start, end)] => Some(RoundedBox::line(
                [start, end].map(|at: Vec2| stroke.pose.to_world(at)),
                stroke.half_width,
            )),
            [Piece::Box(half_size)] => {
                Some(RoundedBox::new(stroke.pose, half_size, stroke.half_width))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Puts the shadow of the marks from `first` on under them.
pub fn insert(marks: &mut Vec<Mark>, first: usize, shadow: Option<Shadow>) {
    if let Some(mark) = shadow.and_then(|shadow| cast_by(&marks[first..], shadow)) {
        marks.insert(first, mark);
    }
}
