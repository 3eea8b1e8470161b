//! The operators, and the functions of plain numbers. Angles are degrees.

use std::ops::RangeInclusive;

use crate::geom::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// A power whose exponent is a small whole number. No sign stands for it: see `Expr::multiply_out_powers`.
    WholePower,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    If,
    Pick,
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Lerp,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Exp,
    Ln,
    Hypot,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan2,
    Random,
    Noise,
}

/// Each with how it is written. A final `…` stands for any number of further values.
const FUNCTIONS: [(Function, &str); 23] = [
    (Function::If, "if(test, a, b)"),
    (Function::Pick, "pick(k, a, …)"),
    (Function::Abs, "abs(x)"),
    (Function::Sign, "sign(x)"),
    (Function::Min, "min(a, b, …)"),
    (Function::Max, "max(a, b, …)"),
    (Function::Clamp, "clamp(x, low, high)"),
    (Function::Lerp, "lerp(a, b, share)"),
    (Function::Floor, "floor(x)"),
    (Function::Ceil, "ceil(x)"),
    (Function::Round, "round(x)"),
    (Function::Sqrt, "sqrt(x)"),
    (Function::Exp, "exp(x)"),
    (Function::Ln, "ln(x)"),
    (Function::Hypot, "hypot(x, y)"),
    (Function::Sin, "sin(degrees)"),
    (Function::Cos, "cos(degrees)"),
    (Function::Tan, "tan(degrees)"),
    (Function::Asin, "asin(x)"),
    (Function::Acos, "acos(x)"),
    (Function::Atan2, "atan2(y, x)"),
    (Function::Random, "random(low, high)"),
    (Function::Noise, "noise(x)"),
];

fn name_in(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.into_iter().map(|(_, usage)| name_in(usage))
}

/// How many values a function takes that is written as `usage`.
pub fn arity(usage: &str) -> RangeInclusive<usize> {
    let commas = usage.matches(',').count();
    if usage.contains('…') {
        commas..=usize::MAX
    } else {
        commas + 1..=commas + 1
    }
}

impl Function {
    /// With how it is written.
    pub fn named(name: &str) -> Option<(Function, &'static str)> {
        FUNCTIONS
            .into_iter()
            .find(|(_, usage)| name_in(usage) == name)
    }
}

/// With the sign of the divisor.
pub fn remainder(dividend: f64, divisor: f64) -> f64 {
    let rest = dividend % divisor;
    if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) {
        rest + divisor
    } else {
        rest
    }
}

/// A square is one multiplication, so that `x^2` and `x * x` agree to the bit.
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else {
        libm::pow(base, exponent)
    }
}

/// By repeated squaring.
pub fn whole_power(base: f64, exponent: i32) -> f64 {
    let (mut product, mut square, mut bits) = (1.0, base, exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            product *= square;
        }
        square *= square;
        bits >>= 1;
    }
    if exponent < 0 { 1.0 / product } else { product }
}

pub fn sign(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.signum() }
}

/// Cosine and sine, which are exact at right angles.
pub fn direction(degrees: f64) -> Vec2 {
    Vec2::from_degrees(degrees)
}

/// Blends the random heights, 0 to 1, of the whole numbers either side of `x`, with no jump in slope or bend.
pub fn noise(x: f64, height: impl Fn(i64) -> f64) -> f64 {
    let below = x.floor();
    let share = x - below;
    let blend = share * share * share * (share * (6.0 * share - 15.0) + 10.0);
    let first = height(below as i64);
    let second = height((below as i64).wrapping_add(1));
    2.0 * (first + (second - first) * blend) - 1.0
}
