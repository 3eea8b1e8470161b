//! Links and forces, written once above the solvers. A solver only holds the joints and takes the kicks.

pub mod attraction;
mod complaints;
mod fields;
mod kick;
mod linking;
mod mechanisms;
mod pairs;
mod potential;
mod settle;
mod springs;

pub use kick::kick;
pub use mechanisms::{plan_mechanisms, update_motors, update_ropes};
pub use settle::settle;
