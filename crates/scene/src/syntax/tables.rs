//! One declaration of a table's keys gives its reader, limits, defaults and schema.

use carom_model::{Bounds, Dimension};

use super::declared::DeclaredKey;
use super::problems::Problems;
use super::tree::Node;
use super::tree::{Toml, TomlKey, TomlTable};
use super::value::{Slot, Value};
use carom_base::span::{SourceId, Span};

use serde_json::{Value as Json, json};
use std::marker::PhantomData;
use std::ops::Deref;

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

/// What follows `of` in a declaration: a dimension, or a function that finds it from the key's table and the dimension
/// that the table itself was given.
pub trait KeyDimension {
    fn within(self, table: &Node, outer: Dimension) -> Dimension;
}

impl KeyDimension for Dimension {
    fn within(self, _: &Node, _: Dimension) -> Dimension {
        self
    }
}

impl<F: Fn(&Node, Dimension) -> Dimension> KeyDimension for F {
    fn within(self, table: &Node, outer: Dimension) -> Dimension {
        self(table, outer)
    }
}

/// Declares a TOML table: `key: Type, of DIMENSION, in BOUNDS, = default, as Role;` with the default written as in a scene.
/// The bounds and the default are in the engine's units.
///
/// The same declaration reads the table and describes it, so neither the schema nor the manual can drift from the reader.
macro_rules! table {
    (@default $type:ty) => { None };
    (@default $type:ty, $default:tt) => { $crate::syntax::tables::parse_default(stringify!($default)) };
    (@role) => { $crate::syntax::KeyRole::Motion };
    (@role $role:ident) => { $crate::syntax::KeyRole::$role };
    (@dimension) => { carom_model::Dimension::NONE };
    (@dimension $dimension:expr) => { $dimension };
    (@schema_bounds $bounds:expr) => { $bounds };
    // With `[units]`, only the sign of such a key can be told from the key alone.
    (@schema_bounds $bounds:expr, $dimension:expr) => { $bounds.widened(1e100) };
    (@bounds) => { carom_model::Bounds::ANY };
    (@bounds $bounds:expr) => { $bounds };
    ($(#[doc = $about:literal])* $name:ident {
        $($(#[doc = $doc:literal])+ $key:ident: $type:ty $(, of $dimension:expr)? $(, in $bounds:expr)? $(, = $default:tt)? $(, as $role:ident)?;)*
    }) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug)]
        pub struct $name {
            /// Where the table starts.
            #[allow(dead_code, reason = "only some tables have errors of their own")]
            pub span: carom_base::span::Span,
            $($(#[doc = $doc])+ pub $key: $crate::syntax::Key<$type>,)*
        }

        impl Default for $name {
            fn default() -> Self {
                static DEFAULTS: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| $name {
                    span: carom_base::span::Span::NONE,
                    $($key: $crate::syntax::Key { value: table!(@default $type $(, $default)?), span: carom_base::span::Span::NONE },)*
                });
                DEFAULTS.clone()
            }
        }

        impl $crate::syntax::Value for $name {
            /// A bad value is reported and leaves its default, so that the rest can still be checked.
            fn read(node: &$crate::syntax::Node, slot: $crate::syntax::Slot, problems: &mut $crate::syntax::Problems) -> Option<Self> {
                let entries = node.get_ref().as_table().or_else(|| slot.mismatch(node, "a table", problems))?;
                let mut table = $name { span: node.span(), ..Default::default() };
                for (written, value) in entries {
                    let key = $crate::syntax::tables::spelling(written, entries, problems);
                    $(if key == const { $crate::syntax::tables::key_name(stringify!($key)) } {
                        let dimension = $crate::syntax::tables::KeyDimension::within(table!(@dimension $($dimension)?), node, slot.dimension);
                        let slot = $crate::syntax::Slot { key, table: slot.key, bounds: table!(@bounds $($bounds)?), dimension, ..slot };
                        table.$key.span = value.span();
                        match $crate::syntax::Value::read(value, slot, problems) {
                            Some(read) => table.$key.value = read,
                            None => problems.note_unreadable(table.$key.span),
                        }
                        continue;
                    })*
                    let known = [$(const { $crate::syntax::tables::key_name(stringify!($key)) }),*];
                    $crate::syntax::tables::unknown_key(written, slot.key, &known, problems);
                }
                Some(table)
            }

            fn schema(_: carom_model::Bounds) -> serde_json::Value {
                let values = vec![$(<$type as $crate::syntax::Value>::schema(table!(@schema_bounds table!(@bounds $($bounds)?) $(, $dimension)?))),*];
                $crate::syntax::tables::table_schema(concat!($($about),*), Self::keys(), values)
            }

            fn keys() -> &'static [$crate::syntax::DeclaredKey] {
                const {
                    &[$($crate::syntax::DeclaredKey {
                        name: $crate::syntax::tables::key_name(stringify!($key)),
                        description: concat!($($doc),+),
                        default: stringify!($($default)?),
                        role: table!(@role $($role)?),
                        keys: <$type as $crate::syntax::Value>::keys,
                    }),*]
                }
            }
        }
    };
}

pub(crate) use table;

/// A field's name without the `r#` that a Rust keyword needs.
pub const fn key_name(field: &str) -> &str {
    if let [b'r', b'#', ..] = field.as_bytes() {
        field.split_at(2).1
    } else {
        field
    }
}

pub fn parse_default<T: Value>(text: &str) -> T {
    let node = Toml::parse(text, Span::NONE).expect("a default is valid TOML");
    let node = Node::new(Span::new(SourceId::Scene, 0..0), node);
    T::read(&node, Slot::new("default"), &mut Problems::default())
        .expect("a default suits its type")
}

/// The key as carom spells it.
pub fn spelling<'a>(key: &'a TomlKey, table: &TomlTable, problems: &mut Problems) -> &'a str {
    if key.get_ref() != "colour" {
        return key.get_ref();
    }
    if table.contains_key("color") {
        problems.reject(
            key.span(),
            "`color` and `colour` are the same key",
            "remove one of them",
        );
    }
    "color"
}

pub fn unknown_key(key: &TomlKey, table: &str, known: &[&str], problems: &mut Problems) {
    let advice = problems.advice(table, key.get_ref());
    let hint = advice.unwrap_or_else(|| problems.suggest(key.get_ref(), known.iter().copied()));
    let quote = if table.starts_with('[') || table.contains(' ') {
        ""
    } else {
        "`"
    };
    problems.reject(
        key.span(),
        format!("unknown key `{}` in {quote}{table}{quote}", key.get_ref()),
        hint,
    );
}

/// `values` has the schema of each key's value.
pub fn table_schema(about: &str, keys: &[DeclaredKey], values: Vec<Json>) -> Json {
    let mut properties = serde_json::Map::new();
    for (key, mut schema) in keys.iter().zip(values) {
        schema["description"] = without_links(key.description.trim()).into();
        if let Ok(default) = serde_json::from_str::<Json>(key.default) {
            schema["default"] = default;
        }
        if key.name == "color" {
            properties.insert("colour".to_owned(), schema.clone());
        }
        properties.insert(key.name.to_owned(), schema);
    }
    json!({ "type": "object", "description": about.trim(), "properties": properties, "additionalProperties": false })
}

/// Markdown with each `[words](page.md)` turned into its words, since an editor cannot follow a link into the manual.
fn without_links(markdown: &str) -> String {
    let mut text = String::new();
    let mut rest = markdown;
    while let Some((before, after)) = rest.split_once("](") {
        let (outside, words) = before.rsplit_once('[').unwrap_or(("", before));
        text.extend([outside, words]);
        rest = after.split_once(')').map_or("", |(_, rest)| rest);
    }
    text + rest
}

/// `[[tables]]`. They are only checked to be a list here, then read one at a time: a scene may have a million.
#[derive(Clone, Debug)]
pub struct Repeated<T>(PhantomData<T>);

impl<T: Value> Value for Repeated<T> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_array() {
            return Some(Repeated(PhantomData));
        }
        let message = format!("`{}` must be a list of tables", slot.key);
        problems.error(
            node.span(),
            message,
            format!("write `[[{}]]`, with two pairs of brackets", slot.key),
        )
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "type": "array", "items": T::schema(bounds) })
    }

    fn keys() -> &'static [DeclaredKey] {
        T::keys()
    }
}
