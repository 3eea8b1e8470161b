//! `[[rule]]`.

mod actions;
mod burst;
mod notes;
mod settings;
mod sound;
pub mod trigger;

pub use actions::RuleKeys;
pub use actions::action_names;
pub use trigger::WrittenRule;
