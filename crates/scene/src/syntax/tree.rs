//! TOML values, each with the span at which it is written.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::span::Span;
use toml::de::{DeFloat, DeInteger, DeValue};

pub type Node<'a> = Spanned<Toml<'a>>;
pub type TomlKey<'a> = Spanned<Cow<'a, str>>;
pub type TomlTable<'a> = BTreeMap<TomlKey<'a>, Node<'a>>;

/// The `toml` crate's own tree has only byte ranges, which cannot say what text a value came from.
#[derive(Clone, Debug)]
pub enum Toml<'a> {
    String(Cow<'a, str>),
    Integer(DeInteger<'a>),
    Float(DeFloat<'a>),
    Boolean(bool),
    Datetime(toml::value::Datetime),
    Array(Vec<Node<'a>>),
    Table(TomlTable<'a>),
}

impl<'a> Toml<'a> {
    /// `span_of` places the byte ranges of the text that `value` was parsed from.
    pub fn from_parsed(value: DeValue<'a>, span_of: &impl Fn(Range<usize>) -> Span) -> Toml<'a> {
        let node = |item: toml::Spanned<DeValue<'a>>| {
            Node::new(
                span_of(item.span()),
                Toml::from_parsed(item.into_inner(), span_of),
            )
        };
        match value {
            DeValue::String(text) => Toml::String(text),
            DeValue::Integer(number) => Toml::Integer(number),
            DeValue::Float(number) => Toml::Float(number),
            DeValue::Boolean(flag) => Toml::Boolean(flag),
            DeValue::Datetime(time) => Toml::Datetime(time),
            DeValue::Array(items) => Toml::Array(items.into_iter().map(node).collect()),
            DeValue::Table(table) => Toml::Table(
                table
                    .into_iter()
                    .map(|(key, item)| {
                        (
                            TomlKey::new(span_of(key.span()), key.into_inner()),
                            node(item),
                        )
                    })
                    .collect(),
            ),
        }
    }

    /// One value, such as `[1, 2]`, all of whose parts get the same span. `None` if it is not TOML.
    pub fn parse(text: &'a str, span: Span) -> Option<Toml<'a>> {
        let value = DeValue::parse(text).ok()?.into_inner();
        Some(Toml::from_parsed(value, &|_| span))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Toml::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<&DeInteger<'a>> {
        match self {
            Toml::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Toml::Boolean(flag) => Some(*flag),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Node<'a>]> {
        match self {
            Toml::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_table(&self) -> Option<&TomlTable<'a>> {
        match self {
            Toml::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn as_table_mut(&mut self) -> Option<&mut TomlTable<'a>> {
        match self {
            Toml::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn is_str(&self) -> bool {
        self.as_str().is_some()
    }

    pub fn is_array(&self) -> bool {
        self.as_array().is_some()
    }

    pub fn is_table(&self) -> bool {
        self.as_table().is_some()
    }

    /// The value of a key, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.as_table()?.get(key)
    }
}

/// Two are compared by their values alone.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    span: Span,
    value: T,
}

impl<T> Spanned<T> {
    pub fn new(span: Span, value: T) -> Spanned<T> {
        Spanned { span, value }
    }

    pub fn span(&self) -> Span {
        self.span
    }

    pub fn get_ref(&self) -> &T {
        &self.value
    }

    pub fn get_mut(&mut self) -> &mut T {
        &mut self.value
    }

    pub fn into_inner(self) -> T {
        self.value
    }
}

impl Borrow<str> for TomlKey<'_> {
    fn borrow(&self) -> &str {
        &self.value
    }
}

impl PartialEq for TomlKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for TomlKey<'_> {}

impl PartialOrd for TomlKey<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for TomlKey<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}
