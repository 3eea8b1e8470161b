//! Rules, and the sounds that they play.

mod rule;
mod sound;

pub use rule::{
    Assignment, ItemAction, Partner, Role, Rule, SceneAction, Schedule, Setting, Shatter, Spawn,
    Target, Trigger,
};
pub use sound::{Backing, Instrument, Mastering, Music, Play, RecordedNote, Sound};
