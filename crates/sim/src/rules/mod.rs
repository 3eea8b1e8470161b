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
mod touches;

pub use firing::Rules;
pub use motion::retry_growth;
