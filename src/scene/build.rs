//! From text to [`Scene`]: reads the tables in the order that they depend on each other.

use std::collections::BTreeMap;
use std::ops::Range;
use toml::de::{DeTable, DeValue};
use xxhash_rust::xxh3::Xxh3;

use super::arena::{Arena, Obstacle, Surface};
use super::assets::Assets;
use super::bodies::Template;
use super::paint::LivePaint;
use super::placement::Placer;
use super::rules::{RESERVED, Rule, Sound};
use super::solver::Needs;
use super::source::{Problems, Source, Span};
use super::tables::{
    BodyTable, MAX_BODIES, ObstacleTable, RuleTable, SceneTable, TextTable, VERSION, WorldTable,
};
use super::text::Part;
use super::value::{Key, Node, OneOr, Slot, Value, number};
use super::vary::Dice;
use super::{Body, Canvas, Clock, Emitter, Group, Loaded, Scene, obstacles, overrides, settings};
use crate::error::Error;
use crate::geom::{Vec2, vec2};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub seed: Option<i64>,
    /// `KEY=VALUE`, applied in order.
    pub settings: Vec<String>,
    /// If the scene is to be drawn, its picture's size is checked at this scale.
    pub scale: Option<f64>,
}

pub fn load(source: &Source, options: &LoadOptions) -> Loaded {
    let seed = options.seed.map(|seed| format!("seed={seed}"));
    let settings: Vec<&String> = options.settings.iter().chain(&seed).collect();
    let mut problems = Problems::default();
    let mut assets = Assets::new(&source.folder);
    let scene = parse(source, &settings, &mut problems).and_then(|root| {
        let table = SceneTable::read(&root, Slot::new("the scene"), &mut problems)?;
        let mut builder = Builder::new(&table, options, std::mem::take(&mut problems), &mut assets);
        let scene = builder.scene(&table, &root);
        problems = builder.problems;
        Some((scene, root))
    });
    let is_valid = problems.errors == 0;
    let shown: Vec<String> = settings
        .iter()
        .map(|setting| format!("--set {setting}"))
        .collect();
    let diagnostics = problems.into_diagnostics(source, &shown);
    let (files, mut hash) = assets.finish();
    let scene = match scene.filter(|_| is_valid) {
        Some((scene, root)) => {
            hash_values(root.get_ref(), &mut hash);
            Ok(Scene {
                name: source.name.clone(),
                fingerprint: hash.digest128(),
                warnings: diagnostics,
                assets: files.clone(),
                ..scene
            })
        }
        None => Err(Error::from_diagnostics(diagnostics)),
    };
    Loaded { scene, files }
}

fn parse<'a>(
    source: &'a Source,
    settings: &[&'a String],
    problems: &mut Problems,
) -> Option<Node<'a>> {
    let text = &source.text;
    let (table, errors) = DeTable::parse_recoverable(text);
    // One slip often causes several errors in its line; the first says it best.
    let mut reported = 0..0;
    for error in &errors {
        let span = error.span().unwrap_or(0..0);
        if reported.contains(&span.start) {
            continue;
        }
        let rest = text
            .get(span.start..)
            .unwrap_or_default()
            .chars()
            .take(1000);
        let rest: String = rest.take_while(|&c| c != '\n').collect();
        let hint = match rest.contains(['“', '”', '‘', '’']) {
            true => "use straight quotes: \"",
            false if rest.contains('\u{a0}') => "this is a no-break space: type a plain one",
            false if rest.contains('`') || text.starts_with("```") => {
                "remove the ``` lines of a Markdown code block"
            }
            false if error.message().contains("duplicate") => {
                "a key or [table] may appear only once"
            }
            false => {
                "a line is `key = value`, a [table] or a # comment; text needs quotes, and 0.5 its zero"
            }
        };
        reported = span.start..span.start + rest.len() + 1;
        problems.reject(
            span.into(),
            format!("not valid TOML: {}", error.message()),
            hint,
        );
    }
    if !errors.is_empty() {
        return None;
    }
    let mut root = DeValue::Table(table.into_inner());
    for (index, setting) in settings.iter().enumerate() {
        let place = text.len() + 1 + index;
        overrides::apply(&mut root, setting, place..place, problems);
    }
    if let Some(version) = root
        .get("version")
        .filter(|node| number(node.get_ref()).is_some_and(|n| n > VERSION as f64))
    {
        let hint = format!(
            "this is carom {}, which reads version {VERSION}",
            env!("CARGO_PKG_VERSION")
        );
        return problems.error(
            version.span().into(),
            "this scene needs a newer carom",
            hint,
        );
    }
    Some(Node::new(0..0, root))
}

/// Comments, layout, the order of keys and `4` against `4.0` make no difference.
fn hash_values(value: &DeValue, hash: &mut Xxh3) {
    let text = |hash: &mut Xxh3, text: &str| {
        hash.update(text.as_bytes());
        hash.update(&[0xff]);
    };
    match value {
        DeValue::Table(table) => {
            // Sorted here, as another crate can switch the map to file order.
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.get_ref());
            for (key, value) in entries {
                text(hash, key.get_ref());
                hash_values(value.get_ref(), hash);
            }
            text(hash, "}");
        }
        DeValue::Array(items) => {
            for item in items.iter() {
                hash_values(item.get_ref(), hash);
            }
            text(hash, "]");
        }
        DeValue::String(string) => text(hash, string),
        DeValue::Boolean(flag) => hash.update(&[u8::from(*flag)]),
        // Large seeds differ in digits that a float would lose.
        DeValue::Integer(int) if int.as_str().len() > 15 => text(hash, int.as_str()),
        _ => hash.update(&number(value).unwrap_or(0.0).to_le_bytes()),
    }
}

/// What a `name` stands for.
#[derive(Clone, Debug)]
pub enum Named {
    Group(usize),
    /// `innermost` are the obstacles that `inside` means.
    Obstacles {
        table: usize,
        encloses: bool,
        innermost: Range<usize>,
    },
}

/// What is known so far, while the repeated tables are read.
pub struct Builder<'a> {
    pub problems: Problems,
    pub assets: &'a mut Assets,
    pub canvas: Canvas,
    pub clock: Clock,
    pub world: WorldTable,
    pub walls: [Option<Surface>; 4],
    pub names: BTreeMap<String, Named>,
    pub needs: Needs,
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Vec<Part>>,
    pub sounds: Vec<Sound>,
    pub obstacle_count: u64,
    pub piece_count: u64,
    pub max_radius_span: Span,
    /// The first `with` that names bodies.
    pub pair_rule_span: Span,
    dice: Dice,
    /// False if the size or the walls are in doubt, so that placing bodies would only add false errors.
    can_place: bool,
    /// Whether `--set` may have changed the length, which the file cannot be blamed for.
    is_retimed: bool,
}

impl<'a> Builder<'a> {
    fn new(
        table: &SceneTable,
        options: &LoadOptions,
        mut problems: Problems,
        assets: &'a mut Assets,
    ) -> Builder<'a> {
        let mut needs = Needs::default();
        let canvas = settings::canvas(&table.canvas, options.scale, &mut problems);
        Builder {
            canvas,
            clock: settings::clock(&table.time, &mut problems),
            walls: settings::walls(&table.walls, &mut needs, &mut problems),
            can_place: !problems
                .any_unreadable(&[table.canvas.width.span, table.canvas.height.span]),
            is_retimed: options
                .settings
                .iter()
                .any(|setting| setting.starts_with("time")),
            world: table.world.value.clone(),
            names: BTreeMap::new(),
            paints: Vec::new(),
            labels: Vec::new(),
            sounds: Vec::new(),
            obstacle_count: 0,
            piece_count: 0,
            max_radius_span: Span::NONE,
            pair_rule_span: Span::NONE,
            dice: Dice::new(*table.seed),
            problems,
            assets,
            needs,
        }
    }

    fn scene(&mut self, table: &SceneTable, root: &Node) -> Scene {
        let nodes = |key: &str| {
            root.get_ref()
                .get(key)
                .and_then(|node| node.get_ref().as_array())
                .map_or(&[][..], |all| all)
        };
        let obstacles = self.obstacles(nodes("obstacle"));
        let arena = Arena::new(self.canvas.size, self.walls, obstacles);
        let (groups, bodies, emitters) = self.bodies([nodes("ball"), nodes("block")], &arena);
        let mut rules = Vec::new();
        for (index, node) in nodes("rule").iter().enumerate() {
            rules.extend(
                self.read::<RuleTable>(node, "[[rule]]")
                    .map(|table| self.rule(&table, index)),
            );
        }
        let mut captions = Vec::new();
        for node in nodes("text") {
            captions.extend(
                self.read::<TextTable>(node, "[[text]]")
                    .and_then(|table| self.caption(&table)),
            );
        }
        if self.problems.errors == 0
            && bodies.is_empty()
            && emitters.is_empty()
            && arena.obstacles.is_empty()
            && captions.is_empty()
        {
            self.problems.reject(
                Span::NONE,
                "the scene has nothing to draw",
                "add a `[[ball]]` table, or start with `carom new`",
            );
        }
        self.check_rules(&rules, &groups);
        if rules.iter().all(|rule| rule.boost.is_none())
            && arena.obstacles.iter().all(|obstacle| obstacle.spin == 0.0)
        {
            self.problems.idle(
                self.world.max_speed.span,
                "max_speed",
                "it only limits `boost` and turning obstacles",
            );
        }
        let (solver, solver_reason) = self.needs.choose(&self.world.solver, &mut self.problems);
        Scene {
            name: String::new(),
            seed: *table.seed,
            canvas: self.canvas,
            clock: self.clock,
            arena,
            solver,
            solver_reason,
            mass_law: *self.world.mass,
            max_speed: self
                .world
                .max_speed
                .unwrap_or(100_000.0 / self.clock.second),
            max_bodies: *self.world.max_bodies as usize,
            groups,
            bodies,
            emitters,
            rules,
            sounds: std::mem::take(&mut self.sounds),
            paints: std::mem::take(&mut self.paints),
            labels: std::mem::take(&mut self.labels),
            captions,
            kept_frames: settings::kept_frames(
                &table.test,
                Some(self.clock.frames).filter(|_| !self.is_retimed),
                &mut self.problems,
            ),
            fingerprint: 0,
            warnings: Vec::new(),
            assets: Vec::new(),
        }
    }

    fn read<T: Value>(&mut self, node: &Node, heading: &str) -> Option<T> {
        T::read(
            node,
            Slot {
                count: written_count(node),
                ..Slot::new(heading)
            },
            &mut self.problems,
        )
    }

    fn obstacles(&mut self, nodes: &[Node]) -> Vec<Obstacle> {
        let mut all: Vec<Obstacle> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let Some(table) = self.read::<ObstacleTable>(node, "[[obstacle]]") else {
                continue;
            };
            let made = obstacles::expand(&table, index, self).unwrap_or_default();
            let mut innermost = all.len()..all.len() + made.len();
            if made.len() > 1 && made.iter().all(|one| one.position == made[0].position) {
                let smallest = innermost
                    .clone()
                    .zip(&made)
                    .min_by(|a, b| a.1.extent().total_cmp(&b.1.extent()));
                innermost = smallest.map_or(innermost, |(index, _)| index..index + 1);
            }
            let encloses = made.iter().all(|one| one.encloses);
            self.declare(
                &table.name,
                Named::Obstacles {
                    table: index,
                    encloses,
                    innermost,
                },
            );
            all.extend(made);
        }
        all
    }

    fn bodies(
        &mut self,
        [balls, blocks]: [&[Node]; 2],
        arena: &Arena,
    ) -> (Vec<Group>, Vec<Body>, Vec<Emitter>) {
        let mut total = 0;
        for node in balls.iter().chain(blocks) {
            total += written_count(node);
            if total > MAX_BODIES && std::mem::take(&mut self.can_place) {
                let span = node.get_ref().get("count").unwrap_or(node).span().into();
                self.problems.reject(
                    span,
                    "the scene has too many bodies",
                    format!("the limit is {MAX_BODIES} in all"),
                );
            }
        }
        let mut placer = Placer::new(arena, if self.can_place { total as usize } else { 0 });
        let mut groups = Vec::with_capacity(balls.len() + blocks.len());
        for (nodes, is_block, heading) in [(balls, false, "[[ball]]"), (blocks, true, "[[block]]")]
        {
            for (index, node) in nodes.iter().enumerate() {
                let Some(table) = self.read::<BodyTable>(node, heading) else {
                    continue;
                };
                self.declare(&table.name, Named::Group(groups.len()));
                let shape = [
                    table.radius.span,
                    table.size.span,
                    table.position.span,
                    table.layout.span,
                    table.spacing.span,
                ];
                let template = Template::new(table, is_block, index, groups.len(), self);
                self.needs.note_bodies(&template, template.count());
                if self.can_place && !self.problems.any_unreadable(&shape) {
                    placer.add(&template, groups.len(), &mut self.problems);
                }
                let table = &template.table;
                let is_needed_later =
                    table.name.is_some() || table.start.is_written() || table.rate.is_written();
                groups.push(Group {
                    count: template.count() as u32,
                    template: is_needed_later.then(|| Box::new(template)),
                });
            }
        }
        let (bodies, emitters) = placer.finish(&mut self.problems);
        (groups, bodies, emitters)
    }

    fn check_rules(&mut self, rules: &[Rule], groups: &[Group]) {
        let mut spawned: Vec<usize> = rules
            .iter()
            .filter_map(|rule| Some(rule.spawn?.group))
            .collect();
        if spawned.is_empty() {
            self.problems.idle(
                self.world.max_bodies.span,
                "max_bodies",
                "it only limits `spawn`, which no rule uses",
            );
            if self.pair_rule_span != Span::NONE
                && groups
                    .iter()
                    .map(|group| u64::from(group.count))
                    .sum::<u64>()
                    == 1
            {
                self.problems.warn(
                    self.pair_rule_span,
                    "this rule can never fire",
                    "the scene has only one body",
                );
            }
        }
        spawned.sort_unstable();
        spawned.dedup();
        for template in spawned
            .into_iter()
            .filter_map(|group| groups[group].template.as_ref())
        {
            self.needs
                .note_bodies(template, *self.world.max_bodies as u64);
        }
        if rules.iter().all(|rule| rule.grow.is_none()) {
            self.problems.idle(
                self.max_radius_span,
                "max_radius",
                "it only limits `grow`, which no rule uses",
            );
        }
    }

    fn declare(&mut self, key: &Key<Option<String>>, meaning: Named) {
        let Some(name) = &**key else { return };
        if name.is_empty() {
            self.problems.reject(
                key.span,
                "`name` is empty",
                "write a name, or remove the key",
            );
        } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            let hint = format!("rules reserve these words: {}", RESERVED.join(", "));
            self.problems.reject(
                key.span,
                format!("a table cannot be named \"{name}\""),
                hint,
            );
        } else if self.names.insert(name.clone(), meaning).is_some() {
            self.problems.reject(
                key.span,
                format!("two tables are named `{name}`"),
                "give each its own name",
            );
        }
    }

    /// `words` are what else may stand where the name does.
    pub fn lookup(&mut self, name: &str, span: Span, words: &[&str]) -> Option<Named> {
        self.names.get(name).cloned().or_else(|| {
            let hint = self.problems.suggest(
                name,
                self.names
                    .keys()
                    .map(String::as_str)
                    .chain(words.iter().copied()),
            );
            self.problems
                .error(span, format!("no table is named `{name}`"), hint)
        })
    }

    /// The obstacles that an `inside` key names.
    pub fn enclosure(&mut self, key: &Key<Option<String>>) -> Range<usize> {
        let Some(name) = &**key else { return 0..0 };
        match self.lookup(name, key.span, &[]) {
            Some(Named::Obstacles {
                encloses: true,
                innermost,
                ..
            }) => return innermost,
            Some(_) => self.problems.reject(
                key.span,
                format!("nothing can be inside `{name}`"),
                "name a ring or polygon",
            ),
            None => {}
        }
        0..0
    }

    pub fn dice_for(&self, name: &Option<String>, kind: &str, index: usize) -> Dice {
        match name {
            Some(name) => self.dice.named("name").named(name),
            None => self.dice.named(kind).nth(index as u64),
        }
    }

    pub fn gravity(&self) -> Vec2 {
        match *self.world.gravity {
            OneOr::One(down) => vec2(0.0, down),
            OneOr::Many(pair) => pair.into(),
        }
    }
}

/// A table's `count`, which its other values are checked against; 1 if it is missing or wrong.
fn written_count(node: &Node) -> u64 {
    let count = node
        .get_ref()
        .get("count")
        .and_then(|count| number(count.get_ref()));
    count
        .filter(|count| (0.0..=MAX_BODIES as f64).contains(count))
        .map_or(1, |count| count as u64)
}
