//! Turns a short TOML scene into an animation of bouncing, colliding balls, with the same pixels on every machine.
//!
//! ```
//! let scene: carom::Scene = r#"
//!     [time]
//!     frames = 10
//!
//!     [[ball]]
//!     position = [100, 100]
//!     velocity = [50, 0]
//!     color = "red"
//! "#.parse()?;
//!
//! for state in scene.states() {
//!     let state = state?;
//!     assert_eq!(state.bodies()[0].position(), [100.0 + 50.0 * state.time(), 100.0]);
//! }
//! for frame in scene.frames() {
//!     assert_eq!(frame?.rgba().len(), 600 * 400 * 4);
//! }
//! # Ok::<(), carom::Error>(())
//! ```
//!
//! [`Render`] writes files, and [`golden::assert_scene`] guards a scene in a test. The scene format is described in
//! the package's `docs/scenes.md`. With `default-features = false` the command line is left out.

#![warn(missing_docs)]
// Some of what the layers offer is used only by the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod compose;
mod disk;
pub mod golden;
mod pages;
mod pipeline;
#[cfg(feature = "cli")]
mod preview;
mod sinks;

pub use api::{Body, Event, Frame, Render, Scene, State, Value};
pub use carom_base::error::{Error, ErrorKind};

/// The `carom` program. Not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;

/// For the Python module. Not part of the library's interface.
#[doc(hidden)]
pub use disk::Disk as __Disk;
