//! Keeps the coverage of outlines that a moving camera only shifts.
//!
//! For them the camera's place is rounded to a quarter of a pixel. An outline is then filled once for each of the
//! 16 places within a pixel, and moved by whole pixels.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use carom_base::geom::{Piece, Rect, Vec2, vec2};
use carom_base::hash::Hasher128;
use carom_base::sync::lock;

use super::coverage::Sprite;
use crate::list::{FigurePart, Stroke};
use crate::view::View;

const STEPS_IN_PIXEL: f64 = 4.0;
/// Those that have not been used are forgotten each time that the others have grown to this.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Scrolled(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    recent: HashMap<u128, Arc<Sprite>>,
    recent_bytes: usize,
    older: HashMap<u128, Arc<Sprite>>,
}

impl Scrolled {
    /// What `fill` gives for a `part` of the stroke, or without one for its inside. It is the same whether or not it was kept.
    pub fn sprite(
        &self,
        stroke: &Stroke,
        part: Option<FigurePart>,
        view: View,
        fill: impl Fn(View) -> Sprite,
    ) -> Sprite {
        let each = |vector: Vec2, change: fn(f64) -> f64| vec2(change(vector.x), change(vector.y));
        let offset =
            each(view.to_picture(Vec2::ZERO) * STEPS_IN_PIXEL, f64::round) / STEPS_IN_PIXEL;
        let glow = match part {
            Some(FigurePart::Glow(width)) => width,
            _ => 0.0,
        };
        let pieces = stroke.pieces.iter().map(|piece| piece.bounds(stroke.pose));
        let bounds = pieces
            .fold(Rect::EMPTY, Rect::union)
            .grown(stroke.half_width + glow);
        let size = each(bounds.size() * view.scale + Vec2::splat(4.0), f64::ceil);
        // Most of a larger one would never be seen.
        let longest = f64::from(view.size.0.max(view.size.1));
        if !(1.0..=longest).contains(&size.x) || !(1.0..=longest).contains(&size.y) {
            return fill(view.placed(offset, view.size));
        }
        let corner = each(bounds.min * view.scale, f64::floor) - Vec2::splat(1.0);
        let whole = each(offset, f64::floor);
        let own_view = view.placed(offset - whole - corner, (size.x as u32, size.y as u32));
        let key = key_of(stroke, part, own_view);
        let known = lock(&self.0).get(key);
        let sprite = known.unwrap_or_else(|| {
            let sprite = Arc::new(fill(own_view));
            lock(&self.0).insert(key, sprite.clone());
            sprite
        });
        let shift = whole + corner;
        sprite.shifted([shift.x as i64, shift.y as i64], view.size)
    }
}

impl Kept {
    fn get(&mut self, key: u128) -> Option<Arc<Sprite>> {
        if let Some(sprite) = self.older.remove(&key) {
            self.insert(key, sprite);
        }
        self.recent.get(&key).cloned()
    }

    fn insert(&mut self, key: u128, sprite: Arc<Sprite>) {
        /// About what an entry takes besides its spans.
        const ENTRY_BYTES: usize = 100;
        if self.recent_bytes > MOST_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += ENTRY_BYTES + sprite.bytes();
        self.recent.insert(key, sprite);
    }
}

/// A hash of all that the coverage depends on.
fn key_of(stroke: &Stroke, part: Option<FigurePart>, view: View) -> u128 {
    let mut hash = Hasher128::default();
    let mut add = |numbers: [f64; 5]| hash.update(numbers.map(f64::to_le_bytes).as_flattened());
    let (kind, width) = match part {
        None => (0.0, 0.0),
        Some(FigurePart::Whole) => (1.0, 0.0),
        Some(FigurePart::Glow(width)) => (2.0, width),
        Some(FigurePart::Outline(width)) => (3.0, width),
    };
    let (position, turn, offset) = (
        stroke.pose.position,
        stroke.pose.turn,
        view.to_picture(Vec2::ZERO),
    );
    add([kind, width, view.scale, offset.x, offset.y]);
    add([stroke.half_width, position.x, position.y, turn.x, turn.y]);
    for &piece in stroke.pieces.iter() {
        add(match piece {
            Piece::Segment(start, end) => [0.0, start.x, start.y, end.x, end.y],
            Piece::Arc { radius, tip } => [1.0, radius, tip.x, tip.y, 0.0],
            Piece::Box(half) => [2.0, half.x, half.y, 0.0, 0.0],
            Piece::Ellipse(semi) => [3.0, semi.x, semi.y, 0.0, 0.0],
        });
    }
    hash.digest()
}
