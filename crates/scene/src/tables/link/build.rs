//! `[[link]]`.

use carom_model::{
    Bounds, Dimension, Direction, LinkEnd, LinkKind, LinkTable, Live, MotorPart, Obstacle, Rule,
    Setting, TableId, Vary,
};

use super::ends as link_ends;
use super::ends::EndValue;
use super::machine::{self, MotorKeys, Pulley};
use crate::compile::PairKind;
use crate::compile::{Among, Scope};
use crate::keys::stroke;
use crate::keys::turning::Turning;
use crate::keys::{ColorValue, Context, Painted, paint};
use crate::syntax::{Key, Node, OneOr, Pair, Problems, Slot, Value, keywords, table};
use carom_base::span::Span;

const MAX_LINKS: u64 = 2_000_000;

keywords!(LinkKind { Rod = "rod", Rope = "rope", Spring = "spring", Hinge = "hinge", Weld = "weld", Slider = "slider" });
keywords!(
    enum SpringStyle {
        Coil = "coil",
        Line = "line",
    }
);

/// A slider's direction is a vector or an angle.
fn direction_dimension(link: &Node, _: Dimension) -> Dimension {
    match link.get_ref().get("direction") {
        Some(direction) if direction.get_ref().is_array() => Dimension::NONE.vector(),
        _ => Dimension::ANGLE,
    }
}

table! {
    LinkKeys {
        /// What `cut`, `set` and formulas call it.
        name: Option<String>;
        /// A `"rod"` keeps its length, a `"rope"` can go slack, and a `"spring"` stretches. The two ends of a `"hinge"` are
        /// one point, which the bodies turn about. A `"weld"` allows no motion between them, and a `"slider"` only that along `direction`.
        kind: LinkKind, = "rod";
        /// A table of bodies, one body (`"bobs[0]"`), or a fixed point `[x, y]`.
        from: Option<EndValue>, of Dimension::POINT;
        /// The other end, written as `from` is. Two tables are paired by `i`. If only one end is a table, each of its bodies
        /// gets a link to the other end.
        to: Option<EndValue>, of Dimension::POINT;
        /// In place of `from` and `to`: a table, each of whose bodies is linked to the next.
        chain: Option<String>;
        /// The link's length in pixels. Default: the distance at first.
        length: Option<Vary>, of Dimension::LENGTH, in Bounds::NOT_NEGATIVE;
        /// A spring's force for each pixel of stretch. A force is mass × acceleration.
        stiffness: Vary, of Dimension::STIFFNESS, in Bounds::NOT_NEGATIVE, = 100;
        /// A spring's force for each unit of speed.
        damping: Vary, of Dimension::DAMPING, in Bounds::NOT_NEGATIVE, = 0;
        /// Where the link is fixed on the `from` body, in pixels from its centre before it is turned.
        from_at: Pair<Vary>, of Dimension::OFFSET, = [0, 0];
        /// Where the link is fixed on the `to` body, in pixels from its centre before it is turned.
        to_at: Pair<Vary>, of Dimension::OFFSET, = [0, 0];
        /// The force at which it snaps. A blow counts as a force that lasts 5 ms. Default: never.
        breaks: Option<Vary>, of Dimension::FORCE, in Bounds::real(1e-9, 1e15);
        /// The line along which a slider moves, as it is at first: degrees clockwise from the right, or `[x, y]`.
        direction: OneOr<Vary, [Vary; 2]>, of direction_dimension, = 0;
        /// `[low, high]`: how far a hinge may turn or a slider may travel, from where it began. Default: no limit.
        limits: Option<[Vary; 2]>, of stroke;
        /// [Drives](bodies.md#machines) a hinge or a slider, as in `{ speed = 90, force = 1e6 }`.
        motor: Option<MotorKeys>, of stroke;
        /// What a rope runs round, in order: names of disc obstacles, or points.
        via: Option<Vec<Pulley>>, of Dimension::POINT;
        /// With `"line"`, a spring is drawn straight.
        style: SpringStyle, = "coil", as Looks;
        /// Any [colour](looks.md#colours). It is [live](formulas.md#when-a-formula-is-worked-out).
        color: ColorValue, = "gray";
        /// The width of its line, which is live too. 0 hides it.
        thickness: Live, in Bounds::real(0.0, 1e6), = 2;
    }
}

pub fn read_all(
    nodes: &[Node],
    rules: &[Rule],
    obstacles: &[Obstacle],
    context: &mut Context,
) -> Vec<LinkTable> {
    let mut tables = Vec::new();
    let mut total = 0;
    for (index, node) in nodes.iter().enumerate() {
        let Some(table) = read(node, index, rules, obstacles, context) else {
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
fn read(
    node: &Node,
    index: usize,
    rules: &[Rule],
    obstacles: &[Obstacle],
    context: &mut Context,
) -> Option<LinkTable> {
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
    let mut keys = LinkKeys::read(node, slot, context.problems)?;
    if let Some(turning) = Turning::of(keys.span, &scope) {
        for (key, end) in [("from", &mut keys.from.value), ("to", &mut keys.to.value)] {
            if let Some(EndValue::Point(point)) = end {
                turning.pair(key, point, PairKind::Point);
            }
        }
        match &mut keys.direction.value {
            OneOr::One(degrees) => turning.angle("direction", degrees),
            OneOr::Many(vector) => turning.pair("direction", vector, PairKind::Vector),
        }
    }
    if !are_ends_known
        || context
            .problems
            .any_unreadable(&[keys.from.span, keys.to.span, keys.chain.span])
    {
        return None;
    }

    let ends = ends(&keys, named, context.problems)?;
    check_keys(&keys, &ends, count, context.problems);
    check_machine(&keys, index, rules, context.problems);
    let follows_time =
        |end: &LinkEnd| matches!(end, LinkEnd::Point(pair) if pair.iter().any(Vary::reads_time));
    let needs = &mut context.needs;
    needs.moving_end.note(
        *keys.kind != LinkKind::Spring && ends.iter().any(follows_time),
        keys.span,
    );
    needs.machine.note(
        matches!(*keys.kind, LinkKind::Weld | LinkKind::Slider),
        keys.kind.span,
    );
    needs.machine.note(keys.via.is_some(), keys.via.span);
    let via = machine::read_pulleys(
        keys.via.as_deref().unwrap_or_default(),
        keys.via.span,
        obstacles,
        Scope::of_scene(symbols, seed),
        context.problems,
    )?;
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
    // Where angles run the other way, the upper limit is the engine's lower one.
    let is_mirrored = symbols.units.conversion(symbols.strokes[index]).factor < 0.0;
    let limits = keys.limits.value.clone();
    let limits = limits.map(|[low, high]| {
        if is_mirrored {
            [high, low]
        } else {
            [low, high]
        }
    });
    Some(LinkTable {
        kind: *keys.kind,
        ends,
        own_end,
        at: [keys.from_at.0.clone(), keys.to_at.0.clone()],
        length: keys.length.value.clone(),
        stiffness: keys.stiffness.value.clone(),
        damping: keys.damping.value.clone(),
        breaks: keys.breaks.value.clone(),
        direction: match keys.direction.value.clone() {
            OneOr::One(degrees) => Direction::Degrees(degrees),
            OneOr::Many(vector) => Direction::Vector(vector),
        },
        limits,
        motor: keys.motor.as_ref().map(MotorKeys::values),
        via,
        is_straight: *keys.style == SpringStyle::Line,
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
        problems.no_effect(keys.style.span, "style", BECAUSE);
    }
    let has_no_length = keys
        .length
        .as_ref()
        .is_some_and(|length| length.range(count).1 == 0.0);
    match *keys.kind {
        LinkKind::Hinge => {
            problems.no_effect(keys.length.span, "length", "a hinge's ends are one point")
        }
        LinkKind::Weld | LinkKind::Slider => problems.no_effect(
            keys.length.span,
            "length",
            "it joins the bodies as they lie",
        ),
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

/// `index` is that of the link's table.
fn check_machine(keys: &LinkKeys, index: usize, rules: &[Rule], problems: &mut Problems) {
    let can_be_driven = matches!(*keys.kind, LinkKind::Hinge | LinkKind::Slider);
    for (key, span, applies, kinds) in [
        (
            "limits",
            keys.limits.span,
            can_be_driven,
            "a hinge or a slider",
        ),
        (
            "motor",
            keys.motor.span,
            can_be_driven,
            "a hinge or a slider",
        ),
        (
            "direction",
            keys.direction.span,
            *keys.kind == LinkKind::Slider,
            "a slider",
        ),
        ("via", keys.via.span, *keys.kind == LinkKind::Rope, "a rope"),
    ] {
        if !applies && span != Span::NONE {
            problems.reject(
                span,
                format!("`{key}` is for {kinds}"),
                "write that as the link's `kind`",
            );
        }
    }
    let is_set = |rule: &Rule| {
        [MotorPart::Speed, MotorPart::Force]
            .into_iter()
            .any(|part| rule.assigns(Setting::Motor(index, part)))
    };
    if !keys.motor.is_written() && rules.iter().any(is_set) {
        problems.reject(
            keys.span,
            "a rule sets the motor of this link, which has none",
            "add one, such as `motor = { speed = 0 }`",
        );
    }
    if let Some(formula) = keys
        .length
        .iter()
        .flat_map(Vary::formulas)
        .find(|formula| formula.reads.time)
    {
        let hint =
            "a fixed point can follow `time`, and a slider with a `motor` can change its length";
        problems.warn(
            formula.source.place,
            "this is worked out only once, when the link begins",
            hint,
        );
    }
}
