//! Values that are given at some times, and blended between them.

use super::easing::Ease;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    None,
    Loop,
    Mirror,
}

/// `T` is a number, or what gives one.
#[derive(Clone, Debug)]
pub struct Keyframes<T> {
    /// Times and values, in order of time. There is at least one.
    pub keys: Vec<(T, T)>,
    pub ease: Ease,
    pub repeat: Repeat,
}

/// Where a time falls among keyframes.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// The keys either side. They are the same one where a value holds.
    pub from: usize,
    pub to: usize,
    /// How far it is from the one to the other, from 0 to 1, and how fast that changes.
    pub share: f64,
    pub pace: f64,
    /// The time until the next key.
    pub left: f64,
}

impl<T> Keyframes<T> {
    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Keyframes<U> {
        let keys = self
            .keys
            .iter()
            .map(|(time, value)| (change(time), change(value)))
            .collect();
        Keyframes {
            keys,
            ease: self.ease,
            repeat: self.repeat,
        }
    }

    pub fn stretch(&self, time: f64, number: impl Fn(&T) -> f64) -> Stretch {
        let last = self.keys.len() - 1;
        let time_of = |key: usize| number(&self.keys[key].0);
        let holding = |key: usize, left: f64| Stretch {
            from: key,
            to: key,
            share: 0.0,
            pace: 0.0,
            left,
        };
        let start = time_of(0);
        let period = time_of(last) - start;
        if time < start {
            return holding(0, start - time);
        }
        let mut within = time;
        let mut is_backward = false;
        if self.repeat != Repeat::None && period > 0.0 {
            let rounds = ((time - start) / period).floor();
            let gone = (time - start - rounds * period).clamp(0.0, period);
            is_backward = self.repeat == Repeat::Mirror && rounds % 2.0 == 1.0;
            within = start + if is_backward { period - gone } else { gone };
        } else if time >= time_of(last) || last == 0 {
            return holding(last, f64::INFINITY);
        }
        let is_behind = |key: &(T, T)| {
            if is_backward {
                number(&key.0) < within
            } else {
                number(&key.0) <= within
            }
        };
        let to = self.keys.partition_point(is_behind).clamp(1, last);
        let before = time_of(to - 1);
        let after = time_of(to);
        if after <= before {
            return holding(to, 0.0);
        }
        Stretch {
            from: to - 1,
            to,
            share: (within - before) / (after - before),
            pace: if is_backward { -1.0 } else { 1.0 } / (after - before),
            left: if is_backward {
                within - before
            } else {
                after - within
            },
        }
    }
}
