//! A key that takes a plain value, or a table that says more.

use carom_model::Bounds;
use serde_json::{Value as Json, json};

use super::declared::DeclaredKey;
use super::problems::Problems;
use super::tree::Node;
use super::value::{Slot, Value};

/// A `Table` if one was written, else a `Plain`.
#[derive(Clone, Debug)]
pub enum PlainOr<Plain, Table> {
    Plain(Plain),
    Table(Table),
}

impl<Plain: Value, Table: Value> Value for PlainOr<Plain, Table> {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_table() {
            Table::read(node, slot, problems).map(PlainOr::Table)
        } else {
            Plain::read(node, slot, problems).map(PlainOr::Plain)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Plain::schema(bounds), Table::schema(bounds)] })
    }

    fn keys() -> &'static [DeclaredKey] {
        Table::keys()
    }
}
