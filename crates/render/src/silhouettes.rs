//! Which pixels each body covers, whatever it looks like: for masks, boxes and optical flow.

use std::ops::Range;

use carom_base::geom::{Gap, Pose, Rect, Vec2, vec2};
use carom_model::BodyShape;
use carom_sim::State;

use crate::view::View;

/// Half the diagonal of a pixel. An edge that is further from its centre does not cross it.
const PIXEL_REACH: f64 = 0.7072;
/// A pixel that an edge crosses is sampled at so many points each way. It is odd, so that there is no tie.
const SAMPLES: usize = 7;
/// Below this radius in pixels, a ball is sampled like any other shape.
const SMALL_BALL: f64 = 2.0;

/// A body's outline in the picture.
pub struct Silhouette {
    pub id: usize,
    pose: Pose,
    radius: f64,
    shape: BodyShape,
    /// Where the canvas wraps: from `pose` to where the body would be if it did not, and to each copy that is drawn.
    unwrapping: Vec2,
    copies: Vec<Vec2>,
}

/// The living bodies at one frame, in order of id, which is the order in which they lie on each other.
pub struct Silhouettes {
    pub bodies: Vec<Silhouette>,
    size: (u32, u32),
    /// Pixels of the picture to a pixel of the world.
    scale: f64,
}

impl Silhouettes {
    /// `view` is that of the picture. Under a camera, the world must keep its visuals.
    pub fn new(state: &State, view: View) -> Silhouettes {
        let shake = state.shake(view.scale);
        let view = view.through(state.framing(), &state.scene.canvas);
        let view = view.placed(view.to_picture(Vec2::ZERO) + shake, view.size);
        let zoom = state.framing().map_or(1.0, |framing| framing.zoom);
        let least_radius = state.scene.style.least_width / 2.0 / zoom;
        let wrap = state.wrap();
        let bodies = state.bodies().map(|seen| {
            let body = seen.body;
            let radius = (body.radius / body.enlargement).max(least_radius);
            let area = Rect::around(seen.motion.position, body.reach().max(radius));
            let copies = wrap
                .laps_onto_canvas(area)
                .map(|laps| wrap.shift(laps) * view.scale);
            Silhouette {
                id: seen.id,
                pose: Pose::new(view.to_picture(seen.motion.position), seen.motion.angle),
                radius: view.length(radius),
                shape: body.shape.scaled(view.length(radius) / body.radius),
                unwrapping: seen.laps_away,
                copies: copies.filter(|&shift| shift != Vec2::ZERO).collect(),
            }
        });
        Silhouettes {
            bodies: bodies.collect(),
            size: view.size,
            scale: view.scale,
        }
    }

    /// Writes 1 + the id of the top body that covers more than half of a pixel. The other pixels are left as they are.
    pub fn paint_mask(&self, mask: &mut [i32]) {
        for body in &self.bodies {
            self.for_each_run(body, |_, y, columns| {
                mask[y * self.size.0 as usize..][columns].fill(body.id as i32 + 1);
            });
        }
    }

    /// Writes, for the pixels of the mask, how far the point of the body at each one's centre moves by the `next` frame.
    /// It is 0 for a body that is gone by then.
    pub fn paint_flow(&self, next: &Silhouettes, flow: &mut [[f32; 2]]) {
        for body in &self.bodies {
            let found = next.bodies.binary_search_by_key(&body.id, |later| later.id);
            let later = found.map_or(body, |index| &next.bodies[index]);
            let next_scale = if found.is_ok() {
                next.scale
            } else {
                self.scale
            };
            let growth = later.radius / body.radius;
            self.for_each_run(body, |copy, y, columns| {
                // A body that crosses a seam goes on out of the picture, and does not leap across it.
                let later_copy =
                    (copy / self.scale + later.unwrapping - body.unwrapping) * next_scale;
                for x in columns {
                    let point = vec2(x as f64 + 0.5, y as f64 + 0.5);
                    let moved = later
                        .pose
                        .to_world(body.pose.to_local(point - copy) * growth)
                        + later_copy
                        - point;
                    flow[y * self.size.0 as usize + x] = [moved.x as f32, moved.y as f32];
                }
            });
        }
    }

    /// Calls `visit` with the shift of a copy, a row, and some columns that the copy covers there.
    fn for_each_run(&self, body: &Silhouette, mut visit: impl FnMut(Vec2, usize, Range<usize>)) {
        let own_bounds = body.bounds();
        for &copy in [Vec2::ZERO].iter().chain(&body.copies) {
            let bounds = own_bounds.shifted(copy);
            let centre = body.pose.position + copy;
            for y in centres_within(bounds.min.y, bounds.max.y, self.size.1) {
                let down = y as f64 + 0.5;
                if body.shape.is_round() && body.radius >= SMALL_BALL {
                    // A circle covers half of a pixel whose centre is at √(r² − 1/12).
                    let squared = body.radius * body.radius
                        - 1.0 / 12.0
                        - (down - centre.y) * (down - centre.y);
                    let half = squared.max(0.0).sqrt();
                    visit(
                        copy,
                        y,
                        centres_within(centre.x - half, centre.x + half, self.size.0),
                    );
                    continue;
                }
                let mut columns = centres_within(bounds.min.x, bounds.max.x, self.size.0);
                while !columns.is_empty() {
                    let point = vec2(columns.start as f64 + 0.5, down) - copy;
                    let (is_covered, count) = body.coverage_from(point);
                    let end = columns.end.min(columns.start.saturating_add(count));
                    if is_covered {
                        visit(copy, y, columns.start..end);
                    }
                    columns.start = end;
                }
            }
        }
    }
}

impl Silhouette {
    pub fn bounds(&self) -> Rect {
        let extent = |toward: Vec2| {
            let local = self.pose.to_local(self.pose.position + toward);
            match &self.shape {
                BodyShape::Ball => self.radius,
                BodyShape::Block { half_size } => {
                    half_size.x * local.x.abs() + half_size.y * local.y.abs()
                }
                BodyShape::Compound { compound, scale } => compound.extent(local) * scale,
            }
        };
        let (right, down) = (vec2(1.0, 0.0), vec2(0.0, 1.0));
        Rect {
            min: self.pose.position - vec2(extent(-right), extent(-down)),
            max: self.pose.position + vec2(extent(right), extent(down)),
        }
    }

    /// It is negative inside.
    fn distance(&self, point: Vec2) -> f64 {
        let offset = point - self.pose.position;
        match &self.shape {
            BodyShape::Ball => offset.length() - self.radius,
            BodyShape::Block { half_size } => {
                Gap::to_block(offset, *half_size, self.pose.turn).distance
            }
            BodyShape::Compound { compound, scale } => {
                compound.gap(self.pose.to_local(point) / *scale).distance * scale
            }
        }
    }

    /// Whether it covers more than half of the pixel with this centre, and for how many pixels from there on that is sure to be so.
    fn coverage_from(&self, centre: Vec2) -> (bool, usize) {
        let distance = self.distance(centre);
        if distance.abs() > PIXEL_REACH {
            return (distance < 0.0, 1 + (distance.abs() - PIXEL_REACH) as usize);
        }
        let offset = |index: usize| (index as f64 + 0.5) / SAMPLES as f64 - 0.5;
        let inside = (0..SAMPLES * SAMPLES)
            .filter(|index| {
                self.distance(centre + vec2(offset(index % SAMPLES), offset(index / SAMPLES)))
                    <= 1e-9
            })
            .count();
        (2 * inside > SAMPLES * SAMPLES, 1)
    }
}

/// The pixels, out of `count`, whose centres are between `from` and `to`.
fn centres_within(from: f64, to: f64, count: u32) -> Range<usize> {
    let first_after = |at: f64| (at + 0.5).clamp(0.0, count.into()) as usize;
    first_after(from)..first_after(to)
}
