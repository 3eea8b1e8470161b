//! A clip as arrays, for data sets: its frames, and labels that say where the bodies are and how they move.

mod batch;
mod events;
mod kind;
mod labels;

pub use batch::{Batch, Pictures, Shape};
pub use events::{EVENT_FIELDS, pack_event};
pub use kind::ArrayKind;
pub use labels::{BodyLabel, Labels, label};
