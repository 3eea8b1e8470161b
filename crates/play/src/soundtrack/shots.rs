//! The sounds of a film's shots, one after another. Each is mixed as it would be alone, but in the film's reverb if it has none of its own.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use carom_base::error::Result;
use carom_media::audio::{Stereo, nearest_sample};
use carom_model::{Scene, Shot};
use carom_sim::Cue;

use super::master::{Master, Score};
use super::stream::Lossy;

pub struct ShotSounds<'a, C> {
    film: &'a Scene,
    lossy: Lossy,
    /// Gives all the cues of the shot in a place.
    cues_of: C,
    /// By place: those that are playing.
    players: BTreeMap<usize, ShotPlayer<'a>>,
    /// The first shot that is not over.
    first: usize,
}

struct ShotPlayer<'a> {
    master: Master<'a>,
    /// Those that have been mixed and not yet played.
    samples: VecDeque<i16>,
}

impl<'a, C: FnMut(usize) -> Result<Arc<[Cue]>>> ShotSounds<'a, C> {
    pub fn new(film: &'a Scene, lossy: Lossy, cues_of: C) -> Self {
        ShotSounds {
            film,
            lossy,
            cues_of,
            players: BTreeMap::new(),
            first: 0,
        }
    }

    fn samples_of(&self, shot: &Shot) -> Range<u64> {
        let sample = |frame: u32| nearest_sample(f64::from(frame) / self.film.clock.fps);
        sample(shot.frames.start)..sample(shot.frames.end)
    }

    /// Each must be asked for, in order. In a transition the two shots crossfade at an even power.
    pub fn sample(&mut self, index: u64) -> Result<Stereo> {
        let shots = &self.film.shots;
        while shots
            .get(self.first)
            .is_some_and(|shot| self.samples_of(shot).end <= index)
        {
            self.players.remove(&self.first);
            self.first += 1;
        }
        let Some(shot) = shots.get(self.first) else {
            return Ok([0.0; 2]);
        };
        let outgoing = self.next_of(self.first)?;
        let Some(start) = shots
            .get(self.first + 1)
            .map(|next| self.samples_of(next).start)
            .filter(|&start| start <= index)
        else {
            return Ok(outgoing);
        };
        let incoming = self.next_of(self.first + 1)?;
        let share = (index - start) as f32 / (self.samples_of(shot).end - start) as f32;
        Ok(
            [0, 1]
                .map(|side| outgoing[side] * (1.0 - share).sqrt() + incoming[side] * share.sqrt()),
        )
    }

    fn next_of(&mut self, place: usize) -> Result<Stereo> {
        let shot = &self.film.shots[place];
        if shot.scene.has_sound() && !self.players.contains_key(&place) {
            let frames = shot.frames.len() as u32;
            let score = Score {
                reverb: shot.scene.mastering.reverb.or(self.film.mastering.reverb),
                ..Score::new(&shot.scene, frames, (self.cues_of)(place)?, self.lossy)
            };
            let player = ShotPlayer {
                master: Master::new(score, 0..frames),
                samples: VecDeque::new(),
            };
            self.players.insert(place, player);
        }
        self.players
            .get_mut(&place)
            .map_or(Ok([0.0; 2]), ShotPlayer::next)
    }
}

impl ShotPlayer<'_> {
    fn next(&mut self) -> Result<Stereo> {
        while self.samples.is_empty() && !self.master.is_finished() {
            self.master.step(&mut |mixed: &[i16]| {
                self.samples.extend(mixed);
                Ok(())
            })?;
        }
        Ok([(); 2].map(|()| f32::from(self.samples.pop_front().unwrap_or(0)) / 32767.0))
    }
}
