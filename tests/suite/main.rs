//! carom as its users meet it: through the library and the program. One module for each behaviour.

#![allow(
    clippy::disallowed_methods,
    reason = "expected values come from the platform's own mathematics"
)]

mod architecture;
mod browser;
mod commands;
mod drawing;
mod exact;
mod faults;
mod gifs;
mod goldens;
mod harsh;
mod inputs;
mod library;
mod looks;
mod manual;
mod messages;
mod neighbours;
mod obstacles;
mod outputs;
mod players;
mod preview;
mod released;
mod rigid;
mod rules;
mod scenes;
mod shards;
mod sound;
mod support;
mod video;
