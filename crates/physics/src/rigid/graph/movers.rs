//! The few bodies that one impact or one island has in hand, in a list of their own.

use crate::impact::Mover;

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Movers {
    /// By place, as is `bodies`.
    pub list: Vec<Mover>,
    pub bodies: Vec<usize>,
    /// By body.
    places: Vec<u32>,
}

impl Movers {
    pub fn clear(&mut self) {
        for body in self.bodies.drain(..) {
            self.places[body] = ABSENT;
        }
        self.list.clear();
    }

    #[inline]
    pub fn place(&self, body: usize) -> Option<usize> {
        self.places
            .get(body)
            .filter(|&&place| place != ABSENT)
            .map(|&place| place as usize)
    }

    /// Returns its place.
    pub fn add(&mut self, body: usize, mover: Mover) -> usize {
        if body >= self.places.len() {
            self.places.resize(body + 1, ABSENT);
        }
        self.places[body] = self.list.len() as u32;
        self.list.push(mover);
        self.bodies.push(body);
        self.list.len() - 1
    }
}
