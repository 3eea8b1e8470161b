//! The sum, highest or lowest of many values, kept up to date as one changes.

use std::sync::Arc;

use carom_model::Aggregate;

/// A binary tree in an array: node n combines nodes 2n and 2n + 1, and the second half are the values. So a total never
/// drifts, as one that is added to and subtracted from would.
#[derive(Clone)]
pub struct RunningTotal {
    pub aggregate: Arc<Aggregate>,
    nodes: Vec<f64>,
}

impl RunningTotal {
    pub fn new(aggregate: Arc<Aggregate>) -> RunningTotal {
        RunningTotal {
            nodes: vec![aggregate.kind.start(); 2],
            aggregate,
        }
    }

    pub fn total(&self) -> f64 {
        self.nodes[1]
    }

    fn values(&self) -> &[f64] {
        &self.nodes[self.nodes.len() / 2..]
    }

    /// With `None`, the place no longer counts.
    pub fn set(&mut self, place: usize, value: Option<f64>) {
        if place >= self.values().len() {
            if value.is_none() {
                return;
            }
            self.rebuild(self.values().to_vec(), place + 1);
        }
        let mut node = self.nodes.len() / 2 + place;
        self.nodes[node] = value.unwrap_or(self.aggregate.kind.start());
        while node > 1 {
            node /= 2;
            self.combine(node);
        }
    }

    /// Closes up all places but those that are `kept`.
    pub fn compact(&mut self, kept: &[usize]) {
        let values = kept
            .iter()
            .filter_map(|&place| self.values().get(place).copied())
            .collect();
        self.rebuild(values, kept.len());
    }

    fn rebuild(&mut self, values: Vec<f64>, room: usize) {
        let room = room.next_power_of_two();
        self.nodes = vec![self.aggregate.kind.start(); 2 * room];
        self.nodes[room..][..values.len()].copy_from_slice(&values);
        (1..room).rev().for_each(|node| self.combine(node));
    }

    fn combine(&mut self, node: usize) {
        let first = self
            .aggregate
            .kind
            .combine(self.aggregate.kind.start(), self.nodes[2 * node]);
        self.nodes[node] = self.aggregate.kind.combine(first, self.nodes[2 * node + 1]);
    }
}
