//! `[[rule]]`: what fires it, and whom it is for.

use carom_base::error::printable;
use carom_base::formula::{Expr, Type};
use carom_base::random::Seed;
use carom_base::span::SourceId;
use carom_model::{
    Bounds, Clock, Dimension, Ease, Formula, FormulaSource, ItemAction, Obstacle, Parameter,
    Partner, Property, Role, Rule, Schedule, Setting, Side, TableId, Target, Trigger, Units,
};

use super::actions::{Actions, RuleColorValue, RuleKeys, TriggerKind, action_names, compile_key};
use crate::assets::Assets;
use crate::compile::{Among, RuleItems, Scope, Symbols};
use crate::keys::{Context, PARTNER_WORDS, SolverNeeds, names};
use crate::syntax::{Node, OneOr, Problems, Slot, Unchecked, Value};
use carom_base::span::Span;

/// How long a change to an obstacle takes by default, seconds.
const DEFAULT_OVER: f64 = 0.2;

/// A rule, and what is still to be checked against the whole scene.
pub struct WrittenRule {
    pub rule: Rule,
    pub with_span: Span,
    pub target_span: Span,
    /// The obstacles whose place or size it may change.
    pub moves: Among,
    /// What its formulas can name.
    targets: Among,
    items: RuleItems,
    seed: Seed,
}

impl WrittenRule {
    pub fn scope<'a>(&self, symbols: &'a Symbols) -> Scope<'a> {
        Scope {
            symbols,
            seed: self.seed,
            own: self.targets,
            rule: Some(self.items),
            is_over_table: false,
            drawn: None,
            row: None,
        }
    }
}

/// Whom a rule is about, which decides what its formulas mean.
struct Cast {
    body: Option<TableId>,
    partner: Partner,
    target: Target,
    items: RuleItems,
}

impl Cast {
    fn read(keys: &RuleKeys, symbols: &Symbols, problems: &mut Problems) -> Cast {
        let is_contact = keys.on.is_contact();
        let body = keys
            .body
            .as_ref()
            .and_then(|name| names::lookup(name, keys.body.span, &[], symbols, problems));
        let body = body.filter(|&table| {
            !is_contact || names::bodies_of(table, &keys.body, problems).is_some()
        });
        let partner = read_partner(keys, symbols, problems).unwrap_or(Partner::Anything);
        let is_for_scene = !keys.body.is_written()
            && matches!(*keys.on, TriggerKind::Time | TriggerKind::Condition);
        let other = match partner {
            Partner::Wall(_) | Partner::AnyWall => Among::Nothing,
            Partner::Anything if !matches!(*keys.on, TriggerKind::Hit | TriggerKind::Touch) => {
                Among::Nothing
            }
            Partner::Anything => Among::Anything,
            Partner::AnyBody => Among::Bodies,
            Partner::AnyObstacle => Among::Obstacles,
            Partner::Table(table) => Among::Table(table),
        };
        let target = match keys.target.to_ascii_lowercase().as_str() {
            "body" => Some(Target::Body),
            "other" if other == Among::Nothing => problems.error(
                keys.target.span,
                "this rule has no other item to act on",
                "only a hit on a body or obstacle has one, or an exit from an obstacle",
            ),
            "other" => Some(Target::Other),
            "owner"
                if !symbols
                    .seen_from(keys.span)
                    .tables
                    .has(keys.target.as_str()) =>
            {
                let hint = "name a table that has an `owner` in the rule's `body`";
                if !is_for_scene && Among::of(body).may_be_part(symbols) {
                    Some(Target::Owner)
                } else {
                    problems.error(keys.target.span, "this rule's body has no owner", hint)
                }
            }
            _ => names::table_or_item(
                &keys.target,
                "target",
                keys.target.span,
                &["body", "other"],
                Scope::of_scene(symbols, symbols.seed),
                problems,
            )
            .map(|(table, index)| Target::Table(table, index)),
        };
        let items = RuleItems {
            body: if is_for_scene {
                Among::Nothing
            } else {
                Among::of(body)
            },
            other,
            is_contact,
            is_pair: false,
        };
        Cast {
            body,
            partner,
            target: target.unwrap_or(Target::Body),
            items,
        }
    }

    fn targets(&self, symbols: &Symbols) -> Among {
        match self.target {
            Target::Body => self.items.body,
            Target::Other => self.items.other,
            Target::Owner => self.items.body.owner(symbols),
            Target::Table(table, _) => Among::Table(table),
        }
    }

    /// The scope of a rule's formulas. Their random values follow from what the rule is about, and not from its place or name,
    /// which edits would shift.
    fn scope<'a>(&self, keys: &RuleKeys, own: Among, symbols: &'a Symbols) -> Scope<'a> {
        let labels = [
            keys.body.as_deref(),
            keys.with.as_deref(),
            Some(keys.target.as_str()),
        ];
        let seed = labels.into_iter().fold(
            symbols.seed.named("formula").nth(*keys.on as u64),
            |seed, label| seed.named(label.unwrap_or_default()),
        );
        Scope {
            symbols,
            seed,
            own,
            rule: Some(self.items),
            is_over_table: false,
            drawn: None,
            row: None,
        }
    }
}

/// The copies of a part's rule have the same title.
fn title(keys: &RuleKeys, number: usize, assets: &Assets) -> String {
    let name = keys.name.value.clone().unwrap_or(format!("rule.{number}"));
    match keys.span.source {
        SourceId::File(file) => {
            format!(
                "`{name}` of {}",
                printable(&assets.opened[file as usize].path)
            )
        }
        _ => format!("`{name}`"),
    }
}

/// `node` is rule number `index` of the scene, and number `number` of its own file.
pub fn read(
    node: &Node,
    index: usize,
    number: usize,
    obstacles: &[Obstacle],
    context: &mut Context,
) -> Option<WrittenRule> {
    let symbols = context.symbols;
    // The plain keys are read first, to learn what names mean in the others.
    let plain =
        RuleKeys::read(node, Slot::new("[[rule]]"), &mut Problems::default()).unwrap_or_default();
    let cast = Cast::read(&plain, symbols, context.problems);
    let each = cast.scope(&plain, cast.targets(symbols), symbols);
    let of_body = cast.scope(&plain, cast.items.body, symbols);
    let once = if let Target::Table(..) = cast.target {
        of_body
    } else {
        each
    };
    let draws_before: u64 = symbols.gathered.borrow().random_formulas;
    let keys = &RuleKeys::read(
        node,
        Slot {
            scope: Some(&each),
            ..Slot::new("[[rule]]")
        },
        context.problems,
    )?;
    let actions = Actions {
        keys,
        target: cast.target,
        each,
        once,
        obstacles,
    };
    let problems = &mut *context.problems;
    let source = FormulaSource {
        key: "over".to_owned(),
        text: String::new(),
        place: keys.span,
        bounds: Bounds::POSITIVE,
        seed: each.seed,
        ..FormulaSource::default()
    };
    let default_over = Formula::new(
        Expr::Constant(DEFAULT_OVER * context.clock.second),
        Type::Number,
        source,
    );
    let mut rule = Rule {
        title: title(keys, number, context.assets),
        trigger: read_trigger(keys, cast.partner, &of_body, problems),
        body: cast.body,
        condition: compile_key(
            &keys.r#if,
            "if",
            if *keys.on == TriggerKind::Condition {
                &of_body
            } else {
                &each
            },
            problems,
        ),
        after: *keys.after as u64,
        times: keys.times.map_or(u64::MAX, |times| times as u64),
        cooldown: compile_key(&keys.cooldown, "cooldown", &once, problems),
        target: cast.target,
        assignments: actions.assignments(problems),
        over: compile_key(&keys.over, "over", &each, problems).unwrap_or(default_over),
        ease: *keys.ease,
        swells: false,
        merges: *keys.merge,
        item_actions: actions.for_items(context),
        scene_actions: actions.for_scene(context),
        seed: symbols.seed.named("rule").nth(index as u64),
        is_random: false,
    };
    rule.is_random = symbols.gathered.borrow().random_formulas > draws_before;
    rule.swells = rule.merges
        || (keys.over.is_written()
            && rule.resizes()
            && each.own.may_be_body()
            && rule.over.constant() != Some(0.0));
    check_uniting(keys, &cast, context.problems);
    let moves = if cast.targets(symbols).may_be_obstacle() && changes_parameters(&rule) {
        cast.targets(symbols)
    } else {
        Among::Nothing
    };
    check(keys, &rule, &cast, moves, context);
    note_needs(keys, &rule, &mut context.needs);
    Some(WrittenRule {
        rule,
        with_span: keys.with.span,
        target_span: keys.target.span,
        moves,
        targets: each.own,
        items: cast.items,
        seed: each.seed,
    })
}

fn check_uniting(keys: &RuleKeys, cast: &Cast, problems: &mut Problems) {
    for (name, key) in [("stick", &keys.stick), ("merge", &keys.merge)] {
        if **key && !matches!(*keys.on, TriggerKind::Hit | TriggerKind::Touch) {
            problems.reject(
                key.span,
                format!("`{name}` is for two things that meet"),
                "write `on = \"hit\"` or `on = \"touch\"`",
            );
        }
    }
    if !*keys.merge {
        return;
    }
    if *keys.stick {
        problems.reject(
            keys.merge.span,
            "`stick` and `merge` cannot both be given",
            "remove one of them",
        );
    } else if keys.on.is_contact() && !cast.items.other.may_be_body() {
        problems.reject(
            keys.merge.span,
            "only two bodies can merge",
            "name a table of bodies in `with`",
        );
    } else if cast.target != Target::Body {
        problems.reject(
            keys.target.span,
            "the target of a merge is the body that lives on",
            "remove `target`",
        );
    }
}

fn note_needs(keys: &RuleKeys, rule: &Rule, needs: &mut SolverNeeds) {
    let presets = rule.spawn().into_iter().flat_map(|spawn| &spawn.presets);
    let changes = |property: Property| {
        rule.assigns(Setting::Own(property)) || presets.clone().any(|preset| preset.0 == property)
    };
    let span = keys.set.span.or(keys.add.span).or(keys.spawn.span);
    needs.friction.note(changes(Property::Friction), span);
    needs.drag.note(changes(Property::Drag), span);
    needs.morphing.note(changes(Property::Sides), span);
    needs
        .swelling
        .note(rule.swells, keys.merge.span.or(keys.over.span));
    needs.stick.note(*keys.stick, keys.stick.span);
    needs.has_welds |= *keys.stick;
    needs.loses_energy |= changes(Property::Restitution);
}

fn changes_parameters(rule: &Rule) -> bool {
    let is_parameter = |setting: Setting| matches!(setting, Setting::Own(property) if Parameter::of(property).is_some());
    rule.assignments
        .iter()
        .any(|assignment| is_parameter(assignment.setting))
        || rule
            .item_actions
            .iter()
            .any(|action| matches!(action, ItemAction::Grow(_)))
}

fn read_trigger(
    keys: &RuleKeys,
    partner: Partner,
    scope: &Scope,
    problems: &mut Problems,
) -> Trigger {
    let is_timed = matches!(*keys.on, TriggerKind::Time | TriggerKind::Age);
    for (key, span) in [("at", keys.at.span), ("every", keys.every.span)] {
        if !is_timed && span != Span::NONE {
            problems.reject(
                span,
                format!("`{key}` is for a rule on a time or an age"),
                "write `on = \"time\"` or `on = \"age\"`",
            );
        }
    }
    match *keys.on {
        TriggerKind::Hit => Trigger::Hit(partner),
        TriggerKind::Touch => Trigger::Touch(partner),
        TriggerKind::Exit => Trigger::Exit(partner),
        TriggerKind::Time => Trigger::Time(read_schedule(keys, scope, problems)),
        TriggerKind::Age => Trigger::Age(read_schedule(keys, scope, problems)),
        TriggerKind::Birth => Trigger::Birth,
        TriggerKind::Removal => Trigger::Removal,
        TriggerKind::Condition => {
            problems.missing::<()>(
                keys.r#if.span,
                keys.on.span,
                "a rule on a condition needs `if`",
                "add `if = \"…\"`",
            );
            Trigger::Condition
        }
    }
}

fn read_schedule(keys: &RuleKeys, scope: &Scope, problems: &mut Problems) -> Schedule {
    let times: &[Unchecked] = keys.at.as_ref().map_or(&[], OneOr::all);
    problems.missing::<()>(
        keys.at.span.or(keys.every.span),
        keys.on.span,
        "this rule needs `at` or `every`",
        "for example `at = 2`",
    );
    if times.len() > 1 && keys.every.is_written() {
        problems.reject(
            keys.at.span,
            "with `every`, `at` is the one time to start from",
            "keep one, or remove `every`",
        );
    }
    Schedule {
        at: times
            .iter()
            .filter_map(|time| time.compile("at", Type::Number, scope, problems))
            .collect(),
        every: compile_key(&keys.every, "every", scope, problems),
    }
}

fn read_partner(keys: &RuleKeys, symbols: &Symbols, problems: &mut Problems) -> Option<Partner> {
    let word = keys.with.as_ref()?;
    if !keys.on.is_contact() {
        return problems.error(
            keys.with.span,
            "`with` is for a hit or an exit, or a touch",
            "name the rule's items in `body`",
        );
    }
    if let Some(side) = Side::ALL
        .into_iter()
        .find(|side| side.word().eq_ignore_ascii_case(word))
    {
        return Some(Partner::Wall(side));
    }
    Some(match word.to_ascii_lowercase().as_str() {
        "body" => Partner::AnyBody,
        "wall" => Partner::AnyWall,
        "obstacle" => Partner::AnyObstacle,
        _ => Partner::Table(names::lookup(
            word,
            keys.with.span,
            &PARTNER_WORDS,
            symbols,
            problems,
        )?),
    })
}

fn check(keys: &RuleKeys, rule: &Rule, cast: &Cast, moves: Among, context: &mut Context) {
    let can_be_left = match cast.partner {
        Partner::AnyBody => false,
        Partner::Table(table) => context.enclosures.contains_key(&table),
        _ => true,
    };
    if let Some(word) = keys
        .with
        .as_ref()
        .filter(|_| *keys.on == TriggerKind::Exit && !can_be_left)
    {
        let hint =
            "name a ring, polygon or other closed obstacle, or leave `with` out for the canvas";
        context
            .problems
            .reject(keys.with.span, format!("a body cannot exit `{word}`"), hint);
    } else if cast.items.is_contact {
        warn_about_edges(keys, cast.partner, context);
    }
    let problems = &mut *context.problems;
    if moves == Among::Nothing && !rule.resizes() && problems.errors == 0 {
        for (key, span) in [("over", keys.over.span), ("ease", keys.ease.span)] {
            problems.no_effect(
                span,
                key,
                "only a change to a body's size, or to an obstacle's place, size or spin, takes time",
            );
        }
    } else if moves == Among::Nothing && !rule.swells {
        problems.no_effect(
            keys.ease.span,
            "ease",
            "a body changes its size at once, unless there is an `over`",
        );
    } else if moves != Among::Nothing && rule.over.constant() == Some(0.0) {
        problems.reject(
            keys.over.span,
            "an obstacle cannot jump",
            "write a short `over`, such as 0.01",
        );
    } else if *keys.ease == Ease::Step {
        problems.reject(
            keys.ease.span,
            "an obstacle cannot jump",
            "use another `ease`, and a short `over`",
        );
    }
    warn_about_times(keys, rule, context.clock, &context.symbols.units, problems);
    let is_idle = !rule.merges
        && rule.assignments.is_empty()
        && rule.item_actions.is_empty()
        && rule.scene_actions.is_empty();
    // One that has a name is there to be counted or timed.
    if is_idle && keys.name.is_none() && problems.errors == 0 {
        problems.warn(
            keys.span,
            "this rule does nothing",
            format!(
                "add one of: {}",
                action_names().collect::<Vec<_>>().join(", ")
            ),
        );
    }
}

/// For a rule that only an edge of the canvas can fire.
fn warn_about_edges(keys: &RuleKeys, partner: Partner, context: &mut Context) {
    let is_exit = *keys.on == TriggerKind::Exit;
    let sides = match partner {
        Partner::Wall(side) => &Side::ALL[side as usize..=side as usize],
        Partner::AnyWall => &Side::ALL,
        Partner::Anything if is_exit => &Side::ALL,
        _ => return,
    };
    let is_solid = |side: &Side| context.walls[*side as usize].is_some();
    let wraps = |side: &Side| side.inward().dot(context.wrap.periods) != 0.0;
    let problems = &mut *context.problems;
    if matches!(*keys.color, Some(RuleColorValue::Of(Role::Other))) {
        problems.no_effect(
            keys.color.span,
            "color",
            "an edge of the canvas has no colour to take",
        );
    }
    if *keys.remove == Some(Role::Other) {
        problems.no_effect(
            keys.remove.span,
            "remove",
            "an edge of the canvas cannot be removed",
        );
    }
    let span = keys.with.span.or(keys.on.span);
    if sides.iter().all(wraps) {
        let hint = "an edge that wraps is never hit or left; a condition can read `travel.x`";
        problems.warn(span, "this rule can never fire", hint);
    } else if is_exit && sides.iter().all(|side| is_solid(side) || wraps(side)) {
        problems.warn(
            span,
            "this rule can never fire",
            "no body can leave through a solid wall",
        );
    } else if !is_exit && !sides.iter().any(is_solid) {
        problems.warn(
            span,
            "this rule can never fire",
            "an open wall is never hit",
        );
    }
}

fn warn_about_times(
    keys: &RuleKeys,
    rule: &Rule,
    clock: Clock,
    units: &Units,
    problems: &mut Problems,
) {
    let time = units.conversion(Dimension::TIME);
    if let Trigger::Time(schedule) = &rule.trigger
        && !schedule.at.is_empty()
        && schedule
            .at
            .iter()
            .all(|at| at.constant().is_some_and(|at| at > clock.end))
    {
        problems.warn(
            keys.at.span,
            "this rule can never fire",
            format!("the scene ends at {}", time.spell(clock.end)),
        );
    }
    let frame = clock.end - clock.last;
    let has_result = keys.name.is_some() || !rule.assignments.is_empty();
    let is_timed = matches!(rule.trigger, Trigger::Time(_));
    if has_result
        && !is_timed
        && keys.pause.is_none()
        && rule
            .stop()
            .and_then(Formula::constant)
            .is_some_and(|delay| delay < frame)
    {
        let hint = format!(
            "for texts, `find` and `expect` to see what it did, write `stop = {}` or more",
            time.spell((frame * 1000.0).ceil() / 1000.0)
        );
        problems.warn(
            keys.stop.span,
            "the last frame will be before this rule fires",
            hint,
        );
    }
}
