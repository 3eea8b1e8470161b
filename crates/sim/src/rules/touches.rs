//! Rules on a touch. Pairs are tested at each hit between them, and on a clock for as long as they lie together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use carom_base::error::Result;
use carom_base::geom::Gap;
use carom_model::{Evaluator, Touch};
use carom_physics::{Contact, ContactKind, ContactTarget};

use super::effects::Deferred;
use super::firing::Rules;
use super::party::Party;
use super::touching::Pair;
use crate::spawn::{Births, nearby};
use crate::state::State;
use crate::timers::Timer;

/// Things touch within the first of these, and have parted beyond the second, px.
const TOUCHING: f64 = 0.1;
const PARTED: f64 = 0.5;
/// Hz.
const RATE: f64 = 200.0;

fn pair_of(state: &State, slot: usize, other: ContactTarget) -> Pair {
    match other {
        ContactTarget::Body(lower) if lower < slot => {
            pair_of(state, lower, ContactTarget::Body(slot))
        }
        _ => (state.population.id(slot), state.by_id(other)),
    }
}

/// `None` if either is gone.
fn slots_of(state: &State, (id, other): Pair) -> Option<(usize, ContactTarget)> {
    let other = match other {
        ContactTarget::Body(id) => ContactTarget::Body(state.population.slot_of(id)?),
        ContactTarget::Obstacle(index) if state.scenery().is_removed(index) => return None,
        _ => other,
    };
    Some((state.population.slot_of(id)?, other))
}

/// The contact of things that lie together.
fn resting_contact(state: &State, slot: usize, other: ContactTarget, gap: Gap) -> Contact {
    let (body, motion) = (state.population.body(slot), state.acting_motion(slot));
    let mut touch = Touch {
        point: motion.position - gap.normal * body.extent(-gap.normal, motion.angle),
        normal: gap.normal,
        before: [motion.velocity, Default::default()],
    };
    if let ContactTarget::Body(other) = other {
        let other_motion = state
            .acting_motion(other)
            .near(motion.position, state.wrap());
        touch.point = body
            .posed(&motion)
            .nearest(
                &state.population.body(other).posed(&other_motion),
                2.0 * PARTED,
            )
            .positions[0];
        touch.before[1] = other_motion.velocity;
    }
    touch.point = state.wrap().on_canvas(touch.point);
    Contact {
        time: state.time,
        kind: ContactKind::Hit,
        slot,
        other,
        speed: 0.0,
        touch,
    }
}

impl Rules {
    /// After the rules on that hit have acted.
    pub(super) fn touch_at_hit(
        &mut self,
        state: &mut State,
        births: &mut Births,
        contact: &Contact,
    ) -> Result<()> {
        let pair = pair_of(state, contact.slot, contact.other);
        if slots_of(state, pair).is_none() {
            return Ok(());
        }
        self.touches.hit.insert(pair);
        self.test_touch(state, births, pair, contact)
    }

    /// Tests all that touches now, and sets the timer again.
    pub fn tick_touches(&mut self, state: &mut State, births: &mut Births) -> Result<()> {
        state.set_timer_for_tick(RATE, Timer::Touches);
        let mut close: BTreeSet<Pair> = std::mem::take(&mut self.touches.hit);
        for slot in state.population.slots() {
            let table = state.population.body(slot).table_id();
            let is_for_it = |&index: &usize| {
                state.scene.rules[index]
                    .body
                    .is_none_or(|body| state.scene.unions.is_in(table, body))
            };
            if state.population.is_alive(slot) && self.touches.rules.iter().any(is_for_it) {
                let others = nearby::within(state, slot, PARTED);
                close.extend(
                    others
                        .into_iter()
                        .map(|(other, _)| pair_of(state, slot, other)),
                );
            }
        }
        let measured = |pair: Pair| {
            let (slot, other) = slots_of(state, pair)?;
            Some((pair, nearby::gap_to(state, slot, other, PARTED)))
                .filter(|(_, gap)| gap.distance <= PARTED)
        };
        let close: BTreeMap<Pair, Gap> = close.into_iter().filter_map(measured).collect();
        self.touches
            .holding
            .retain(|(pair, _)| close.contains_key(pair));
        for (pair, gap) in close {
            self.touches.hit.insert(pair);
            // A firing for an earlier pair may have removed either.
            if let Some((slot, other)) = slots_of(state, pair).filter(|_| gap.distance <= TOUCHING)
            {
                self.test_touch(
                    state,
                    births,
                    pair,
                    &resting_contact(state, slot, other, gap),
                )?;
            }
        }
        Ok(())
    }

    fn test_touch(
        &mut self,
        state: &mut State,
        births: &mut Births,
        pair: Pair,
        contact: &Contact,
    ) -> Result<()> {
        let scene = Arc::clone(&state.scene);
        let mut firings = Vec::new();
        let evaluator = Evaluator::new(&*state);
        for index in self.touches.rules.clone() {
            let mut runs = Vec::new();
            for party in Party::both(state, contact)
                .filter(|party| party.is_for(&scene.rules[index], &scene.unions))
            {
                runs.extend(self.test(&evaluator, index, party.trigger(contact))?);
            }
            if runs.is_empty() {
                self.touches.holding.remove(&(pair, index));
            }
            runs.retain(|run| self.is_ready(state, index, run.trigger.body));
            if !runs.is_empty() && self.touches.holding.insert((pair, index)) {
                firings.push((index, runs));
            }
        }
        drop(evaluator);
        let mut deferred = Deferred::default();
        for (index, runs) in firings {
            self.fire(state, births, index, &runs, &mut deferred)?;
        }
        self.finish(state, births, deferred)
    }
}
