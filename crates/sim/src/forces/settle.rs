//! After births, removals and rules: brings the links, and what the solver knows of the loads, up to date.

use std::collections::BTreeSet;

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_model::{Evaluator, Subject};
use carom_physics::{Drive, JointFault, Link};

use super::{complaints, fields, linking, springs};
use crate::state::State;
use crate::timers::ItemId;

pub fn settle(state: &mut State) -> Result<()> {
    if state.mechanics.pending.is_empty() {
        return Ok(());
    }
    let born = std::mem::take(&mut state.mechanics.pending.born);
    let new_links = linking::new_links(state, &born)?;
    let mechanics = &state.mechanics;
    let has_changed_link = mechanics
        .pending
        .changed
        .iter()
        .any(|&slot| mechanics.loads[slot].has_link);
    let is_relinked = !new_links.is_empty() || mechanics.pending.needs_joining;
    if is_relinked {
        relink(state, new_links)?;
    }
    if is_relinked || has_changed_link {
        state.mechanics.clock.least_halvings = springs::halvings_needed(state)?;
    }
    if state.mechanics.kicks == 0 {
        update_strengths(state)?;
    }
    drive_changed(state)?;
    state.mechanics.pending = Default::default();
    state.mechanics.potentials.take();
    follow_joints(state)
}

fn relink(state: &mut State, new_links: Vec<Link>) -> Result<()> {
    state.release_joints();
    follow_joints(state)?;
    let first_new = state.mechanics.next_link;
    let mechanics = &mut state.mechanics;
    mechanics.next_link += new_links.len();
    mechanics
        .pending
        .changed
        .extend(new_links.iter().flat_map(Link::slots));
    mechanics
        .links
        .retain(|link| link.slots().all(|slot| state.population.is_alive(slot)));
    mechanics.links.extend(new_links);
    note_linked_bodies(state);

    let displaced: BTreeSet<usize> = state.mechanics.pending.displaced.iter().copied().collect();
    let mut joints: Vec<Link> = state
        .mechanics
        .links
        .iter()
        .filter(|link| link.is_joint())
        .cloned()
        .collect();
    linking::fit_groups(state, &mut joints, first_new, &displaced)?;
    let fitted = state
        .mechanics
        .links
        .iter_mut()
        .filter(|link| link.is_joint());
    fitted
        .zip(&joints)
        .for_each(|(link, joint)| link.length = joint.length);
    state.solver.set_joints(&joints, state.time);
    Ok(())
}

fn note_linked_bodies(state: &mut State) {
    let mechanics = &mut state.mechanics;
    for load in &mut mechanics.loads {
        load.has_link = false;
        load.has_joint = false;
        load.is_tethered = false;
    }
    let links = std::mem::take(&mut mechanics.links);
    for link in &links {
        link.slots()
            .for_each(|slot| mechanics.note_link(slot, link));
    }
    mechanics.links = links;
}

/// `ids` are those of links that have snapped.
pub fn remove_links(state: &mut State, ids: &BTreeSet<usize>) {
    if !ids.is_empty() {
        state.mechanics.links.retain(|link| !ids.contains(&link.id));
        note_linked_bodies(state);
    }
}

/// Learns which joints have snapped, and whether the solver could hold the rest.
pub fn follow_joints(state: &mut State) -> Result<()> {
    let report = state.solver.take_joint_report();
    if let Some((id, fault)) = report.fault
        && let Some(link) = state.mechanics.links.iter().find(|link| link.id == id)
    {
        let (what, hint) = match fault {
            JointFault::Tangled => (
                "is among too many rods and ropes that pull on each other",
                "write `solver = \"rigid\"` in [world], or use springs".to_owned(),
            ),
            JointFault::Strained => (
                "is pulled or turned too hard to follow",
                complaints::precision_hint(
                    state,
                    8.0,
                    "lower the speeds, bring the linked bodies' `mass` closer, or give it a `breaks`",
                ),
            ),
        };
        return Err(complaints::error(
            state,
            complaints::source(state, link, what),
            hint,
        ));
    }
    remove_links(state, &report.broken);
    Ok(())
}

pub fn update_strengths(state: &mut State) -> Result<()> {
    for (index, force) in state.scene.physics.forces.iter().enumerate() {
        if let Some(attraction) = &force.attraction {
            let strength =
                Evaluator::new(&*state).checked(&attraction.strength, Subject::default());
            state.mechanics.strengths[index] =
                strength.map_err(|fault| state.failure(&fault, ItemId::Scene))?;
        }
    }
    Ok(())
}

/// A field may depend on what has changed. Springs and attraction wait for the next kick.
fn drive_changed(state: &mut State) -> Result<()> {
    let mut slots = std::mem::take(&mut state.mechanics.pending.changed);
    slots.sort_unstable();
    slots.dedup();
    slots.retain(|&slot| {
        let body = state.population.body(slot);
        let load = &state.mechanics.loads[slot];
        let feels_force = state
            .scene
            .physics
            .forces
            .iter()
            .any(|force| force.moves(body.table_id()));
        state.population.is_alive(slot)
            && !body.is_fixed
            && (load.place.is_some() || load.has_link || feels_force)
    });
    let evaluator = Evaluator::new(&*state);
    let field_of = |&slot: &usize| {
        fields::acceleration(
            &evaluator,
            slot,
            state.acting_motion(slot).velocity,
            state.mechanics.kicks,
        )
    };
    let accelerations: Vec<Vec2> = slots.iter().map(field_of).collect::<Result<_>>()?;
    drop(evaluator);

    let since = state.acting_time();
    let mechanics = &mut state.mechanics;
    let mut drives = Vec::new();
    for (slot, field) in slots.into_iter().zip(accelerations) {
        let load = &mut mechanics.loads[slot];
        if load.place.is_none() {
            load.place = Some(mechanics.driven.len());
            mechanics.driven.push(slot);
        }
        load.field = field;
        load.since = since;
        let acceleration = state.population.body(slot).acceleration + field + load.pull;
        drives.push(Drive {
            slot,
            acceleration,
            turning: load.turning,
            velocity_change: Vec2::ZERO,
            spin_change: 0.0,
        });
    }
    state.solver.drive(&drives, state.time);
    Ok(())
}
