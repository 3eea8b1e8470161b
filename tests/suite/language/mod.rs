//! What a scene can say: its values, formulas and rules, and what is said of mistakes.

mod actions;
mod clock;
mod controls;
mod data;
mod formulas;
mod includes;
mod messages;
mod named;
mod placing;
mod rules;
mod scenes;
mod triggers;
mod twins;
mod units;
mod used_parts;
