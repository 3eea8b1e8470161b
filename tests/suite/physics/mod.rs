//! Motion, against closed forms and conservation laws.

mod collisions;
mod exact;
mod forces;
mod grains;
mod harsh;
mod hinges;
mod links;
mod machines;
mod moving;
mod obstacles;
mod outlines;
mod pairs;
mod parts;
mod pendulums;
mod reactions;
mod resting;
mod rigid;
mod shapes;
mod textbook;
mod uniting;
mod wrapping;
