//! From text to a scene, or to every problem in it.

use std::path::PathBuf;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_base::formula::Type;
use carom_base::span::{SourceId, Span};
use carom_model::{Bounds, Formula, NamedVar, Naming, Scene};

use crate::advice;
use crate::assets::Assets;
use crate::build::build;
use crate::compile::{Scope, Symbols, When};
use crate::documents::{Documents, TextStore};
use crate::keys::declare::{declare_contents, declare_own};
use crate::keys::units;
use crate::keys::{BODY_KINDS, repeated};
use crate::options::{LoadOptions, Query};
use crate::parts::add_parts;
use crate::syntax::{Node, Problems, Slot, Source, Texts, hash_values};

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

    let store = TextStore::new();
    let mut documents = Documents::new(source, &store, assets);
    let mut root = documents.scene(options, &mut problems);
    let symbols = root.as_mut().and_then(|root| {
        let mut symbols = declare_own(root, mass_scale, &mut problems);
        add_parts(root, &mut documents, &mut symbols, &mut problems)?;
        declare_contents(root, &mut symbols, documents.assets, &mut problems);
        Some(symbols)
    });
    let assets = documents.assets;
    let is_retimed = settings
        .iter()
        .chain(options.cells.iter().map(|cell| &cell.key))
        .any(|setting| setting.starts_with("time"));
    let scene = root.as_ref().zip(symbols).and_then(|(root, mut symbols)| {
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

    check_set_vars(source, options, assets, &mut problems);
    let is_valid = problems.errors == 0;
    let diagnostics = problems.into_diagnostics(&Texts {
        scene: source,
        files: &assets.opened,
        cells: &options.cells,
        options: options.as_typed(),
    });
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
        tables: symbols.table_names.clone(),
        scene_vars: symbols
            .scene_vars
            .iter()
            .zip(0..)
            .map(|(declared, var)| named(&declared.name, var, declared.kind))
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
        texts: symbols.texts,
        tracked: gathered.tracked,
        ..scene
    }
}

/// `--set` may declare a var, but one that nothing else names is a slip.
fn check_set_vars(
    source: &Source,
    options: &LoadOptions,
    assets: &Assets,
    problems: &mut Problems,
) {
    let settings = options
        .settings
        .iter()
        .enumerate()
        .map(|(index, setting)| (setting, Span::of_option(index)));
    let cells = options
        .cells
        .iter()
        .zip(0..)
        .map(|(cell, index)| (&cell.key, Span::new(SourceId::Cell(index), 0..0)));
    for (setting, span) in settings.chain(cells) {
        let Some(name) = setting
            .strip_prefix("vars.")
            .and_then(|rest| rest.split(['=', '.']).next())
        else {
            continue;
        };
        let others = options.settings.iter().filter(|&other| other != setting);
        let texts = others
            .chain([&source.text])
            .chain(assets.opened.iter().map(|file| &*file.text));
        let mut words =
            texts.flat_map(|text| text.split(|next: char| !next.is_alphanumeric() && next != '_'));
        if !words.any(|word| word == name.trim()) {
            problems.reject(
                span,
                format!("the scene has no var named `{name}`"),
                "declare it in `[vars]`",
            );
        }
    }
}
