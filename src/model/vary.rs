//! Numbers that differ from item to item.

use std::sync::Arc;

use super::random::ItemSeed;
use crate::geom::{Vec2, vec2};

#[derive(Clone, Debug)]
pub enum Vary {
    Fixed(f64),
    Between {
        min: f64,
        max: f64,
    },
    Steps {
        min: f64,
        max: f64,
        step: f64,
        count: u64,
    },
    OneOf(Arc<[f64]>),
    /// `min` and `max` are the key's limits, which only spawned items can reach.
    Series {
        from: f64,
        by: f64,
        min: f64,
        max: f64,
    },
}

impl Vary {
    pub fn is_random(&self) -> bool {
        !matches!(self, Vary::Fixed(_) | Vary::Series { .. })
    }

    /// The least and the greatest value that `count` items can get.
    pub fn range(&self, count: u64) -> (f64, f64) {
        match *self {
            Vary::Fixed(value) => (value, value),
            Vary::Between { min, max } | Vary::Steps { min, max, .. } => (min, max),
            Vary::OneOf(ref values) => values
                .iter()
                .fold((f64::MAX, f64::MIN), |(lo, hi), &v| (lo.min(v), hi.max(v))),
            Vary::Series { from, by, .. } => {
                let last = from + by * count.saturating_sub(1) as f64;
                (from.min(last), from.max(last))
            }
        }
    }

    /// Whether any of `count` items, or of the items spawned after them, can get another value than `value`.
    pub fn departs_from(&self, value: f64, count: u64) -> bool {
        self.range(if count == 0 { 2 } else { count }) != (value, value)
    }
}

impl ItemSeed {
    /// This item's value of a key.
    pub fn get(self, key: &str, value: &Vary) -> f64 {
        let seed = || self.seed.named(key);
        match *value {
            Vary::Fixed(value) => value,
            Vary::Between { min, max } => {
                (min + (max - min) * seed().fraction()).min(max.next_down())
            }
            Vary::Steps {
                min,
                max,
                step,
                count,
            } => (min + step * seed().below(count) as f64).min(max),
            Vary::OneOf(ref values) => seed().pick(values),
            Vary::Series { from, by, min, max } => (from + by * self.index as f64).clamp(min, max),
        }
    }

    pub fn pair(self, key: &str, [x, y]: &[Vary; 2]) -> Vec2 {
        vec2(self.get(key, x), self.redrawn(0).get(key, y))
    }
}
