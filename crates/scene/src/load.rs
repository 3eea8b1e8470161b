//! From text to a scene, or to every problem in it.

use std::path::PathBuf;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_base::formula::Type;
use carom_base::shell::shell_word;
use carom_base::span::Span;
use carom_model::{Bounds, Formula, NamedVar, Naming, Scene};

use crate::advice;
use crate::assets::Assets;
use crate::build::build;
use crate::compile::{Scope, Symbols, When};
use crate::keys::declare;
use crate::keys::units;
use crate::keys::{BODY_KINDS, repeated};
use crate::syntax::{Node, Problems, Slot, Source, hash_values, number, parse};
use crate::tables::VERSION;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub seed: Option<i64>,
    /// `KEY=VALUE`, applied in order.
    pub settings: Vec<String>,
    /// If the scene is to be drawn, its picture's size is checked at this scale.
    pub scale: Option<f64>,
    pub queries: Vec<Query>,
}

impl LoadOptions {
    /// With the seed as the last.
    pub fn all_settings(&self) -> Vec<String> {
        let seed = self.seed.map(|seed| format!("seed={seed}"));
        self.settings.iter().cloned().chain(seed).collect()
    }

    /// The flags that give these options on a command line, each after a space.
    pub fn flags(&self) -> String {
        let seed = self.seed.map(|seed| format!(" --seed {seed}"));
        let settings = self
            .settings
            .iter()
            .map(|setting| format!(" --set {}", shell_word(setting)));
        seed.into_iter().chain(settings).collect()
    }
}

/// A formula that a command asks about.
#[derive(Clone, Debug)]
pub struct Query {
    /// The option that gave it.
    pub flag: &'static str,
    pub text: String,
    /// If not, it may also be text or a colour.
    pub is_number: bool,
}

/// The outcome of loading a scene.
pub struct Loaded {
    pub scene: Result<Arc<Scene>>,
    /// The other files that it names, whether or not they could be read.
    pub files: Vec<PathBuf>,
}

pub fn load(source: &Source, options: &LoadOptions) -> Loaded {
    load_with(source, options, &mut Assets::new(source))
}

/// With files that earlier loads of the same source have read already.
pub fn load_with(source: &Source, options: &LoadOptions, assets: &mut Assets) -> Loaded {
    let loaded = load_at_scale(source, options, 1.0, assets);
    // Masses may come from formulas and sheets, so only a first load can tell their size.
    match loaded.scene.as_deref().map_or(1.0, units::mass_scale) {
        1.0 => loaded,
        mass_scale => load_at_scale(source, options, mass_scale, assets),
    }
}

fn load_at_scale(
    source: &Source,
    options: &LoadOptions,
    mass_scale: f64,
    assets: &mut Assets,
) -> Loaded {
    let settings = options.all_settings();
    let mut problems = Problems::with_advisor(advice::for_key);

    let root = parse(&source.text, &settings, &mut problems)
        .filter(|root| is_known_version(root, &mut problems));
    check_set_vars(source, &settings, &mut problems);
    let is_retimed = settings.iter().any(|setting| setting.starts_with("time"));
    let scene = root.as_ref().and_then(|root| {
        let mut symbols = declare(root, mass_scale, assets, &mut problems);
        let mut scene = build(
            root,
            options.scale,
            is_retimed,
            &mut symbols,
            assets,
            &mut problems,
        )?;
        let queries = options.queries.iter().zip(settings.len()..);
        scene.inspection.queries = queries
            .filter_map(|(query, index)| {
                compile_query(query, Span::of_option(index), &symbols, &mut problems)
            })
            .collect();
        Some(with_symbols(scene, symbols, root))
    });

    let is_valid = problems.errors == 0;
    let mut flags: Vec<String> = settings
        .iter()
        .map(|setting| format!("--set {setting}"))
        .collect();
    flags.extend(
        options
            .queries
            .iter()
            .map(|query| format!("{} {}", query.flag, query.text)),
    );
    let diagnostics = problems.into_diagnostics(source, &flags);
    let (files, mut hash) = assets.files();
    let scene = match (scene, root) {
        (Some(mut scene), Some(root)) if is_valid => {
            hash_values(root.get_ref(), &mut hash);
            scene.name = source.name.clone();
            scene.report.fingerprint = hash.digest();
            scene.report.warnings = diagnostics;
            scene.report.assets = files.clone();
            Ok(Arc::new(scene))
        }
        _ => Err(Error::from_diagnostics(diagnostics)),
    };
    Loaded { scene, files }
}

/// A newer format's keys would each be reported as unknown, so this is checked first.
fn is_known_version(root: &Node, problems: &mut Problems) -> bool {
    let Some(version) = root.get_ref().get("version") else {
        return true;
    };
    let is_newer = number(version.get_ref()).is_some_and(|version| version > VERSION as f64);
    if is_newer {
        let hint = format!(
            "this is carom {}, which reads version {VERSION}",
            carom_base::version::VERSION
        );
        problems.reject(version.span(), "this scene needs a newer carom", hint);
    }
    !is_newer
}

fn compile_query(
    query: &Query,
    span: Span,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<Formula> {
    let scope = Scope::of_scene(symbols, symbols.seed.named("query"));
    let site = Slot {
        bounds: Bounds::FINITE,
        ..Slot::new(query.flag)
    }
    .site(span, When::Frame);
    let compiled = scope.formula(&query.text, query.is_number.then_some(Type::Number), &site);
    compiled.map_or_else(|mistake| problems.mistake(span, &query.text, mistake), Some)
}

/// Adds what is known only when every formula is compiled.
fn with_symbols(mut scene: Scene, symbols: Symbols, root: &Node) -> Scene {
    scene.body_vars.widen(symbols.item_var_count());
    scene.obstacle_vars.widen(symbols.item_var_count());
    let named = |name: &String, var: u32, kind: Type| NamedVar {
        name: name.clone(),
        var,
        kind,
    };
    scene.inspection.naming = Naming {
        body_kinds: BODY_KINDS.map(|kind| (kind, repeated(root, kind).len())),
        table_vars: symbols
            .contents
            .iter()
            .map(|(&table, contents)| (table, contents.vars.clone()))
            .collect(),
        tables: symbols
            .tables
            .iter()
            .map(|(name, &table)| (table, name.clone()))
            .collect(),
        scene_vars: symbols
            .scene_vars
            .iter()
            .map(|(name, var)| named(name, var.var, var.kind))
            .collect(),
        item_vars: symbols
            .item_vars
            .iter()
            .map(|(name, &(var, kind))| named(name, var, kind))
            .collect(),
    };
    let gathered = symbols.gathered.into_inner();
    Scene {
        vars: symbols.start_values,
        text_templates: gathered.text_templates,
        tracked: gathered.tracked,
        ..scene
    }
}

/// `--set` may declare a var, but one that nothing else names is a slip.
fn check_set_vars(source: &Source, settings: &[String], problems: &mut Problems) {
    for (index, setting) in settings.iter().enumerate() {
        let Some((name, _)) = setting
            .strip_prefix("vars.")
            .and_then(|rest| rest.split_once(['=', '.']))
        else {
            continue;
        };
        let texts = settings
            .iter()
            .filter(|&other| other != setting)
            .chain([&source.text]);
        let mut words =
            texts.flat_map(|text| text.split(|next: char| !next.is_alphanumeric() && next != '_'));
        if !words.any(|word| word == name.trim()) {
            problems.reject(
                Span::of_option(index),
                format!("the scene has no var named `{name}`"),
                "declare it in `[vars]`",
            );
        }
    }
}
