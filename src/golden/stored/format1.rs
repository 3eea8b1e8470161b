//! The first format, which is still read: `golden.txt` has two hashes for each frame.

use carom_model::Motion;
use carom_play::hashing::{Hashes, Hashing};
use carom_sim::State;

use super::manifest::Manifest;

use carom_base::hash::Hasher64;
use serde::Deserialize;

#[derive(Deserialize)]
struct Written {
    carom: String,
    width: u32,
    height: u32,
    pictures: Vec<u32>,
    frames: Vec<String>,
}

/// The error says what is damaged.
pub fn read(text: &str) -> Result<Manifest, String> {
    let Written {
        carom,
        width,
        height,
        pictures,
        frames,
    } = toml::from_str(text).map_err(|cause| cause.message().to_owned())?;
    if frames.is_empty() {
        return Err("it lists no frames".to_owned());
    }
    let frames = frames
        .iter()
        .map(|line| hashes_in(line))
        .collect::<Option<_>>()
        .ok_or("a frame's line is not two hashes")?;
    Ok(Manifest {
        carom,
        size: (width, height),
        pictures,
        frames,
        hashing: Hashing {
            scale: Some(1.0),
            motion: motion_hash,
            includes_sound: false,
            is_current: false,
        },
        origin: None,
    })
}

fn hashes_in(line: &str) -> Option<Hashes> {
    let hash = |word: &str| {
        u64::from_str_radix(word, 16)
            .ok()
            .filter(|_| word.len() == 16)
    };
    let (pixels, motion) = line.split_once(' ')?;
    Some(Hashes {
        pixels: hash(pixels)?,
        motion: hash(motion)?,
        sound: 0,
    })
}

/// Hashes every body's id, position, velocity, radius, angle and spin, and every turning obstacle's spin.
fn motion_hash(state: &State) -> u64 {
    let mut hash = Hasher64::default();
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
