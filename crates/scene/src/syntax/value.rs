//! Reading typed values from TOML without losing their places. Each type also describes itself in JSON Schema.

use carom_base::color::Rgba;
use carom_base::error::short;
use carom_base::formula::Type;
use carom_base::span::{SourceId, Span};
use carom_model::{Bounds, Conversion, Dimension};

use super::declared::DeclaredKey;
use super::problems::Problems;
use super::tree::Toml;
use crate::compile::{Scope, Site, When};

use serde_json::{Value as Json, json};

use super::tree::Node;

pub trait Value: Clone {
    /// `None` after reporting why `node` will not do.
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self>;
    fn schema(bounds: Bounds) -> Json;

    /// The keys that it has, if it is a table.
    fn keys() -> &'static [DeclaredKey] {
        &[]
    }
}

/// What a value is being read for.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// For messages: a key, or a table's heading.
    pub key: &'a str,
    /// The key or heading of the table that it is in.
    pub table: &'a str,
    /// They hold for the value in the engine's units.
    pub bounds: Bounds,
    pub dimension: Dimension,
    /// How many items the enclosing table makes.
    pub count: u64,
    /// What names mean here; `None` where a value cannot be a formula.
    pub scope: Option<&'a Scope<'a>>,
    /// Tells apart the values of one key, such as the two of a pair.
    pub part: u32,
}

impl<'a> Slot<'a> {
    pub fn new(key: &'a str) -> Slot<'a> {
        Slot {
            key,
            table: "",
            bounds: Bounds::ANY,
            dimension: Dimension::NONE,
            count: 1,
            scope: None,
            part: 0,
        }
    }

    /// For item `index` of a list.
    pub fn at(self, index: usize) -> Slot<'a> {
        Slot {
            part: self.part.wrapping_mul(31).wrapping_add(index as u32 + 1),
            ..self
        }
    }

    /// For number `index` of a pair or a rectangle.
    pub fn component(self, index: usize) -> Slot<'a> {
        Slot {
            dimension: self.dimension.component(index),
            ..self.at(index)
        }
    }

    pub fn conversion(self, place: Span) -> Conversion {
        self.scope.map_or(Conversion::NONE, |scope| {
            scope.symbols.conversion_at(place, self.dimension)
        })
    }

    /// The bounds that hold with the scene's units.
    pub fn limits(self) -> Bounds {
        self.scope.map_or(self.bounds, |scope| {
            scope.symbols.units.limits(self.dimension, self.bounds)
        })
    }

    pub fn site(self, place: Span, when: When) -> Site<'a> {
        Site {
            key: self.key,
            table: self.table,
            part: self.part,
            place,
            bounds: self.limits(),
            conversion: self.conversion(place),
            when,
        }
    }

    /// The text of `node` and its scope, if it is to be read as a formula. "3s" gets a plainer message than that would.
    pub fn formula_in<'n>(self, node: &'n Node) -> Option<(&'n str, &'a Scope<'a>)> {
        let text = node.get_ref().as_str()?;
        let has_unit =
            plain_number(node.get_ref()).is_some() && carom_base::formula::parse(text).is_err();
        let is_cell = matches!(node.span().source, SourceId::Cell(_));
        Some(text).filter(|_| !has_unit && !is_cell).zip(self.scope)
    }

    pub fn mismatch<T>(self, node: &Node, expected: &str, problems: &mut Problems) -> Option<T> {
        let found = match node.get_ref() {
            Toml::String(_) => "text",
            Toml::Integer(_) | Toml::Float(_) => "a number",
            Toml::Boolean(_) => "true or false",
            Toml::Datetime(_) => "a date",
            Toml::Array(items) => &format!("a list of {}", items.len()),
            Toml::Table(_) => "a table",
        };
        let hint = match (plain_number(node.get_ref()), expected) {
            (Some(number), "a number") => {
                format!("write the plain number, without quotes, brackets or a unit: {number}")
            }
            _ => problems
                .advice(self.table, self.key)
                .unwrap_or_else(|| format!("write {expected} here")),
        };
        problems.error(
            node.span(),
            format!("`{}` must be {expected}, not {found}", self.key),
            hint,
        )
    }
}

/// The number that was meant by `"3"`, `"3s"`, `"500 ms"` or `["3"]`.
pub fn plain_number(value: &Toml) -> Option<f64> {
    let text = match value {
        Toml::Array(items) if items.len() == 1 => return plain_number(items[0].get_ref()),
        Toml::String(text) => text.trim(),
        _ => return number(value),
    };
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || "°/ ".contains(c));
    let factor = match text[digits.len()..].trim() {
        "ms" => 0.001,
        "min" => 60.0,
        _ => 1.0,
    };
    Some(digits.parse::<f64>().ok()? * factor)
}

pub fn number(value: &Toml) -> Option<f64> {
    match value {
        Toml::Integer(int) => Some(
            i128::from_str_radix(int.as_str(), int.radix())
                .map_or(f64::INFINITY, |whole| whole as f64),
        ),
        // Adding zero turns −0 into 0.
        Toml::Float(float) => Some(float.as_str().parse().unwrap_or(f64::NAN) + 0.0),
        _ => None,
    }
}

impl Value for f64 {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<f64> {
        if let Some((text, scope)) = slot.formula_in(node) {
            let compiled = scope.formula(
                text,
                Some(Type::Number),
                &slot.site(node.span(), When::Load),
            );
            let formula = compiled
                .map_or_else(|mistake| problems.mistake(node.span(), text, mistake), Some)?;
            return scope
                .symbols
                .work_out(&formula)
                .map_or_else(|fault| problems.fault(&fault, ""), Some);
        }
        let written =
            number(node.get_ref()).or_else(|| slot.mismatch(node, "a number", problems))?;
        let (conversion, limits) = (slot.conversion(node.span()), slot.limits());
        let value = conversion.raised(conversion.to_engine(written), limits);
        if limits.holds(value) {
            return Some(value);
        }
        let fault = if written.is_finite() {
            format!("cannot be {}", short(written))
        } else {
            "must be finite".to_owned()
        };
        let mut hint = format!("use {}", conversion.bounds_in_scene(limits).describe());
        if conversion.factor != 1.0 && value.abs() > limits.max {
            hint += ", or a `units.width` and a `units.time` that suit it";
        }
        problems.error(node.span(), format!("`{}` {fault}", slot.key), hint)
    }

    fn schema(bounds: Bounds) -> Json {
        // Text is a formula.
        json!({ "type": [if bounds.whole { "integer" } else { "number" }, "string"], "minimum": bounds.min, "maximum": bounds.max })
    }
}

/// Any integer that TOML can hold, read without passing through a float.
impl Value for i64 {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<i64> {
        let exact = node
            .get_ref()
            .as_integer()
            .and_then(|int| i64::from_str_radix(int.as_str(), int.radix()).ok());
        let bounds = Bounds {
            min: -9e15,
            max: 9e15,
            whole: true,
        };
        exact.or_else(|| {
            Some(f64::read(
                node,
                Slot {
                    bounds,
                    scope: None,
                    ..slot
                },
                problems,
            )? as i64)
        })
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "integer" })
    }
}

impl Value for bool {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<bool> {
        node.get_ref()
            .as_bool()
            .or_else(|| slot.mismatch(node, "true or false", problems))
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "boolean" })
    }
}

impl Value for String {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<String> {
        node.get_ref()
            .as_str()
            .map(str::to_owned)
            .or_else(|| slot.mismatch(node, "text in quotes", problems))
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "string" })
    }
}

impl Value for Rgba {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Rgba> {
        const COMMON: &str = "black white gray grey silver red crimson tomato coral orange gold yellow lime green teal \
            turquoise cyan skyblue royalblue blue navy indigo purple violet magenta pink brown transparent";
        let text = node
            .get_ref()
            .as_str()
            .or_else(|| slot.mismatch(node, "a colour in quotes", problems))?;
        if let Some(scope) = slot.scope.filter(|_| text.contains('{')) {
            let compiled = scope.color(text, &slot.site(node.span(), When::Load));
            let formula = compiled
                .map_or_else(|mistake| problems.mistake(node.span(), text, mistake), Some)?;
            return scope.symbols.work_out(&formula).map_or_else(
                |fault| problems.fault(&fault, ""),
                |color| Some(Rgba::from_number(color)),
            );
        }
        Rgba::parse(text).or_else(|| {
            let hint = problems.did_you_mean(text, COMMON.split(' '));
            let forms =
                "use a CSS colour, such as \"teal\", \"#ff8800\" or \"rgb(255 136 0 / 50%)\"";
            problems.error(
                node.span(),
                format!("`{text}` is not a colour"),
                hint.unwrap_or_else(|| {
                    if text.starts_with("data")
                        || text.starts_with("if(")
                        || text.starts_with("pick(")
                    {
                        format!("a formula in a colour stands in braces: \"{{{text}}}\"")
                    } else if text
                        .rsplit_once('.')
                        .is_some_and(|(_, ending)| ending.chars().all(char::is_alphabetic))
                    {
                        format!("for a picture, write `{{ image = {text:?} }}`")
                    } else {
                        forms.to_owned()
                    }
                }),
            )
        })
    }

    fn schema(_: Bounds) -> Json {
        json!({ "type": "string", "format": "color" })
    }
}

impl<T: Value> Value for Option<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Option<T>> {
        T::read(node, slot, problems).map(Some)
    }

    fn schema(bounds: Bounds) -> Json {
        T::schema(bounds)
    }

    fn keys() -> &'static [DeclaredKey] {
        T::keys()
    }
}

/// Reads every item, even after a bad one.
fn read_all<'a, T: Value>(
    items: &[Node],
    slot_of: impl Fn(usize) -> Slot<'a>,
    problems: &mut Problems,
) -> Option<Vec<T>> {
    let values: Vec<T> = items
        .iter()
        .enumerate()
        .filter_map(|(index, item)| T::read(item, slot_of(index), problems))
        .collect();
    (values.len() == items.len()).then_some(values)
}

/// A list that is not empty.
impl<T: Value> Value for Vec<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Vec<T>> {
        match node.get_ref().as_array() {
            Some(items) if !items.is_empty() => read_all(items, |index| slot.at(index), problems),
            _ => slot.mismatch(node, "a list of at least one item", problems),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": "array", "items": T::schema(bounds), "minItems": 1 })
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<[T; N]> {
        match node.get_ref().as_array() {
            Some(items) if items.len() == N => {
                read_all(items, |index| slot.component(index), problems)?
                    .try_into()
                    .ok()
            }
            _ if N == 2 => slot.mismatch(node, "a pair, `[x, y]`", problems),
            _ => slot.mismatch(node, &format!("a list of {N} numbers"), problems),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": "array", "items": T::schema(bounds), "minItems": N, "maxItems": N })
    }
}

/// A `Many` if a list was written, else a `One`.
#[derive(Clone, Debug)]
pub enum OneOr<One, Many> {
    One(One),
    Many(Many),
}

impl<One: Value, Many: Value> Value for OneOr<One, Many> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_array() {
            Many::read(node, slot, problems).map(OneOr::Many)
        } else {
            One::read(node, slot, problems).map(OneOr::One)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [One::schema(bounds), Many::schema(bounds)] })
    }
}

impl<T> OneOr<T, Vec<T>> {
    pub fn all(&self) -> &[T] {
        match self {
            OneOr::One(one) => std::slice::from_ref(one),
            OneOr::Many(many) => many,
        }
    }
}
