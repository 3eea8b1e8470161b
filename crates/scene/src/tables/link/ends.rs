//! The bodies that a `[[link]]` names. They are read before its other keys, whose formulas are for one of them.

use carom_base::error::counted;
use carom_model::{Bounds, Ignores, LinkEnd, Rule, TableId, Vary};

use crate::compile::{Scope, Symbols};
use crate::keys::{names, text_of};
use crate::syntax::{Node, Pair, Problems, Slot, Value};
use carom_base::span::Span;

use serde_json::{Value as Json, json};

/// What `from` or `to` holds.
#[derive(Clone, Debug)]
pub enum EndValue {
    Name,
    Point([Vary; 2]),
}

impl Value for EndValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let value = node.get_ref();
        if value.is_str() {
            Some(EndValue::Name)
        } else if value.is_array() || value.is_table() {
            Pair::read(node, slot, problems).map(|pair| EndValue::Point(pair.0))
        } else {
            slot.mismatch(node, "a table's name or a point, `[x, y]`", problems)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "type": "string" }, Pair::<Vary>::schema(bounds)] })
    }
}

/// `from` and `to`; `None` where one names no body.
pub fn read(
    link: &Node,
    rules: &[Rule],
    scope: Scope,
    problems: &mut Problems,
) -> [Option<LinkEnd>; 2] {
    let is_spawned = |table: u32| {
        let owners = scope.symbols.ownerships.get(&(table as usize));
        let table = owners.map_or(table, |owners| owners.table as u32);
        rules
            .iter()
            .flat_map(Rule::born_tables)
            .any(|born| born == table as usize)
    };
    let written_count =
        |table: u32| (!is_spawned(table)).then(|| scope.symbols.body_counts[table as usize]);
    let mut named = |key: &str| {
        let node = link.get_ref().get(key)?;
        let span = node.span();
        let end = read_name(node.get_ref().as_str()?, key, span, scope, problems)?;
        check_exists(&end, written_count(end.table()?), key, span, problems)?;
        Some((end, span))
    };
    if let Some((LinkEnd::Each { table, .. }, _)) = named("chain") {
        return [0, 1].map(|offset| Some(LinkEnd::Each { table, offset }));
    }
    let ends = [named("from"), named("to")];
    if let [Some((from, _)), Some((to, span))] = &ends {
        check_pair([from, to], *span, written_count, problems);
    }
    ends.map(|end| Some(end?.0))
}

fn read_name(
    text: &str,
    key: &str,
    span: Span,
    scope: Scope,
    problems: &mut Problems,
) -> Option<LinkEnd> {
    let (table, index) = names::table_or_item(text, key, span, &[], scope, problems)?;
    let name = text.split('[').next().unwrap_or(text).trim();
    let TableId::Bodies(table) = table else {
        let hint = "link to a point `[x, y]`, or to a body with `fixed = true`";
        return problems.error(span, format!("`{name}` is an obstacle"), hint);
    };
    let table = table as u32;
    match index {
        None => Some(LinkEnd::Each { table, offset: 0 }),
        Some(_) if key == "chain" => problems.error(
            span,
            "`chain` takes a whole table",
            format!("write `chain = {name:?}`"),
        ),
        Some(index) => Some(LinkEnd::One { table, index }),
    }
}

/// `count` is that of its table, unless rules add to that.
fn check_exists(
    end: &LinkEnd,
    count: Option<u64>,
    key: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<()> {
    let Some(count) = count else { return Some(()) };
    let bodies = counted(count, "body", "bodies");
    if let LinkEnd::One { index, .. } = *end
        && u64::from(index) >= count
    {
        return problems.error(
            span,
            format!("this table has no body {index}"),
            format!("it has {bodies}, numbered from 0"),
        );
    }
    if count == 0 || (count == 1 && key == "chain") {
        problems.warn(
            span,
            "this makes no link",
            format!("a link is for the bodies that a table makes, and this one makes {bodies}"),
        );
    }
    Some(())
}

fn check_pair(
    ends: [&LinkEnd; 2],
    span: Span,
    count: impl Fn(u32) -> Option<u64>,
    problems: &mut Problems,
) {
    if ends[0].body(u32::MAX) == ends[1].body(u32::MAX) {
        let hint = "to link each body of a table to the next, write `chain`";
        problems.reject(span, "a body cannot be linked to itself", hint);
    } else if let [
        LinkEnd::Each { table: from, .. },
        LinkEnd::Each { table: to, .. },
    ] = ends
        && let Some((from, to)) = count(*from).zip(count(*to))
        && from != to
    {
        let message =
            format!("tables of {from} and {to} bodies are paired by `i`, so some get no link");
        problems.warn(
            span,
            message,
            "to link one body to each of a table, name it as in \"hub[0]\"",
        );
    }
}

/// The end whose body formulas are for: a table before one body, and `to` before `from`. In a chain it is `from`.
pub fn own_end(ends: &[Option<LinkEnd>; 2]) -> usize {
    let rank = |end: &Option<LinkEnd>| match end {
        Some(LinkEnd::Each { offset: 0, .. }) => 2,
        Some(_) => 1,
        None => 0,
    };
    usize::from(rank(&ends[1]) >= rank(&ends[0]))
}

/// How many links the bodies as written get.
pub fn count(ends: &[Option<LinkEnd>; 2], symbols: &Symbols) -> u64 {
    let of_end = |end: &LinkEnd| match *end {
        LinkEnd::Each { table, offset } => {
            Some(symbols.body_counts[table as usize].saturating_sub(offset.into()))
        }
        _ => None,
    };
    ends.iter().flatten().filter_map(of_end).min().unwrap_or(1)
}

/// The pairs of tables that hinges, welds or sliders join. Their bodies are meant to be written overlapping.
pub fn hinged_tables(links: &[Node], symbols: &Symbols) -> Ignores {
    let mut pairs = Ignores::default();
    for link in links {
        let table = |key: &str| {
            let text = text_of(link, "chain").or(text_of(link, key))?;
            symbols
                .seen_from(link.span())
                .tables
                .get(text)
                .or_else(|| {
                    symbols
                        .seen_from(link.span())
                        .tables
                        .get(names::split_index(text.trim().strip_suffix(']')?)?.0.trim())
                })
                .copied()
        };
        let is_hinge = text_of(link, "kind").is_some_and(|kind| {
            ["hinge", "weld", "slider"]
                .iter()
                .any(|bearing| kind.trim().eq_ignore_ascii_case(bearing))
        });
        if let (true, Some(from), Some(to)) = (is_hinge, table("from"), table("to")) {
            pairs.add(from, to);
        }
    }
    pairs
}
