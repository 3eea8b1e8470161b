//! Keeps two different renders from mixing their frames in the same files.

use carom_base::error::{Error, Result};
use carom_encode::Clip;

use crate::disk::files;
use crate::disk::locks::{self, Lock};
use crate::sinks::Numbering;

use carom_base::hash::hash_64;
use std::ops::Range;
use std::sync::Arc;

/// Tells other runs, for as long as it is kept, which frame files are being written and from what.
pub struct Claim {
    _lock: Lock,
    /// Kept so that it is not made afresh for each frame.
    _owner: Arc<Lock>,
}

/// What a claim's lock says.
struct Terms {
    /// Hashes of how the files are named, and of what the pixels depend on.
    names: u64,
    render: u64,
    frames: Range<u64>,
}

impl Claim {
    /// For all of the clip, also in a shard: shards of one render agree on every file.
    pub fn new(clip: &Clip, names: &Numbering) -> Result<Claim> {
        let first_file = names.path(clip.first);
        let folder = files::folder_of(&first_file);
        let owner = files::owner_lock(folder, &first_file)?;
        let ours = Terms {
            names: hash_64(
                format!("{}/{:?}/{}", names.prefix, names.digits, names.suffix).as_bytes(),
            ),
            render: hash_64(clip.fingerprint.as_bytes()),
            frames: clip.first.into()..(clip.first + clip.frames).into(),
        };
        // Ours is made first, so that of two runs that start together at least one sees the other.
        let lock = Lock::new(folder, &ours.label())
            .map_err(|cause| Error::io("write", &first_file, cause))?;
        let hidden_files = locks::hidden_files(folder);
        let mut others = locks::held_among(folder, &hidden_files)
            .into_iter()
            .filter_map(Terms::parse);
        if others.any(|theirs| theirs.conflicts_with(&ours)) {
            let message = format!(
                "another render, of another scene or with other flags, is writing `{}`",
                first_file.display()
            );
            return Err(Error::failed(message).hint("wait for it to end, or choose another output"));
        }
        Ok(Claim {
            _lock: lock,
            _owner: owner,
        })
    }
}

impl Terms {
    fn label(&self) -> String {
        format!(
            "{:x}-{:x}-{:x}-{:x}-",
            self.names, self.render, self.frames.start, self.frames.end
        )
    }

    fn parse(label: &str) -> Option<Terms> {
        let mut fields = label
            .split('-')
            .map(|field| u64::from_str_radix(field, 16).ok());
        let mut next = || fields.next().flatten();
        Some(Terms {
            names: next()?,
            render: next()?,
            frames: next()?..next()?,
        })
    }

    fn conflicts_with(&self, other: &Terms) -> bool {
        let overlaps = self.frames.start < other.frames.end && other.frames.start < self.frames.end;
        self.names == other.names && self.render != other.render && overlaps
    }
}
