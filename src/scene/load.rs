//! From text to a scene, or to every problem in it.

use std::path::PathBuf;

use super::advice;
use super::assets::Assets;
use super::build::build;
use super::root::VERSION;
use super::syntax::{Node, Problems, Source, hash_values, number, parse};
use crate::error::{Error, Result};
use crate::model::Scene;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub seed: Option<i64>,
    /// `KEY=VALUE`, applied in order.
    pub settings: Vec<String>,
    /// If the scene is to be drawn, its picture's size is checked at this scale.
    pub scale: Option<f64>,
}

/// The outcome of loading a scene.
pub struct Loaded {
    pub scene: Result<Scene>,
    /// The other files that it names, whether or not they could be read.
    pub files: Vec<PathBuf>,
}

pub fn load(source: &Source, options: &LoadOptions) -> Loaded {
    let mut settings = options.settings.clone();
    settings.extend(options.seed.map(|seed| format!("seed={seed}")));
    let mut problems = Problems::with_advisor(advice::for_key);
    let mut assets = Assets::new(&source.folder);
    let root = parse(&source.text, &settings, &mut problems)
        .filter(|root| is_known_version(root, &mut problems));
    let is_retimed = settings.iter().any(|setting| setting.starts_with("time"));
    let scene = root
        .as_ref()
        .and_then(|root| build(root, options.scale, is_retimed, &mut assets, &mut problems));

    let is_valid = problems.errors == 0;
    let flags: Vec<String> = settings
        .iter()
        .map(|setting| format!("--set {setting}"))
        .collect();
    let diagnostics = problems.into_diagnostics(source, &flags);
    let (files, mut hash) = assets.finish();
    let scene = match (scene, root) {
        (Some(scene), Some(root)) if is_valid => {
            hash_values(root.get_ref(), &mut hash);
            Ok(Scene {
                name: source.name.clone(),
                fingerprint: hash.digest128(),
                warnings: diagnostics,
                assets: files.clone(),
                ..scene
            })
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
            crate::version::VERSION
        );
        problems.reject(
            version.span().into(),
            "this scene needs a newer carom",
            hint,
        );
    }
    !is_newer
}
