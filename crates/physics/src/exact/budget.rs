//! Stops a run that would never finish.

use carom_base::error::{Error, Result};
use carom_model::Side;

use super::balls::Balls;
use super::queue::{Prediction, PredictionKind};
use crate::scenery::Scenery;

/// Contacts allowed in one simulated second: this many, and more for each ball.
const BUDGET: u64 = 10_000_000;

const BUDGET_PER_BALL: u64 = 1000;
/// Searching is charged to the same budget: this many looks at a neighbour weigh as much as a contact.
pub const LOOKS_PER_CONTACT: u64 = 100;

#[derive(Clone)]
pub struct Budget {
    /// The effort spent in this simulated second, in looks at a neighbour.
    pub effort: u64,
    /// The time at which the allowance is renewed.
    renewal: f64,
}

impl Budget {
    pub fn new(second: f64) -> Budget {
        Budget {
            effort: 0,
            renewal: second,
        }
    }

    /// `event` is the one that was handled last.
    pub fn check(&mut self, balls: &Balls, scenery: &Scenery, event: Prediction) -> Result<()> {
        let budget = BUDGET + BUDGET_PER_BALL * balls.states.len() as u64;
        if self.effort <= budget * LOOKS_PER_CONTACT {
            if balls.now >= self.renewal {
                self.effort = 0;
                self.renewal = balls.now + balls.setup.second;
            }
            return Ok(());
        }
        let (ball, second) = event.parties();
        let partner = match event.kind() {
            PredictionKind::Pair | PredictionKind::PassingPair => {
                format!("body {}", balls.details[second].id)
            }
            PredictionKind::Wall => format!("the {} wall", Side::ALL[second].word()),
            PredictionKind::Piece | PredictionKind::PassingPiece => {
                format!("obstacle {}", scenery.owner(second))
            }
            _ => "its neighbours".to_owned(),
        };
        let time = balls.setup.spell_time(balls.now, 6);
        let id = balls.details[ball].id;
        let message = format!(
            "{}: too many collisions at {time}, between body {id} and {partner}",
            balls.setup.name
        );
        Err(Error::failed(message).hint(format!(
            "the budget is {budget} per simulated second: lower the speeds, give the bodies more room, \
             or use `solver = \"rigid\"` for a heap"
        )))
    }
}
