//! One number of an obstacle over time: its keyframes or its formula, and the changes that rules have added to them.

use std::sync::Arc;

use super::curve::Curve;
use super::easing::Ease;
use super::keyframes::{Keyframes, Repeat};

/// A change that a rule began.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub start: f64,
    /// The ramp's full length. It is cut short if `end` is sooner.
    pub over: f64,
    pub end: f64,
    pub amount: f64,
    pub ease: Ease,
}

impl Ramp {
    fn share(&self, time: f64) -> f64 {
        if time.min(self.end) >= self.start + self.over {
            return 1.0;
        }
        ((time.min(self.end) - self.start) / self.over).max(0.0)
    }

    fn at(&self, time: f64) -> f64 {
        self.amount * self.ease.at(self.share(time))
    }

    /// The integral of its value up to `time`.
    fn area(&self, time: f64) -> f64 {
        self.amount * self.over * self.ease.area(self.share(time))
            + self.at(time) * (time - self.end).max(0.0)
    }
}

/// How a track changes from some time on, for as long as it is smooth.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub rate: f64,
    /// Bounds on the size of the rate and of its change.
    pub top_rate: f64,
    pub top_bend: f64,
    pub lasts: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Track {
    keyframes: Option<Keyframes<f64>>,
    curve: Option<Arc<Curve>>,
    /// The written value, if there are no keyframes, and what finished ramps have added.
    settled: f64,
    /// The integral of that is `settled` × time + this.
    settled_area: f64,
    ramps: Vec<Ramp>,
}

impl Track {
    pub fn fixed(value: f64) -> Track {
        Track {
            settled: value,
            ..Track::default()
        }
    }

    pub fn keyed(keyframes: Keyframes<f64>) -> Track {
        Track {
            keyframes: Some(keyframes),
            ..Track::default()
        }
    }

    pub fn following(curve: Curve) -> Track {
        Track {
            curve: Some(Arc::new(curve)),
            ..Track::default()
        }
    }

    pub fn curve(&self) -> Option<&Curve> {
        self.curve.as_deref()
    }

    pub fn keyframes(&self) -> Option<&Keyframes<f64>> {
        self.keyframes.as_ref()
    }

    pub fn repeats(&self) -> bool {
        self.curve.is_some()
            || self
                .keyframes
                .as_ref()
                .is_some_and(|keyframes| keyframes.repeat != Repeat::None)
    }

    pub fn is_fixed(&self) -> bool {
        self.keyframes.is_none() && self.curve.is_none() && self.ramps.is_empty()
    }

    pub fn at(&self, time: f64) -> f64 {
        let mut value = self.settled;
        if let Some(curve) = &self.curve {
            value += curve.piece(time).at(time);
        }
        if let Some(keyframes) = &self.keyframes {
            let stretch = keyframes.stretch(time, |&time| time);
            let from = keyframes.keys[stretch.from].1;
            value +=
                from + (keyframes.keys[stretch.to].1 - from) * keyframes.ease.at(stretch.share);
        }
        self.ramps
            .iter()
            .fold(value, |value, ramp| value + ramp.at(time))
    }

    /// The integral from time 0, of a track without keyframes.
    pub fn area(&self, time: f64) -> f64 {
        self.ramps
            .iter()
            .fold(self.settled * time + self.settled_area, |area, ramp| {
                area + ramp.area(time)
            })
    }

    pub fn trend(&self, time: f64) -> Trend {
        let mut trend = Trend {
            rate: 0.0,
            top_rate: 0.0,
            top_bend: 0.0,
            lasts: f64::INFINITY,
        };
        if let Some(piece) = self.curve.as_ref().map(|curve| curve.piece(time)) {
            let (top_rate, top_bend) = piece.bounds();
            trend = Trend {
                rate: piece.rate(time),
                top_rate,
                top_bend,
                lasts: piece.end - time,
            };
        }
        let mut add = |amount: f64, ease: Ease, share: f64, pace: f64, left: f64| {
            trend.rate += amount * pace * ease.slope(share);
            trend.top_rate += (amount * pace).abs() * ease.steepest();
            trend.top_bend += amount.abs() * pace * pace * ease.sharpest();
            trend.lasts = trend.lasts.min(left);
        };
        if let Some(keyframes) = &self.keyframes {
            let stretch = keyframes.stretch(time, |&time| time);
            let amount = keyframes.keys[stretch.to].1 - keyframes.keys[stretch.from].1;
            add(
                amount,
                keyframes.ease,
                stretch.share,
                stretch.pace,
                stretch.left,
            );
        }
        for ramp in self.ramps.iter().filter(|ramp| time < ramp.end) {
            if time < ramp.start {
                add(0.0, Ease::Linear, 0.0, 0.0, ramp.start - time);
            } else {
                add(
                    ramp.amount,
                    ramp.ease,
                    ramp.share(time),
                    1.0 / ramp.over,
                    ramp.end - time,
                );
            }
        }
        trend
    }

    /// It never goes below the first, or above the second.
    pub fn range(&self) -> (f64, f64) {
        let mut least = self.settled;
        let mut greatest = self.settled;
        if let Some(curve) = &self.curve {
            least += curve.range.0;
            greatest += curve.range.1;
        }
        if let Some(keyframes) = &self.keyframes {
            let values = || keyframes.keys.iter().map(|key| key.1);
            let low = values().fold(f64::INFINITY, f64::min);
            let high = values().fold(f64::NEG_INFINITY, f64::max);
            let overshoot = (high - low) * (keyframes.ease.farthest() - 1.0);
            least += low - overshoot;
            greatest += high + overshoot;
        }
        for ramp in &self.ramps {
            least += ramp.amount.min(0.0) * ramp.ease.farthest();
            greatest += ramp.amount.max(0.0) * ramp.ease.farthest();
        }
        (least, greatest)
    }

    /// Forgets the ramps that were over by `now`, before which nothing is asked any more.
    fn add(&mut self, ramp: Ramp, now: f64) {
        for finished in self.ramps.extract_if(.., |ramp| ramp.end <= now) {
            let reached = finished.at(finished.end);
            self.settled += reached;
            self.settled_area += finished.area(finished.end) - reached * finished.end;
        }
        self.ramps.push(ramp);
    }

    /// Adds a ramp. One that would bring the rate past `top_rate` waits for another to end. Otherwise a rule
    /// that moves an obstacle at each hit would wind it up without end, since a faster obstacle is hit more often.
    pub fn add_or_queue(&mut self, mut ramp: Ramp, now: f64, top_rate: f64) {
        /// So many run at once at most, since each costs time whenever the obstacle is looked at.
        const MAX_RUNNING: usize = 128;
        let running = || {
            self.ramps
                .iter()
                .filter(|ramp| ramp.start <= now && now < ramp.end)
        };
        let rate: f64 = running().map(|ramp| ramp.amount / ramp.over).sum();
        let is_too_fast =
            rate * ramp.amount > 0.0 && (rate + ramp.amount / ramp.over).abs() > top_rate;
        if is_too_fast || running().count() >= MAX_RUNNING {
            let first_end = running()
                .map(|ramp| ramp.end)
                .fold(f64::INFINITY, f64::min)
                .max(ramp.start);
            if let Some(waiting) = self.ramps.iter_mut().find(|waiting| {
                waiting.start > ramp.start && waiting.end == waiting.start + waiting.over
            }) {
                waiting.amount += ramp.amount;
                waiting.over += if is_too_fast { ramp.over } else { 0.0 };
                waiting.end = waiting.start + waiting.over;
                return;
            }
            (ramp.start, ramp.end) = (first_end, first_end + ramp.over);
        }
        self.add(ramp, now);
    }

    /// Every ramp stops where it is at `time`.
    pub fn halt(&mut self, time: f64) {
        for ramp in &mut self.ramps {
            ramp.end = ramp.end.min(time);
        }
    }

    /// When the last ramp ends; 0 if there is none.
    pub fn last_ramp_end(&self) -> f64 {
        self.ramps.iter().map(|ramp| ramp.end).fold(0.0, f64::max)
    }

    /// The first time after `start` at which `holds` turns true of its value.
    pub fn onset(&self, start: f64, holds: impl Fn(f64) -> bool) -> Option<f64> {
        const SAMPLES: u32 = 16;
        const MAX_STRETCHES: usize = 100_000;
        let (least, greatest) = self.range();
        if !holds(least) && !holds(greatest) {
            return None;
        }
        // Once the ramps are over, two rounds of the keyframes show all that is to come.
        let keyed_until = self
            .keyframes
            .as_ref()
            .map_or(0.0, |keyframes| keyframes.keys[keyframes.keys.len() - 1].0);
        let end = start.max(self.last_ramp_end())
            + 2.0 * keyed_until
            + self.curve().map_or(0.0, Curve::end);
        let mut last_false = (!holds(self.at(start))).then_some(start);
        let mut from = start;
        for _ in 0..MAX_STRETCHES {
            let length = self.trend(from).lasts;
            if from > end || length.is_infinite() {
                break;
            }
            for time in
                (1..=SAMPLES).map(|sample| from + length * f64::from(sample) / f64::from(SAMPLES))
            {
                match last_false {
                    _ if !holds(self.at(time)) => last_false = Some(time),
                    Some(before) => return Some(bisect(before, time, |time| holds(self.at(time)))),
                    None => {}
                }
            }
            from = (from + length).max(from.next_up());
        }
        None
    }
}

fn bisect(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        if holds(middle) {
            high = middle
        } else {
            low = middle
        }
    }
    high
}
