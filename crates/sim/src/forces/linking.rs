//! Makes the links of bodies that are born, and brings linked bodies to where their joints reach.

use std::collections::BTreeSet;

use carom_base::error::{Diagnostic, Result};
use carom_base::geom::{Vec2, vec2};
use carom_model::{Item, LinkEnd, LinkKind, Motion};
use carom_physics::{End, Link, Misfit, Placed, links};

use super::complaints;
use super::mechanisms::LinkKeys;
use crate::state::{Mechanics, State};

/// A rod or a rope is at least this long, px.
const LEAST_LENGTH: f64 = 0.01;
/// The user is told of a body that is moved further than this to fit its links, px.
const NOTICEABLE: f64 = 1.0;

/// The links that begin because the bodies in `born` are there.
pub fn new_links(state: &State, born: &[(u32, u32)]) -> Result<Vec<Link>> {
    let mechanics = &state.mechanics;
    let mut links = Vec::new();
    for (table, written) in state.scene.physics.links.iter().enumerate() {
        let mut candidates = BTreeSet::new();
        for &body in born {
            candidates.extend(links_of(
                body,
                [&written.ends[0], &written.ends[1]],
                mechanics,
            ));
            candidates.extend(links_of(
                body,
                [&written.ends[1], &written.ends[0]],
                mechanics,
            ));
        }
        for index in candidates {
            let bodies = written.ends.each_ref().map(|end| end.body(index));
            let slots = bodies.map(|body| mechanics.linkable.get(&body?).copied());
            let are_alive = (0..2).all(|end| bodies[end].is_some() == slots[end].is_some());
            if are_alive && slots[0] != slots[1] {
                links.push(make(
                    state,
                    mechanics.next_link + links.len(),
                    table,
                    index,
                    slots,
                )?);
            }
        }
    }
    Ok(links)
}

/// The numbers of the links that may have `body` at the first of `ends`.
fn links_of(body: (u32, u32), ends: [&LinkEnd; 2], mechanics: &Mechanics) -> Vec<u32> {
    match (ends[0], ends[1]) {
        (&LinkEnd::Each { table, offset }, _) if table == body.0 => {
            body.1.checked_sub(offset).into_iter().collect()
        }
        (&LinkEnd::One { table, index }, other) if (table, index) == body => match *other {
            LinkEnd::Each { table, .. } => mechanics
                .linkable
                .range((table, 0)..=(table, u32::MAX))
                .map(|(key, _)| key.1)
                .collect(),
            _ => vec![0],
        },
        _ => Vec::new(),
    }
}

fn make(
    state: &State,
    id: usize,
    table: usize,
    index: u32,
    slots: [Option<usize>; 2],
) -> Result<Link> {
    let written = &state.scene.physics.links[table];
    let item = slots[written.own_end].map_or(Item::None, Item::Body);
    let keys = LinkKeys {
        state,
        table,
        index,
        item,
    };
    let end = |end: usize| -> Result<End> {
        let (pair, names) = match &written.ends[end] {
            LinkEnd::Point(pair) => (pair, ["point.x", "point.y"]),
            _ => (
                &written.at[end],
                [["from_at.x", "from_at.y"], ["to_at.x", "to_at.y"]][end],
            ),
        };
        let origin = slots[end].map_or(Vec2::ZERO, |slot| {
            state.population.body(slot).shape.origin()
        });
        Ok(End {
            slot: slots[end],
            at: origin + vec2(keys.get(names[0], &pair[0])?, keys.get(names[1], &pair[1])?),
        })
    };
    let mut link = Link {
        id,
        table: Some(table),
        index,
        kind: written.kind,
        ends: [end(0)?, end(1)?],
        // What is there at the start is linked as it is written.
        laps_apart: if state.time > 0.0 {
            state.laps_apart(slots)
        } else {
            Vec2::ZERO
        },
        length: 0.0,
        stiffness: keys.get("stiffness", &written.stiffness)?,
        damping: keys.get("damping", &written.damping)?,
        breaks: written
            .breaks
            .as_ref()
            .map_or(Ok(f64::INFINITY), |value| keys.get("breaks", value))?,
        mechanism: None,
    };
    keys.add_mechanism(&mut link)?;
    link.length = match &written.length {
        _ if link.kind.is_bearing() => 0.0,
        Some(length) => keys.get("length", length)?,
        None => state.link_length(&link),
    };
    if link.reeving().is_some() && state.link_length(&link) > link.length + NOTICEABLE {
        let what = format!(
            "is {} long, but its way round the pulleys is {}",
            state.scene.units.spell_length(link.length),
            state.scene.units.spell_length(state.link_length(&link))
        );
        return Err(complaints::error(
            state,
            complaints::source(state, &link, &what),
            "raise its `length`, or remove that",
        ));
    }
    if matches!(link.kind, LinkKind::Rod | LinkKind::Rope) && link.length < LEAST_LENGTH {
        let hint = "move its ends apart, give it a `length`, or write `kind = \"hinge\"`";
        return Err(complaints::error(
            state,
            complaints::source(state, &link, "has no length"),
            hint,
        ));
    }
    Ok(link)
}

/// Fits the groups of `joints` that have a joint from the id `first_new` on, or a body that is `displaced`.
pub fn fit_groups(
    state: &mut State,
    joints: &mut [Link],
    first_new: usize,
    displaced: &BTreeSet<usize>,
) -> Result<()> {
    let needs_fitting =
        |joint: &Link| joint.id >= first_new || joint.slots().any(|slot| displaced.contains(&slot));
    if !joints.iter().any(needs_fitting) {
        return Ok(());
    }
    for places in links::groups(joints, |slot| state.population.body(slot).is_fixed) {
        let group: Vec<Link> = places
            .iter()
            .map(|&place| {
                joints[place]
                    .at(state.scenery(), state.acting_time())
                    .into_owned()
            })
            .collect();
        if group.iter().any(needs_fitting) {
            fit_group(state, &group, first_new)?;
        }
    }
    // Joints that repeat each other, such as both diagonals of a square, must agree to the last digit.
    for joint in joints.iter_mut().filter(|joint| joint.id >= first_new) {
        let is_held = joint
            .slots()
            .any(|slot| !state.population.body(slot).is_fixed);
        joint.length = match joint.kind {
            LinkKind::Rod if is_held => state.link_length(joint),
            LinkKind::Rope if is_held => state.link_length(joint).max(joint.length),
            _ => joint.length,
        };
    }
    Ok(())
}

fn fit_group(state: &mut State, group: &[Link], first_new: usize) -> Result<()> {
    let slots: BTreeSet<usize> = group.iter().flat_map(Link::slots).collect();
    let placed = |slot: usize| {
        let body = state.population.body(slot);
        (!body.is_fixed).then(|| Placed {
            slot,
            motion: state.acting_motion(slot),
            turning: body.mass * body.inverse_inertia(),
        })
    };
    let mut bodies: Vec<Placed> = slots.into_iter().filter_map(placed).collect();
    match links::fit(group, &mut bodies, &|slot| state.acting_motion(slot)) {
        Ok(()) => {}
        Err(Misfit::Apart(place, excess)) => {
            let what = format!(
                "cannot be met: it and the links that it joins are {} out",
                state.scene.units.spell_length(excess)
            );
            let hint = if group[place].kind == LinkKind::Hinge {
                "no place for the bodies suits them all: check each hinge's `from_at` and `to_at`, those at fixed points too"
            } else {
                "no place for the bodies suits them all: change a `length`, or move a fixed end"
            };
            return Err(complaints::error(
                state,
                complaints::source(state, &group[place], &what),
                hint,
            ));
        }
        Err(Misfit::Tangled) => {
            let message =
                complaints::source(state, &group[0], "is among too many links to be fitted");
            return Err(complaints::error(
                state,
                message,
                "place the bodies where the links fit, and remove `length`",
            ));
        }
    }
    let shift =
        |body: &Placed| (body.motion.position - state.acting_motion(body.slot).position).length();
    let furthest = bodies.iter().map(shift).fold(0.0, f64::max);
    if furthest > NOTICEABLE && state.mechanics.warning.is_none() {
        state.mechanics.warning = misfit_warning(state, group, first_new, furthest);
    }
    for Placed { slot, motion, .. } in bodies {
        let present: Motion = state.acting_motion(slot);
        if (motion.position, motion.angle) != (present.position, present.angle) {
            state.update(slot, state.population.body(slot).clone(), motion);
        }
    }
    Ok(())
}

/// Names the new joint that is furthest out.
fn misfit_warning(
    state: &State,
    group: &[Link],
    first_new: usize,
    shift: f64,
) -> Option<Diagnostic> {
    let misfit = |joint: &Link| match state.link_length(joint) - joint.length {
        excess if joint.kind == LinkKind::Rope => excess,
        excess => excess.abs(),
    };
    let new_joints = group.iter().filter(|joint| joint.id >= first_new);
    let joint = new_joints.max_by(|a, b| misfit(a).total_cmp(&misfit(b)))?;
    let apart = state.scene.units.spell_length(state.link_length(joint));
    let (what, hint) = if joint.kind == LinkKind::Hinge {
        (
            format!("has its ends {apart} apart"),
            "`from_at` and `to_at` say where on each body the hinge is; place the bodies so that those points meet",
        )
    } else {
        (
            format!(
                "is {} long, but its ends are {apart} apart",
                state.scene.units.spell_length(joint.length)
            ),
            "place the bodies at that distance, or remove `length`",
        )
    };
    let what = format!(
        "{what}, so bodies were moved by up to {}",
        state.scene.units.spell_length(shift)
    );
    Some(Diagnostic::warning(complaints::source(state, joint, &what)).hint(hint))
}
