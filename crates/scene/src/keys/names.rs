//! The names of tables, where a key gives one.

use carom_base::formula::Type;
use carom_model::{Bounds, Group, TableId};

use crate::compile::{Scope, Symbols, When};
use crate::syntax::{Key, Node, Problems, Slot};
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
    } else if symbols.seen_from(span).vars.has_own(name) {
        problems.error(
            span,
            format!("a table cannot be named `{name}`: a var has that name"),
            "rename one of them",
        )
    } else if symbols.seen_from(span).tables.has_own(name)
        || symbols.seen_from(span).uses.has_own(name)
    {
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
    if let Some(&table) = symbols.seen_from(span).tables.get(name) {
        return Some(table);
    }
    let known = symbols
        .seen_from(span)
        .tables
        .names()
        .chain(words.iter().copied());
    let hint = match name {
        "ball" | "block" if words.is_empty() => {
            format!("give a [[{name}]] table a `name`, and write that here")
        }
        _ => problems.suggest(name, known),
    };
    problems.error(span, format!("no table is named `{name}`"), hint)
}

/// The table that `beads` names, or the table and the `i` that `beads[0]` does. The index is worked out on loading.
pub fn table_or_item(
    text: &str,
    key: &str,
    span: Span,
    words: &[&str],
    scope: Scope,
    problems: &mut Problems,
) -> Option<(TableId, Option<u32>)> {
    let symbols = scope.symbols;
    let indexed = text.trim_end().strip_suffix(']').and_then(split_index);
    let lookup =
        |name: &str, span: Span, words: &[&str], symbols: &Symbols, problems: &mut Problems| {
            let table = lookup(name, span, words, symbols, problems)?;
            (key == "target" || is_single(table, span, symbols, problems)).then_some(table)
        };
    let Some((name, index)) = indexed.filter(|_| !symbols.seen_from(span).tables.has(text)) else {
        return Some((lookup(text, span, words, symbols, problems)?, None));
    };
    let table = lookup(name.trim(), span, &[], symbols, problems)?;
    let slot = Slot {
        bounds: Bounds::whole(0, 1_000_000_000),
        ..Slot::new(key)
    };
    let formula = match scope.formula(index, Some(Type::Number), &slot.site(span, When::Load)) {
        Ok(formula) => formula,
        Err(mistake) => {
            let message = format!("`{text}` is not one body: {}", mistake.message);
            let hint = "write a number from 0, or a formula of [vars]; without brackets, all of the table is meant";
            return problems.error(span, message, hint);
        }
    };
    match symbols.work_out(&formula) {
        Ok(index) => Some((table, Some(index as u32))),
        Err(_) => problems.error(
            span,
            format!("`{text}` is not one body"),
            "bodies are numbered 0, 1, 2 and so on",
        ),
    }
}

/// The table that a key names.
pub fn table(
    key: &Key<Option<String>>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<TableId> {
    lookup(key.as_ref()?, key.span, &[], symbols, problems)
        .filter(|&table| is_single(table, key.span, symbols, problems))
}

/// For a key that cannot take a table in all the copies of a part.
pub fn is_single(table: TableId, span: Span, symbols: &Symbols, problems: &mut Problems) -> bool {
    let first = symbols
        .unions
        .is_union(table)
        .then(|| symbols.unions.members(table)[0]);
    if let Some(first) = first {
        let hint = format!(
            "name that of one copy, as in `{}`, or write this in the part",
            symbols.table_names[&first]
        );
        problems.reject(
            span,
            "this key takes one table, and not one in each copy of a part",
            hint,
        );
    }
    first.is_none()
}

/// `teams[1].balls[0` is split at its last bracket, and `beads[rows[1]` at its first.
pub fn split_index(text: &str) -> Option<(&str, &str)> {
    let is_open = |&(place, _): &(usize, &str)| {
        text[place + 1..].matches('[').count() == text[place..].matches(']').count()
    };
    let (place, _) = text.rmatch_indices('[').find(is_open)?;
    Some((&text[..place], &text[place + 1..]))
}

/// The table of bodies that a key names.
pub fn body_table(
    key: &Key<Option<String>>,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<usize> {
    bodies_of(table(key, symbols, problems)?, key, problems)
}

/// Its number, if the table that `key` names is one of bodies.
pub fn bodies_of(
    table: TableId,
    key: &Key<Option<String>>,
    problems: &mut Problems,
) -> Option<usize> {
    match table {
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
        "bodies" if !symbols.seen_from(node.span()).tables.has("bodies") => Some(None),
        name => lookup(name, node.span(), &["bodies"], symbols, problems).map(Some),
    }
}
