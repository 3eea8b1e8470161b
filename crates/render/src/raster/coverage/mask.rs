//! Fills polygons with tiny-skia.

use carom_base::geom::{Vec2, vec2};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

/// A closed polygon, in pixels of the picture.
pub type Contour = Vec<Vec2>;

/// What several contours cover together.
pub type Rule = FillRule;

/// The coverage of a `width` × `height` area, row by row; empty if nothing reaches into it.
pub fn fill_mask(contours: Vec<Contour>, rule: Rule, width: usize, height: usize) -> Vec<u8> {
    let mut path = PathBuilder::new();
    let mut spare = Vec::new();
    for mut corners in contours {
        // tiny-skia works in `f32`, and can panic on huge coordinates.
        clip(&mut corners, &mut spare, vec2(width as f64, height as f64));
        if let [first, rest @ ..] = &corners[..] {
            path.move_to(first.x as f32, first.y as f32);
            for corner in rest.iter() {
                path.line_to(corner.x as f32, corner.y as f32);
            }
            path.close();
        }
    }
    let Some((path, mut mask)) = path
        .finish()
        .and_then(|path| Some((path, Mask::new(width as u32, height as u32)?)))
    else {
        return Vec::new();
    };
    mask.fill_path(&path, rule, true, Transform::identity());
    mask.take()
}

/// Leaves the part of a polygon between the origin and `size`, by Sutherland and Hodgman's method. `spare` is room to
/// work in.
fn clip(corners: &mut Contour, spare: &mut Contour, size: Vec2) {
    let edges = [
        (Vec2::X, 0.0),
        (Vec2::X.perp(), 0.0),
        (-Vec2::X, size.x),
        (-Vec2::X.perp(), size.y),
    ];
    for (inward, offset) in edges {
        let depth = |point: Vec2| point.dot(inward) + offset;
        if corners.iter().all(|&corner| depth(corner) >= 0.0) {
            continue;
        }
        spare.clear();
        for (index, &from) in corners.iter().enumerate() {
            let to = *corners.get(index + 1).unwrap_or(&corners[0]);
            if depth(from) >= 0.0 {
                spare.push(from);
            }
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                spare.push(from + (to - from) * (depth(from) / (depth(from) - depth(to))));
            }
        }
        std::mem::swap(corners, spare);
    }
}
