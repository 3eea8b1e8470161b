//! Finds outputs that would overwrite each other, or a file that a scene reads.

use carom_base::error::{Error, Result};

use super::output::Output;
use crate::disk::files::folder_of;

use carom_base::hash::hash_128;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

/// An output, and its frames.
type Planned<'a> = (&'a Output, Range<u32>);

pub fn check_outputs(outputs: &[Planned]) -> Result<()> {
    let mut by_first_file = BTreeMap::new();
    let mut sequences_by_folder: BTreeMap<PathBuf, Vec<&Planned>> = BTreeMap::new();
    for planned @ (output, frames) in outputs {
        let first = output.file(frames.start);
        if by_first_file
            .insert(resolved(&first), &output.path)
            .is_some()
        {
            return Err(written_twice(&output.path));
        }
        if output.numbering.is_some() {
            sequences_by_folder
                .entry(resolved(folder_of(&first)))
                .or_default()
                .push(planned);
        }
    }
    // One output's file may be another's folder.
    for folder in by_first_file
        .keys()
        .flat_map(|first| first.ancestors().skip(1))
    {
        if let Some(path) = by_first_file.get(folder) {
            return Err(written_twice(path));
        }
    }
    for sequences in sequences_by_folder
        .values()
        .filter(|sequences| sequences.len() > 1)
    {
        check_sequences(sequences)?;
    }
    Ok(())
}

/// `{scene}##.png` gives frame 0 of scene `a1` the name of frame 100 of scene `a`.
fn check_sequences(sequences: &[&Planned]) -> Result<()> {
    let mut taken = BTreeSet::new();
    for (output, frames) in sequences {
        for path in frames.clone().map(|frame| output.file(frame)) {
            let name = path.file_name().unwrap_or_default();
            if !taken.insert(hash_128(name.as_encoded_bytes())) {
                return Err(written_twice(&path));
            }
        }
    }
    Ok(())
}

pub fn check_assets<'a>(
    outputs: &[Planned],
    assets: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let (sequences, files): (Vec<&Output>, Vec<&Output>) = outputs
        .iter()
        .map(|planned| planned.0)
        .partition(|output| output.numbering.is_some());
    let mut assets = assets.peekable();
    let files: BTreeSet<PathBuf> = files
        .iter()
        .take_while(|_| assets.peek().is_some())
        .map(|output| resolved(&output.path))
        .collect();
    for asset in assets {
        if files.contains(&resolved(asset))
            || sequences.iter().any(|output| replaces(output, asset))
        {
            let message = format!(
                "`{}` is used by the scene, and would be overwritten",
                asset.display()
            );
            return Err(Error::input(message).hint("choose another output"));
        }
    }
    Ok(())
}

fn replaces(output: &Output, path: &Path) -> bool {
    let frame = output
        .numbering
        .as_ref()
        .and_then(|names| names.number_of(path));
    resolved(&output.file(frame.unwrap_or(0))) == resolved(path)
}

fn written_twice(path: &Path) -> Error {
    Error::input(format!(
        "two outputs would be written to `{}`",
        path.display()
    ))
    .hint("give each its own name")
}

/// One spelling for every way of naming a file, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |so_far, step| {
        let next = if step == Component::ParentDir {
            folder_of(&so_far).to_owned()
        } else {
            so_far.join(step)
        };
        next.canonicalize().unwrap_or(next)
    })
}
