//! The gaps of a pair when they were last measured. Most pairs of a heap have moved too little since to need a manifold.

use carom_base::geom::Vec2;
use carom_model::Motion;

/// Pieces that touch can slide or roll onto other corners, so what was measured holds only for this far, px.
const MOST_WHILE_RESTING: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Clearance {
    /// The least gap of the points that did not rest, and a bit for each that did.
    gap: f64,
    resting: u8,
    /// How the bodies lay.
    offset: Vec2,
    angles: [f64; 2],
}

impl Clearance {
    pub fn new(gap: f64, resting: u8, motions: [&Motion; 2]) -> Clearance {
        Clearance {
            gap,
            resting,
            offset: motions[0].position - motions[1].position,
            angles: [motions[0].angle, motions[1].angle],
        }
    }

    /// No point has a smaller gap than this, leaving out those with a bit in `resting`, now that the bodies are at `motions`.
    #[inline]
    pub fn bound(&self, resting: u8, reaches: impl Fn(usize) -> f64, motions: [&Motion; 2]) -> f64 {
        if self.gap <= 0.0 || self.resting & !resting != 0 {
            return f64::NEG_INFINITY;
        }
        let swept =
            |end: usize| reaches(end) * (motions[end].angle - self.angles[end]).abs().to_radians();
        let moved = (motions[0].position - motions[1].position - self.offset).length();
        let gap = if self.resting == 0 {
            self.gap
        } else {
            self.gap.min(MOST_WHILE_RESTING)
        };
        gap - moved - swept(0) - swept(1)
    }
}
