//! carom as its users meet it: through the library and the program. There is a module for each behaviour.

#![allow(
    clippy::disallowed_methods,
    reason = "expected values come from the platform's own mathematics"
)]

mod audio;
mod commands;
mod files;
mod language;
mod physics;
mod pictures;
mod project;
mod support;
