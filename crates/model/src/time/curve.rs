//! A formula of time as cubic pieces. Solvers need bounds on speed and acceleration, which a formula does not give.

use crate::units::Units;
use std::ops::Range;

/// The pieces stay within this of the formula. At a kink they may be out by the second.
const TOLERANCE: f64 = 0.002;
const KINK_TOLERANCE: f64 = 0.5;
/// The longest piece, seconds. It is halved as far as needed, at most so many times.
const LONGEST: f64 = 0.25;
const MOST_HALVINGS: u32 = 12;
const MAX_KNOTS: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveError {
    /// At this time.
    Jumps(f64),
    TooRough,
}

impl CurveError {
    /// What the formula does, and the hint.
    pub fn describe(self, units: &Units) -> (String, String) {
        match self {
            CurveError::Jumps(time) => (
                format!(
                    "jumps near time {}",
                    units.spell_time(time, 3).trim_end_matches(" s")
                ),
                "nothing solid can jump: use a formula that changes gradually, or keyframes"
                    .to_owned(),
            ),
            CurveError::TooRough => (
                "changes too often to be followed".to_owned(),
                format!(
                    "the limit is {MAX_KNOTS} smooth pieces: slow it down, or shorten the scene"
                ),
            ),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Knot {
    time: f64,
    value: f64,
    rate: f64,
}

/// A cubic Hermite spline. It holds its last value from then on.
#[derive(Debug)]
pub struct Curve {
    knots: Vec<Knot>,
    /// It never goes below the first, or above the second.
    pub range: (f64, f64),
}

/// c₀ + c₁s + c₂s² + c₃s³, where s is the time since the piece began.
#[derive(Clone, Copy)]
pub struct Cubic {
    coefficients: [f64; 4],
    start: f64,
    pub end: f64,
}

impl Cubic {
    fn between(from: Knot, to: Knot) -> Cubic {
        let length = to.time - from.time;
        let mean_rate = (to.value - from.value) / length;
        let coefficients = [
            from.value,
            from.rate,
            (3.0 * mean_rate - 2.0 * from.rate - to.rate) / length,
            (from.rate + to.rate - 2.0 * mean_rate) / (length * length),
        ];
        Cubic {
            coefficients,
            start: from.time,
            end: to.time,
        }
    }

    pub fn at(&self, time: f64) -> f64 {
        self.coefficients
            .iter()
            .rev()
            .fold(0.0, |sum, coefficient| {
                sum * (time - self.start) + coefficient
            })
    }

    pub fn rate(&self, time: f64) -> f64 {
        let ([_, first, second, third], elapsed) = (self.coefficients, time - self.start);
        first + elapsed * (2.0 * second + 3.0 * third * elapsed)
    }

    /// Bounds on the size of its rate, and of the change of that.
    pub fn bounds(&self) -> (f64, f64) {
        let [_, first, second, third] = self.coefficients;
        if [first, second, third] == [0.0; 3] {
            return (0.0, 0.0);
        }
        let length = self.end - self.start;
        let top_rate = first
            .abs()
            .max((first + second * length).abs())
            .max(self.rate(self.end).abs());
        (
            top_rate,
            (2.0 * second)
                .abs()
                .max((2.0 * second + 6.0 * third * length).abs()),
        )
    }
}

impl Curve {
    /// `second` is the length of one. The knots are the same however far `times` goes on.
    pub fn following(
        formula: impl Fn(f64) -> f64,
        times: Range<f64>,
        second: f64,
    ) -> Result<Curve, CurveError> {
        let step = 1e-6 * second;
        let knot = |time: f64| {
            let value = formula(time);
            Knot {
                time,
                value,
                rate: (4.0 * (formula(time + step) - value) - (formula(time + 2.0 * step) - value))
                    / (2.0 * step),
            }
        };
        let mut knots = vec![knot(times.start)];
        let mut ahead = Vec::new();
        for piece in 1..=((times.end - times.start).max(0.0) / (LONGEST * second)) as u64 + 2 {
            ahead.push((knot(times.start + piece as f64 * LONGEST * second), 0));
            while let Some((to, halvings)) = ahead.pop() {
                let from = knots[knots.len() - 1];
                let cubic = Cubic::between(from, to);
                let samples =
                    [0.23, 0.5, 0.81].map(|share| from.time + share * (to.time - from.time));
                let error = samples
                    .into_iter()
                    .map(|time| (cubic.at(time) - formula(time)).abs())
                    .fold(0.0, f64::max);
                if error
                    <= if halvings < MOST_HALVINGS {
                        TOLERANCE
                    } else {
                        KINK_TOLERANCE
                    }
                {
                    knots.push(to);
                } else if halvings < MOST_HALVINGS {
                    ahead.extend([(to, halvings + 1), (knot(samples[1]), halvings + 1)]);
                } else {
                    return Err(CurveError::Jumps(samples[1]));
                }
            }
            if knots.len() > MAX_KNOTS {
                return Err(CurveError::TooRough);
            }
        }
        // A cubic lies among its Bézier points.
        let controls = knots.windows(2).flat_map(|ends| {
            let third = (ends[1].time - ends[0].time) / 3.0;
            [
                ends[0].value,
                ends[0].value + ends[0].rate * third,
                ends[1].value - ends[1].rate * third,
                ends[1].value,
            ]
        });
        let range = controls.fold((f64::MAX, f64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        Ok(Curve { knots, range })
    }

    pub fn piece(&self, time: f64) -> Cubic {
        let next = self.knots.partition_point(|knot| knot.time <= time).max(1);
        let from = self.knots[next - 1];
        let held = Cubic {
            coefficients: [from.value, 0.0, 0.0, 0.0],
            start: from.time,
            end: f64::INFINITY,
        };
        self.knots
            .get(next)
            .map_or(held, |&to| Cubic::between(from, to))
    }

    pub fn end(&self) -> f64 {
        self.knots[self.knots.len() - 1].time
    }

    pub fn knot_count(&self) -> usize {
        self.knots.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_sine_and_a_kink_and_refuses_a_step() {
        for omega in [1.0, 8.0 * std::f64::consts::PI, 150.0] {
            let curve =
                Curve::following(|time| 80.0 * libm::sin(omega * time), 0.0..3.0, 1.0).unwrap();
            for time in (0..3000).map(|step| f64::from(step) / 1000.0) {
                let piece = curve.piece(time);
                assert!((piece.at(time) - 80.0 * libm::sin(omega * time)).abs() < 0.003);
                assert!((piece.rate(time) / (80.0 * omega) - libm::cos(omega * time)).abs() < 1e-3);
                assert!(piece.rate(time).abs() <= piece.bounds().0 * (1.0 + 1e-12));
            }
        }
        assert!(Curve::following(|time| 2000.0 * (time - 1.1).abs(), 0.0..3.0, 1.0).is_ok());
        let step = Curve::following(|time| if time > 1.1 { 5.0 } else { 0.0 }, 0.0..3.0, 1.0);
        assert!(matches!(step, Err(CurveError::Jumps(time)) if (time - 1.1).abs() < 1e-3));
    }
}
