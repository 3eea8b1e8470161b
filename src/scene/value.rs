//! Reading typed values from TOML without losing their places. Each type also describes itself in JSON Schema.

use serde_json::{Value as Json, json};
use std::ops::Deref;
use toml::Spanned;
use toml::de::DeValue;

use super::source::{Problems, Span};
use crate::color::Rgba;

pub type Node<'a> = Spanned<DeValue<'a>>;

pub trait Value: Clone {
    /// `None` after reporting why `node` will not do.
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self>;
    fn schema(bounds: Bounds) -> Json;
}

/// What a value is being read for.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// For messages: a key, or a table's heading.
    pub key: &'a str,
    pub bounds: Bounds,
    /// How many items the enclosing table makes.
    pub count: u64,
}

impl<'a> Slot<'a> {
    pub fn new(key: &'a str) -> Slot<'a> {
        Slot {
            key,
            bounds: Bounds::ANY,
            count: 1,
        }
    }

    pub fn mismatch<T>(self, node: &Node, expected: &str, problems: &mut Problems) -> Option<T> {
        let found = match node.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(items) => &format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table",
        };
        let hint = match node.get_ref().as_str() {
            Some(text) if expected == "a number" && text.trim().parse::<f64>().is_ok() => {
                "remove the quotes".to_owned()
            }
            _ => format!("write {expected} here"),
        };
        problems.error(
            node.span().into(),
            format!("`{}` must be {expected}, not {found}", self.key),
            hint,
        )
    }
}

/// The numbers that a key takes, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Bounds {
    pub const ANY: Bounds = Bounds::real(-1e9, 1e9);

    pub const fn real(min: f64, max: f64) -> Bounds {
        Bounds {
            min,
            max,
            whole: false,
        }
    }

    pub const fn whole(min: u64, max: u64) -> Bounds {
        Bounds {
            min: min as f64,
            max: max as f64,
            whole: true,
        }
    }

    pub fn holds(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value) && !(self.whole && value.fract() != 0.0)
    }

    pub fn describe(self) -> String {
        let kind = if self.whole { "whole number" } else { "number" };
        format!("a {kind} from {} to {}", short(self.min), short(self.max))
    }
}

/// A number as a person would write it: with an exponent only if it is very large or small.
pub fn short(number: f64) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// A key's value, or its default, and where it was written.
#[derive(Clone, Debug)]
pub struct Key<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Key<T> {
    pub fn is_written(&self) -> bool {
        self.span != Span::NONE
    }

    /// This key if it was written, else `fallback`.
    pub fn or_else<'a>(&'a self, fallback: &'a Key<T>) -> &'a Key<T> {
        if self.is_written() { self } else { fallback }
    }
}

impl<T> Deref for Key<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

pub fn number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(int) => Some(
            i128::from_str_radix(int.as_str(), int.radix())
                .map_or(f64::INFINITY, |whole| whole as f64),
        ),
        // Adding zero turns −0 into 0.
        DeValue::Float(float) => Some(float.as_str().parse().unwrap_or(f64::NAN) + 0.0),
        _ => None,
    }
}

impl Value for f64 {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<f64> {
        let value = number(node.get_ref()).or_else(|| slot.mismatch(node, "a number", problems))?;
        if slot.bounds.holds(value) {
            return Some(value);
        }
        let fault = if value.is_finite() {
            format!("cannot be {}", short(value))
        } else {
            "must be finite".to_owned()
        };
        problems.error(
            node.span().into(),
            format!("`{}` {fault}", slot.key),
            format!("use {}", slot.bounds.describe()),
        )
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": if bounds.whole { "integer" } else { "number" }, "minimum": bounds.min, "maximum": bounds.max })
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
        exact.or_else(|| Some(f64::read(node, Slot { bounds, ..slot }, problems)? as i64))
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
        Rgba::parse(text).or_else(|| {
            let hint =
                Some(problems.suggest(text, COMMON.split(' '))).filter(|hint| hint.ends_with('?'));
            let forms =
                "use a CSS colour, such as \"teal\", \"#ff8800\" or \"rgb(255 136 0 / 50%)\"";
            problems.error(
                node.span().into(),
                format!("`{text}` is not a colour"),
                hint.unwrap_or(forms.to_owned()),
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
}

/// Reads every item, even after a bad one.
fn read_all<T: Value>(items: &[Node], slot: Slot, problems: &mut Problems) -> Option<Vec<T>> {
    let values: Vec<T> = items
        .iter()
        .filter_map(|item| T::read(item, slot, problems))
        .collect();
    (values.len() == items.len()).then_some(values)
}

/// A list that is not empty.
impl<T: Value> Value for Vec<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Vec<T>> {
        match node.get_ref().as_array() {
            Some(items) if !items.is_empty() => read_all(items, slot, problems),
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
            Some(items) if items.len() == N => read_all(items, slot, problems)?.try_into().ok(),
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

/// Declares an enum that is written as its variants' names, in any letter case.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $word:literal),* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn word(self) -> &'static str {
                match self { $($name::$variant => $word),* }
            }
        }

        impl Value for $name {
            fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
                let word = String::read(node, slot, problems)?;
                Self::ALL.iter().copied().find(|known| known.word().eq_ignore_ascii_case(word.trim())).or_else(|| {
                    let hint = problems.suggest(&word, [$($word),*]);
                    problems.error(node.span().into(), format!("`{}` cannot be \"{word}\"", slot.key), hint)
                })
            }

            fn schema(_: Bounds) -> serde_json::Value {
                $crate::scene::value::keyword_schema(&[$($word),*])
            }
        }
    };
}

/// The `enum` is for completion; the pattern admits the other letter cases.
pub fn keyword_schema(words: &[&str]) -> Json {
    let any_case = |word: &&str| {
        word.chars()
            .map(|c| format!("[{c}{}]", c.to_ascii_uppercase()))
            .collect::<String>()
    };
    let pattern = format!(
        "^({})$",
        words.iter().map(any_case).collect::<Vec<_>>().join("|")
    );
    json!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern }] })
}

/// Declares a TOML table: `key: Type, in BOUNDS, = default;` with the default written as in a scene.
///
/// The same declaration reads the table and describes it, so the schema cannot drift from the reader.
macro_rules! table {
    (@default $type:ty) => { None };
    (@default $type:ty, $default:tt) => { $crate::scene::value::parse_default(stringify!($default)) };
    (@bounds) => { Bounds::ANY };
    (@bounds $bounds:expr) => { $bounds };
    ($(#[doc = $about:literal])* $name:ident {
        $($(#[doc = $doc:literal])+ $key:ident: $type:ty $(, in $bounds:expr)? $(, = $default:tt)?;)*
    }) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug)]
        pub struct $name {
            /// Where the table starts.
            #[allow(dead_code, reason = "only some tables have errors of their own")]
            pub span: Span,
            $($(#[doc = $doc])+ pub $key: Key<$type>,)*
        }

        impl Default for $name {
            fn default() -> Self {
                static DEFAULTS: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| $name {
                    span: Span::NONE,
                    $($key: Key { value: table!(@default $type $(, $default)?), span: Span::NONE },)*
                });
                DEFAULTS.clone()
            }
        }

        impl Value for $name {
            /// A bad value is reported and leaves its default, so that the rest can still be checked.
            fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
                let entries = node.get_ref().as_table().or_else(|| slot.mismatch(node, "a table", problems))?;
                let mut table = $name { span: node.span().into(), ..Default::default() };
                for (written, value) in entries {
                    let key = $crate::scene::value::spelling(written, entries, problems);
                    $(if key == const { $crate::scene::value::key_name(stringify!($key)) } {
                        let slot = Slot { key, bounds: table!(@bounds $($bounds)?), ..slot };
                        table.$key.span = value.span().into();
                        match Value::read(value, slot, problems) {
                            Some(read) => table.$key.value = read,
                            None => problems.note_unreadable(table.$key.span),
                        }
                        continue;
                    })*
                    let known = [$(const { $crate::scene::value::key_name(stringify!($key)) }),*];
                    $crate::scene::value::unknown_key(written, slot.key, &known, problems);
                }
                Some(table)
            }

            fn schema(_: Bounds) -> serde_json::Value {
                $crate::scene::value::table_schema(concat!($($about),*), vec![$((
                    const { $crate::scene::value::key_name(stringify!($key)) },
                    <$type>::schema(table!(@bounds $($bounds)?)),
                    concat!($($doc),+),
                    stringify!($($default)?),
                )),*])
            }
        }
    };
}

pub(super) use {keywords, table};

/// A field's name without the `r#` that a Rust keyword needs.
pub const fn key_name(field: &str) -> &str {
    if let [b'r', b'#', ..] = field.as_bytes() {
        field.split_at(2).1
    } else {
        field
    }
}

pub fn parse_default<T: Value>(text: &str) -> T {
    let node = DeValue::parse(text).expect("a default is valid TOML");
    T::read(&node, Slot::new("default"), &mut Problems::default())
        .expect("a default suits its type")
}

/// The key as carom spells it.
pub fn spelling<'a>(
    key: &'a Spanned<toml::de::DeString>,
    table: &toml::de::DeTable,
    problems: &mut Problems,
) -> &'a str {
    if key.get_ref() != "colour" {
        return key.get_ref();
    }
    if table.contains_key("color") {
        problems.reject(
            key.span().into(),
            "`color` and `colour` are the same key",
            "remove one of them",
        );
    }
    "color"
}

pub fn unknown_key(
    key: &Spanned<toml::de::DeString>,
    table: &str,
    known: &[&str],
    problems: &mut Problems,
) {
    let hint = problems.suggest(key.get_ref(), known.iter().copied());
    let quote = if table.starts_with('[') || table.contains(' ') {
        ""
    } else {
        "`"
    };
    problems.reject(
        key.span().into(),
        format!("unknown key `{}` in {quote}{table}{quote}", key.get_ref()),
        hint,
    );
}

/// Each key comes as its name, schema, description and default.
pub fn table_schema(about: &str, keys: Vec<(&str, Json, &str, &str)>) -> Json {
    let mut properties = serde_json::Map::new();
    for (key, mut schema, description, default) in keys {
        schema["description"] = description.trim().into();
        if let Ok(default) = serde_json::from_str::<Json>(default) {
            schema["default"] = default;
        }
        if key == "color" {
            properties.insert("colour".to_owned(), schema.clone());
        }
        properties.insert(key.to_owned(), schema);
    }
    json!({ "type": "object", "description": about.trim(), "properties": properties, "additionalProperties": false })
}
