//! Numbers that differ from item to item.

use std::sync::Arc;

use carom_base::random::ItemSeed;

use super::formula::Formula;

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
    /// Item i gets the ith, round and round.
    Each(Arc<[Vary]>),
    Formula(Formula),
}

impl Vary {
    pub fn is_random(&self) -> bool {
        match self {
            Vary::Fixed(_) | Vary::Series { .. } => false,
            Vary::Between { .. } | Vary::Steps { .. } | Vary::OneOf(_) => true,
            Vary::Each(values) => values.iter().any(Vary::is_random),
            Vary::Formula(formula) => formula.reads.random,
        }
    }

    pub fn reads_time(&self) -> bool {
        self.formulas().iter().any(|formula| formula.reads.time)
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Vary::Formula(formula) => vec![formula],
            Vary::Each(values) => values.iter().flat_map(Vary::formulas).collect(),
            _ => Vec::new(),
        }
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
            Vary::Each(ref values) => {
                let ranges = values.iter().map(|value| value.range(count));
                ranges.fold((f64::MAX, f64::MIN), |all, one| {
                    (all.0.min(one.0), all.1.max(one.1))
                })
            }
            Vary::Formula(ref formula) => (formula.source.bounds.min, formula.source.bounds.max),
        }
    }

    /// Whether any of `count` items, or of the items spawned after them, can get another value than `value`.
    pub fn departs_from(&self, value: f64, count: u64) -> bool {
        self.range(if count == 0 { 2 } else { count }) != (value, value)
    }

    /// The value that one item gets for `key`.
    pub fn for_item(&self, item: ItemSeed, key: &str, work_out: &dyn Fn(&Formula) -> f64) -> f64 {
        let seed = || item.seed.named(key);
        match *self {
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
            Vary::Series { from, by, min, max } => (from + by * item.index as f64).clamp(min, max),
            Vary::Each(ref values) => {
                values[item.index as usize % values.len()].for_item(item, key, work_out)
            }
            Vary::Formula(ref formula) => work_out(formula),
        }
    }
}
