//! Reads a film: its size, each shot in turn, and then what lies over them.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::error::{Error, Result, counted};
use carom_base::formula::parse;
use carom_base::random::ItemSeed;
use carom_base::span::Span;
use carom_media::decode::Sheet;
use carom_model::{Bounds, Facts, Scene, Shot, Transition};

use super::questions::{self, Asked, LAST_TIME, Questions};
use super::rows::{self, KeptRows};
use super::set_vars;
use super::shot_tree::{self, merge_into, number, table};
use super::stretch::Stretch;
use crate::compile::answers::{About, AnswerValue, Answers};
use crate::compile::{Scope, Symbols};
use crate::documents::{Documents, Winner};
use crate::keys::declare::declare_own;
use crate::keys::{MAX_FRAMES, repeated, text_of, vars};
use crate::options::LoadOptions;
use crate::parts::give_vars;
use crate::reading::{Draft, Reading};
use crate::syntax::{Node, Problems, Slot, Toml, TomlKey, Value};
use crate::tables::scene_keys;
use crate::tables::shot::ShotKeys;

const MAX_SHOTS: usize = 1000;
/// What a film has at its top. Of `time`, it has only `fps`.
const OWN_KEYS: [&str; 13] = [
    "version", "seed", "vars", "formulas", "controls", "canvas", "time", "text", "draw", "audio",
    "sound", "test", "shot",
];

/// Simulates the shots whose length or outcome a film needs to know.
pub trait Runner {
    fn count_frames(&mut self, scene: &Arc<Scene>) -> Result<u32>;
    fn read_last_frame(
        &mut self,
        scene: &Arc<Scene>,
        read: &mut dyn FnMut(&dyn Facts),
    ) -> Result<()>;
}

/// What a replay takes from a shot.
#[derive(Clone)]
struct Played<'t> {
    tree: Node<'t>,
    rows: KeptRows,
    stretch: Stretch,
}

struct Reader<'a, 'd, 't> {
    name: &'a str,
    /// Without its shots, and with its size and its `fps`.
    film: Node<'t>,
    symbols: Symbols,
    fps: f64,
    scale: Option<f64>,
    documents: &'a mut Documents<'d, 't>,
    runner: &'a mut dyn Runner,
    problems: &'a mut Problems,
    played: BTreeMap<String, Played<'t>>,
    shots: Vec<Shot>,
    /// Why a shot could not be run.
    failure: Option<Error>,
}

/// `None` if `problems` says why not.
pub fn read<'t>(
    mut root: Node<'t>,
    name: &str,
    options: &LoadOptions,
    documents: &mut Documents<'_, 't>,
    runner: &mut dyn Runner,
    problems: &mut Problems,
) -> Result<Option<Draft>> {
    if set_vars::has_any(&root) {
        // The problems of a shot are reported when its turn comes.
        let declared: Vec<_> = repeated(&root, "shot")
            .iter()
            .take(MAX_SHOTS)
            .map(|shot| written_tree(shot, None, documents, &mut Problems::default()))
            .map(|tree| tree.as_ref().map(set_vars::declared_in).unwrap_or_default())
            .collect();
        set_vars::check_taken(&root, &declared, problems);
        set_vars::keep_as_text(&mut root, &declared);
    }
    let Some(film) = own_tables(&root, documents, problems) else {
        return Ok(None);
    };
    let symbols = declare_own(&film, 1.0, Default::default(), problems);
    let fps = fps_of(&film, &symbols);
    let mut reader = Reader {
        name,
        film,
        symbols,
        fps,
        scale: options.scale,
        documents,
        runner,
        problems,
        played: BTreeMap::new(),
        shots: Vec::new(),
        failure: None,
    };
    let questions = questions::gather(
        &root,
        options.queries.iter().map(|query| query.text.as_str()),
    );
    for (index, shot) in repeated(&root, "shot").iter().enumerate() {
        let asked = text_of(shot, "name").and_then(|name| questions.get(name));
        if reader
            .add_shot(shot, index, asked.unwrap_or(&Vec::new()))
            .is_none()
        {
            return reader.failure.map_or(Ok(None), Err);
        }
    }
    Ok(reader.finish())
}

/// The film's tree without its shots. What it does not say of its canvas and `fps` is that of the first shot with a file.
fn own_tables<'t>(
    root: &Node<'t>,
    documents: &mut Documents<'_, 't>,
    problems: &mut Problems,
) -> Option<Node<'t>> {
    let mut film = root.clone();
    let span = film.get_mut().as_table_mut()?.remove("shot")?.span();
    let shots = repeated(root, "shot");
    if !(1..=MAX_SHOTS).contains(&shots.len()) {
        return problems.error(
            span,
            format!("a film has from 1 to {MAX_SHOTS} shots"),
            "write each as `[[shot]]`, with two pairs of brackets",
        );
    }
    let is_of_shots =
        |name: &str| !OWN_KEYS.contains(&name) && scene_keys().iter().any(|key| key.name == name);
    let of_time = film
        .get_ref()
        .get("time")
        .and_then(|time| time.get_ref().as_table());
    let keys = film
        .get_ref()
        .as_table()?
        .keys()
        .filter(|key| is_of_shots(key.get_ref()));
    for key in keys.chain(
        of_time
            .into_iter()
            .flat_map(|time| time.keys())
            .filter(|key| key.get_ref() != "fps"),
    ) {
        problems.reject(
            key.span(),
            format!("a film has no `{}` of its own", key.get_ref()),
            "write it in a [[shot]], or in a shot's scene",
        );
    }
    let first = shots
        .iter()
        .find(|shot| text_of(shot, "scene").is_some())
        .unwrap_or(&shots[0]);
    // Its problems are reported when its turn comes.
    let unreported = &mut Problems::default();
    let mut tree = written_tree(first, None, documents, unreported).unwrap_or(table(span, []));
    first
        .get_ref()
        .get("set")
        .inspect(|set| shot_tree::apply_set(&mut tree, set, unreported));
    let symbols = declare_own(&tree, 1.0, Default::default(), unreported);
    let size = symbols.view.unwrap_or(symbols.canvas);
    let background = plain_background(&tree, &symbols).map(|color| {
        (
            "background",
            Node::new(span, Toml::String(color.to_string().into())),
        )
    });
    let canvas = [
        ("width", number(span, size.x)),
        ("height", number(span, size.y)),
    ]
    .into_iter()
    .chain(background);
    let time = table(span, [("fps", number(span, fps_of(&tree, &symbols)))]);
    merge_into(
        &mut film,
        table(span, [("canvas", table(span, canvas)), ("time", time)]),
        Winner::Present,
    );
    (problems.errors == 0).then_some(film)
}

/// A key that is worked out on loading; `None` if it is missing or wrong, which is reported elsewhere.
fn plain_key<T: Value>(
    tree: &Node,
    table: &str,
    key: &str,
    bounds: Bounds,
    symbols: &Symbols,
) -> Option<T> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("scene"));
    let slot = Slot {
        bounds,
        scope: Some(&scope),
        ..Slot::new(key)
    };
    T::read(
        tree.get_ref().get(table)?.get_ref().get(key)?,
        slot,
        &mut Problems::default(),
    )
}

fn fps_of(tree: &Node, symbols: &Symbols) -> f64 {
    plain_key(tree, "time", "fps", Bounds::real(0.01, 1000.0), symbols).unwrap_or(50.0)
}

fn plain_background(tree: &Node, symbols: &Symbols) -> Option<Rgba> {
    plain_key(tree, "canvas", "background", Bounds::ANY, symbols)
}

/// The file that a shot names or the tree that it replays, under the keys of a scene that it has itself.
fn written_tree<'t>(
    shot: &Node<'t>,
    replayed: Option<Node<'t>>,
    documents: &mut Documents<'_, 't>,
    problems: &mut Problems,
) -> Option<Node<'t>> {
    let [_, mut written] = shot_tree::split(shot);
    documents.include(&mut written, problems)?;
    let mut tree = match (replayed, shot.get_ref().get("scene")) {
        (Some(tree), _) => {
            shot_tree::check_only_looks(&written, problems);
            tree
        }
        (_, Some(file)) => documents.open(file.get_ref().as_str()?, file.span(), problems)?,
        _ => table(shot.span(), []),
    };
    merge_into(&mut tree, written, Winner::Added);
    if tree.get_ref().get("shot").is_some() {
        return problems.error(
            shot.span(),
            "a film cannot be a shot of another",
            "`include` it at the top of this film, which then has its shots too",
        );
    }
    for key in ["test", "controls"] {
        tree.get_mut().as_table_mut()?.remove(key);
    }
    Some(tree)
}

impl<'t> Reader<'_, '_, 't> {
    fn add_shot(&mut self, node: &Node<'t>, index: usize, questions: &Questions) -> Option<()> {
        let keys = self.read_keys(node)?;
        let name = keys.name.value.clone().unwrap_or(format!("shot.{index}"));
        let mut played = self.played_tree(node, &keys, index)?;
        played.stretch = self.stretch(node, &keys, &name, &mut played)?;
        let (scene, answers) = self.load(node, &name, &mut played, questions)?;
        let frames = self
            .runner
            .count_frames(&scene)
            .map_err(|error| self.failure = Some(error))
            .ok()?;
        let overlap = (keys.transition.seconds * self.fps).round() as u32;
        let before = self.shots.last();
        let room = before
            .map_or(0, |before| before.frames.len() as u32 - before.overlap)
            .min(frames);
        if overlap > room {
            let hint = match before {
                Some(_) => format!(
                    "the two shots have {} to share, and it takes {overlap}",
                    counted(room, "frame", "frames")
                ),
                None => "to fade in, begin with a shot that has only a `duration`".to_owned(),
            };
            return self.problems.error(
                keys.transition.span,
                "there is no room for this transition",
                hint,
            );
        }
        let start = before.map_or(0, |before| before.frames.end) - overlap;
        if u64::from(start + frames) > MAX_FRAMES {
            return self.problems.error(
                keys.span,
                "the film has too many frames",
                format!("the limit is {MAX_FRAMES}"),
            );
        }
        self.shots.push(Shot {
            name: name.clone(),
            frames: start..start + frames,
            transition: if overlap == 0 {
                Transition::Cut
            } else {
                keys.transition.kind
            },
            overlap,
            margin: plain_background(&self.film, &self.symbols).unwrap_or(scene.canvas.background),
            scene,
        });
        self.symbols.shots.insert(name.clone(), Rc::new(answers));
        self.played.insert(name, played);
        Some(())
    }

    fn read_keys(&mut self, node: &Node) -> Option<ShotKeys> {
        let scope = Scope::of_scene(&self.symbols, self.symbols.seed.named("shot"));
        let [own, _] = shot_tree::split(node);
        let problems = &mut *self.problems;
        let keys = ShotKeys::read(
            &own,
            Slot {
                scope: Some(&scope),
                ..Slot::new("[[shot]]")
            },
            problems,
        )?;
        if let Some(name) = &*keys.name
            && vars::check_name("shot", false, name, keys.name.span, &self.symbols, problems)
                .is_some()
            && self.played.contains_key(name)
        {
            problems.reject(
                keys.name.span,
                format!("two shots are named `{name}`"),
                "give each its own name",
            );
        }
        for (key, span) in [
            ("scene", keys.scene.span),
            ("seed", keys.seed.span),
            ("vars", keys.vars.span),
            ("rows", keys.rows.span),
        ] {
            if keys.replay.is_written() && span != Span::NONE {
                problems.reject(
                    span,
                    format!("a replay cannot have `{key}`"),
                    "it has the very motion of its shot",
                );
            }
        }
        if keys.to.is_written() && keys.speed.is_written() && keys.duration.is_written() {
            problems.reject(
                keys.duration.span,
                "`to`, `speed` and `duration` cannot all be given",
                "any two decide the third",
            );
        }
        (problems.errors == 0).then_some(keys)
    }

    fn played_tree(
        &mut self,
        node: &Node<'t>,
        keys: &ShotKeys,
        index: usize,
    ) -> Option<Played<'t>> {
        let set = node.get_ref().get("set");
        let mut played = match &*keys.replay {
            Some(name) => {
                let Some(earlier) = self.played.get(name).cloned() else {
                    let hint = self
                        .problems
                        .suggest(name, self.played.keys().map(String::as_str));
                    return self.problems.error(
                        keys.replay.span,
                        format!("no earlier shot is named `{name}`"),
                        hint,
                    );
                };
                set.inspect(|set| shot_tree::check_only_looks(set, self.problems));
                Played {
                    tree: written_tree(node, Some(earlier.tree), self.documents, self.problems)?,
                    ..earlier
                }
            }
            None => {
                let mut tree = written_tree(node, None, self.documents, self.problems)?;
                self.add_film_keys(&mut tree, node, keys, index)?;
                Played {
                    tree,
                    rows: KeptRows::new(),
                    stretch: Stretch::default(),
                }
            }
        };
        set.inspect(|set| shot_tree::apply_set(&mut played.tree, set, self.problems));
        (self.problems.errors == 0).then_some(played)
    }

    /// Gives a scene the film's vars, and the shot's seed, length and vars.
    fn add_film_keys(
        &mut self,
        tree: &mut Node<'t>,
        node: &Node<'t>,
        keys: &ShotKeys,
        index: usize,
    ) -> Option<()> {
        let (span, symbols) = (node.span(), &self.symbols);
        let of = |node: &Node<'t>, key: &'static str| Some((key, node.get_ref().get(key)?.clone()));
        if keys.scene.is_none() {
            let inherited = ["canvas", "time", "formulas"].map(|key| of(&self.film, key));
            merge_into(
                tree,
                table(
                    span,
                    inherited.into_iter().chain([of(node, "vars")]).flatten(),
                ),
                Winner::Present,
            );
        }
        let value_of = |(name, span, _): (&str, Span, _)| {
            let var = *symbols.seen_from(span).vars.get(name)? as usize;
            let value = vars::literal(
                (symbols.start_values[var], symbols.scene_vars[var].kind),
                symbols,
                span,
            );
            Some((TomlKey::new(span, name.to_owned().into()), value))
        };
        let film_vars = Node::new(
            span,
            Toml::Table(
                vars::entries(&self.film)
                    .into_iter()
                    .filter_map(value_of)
                    .collect(),
            ),
        );
        let is_whole = [keys.from.span, keys.to.span, keys.speed.span] == [Span::NONE; 3];
        let length = keys.duration.filter(|_| is_whole).map(|seconds| {
            (
                "time",
                table(span, [("duration", number(keys.duration.span, seconds))]),
            )
        });
        let seed = of(node, "seed").or(of(&self.film, "seed"));
        merge_into(
            tree,
            table(
                span,
                [Some(("vars", film_vars)), length, seed]
                    .into_iter()
                    .flatten(),
            ),
            Winner::Added,
        );
        let scope = Scope::of_scene(symbols, symbols.seed.named("shot").nth(index as u64));
        give_vars(
            node,
            tree,
            &scope,
            ItemSeed::new(scope.seed, 0),
            self.problems,
        )
    }

    fn stretch(
        &mut self,
        node: &Node<'t>,
        keys: &ShotKeys,
        name: &str,
        played: &mut Played<'t>,
    ) -> Option<Stretch> {
        let (speed, duration) = (*keys.speed, *keys.duration);
        let [from, to] = ["from", "to"].map(|key| node.get_ref().get(key));
        if from.is_none() && to.is_none() && speed.is_none() {
            return Some(if duration.is_some() {
                Stretch {
                    from: played.stretch.from,
                    duration,
                    ..Stretch::default()
                }
            } else {
                played.stretch
            });
        }
        let last = Node::new(node.span(), Toml::String(LAST_TIME.into()));
        let to = to.or(duration.is_none().then_some(&last));
        let answers = match &*keys.replay {
            Some(replayed) => self.symbols.shots[replayed].clone(),
            None if from.iter().chain(&to).any(|end| end.get_ref().is_str()) => Rc::new(
                self.load(node, name, played, &questions::of_stretch(node))?
                    .1,
            ),
            None => Rc::default(),
        };
        let mut time = |end: Option<&Node>| {
            end.map_or(Some(None), |end| {
                time_of(end, &answers, self.problems).map(Some)
            })
        };
        Some(Stretch {
            from: time(from)?.or(played.stretch.from),
            to: time(to)?,
            speed,
            duration,
        })
    }

    /// The scene, with the answers at its last frame.
    fn load(
        &mut self,
        node: &Node<'t>,
        name: &str,
        played: &mut Played<'t>,
        questions: &Questions,
    ) -> Option<(Arc<Scene>, Answers)> {
        let formulas = node
            .get_ref()
            .get("rows")
            .and_then(|rows| rows.get_ref().as_table());
        let (film, kept) = (&self.symbols, &mut played.rows);
        let mut keep_rows = |table: &str, sheet: Arc<Sheet>, problems: &mut Problems| {
            let selected = formulas.and_then(|formulas| {
                rows::select(formulas.get(table)?, table, &sheet, film, problems)
            });
            let (_, rows) = kept.entry(table.to_owned()).or_insert_with(|| {
                (
                    sheet.clone(),
                    selected.unwrap_or_else(|| (0..sheet.rows).collect()),
                )
            });
            if rows.len() == sheet.rows {
                sheet
            } else {
                Arc::new(sheet.selected(rows))
            }
        };
        let mut reading = Reading {
            scale: None,
            is_retimed: true,
            earlier_shots: Some(&film.shots),
            keep_rows: &mut keep_rows,
        };
        let draft = reading.read(played.tree.clone(), self.documents, self.problems)?;
        for var in &film.scene_vars {
            if let Some(given) = draft.symbols.own_var(&var.name)
                && given.is_used.get()
            {
                var.is_used.set(true);
            }
        }
        for table in formulas
            .into_iter()
            .flat_map(|formulas| formulas.keys())
            .filter(|table| !kept.contains_key(table.get_ref().as_ref()))
        {
            let hint = self
                .problems
                .suggest(table.get_ref(), kept.keys().map(String::as_str));
            self.problems.reject(
                table.span(),
                format!(
                    "the scene has no table named `{}` that has `data`",
                    table.get_ref()
                ),
                hint,
            );
        }
        let asked = Asked::new(questions, &draft.symbols);
        let mut scene = Some(draft.finish()).filter(|_| self.problems.errors == 0)?;
        scene.name = format!("{}, in the shot `{name}`", self.name);
        played
            .stretch
            .apply(&mut scene, self.fps, node.span(), self.problems)?;
        let scene = Arc::new(scene);
        let mut answers = asked.answers(None, &scene, kept);
        if asked.needs_run() {
            let outcome = self.runner.read_last_frame(&scene, &mut |facts| {
                answers = asked.answers(Some(facts), &scene, kept)
            });
            outcome.map_err(|error| self.failure = Some(error)).ok()?;
        }
        Some((scene, answers))
    }

    /// What the film draws itself lies on a clear canvas.
    fn finish(mut self) -> Option<Draft> {
        let span = self.film.span();
        let canvas = self
            .film
            .get_mut()
            .as_table_mut()?
            .get_mut("canvas")?
            .get_mut()
            .as_table_mut()?;
        // These are for the shots that are written in place.
        canvas.retain(|key, _| {
            !["clear", "border", "samples", "shutter"].contains(&key.get_ref().as_ref())
        });
        let clear = table(
            span,
            [(
                "background",
                Node::new(span, Toml::String("transparent".into())),
            )],
        );
        let frames = table(
            span,
            [("frames", number(span, self.shots.last()?.frames.end.into()))],
        );
        merge_into(
            &mut self.film,
            table(span, [("canvas", clear), ("time", frames)]),
            Winner::Added,
        );
        let shots = self.symbols.shots.clone();
        let mut reading = Reading {
            scale: self.scale,
            is_retimed: false,
            earlier_shots: Some(&shots),
            keep_rows: &mut |_, sheet, _| sheet,
        };
        let mut draft =
            reading.read_declared(&self.film, self.symbols, self.documents, self.problems)?;
        draft.scene.shots = self.shots;
        Some(draft)
    }
}

/// The value of a `from` or a `to`.
fn time_of(end: &Node, answers: &Answers, problems: &mut Problems) -> Option<f64> {
    let Some(text) = end.get_ref().as_str() else {
        return f64::read(
            end,
            Slot {
                bounds: Bounds::FINITE,
                ..Slot::new("from")
            },
            problems,
        );
    };
    let answer =
        parse(text).and_then(
            |syntax| match answers.get(&(About::Stretch, syntax.identity())) {
                Some(Ok(answer)) => Ok(answer.values.get(&0)),
                Some(Err(mistake)) => Err(mistake.clone()),
                None => Ok(None),
            },
        );
    match answer {
        Ok(Some(AnswerValue::Number(time))) if time.is_finite() => Some(*time),
        Ok(_) => problems.error(
            end.span(),
            "this gives no number",
            "look for a division by 0",
        ),
        Err(mistake) => problems.mistake(end.span(), text, mistake),
    }
}
