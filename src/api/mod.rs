//! The library's interface. Everything here is promised for good, so it is kept small.

mod event;
mod frame;
mod render;
mod scene;
mod state;

pub use event::Event;
pub use frame::Frame;
pub use render::Render;
pub use scene::Scene;
pub use state::{Body, State, Value};
