//! How a value goes from one number to another.

use std::f64::consts::{FRAC_PI_2, PI};

use carom_base::geom::Vec2;

/// The usual constant of a "back" ease, which makes it overshoot by a tenth.
const BACK: f64 = 1.70158;

/// Each function takes the share of the time that has passed, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
    Back,
    Step,
}

impl Ease {
    /// The share of the way that is done.
    pub fn at(self, share: f64) -> f64 {
        let left = share - 1.0;
        match self {
            _ if share >= 1.0 => 1.0,
            _ if share <= 0.0 => 0.0,
            Ease::Linear => share,
            Ease::In => 1.0 - Vec2::from_degrees(90.0 * share).x,
            Ease::Out => Vec2::from_degrees(90.0 * share).y,
            Ease::InOut => (1.0 - Vec2::from_degrees(180.0 * share).x) / 2.0,
            Ease::Back => 1.0 + left * left * ((BACK + 1.0) * left + BACK),
            Ease::Step => 0.0,
        }
    }

    pub fn slope(self, share: f64) -> f64 {
        let left = share - 1.0;
        match self {
            Ease::Linear => 1.0,
            Ease::In => FRAC_PI_2 * Vec2::from_degrees(90.0 * share).y,
            Ease::Out => FRAC_PI_2 * Vec2::from_degrees(90.0 * share).x,
            Ease::InOut => FRAC_PI_2 * Vec2::from_degrees(180.0 * share).y,
            Ease::Back => left * (3.0 * (BACK + 1.0) * left + 2.0 * BACK),
            Ease::Step => 0.0,
        }
    }

    /// The integral of [`Ease::at`] from 0.
    pub fn area(self, share: f64) -> f64 {
        let back = |left: f64| left * left * left * ((BACK + 1.0) * left / 4.0 + BACK / 3.0);
        match self {
            Ease::Linear => share * share / 2.0,
            Ease::In => share - Vec2::from_degrees(90.0 * share).y / FRAC_PI_2,
            Ease::Out => (1.0 - Vec2::from_degrees(90.0 * share).x) / FRAC_PI_2,
            Ease::InOut => (share - Vec2::from_degrees(180.0 * share).y / PI) / 2.0,
            Ease::Back => share + back(share - 1.0) - back(-1.0),
            Ease::Step => 0.0,
        }
    }

    /// The greatest size of the slope.
    pub fn steepest(self) -> f64 {
        match self {
            Ease::Linear => 1.0,
            Ease::In | Ease::Out | Ease::InOut => FRAC_PI_2,
            Ease::Back => BACK + 3.0,
            Ease::Step => 0.0,
        }
    }

    /// The greatest size of the second derivative.
    pub fn sharpest(self) -> f64 {
        match self {
            Ease::Linear | Ease::Step => 0.0,
            Ease::In | Ease::Out => FRAC_PI_2 * FRAC_PI_2,
            Ease::InOut => FRAC_PI_2 * PI,
            Ease::Back => 4.0 * BACK + 6.0,
        }
    }

    /// No share of the way is greater.
    pub fn farthest(self) -> f64 {
        if self == Ease::Back { 1.101 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slopes_areas_and_bounds_are_those_of_the_curve() {
        const STEP: f64 = 1e-5;
        for ease in [Ease::Linear, Ease::In, Ease::Out, Ease::InOut, Ease::Back] {
            assert!(ease.area(0.0).abs() < 1e-15);
            for share in (1..100).map(|step| f64::from(step) / 100.0) {
                let derivative = |curve: fn(Ease, f64) -> f64| {
                    (curve(ease, share + STEP) - curve(ease, share - STEP)) / (2.0 * STEP)
                };
                assert!((derivative(Ease::at) - ease.slope(share)).abs() < 1e-7);
                assert!((derivative(Ease::area) - ease.at(share)).abs() < 1e-7);
                assert!(derivative(Ease::slope).abs() <= ease.sharpest() + 1e-7);
                assert!(ease.slope(share).abs() <= ease.steepest());
                assert!(ease.at(share) <= ease.farthest());
            }
        }
    }
}
