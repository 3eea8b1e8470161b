//! Leaves out the points of a contour that do not change its shape (Douglas and Peucker).

use super::piece::Piece;
use super::vector::Vec2;

/// No point of the closed `contour` is farther than `tolerance` from what is kept. `None` if that takes more than `most`.
pub fn simplified(contour: &[Vec2], tolerance: f64, most: usize) -> Option<Vec<Vec2>> {
    // The leftmost point is a true corner, which the first as written need not be.
    let by_place = |&a: &usize, &b: &usize| {
        contour[a]
            .x
            .total_cmp(&contour[b].x)
            .then(contour[a].y.total_cmp(&contour[b].y))
    };
    let Some(first) = (0..contour.len()).min_by(by_place) else {
        return Some(Vec::new());
    };
    let point = |place: usize| contour[(first + place) % contour.len()];
    let mut kept = vec![0];
    let mut stretches = vec![(0, contour.len())];
    while let Some((start, end)) = stretches.pop() {
        let chord = Piece::Segment(point(start), point(end));
        let strays = (start + 1..end).map(|place| (place, chord.gap(point(place)).distance));
        if let Some((farthest, _)) = strays
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|stray| stray.1 > tolerance)
        {
            kept.push(farthest);
            stretches.extend([(start, farthest), (farthest, end)]);
        }
        if kept.len() > most {
            return None;
        }
    }
    kept.sort_unstable();
    Some(kept.into_iter().map(point).collect())
}
