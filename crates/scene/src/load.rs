//! From text to a scene, or to every problem in it.

use std::path::PathBuf;
use std::sync::Arc;

use carom_base::error::{Error, Result};
use carom_base::hash::Hasher128;
use carom_base::span::{SourceId, Span};
use carom_model::Scene;

use crate::advice;
use crate::assets::Assets;
use crate::compile::Symbols;
use crate::documents::{Documents, TextStore};
use crate::film::{self, Runner};
use crate::options::LoadOptions;
use crate::reading::Reading;
use crate::syntax::{Problems, Source, Texts, hash_values};

/// The outcome of loading a scene.
pub struct Loaded {
    pub scene: Result<Arc<Scene>>,
    /// The other files that it names, whether or not they could be read.
    pub files: Vec<PathBuf>,
}

/// For a scene that is no film.
pub fn load(source: &Source, options: &LoadOptions) -> Loaded {
    load_with(source, options, &mut Assets::new(source), None)
}

/// With files that earlier loads of the same source have read already. A film needs a `runner`.
pub fn load_with(
    source: &Source,
    options: &LoadOptions,
    assets: &mut Assets,
    runner: Option<&mut dyn Runner>,
) -> Loaded {
    let mut problems = Problems::with_advisor(advice::for_key);
    let store = TextStore::new();
    let mut documents = Documents::new(source, &store, assets);
    let mut fingerprint = Hasher128::default();
    let mut failure = None;
    let draft = documents.scene(options, &mut problems).and_then(|root| {
        hash_values(root.get_ref(), &mut fingerprint);
        if root.get_ref().get("shot").is_some() {
            let film = film::read(
                root,
                &source.name,
                options,
                &mut documents,
                runner?,
                &mut problems,
            );
            return film.unwrap_or_else(|error| failure.replace(error).and(None));
        }
        let mut keys = options
            .settings
            .iter()
            .chain(options.cells.iter().map(|cell| &cell.key));
        let is_retimed = keys.any(|key| key.starts_with("time"));
        let mut reading = Reading {
            scale: options.scale,
            is_retimed,
            earlier_shots: None,
            keep_rows: &mut |_, sheet, _| sheet,
        };
        reading.read(root, &mut documents, &mut problems)
    });
    let scene = draft.map(|mut draft| {
        draft.add_queries(options, &mut problems);
        // A formula with a mistake may not have been read to its end.
        if problems.errors == 0 {
            check_set_vars(&draft.symbols, options, &mut problems);
        }
        draft.finish()
    });
    if scene.is_none() && problems.errors == 0 {
        problems.reject(
            Span::NONE,
            "this is no scene",
            "a film cannot be loaded here",
        );
    }
    let is_valid = problems.errors == 0;
    let texts = Texts {
        scene: source,
        files: &assets.opened,
        cells: &options.cells,
        options: options.as_typed(),
    };
    let diagnostics = problems.into_diagnostics(&texts);
    let (files, hash) = assets.files();
    fingerprint.update(&hash.digest().to_le_bytes());
    let scene = match scene.filter(|_| is_valid) {
        Some(mut scene) => {
            scene.name = source.name.clone();
            scene.report.fingerprint = fingerprint.digest();
            scene.report.warnings = diagnostics;
            scene.report.assets = files.clone();
            scene.report.has_other_scenes = !assets.opened.is_empty();
            Ok(Arc::new(scene))
        }
        None => Err(failure.unwrap_or(Error::from_diagnostics(diagnostics))),
    };
    Loaded { scene, files }
}

/// `--set` may declare a var, but one that nothing uses is a slip.
fn check_set_vars(symbols: &Symbols, options: &LoadOptions, problems: &mut Problems) {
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
        let name = name.trim();
        if symbols.own_var(name).is_none_or(|var| var.is_used.get()) {
            continue;
        }
        let used = symbols.scene_vars.iter().filter(|var| var.is_used.get());
        let names = used.map(|var| var.name.as_str());
        let hint = if names
            .clone()
            .any(|used| used.ends_with(&format!("].{name}")))
        {
            format!(
                "a part has it: set `use.NAME.vars.{name}`, with the name or number of its [[use]]"
            )
        } else {
            problems
                .did_you_mean(name, names)
                .unwrap_or("declare it in `[vars]`".to_owned())
        };
        problems.reject(span, format!("the scene has no var named `{name}`"), hint);
    }
}
