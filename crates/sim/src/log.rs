//! What a run keeps for its caller. None of it affects the motion.

use carom_base::geom::Vec2;
use carom_media::audio::Level;
use carom_physics::ContactTarget;

/// What to keep for the caller.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub events: bool,
    /// Records only births, removals and the hits that deflect. Hits that do not can be very many.
    pub is_brief: bool,
    pub cues: bool,
    /// How many hits there have been.
    pub hits: bool,
    /// What only the camera, drawings, sparks and charts need.
    pub visuals: bool,
    /// Where each body was born or removed.
    pub positions: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    /// `None` where an obstacle goes by itself.
    pub id: Option<usize>,
    pub other: Option<ContactTarget>,
    pub position: Vec2,
    pub speed: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Hit,
    Exit,
    Spawn,
    Remove,
}

/// A sound to play.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    /// When the sound begins, in seconds of the clip.
    pub seconds: f64,
    /// The index of the rule that plays it.
    pub rule: usize,
    /// Which of that rule's sounds, or which step of its tune.
    pub choice: usize,
    pub level: Level,
}

#[derive(Clone, Default)]
pub struct Log {
    pub record: Record,
    pub events: Vec<Event>,
    pub cues: Vec<Cue>,
    pub hits: u64,
    /// By id: where the body was removed, or else where it was born.
    pub positions: Vec<Vec2>,
}
