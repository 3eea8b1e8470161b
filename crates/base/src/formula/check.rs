//! Checks the types of a parsed formula, and compiles it.

use std::ops::Range;

use super::expr::{Expr, product_of};
use super::functions::{Function, Operator, arity};
use super::mistake::FormulaError;
use super::parse::{Syntax, SyntaxKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Number,
    Text,
    Color,
    Item,
}

impl Type {
    pub fn describe(self) -> &'static str {
        match self {
            Type::Number => "a number",
            Type::Text => "text",
            Type::Color => "a colour",
            Type::Item => "an item",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Typed<N> {
    pub expr: Expr<N>,
    pub kind: Type,
}

impl<N> Typed<N> {
    pub fn number(expr: Expr<N>) -> Typed<N> {
        Typed {
            expr,
            kind: Type::Number,
        }
    }
}

/// Says what the names of a formula mean.
pub trait Names {
    type Name;

    /// For a name, a member, an index, or a call of a function that is not built in.
    fn resolve(&mut self, syntax: &Syntax) -> Result<Typed<Self::Name>, FormulaError>;

    /// The number that stands for a text.
    fn text(&mut self, text: &str) -> f64;

    /// The texts, one after another.
    fn joined(&mut self, texts: Vec<Expr<Self::Name>>) -> Expr<Self::Name>;
    /// The colour that a text names.
    fn color_of(
        &mut self,
        text: Expr<Self::Name>,
        place: &Range<usize>,
    ) -> Result<Expr<Self::Name>, FormulaError>;

    /// Numbers the calls of `random`.
    fn next_draw(&mut self) -> u32;

    /// Whether `sin` and its like take and give radians, and not degrees.
    fn uses_radians(&self) -> bool;

    /// Why a value is text, where that may surprise.
    fn why_text(&self, value: &Expr<Self::Name>) -> Option<String>;
}

pub fn check<C: Names>(syntax: &Syntax, names: &mut C) -> Result<Typed<C::Name>, FormulaError> {
    match &syntax.kind {
        SyntaxKind::Number(value) => Ok(Typed::number(Expr::Constant(*value))),
        SyntaxKind::Text(text) => Ok(Typed {
            expr: Expr::Constant(names.text(text)),
            kind: Type::Text,
        }),
        SyntaxKind::Negate(inner) => Ok(Typed::number(Expr::Negate(Box::new(check_as(
            inner,
            Type::Number,
            names,
        )?)))),
        SyntaxKind::Not(inner) => Ok(Typed::number(Expr::Not(Box::new(check_as(
            inner,
            Type::Number,
            names,
        )?)))),
        SyntaxKind::Chain(first, rest) => check_chain(first, rest, names),
        SyntaxKind::Call(name, arguments) => match Function::named(name) {
            Some((function, usage)) if arity(usage).contains(&arguments.len()) => {
                check_call(function, arguments, names)
            }
            Some((_, usage)) => {
                let message = format!("`{name}` has the wrong number of values");
                Err(FormulaError::new(
                    &syntax.place,
                    message,
                    format!("write `{usage}`"),
                ))
            }
            None => names.resolve(syntax),
        },
        SyntaxKind::Name(_)
        | SyntaxKind::Member(..)
        | SyntaxKind::Method(..)
        | SyntaxKind::Index(..) => names.resolve(syntax),
    }
}

pub fn check_as<C: Names>(
    syntax: &Syntax,
    wanted: Type,
    names: &mut C,
) -> Result<Expr<C::Name>, FormulaError> {
    let typed = check(syntax, names)?;
    convert(typed, wanted, &syntax.place, names)
}

/// Text may stand for a colour. Nothing else is converted.
fn convert<C: Names>(
    typed: Typed<C::Name>,
    wanted: Type,
    place: &Range<usize>,
    names: &mut C,
) -> Result<Expr<C::Name>, FormulaError> {
    let hint = match (typed.kind, wanted) {
        (found, wanted) if found == wanted => return Ok(typed.expr),
        (Type::Text, Type::Color) => return names.color_of(typed.expr, place),
        (Type::Item, _) => "name one of its values, as in `.x` or `.id`".to_owned(),
        (Type::Text, _) => names.why_text(&typed.expr).unwrap_or(
            "text can be compared with `==`, joined with `+`, and chosen with `if` or `pick`"
                .to_owned(),
        ),
        (Type::Number, Type::Text) => {
            "text stands in single quotes, as in 'red'; `text(x)` makes it of a number".to_owned()
        }
        (_, Type::Text | Type::Color) => "text stands in single quotes, as in 'red'".to_owned(),
        _ => format!("write {} here", wanted.describe()),
    };
    let message = format!(
        "this is {}, where {} is needed",
        typed.kind.describe(),
        wanted.describe()
    );
    Err(FormulaError::new(place, message, hint))
}

/// The type that two values can both be given.
pub fn join(first: Type, second: Type) -> Type {
    match (first, second) {
        (Type::Text, Type::Color | Type::Number) | (Type::Item, _) => second,
        _ => first,
    }
}

fn check_chain<C: Names>(
    first: &Syntax,
    rest: &[(Operator, Syntax)],
    names: &mut C,
) -> Result<Typed<C::Name>, FormulaError> {
    let mut left = check(first, names)?;
    let sums = rest
        .iter()
        .take_while(|next| next.0 == Operator::Add && left.kind == Type::Text)
        .count();
    let (added, rest) = rest.split_at(sums);
    if !added.is_empty() {
        let mut texts = vec![left.expr];
        for (_, text) in added {
            texts.push(check_as(text, Type::Text, names)?);
        }
        left.expr = names.joined(texts);
        if rest.is_empty() {
            return Ok(left);
        }
    }
    let mut operands = Vec::new();
    let mut later = rest;
    let mut wanted = Type::Number;
    // After the first operator, what lies to the left is always a number.
    if let [
        (operator @ (Operator::Equal | Operator::Unequal), second),
        others @ ..,
    ] = rest
    {
        let right = check(second, names)?;
        wanted = join(left.kind, right.kind);
        operands.push((*operator, convert(right, wanted, &second.place, names)?));
        later = others;
    }
    let left = convert(left, wanted, &first.place, names)?;
    for (operator, operand) in later {
        operands.push((*operator, check_as(operand, Type::Number, names)?));
    }
    Ok(Typed::number(Expr::Chain(Box::new(left), operands)))
}

fn check_call<C: Names>(
    function: Function,
    written: &[Syntax],
    names: &mut C,
) -> Result<Typed<C::Name>, FormulaError> {
    let draw = if function == Function::Random {
        names.next_draw()
    } else {
        0
    };
    let mut arguments = vec![check_as(&written[0], Type::Number, names)?];
    let mut others = Vec::new();
    for argument in &written[1..] {
        others.push(check(argument, names)?);
    }
    let kind = match function {
        Function::If | Function::Pick => {
            others.iter().map(|other| other.kind).fold(Type::Item, join)
        }
        _ => Type::Number,
    };
    for (other, argument) in others.into_iter().zip(&written[1..]) {
        arguments.push(convert(other, kind, &argument.place, names)?);
    }
    let degrees_in_radian = || Expr::Constant(1f64.to_degrees());
    let uses_radians = names.uses_radians();
    if uses_radians && matches!(function, Function::Sin | Function::Cos | Function::Tan) {
        arguments = vec![product_of(arguments.remove(0), degrees_in_radian())];
    }
    let mut expr = Expr::Call {
        function,
        arguments,
        draw,
    };
    if uses_radians && matches!(function, Function::Asin | Function::Acos | Function::Atan2) {
        expr = Expr::Chain(
            Box::new(expr),
            vec![(Operator::Divide, degrees_in_radian())],
        );
    }
    Ok(Typed { expr, kind })
}
