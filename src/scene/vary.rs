//! Numbers that differ from item to item, and the random draws behind them.

use serde_json::{Value as Json, json};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::source::{Problems, Span};
use super::value::{Bounds, Node, Slot, Value, short, unknown_key};
use crate::geom::{Vec2, vec2};

/// A random source with no state: a draw depends only on the labels that led to it.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: i64) -> Dice {
        Dice(0).nth(seed as u64)
    }

    pub fn named(self, label: &str) -> Dice {
        Dice(xxh3_64_with_seed(label.as_bytes(), self.0))
    }

    /// Output `n` of SplitMix64 started at this state.
    pub fn nth(self, n: u64) -> Dice {
        let z = self
            .0
            .wrapping_add(n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Dice(z ^ z >> 31)
    }

    /// 0 ≤ x < 1.
    pub fn fraction(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(self, count: u64) -> u64 {
        ((u128::from(self.0) * u128::from(count)) >> 64) as u64
    }

    pub fn pick<T: Copy>(self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }
}

/// One item of a table, which is what a varying value is asked about.
#[derive(Clone, Copy)]
pub struct Item {
    pub n: u64,
    pub dice: Dice,
}

impl Item {
    pub fn new(table: Dice, n: u64) -> Item {
        Item {
            n,
            dice: table.nth(n),
        }
    }

    /// The same item with other random draws.
    pub fn redrawn(self, attempt: u64) -> Item {
        Item {
            dice: self.dice.nth(attempt),
            ..self
        }
    }

    pub fn get(self, key: &str, value: &Vary) -> f64 {
        let dice = || self.dice.named(key);
        match *value {
            Vary::Fixed(value) => value,
            Vary::Between { min, max } => {
                (min + (max - min) * dice().fraction()).min(max.next_down())
            }
            Vary::Steps {
                min,
                max,
                step,
                count,
            } => (min + step * dice().below(count) as f64).min(max),
            Vary::OneOf(ref values) => dice().pick(values),
            // Only spawned items, which lie past the table's count, can leave the bounds.
            Vary::Series { from, by, bounds } => {
                (from + by * self.n as f64).clamp(bounds.min, bounds.max)
            }
        }
    }

    pub fn pair(self, key: &str, [x, y]: &[Vary; 2]) -> Vec2 {
        vec2(self.get(key, x), self.redrawn(0).get(key, y))
    }
}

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
    Series {
        from: f64,
        by: f64,
        bounds: Bounds,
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

    fn between(
        min: f64,
        max: f64,
        step: Option<f64>,
        span: Span,
        problems: &mut Problems,
    ) -> Option<Vary> {
        match step {
            _ if min > max => problems.error(span, "`min` is greater than `max`", "swap them"),
            _ if min == max => Some(Vary::Fixed(min)),
            // The allowance keeps `max` where rounding leaves the quotient just short of whole, as in 0.3 / 0.1.
            Some(step) => Some(Vary::Steps {
                min,
                max,
                step,
                count: ((max - min) / step + 1e-9 + 1.0) as u64,
            }),
            None => Some(Vary::Between { min, max }),
        }
    }
}

impl Value for Vary {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Vary> {
        const FORMS: &str = "write `{ min = 3, max = 9 }` (with or without `step`), `{ one_of = [4, 8] }` or `{ from = 50, by = 10 }`";
        const KEYS: [&str; 6] = ["by", "from", "max", "min", "one_of", "step"];
        let span = node.span().into();
        let Some(table) = node.get_ref().as_table() else {
            if node.get_ref().is_array() {
                return problems.error(
                    span,
                    format!("`{}` must be a number, not a list", slot.key),
                    FORMS,
                );
            }
            return f64::read(node, slot, problems).map(Vary::Fixed);
        };
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&&**key.get_ref())) {
            unknown_key(key, slot.key, &KEYS, problems);
            return None;
        }
        let Bounds { whole, .. } = slot.bounds;
        let part = |key, min| Slot {
            key,
            bounds: Bounds {
                min,
                max: slot.bounds.max.max(1e9),
                whole,
            },
            ..slot
        };
        match KEYS.map(|key| table.get(key)) {
            [None, None, Some(max), Some(min), None, step] => {
                let min = f64::read(min, slot, problems);
                let max = f64::read(max, slot, problems);
                let step = match step {
                    Some(step) => Some(f64::read(step, part("step", 1e-9), problems)?),
                    None => whole.then_some(1.0),
                };
                Vary::between(min?, max?, step, span, problems)
            }
            [None, None, None, None, Some(values), None] => {
                Some(Vary::OneOf(Vec::read(values, slot, problems)?.into()))
            }
            [Some(by), Some(from), None, None, None, None] => {
                let from = f64::read(from, slot, problems);
                let by = f64::read(by, part("by", -1e9), problems);
                let from = from?;
                let by = by?;
                let n = slot.count.saturating_sub(1);
                let last = from + by * n as f64;
                // A series meant to end on a limit, such as 0.1 by 0.1 up to 1, may pass it by rounding.
                if (last - last.clamp(slot.bounds.min, slot.bounds.max)).abs()
                    > 1e-12 * (last - from).abs()
                {
                    let message = format!("`{}` reaches {} at item {n}", slot.key, short(last));
                    return problems.error(
                        span,
                        message,
                        format!("every item needs {}", slot.bounds.describe()),
                    );
                }
                Some(Vary::Series {
                    from,
                    by,
                    bounds: slot.bounds,
                })
            }
            _ => problems.error(
                span,
                format!("these keys do not make a value for `{}`", slot.key),
                FORMS,
            ),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        let number = f64::schema(bounds);
        let form = |about: &str, properties: Json, required: &[&str]| {
            json!({ "type": "object", "description": about, "properties": properties, "required": required,
                    "additionalProperties": false })
        };
        let step = json!({ "type": "number", "exclusiveMinimum": 0 });
        json!({ "anyOf": [
            number,
            form("Random in a range.", json!({ "min": number, "max": number, "step": step }), &["min", "max"]),
            form("One of these, at random.", json!({ "one_of": Vec::<f64>::schema(bounds) }), &["one_of"]),
            form("Item n gets from + n × by.", json!({ "from": number, "by": { "type": "number" } }), &["from", "by"]),
        ] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_follow_the_splitmix64_reference() {
        assert_eq!(Dice(1_234_567).nth(0).0, 6_457_827_717_110_365_317);
        assert_eq!(Dice(1_234_567).nth(1).0, 3_203_168_211_198_807_973);
    }
}
