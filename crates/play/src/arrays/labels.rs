//! Runs through a clip for all of its arrays but the frames.

use carom_base::error::{Diagnostic, Result};
use carom_model::Property;
use carom_render::Silhouettes;
use carom_sim::Record;

use super::kind::ArrayKind;
use crate::frame_source::FrameSource;
use crate::trace::{EventRow, Tracer, value_of};

const STATE: [Property; 6] = [
    Property::X,
    Property::Y,
    Property::Vx,
    Property::Vy,
    Property::Angle,
    Property::Spin,
];

/// A body in a frame in which it is alive.
pub struct BodyLabel {
    /// The place of that frame among those that were asked for.
    pub place: usize,
    pub id: usize,
    /// Left, top, right and bottom, in pixels of the picture.
    pub bounds: [f32; 4],
    /// x, y, vx, vy, angle and spin in the scene's units, and then 1 for being alive.
    pub state: [f64; 7],
}

#[derive(Default)]
pub struct Labels {
    /// By frame, and then by id.
    pub bodies: Vec<BodyLabel>,
    /// From time 0 to the last frame.
    pub events: Vec<EventRow>,
    pub warnings: Vec<Diagnostic>,
}

impl Labels {
    /// One more than the highest id of a body, here or in an event.
    pub fn body_count(&self) -> usize {
        let in_events = self
            .events
            .iter()
            .flat_map(|event| [event.id, event.other.parse().ok()])
            .flatten();
        let ids = self.bodies.iter().map(|body| body.id).chain(in_events);
        ids.max().map_or(0, |id| id + 1)
    }
}

/// `frames` must be in order. If any of `kinds` needs silhouettes, `paint` is given the place of each frame, its silhouettes,
/// and for flow those of the frame after it. `has_room` is asked about the labels so far, and ends the run with its error.
pub fn label(
    source: FrameSource,
    frames: &[u32],
    kinds: &[ArrayKind],
    mut paint: impl FnMut(usize, &Silhouettes, Option<&Silhouettes>) -> Result<()>,
    mut has_room: impl FnMut(&Labels, &[EventRow]) -> Result<()>,
) -> Result<Labels> {
    let needs_silhouettes = kinds.iter().any(|kind| kind.needs_silhouettes());
    let needs_bodies = kinds.contains(&ArrayKind::Boxes) || kinds.contains(&ArrayKind::States);
    let record = Record {
        events: kinds.contains(&ArrayKind::Events),
        // A camera is one of the visuals.
        visuals: needs_silhouettes,
        ..Record::default()
    };
    let mut tracer = Tracer::new(source.animation, record);
    let mut labels = Labels::default();
    for (place, &frame) in frames.iter().enumerate() {
        let state = tracer.state_at(frame)?;
        let silhouettes = needs_silhouettes.then(|| Silhouettes::new(state, source.view));
        for (index, seen) in state.bodies().enumerate().take_while(|_| needs_bodies) {
            let bounds = silhouettes.as_ref().map(|all| all.bodies[index].bounds());
            let [x, y, vx, vy, angle, spin] =
                STATE.map(|property| value_of(state, &seen, property));
            labels.bodies.push(BodyLabel {
                place,
                id: seen.id,
                bounds: bounds.map_or([0.0; 4], |area| {
                    [area.min.x, area.min.y, area.max.x, area.max.y].map(|edge| edge as f32)
                }),
                state: [x, y, vx, vy, angle, spin, 1.0],
            });
        }
        if let Some(silhouettes) = &silhouettes {
            let next = match kinds.contains(&ArrayKind::Flow) {
                true => Some(Silhouettes::new(tracer.state_at(frame + 1)?, source.view)),
                false => None,
            };
            paint(place, silhouettes, next.as_ref())?;
        }
        has_room(&labels, &tracer.events)?;
    }
    labels.warnings = tracer.warnings();
    labels.events = tracer.events;
    labels
        .events
        .retain(|event| event.frame.as_ref() <= frames.last());
    Ok(labels)
}
