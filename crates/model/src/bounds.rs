//! The limits of a value.

use carom_base::error::short;

/// The numbers that a key takes, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Bounds {
    pub const ANY: Bounds = Bounds::real(-1e9, 1e9);
    pub const FINITE: Bounds = Bounds::real(f64::MIN, f64::MAX);
    pub const FRACTION: Bounds = Bounds::real(0.0, 1.0);
    pub const NOT_NEGATIVE: Bounds = Bounds::real(0.0, 1e9);
    pub const POSITIVE: Bounds = Bounds::real(1e-9, 1e9);
    pub const RADIUS: Bounds = Bounds::real(0.05, 1e9);
    pub const LENGTH: Bounds = Bounds::real(0.1, 1e9);
    pub const COUNTING: Bounds = Bounds::whole(1, 1_000_000_000);

    pub const fn real(min: f64, max: f64) -> Bounds {
        Bounds {
            min,
            max,
            whole: false,
        }
    }

    pub const fn whole(min: u64, max: u64) -> Bounds {
        Bounds {
            min: min as f64,
            max: max as f64,
            whole: true,
        }
    }

    /// With the same signs, but any size from 1 / `largest` to `largest`.
    pub fn widened(self, largest: f64) -> Bounds {
        let min = if self.min < 0.0 {
            -largest
        } else {
            self.min.min(1.0 / largest)
        };
        Bounds::real(min, largest)
    }

    pub fn holds(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value) && !(self.whole && value.fract() != 0.0)
    }

    pub fn describe(self) -> String {
        if self.max == f64::MAX {
            return "a finite number".to_owned();
        }
        let kind = if self.whole { "whole number" } else { "number" };
        format!("a {kind} from {} to {}", short(self.min), short(self.max))
    }
}
