//! Grids, hexagonal packings and triangles, for bodies and obstacles alike.

use carom_base::geom::{Rect, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LayoutKind {
    Grid,
    Hex,
    Triangle,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub kind: LayoutKind,
    /// Between neighbouring centres, across and down, px.
    pub spacing: Vec2,
    pub columns: u64,
    /// The unit vector along a row.
    pub turn: Vec2,
}

impl Layout {
    /// From the first item to item `n`.
    pub fn offset(&self, n: u64) -> Vec2 {
        let row = n / self.columns;
        let column = (n % self.columns) as f64;
        let (row, column) = match self.kind {
            LayoutKind::Grid => (row, column),
            LayoutKind::Hex => (row, column + (row % 2) as f64 / 2.0),
            LayoutKind::Triangle => {
                let row = ((8 * n + 1).isqrt() - 1) / 2;
                (row, (n - row * (row + 1) / 2) as f64 - row as f64 / 2.0)
            }
        };
        vec2(column * self.spacing.x, row as f64 * self.spacing.y).rotate(self.turn)
    }

    /// Where the first item goes if `count` of them are centred on `centre`.
    pub fn centred(&self, count: u64, centre: Vec2) -> Vec2 {
        centre - Rect::of((0..count.max(1)).map(|n| self.offset(n))).centre()
    }
}
