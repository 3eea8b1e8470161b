//! A ring that turns in place. Away from its gap it looks like a whole ring that stands still, so only the gap is filled anew. The same goes for its shadow.

use std::sync::Arc;

use carom_base::geom::{Piece, Pose, Rect, Vec2, arc_directions, vec2};

use super::coverage::{Sprite, pixel_ranges};
use super::shadows::Blur;
use crate::list::{FigurePart, Movement, Stroke};
use crate::view::View;

pub struct TurningRing {
    /// The same ring without its gap.
    pub whole: Stroke,
    /// Where the two look different, in the world.
    gap: Rect,
}

impl TurningRing {
    /// `None` for another stroke, or if half of the ring is missing.
    pub fn of(stroke: &Stroke, part: FigurePart) -> Option<TurningRing> {
        let [Piece::Arc { radius, tip }, _, _] = stroke.pieces[..] else {
            return None;
        };
        if stroke.movement != Movement::Turns || tip.x <= 0.0 {
            return None;
        }
        /// How far the chords round the gap may stray from the ring, px.
        const ERROR: f64 = 0.5;
        let glow = if let FigurePart::Glow(width) = part {
            width
        } else {
            0.0
        };
        // The gap is the arc that begins at the mirrored tip, turned half way round.
        let directions = arc_directions(vec2(-tip.x, tip.y), radius, ERROR);
        let gap = Rect::of(
            directions
                .into_iter()
                .map(|toward| stroke.pose.to_world(-toward * radius)),
        );
        Some(TurningRing {
            whole: Stroke {
                pieces: Arc::new([Piece::Arc {
                    radius,
                    tip: Vec2::X,
                }]),
                half_width: stroke.half_width,
                pose: Pose::new(stroke.pose.position, 0.0),
                movement: Movement::Free,
            },
            gap: gap.grown(stroke.half_width + glow + ERROR),
        })
    }

    /// `whole` is the sprite of the whole ring, and `fill` gives that of the true one in any view. With a `blur`, both are of the shadow.
    pub fn sprite(
        &self,
        whole: &Sprite,
        blur: Option<Blur>,
        view: View,
        fill: impl Fn(View) -> Sprite,
    ) -> Sprite {
        let (offset, cell, reach) = blur.map_or((Vec2::ZERO, 1, 0), |blur| {
            (blur.offset, blur.cell, blur.reach())
        });
        let gap = Rect {
            min: view.to_picture(self.gap.min + offset),
            max: view.to_picture(self.gap.max + offset),
        };
        let (columns, rows) = pixel_ranges(
            gap.grown(((reach + 1) * cell) as f64),
            view.size.0,
            view.size.1,
        );
        // The window begins on the blur's grid, or its edge would show.
        let [columns, rows] = [columns, rows].map(|range| range.start / cell * cell..range.end);
        let corner = vec2(columns.start as f64, rows.start as f64);
        let window = view.placed(
            view.to_picture(Vec2::ZERO) - corner,
            (columns.len() as u32, rows.len() as u32),
        );
        whole.with_window(columns, rows, &fill(window))
    }
}
