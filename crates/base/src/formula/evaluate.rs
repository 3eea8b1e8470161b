//! Works out a compiled formula.

use super::expr::Expr;
use super::functions::{Function, Operator, direction, noise, power, remainder, sign, whole_power};

/// Gives the values that a formula cannot work out alone.
pub trait Source<N> {
    fn read(&self, name: &N) -> f64;

    /// From 0 up to 1, for call number `draw` of `random`.
    fn random(&self, draw: u32) -> f64;

    /// From 0 up to 1: the height of `noise` at a whole number.
    fn noise_height(&self, at: i64) -> f64;
}

pub fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

/// What is not a number is not true.
pub fn is_true(value: f64) -> bool {
    value.abs() > 0.0
}

impl<N> Expr<N> {
    /// The choice that it takes, if it is an `if` or a `pick`; or else itself.
    pub fn chosen(&self, source: &impl Source<N>) -> &Expr<N> {
        let Expr::Call {
            function: function @ (Function::If | Function::Pick),
            arguments,
            ..
        } = self
        else {
            return self;
        };
        choice(*function, arguments[0].value(source), arguments.len())
            .map_or(self, |place| arguments[place].chosen(source))
    }

    pub fn value(&self, source: &impl Source<N>) -> f64 {
        match self {
            Expr::Constant(value) => *value,
            Expr::Name(name) => source.read(name),
            Expr::Negate(inner) => 0.0 - inner.value(source),
            Expr::Not(inner) => truth(!is_true(inner.value(source))),
            Expr::Chain(first, rest) => {
                let mut value = first.value(source);
                for (operator, operand) in rest {
                    value = apply(*operator, value, || operand.value(source));
                }
                value
            }
            Expr::Call {
                function,
                arguments,
                draw,
            } => call(*function, arguments, *draw, source),
        }
    }
}

fn apply(operator: Operator, left: f64, right: impl Fn() -> f64) -> f64 {
    match operator {
        Operator::Or => truth(is_true(left) || is_true(right())),
        Operator::And => truth(is_true(left) && is_true(right())),
        Operator::Less => truth(left < right()),
        Operator::AtMost => truth(left <= right()),
        Operator::Greater => truth(left > right()),
        Operator::AtLeast => truth(left >= right()),
        Operator::Equal => truth(left == right()),
        Operator::Unequal => truth(left != right()),
        Operator::Add => left + right(),
        Operator::Subtract => left - right(),
        Operator::Multiply => left * right(),
        Operator::Divide => left / right(),
        Operator::Remainder => remainder(left, right()),
        Operator::Power => power(left, right()),
        Operator::WholePower => whole_power(left, right() as i32),
    }
}

/// Unlike `f64::min`, it says which of two zeros it gives, so that every processor agrees.
fn least(first: f64, second: f64) -> f64 {
    if second < first || first.is_nan() {
        second
    } else {
        first
    }
}

fn greatest(first: f64, second: f64) -> f64 {
    if second > first || first.is_nan() {
        second
    } else {
        first
    }
}

/// Which of its `count` arguments an `if` or a `pick` gives, if the `first` is this.
#[inline]
fn choice(function: Function, first: f64, count: usize) -> Option<usize> {
    match function {
        Function::If => Some(if is_true(first) { 1 } else { 2 }),
        _ => first
            .is_finite()
            .then(|| 1 + remainder(first.floor(), (count - 1) as f64) as usize),
    }
}

fn call<N>(function: Function, arguments: &[Expr<N>], draw: u32, source: &impl Source<N>) -> f64 {
    let argument = |index: usize| arguments[index].value(source);
    let first = argument(0);
    let others = (1..arguments.len()).map(argument);
    match function {
        Function::If | Function::Pick => {
            choice(function, first, arguments.len()).map_or(f64::NAN, argument)
        }
        Function::Abs => first.abs(),
        Function::Sign => sign(first),
        Function::Min => others.fold(first, least),
        Function::Max => others.fold(first, greatest),
        Function::Clamp => least(greatest(first, argument(1)), argument(2)),
        Function::Lerp => first + (argument(1) - first) * argument(2),
        Function::Floor => first.floor(),
        Function::Ceil => first.ceil(),
        Function::Round => first.round(),
        Function::Sqrt => first.sqrt(),
        Function::Exp => libm::exp(first),
        Function::Ln => libm::log(first),
        Function::Hypot => libm::hypot(first, argument(1)),
        Function::Sin => direction(first).y,
        Function::Cos => direction(first).x,
        Function::Tan => {
            let toward = direction(first);
            toward.y / toward.x
        }
        Function::Asin => libm::asin(first).to_degrees(),
        Function::Acos => libm::acos(first).to_degrees(),
        Function::Atan2 => libm::atan2(first, argument(1)).to_degrees(),
        Function::Random => first + (argument(1) - first) * source.random(draw),
        Function::Noise => noise(first, |at| source.noise_height(at)),
    }
}
