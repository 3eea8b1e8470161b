//! The keys of `[[rule]]`, and its actions.

use carom_base::formula::Type;
use carom_model::{
    Assignment, Bounds, Dimension, Ease, Formula, ItemAction, Music, Obstacle, Play, Role,
    SceneAction, Setting, Shatter, Sound, Spawn, TableId, Target,
};

use super::burst::{self, BurstKeys};
use super::settings::{Change, Settings};
use super::sound::{self, InstrumentValue, PlayValue};
use crate::compile::{Among, Scope};
use crate::keys::{ColorValue, Context, MAX_BODIES, Painted, names, paint};
use crate::syntax::{Key, Node, OneOr, Problems, Slot, Unchecked, Value, keywords, table};
use carom_base::span::Span;

use serde_json::{Value as Json, json};

keywords!(
    enum TriggerKind {
        Hit = "hit",
        Exit = "exit",
        Time = "time",
        Age = "age",
        Birth = "birth",
        Removal = "removal",
        Condition = "condition",
        // Random values follow from the place of a word here, so new ones come last.
        Touch = "touch",
    }
);
impl TriggerKind {
    pub fn is_contact(self) -> bool {
        matches!(
            self,
            TriggerKind::Hit | TriggerKind::Touch | TriggerKind::Exit
        )
    }
}

keywords!(Role { Body = "body", Other = "other", Target = "target" });

table! {
    RuleKeys {
        /// What `fired.NAME`, `since.NAME`, a keyframe's `clock` and `--set` call it. It cannot be `start`, `clip`, `birth`
        /// or `hit`.
        name: Option<String>;
        /// What fires it: `"hit"`, `"touch"`, `"exit"`, `"time"`, `"age"`, `"birth"`, `"removal"` or `"condition"`.
        on: TriggerKind, = "hit";
        /// The name of the table whose items the rule is for. It may name a table of obstacles, unless `on` is `"hit"`, `"touch"` or
        /// `"exit"`. Default: any body.
        body: Option<String>;
        /// What is hit, touched or left: `"body"`, `"wall"`, `"left"`, `"right"`, `"top"`, `"bottom"`, `"obstacle"` or a table's
        /// name. Default: anything (hit, touch), the canvas (exit).
        with: Option<String>;
        /// The time or age, or a list of them.
        at: Option<OneOr<Unchecked, Vec<Unchecked>>>, of Dimension::TIME, in Bounds::NOT_NEGATIVE;
        /// Fires again after each such time, from `at`. Without that, a time first fires at 0, and an age at `every`.
        every: Option<Unchecked>, of Dimension::TIME, in Bounds::real(1e-4, 1e9);
        /// A [formula](formulas.md). The rule fires, and counts toward `after`, only where it holds. Default: always.
        r#if: Option<Unchecked>, in Bounds::FINITE;
        /// The rule skips this many firings.
        after: f64, in Bounds::whole(0, 1_000_000_000), = 0;
        /// The rule fires at most this often in all. Default: no limit.
        times: Option<f64>, in Bounds::whole(0, 1_000_000_000);
        /// The rule does not fire again for the same body within this time. Default: 0.
        cooldown: Option<Unchecked>, of Dimension::TIME, in Bounds::NOT_NEGATIVE;
        /// Whom it acts on, and whose names are bare: "body", "other", "owner", a table's name, or one item, as in `"beads[0]"`.
        target: String, = "body";
        /// [Gives new values](rules.md#changing-values) to vars, to the target's motion or size, or to gravity.
        set: Option<Settings>, as Action;
        /// Adds to the values that `set` can change.
        add: Option<Settings>, as Action;
        /// How long a change to an obstacle takes, or a body takes to [swell](bodies.md#swelling). Default: 0.2 s, but 0 for a body without `merge`.
        over: Option<Unchecked>, of Dimension::TIME, in Bounds::NOT_NEGATIVE;
        /// How such a change speeds up and slows down.
        ease: Ease, = "linear";
        /// The target joins the table of this name, for rules, counters and `ignores`. It takes the table's colour and
        /// opacity, and the vars that it lacks. It keeps all else: id, `i`, data, size, motion, label, glow, outline and
        /// lifetime.
        r#become: Option<String>, as Action;
        /// Recolours the target, as a ball's `color` would. `"other"` takes the colour of the opposite party, and `"body"`
        /// that of the rule's body. A formula is worked out now; keyframes run on.
        color: Option<RuleColorValue>, as LooksAction;
        /// Adds pixels to the radius, or takes them, down to 0.5; an obstacle grows on every side. The centre shifts away
        /// from what it touches, growth stops 1 px short of wedging the body (other bodies are not pushed aside), and a
        /// default mass follows.
        grow: Option<Unchecked>, of Dimension::LENGTH, as Action;
        /// Multiplies the speed, up to `max_speed`.
        boost: Option<Unchecked>, in Bounds::NOT_NEGATIVE, as Action;
        /// `{ from = "NAME", count = 2 }` makes new bodies of that table, which wait for a free spot. `here = true` puts
        /// them at the nearest free spot beside this body, or at its very centre if they pass through bodies. `set = { vy =
        /// "vy", gate = "other.id" }` is read in the rule, and gives each of them vars or motion.
        spawn: Option<SpawnKeys>, as Action;
        /// Removes the `"body"`, the `"other"` or the `"target"`.
        remove: Option<Role>, as Action;
        /// The two [stay as they met](bodies.md#sticking-and-merging).
        stick: bool, = false, as Action;
        /// The two bodies [become one](bodies.md#sticking-and-merging). The older lives on, and is the target of the other actions.
        merge: bool, = false, as Action;
        /// `{ count = 30, into = "NAME" }` [breaks the target](bodies.md#shattering) into bodies of that table.
        shatter: Option<ShatterKeys>, as Action;
        /// Ends the target's links of this name; or all of them, where the rule has no body.
        cut: Option<String>, as Action;
        /// Plays a [sound](sound.md): notes in turn (`["C4", "Eb4", "G#4"]`), an effect such as `"pop"`, a MIDI file or a recording. It goes with
        /// `instrument`, `volume` and `pan`.
        play: Option<PlayValue>, as LooksAction;
        /// What plays the notes: a built-in instrument, or recordings.
        instrument: InstrumentValue, = "mallet", as Looks;
        /// A formula from 0 to 10, where 1 is full. Without it, a hit at 300 px/s has half volume, and a rule with no
        /// contact 0.7. Default: by the speed.
        volume: Option<Unchecked>, in Bounds::real(0.0, Play::MAX_VOLUME), as Looks;
        /// A formula from −1 (left) to 1. The power is the same at any pan, so one side alone is 3 dB louder. Default: 0.
        pan: Option<Unchecked>, in Bounds::real(-1.0, 1.0), as Looks;
        /// Ends the scene this long after the first firing; `duration` is then the longest it may be. The last frame is the
        /// one at or before that time, so allow at least a frame to see what the rule did.
        stop: Option<Unchecked>, of Dimension::TIME, in Bounds::NOT_NEGATIVE, as Action;
        /// Leaves the [drawing](drawings.md#drawings-that-rules-leave) of this name, or each of a list.
        draw: Option<OneOr<String, Vec<String>>>, as LooksAction;
        /// Throws [sparks](drawings.md#bursts).
        burst: Option<BurstKeys>, as LooksAction;
        /// [Shakes the picture](looks.md#bloom-and-shake) by up to this many pixels, for 0.4 s.
        shake: Option<Unchecked>, in Bounds::real(0.0, 10_000.0), as LooksAction;
        /// [Holds the world](camera.md#the-clips-clock), as it is just after the bounce, for this many seconds of the clip.
        pause: Option<Unchecked>, in Bounds::real(0.0, 1e6), as Action;
        /// `{ speed = 0.2, duration = 1.5 }` eases into [slow motion](camera.md#the-clips-clock) and out again.
        slow: Option<SlowKeys>, as Action;
    }
}

table! {
    SlowKeys {
        /// It multiplies the pace of the world.
        speed: Unchecked, in Bounds::real(0.001, 1.0), = 0.2;
        /// In seconds of the clip, easing included.
        duration: Unchecked, in Bounds::real(0.001, 1e6), = 1.5;
    }
}

table! {
    SpawnKeys {
        /// The name of the table that describes the new bodies. Default: required.
        from: Option<String>;
        /// The number of new bodies.
        count: Unchecked, in Bounds::whole(0, MAX_BODIES), = 1;
        /// Puts them at the nearest free spot beside the body.
        here: bool, = false;
        /// Vars and motion for each of them, read in the rule.
        set: Option<Settings>;
    }
}

table! {
    ShatterKeys {
        /// The name of the table that gives the shards their other keys. Default: required.
        into: Option<String>;
        /// The number of shards.
        count: Unchecked, in Bounds::whole(2, 1000), = 30;
    }
}

#[derive(Clone, Debug)]
pub enum RuleColorValue {
    Of(Role),
    Own(ColorValue),
}

impl Value for RuleColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match node.get_ref().as_str() {
            Some(word) if word.eq_ignore_ascii_case("other") => {
                Some(RuleColorValue::Of(Role::Other))
            }
            Some(word) if word.eq_ignore_ascii_case("body") => Some(RuleColorValue::Of(Role::Body)),
            _ => ColorValue::read(node, slot, problems).map(RuleColorValue::Own),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "enum": ["other", "body"] }, ColorValue::schema(bounds)] })
    }
}

/// The keys of a rule that are actions.
pub fn action_names() -> impl Iterator<Item = &'static str> {
    RuleKeys::keys()
        .iter()
        .filter(|key| key.role.is_action())
        .map(|key| key.name)
}

/// Reads the actions of one rule.
pub struct Actions<'a> {
    pub keys: &'a RuleKeys,
    pub target: Target,
    /// The scopes of what runs for each target, and of what runs once.
    pub each: Scope<'a>,
    pub once: Scope<'a>,
    pub obstacles: &'a [Obstacle],
}

pub fn compile_key(
    key: &Key<Option<Unchecked>>,
    name: &str,
    scope: &Scope,
    problems: &mut Problems,
) -> Option<Formula> {
    key.as_ref()?.compile(name, Type::Number, scope, problems)
}

impl Actions<'_> {
    pub fn assignments(&self, problems: &mut Problems) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for (key, is_added) in [(&self.keys.set, false), (&self.keys.add, true)] {
            let change = Change {
                whose: self.each.own,
                is_added,
                obstacles: self.obstacles,
            };
            let compiled = key
                .iter()
                .flat_map(|settings| settings.compile(&change, &self.each, problems));
            assignments.extend(compiled.map(|(setting, _, value)| Assignment {
                setting,
                value,
                is_added,
            }));
        }
        assignments
    }

    /// In the order in which they run.
    pub fn for_items(&self, context: &mut Context) -> Vec<ItemAction> {
        let keys = self.keys;
        for (key, span) in [
            ("become", keys.r#become.span),
            ("color", keys.color.span),
            ("grow", keys.grow.span),
            ("boost", keys.boost.span),
            ("shatter", keys.shatter.span),
        ] {
            self.require(Role::Target, key, span, context.problems);
        }
        if let Some(role) = *keys.remove {
            self.require(role, "remove", keys.remove.span, context.problems);
        }
        if keys.boost.is_written()
            && self.each.own.may_be_obstacle()
            && !self.each.own.may_be_body()
        {
            context.problems.reject(
                keys.boost.span,
                "an obstacle has no speed to boost",
                "change its spin, as in `set = { spin = \"spin * 1.1\" }`",
            );
        }
        let actions = [
            self.joined_table(context).map(ItemAction::Become),
            keys.color.as_ref().map(|color| self.color(color, context)),
            compile_key(&keys.grow, "grow", &self.each, context.problems).map(ItemAction::Grow),
            compile_key(&keys.boost, "boost", &self.each, context.problems).map(ItemAction::Boost),
            self.cut_link(true, context.problems).map(ItemAction::Cut),
            self.shatter(context).map(ItemAction::Shatter),
            keys.remove.map(ItemAction::Remove),
            keys.burst.as_ref().map(|keys| {
                ItemAction::Burst(Box::new(burst::read(keys, self.removes_target(), context)))
            }),
        ];
        actions
            .into_iter()
            .flatten()
            .chain(self.drawings(context))
            .collect()
    }

    fn shatter(&self, context: &mut Context) -> Option<Shatter> {
        let keys = self.keys.shatter.as_ref()?;
        let (symbols, problems) = (context.symbols, &mut *context.problems);
        let Some(table) = names::body_table(&keys.into, symbols, problems) else {
            return problems.missing(
                keys.into.span,
                keys.span,
                "`shatter` needs `into`",
                "name a [[body]] table with `count = 0`, which the shards then belong to",
            );
        };
        if symbols.ownerships.contains_key(&table) {
            return problems.error(
                keys.into.span,
                "shards cannot be parts",
                "name a table without an `owner`",
            );
        }
        symbols.gathered.borrow_mut().tracked.touches = true;
        context.needs.shatter.note(true, keys.span);
        Some(Shatter {
            table,
            count: keys
                .count
                .compile("count", Type::Number, &self.each, problems)?,
        })
    }

    /// The index of the `[[link]]` that it cuts, if that is for a body just when `is_for_body`.
    fn cut_link(&self, is_for_body: bool, problems: &mut Problems) -> Option<usize> {
        let name = self
            .keys
            .cut
            .as_ref()
            .filter(|_| self.each.own.may_be_body() == is_for_body)?;
        let known = self.each.symbols.seen_from(self.keys.span).links;
        known.get(name).copied().or_else(|| {
            let hint = if known.is_empty() {
                "give a [[link]] table that `name`".to_owned()
            } else {
                problems.suggest(name, known.names())
            };
            problems.error(
                self.keys.cut.span,
                format!("no link is named `{name}`"),
                hint,
            )
        })
    }

    fn removes_target(&self) -> bool {
        let is_removed = matches!(
            (*self.keys.remove, self.target),
            (Some(Role::Target), _)
                | (Some(Role::Body), Target::Body)
                | (Some(Role::Other), Target::Other)
        );
        is_removed
            || self.keys.shatter.is_some()
            || (*self.keys.on == TriggerKind::Removal && self.target == Target::Body)
    }

    fn drawings(&self, context: &mut Context) -> Vec<ItemAction> {
        let known = self.each.symbols.seen_from(self.keys.span).drawings;
        let key = &self.keys.draw;
        let action = |name: &String| {
            let hint = |problems: &Problems| {
                if known.is_empty() {
                    "give a [[draw]] table that `name`".to_owned()
                } else {
                    problems.suggest(name, known.names())
                }
            };
            known
                .get(name)
                .map(|&index| ItemAction::Draw(index))
                .or_else(|| {
                    context.problems.error(
                        key.span,
                        format!("no drawing is named `{name}`"),
                        hint(context.problems),
                    )
                })
        };
        key.as_ref()
            .map_or(&[][..], OneOr::all)
            .iter()
            .filter_map(action)
            .collect()
    }

    pub fn for_scene(&self, context: &mut Context) -> Vec<SceneAction> {
        let actions = [
            self.spawn(context).map(SceneAction::Spawn),
            self.cut_link(false, context.problems).map(SceneAction::Cut),
            self.keys.stick.then_some(SceneAction::Stick),
            self.play(context).map(SceneAction::Play),
            compile_key(&self.keys.stop, "stop", &self.once, context.problems)
                .map(SceneAction::Stop),
            compile_key(&self.keys.pause, "pause", &self.once, context.problems)
                .map(SceneAction::Pause),
            self.slow(context.problems),
            compile_key(&self.keys.shake, "shake", &self.once, context.problems)
                .map(SceneAction::Shake),
        ];
        actions.into_iter().flatten().collect()
    }

    fn slow(&self, problems: &mut Problems) -> Option<SceneAction> {
        let keys = self.keys.slow.as_ref()?;
        let speed = keys
            .speed
            .compile("speed", Type::Number, &self.once, problems);
        let duration = keys
            .duration
            .compile("duration", Type::Number, &self.once, problems);
        Some(SceneAction::Slow {
            speed: speed?,
            duration: duration?,
        })
    }

    fn play(&self, context: &mut Context) -> Option<Play> {
        let keys = self.keys;
        if !keys.play.is_written() {
            for (key, span) in [
                ("instrument", keys.instrument.span),
                ("volume", keys.volume.span),
                ("pan", keys.pan.span),
            ] {
                context
                    .problems
                    .no_effect(span, key, "the rule has no `play`");
            }
            return None;
        }
        // A formula that strays past an end of its range counts as that end, and does not stop the run.
        let mut compile = |key: &Key<Option<Unchecked>>, name: &str| {
            key.as_ref()?.within(Bounds::FINITE).compile(
                name,
                Type::Number,
                &self.once,
                context.problems,
            )
        };
        let volume = compile(&keys.volume, "volume");
        let pan = compile(&keys.pan, "pan");
        let instrument = sound::read_instrument(&keys.instrument, context);
        let music = sound::read_music(&keys.play, &self.once, context)?;
        let has_notes = match &music {
            Music::Sounds { sounds, .. } => {
                sounds.iter().any(|sound| matches!(sound, Sound::Chord(_)))
            }
            Music::Tune(_) => true,
            Music::Slices { .. } => false,
        };
        if !has_notes {
            context.problems.no_effect(
                keys.instrument.span,
                "instrument",
                "a recording or an effect plays as it is",
            );
        }
        Some(Play {
            music,
            instrument: instrument?,
            volume,
            pan,
        })
    }

    /// A key that is written at `span` needs the rule to have an item in `role`.
    fn require(&self, role: Role, key: &str, span: Span, problems: &mut Problems) {
        let Some(items) = self.each.rule.filter(|_| span != Span::NONE) else {
            return;
        };
        match role {
            Role::Other if !items.is_contact => problems.reject(
                span,
                "only a hit or an exit has an \"other\"",
                "name the table in `target`",
            ),
            Role::Body if items.body == Among::Nothing => problems.reject(
                span,
                format!("`{key}` needs a body, and this rule has none"),
                "add `body = \"TABLE\"`",
            ),
            Role::Target if self.each.own == Among::Nothing => problems.reject(
                span,
                format!("`{key}` has nothing to act on"),
                "name a table in `body` or `target`",
            ),
            _ => {}
        }
    }

    fn joined_table(&self, context: &mut Context) -> Option<TableId> {
        let key = &self.keys.r#become;
        let own = self.each.own;
        if own.may_be_body() && !own.may_be_obstacle() {
            return names::body_table(key, context.symbols, context.problems).map(TableId::Bodies);
        }
        let table = names::table(key, context.symbols, context.problems)?;
        if table.is_bodies() && own.may_be_obstacle() && !own.may_be_body() {
            return context.problems.error(
                key.span,
                "an obstacle cannot become a body",
                "remove it, and `spawn` a body with `here = true`",
            );
        }
        Some(table)
    }

    fn color(&self, color: &RuleColorValue, context: &mut Context) -> ItemAction {
        match color {
            // What the other has hit is the body.
            RuleColorValue::Of(Role::Other) if self.target == Target::Other => {
                ItemAction::TakeColor(Role::Body)
            }
            RuleColorValue::Of(role) => {
                self.require(*role, "color", self.keys.color.span, context.problems);
                ItemAction::TakeColor(*role)
            }
            RuleColorValue::Own(color) => {
                let painted = if self.each.own.may_be_body() {
                    Painted::Body
                } else {
                    Painted::Obstacle
                };
                ItemAction::Color(paint::read_in_rule(color, painted, context))
            }
        }
    }

    fn spawn(&self, context: &mut Context) -> Option<Spawn> {
        let spawn = self.keys.spawn.as_ref()?;
        let problems = &mut *context.problems;
        let Some(table) = names::body_table(&spawn.from, context.symbols, problems) else {
            return problems.missing(
                spawn.from.span,
                spawn.span,
                "`spawn` needs `from`",
                "name the table that describes the new bodies",
            );
        };
        if context.symbols.ownerships.contains_key(&table) {
            return problems.error(
                spawn.from.span,
                "a part is born only with its owner",
                "spawn from the table of the owners",
            );
        }
        if *spawn.here {
            self.require(Role::Body, "here", spawn.here.span, problems);
        }
        let change = Change {
            whose: Among::Table(TableId::Bodies(table)),
            is_added: false,
            obstacles: &[],
        };
        let mut presets = Vec::new();
        for (setting, span, value) in spawn.set.as_ref().map_or(Vec::new(), |settings| {
            settings.compile(&change, &self.once, problems)
        }) {
            match setting {
                Setting::Own(property) => presets.push((property, value)),
                _ => problems.reject(
                    span,
                    "a spawn's `set` is for the new bodies",
                    "set the scene's values in the rule's own `set`",
                ),
            }
        }
        Some(Spawn {
            table,
            count: spawn
                .count
                .compile("count", Type::Number, &self.once, problems)?,
            here: *spawn.here,
            presets,
        })
    }
}
