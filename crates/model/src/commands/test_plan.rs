//! What a scene asks of `carom test`.

use crate::eval::Formula;

pub struct TestPlan {
    /// The frames to keep as pictures, if the scene names them.
    pub frames: Option<Vec<u32>>,
    pub scale: f64,
    pub checks: Vec<Check>,
}

pub struct Check {
    /// It holds at every frame, and not only at the last.
    pub is_always: bool,
    /// As written.
    pub text: String,
    /// The parts that `and` joins.
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub formula: Formula,
    /// If it is a comparison.
    pub sides: Option<[Formula; 2]>,
}
