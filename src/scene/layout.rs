//! Grids, hexagonal packings and triangles, for bodies and obstacles alike.

use super::source::Problems;
use super::tables::LayoutKind;
use super::value::{Key, OneOr};
use crate::geom::{Rect, Vec2, vec2};

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    kind: LayoutKind,
    spacing: Vec2,
    columns: u64,
    turn: Vec2,
}

/// The keys that bodies and obstacles share.
pub struct LayoutKeys<'a> {
    pub kind: &'a Key<Option<LayoutKind>>,
    pub spacing: &'a Key<Option<OneOr<f64, [f64; 2]>>>,
    pub columns: &'a Key<Option<f64>>,
    pub angle: &'a Key<f64>,
}

impl Layout {
    /// Without a `spacing`, items of `diameter` touch.
    pub fn read(
        keys: LayoutKeys,
        count: u64,
        diameter: f64,
        problems: &mut Problems,
    ) -> Option<Layout> {
        let Some(kind) = **keys.kind else {
            for (span, key) in [
                (keys.spacing.span, "spacing"),
                (keys.columns.span, "columns"),
                (keys.angle.span, "layout_angle"),
            ] {
                problems.idle(
                    span,
                    key,
                    "add a `layout`: \"grid\", \"hex\" or \"triangle\"",
                );
            }
            return None;
        };
        if kind == LayoutKind::Triangle {
            problems.idle(
                keys.columns.span,
                "columns",
                "row n of a triangle always holds n + 1",
            );
        }
        let row_height = if kind == LayoutKind::Grid {
            1.0
        } else {
            3f64.sqrt() / 2.0
        };
        let spacing = match **keys.spacing {
            Some(OneOr::Many(pair)) => pair.into(),
            Some(OneOr::One(across)) => vec2(across, across * row_height),
            None => vec2(diameter, diameter * row_height),
        };
        let columns = keys
            .columns
            .unwrap_or((count as f64).sqrt().ceil().max(1.0)) as u64;
        Some(Layout {
            kind,
            spacing,
            columns,
            turn: Vec2::from_degrees(**keys.angle),
        })
    }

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
