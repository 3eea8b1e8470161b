//! Values that follow their targets, critically damped: the camera's, and those of `smooth`.

use carom_base::geom::vec2;
use carom_model::Framing;

/// Steps in a second of the clip.
const RATE: f64 = 200.0;
/// After a jump, (1 + u) e^(−u) of it is left at u = ω t. This u leaves just under 5%.
const SETTLING: f64 = 4.75;

#[derive(Clone, Copy, Default)]
pub struct Spring {
    pub value: f64,
    rate: f64,
}

impl Spring {
    pub fn at_rest(value: f64) -> Spring {
        Spring { value, rate: 0.0 }
    }

    /// The closed form, for a target that stands still for the `elapsed` seconds. It settles in `smooth` of them.
    pub fn after(self, elapsed: f64, target: f64, smooth: f64) -> Spring {
        let frequency = SETTLING / smooth;
        let decay = libm::exp(-frequency * elapsed);
        let offset = self.value - target;
        let growth = (self.rate + frequency * offset) * elapsed;
        Spring {
            value: target + (offset + growth) * decay,
            rate: (self.rate - frequency * growth) * decay,
        }
    }
}

/// A camera.
#[derive(Clone)]
pub struct Follower {
    /// Seconds.
    smooth: f64,
    steps: u64,
    /// x, y and the zoom, at the last step.
    springs: [Spring; 3],
}

impl Follower {
    /// `smooth` is in seconds.
    pub fn new(smooth: f64) -> Follower {
        Follower {
            smooth,
            steps: 0,
            springs: Default::default(),
        }
    }

    /// Seconds of the clip.
    pub fn next_step(&self) -> f64 {
        self.steps as f64 / RATE
    }

    pub fn step(&mut self, target: Framing) {
        self.springs = self.springs_at(self.next_step(), target);
        self.steps += 1;
    }

    /// At a time before the next step.
    pub fn framing(&self, seconds: f64, target: Framing) -> Framing {
        let [x, y, zoom] = self.springs_at(seconds, target).map(|spring| spring.value);
        Framing {
            centre: vec2(x, y),
            zoom,
        }
    }

    /// For a target that has stood still since the last step.
    fn springs_at(&self, seconds: f64, target: Framing) -> [Spring; 3] {
        let targets = [target.centre.x, target.centre.y, target.zoom];
        if self.steps == 0 {
            return targets.map(Spring::at_rest);
        }
        let elapsed = (seconds - (self.steps - 1) as f64 / RATE).max(0.0);
        std::array::from_fn(|axis| self.springs[axis].after(elapsed, targets[axis], self.smooth))
    }
}
