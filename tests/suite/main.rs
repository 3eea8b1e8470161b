//! carom as its users meet it: through the library and the program. One module for each behaviour.

#![allow(
    clippy::disallowed_methods,
    reason = "expected values come from the platform's own mathematics"
)]

mod actions;
mod architecture;
mod browser;
mod camera;
mod charts;
mod clock;
mod commands;
mod compose;
mod data;
mod drawing;
mod drawings;
mod exact;
mod explanations;
mod faults;
mod find;
mod forces;
mod formulas;
mod gallery;
mod gifs;
mod goldens;
mod grains;
mod harsh;
mod hinges;
mod inputs;
mod key_tables;
mod library;
mod links;
mod listening;
mod live;
mod looks;
mod manual;
mod messages;
mod moving;
mod music;
mod neighbours;
mod obstacles;
mod outputs;
mod paint;
mod pendulums;
mod players;
mod preview;
mod preview_page;
mod public_api;
mod recordings;
mod rigid;
mod rules;
mod scenes;
mod shapes;
mod shards;
mod sound;
mod stored;
mod support;
mod triggers;
mod typography;
mod video;
mod webdriver;
