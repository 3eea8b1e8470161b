//! The drawings that rules have left. Times are those of `State::effect_time`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::rosters::LastValues;
use crate::timers::ItemId;

const MAX_KEPT: usize = 100_000;

#[derive(Clone)]
pub struct PlacedDrawing {
    pub drawing: usize,
    pub item: ItemId,
    pub born: f64,
    pub ends: f64,
    pub then: Arc<[f64]>,
}

#[derive(Clone, Default)]
pub struct PlacedDrawings {
    /// By the number of drawings that were left before it.
    all: BTreeMap<u64, PlacedDrawing>,
    pub next_serial: u64,
    /// The end of each that has one, in nanounits, and its serial number.
    endings: BTreeSet<(i64, u64)>,
    /// For each item that they follow: how many do, and its last values once it is gone.
    followed: BTreeMap<ItemId, (usize, Option<LastValues>)>,
}

fn nanounits(time: f64) -> i64 {
    (time * 1e9).round() as i64
}

impl PlacedDrawings {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, placed: PlacedDrawing) {
        self.expire(placed.born);
        self.followed.entry(placed.item).or_default().0 += 1;
        if placed.ends.is_finite() {
            self.endings
                .insert((nanounits(placed.ends), self.next_serial));
        }
        self.all.insert(self.next_serial, placed);
        self.next_serial += 1;
        if self.all.len() > MAX_KEPT
            && let Some((&oldest, _)) = self.all.first_key_value()
        {
            self.remove(oldest);
        }
    }

    pub fn expire(&mut self, now: f64) {
        while let Some(&(_, serial)) = self
            .endings
            .first()
            .filter(|ending| ending.0 <= nanounits(now))
        {
            self.remove(serial);
        }
    }

    fn remove(&mut self, serial: u64) {
        let Some(placed) = self.all.remove(&serial) else {
            return;
        };
        self.endings.remove(&(nanounits(placed.ends), serial));
        let followers = &mut self.followed.entry(placed.item).or_default().0;
        *followers -= 1;
        if *followers == 0 {
            self.followed.remove(&placed.item);
        }
    }

    pub fn follows(&self, item: ItemId) -> bool {
        self.followed.contains_key(&item)
    }

    /// For an item that is followed, and that is gone.
    pub fn keep_values(&mut self, item: ItemId, values: LastValues) {
        self.followed
            .entry(item)
            .and_modify(|followed| followed.1 = Some(values));
    }

    pub fn last_values(&self, item: ItemId) -> Option<&LastValues> {
        self.followed.get(&item)?.1.as_ref()
    }

    /// The drawings of one table with their serial numbers, the oldest first.
    pub fn of(&self, drawing: usize) -> impl Iterator<Item = (u64, &PlacedDrawing)> {
        self.all
            .iter()
            .filter(move |(_, placed)| placed.drawing == drawing)
            .map(|(&serial, placed)| (serial, placed))
    }
}
