//! The motion as numbers in the scene's units: bodies, events and formulas, frame by frame.

use carom_base::error::{Diagnostic, Result};
use carom_model::{Dimension, Facts, Property, Units};
use carom_physics::ContactTarget;
use carom_sim::{BodyState, Event, EventKind, Record, State, World};

use crate::animation::{Animation, Worlds};

/// The numbers that a trace has for a body, each with the name of its column.
pub const BODY_COLUMNS: [(&str, Property); 10] = [
    ("x", Property::X),
    ("y", Property::Y),
    ("vx", Property::Vx),
    ("vy", Property::Vy),
    ("radius", Property::Radius),
    ("mass", Property::Mass),
    ("angle", Property::Angle),
    ("spin", Property::Spin),
    ("kinetic", Property::Kinetic),
    ("potential", Property::Potential),
];

/// Adding zero turns −0 into 0.
pub fn value_of(state: &State, seen: &BodyState, property: Property) -> f64 {
    let value = state.property(seen.item, property);
    state.scene.units.to_scene(property.dimension(), value) + 0.0
}

#[derive(Clone, Debug)]
pub struct EventRow {
    /// The first that comes at or after it; `None` if it is before the clip, or its shot, begins.
    pub frame: Option<u32>,
    pub time: f64,
    pub kind: &'static str,
    pub id: Option<usize>,
    /// A body's id, a side or `obstacle:N`; or else empty.
    pub other: String,
    pub position: [f64; 2],
    pub speed: Option<f64>,
}

impl EventRow {
    fn new(frame: Option<u32>, event: &Event, units: &Units) -> EventRow {
        let position = units.pair_to_scene(Dimension::POINT, event.position);
        EventRow {
            frame,
            time: units.to_scene(Dimension::TIME, event.time),
            kind: match event.kind {
                EventKind::Hit => "hit",
                EventKind::Exit => "exit",
                EventKind::Spawn => "spawn",
                EventKind::Remove => "remove",
            },
            id: event.id,
            other: event.other.map_or_else(String::new, |other| match other {
                ContactTarget::Body(id) => id.to_string(),
                ContactTarget::Wall(side) => side.word().to_owned(),
                ContactTarget::Obstacle(index) => format!("obstacle:{index}"),
            }),
            position: [position.x + 0.0, position.y + 0.0],
            speed: event
                .speed
                .map(|speed| units.to_scene(Dimension::SPEED, speed)),
        }
    }
}

/// Goes forward through a clip.
pub struct Tracer<'a> {
    animation: &'a Animation,
    worlds: Worlds<'a>,
    /// If it reads the formulas of a film, which are its own and not those of a shot.
    film: Option<World>,
    keeps_events: bool,
    next: u32,
    /// Those that have not been taken, up to any failure.
    pub events: Vec<EventRow>,
}

impl<'a> Tracer<'a> {
    pub fn new(animation: &'a Animation, record: Record) -> Tracer<'a> {
        Tracer {
            animation,
            worlds: animation.worlds(record),
            film: None,
            keeps_events: record.events,
            next: 0,
            events: Vec::new(),
        }
    }

    /// For the answers to the queries that the scene was loaded with.
    pub fn for_formulas(animation: &'a Animation) -> Result<Tracer<'a>> {
        let prepass = animation.prepass()?;
        let is_film = animation.scene.is_film();
        Ok(Tracer {
            film: is_film.then(|| prepass.world(Record::default())),
            ..Tracer::new(animation, Record::default())
        })
    }

    /// The earliest frame that has to be run for `frame` to be reached.
    pub fn first_needed(&self, frame: u32) -> Result<u32> {
        let (_, shot) = self.animation.shot(self.animation.scene.shot_at(frame))?;
        Ok(if self.keeps_events { 0 } else { shot.start })
    }

    /// `frame` must be no earlier than the last.
    pub fn state_at(&mut self, frame: u32) -> Result<&State> {
        for passed in self.next.max(self.first_needed(frame)?)..=frame {
            let (world, own_frame) = match &mut self.film {
                Some(world) => (world, passed),
                None => self.worlds.open(passed)?,
            };
            let advanced = world.advance_to_frame(own_frame);
            for event in world.take_events() {
                let is_shown = own_frame > 0 || event.time >= world.state().time();
                let units = &world.state().scene.units;
                self.events
                    .push(EventRow::new(is_shown.then_some(passed), &event, units));
            }
            advanced?;
            self.next = passed + 1;
        }
        Ok(match &self.film {
            Some(world) => world.state(),
            None => self.worlds.open(frame)?.0.state(),
        })
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.worlds.warnings()
    }
}
