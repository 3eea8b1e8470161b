//! Finds how large the forces of each free-body diagram get, so that one scale serves the whole clip.

use std::sync::Arc;

use carom_base::error::Result;
use carom_model::{Copies, Drawing, DrawnShape, Facts, Group, Scene};

use crate::log::Record;
use crate::prepass_results::PrepassResults;
use crate::world::World;

/// In this share of the frames a force may be larger, as one is for a moment where a body comes to rest.
const EXCEPTIONS: f64 = 0.03;

/// The bodies of a diagram that has no scale of its own.
fn fitted_group(drawing: &Drawing) -> Option<Group> {
    match (&drawing.shape, drawing.copies) {
        (DrawnShape::Forces { scale: None, .. }, Copies::Members(group)) => Some(group),
        _ => None,
    }
}

pub fn needs_run(scene: &Scene) -> bool {
    scene
        .style
        .drawings
        .iter()
        .any(|drawing| fitted_group(drawing).is_some())
}

/// The force that has the longest arrow, in all the diagrams that have no scale of their own.
pub fn largest(
    scene: &Arc<Scene>,
    prepass_results: &Arc<PrepassResults>,
    frames: u32,
) -> Result<f64> {
    let groups: Vec<Group> = scene
        .style
        .drawings
        .iter()
        .filter_map(fitted_group)
        .collect();
    if groups.is_empty() {
        return Ok(0.0);
    }
    let mut world = World::new(scene, prepass_results, Record::default());
    let mut by_frame = Vec::new();
    for frame in 0..frames {
        world.advance_to_frame(frame)?;
        let state = world.state();
        let items = groups.iter().flat_map(|&group| state.members(group));
        let forces = items.flat_map(|item| state.forces_on(item));
        let largest = forces.map(|force| force.length()).fold(0.0, f64::max);
        by_frame.extend(Some(largest).filter(|&largest| largest > 0.0));
    }
    by_frame.sort_by(|a, b| b.total_cmp(a));
    let exceptions = (EXCEPTIONS * by_frame.len() as f64) as usize;
    Ok(by_frame.get(exceptions).copied().unwrap_or(0.0))
}
