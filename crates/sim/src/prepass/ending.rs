//! What a scene's queries give at its last frame.

use std::sync::Arc;

use carom_base::error::Result;
use carom_model::{LivePaint, Rule, Scene};

use super::prepass::Prepass;
use crate::log::Record;
use crate::view::Answer;
use crate::world::World;

/// In one run, where a render takes two. `None` if it is given up.
pub fn last_answers(
    scene: &Arc<Scene>,
    is_given_up: impl Fn() -> bool,
) -> Result<Option<Vec<Answer>>> {
    let clock = scene.clock;
    let has_pictures = scene
        .style
        .paints
        .iter()
        .any(|paint| matches!(paint, LivePaint::Picture { .. }));
    let prepass = has_pictures
        .then(|| Prepass::new(scene, None))
        .transpose()?;
    let mut world = match &prepass {
        Some(prepass) => prepass.world(Record::default()),
        None => World::simulated(scene, Record::default()),
    };
    // After a short `stop`, a frame turns out to have been the last only when the world has moved on.
    let can_stop_short = scene.rules.iter().filter_map(Rule::stop).any(|delay| {
        delay
            .constant()
            .is_none_or(|delay| delay <= 2.0 * clock.time(1.0) * scene.pacing.top_speed())
    });
    let mut answers = Vec::new();
    for frame in 0..clock.frames {
        if is_given_up() {
            return Ok(None);
        }
        world.advance_to_frame(frame)?;
        if frame > 0 && world.has_ended() {
            break;
        }
        if can_stop_short || world.end().is_some() || frame + 1 == clock.frames {
            answers = world.state().answers();
        }
    }
    Ok(Some(answers))
}
