//! Gives the bodies that have just been born their parts.

use carom_base::error::Result;
use carom_model::{Item, Mount, Property, Template};

use super::pending::check;
use crate::log::EventKind;
use crate::state::State;

pub fn add_parts(state: &mut State) -> Result<()> {
    let scene = state.scene.clone();
    let owners = std::mem::take(&mut state.awaiting_parts);
    for (table, written) in scene.body_tables.iter().enumerate() {
        let Some((ownership, template)) = written.ownership.zip(scene.template(table)) else {
            continue;
        };
        let counts = [scene.body_tables[ownership.table].count, written.count];
        for &id in &owners {
            let Some(slot) = state.population.slot_of(id) else {
                continue;
            };
            let owner = state.population.body(slot);
            if owner.origin as usize == ownership.table {
                for index in ownership.parts_of(owner.index, counts) {
                    add_part(state, template, index, slot)?;
                }
            }
        }
    }
    Ok(())
}

fn add_part(state: &mut State, template: &Template, index: u64, owner_slot: usize) -> Result<()> {
    let resolver = template.resolver(index, state.population.next_id(), state);
    resolver.preset(Property::Owner, Item::Body(owner_slot).to_number());
    let vars = resolver.vars();
    let mut part = template.body(&resolver);
    let position = template.written_position(&resolver, 0).unwrap_or_default();
    check(state, &resolver)?;
    drop(resolver);

    let owner = state.population.body(owner_slot);
    let mount = Mount {
        owner: state.population.id(owner_slot),
        offset: owner.shape.origin() + position,
        angle: part.start.angle,
    };
    part.start = mount.motion(&state.acting_motion(owner_slot));
    part.acceleration = owner.acceleration;
    part.mount = Some(Box::new(mount));
    if part.passes {
        (
            part.mass,
            part.mass_follows_size,
            part.is_fixed,
            part.rotates,
        ) = (0.0, false, true, false);
    }
    let is_solid = !part.passes;
    let slot = state.add(part, &vars);
    if is_solid {
        state.weld([Some(owner_slot), Some(slot)], None);
    }
    if state.time > 0.0 {
        state.log_event(EventKind::Spawn, slot, None, None);
    }
    Ok(())
}
