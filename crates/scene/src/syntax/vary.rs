//! The ways of writing a number that differs from item to item.

use carom_base::formula::Type;
use carom_model::{Bounds, Formula, Vary};

use super::formulas::{each_schema, read_formula};
use super::problems::Problems;
use super::tables::unknown_key;
use super::tree::Node;
use super::value::{Slot, Value, number};
use crate::compile::When;
use carom_base::span::Span;

use serde_json::{Value as Json, json};

const FORMS: &str = "write `{ min = 3, max = 9 }` (with or without `step`), `{ one_of = [4, 8] }`, `{ each = [4, 8] }` or `{ from = 50, by = 10 }`";
const KEYS: [&str; 7] = ["by", "from", "max", "min", "one_of", "step", "each"];

impl Value for Vary {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Vary> {
        let span = node.span();
        if node.get_ref().is_array() {
            return problems.error(
                span,
                format!("`{}` must be a number, not a list", slot.key),
                FORMS,
            );
        }
        if number(node.get_ref()).is_some() {
            return f64::read(node, slot, problems).map(Vary::Fixed);
        }
        let Some(table) = node.get_ref().as_table() else {
            let formula = read_formula(node, slot, Some(Type::Number), When::Birth, problems)?;
            return Some(vary_of(formula));
        };
        if table.contains_key("keys") {
            let hint = "keyframes are for how things look, and for an obstacle's position, angle, radius, size and gap; a rule can `set` a body's motion";
            return problems.error(
                span,
                format!("`{}` cannot take keyframes here", slot.key),
                hint,
            );
        }
        if let Some(key) = table
            .keys()
            .find(|key| !KEYS.contains(&key.get_ref().as_ref()))
        {
            unknown_key(key, slot.key, &KEYS, problems);
            return None;
        }
        match KEYS.map(|key| table.get(key)) {
            [None, None, Some(max), Some(min), None, step, None] => {
                read_range([min, max], step, span, slot, problems)
            }
            [None, None, None, None, Some(values), None, None] => {
                Some(Vary::OneOf(Vec::read(values, slot, problems)?.into()))
            }
            [None, None, None, None, None, None, Some(values)] => {
                Some(Vary::Each(Vec::read(values, slot, problems)?.into()))
            }
            [Some(by), Some(from), None, None, None, None, None] => {
                read_series(from, by, span, slot, problems)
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
        let form = |source: &str, properties: Json, required: &[&str]| {
            json!({ "type": "object", "description": source, "properties": properties, "required": required,
                    "additionalProperties": false })
        };
        let step = json!({ "type": ["number", "string"], "exclusiveMinimum": 0 });
        json!({ "anyOf": [
            number,
            form("Random in a range.", json!({ "min": number, "max": number, "step": step }), &["min", "max"]),
            form("One of these, at random.", json!({ "one_of": Vec::<f64>::schema(bounds) }), &["one_of"]),
            form("Item n gets from + n × by.", json!({ "from": number, "by": { "type": ["number", "string"] } }), &["from", "by"]),
            each_schema(json!({ "anyOf": [number, { "type": "object" }] })),
        ] })
    }
}

/// For the distance between two values of the key in `slot`.
fn difference_slot<'a>(key: &'a str, slot: Slot<'a>) -> Slot<'a> {
    let max = slot.bounds.max.max(1e9);
    Slot {
        key,
        bounds: Bounds {
            min: -max,
            max,
            ..slot.bounds
        },
        dimension: slot.dimension.difference(),
        ..slot
    }
}

fn read_range(
    [min, max]: [&Node; 2],
    step: Option<&Node>,
    span: Span,
    slot: Slot,
    problems: &mut Problems,
) -> Option<Vary> {
    let min = f64::read(min, slot, problems);
    let max = f64::read(max, slot, problems);
    // Where y or an angle is turned over, the engine's values run the other way.
    let sense = slot.conversion(Span::NONE).factor.signum();
    let step = match step {
        Some(node) => match sense * f64::read(node, difference_slot("step", slot), problems)? {
            step if step > 0.0 => Some(step),
            _ => return problems.error(node.span(), "`step` must be above 0", "raise it"),
        },
        None => slot.bounds.whole.then_some(1.0),
    };
    let (first, last) = (min?, max?);
    if sense * first > sense * last {
        return problems.error(span, "`min` is greater than `max`", "swap them");
    }
    let (min, max) = (first.min(last), first.max(last));
    if min == max {
        return Some(Vary::Fixed(min));
    }
    let Some(step) = step else {
        return Some(Vary::Between { min, max });
    };
    // The allowance keeps `max` where rounding leaves the quotient just short of whole, as in 0.3 / 0.1.
    let count = ((max - min) / step + 1e-9 + 1.0) as u64;
    let reach = step * (count - 1) as f64;
    Some(Vary::Steps {
        min: if sense > 0.0 {
            min
        } else {
            (max - reach).max(min)
        },
        max,
        step,
        count,
    })
}

fn read_series(
    from: &Node,
    by: &Node,
    span: Span,
    slot: Slot,
    problems: &mut Problems,
) -> Option<Vary> {
    let conversion = slot.conversion(from.span());
    let from = f64::read(from, slot, problems);
    let by = f64::read(by, difference_slot("by", slot), problems)?;
    let from = from?;
    let limits = slot.limits();
    let Bounds { min, max, .. } = limits;
    let last_index = slot.count.saturating_sub(1);
    let last = from + by * last_index as f64;
    // A series meant to end on a limit, such as 0.1 by 0.1 up to 1, may pass it by rounding.
    if (last - last.clamp(min, max)).abs() > 1e-12 * (last - from).abs() {
        let message = format!(
            "`{}` reaches {} at item {last_index}",
            slot.key,
            conversion.spell(last)
        );
        return problems.error(
            span,
            message,
            format!(
                "every item needs {}",
                conversion.bounds_in_scene(limits).describe()
            ),
        );
    }
    Some(Vary::Series { from, by, min, max })
}

pub fn vary_of(formula: Formula) -> Vary {
    formula
        .constant()
        .map_or(Vary::Formula(formula), Vary::Fixed)
}
