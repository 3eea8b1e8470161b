//! The names that a scene's author gave, for telling them what changed.

use std::collections::{BTreeMap, BTreeSet};

use carom_base::formula::Type;

use crate::table::TableId;

#[derive(Default)]
pub struct Naming {
    pub tables: BTreeMap<TableId, String>,
    /// These two are in order of name.
    pub scene_vars: Vec<NamedVar>,
    pub item_vars: Vec<NamedVar>,
    /// The names of those that each table declares.
    pub table_vars: BTreeMap<TableId, BTreeSet<String>>,
    /// Each kind of table of bodies with how many there are, in the order in which they are numbered.
    pub body_kinds: [(&'static str, usize); 3],
}

pub struct NamedVar {
    pub name: String,
    pub var: u32,
    pub kind: Type,
}
