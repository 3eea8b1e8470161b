//! Joins the stages in memory: it loads a scene or a film, and gives its frames and its sound.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

mod animation;
pub mod arrays;
mod bundle;
mod frame_source;
pub mod hashing;
pub mod preview;
mod scene_frames;
mod seeker;
mod soundtrack;
pub mod trace;

pub use animation::{Animation, Worlds};
pub use bundle::{Inputs, Overrides};
pub use frame_source::{FrameSource, Listener};
pub use seeker::FrameSeeker;
pub use soundtrack::Lossy;
