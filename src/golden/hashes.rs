//! The two hashes that a golden has of each frame, and where two lists of them part.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::outcome::Change;
use crate::model::Motion;
use crate::sim::State;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Hashes {
    pub pixels: u64,
    pub motion: u64,
}

impl From<Hashes> for String {
    fn from(hashes: Hashes) -> String {
        format!("{:016x} {:016x}", hashes.pixels, hashes.motion)
    }
}

impl TryFrom<String> for Hashes {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Hashes, &'static str> {
        let hash = |word: &str| {
            u64::from_str_radix(word, 16)
                .ok()
                .filter(|_| word.len() == 16)
        };
        let hashes = text.split_once(' ').and_then(|(pixels, motion)| {
            Some(Hashes {
                pixels: hash(pixels)?,
                motion: hash(motion)?,
            })
        });
        hashes.ok_or("a frame's line is not two hashes")
    }
}

/// Of every body's id, position, velocity, radius, angle and spin, and every turning obstacle's spin.
pub fn motion_hash(state: &State) -> u64 {
    let mut hash = Xxh3::new();
    // Adding zero turns −0 into 0.
    let bytes = |value: f64| (value + 0.0).to_le_bytes();
    for body in state.bodies() {
        let Motion {
            position,
            velocity,
            angle,
            spin,
        } = body.motion;
        let values = [
            body.id as f64,
            position.x,
            position.y,
            velocity.x,
            velocity.y,
            body.body.radius,
            angle,
            spin,
        ];
        hash.update(values.map(bytes).as_flattened());
    }
    for (_, obstacle) in state.obstacles() {
        if obstacle.spin != 0.0 {
            hash.update(&bytes(obstacle.spin));
        }
    }
    hash.digest()
}

pub fn first_pixel_change(old: &[Hashes], new: &[Hashes]) -> Option<usize> {
    old.iter()
        .zip(new)
        .position(|(old, new)| old.pixels != new.pixels)
}

/// Where the change begins, in words; `None` if the frames that both have are the same.
pub fn describe_change(old: &[Hashes], new: &[Hashes]) -> Option<String> {
    let motion = old
        .iter()
        .zip(new)
        .position(|(old, new)| old.motion != new.motion);
    Some(match (motion, first_pixel_change(old, new)) {
        (None, None) => return None,
        (None, Some(pixels)) => format!("the drawing changed, from frame {pixels}"),
        (Some(motion), None) => {
            format!("the motion changed, from frame {motion}, too little to see")
        }
        (Some(motion), Some(pixels)) if pixels < motion => {
            format!("the drawing changed, from frame {pixels}, and the motion from frame {motion}")
        }
        (Some(motion), Some(pixels)) if pixels == motion => {
            format!("the motion changed, from frame {motion}")
        }
        (Some(motion), Some(pixels)) => {
            format!("the motion changed, from frame {motion}; it shows from frame {pixels}")
        }
    })
}

/// By frame.
pub fn changes(old: &[Hashes], new: &[Hashes]) -> Vec<Change> {
    let change = |frame: usize| match old.get(frame).zip(new.get(frame)) {
        None => Change::Absent,
        Some((old, new)) if old.motion != new.motion => Change::Motion,
        Some((old, new)) if old.pixels != new.pixels => Change::Drawing,
        Some(_) => Change::None,
    };
    (0..old.len().max(new.len())).map(change).collect()
}
