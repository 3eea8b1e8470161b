//! Values that change with time: live formulas and keyframes.

use carom_base::color::Rgba;
use carom_base::formula::{Expr, Type};
use carom_model::{
    Bounds, Dimension, Ease, Formula, Keyframes, Live, Property, Quantity, Repeat, SceneValue,
    Term, Track, Vary,
};

use super::declared::{DeclaredKey, KeyRole};
use super::formulas::{each_of, each_schema, read_color_text, read_formula};
use super::keywords::keywords;
use super::problems::Problems;
use super::tables::{table_schema, unknown_key};
use super::tree::Node;
use super::value::{Slot, Value};
use crate::compile::{Among, MAX_ITEM_VARS, Scope, When};

use serde_json::{Value as Json, json};

keywords!(Ease { Linear = "linear", In = "in", Out = "out", InOut = "in-out", Back = "back", Step = "step" });
keywords!(Repeat { None = "none", Loop = "loop", Mirror = "mirror" });

const KEYS: [&str; 4] = ["keys", "ease", "repeat", "clock"];

pub fn is_keyframes(node: &Node) -> bool {
    node.get_ref().get("keys").is_some()
}

fn read_optional<T: Value>(
    node: &Node,
    key: &str,
    default: T,
    problems: &mut Problems,
) -> Option<T> {
    node.get_ref().get(key).map_or(Some(default), |value| {
        T::read(value, Slot::new(key), problems)
    })
}

/// Times and values are worked out `when`. `clock` is the dimension of the times, which those of the clip do not have.
fn read_keyframes(
    node: &Node,
    slot: Slot,
    clock: Dimension,
    kind: Type,
    when: When,
    problems: &mut Problems,
) -> Option<Keyframes<Formula>> {
    let table = node.get_ref().as_table()?;
    if let Some(key) = table
        .keys()
        .find(|key| !KEYS.contains(&key.get_ref().as_ref()))
    {
        unknown_key(key, slot.key, &KEYS, problems);
        return None;
    }
    const FORM: &str = "write `keys = [[time, value], [time, value]]`";
    let list = table.get("keys")?;
    let Some(entries) = list
        .get_ref()
        .as_array()
        .filter(|entries| !entries.is_empty())
    else {
        return problems.error(list.span(), "`keys` must be a list of keyframes", FORM);
    };
    let mut keys: Vec<(Formula, Formula)> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some([time, value]) = entry.get_ref().as_array() else {
            return problems.error(entry.span(), "a keyframe is a time and a value", FORM);
        };
        // Both numbers of a pair get the same random times.
        let time_slot = Slot {
            key: "keys",
            table: slot.key,
            bounds: Bounds::ANY,
            dimension: clock,
            part: index as u32,
            ..slot
        };
        let time = read_formula(time, time_slot, Some(Type::Number), when, problems)?;
        if keys
            .last()
            .and_then(|last| last.0.constant())
            .zip(time.constant())
            .is_some_and(|(last, next)| next < last)
        {
            return problems.error(
                entry.span(),
                "this keyframe is earlier than the one before it",
                "put them in order of time",
            );
        }
        let value = match kind {
            Type::Color => read_color_text(value, slot.at(index), when, problems)?,
            _ => read_formula(value, slot.at(index), Some(kind), when, problems)?,
        };
        keys.push((time, value));
    }
    Some(Keyframes {
        keys,
        ease: read_optional(node, "ease", Ease::Linear, problems)?,
        repeat: read_optional(node, "repeat", Repeat::None, problems)?,
    })
}

fn keyframes_schema(value: Json) -> Json {
    let key = json!({ "type": "array", "items": [f64::schema(Bounds::ANY), value], "minItems": 2, "maxItems": 2 });
    let declared = |name, description, default| DeclaredKey {
        name,
        description,
        default,
        role: KeyRole::Motion,
        keys: || &[],
    };
    let mut schema = table_schema(
        "Keyframes.",
        &[
            declared("keys", "[time, value] pairs, in order of time.", ""),
            declared(
                "ease",
                "How it goes from one value to the next.",
                "\"linear\"",
            ),
            declared("repeat", "What happens after the last key.", "\"none\""),
            declared(
                "clock",
                "\"start\", \"clip\", \"birth\", \"hit\" or the name of a rule.",
                "\"start\"",
            ),
        ],
        vec![
            json!({ "type": "array", "items": key, "minItems": 1 }),
            Ease::schema(Bounds::ANY),
            Repeat::schema(Bounds::ANY),
            json!({ "type": "string" }),
        ],
    );
    schema["required"] = json!(["keys"]);
    schema
}

/// With the dimension of its times.
fn read_clock(node: &Node, scope: &Scope, problems: &mut Problems) -> Option<(Term, Dimension)> {
    let clock = read_optional(node, "clock", "start".to_owned(), problems)?;
    let span = node.get_ref().get("clock").unwrap_or(node).span();
    if let Some(&rule) = scope.symbols.seen_from(span).rules.get(&clock) {
        return Some((
            Quantity::scene(SceneValue::ClipSince(rule)),
            Dimension::NONE,
        ));
    }
    match clock.to_ascii_lowercase().as_str() {
        "start" => Some((Quantity::scene(SceneValue::Time), Dimension::TIME)),
        "clip" => Some((Quantity::scene(SceneValue::Clip), Dimension::NONE)),
        "birth" if scope.has_own_age() => Some((Quantity::own(Property::Age), Dimension::NONE)),
        "birth" | "hit" if scope.own == Among::Nothing => problems.error(
            span,
            format!("only a body or obstacle has a \"{clock}\" clock"),
            "use \"start\", \"clip\" or the name of a rule",
        ),
        "birth" => Some((Quantity::own(Property::Age), Dimension::TIME)),
        "hit" => {
            scope.symbols.gathered.borrow_mut().tracked.since_hit = true;
            Some((Quantity::own(Property::SinceHit), Dimension::TIME))
        }
        _ => {
            let known = ["start", "clip", "birth", "hit"]
                .into_iter()
                .chain(scope.symbols.seen_from(span).rules.names());
            let hint = problems.suggest(&clock, known);
            problems.error(
                span,
                format!("`{clock}` is no clock, and no rule has that name"),
                hint,
            )
        }
    }
}

fn read_live_keyframes(
    node: &Node,
    slot: Slot,
    kind: Type,
    problems: &mut Problems,
) -> Option<Formula> {
    let scope = Scope {
        rule: None,
        ..*slot.scope?
    };
    let when = match scope.own {
        _ if scope.drawn.is_some() => When::Frame,
        Among::Nothing => When::Load,
        _ => When::Birth,
    };
    let (clock, times) = read_clock(node, &scope, problems)?;
    let written = read_keyframes(
        node,
        Slot {
            scope: Some(&scope),
            ..slot
        },
        times,
        kind,
        when,
        problems,
    )?;
    let mut keys = Vec::new();
    for (time, value) in written.keys {
        // A drawing has no vars to keep them in.
        if scope.drawn.is_some() {
            keys.push((time.term.clone(), value.term.clone()));
            continue;
        }
        if slot.scope?.rule.is_some() && !(time.reads.is_lifelong() && value.reads.is_lifelong()) {
            return problems.error(
                node.span(),
                "a rule's keyframes cannot read what changes",
                "`become` a table that has these keyframes as its colour",
            );
        }
        let Some(key) = scope
            .kept_from_birth(time)
            .zip(scope.kept_from_birth(value))
        else {
            let hint = format!(
                "the limit is {MAX_ITEM_VARS}, and each keyframe that reads what changes counts as one"
            );
            return problems.error(node.span(), "the scene's items have too many vars", hint);
        };
        keys.push(key);
    }
    let keyframes = Keyframes {
        keys,
        ease: written.ease,
        repeat: written.repeat,
    };
    let term = Expr::Name(Quantity::Keyframes {
        clock: Box::new(clock),
        keyframes,
        is_color: kind == Type::Color,
    });
    Some(scope.finish(
        term,
        kind,
        "{ keys = … }",
        &slot.site(node.span(), When::Frame),
    ))
}

/// A number, a formula or keyframes, worked out for each frame.
#[derive(Clone, Debug)]
pub struct LiveNumber(pub Formula);

impl Value for LiveNumber {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if is_keyframes(node) {
            return read_live_keyframes(node, slot, Type::Number, problems).map(LiveNumber);
        }
        let is_in_rule = slot.scope.is_some_and(|scope| scope.rule.is_some());
        read_formula(
            node,
            slot,
            Some(Type::Number),
            if is_in_rule {
                When::Firing
            } else {
                When::Frame
            },
            problems,
        )
        .map(LiveNumber)
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [f64::schema(bounds), keyframes_schema(f64::schema(bounds))] })
    }
}

impl Value for Live {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Live> {
        if !is_keyframes(node) && !node.get_ref().is_str() {
            return Vary::read(node, slot, problems).map(Live::AtBirth);
        }
        let formula = LiveNumber::read(node, slot, problems)?.0;
        Some(
            formula
                .constant()
                .map_or(Live::EachFrame(formula), |value| {
                    Live::AtBirth(Vary::Fixed(value))
                }),
        )
    }

    fn schema(bounds: Bounds) -> Json {
        with_keyframes(bounds, bounds)
    }
}

fn with_keyframes(bounds: Bounds, key_bounds: Bounds) -> Json {
    let mut schema = Vary::schema(bounds);
    if let Some(forms) = schema["anyOf"].as_array_mut() {
        forms.push(keyframes_schema(f64::schema(key_bounds)));
    }
    schema
}

/// A colour that may have placeholders, `each` of those, or keyframes. In a rule it is worked out when that fires.
#[derive(Clone, Debug)]
pub struct LiveColor(pub Formula);

impl Value for LiveColor {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if is_keyframes(node) {
            return read_live_keyframes(node, slot, Type::Color, problems).map(LiveColor);
        }
        let when = if slot.scope.is_some_and(|scope| scope.rule.is_some()) {
            When::Firing
        } else {
            When::Frame
        };
        let Some((items, scope)) = each_of(node)
            .zip(slot.scope)
            .filter(|(_, scope)| scope.has_index())
        else {
            return read_color_text(node, slot, when, problems).map(LiveColor);
        };
        let mut choices = Vec::new();
        for (index, item) in items.iter().enumerate() {
            choices.push(
                read_color_text(item, slot.at(index), when, problems)?
                    .term
                    .clone(),
            );
        }
        let term = Expr::pick(Quantity::own(Property::Index), choices);
        Some(LiveColor(scope.finish(
            term,
            Type::Color,
            "{ each = … }",
            &slot.site(node.span(), when),
        )))
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Rgba::schema(bounds), each_schema(Rgba::schema(bounds)), keyframes_schema(Rgba::schema(bounds))] })
    }
}

/// A number of an obstacle that bodies feel.
#[derive(Clone, Debug)]
pub enum Moving {
    Fixed(Vary),
    Keyed(Keyframes<Formula>),
}

impl Moving {
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Moving::Fixed(value) => value.formulas(),
            Moving::Keyed(keyframes) => keyframes
                .keys
                .iter()
                .flat_map(|(time, value)| [time, value])
                .collect(),
        }
    }
}

/// A size may shrink to nothing.
fn down_to_zero(bounds: Bounds) -> Bounds {
    Bounds {
        min: bounds.min.min(0.0),
        ..bounds
    }
}

impl Value for Moving {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Moving> {
        if !is_keyframes(node) {
            return Vary::read(node, slot, problems).map(Moving::Fixed);
        }
        let keyframes = read_keyframes(
            node,
            Slot {
                bounds: down_to_zero(slot.bounds),
                ..slot
            },
            Dimension::TIME,
            Type::Number,
            When::Birth,
            problems,
        )?;
        let span_of = |key: &str| node.get_ref().get(key).unwrap_or(node).span();
        if !read_optional(node, "clock", "start".to_owned(), problems)?
            .eq_ignore_ascii_case("start")
        {
            return problems.error(
                span_of("clock"),
                format!(
                    "an obstacle's `{}` can only follow the \"start\" clock",
                    slot.key
                ),
                "to move it when something happens, use a rule's `set` or `add`",
            );
        }
        if keyframes.ease == Ease::Step {
            return problems.error(
                span_of("ease"),
                "an obstacle cannot jump",
                "use another `ease`, with keys that are close in time",
            );
        }
        Some(Moving::Keyed(keyframes))
    }

    fn schema(bounds: Bounds) -> Json {
        with_keyframes(bounds, down_to_zero(bounds))
    }
}

/// A number or keyframes, worked out on loading.
#[derive(Clone, Debug)]
pub struct Planned(pub Track);

impl Value for Planned {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Planned> {
        if let Some(clock) = other_clock(node, "start") {
            return problems.error(
                clock.span(),
                format!("`{}` can only follow simulated time", slot.key),
                "to hold the clip when something happens, use a rule's `pause`",
            );
        }
        read_track(node, slot, Dimension::TIME, problems).map(Planned)
    }

    fn schema(bounds: Bounds) -> Json {
        LiveNumber::schema(bounds)
    }
}

/// A number, or keyframes over the time of the clip, that is known before the scene runs.
#[derive(Clone, Debug)]
pub struct PlannedInClip(pub Track);

impl Value for PlannedInClip {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<PlannedInClip> {
        if let Some(clock) = other_clock(node, "clip") {
            return problems.error(
                clock.span(),
                format!("`{}` can only follow the seconds of the clip", slot.key),
                "remove `clock`",
            );
        }
        read_track(node, slot, Dimension::NONE, problems).map(PlannedInClip)
    }

    fn schema(bounds: Bounds) -> Json {
        LiveNumber::schema(bounds)
    }
}

/// The `clock` of keyframes, unless it is the one that is `allowed`.
fn other_clock<'n, 'text>(node: &'n Node<'text>, allowed: &str) -> Option<&'n Node<'text>> {
    let clock = node.get_ref().get("clock")?;
    let is_allowed = clock
        .get_ref()
        .as_str()
        .is_some_and(|name| name.eq_ignore_ascii_case(allowed));
    (!is_allowed).then_some(clock)
}

fn read_track(node: &Node, slot: Slot, clock: Dimension, problems: &mut Problems) -> Option<Track> {
    if !is_keyframes(node) {
        return f64::read(node, slot, problems).map(Track::fixed);
    }
    let keyframes = read_keyframes(node, slot, clock, Type::Number, When::Load, problems)?;
    Some(Track::keyed(
        keyframes.map(|formula| formula.constant().unwrap_or_default()),
    ))
}
