//! Which items a rule on a condition has to be tested for. Testing them all at every event would be slow, and would
//! make a take depend on which events are watched.

use std::collections::BTreeSet;
use std::sync::Arc;

use carom_base::formula::Expr;
use carom_model::{
    Aggregate, AggregateKind, Evaluator, Facts, Formula, Item, Property, Quantity, Reads, Subject,
    Term,
};

use crate::state::{Change, State};
use crate::timers::ItemId;

/// A condition that reads the motion of other items is tested at every bounce, as long as that goes through no more
/// than this many.
const FEW_ITEMS: u64 = 64;

#[derive(Clone)]
pub struct Condition {
    /// The index of its rule.
    pub index: usize,
    reads: Reads,
    /// The parts of it that are the same for all items and that only events change, with the bits of their last values.
    shared: Vec<(Term, Option<u64>)>,
    is_untested: bool,
    /// A shared part reads a mean, which nearly every event changes.
    reads_mean: bool,
    /// Whether a change of that has had all items tested since the last tick.
    is_tested_since_tick: bool,
    /// Its totals that read only the motion and vars of each member.
    pub totals_of_motion: Vec<Arc<Aggregate>>,
    /// The items for which the condition was true when last tested.
    pub holding: BTreeSet<ItemId>,
}

fn is_shared(reads: &Reads) -> bool {
    reads.own.is_empty() && !reads.rule && !reads.random && !reads.is_continuous()
}

/// The largest ones.
fn shared_parts(term: &Term) -> Vec<Term> {
    let reads = Reads::of(term);
    if !reads.scene {
        return Vec::new();
    }
    if is_shared(&reads) {
        return vec![term.clone()];
    }
    match term {
        Expr::Chain(first, rest) => {
            // In `hits > 9 and hp < 1`, the first two operands are one part.
            let length = rest
                .iter()
                .take_while(|(_, operand)| is_shared(&Reads::of(operand)))
                .count();
            let (start, length) = if is_shared(&Reads::of(first)) {
                (Expr::Chain(first.clone(), rest[..length].to_vec()), length)
            } else {
                ((**first).clone(), 0)
            };
            let later = rest[length..]
                .iter()
                .flat_map(|(_, operand)| shared_parts(operand));
            shared_parts(&start).into_iter().chain(later).collect()
        }
        Expr::Name(quantity) => quantity
            .terms()
            .into_iter()
            .flat_map(shared_parts)
            .collect(),
        _ => term.operands().into_iter().flat_map(shared_parts).collect(),
    }
}

/// Without those that lie inside others.
fn aggregates(term: &Term) -> Vec<Arc<Aggregate>> {
    match term {
        Expr::Name(Quantity::Aggregate(aggregate)) => vec![aggregate.clone()],
        Expr::Name(quantity) => quantity.terms().into_iter().flat_map(aggregates).collect(),
        _ => term.operands().into_iter().flat_map(aggregates).collect(),
    }
}

fn is_total_of_motion(aggregate: &Arc<Aggregate>) -> bool {
    let inner = Reads::of(&aggregate.inner);
    let is_total = !matches!(aggregate.kind, AggregateKind::Best(_) | AggregateKind::Rank);
    // A body's potential energy changes with gravity, and with other bodies.
    let reads_others =
        inner.scene || aggregate.reads_rule || inner.own.contains(&Property::Potential);
    is_total && !aggregate.is_running && !reads_others
}

impl Condition {
    pub fn new(index: usize, formula: &Formula) -> Condition {
        let shared = shared_parts(&formula.term)
            .into_iter()
            .map(|part| (part, None))
            .collect();
        let mut totals_of_motion = aggregates(&formula.term);
        let is_running_mean =
            |total: &Arc<Aggregate>| total.is_running && matches!(total.kind, AggregateKind::Mean);
        let reads_mean = totals_of_motion.iter().any(is_running_mean);
        totals_of_motion.retain(is_total_of_motion);
        Condition {
            reads_mean,
            is_tested_since_tick: false,
            totals_of_motion,
            index,
            reads: formula.reads.clone(),
            shared,
            is_untested: true,
            holding: BTreeSet::new(),
        }
    }

    /// Whether it has to be tested between events too.
    pub fn needs_ticks(&self) -> bool {
        self.reads.is_continuous() || self.reads_mean
    }

    /// The items for which the condition may have changed, in order of id; for the scene, [`Item::None`].
    pub fn items_to_test(&mut self, state: &State, changes: &[Change], is_tick: bool) -> Vec<Item> {
        if state.firings[self.index].count >= state.scene.rules[self.index].times {
            return Vec::new();
        }
        let has_moved = || {
            changes
                .iter()
                .any(|change| !matches!(change, Change::Var(..)))
        };
        self.is_tested_since_tick &= !is_tick;
        // Among many items, further changes of a mean wait for the next tick.
        let can_wait = self.reads_mean && self.is_tested_since_tick && self.cost(state) > FEW_ITEMS;
        let mut concerns_all = !can_wait && self.have_shared_parts_changed(state);
        self.is_tested_since_tick |= concerns_all;
        concerns_all |=
            std::mem::take(&mut self.is_untested) || (is_tick && self.reads.is_continuous());
        concerns_all |= self.reads.other_motion && has_moved() && self.cost(state) <= FEW_ITEMS;
        match state.scene.rules[self.index].body {
            None if concerns_all => vec![Item::None],
            None => Vec::new(),
            table if concerns_all => state.members(table),
            table => {
                let mut items: Vec<Item> = changes
                    .iter()
                    .filter_map(|&change| self.concerned(change))
                    .collect();
                items.retain(|&item| state.is_present(item) && state.is_member(item, table));
                items.sort_unstable();
                items.dedup();
                items
            }
        }
    }

    /// It is tested for all again, though its shared parts end up as they were.
    pub fn forget_shared_values(&mut self) {
        self.is_untested = true;
    }

    /// It no longer holds for `item`.
    pub fn release(&mut self, state: &State, item: Item) {
        self.holding.remove(&state.id_of(item));
        self.is_untested |= self.have_shared_parts_changed(state);
    }

    fn have_shared_parts_changed(&mut self, state: &State) -> bool {
        let evaluator = Evaluator::new(state);
        let mut has_changed = false;
        for (part, last) in &mut self.shared {
            let value = evaluator
                .term(part, state.seed(), Subject::default())
                .to_bits();
            has_changed |= last.replace(value) != Some(value);
        }
        has_changed
    }

    /// The items that testing it for all goes through.
    fn cost(&self, state: &State) -> u64 {
        let scanned: u64 = self
            .reads
            .scanned
            .iter()
            .map(|&group| state.tally(group).count)
            .sum();
        scanned
            + state.scene.rules[self.index]
                .body
                .map_or(0, |table| state.tally(Some(table)).count)
    }

    /// The item for which a change may have turned it.
    fn concerned(&self, change: Change) -> Option<Item> {
        let reads = &self.reads;
        let is_moved =
            |property: &Property| !property.is_lifelong() && !matches!(property, Property::Var(_));
        match change {
            Change::Born(item) | Change::Joined(item) => Some(item),
            Change::Var(item, var) if reads.rule || reads.own.contains(&Property::Var(var)) => {
                Some(item)
            }
            Change::Moved(item) if reads.rule || reads.own.iter().any(is_moved) => Some(item),
            _ => None,
        }
    }
}
