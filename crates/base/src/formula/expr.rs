//! A compiled formula. Every value is an `f64`; text, colours and items are numbers that the caller gives them.

use super::functions::{Function, Operator};

/// `N` is the caller's meaning of a name.
#[derive(Clone, Debug)]
pub enum Expr<N> {
    Constant(f64),
    Name(N),
    Negate(Box<Expr<N>>),
    Not(Box<Expr<N>>),
    Chain(Box<Expr<N>>, Vec<(Operator, Expr<N>)>),
    Call {
        function: Function,
        arguments: Vec<Expr<N>>,
        /// Counts the calls of `random` before this one in the formula.
        draw: u32,
    },
}

impl<N> Expr<N> {
    /// Choice number `index`, round and round.
    pub fn pick(index: Expr<N>, choices: impl IntoIterator<Item = Expr<N>>) -> Expr<N> {
        Expr::Call {
            function: Function::Pick,
            arguments: std::iter::once(index).chain(choices).collect(),
            draw: 0,
        }
    }

    /// The expressions directly below this one, but none that a name holds.
    pub fn operands(&self) -> Vec<&Expr<N>> {
        match self {
            Expr::Constant(_) | Expr::Name(_) => Vec::new(),
            Expr::Negate(inner) | Expr::Not(inner) => vec![inner],
            Expr::Chain(first, rest) => std::iter::once(&**first)
                .chain(rest.iter().map(|(_, operand)| operand))
                .collect(),
            Expr::Call { arguments, .. } => arguments.iter().collect(),
        }
    }

    /// Has powers with a whole exponent worked out by multiplying, which is many times quicker than `pow` and a few
    /// roundings less exact.
    pub fn multiply_out_powers(&mut self) {
        match self {
            Expr::Constant(_) | Expr::Name(_) => {}
            Expr::Negate(inner) | Expr::Not(inner) => inner.multiply_out_powers(),
            Expr::Call { arguments, .. } => {
                arguments.iter_mut().for_each(Expr::multiply_out_powers)
            }
            Expr::Chain(first, rest) => {
                first.multiply_out_powers();
                for (operator, operand) in rest {
                    operand.multiply_out_powers();
                    let is_whole = matches!(operand, Expr::Constant(value) if value.fract() == 0.0 && value.abs() <= 64.0);
                    if *operator == Operator::Power && is_whole {
                        *operator = Operator::WholePower;
                    }
                }
            }
        }
    }

    /// Whether it is itself a call of `random`.
    pub fn is_random(&self) -> bool {
        matches!(
            self,
            Expr::Call {
                function: Function::Random,
                ..
            }
        )
    }
}

pub fn sum_of<N>(left: Expr<N>, right: Expr<N>) -> Expr<N> {
    Expr::Chain(Box::new(left), vec![(Operator::Add, right)])
}

pub fn product_of<N>(left: Expr<N>, right: Expr<N>) -> Expr<N> {
    Expr::Chain(Box::new(left), vec![(Operator::Multiply, right)])
}

/// How far `value` is from `low` to `high`; 0 if those are equal.
pub fn fraction_of<N: Clone>(value: Expr<N>, low: Expr<N>, high: Expr<N>) -> Expr<N> {
    let above =
        |term: Expr<N>| Expr::Chain(Box::new(term), vec![(Operator::Subtract, low.clone())]);
    if let (Expr::Constant(low), Expr::Constant(high)) = (&low, &high) {
        return Expr::Chain(
            Box::new(value),
            vec![
                (Operator::Subtract, Expr::Constant(*low)),
                (Operator::Divide, Expr::Constant(high - low)),
            ],
        );
    }
    let fraction = Expr::Chain(
        Box::new(above(value)),
        vec![(Operator::Divide, above(high.clone()))],
    );
    Expr::Call {
        function: Function::If,
        arguments: vec![above(high), fraction, Expr::Constant(0.0)],
        draw: 0,
    }
}
