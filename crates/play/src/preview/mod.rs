//! What a player needs to show any frame of a clip soon, in steps that a caller runs on threads or in turn.
//!
//! `motion` records the scene's motion, `lookahead` follows it through the clip, and a `playhead` draws any frame from
//! the checkpoints that this leaves. A `film` has no checkpoints, and draws a frame from the start of its shot.

mod checkpoints;
mod facts;
mod film;
mod inspection;
mod lookahead;
mod motion;
mod playhead;
mod progress;
mod run;
mod timeline;
mod trial;
mod viewer;

pub use facts::facts;
pub use film::{FilmLookAhead, FilmSound, FilmViewer};
pub use inspection::Pick;
pub use lookahead::LookAhead;
pub use motion::{Motion, MotionRecorder};
pub use progress::{Progress, Readiness};
pub use run::{Clock, Run};
pub use trial::{Trial, render_command};
pub use viewer::{Picture, Viewer};
