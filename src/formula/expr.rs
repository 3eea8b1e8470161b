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

    /// Those directly below it, but none that a name holds.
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
