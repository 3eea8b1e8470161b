//! `[controls]`: the vars that a viewer can change, and how.

use carom_base::formula::Type;
use carom_base::span::Span;
use carom_model::Bounds;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::compile::Symbols;
use crate::syntax::{Node, Problems, Slot, Value, table};

const MAX_CHOICES: usize = 1000;

table! {
    ControlKeys {
        /// What the viewer reads beside it. Default: the name of the var.
        label: Option<String>;
        /// The left end of a slider.
        min: Option<f64>, in Bounds::FINITE;
        /// The right end of a slider.
        max: Option<f64>, in Bounds::FINITE;
        /// How far a slider moves at a time. Default: the power of ten that gives it from 100 to 1,000 steps.
        step: Option<f64>, in Bounds::POSITIVE;
        /// The numbers or the texts of a menu.
        choices: Option<Vec<Choice>>;
        /// What the viewer reads for each of `choices`. Default: the choice itself.
        names: Option<Vec<String>>;
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Choice {
    Number(f64),
    Text(String),
}

impl Value for Choice {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Choice> {
        match node.get_ref().as_str() {
            Some(text) => Some(Choice::Text(text.to_owned())),
            None => f64::read(node, slot, problems).map(Choice::Number),
        }
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": ["number", "string"] })
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Widget {
    Checkbox,
    Slider {
        min: f64,
        max: f64,
        step: f64,
    },
    Menu {
        choices: Vec<Choice>,
        names: Option<Vec<String>>,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Control {
    pub var: String,
    label: String,
    #[serde(flatten)]
    widget: Widget,
    #[serde(skip)]
    span: Span,
}

/// In the order in which they are written.
#[derive(Clone, Debug)]
pub struct Controls(pub Vec<Control>);

impl Value for Controls {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Controls> {
        let Some(table) = node.get_ref().as_table() else {
            return slot.mismatch(
                node,
                "a table, such as `{ tilt = { min = 0, max = 60 } }`",
                problems,
            );
        };
        let mut controls = Vec::new();
        for (name, node) in table {
            // A var is in the scene's own units, and so are its limits: nothing is converted.
            let Some(keys) = ControlKeys::read(node, Slot::new("a control"), problems) else {
                continue;
            };
            let var = name.get_ref().to_string();
            controls.extend(widget_of(&keys, problems).map(|widget| Control {
                label: keys.label.value.clone().unwrap_or(var.clone()),
                var,
                widget,
                span: name.span(),
            }));
        }
        controls.sort_by_key(|control| control.span);
        Some(Controls(controls))
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": "object", "additionalProperties": ControlKeys::schema(bounds) })
    }
}

fn widget_of(keys: &ControlKeys, problems: &mut Problems) -> Option<Widget> {
    let of_slider = [keys.min.span, keys.max.span, keys.step.span];
    if problems.any_unreadable(&of_slider) || problems.any_unreadable(&[keys.choices.span]) {
        return None;
    }
    if keys
        .names
        .as_ref()
        .is_some_and(|names| Some(names.len()) != keys.choices.as_ref().map(Vec::len))
    {
        return problems.error(
            keys.names.span,
            "`names` needs one name for each of `choices`",
            "for example `{ choices = [1.6, 9.8], names = [\"Moon\", \"Earth\"] }`",
        );
    }
    let is_slider = of_slider != [Span::NONE; 3];
    match (&*keys.choices, keys.min.zip(*keys.max)) {
        (Some(_), _) if is_slider => problems.error(
            keys.choices.span,
            "a control is a menu or a slider, not both",
            "keep `choices`, or `min` and `max`",
        ),
        (Some(choices), _) if choices.len() > MAX_CHOICES => problems.error(
            keys.choices.span,
            "this menu has too many choices",
            format!("the limit is {MAX_CHOICES}"),
        ),
        (Some(choices), _) => Some(Widget::Menu {
            choices: choices.clone(),
            names: keys.names.value.clone(),
        }),
        (None, Some((min, max))) if min < max && (max - min).is_finite() => Some(Widget::Slider {
            min,
            max,
            step: keys.step.unwrap_or_else(|| default_step(max - min)),
        }),
        (None, _) if is_slider => problems.error(
            keys.span,
            "a slider needs a `min`, and a `max` above it",
            "for example `{ min = 0, max = 60 }`",
        ),
        (None, _) => Some(Widget::Checkbox),
    }
}

/// It is read from its digits, so that it is the very number that a person would type.
fn default_step(range: f64) -> f64 {
    let written = format!("{:e}", range / 100.0);
    let exponent = written.split_once('e').map_or("0", |parts| parts.1);
    format!("1e{exponent}").parse().unwrap_or(1.0)
}

/// Each control must suit the var that it is named after.
pub fn check(controls: &Controls, symbols: &Symbols, problems: &mut Problems) {
    for Control {
        var, widget, span, ..
    } in &controls.0
    {
        let vars = symbols.seen_from(*span).vars;
        // A var of a part has a point in its name, and is given by its `[[use]]`.
        let is_own = |name: &&str| !name.contains('.');
        let Some(&index) = Some(var.as_str())
            .filter(is_own)
            .and_then(|name| vars.get(name))
        else {
            let hint = problems.suggest(var, vars.names().filter(is_own));
            problems.reject(*span, format!("`[vars]` has no `{var}` to control"), hint);
            continue;
        };
        let is_number = symbols.scene_vars[index as usize].kind == Type::Number;
        let is_flag = is_number && [0.0, 1.0].contains(&symbols.start_values[index as usize]);
        let suits = match widget {
            Widget::Checkbox => is_flag,
            Widget::Slider { .. } => is_number,
            Widget::Menu { choices, .. } => choices
                .iter()
                .all(|choice| matches!(choice, Choice::Number(_)) == is_number),
        };
        if !suits {
            let hint = match is_number {
                true => {
                    "it is a number: give `min` and `max`, or numbers as `choices`, which may have `names`"
                }
                false => "it is not a number: give texts as `choices`",
            };
            problems.reject(*span, format!("this control does not suit `{var}`"), hint);
        }
    }
}
