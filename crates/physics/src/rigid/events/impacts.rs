//! Carries out an impact, and passes its blow on through all that touches.
//!
//! In each round, the contacts that close are bounced: together where they share a body. That may make others close,
//! which the next round takes. So a blow runs along a row of balls, and spreads evenly through a rack of them.

use super::blow::{Blow, Impacts};
use crate::impact::{COLLAPSE, MAX_TOGETHER};
use crate::rigid::graph::ContactGraph;
use crate::rigid::support::Islands;

/// In a large island, contacts collapse sooner, and are left to the support solver.
const COLLAPSE_IN_HEAP: f64 = 2.0;
/// One impact makes at most this many bounces.
const MAX_BOUNCES: usize = 50_000;
/// What the contacts of a cluster of up to this size still close by after the rounds is always taken away.
const SMALL_CLUSTER: usize = 12;

impl Impacts {
    /// `pair` has just closed.
    pub fn resolve(&mut self, graph: &mut ContactGraph, islands: &mut Islands, pair: usize) {
        self.movers.clear();
        self.parties.clear();
        self.points.clear();
        let mut impact = Blow {
            lists: self,
            graph,
            islands,
            first_pair: pair,
            assemblies: Vec::new(),
            round: 0,
            bounces: 0,
            meets_heap: false,
        };
        impact.spread();
        impact.finish();
    }
}

impl Blow<'_> {
    fn spread(&mut self) {
        let mut struck: Vec<usize> = self.graph.pairs[self.first_pair]
            .bodies
            .map(|body| self.load(body))
            .into();
        struck.retain(|&place| self.lists.movers.list[place].inverse_mass > 0.0);
        struck.iter().for_each(|&place| self.strike(place));
        let mut least_restitution: f64 = 1.0;
        let mut is_finished = true;
        while !struck.is_empty() {
            self.round += 1;
            let collapse = if self.meets_heap {
                COLLAPSE_IN_HEAP
            } else {
                COLLAPSE
            };
            if (self.round - 1) as f64 * (1.0 - least_restitution) > collapse
                || self.bounces > MAX_BOUNCES
            {
                struck.iter().for_each(|&place| self.survey(place));
                is_finished = false;
                break;
            }
            // All are found before any is bounced, or a blow could run ahead on one side.
            let groups: Vec<Vec<usize>> = std::mem::take(&mut struck)
                .into_iter()
                .map(|place| self.closing_group(place))
                .filter(|group| !group.is_empty())
                .collect();
            for part in groups.iter().flat_map(|group| group.chunks(MAX_TOGETHER)) {
                let closing = part.iter().filter(|&&index| self.is_closing(index));
                let restitution = closing
                    .map(|&index| self.lists.points[index].surface.restitution)
                    .fold(1.0, f64::min);
                least_restitution = least_restitution.min(restitution);
                self.bounce(part, restitution, &mut struck);
            }
        }
        let count = self.lists.points.len();
        if !self.meets_heap
            && count
                <= if is_finished {
                    SMALL_CLUSTER
                } else {
                    MAX_TOGETHER
                }
            && (0..count).any(|index| self.rate(index) < 0.0)
        {
            self.round = usize::MAX;
            self.bounce(&(0..count).collect::<Vec<_>>(), 0.0, &mut struck);
        }
    }

    /// The points that close and act on each other, from one body on. Taut ropes bear the blow with them.
    fn closing_group(&mut self, start: usize) -> Vec<usize> {
        let mut group = Vec::new();
        let mut has_closing = false;
        let mut waiting = vec![start];
        while let Some(place) = waiting.pop() {
            if self.lists.movers.list[place].inverse_mass == 0.0
                || std::mem::replace(&mut self.lists.parties[place].round, self.round) == self.round
            {
                continue;
            }
            self.survey(place);
            if let Some(assembly) = self.lists.parties[place].assembly {
                let places = &self.assemblies[assembly].1;
                if place == places[0] {
                    waiting.extend(places)
                } else {
                    waiting.push(places[0])
                }
            }
            for at in 0..self.lists.parties[place].points.len() {
                let index = self.lists.parties[place].points[at];
                let touching = &self.lists.points[index];
                if touching.round == self.round {
                    continue;
                }
                let is_closing = self.is_closing(index);
                let is_taut = self.graph.pairs[touching.pair].kind.is_link()
                    && self.rate(index) <= touching.resting_speed;
                if is_closing || is_taut {
                    has_closing |= is_closing;
                    waiting.extend(touching.impact.normal.movers);
                    group.push(index);
                    self.lists.points[index].round = self.round;
                }
            }
        }
        group.sort_unstable();
        group.retain(|_| has_closing);
        group
    }
}
