//! A camera that follows its target, critically damped.

use carom_base::geom::vec2;
use carom_model::Shot;

/// Steps in a second of the clip.
const RATE: f64 = 200.0;
/// After a jump, (1 + u) e^(−u) of it is left at u = ω t. This u leaves just under 5%.
const SETTLING: f64 = 4.75;

#[derive(Clone)]
pub struct Follower {
    /// ω, per second.
    frequency: f64,
    steps: u64,
    /// The value and the rate of x, y and the zoom, at the last step.
    springs: [(f64, f64); 3],
}

impl Follower {
    /// `smooth` is in seconds.
    pub fn new(smooth: f64) -> Follower {
        Follower {
            frequency: SETTLING / smooth,
            steps: 0,
            springs: Default::default(),
        }
    }

    /// Seconds of the clip.
    pub fn next_step(&self) -> f64 {
        self.steps as f64 / RATE
    }

    pub fn step(&mut self, target: Shot) {
        self.springs = self.springs_at(self.next_step(), target);
        self.steps += 1;
    }

    /// At a time before the next step.
    pub fn shot(&self, seconds: f64, target: Shot) -> Shot {
        let [x, y, zoom] = self.springs_at(seconds, target).map(|spring| spring.0);
        Shot {
            centre: vec2(x, y),
            zoom,
        }
    }

    /// The closed form, for a target that has stood still since the last step.
    fn springs_at(&self, seconds: f64, target: Shot) -> [(f64, f64); 3] {
        let targets = [target.centre.x, target.centre.y, target.zoom];
        if self.steps == 0 {
            return targets.map(|target| (target, 0.0));
        }
        let elapsed = (seconds - (self.steps - 1) as f64 / RATE).max(0.0);
        let decay = libm::exp(-self.frequency * elapsed);
        std::array::from_fn(|axis| {
            let (value, rate) = self.springs[axis];
            let offset = value - targets[axis];
            let growth = (rate + self.frequency * offset) * elapsed;
            (
                targets[axis] + (offset + growth) * decay,
                (rate - self.frequency * growth) * decay,
            )
        })
    }
}
