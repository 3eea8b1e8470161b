//! Finds the orphaned golden of a scene that has been renamed.

use carom_base::error::Result;

use super::comparison::Comparison;
use super::judge::Settings;
use super::orphans::Orphan;
use super::stored::manifest::Flaw;
use super::stored::store::Golden;
use super::tested::TestedScene;
use crate::disk::SceneFile;

/// If `file` has no golden: takes the first of `orphans` that it passes.
pub fn take_former_golden(
    file: &SceneFile,
    orphans: &mut Vec<Orphan>,
    settings: &Settings,
) -> Option<Orphan> {
    if orphans.is_empty()
        || file.is_stdin()
        || !matches!(
            Golden::of(&settings.folder, file).manifest(),
            Err(Flaw::Missing)
        )
    {
        return None;
    }
    let tested = TestedScene::load(file.read().ok()?, settings.load.clone()).ok()?;
    let place = orphans
        .iter()
        .position(|orphan| passes(&tested, &orphan.golden).unwrap_or(false))?;
    Some(orphans.remove(place))
}

fn passes(tested: &TestedScene, golden: &Golden) -> Result<bool> {
    let Ok(manifest) = golden.manifest() else {
        return Ok(false);
    };
    // Most are told apart without a whole run.
    let source = tested.frames(manifest.hashing)?;
    let is_alike = source.length as usize == manifest.frames.len()
        && source.seeker().frame(0)?.hash() == manifest.frames[0].pixels;
    Ok(is_alike
        && Comparison::new(golden, &manifest, tested, None)?
            .reasons(None)
            .is_empty())
}
