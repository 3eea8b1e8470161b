//! The names of tables, where a key gives one.

use carom_model::{Group, TableId};

use crate::compile::Symbols;
use crate::syntax::{Key, Node, Problems};
use carom_base::span::Span;

/// What `with` takes besides a name.
pub const PARTNER_WORDS: [&str; 7] = ["body", "wall", "left", "right", "top", "bottom", "obstacle"];

pub fn check_table_name(
    name: &str,
    span: Span,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<()> {
    let mut reserved = PARTNER_WORDS.into_iter().chain(["other"]);
    if name.is_empty() {
        problems.error(span, "`name` is empty", "write a name, or remove the key")
    } else if reserved.any(|word| word.eq_ignore_ascii_case(name)) {
        let hint = format!(
            "rules reserve these words: {}, other",
            PARTNER_WORDS.join(", ")
        );
        problems.error(span, format!("a table cannot be named \"{name}\""), hint)
    } else if symbols.tables.contains_key(name) {
        problems.error(
            span,
            format!("two tables are named `{name}`"),
            "give each its own name",
        )
    } else {
        Some(())
    }
}

/// `words` are what else may stand where the name does.
pub fn lookup(
    name: &str,
    span: Span,
    words: &[&str],
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<TableId> {
    if let Some(&table) = symbols.tables.get(name) {
        return Some(table);
    }
    let known = symbols
        .tables
        .keys()
        .map(String::as_str)
        .chain(words.iter().copied());
    let hint = match name {
        "ball" | "block" if words.is_empty() => {
            format!("give a [[{name}]] table a `name`, and write that here")
        }
        _ => problems.suggest(name, known),
    };
    problems.error(span, format!("no table is named `{name}`"), hint)
}

/// The table that a key names.
pub fn table(
    key: &Key<Option<String>>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<TableId> {
    lookup(key.as_ref()?, key.span, &[], symbols, problems)
}

/// The table of bodies that a key names.
pub fn body_table(
    key: &Key<Option<String>>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<usize> {
    match table(key, symbols, problems)? {
        TableId::Bodies(table) => Some(table),
        TableId::Obstacles(_) => problems.error(
            key.span,
            format!("`{}` is an obstacle", key.as_ref()?),
            "name a table of balls or blocks",
        ),
    }
}

/// The table that a `for` names, or all bodies.
pub fn group(node: &Node, symbols: &Symbols, problems: &mut Problems) -> Option<Group> {
    match node.get_ref().as_str()? {
        "bodies" if !symbols.tables.contains_key("bodies") => Some(None),
        name => lookup(name, node.span(), &["bodies"], symbols, problems).map(Some),
    }
}
