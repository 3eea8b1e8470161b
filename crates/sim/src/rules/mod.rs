//! Runs the scene's rules, whichever solver found the contact.

mod conditions;
mod contacts;
mod cues;
mod effects;
mod firing;
mod joining;
mod marks;
mod memory;
mod motion;
mod party;
mod passing;
mod schedules;
mod settle;
mod swelling;
mod touches;
mod touching;
mod uniting;

pub use firing::Rules;
pub use motion::retry_growth;
pub use swelling::swell;
