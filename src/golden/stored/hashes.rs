//! Where two lists of the hashes of frames part.

use carom_play::hashing::Hashes;

use crate::golden::outcome::Change;

/// The first frame in which each hash differs, among those that two lists both have.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FirstDifference {
    pub pixels: Option<u32>,
    pub motion: Option<u32>,
    pub sound: Option<u32>,
}

impl FirstDifference {
    pub fn of(old: &[Hashes], new: &[Hashes]) -> FirstDifference {
        let first = |hash: fn(&Hashes) -> u64| {
            let mut pairs = old.iter().zip(new);
            pairs
                .position(|(old, new)| hash(old) != hash(new))
                .map(|frame| frame as u32)
        };
        FirstDifference {
            pixels: first(|hashes| hashes.pixels),
            motion: first(|hashes| hashes.motion),
            sound: first(|hashes| hashes.sound),
        }
    }
}

/// By frame.
pub fn changes(old: &[Hashes], new: &[Hashes]) -> Vec<Change> {
    let change = |frame: usize| match old.get(frame).zip(new.get(frame)) {
        None => Change::Absent,
        Some((old, new)) if old.motion != new.motion => Change::Motion,
        Some((old, new)) if old.pixels != new.pixels => Change::Drawing,
        Some((old, new)) if old.sound != new.sound => Change::Sound,
        Some(_) => Change::None,
    };
    (0..old.len().max(new.len())).map(change).collect()
}
