//! What each rule remembers of each item.

use std::collections::BTreeMap;

use crate::timers::ItemId;

/// By item, and then by rule.
#[derive(Clone)]
pub struct Memory<T>(BTreeMap<(ItemId, usize), T>);

impl<T> Default for Memory<T> {
    fn default() -> Self {
        Memory(BTreeMap::new())
    }
}

impl<T> Memory<T> {
    pub fn get(&self, item: ItemId, rule: usize) -> Option<&T> {
        self.0.get(&(item, rule))
    }

    pub fn insert(&mut self, item: ItemId, rule: usize, value: T) {
        self.0.insert((item, rule), value);
    }

    pub fn remove(&mut self, item: ItemId, rule: usize) -> Option<T> {
        self.0.remove(&(item, rule))
    }

    pub fn forget(&mut self, item: ItemId) {
        while let Some((&key, _)) = self.0.range((item, 0)..=(item, usize::MAX)).next() {
            self.0.remove(&key);
        }
    }
}
