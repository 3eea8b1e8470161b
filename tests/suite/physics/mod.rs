//! Motion, against closed forms and conservation laws.

mod exact;
mod forces;
mod grains;
mod harsh;
mod hinges;
mod links;
mod moving;
mod obstacles;
mod pendulums;
mod rigid;
mod shapes;
