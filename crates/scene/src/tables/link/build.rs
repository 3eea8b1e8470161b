//! `[[link]]`.

use carom_model::{Bounds, LinkEnd, LinkKind, LinkTable, Live, Rule, TableId, Vary};

use super::ends as link_ends;
use super::ends::EndValue;
use crate::compile::{Among, Scope};
use crate::keys::{ColorValue, Context, Painted, paint};
use crate::syntax::{Key, Node, Pair, Problems, Slot, Value, keywords, table};

const MAX_LINKS: u64 = 2_000_000;

keywords!(LinkKind { Rod = "rod", Rope = "rope", Spring = "spring", Hinge = "hinge" });

table! {
    LinkKeys {
        /// A `"rod"` keeps its length, a `"rope"` can go slack, and a `"spring"` stretches. The two ends of a `"hinge"` are
        /// one point, which the bodies turn about.
        kind: LinkKind, = "rod";
        /// A table of bodies, one body (`"bobs[0]"`), or a fixed point `[x, y]`.
        from: Option<EndValue>;
        /// The other end, written as `from` is. Two tables are paired by `i`; a single body or a point is linked to each of
        /// a table.
        to: Option<EndValue>;
        /// In place of `from` and `to`: a table, each of whose bodies is linked to the next.
        chain: Option<String>;
        /// The link's length in pixels. Default: the distance at first.
        length: Option<Vary>, in Bounds::NOT_NEGATIVE;
        /// A spring's force for each pixel of stretch. A force is mass × acceleration.
        stiffness: Vary, in Bounds::NOT_NEGATIVE, = 100;
        /// A spring's force for each unit of speed.
        damping: Vary, in Bounds::NOT_NEGATIVE, = 0;
        /// Where the link is fixed on the `from` body, in pixels from its centre before it is turned.
        from_at: Pair<Vary>, = [0, 0];
        /// Where the link is fixed on the `to` body, in pixels from its centre before it is turned.
        to_at: Pair<Vary>, = [0, 0];
        /// The force at which it snaps. A blow counts as a force that lasts 5 ms. Default: never.
        breaks: Option<Vary>, in Bounds::real(1e-9, 1e15);
        /// Any [colour](looks.md#colours). It is [live](formulas.md#when-a-formula-is-worked-out).
        color: ColorValue, = "gray";
        /// The width of its line, which is live too. 0 hides it.
        thickness: Live, in Bounds::real(0.0, 1e6), = 2;
    }
}

pub fn read_all(nodes: &[Node], rules: &[Rule], context: &mut Context) -> Vec<LinkTable> {
    let mut tables = Vec::new();
    let mut total = 0;
    for (index, node) in nodes.iter().enumerate() {
        let Some(table) = read(node, index, rules, context) else {
            continue;
        };
        total += table.count;
        if total > MAX_LINKS {
            context.problems.reject(
                node.span(),
                "the scene has too many links",
                format!("the limit is {MAX_LINKS} in all"),
            );
            break;
        }
        tables.push(table);
    }
    tables
}

/// Link table number `index`, which is `node`.
fn read(node: &Node, index: usize, rules: &[Rule], context: &mut Context) -> Option<LinkTable> {
    let symbols = context.symbols;
    let seed = symbols.seed.named("link").nth(index as u64);
    let errors = context.problems.errors;
    let named = link_ends::read(
        node,
        rules,
        Scope::of_scene(symbols, seed),
        context.problems,
    );
    let are_ends_known = context.problems.errors == errors;
    let own_end = link_ends::own_end(&named);
    let own_table = named[own_end].as_ref().and_then(LinkEnd::table);
    let own_table = own_table.map(|table| TableId::Bodies(table as usize));
    let scope = Scope {
        own: own_table.map_or(Among::Bodies, Among::Table),
        ..Scope::of_scene(symbols, seed)
    };
    let count = link_ends::count(&named, symbols);
    let slot = Slot {
        count,
        scope: Some(&scope),
        ..Slot::new("[[link]]")
    };
    let keys = LinkKeys::read(node, slot, context.problems)?;
    if !are_ends_known
        || context
            .problems
            .any_unreadable(&[keys.from.span, keys.to.span, keys.chain.span])
    {
        return None;
    }

    let ends = ends(&keys, named, context.problems)?;
    check_keys(&keys, &ends, count, context.problems);
    warn_of_time(&ends, &keys, context.problems);
    context.needs.link.note(true, keys.span);
    context
        .needs
        .hinge
        .note(*keys.kind == LinkKind::Hinge, keys.kind.span);
    for (end, at) in ends.iter().zip([&keys.from_at, &keys.to_at]) {
        let is_off_centre = at.0.iter().any(|part| part.departs_from(0.0, count));
        context
            .needs
            .off_centre
            .note(is_off_centre && end.table().is_some(), at.span);
    }
    Some(LinkTable {
        kind: *keys.kind,
        ends,
        own_end,
        at: [keys.from_at.0.clone(), keys.to_at.0.clone()],
        length: keys.length.value.clone(),
        stiffness: keys.stiffness.value.clone(),
        damping: keys.damping.value.clone(),
        breaks: keys.breaks.value.clone(),
        coloring: paint::read(&keys.color, Painted::Body, context),
        thickness: keys.thickness.value.clone(),
        seed,
        count,
    })
}

/// The ends that are `named`, and the points.
fn ends(
    keys: &LinkKeys,
    named: [Option<LinkEnd>; 2],
    problems: &mut Problems,
) -> Option<[LinkEnd; 2]> {
    if keys.chain.is_written() && (keys.from.is_written() || keys.to.is_written()) {
        let hint = "to hang a chain, add a second [[link]] from a point to its first body, as in `to = \"beads[0]\"`";
        return problems.error(
            keys.chain.span,
            "`chain` takes the place of `from` and `to`",
            hint,
        );
    }
    let point = |key: &Key<Option<EndValue>>| match key.as_ref()? {
        EndValue::Point(pair) => Some(LinkEnd::Point(pair.clone())),
        EndValue::Name => None,
    };
    let [from, to] = named;
    match (from.or(point(&keys.from)), to.or(point(&keys.to))) {
        (Some(LinkEnd::Point(_)), Some(LinkEnd::Point(_))) => {
            let hint =
                "name a table of bodies at one end; for a line that only shows, write a [[draw]]";
            problems.error(keys.to.span, "this link joins two fixed points", hint)
        }
        (Some(from), Some(to)) => Some([from, to]),
        _ => {
            let hint = "each is a table of bodies, one body as in \"bobs[0]\", or a point `[x, y]`";
            problems.error(keys.span, "a link needs `from` and `to`, or `chain`", hint)
        }
    }
}

fn check_keys(keys: &LinkKeys, ends: &[LinkEnd; 2], count: u64, problems: &mut Problems) {
    if *keys.kind != LinkKind::Spring {
        const BECAUSE: &str = "it is for `kind = \"spring\"`";
        problems.no_effect(keys.stiffness.span, "stiffness", BECAUSE);
        problems.no_effect(keys.damping.span, "damping", BECAUSE);
    }
    let has_no_length = keys
        .length
        .as_ref()
        .is_some_and(|length| length.range(count).1 == 0.0);
    match *keys.kind {
        LinkKind::Hinge => {
            problems.no_effect(keys.length.span, "length", "a hinge's ends are one point")
        }
        LinkKind::Rod | LinkKind::Rope if has_no_length => {
            let hint = "to make two points one, write `kind = \"hinge\"`";
            problems.reject(keys.length.span, "only a spring can have no length", hint);
        }
        _ => {}
    }
    for (end, (key, at)) in ends
        .iter()
        .zip([("from_at", &keys.from_at), ("to_at", &keys.to_at)])
    {
        if end.table().is_none() {
            problems.no_effect(at.span, key, "that end is a fixed point, and not on a body");
        }
    }
}

/// A point or a length that reads the time is most likely meant to follow it.
fn warn_of_time(ends: &[LinkEnd; 2], keys: &LinkKeys, problems: &mut Problems) {
    let points = ends.iter().flat_map(|end| match end {
        LinkEnd::Point(pair) => &pair[..],
        _ => &[],
    });
    let mut formulas = points.chain(keys.length.as_ref()).flat_map(Vary::formulas);
    if let Some(formula) = formulas.find(|formula| formula.reads.time) {
        let hint = "to move an end, link to a `fixed` body, and `set` its position in a rule with `on = \"time\"` and `every`";
        problems.warn(
            formula.source.place,
            "this is worked out only once, when the link begins",
            hint,
        );
    }
}
