//! Sprites of strokes: obstacles, drawn shapes and lines.

use carom_base::geom::{Piece, Rect, Vec2, arc_directions, ellipse_points, vec2};

use super::glow::Glowing;
use super::line;
use super::mask::{Contour, Rule};
use super::sprite::Sprite;
use crate::list::{Movement, Stroke};
use crate::view::View;

/// How far a chord may stray from its circle, in pixels of the picture.
pub const CURVE_ERROR: f64 = 0.02;
/// An arc is filled in stretches of this many chords, so that a tile meets only those near it.
const STRETCH: usize = 8;

/// One that is made only once is sampled more finely.
pub fn fill(stroke: &Stroke, view: View) -> Sprite {
    let contours = contours(stroke, view);
    if stroke.movement == Movement::Still {
        Sprite::fill::<4>(&contours, view.size)
    } else {
        Sprite::fill::<2>(&contours, view.size)
    }
}

/// Straight lines with round ends. Where two overlap, they cover a pixel once.
pub fn lines(lines: &[[Vec2; 2]], half_width: f64, view: View) -> Sprite {
    let half_width = view.length(half_width);
    let lines: Vec<[Vec2; 2]> = lines
        .iter()
        .map(|ends| ends.map(|end| view.to_picture(end)))
        .collect();
    let fill = |lines: &[[Vec2; 2]]| {
        let contours: Vec<Contour> = lines
            .iter()
            .flat_map(|&[start, end]| line_stretches(start, end, half_width))
            .collect();
        Sprite::fill::<2>(&contours, view.size)
    };
    match lines[..] {
        [only] => line::long(only, half_width, view.size, fill).unwrap_or_else(|| fill(&lines)),
        _ => fill(&lines),
    }
}

/// What lies within `width` of its edge.
pub fn outline(stroke: &Stroke, width: f64, view: View) -> Sprite {
    let beyond = (width - stroke.half_width).max(0.0);
    let inset = |&piece: &Piece| match piece {
        Piece::Box(half) if beyond < half.x.min(half.y) => {
            Some(Piece::Box(half - Vec2::splat(beyond)))
        }
        _ => (beyond == 0.0).then_some(piece),
    };
    let inner = Stroke {
        pieces: stroke.pieces.iter().filter_map(inset).collect(),
        half_width: (stroke.half_width - width).max(0.0),
        ..*stroke
    };
    fill(stroke, view).without(&fill(&inner, view))
}

/// What its centre line encloses, by the even-odd rule. A ring's gap counts as closed.
pub fn inside(stroke: &Stroke, view: View) -> Sprite {
    let error = CURVE_ERROR / view.scale;
    let mut contours: Vec<Contour> = Vec::new();
    for &piece in stroke.pieces.iter() {
        match (piece, contours.last_mut()) {
            (Piece::Arc { radius, .. }, _) => {
                contours.push(ellipse_points(Vec2::splat(radius), error));
                break;
            }
            (Piece::Ellipse(semi), _) => contours.push(ellipse_points(semi, error)),
            (Piece::Segment(start, end), Some(contour)) if contour.last() == Some(&start) => {
                contour.push(end)
            }
            (Piece::Segment(start, end), _) => contours.push(vec![start, end]),
            (Piece::Box(_), _) => {}
        }
    }
    Sprite::fill_by::<2>(
        &in_picture(contours, stroke, view),
        Rule::EvenOdd,
        view.size,
    )
}

pub fn glow(stroke: &Stroke, width: f64, view: View) -> Sprite {
    let bounds = Rect::of(contours(stroke, view).into_iter().flatten());
    Sprite::glow(
        &Seen { stroke, view },
        bounds,
        view.length(width),
        view.size,
    )
}

struct Seen<'a> {
    stroke: &'a Stroke,
    view: View,
}

impl Seen<'_> {
    /// From a distance to the centre line, in the world.
    #[inline(always)]
    fn past_surface(&self, distance: f64) -> f64 {
        self.view.length(distance - self.stroke.half_width)
    }
}

impl Glowing for Seen<'_> {
    fn parts(&self) -> usize {
        self.stroke.pieces.len()
    }

    #[inline(always)]
    fn locate(&self, point: Vec2) -> Vec2 {
        self.stroke.pose.to_local(self.view.to_world(point))
    }

    #[inline(always)]
    fn distance(&self, part: usize, located: Vec2) -> f64 {
        self.past_surface(self.stroke.pieces[part].gap(located).distance)
    }

    /// Arcs are the longest pieces. Their distance is written here without a branch, so that it takes vectors.
    #[inline(always)]
    fn lower<const N: usize>(&self, part: usize, [x, y]: &[[f64; N]; 2], least: &mut [f64; N]) {
        let Piece::Arc { radius, tip } = self.stroke.pieces[part] else {
            for index in 0..N {
                least[index] = least[index].min(self.distance(part, vec2(x[index], y[index])));
            }
            return;
        };
        let is_whole = tip == Vec2::X;
        for index in 0..N {
            let point = vec2(x[index], y[index]);
            let length = point.length();
            let to_tip = (point - vec2(tip.x, tip.y.copysign(point.y)) * radius).length();
            let faces_arc = is_whole | (point.x <= tip.x * length);
            let distance = self.past_surface(if faces_arc {
                (length - radius).abs()
            } else {
                to_tip
            });
            least[index] = if distance < least[index] {
                distance
            } else {
                least[index]
            };
        }
    }
}

/// In pixels of the picture.
fn contours(stroke: &Stroke, view: View) -> Vec<Contour> {
    let error = CURVE_ERROR / view.scale;
    let mut contours = Vec::new();
    for &piece in stroke.pieces.iter() {
        match piece {
            Piece::Segment(start, end) => {
                contours.push(capsule(start, end, stroke.half_width, error))
            }
            Piece::Arc { radius, tip } => {
                contours.extend(arc_stretches(radius, tip, stroke.half_width, error))
            }
            Piece::Box(half) => contours.push(rounded_rectangle(half, stroke.half_width, error)),
            Piece::Ellipse(semi) => {
                let corners = ellipse_points(semi, error);
                contours.extend(
                    corners
                        .windows(2)
                        .map(|chord| capsule(chord[0], chord[1], stroke.half_width, error)),
                );
            }
        }
    }
    in_picture(contours, stroke, view)
}

fn in_picture(mut contours: Vec<Contour>, stroke: &Stroke, view: View) -> Vec<Contour> {
    for corner in contours.iter_mut().flatten() {
        *corner = view.to_picture(stroke.pose.to_world(*corner));
    }
    contours
}

fn capsule(start: Vec2, end: Vec2, half_width: f64, error: f64) -> Contour {
    let along = (end - start).direction();
    let half_circle = arc_directions(Vec2::X.perp(), half_width, error);
    let mut contour = Vec::with_capacity(2 * half_circle.len());
    for (centre, facing) in [(start, along), (end, -along)] {
        contour.extend(
            half_circle
                .iter()
                .map(|toward| centre + toward.rotate(facing) * half_width),
        );
    }
    contour
}

/// A long line is filled in stretches, so that a tile far from it meets none. Lengths are pixels of the picture.
fn line_stretches(start: Vec2, end: Vec2, half_width: f64) -> Vec<Contour> {
    const LENGTH: f64 = 48.0;
    const MOST: f64 = 256.0;
    let count = ((end - start).length() / LENGTH).clamp(1.0, MOST) as u32;
    let whole = capsule(start, end, half_width, CURVE_ERROR);
    let (start_cap, end_cap) = whole.split_at(whole.len() / 2);
    let side = start_cap[0] - start;
    let point = |index: u32| start + (end - start) * (f64::from(index) / f64::from(count));
    let stretch = |index: u32| {
        let [from, to] = [point(index), point(index + 1)];
        let back = if index == 0 {
            start_cap
        } else {
            &[from + side, from - side]
        };
        let front = if index + 1 == count {
            end_cap
        } else {
            &[to - side, to + side]
        };
        [back, front].concat()
    };
    (0..count).map(stretch).collect()
}

fn arc_stretches(radius: f64, tip: Vec2, half_width: f64, error: f64) -> Vec<Contour> {
    let outer = radius + half_width;
    let inner = (radius - half_width).max(0.0);
    let directions = arc_directions(tip, outer, error);
    let mut contours = Vec::new();
    for first in (0..directions.len() - 1).step_by(STRETCH) {
        let stretch = directions[first..].iter().take(STRETCH + 1);
        let there = stretch.clone().map(|&toward| toward * outer);
        let back = stretch.rev().map(|&toward| toward * inner);
        contours.push(there.chain(back).collect());
    }
    contours
}

fn rounded_rectangle(half: Vec2, corner: f64, error: f64) -> Contour {
    let circle = ellipse_points(Vec2::splat(corner), error);
    let quarter = circle.len() / 4;
    let centres = [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)];
    let corners = centres.into_iter().enumerate().flat_map(|(index, centre)| {
        circle[index * quarter..][..=quarter]
            .iter()
            .map(move |&point| centre + point)
    });
    let mut contour: Contour = corners.collect();
    contour.dedup();
    contour
}
