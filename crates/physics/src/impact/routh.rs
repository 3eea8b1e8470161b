//! An impact at one point that is off the line of the centres, as at a block's corner.
//!
//! There friction turns the body, which changes how fast the point closes, so the two impulses have to be found together.
//! Routh's method follows the impact as its normal impulse grows. It ends by Stronge's rule: the rebound does e² of the
//! work that the compression took. So it never adds energy, and a point that slides one way throughout keeps e of its speed.

/// What a unit impulse adds to the point's rates: each along its own axis, and either along the other's.
pub struct Mobility {
    pub normal: f64,
    pub tangent: f64,
    pub across: f64,
}

impl Mobility {
    /// Whether friction acts on the closing speed at all, and the point can move along both axes.
    pub fn is_coupled(&self) -> bool {
        let share = self.across * self.across / (self.normal * self.tangent);
        share > 1e-12 && share < 1.0 - 1e-9
    }
}

/// `rates` are along the normal, where closing is negative, and the tangent. Returns the impulses along the same.
pub fn impulses(mobility: &Mobility, rates: [f64; 2], friction: f64, restitution: f64) -> [f64; 2] {
    let [mut opening, mut sliding] = rates;
    let mut total = [0.0; 2];
    // The work of the compression, and then what the rebound has still to do.
    let mut work = 0.0;
    let mut is_rebounding = false;
    let mut has_stopped = sliding == 0.0;
    // In each stretch both rates change evenly. It ends where the sliding stops, or the compression or the rebound ends.
    while !is_rebounding || work > 0.0 {
        // Once it has stopped, the point sticks if friction can hold it, and otherwise slides back.
        let grip = if has_stopped {
            (-mobility.across / mobility.tangent).clamp(-friction, friction)
        } else {
            -friction * sliding.signum()
        };
        let opening_slope = mobility.normal + mobility.across * grip;
        let sliding_slope = mobility.across + mobility.tangent * grip;
        let to_stop = if !has_stopped && sliding * sliding_slope < 0.0 {
            -sliding / sliding_slope
        } else {
            f64::INFINITY
        };
        let to_end = if is_rebounding {
            2.0 * work / (opening + (opening * opening + 2.0 * opening_slope * work).sqrt())
        } else if opening_slope > 0.0 {
            -opening / opening_slope
        } else {
            f64::INFINITY
        };
        let impulse = to_stop.min(to_end);
        work -= (opening + opening_slope * impulse / 2.0) * impulse;
        opening += opening_slope * impulse;
        sliding += sliding_slope * impulse;
        total = [total[0] + impulse, total[1] + grip * impulse];
        if to_stop < to_end {
            has_stopped = true;
        } else if is_rebounding {
            break;
        } else {
            is_rebounding = true;
            opening = 0.0;
            work *= restitution * restitution;
        }
    }
    total
}
