//! What lasts: contacts that rest, friction, joints and sleep.

mod assembly;
mod bounded;
mod contact;
mod integrator;
mod islands;
mod joints;
mod loading;
mod pinch;
mod sleep;
mod stiffness;

pub use islands::Islands;
