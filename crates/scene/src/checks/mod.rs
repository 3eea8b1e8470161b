//! What can be checked only once all tables are read.

pub mod composed;
pub mod outlook;
pub mod whole_scene;
pub mod wrapping;
