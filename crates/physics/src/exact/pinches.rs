//! A ball that a moving obstacle leaves no room is let through it.

use super::balls::{Ball, Balls, SQUEEZED, Through};
use crate::scenery::Scenery;
use crate::solver::Pinch;

/// After this many contacts in a row with no room between, the ball is stuck.
pub const STUCK: u32 = 10_000;

/// Balls that grow are pinched again and again. Once a scene with growth has had this many squeezed contacts, a
/// pinched ball is let through after the second number.
const MANY_SQUEEZED: u64 = 500_000;

const STUCK_AGAIN: u32 = 2 * SQUEEZED;

/// A ball at the speed limit is pinched once it has had less than this much room, px, for this many bounces in a row.
const NARROW: f64 = 0.01;

const WOUND_UP: u32 = 16;

/// Pinches of one ball that are this close in time are one, seconds.
const SAME_PINCH: f64 = 1e-6;

#[derive(Clone, Default)]
pub struct Pinches {
    pub first: Option<Pinch>,
    /// The balls that a pinch has slowed, and whose next events have still to be found.
    pub slowed: Vec<usize>,
}

impl Pinches {
    /// The pinch has wound up this ball and those jammed with it, so they are slowed to the obstacle's `speed`.
    pub fn let_through(
        &mut self,
        balls: &mut Balls,
        scenery: &Scenery,
        slot: usize,
        piece: usize,
        speed: f64,
    ) {
        let second = balls.setup.second;
        let until = balls.now + 0.05 * second;
        match &mut balls.details[slot].through {
            Some(through) if until - through.until < SAME_PINCH * second => {
                through.pieces.push(piece)
            }
            through => {
                *through = Some(Through {
                    pieces: vec![piece],
                    until,
                })
            }
        }
        self.first.get_or_insert(Pinch {
            id: balls.details[slot].id,
            obstacle: scenery.owner(piece),
            time: balls.now,
        });
        let is_jammed = |ball: &Ball| {
            ball.is_alive
                && ball.tight_contacts > SQUEEZED
                && balls.now - ball.last_contact < 1e-3 * second
        };
        let jammed: Vec<usize> = (0..balls.states.len())
            .filter(|&other| other == slot || is_jammed(&balls.states[other]))
            .collect();
        for &ball in &jammed {
            balls.begin_contact(ball, f64::INFINITY);
            balls.paths[ball].velocity = balls.paths[ball]
                .velocity
                .capped(speed.min(balls.setup.speeds.max));
        }
        self.slowed.extend(jammed);
    }
}

pub fn is_pinched(balls: &Balls, slot: usize) -> bool {
    let is_stalling = balls.squeezed_contacts > MANY_SQUEEZED && balls.setup.has_growth;
    balls.states[slot].tight_contacts >= if is_stalling { STUCK_AGAIN } else { STUCK }
}

/// For a ball that a surface is closing on. It is wound up to the speed limit long before it has no room at all.
pub fn is_closed_in(balls: &mut Balls, slot: usize) -> bool {
    let speed = balls.paths[slot].velocity_at(balls.now).length();
    let free_path = speed * (balls.now - balls.states[slot].last_contact);
    let is_wound_up = speed >= balls.setup.speeds.max / 2.0 && free_path < NARROW;
    let wound_up = &mut balls.details[slot].wound_up;
    *wound_up = if is_wound_up { *wound_up + 1 } else { 0 };
    *wound_up >= WOUND_UP
        || balls.states[slot].tight_contacts >= STUCK / 2
        || is_pinched(balls, slot)
}
