//! `[[rule]]`.

use serde_json::{Value as Json, json};

use super::context::Context;
use super::limits::MAX_BODIES;
use super::names::PARTNER_WORDS;
use super::paint::{self, ColorValue, Painted};
use super::sound;
use super::syntax::{Bounds, Node, OneOr, Problems, Slot, Value, keywords, table};
use crate::model::{Action, BodyAction, Partner, Removal, Rule, SceneAction, Side, Spawn, Trigger};

keywords!(
    enum TriggerKind {
        Hit = "hit",
        Exit = "exit",
    }
);
keywords!(Removal { Body = "body", Other = "other" });

table! {
    RuleKeys {
        /// "hit": a contact begins. "exit": the body has left the canvas, or the ring or polygon named in `with`.
        on: TriggerKind, = "hit";
        /// Name of the table whose bodies the rule is for; by default any.
        body: Option<String>;
        /// "body", "wall", "left", "right", "top", "bottom", "obstacle" or a table's name; by default anything.
        with: Option<String>;
        /// The rule skips this many firings.
        after: f64, in Bounds::whole(0, 1_000_000_000), = 0;
        /// Name of the table that the body joins, for rules, counters and colour.
        r#become: Option<String>;
        /// As a ball's `color`; "other" takes the colour of what was hit.
        color: Option<RuleColorValue>;
        /// Pixels added to the radius.
        grow: Option<f64>;
        /// Multiplies the body's speed.
        boost: Option<f64>, in Bounds::NOT_NEGATIVE;
        /// Makes new bodies.
        spawn: Option<SpawnKeys>;
        /// Removes the body, or what it hit or left.
        remove: Option<Removal>;
        /// Notes to play in turn, such as ["C4", "Eb4", "G4"], or a WAV file.
        play: Option<OneOr<String, Vec<String>>>;
        /// The scene ends this long after the first firing.
        stop: Option<f64>, in Bounds::NOT_NEGATIVE;
    }
}

table! {
    SpawnKeys {
        /// Name of the table that describes the new bodies. Required.
        from: Option<String>;
        /// How many.
        count: f64, in Bounds::whole(0, MAX_BODIES), = 1;
        /// Puts them at the nearest free spot beside the body.
        here: bool, = false;
    }
}

#[derive(Clone, Debug)]
pub enum RuleColorValue {
    Other,
    Own(ColorValue),
}

impl Value for RuleColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match node.get_ref().as_str() {
            Some(word) if word.eq_ignore_ascii_case("other") => Some(RuleColorValue::Other),
            _ => ColorValue::read(node, slot, problems).map(RuleColorValue::Own),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "const": "other" }, ColorValue::schema(bounds)] })
    }
}

/// Rule number `index`.
pub fn read(keys: &RuleKeys, index: usize, context: &mut Context) -> Rule {
    let partner = read_partner(keys, context).unwrap_or(Partner::Anything);
    let rule = Rule {
        trigger: match *keys.on {
            TriggerKind::Hit => Trigger::Hit(partner),
            TriggerKind::Exit => Trigger::Exit(partner),
        },
        body: context.names.body_table(&keys.body, context.problems),
        after: *keys.after as u64,
        actions: read_actions(keys, context),
        seed: context.table_seed(&None, "rule", index),
    };
    warn_about_edges(keys, partner, context);
    if rule.actions.is_empty() && context.problems.errors == 0 {
        let hint = "add one of: become, color, grow, boost, spawn, remove, play, stop";
        context
            .problems
            .warn(keys.span, "this rule does nothing", hint);
    }
    rule
}

/// In the order in which they run.
fn read_actions(keys: &RuleKeys, context: &mut Context) -> Vec<Action> {
    let body_actions = [
        context
            .names
            .body_table(&keys.r#become, context.problems)
            .map(BodyAction::Become),
        keys.color.as_ref().map(|color| read_color(color, context)),
        keys.grow.map(BodyAction::Grow),
        keys.boost.map(BodyAction::Boost),
        keys.remove.map(BodyAction::Remove),
    ];
    let scene_actions = [
        read_spawn(keys, context).map(SceneAction::Spawn),
        sound::read(&keys.play, context).map(SceneAction::Play),
        keys.stop.map(SceneAction::Stop),
    ];
    let mut actions = Vec::new();
    actions.extend(body_actions.into_iter().flatten().map(Action::Body));
    actions.extend(scene_actions.into_iter().flatten().map(Action::Scene));
    actions
}

fn read_color(color: &RuleColorValue, context: &mut Context) -> BodyAction {
    match color {
        RuleColorValue::Other => BodyAction::TakeColor,
        RuleColorValue::Own(color) => BodyAction::Color(paint::read(color, Painted::Body, context)),
    }
}

fn read_spawn(keys: &RuleKeys, context: &mut Context) -> Option<Spawn> {
    let spawn = keys.spawn.as_ref()?;
    let Some(table) = context.names.body_table(&spawn.from, context.problems) else {
        let hint = "name the table that describes the new bodies";
        return context
            .problems
            .missing(spawn.from.span, spawn.span, "`spawn` needs `from`", hint);
    };
    Some(Spawn {
        table,
        count: *spawn.count as u64,
        here: *spawn.here,
    })
}

fn read_partner(keys: &RuleKeys, context: &mut Context) -> Option<Partner> {
    let word = keys.with.as_ref()?;
    let span = keys.with.span;
    if let Some(side) = Side::ALL
        .into_iter()
        .find(|side| side.word().eq_ignore_ascii_case(word))
    {
        return Some(Partner::Wall(side));
    }
    let (partner, can_be_left) = match word.to_ascii_lowercase().as_str() {
        "body" => (Partner::AnyBody, false),
        "wall" => (Partner::AnyWall, true),
        "obstacle" => (Partner::AnyObstacle, true),
        _ => {
            let named = context
                .names
                .lookup(word, span, &PARTNER_WORDS, context.problems)?;
            (Partner::Table(named.table), named.enclosures.is_some())
        }
    };
    if *keys.on == TriggerKind::Exit && !can_be_left {
        let hint = "name a ring or polygon, or leave `with` out for the canvas";
        return context
            .problems
            .error(span, format!("a body cannot exit `{word}`"), hint);
    }
    Some(partner)
}

/// For a rule that only an edge of the canvas can fire.
fn warn_about_edges(keys: &RuleKeys, partner: Partner, context: &mut Context) {
    let is_exit = *keys.on == TriggerKind::Exit;
    let walls = match partner {
        Partner::Wall(side) => &context.walls[side as usize..=side as usize],
        Partner::AnyWall => &context.walls,
        Partner::Anything if is_exit => &context.walls,
        _ => return,
    };
    let problems = &mut *context.problems;
    if matches!(*keys.color, Some(RuleColorValue::Other)) {
        problems.no_effect(
            keys.color.span,
            "color",
            "an edge of the canvas has no colour to take",
        );
    }
    if *keys.remove == Some(Removal::Other) {
        problems.no_effect(
            keys.remove.span,
            "remove",
            "an edge of the canvas cannot be removed",
        );
    }
    let span = keys.with.span.or(keys.on.span);
    if is_exit && walls.iter().all(Option::is_some) {
        problems.warn(
            span,
            "this rule can never fire",
            "no body can leave through a solid wall",
        );
    } else if !is_exit && walls.iter().all(Option::is_none) {
        problems.warn(
            span,
            "this rule can never fire",
            "an open wall is never hit",
        );
    }
}
