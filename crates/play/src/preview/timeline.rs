//! Where in a clip there are hits, and where rules fire.

use serde::Serialize;
use std::collections::BTreeSet;

use carom_sim::State;

/// A longer clip has several frames in each.
const MOST_BINS: u32 = 1000;
const MOST_RULES_IN_BIN: usize = 8;

#[derive(Default, Serialize)]
pub struct Timeline {
    bins: Vec<Bin>,
    #[serde(skip)]
    frames: u32,
    /// As they were at the last frame: the hits, and the firings of each rule.
    #[serde(skip)]
    counts: (u64, Vec<u64>),
}

#[derive(Clone, Default, Serialize)]
struct Bin {
    hits: u64,
    /// The titles of the rules that fired.
    rules: BTreeSet<String>,
}

impl Timeline {
    pub fn new(frames: u32) -> Timeline {
        Timeline {
            bins: vec![Bin::default(); frames.min(MOST_BINS) as usize],
            frames,
            counts: (0, Vec::new()),
        }
    }

    /// The next state is that of another shot.
    pub fn begin_shot(&mut self) {
        self.counts = Default::default();
    }

    /// Marks what has happened since the last call. `frame` is `None` before the clip begins.
    pub fn note(&mut self, frame: Option<u32>, state: &State) {
        let (hits, firings) = std::mem::replace(
            &mut self.counts,
            (state.hits(), state.firing_counts().collect()),
        );
        let Some(frame) = frame else {
            return;
        };
        let index = u64::from(frame) * self.bins.len() as u64 / u64::from(self.frames);
        let bin = &mut self.bins[index as usize];
        bin.hits += state.hits() - hits;
        for (index, count) in state.firing_counts().enumerate() {
            if count > firings.get(index).copied().unwrap_or(0)
                && bin.rules.len() < MOST_RULES_IN_BIN
            {
                bin.rules.insert(state.scene.rules[index].title.clone());
            }
        }
    }
}
