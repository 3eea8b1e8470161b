//! The names that a scene's author gave, for telling them what changed.

use std::collections::BTreeMap;

use super::table::TableId;
use crate::formula::Type;

#[derive(Default)]
pub struct Naming {
    pub tables: BTreeMap<TableId, String>,
    /// These two are in order of name.
    pub scene_vars: Vec<NamedVar>,
    pub item_vars: Vec<NamedVar>,
}

pub struct NamedVar {
    pub name: String,
    pub var: u32,
    pub kind: Type,
}
