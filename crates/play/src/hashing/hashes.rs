//! The hashes that a golden has of each frame, and how they are taken.

use carom_base::hash::Hasher64;
use carom_sim::State;
use serde::{Deserialize, Serialize};

use super::snapshot;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hashes {
    #[serde(with = "postcard::fixint::le")]
    pub pixels: u64,
    #[serde(with = "postcard::fixint::le")]
    pub motion: u64,
    /// 0 for silence, and where sound is not hashed.
    #[serde(with = "postcard::fixint::le")]
    pub sound: u64,
}

impl Hashes {
    /// One hash of each kind for a whole clip.
    pub fn overall(frames: &[Hashes]) -> Hashes {
        let overall = |hash_of: fn(&Hashes) -> u64| {
            let mut hash = Hasher64::default();
            for frame in frames {
                hash.update(&hash_of(frame).to_le_bytes());
            }
            hash.digest()
        };
        Hashes {
            pixels: overall(|hashes| hashes.pixels),
            motion: overall(|hashes| hashes.motion),
            sound: overall(|hashes| hashes.sound),
        }
    }
}

/// How the hashes of a golden's frames were taken. A scene is hashed the same way, to be compared with it.
#[derive(Clone, Copy)]
pub struct Hashing {
    /// The scale of the drawing; `None` for the scene's `test.scale`.
    pub scale: Option<f64>,
    pub motion: fn(&State) -> u64,
    pub includes_sound: bool,
    /// Whether a golden that is written today is hashed like this.
    pub is_current: bool,
}

impl Hashing {
    pub const CURRENT: Hashing = Hashing {
        scale: None,
        motion: snapshot::motion_hash,
        includes_sound: true,
        is_current: true,
    };
}
