//! The world and its bodies at one frame.

use carom_base::error::Result;
use carom_play::Worlds;
use carom_sim::Answer;

/// The world at one frame.
#[derive(Clone, Debug)]
pub struct State {
    time: f64,
    bodies: Vec<Body>,
}

impl State {
    pub(super) fn at(worlds: &mut Worlds, frame: u32) -> Result<State> {
        let world = worlds.at(frame)?;
        let bodies = world.state().bodies().map(|seen| Body {
            id: seen.id,
            motion: seen.motion,
            radius: seen.body.radius,
            mass: seen.body.mass,
        });
        Ok(State {
            time: world.state().time(),
            bodies: bodies.collect(),
        })
    }

    /// In the scene's unit of time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The bodies that are alive, in order of id.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }
}

/// A ball or block at one frame.
#[derive(Clone, Debug)]
pub struct Body {
    id: usize,
    motion: carom_model::Motion,
    radius: f64,
    mass: f64,
}

impl Body {
    /// From 0, in order of birth.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The centre, in pixels right of and below the top left corner.
    pub fn position(&self) -> [f64; 2] {
        [self.motion.position.x, self.motion.position.y]
    }

    /// Pixels per unit of time.
    pub fn velocity(&self) -> [f64; 2] {
        [self.motion.velocity.x, self.motion.velocity.y]
    }

    /// For a block, that of the ball of equal area.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// By default, 1 for a ball of radius 20.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Degrees clockwise; it does not wrap round.
    pub fn angle(&self) -> f64 {
        self.motion.angle
    }

    /// Degrees per unit of time.
    pub fn spin(&self) -> f64 {
        self.motion.spin
    }
}

/// What a formula gives.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// True is 1, and false 0.
    Number(f64),
    /// A text, or a colour as `#rrggbb`.
    Text(String),
}

impl Value {
    pub(super) fn new(answer: Answer) -> Value {
        match answer {
            Answer::Number(number) => Value::Number(number),
            Answer::Text(text) => Value::Text(text),
        }
    }
}
