//! From tokens to a tree, by precedence climbing.

use std::ops::Range;

use super::functions::Operator;
use super::mistake::FormulaError;
use super::tokens::{Token, TokenKind, tokens};

const MAX_CHARACTERS: usize = 4096;
const MAX_DEPTH: usize = 64;

/// How tightly each kind of operator binds.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const NEGATION: u8 = 7;
const POWER: u8 = 8;

#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    pub kind: SyntaxKind<'a>,
    pub place: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum SyntaxKind<'a> {
    Number(f64),
    Text(&'a str),
    Name(&'a str),
    /// `a.b`
    Member(Box<Syntax<'a>>, &'a str),
    /// `a.b(c)`
    Method(Box<Syntax<'a>>, &'a str, Vec<Syntax<'a>>),
    /// `a[b]`
    Index(Box<Syntax<'a>>, Box<Syntax<'a>>),
    Call(&'a str, Vec<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    /// Applied from the left. It is a list, so that a long sum is no deep tree.
    Chain(Box<Syntax<'a>>, Vec<(Operator, Syntax<'a>)>),
}

impl<'a> Syntax<'a> {
    /// The operator that is applied last, and what it is applied to.
    fn split(&self) -> Option<(Operator, [Syntax<'a>; 2])> {
        let SyntaxKind::Chain(first, rest) = &self.kind else {
            return None;
        };
        let ((operator, right), earlier) = rest.split_last()?;
        let left = match earlier.last() {
            None => (**first).clone(),
            Some((_, last)) => Syntax {
                kind: SyntaxKind::Chain(first.clone(), earlier.to_vec()),
                place: self.place.start..last.place.end,
            },
        };
        Some((*operator, [left, right.clone()]))
    }

    /// The parts that `and` joins.
    pub fn conjuncts(self) -> Vec<Syntax<'a>> {
        let mut parts = Vec::new();
        let mut left = vec![self];
        while let Some(part) = left.pop() {
            match part.split() {
                Some((Operator::And, [first, second])) => left.extend([second, first]),
                _ => parts.push(part),
            }
        }
        parts
    }

    /// `None` unless it is a comparison.
    pub fn sides(&self) -> Option<[Syntax<'a>; 2]> {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let (operator, sides) = self.split()?;
        matches!(
            operator,
            Less | AtMost | Greater | AtLeast | Equal | Unequal
        )
        .then_some(sides)
    }

    /// The bare names in it, each with its place.
    pub fn names(&self) -> Vec<(&'a str, Range<usize>)> {
        match self.kind {
            SyntaxKind::Name(name) => vec![(name, self.place.clone())],
            _ => self
                .children()
                .into_iter()
                .flat_map(Syntax::names)
                .collect(),
        }
    }

    pub fn children(&self) -> Vec<&Syntax<'a>> {
        match &self.kind {
            SyntaxKind::Number(_) | SyntaxKind::Text(_) | SyntaxKind::Name(_) => Vec::new(),
            SyntaxKind::Member(inner, _) | SyntaxKind::Negate(inner) | SyntaxKind::Not(inner) => {
                vec![inner]
            }
            SyntaxKind::Index(base, index) => vec![base, index],
            SyntaxKind::Call(_, arguments) => arguments.iter().collect(),
            SyntaxKind::Method(base, _, arguments) => {
                std::iter::once(&**base).chain(arguments).collect()
            }
            SyntaxKind::Chain(first, rest) => std::iter::once(&**first)
                .chain(rest.iter().map(|next| &next.1))
                .collect(),
        }
    }

    /// Takes `then.other.x` apart into `then` and `other.x`. `None` unless it begins with a name and a point.
    pub fn split_first(&self) -> Option<(&'a str, Syntax<'a>)> {
        let (SyntaxKind::Member(base, _)
        | SyntaxKind::Method(base, ..)
        | SyntaxKind::Index(base, _)) = &self.kind
        else {
            return None;
        };
        let (first, kind) = match (&base.kind, &self.kind) {
            (SyntaxKind::Name(first), SyntaxKind::Member(_, name)) => {
                (*first, SyntaxKind::Name(name))
            }
            (SyntaxKind::Name(first), SyntaxKind::Method(_, name, arguments)) => {
                (*first, SyntaxKind::Call(name, arguments.clone()))
            }
            _ => {
                let (first, rest) = base.split_first()?;
                let mut kind = self.kind.clone();
                if let SyntaxKind::Member(base, _)
                | SyntaxKind::Method(base, ..)
                | SyntaxKind::Index(base, _) = &mut kind
                {
                    **base = rest;
                }
                (first, kind)
            }
        };
        Some((
            first,
            Syntax {
                kind,
                place: self.place.clone(),
            },
        ))
    }

    /// The same for two formulas that differ only in their spaces, and in where they stand.
    pub fn identity(&self) -> String {
        let own = match &self.kind {
            SyntaxKind::Number(_) | SyntaxKind::Text(_) | SyntaxKind::Name(_) => {
                format!("{:?}", self.kind)
            }
            SyntaxKind::Member(_, name) | SyntaxKind::Method(_, name, _) => format!(".{name}"),
            SyntaxKind::Call(name, _) => (*name).to_owned(),
            SyntaxKind::Index(..) => "[]".to_owned(),
            SyntaxKind::Negate(_) => "-".to_owned(),
            SyntaxKind::Not(_) => "!".to_owned(),
            SyntaxKind::Chain(_, rest) => {
                format!("{:?}", Vec::from_iter(rest.iter().map(|next| next.0)))
            }
        };
        let children: Vec<String> = self.children().into_iter().map(Syntax::identity).collect();
        format!("{own}({})", children.join(","))
    }
}

pub fn parse(text: &str) -> Result<Syntax<'_>, FormulaError> {
    if text.chars().count() > MAX_CHARACTERS {
        let hint = format!("the limit is {MAX_CHARACTERS} characters: keep parts of it in vars");
        return Err(FormulaError::new(
            &(0..text.len()),
            "this formula is too long",
            hint,
        ));
    }
    let mut parser = Parser {
        tokens: tokens(text)?,
        next: 0,
        depth: 0,
    };
    let syntax = parser.expression(OR)?;
    let left_over = parser.peek();
    let (message, hint) = match left_over.kind {
        TokenKind::End => return Ok(syntax),
        TokenKind::Sign(")" | "]") => (
            "this bracket was never opened",
            "remove it, or add its partner",
        ),
        TokenKind::Sign(",") => (
            "a comma only separates the values of a function",
            "a fraction has a point, as in 0.5; a pair is [\"x\", \"y\"]",
        ),
        _ => (
            "an operator is missing before this",
            "write `2 * x`, not `2 x`; text needs quotes, as in 'two words'",
        ),
    };
    Err(FormulaError::new(&left_over.place, message, hint))
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
}

fn operator_of(token: TokenKind) -> Option<(Operator, u8)> {
    Some(match token {
        TokenKind::Word("or") => (Operator::Or, OR),
        TokenKind::Word("and") => (Operator::And, AND),
        TokenKind::Sign("<") => (Operator::Less, COMPARISON),
        TokenKind::Sign("<=") => (Operator::AtMost, COMPARISON),
        TokenKind::Sign(">") => (Operator::Greater, COMPARISON),
        TokenKind::Sign(">=") => (Operator::AtLeast, COMPARISON),
        TokenKind::Sign("==") => (Operator::Equal, COMPARISON),
        TokenKind::Sign("!=") => (Operator::Unequal, COMPARISON),
        TokenKind::Sign("+") => (Operator::Add, SUM),
        TokenKind::Sign("-") => (Operator::Subtract, SUM),
        TokenKind::Sign("*") => (Operator::Multiply, PRODUCT),
        TokenKind::Sign("/") => (Operator::Divide, PRODUCT),
        TokenKind::Sign("%") => (Operator::Remainder, PRODUCT),
        TokenKind::Sign("^") => (Operator::Power, POWER),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    fn take_sign(&mut self, sign: &'static str) -> Option<Range<usize>> {
        (self.peek().kind == TokenKind::Sign(sign)).then(|| self.take().place)
    }

    fn descend(&mut self) -> Result<(), FormulaError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let hint = format!("the limit is {MAX_DEPTH} levels");
            return Err(FormulaError::new(
                &self.peek().place,
                "this formula nests too deeply",
                hint,
            ));
        }
        Ok(())
    }

    /// An expression one level further in.
    fn nested(&mut self, least: u8) -> Result<Syntax<'a>, FormulaError> {
        self.descend()?;
        let syntax = self.expression(least);
        self.depth -= 1;
        syntax
    }

    /// Takes every operator that binds at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<Syntax<'a>, FormulaError> {
        let first = self.operand()?;
        let mut rest = Vec::new();
        let mut last_binding = 0;
        while let Some((operator, binding)) =
            operator_of(self.peek().kind).filter(|found| found.1 >= least)
        {
            let place = self.take().place;
            if binding == COMPARISON && last_binding == COMPARISON {
                return Err(FormulaError::new(
                    &place,
                    "comparisons cannot be chained",
                    "write `a < b and b < c`",
                ));
            }
            last_binding = binding;
            // Powers group from the right.
            let right = if binding == POWER {
                self.nested(POWER)?
            } else {
                self.expression(binding + 1)?
            };
            rest.push((operator, right));
        }
        let Some((_, last)) = rest.last() else {
            return Ok(first);
        };
        Ok(Syntax {
            place: first.place.start..last.place.end,
            kind: SyntaxKind::Chain(Box::new(first), rest),
        })
    }

    fn operand(&mut self) -> Result<Syntax<'a>, FormulaError> {
        let token = self.take();
        let mut place = token.place;
        let kind = match token.kind {
            TokenKind::Sign("+") => return self.nested(NEGATION),
            TokenKind::Sign("-") => {
                let inner = self.nested(NEGATION)?;
                place.end = inner.place.end;
                SyntaxKind::Negate(Box::new(inner))
            }
            TokenKind::Word("not") => {
                let inner = self.nested(NOT)?;
                place.end = inner.place.end;
                SyntaxKind::Not(Box::new(inner))
            }
            TokenKind::Sign("(") => {
                let inner = self.nested(OR)?;
                self.close(")", &place)?;
                return self.members(inner);
            }
            TokenKind::Number(value) => SyntaxKind::Number(value),
            TokenKind::Text(text) => SyntaxKind::Text(text),
            TokenKind::Word(word) if operator_of(token.kind).is_none() => match self.take_sign("(")
            {
                Some(opening) => {
                    let arguments = self.arguments()?;
                    place.end = self.close(")", &opening)?;
                    SyntaxKind::Call(word, arguments)
                }
                None => SyntaxKind::Name(word),
            },
            TokenKind::End if self.tokens.len() == 1 => {
                return Err(FormulaError::new(
                    &place,
                    "this formula is empty",
                    "write a number or a formula",
                ));
            }
            TokenKind::End => {
                return Err(FormulaError::new(
                    &place,
                    "the formula ends too soon",
                    "a value must follow this",
                ));
            }
            _ => {
                return Err(FormulaError::new(
                    &place,
                    "a value is missing before this",
                    "write a number, a name or a bracket",
                ));
            }
        };
        self.members(Syntax { kind, place })
    }

    fn arguments(&mut self) -> Result<Vec<Syntax<'a>>, FormulaError> {
        let mut arguments = Vec::new();
        if self.peek().kind == TokenKind::Sign(")") {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.nested(OR)?);
            if self.take_sign(",").is_none() {
                return Ok(arguments);
            }
        }
    }

    /// Returns where the closing bracket ends.
    fn close(&mut self, sign: &'static str, opening: &Range<usize>) -> Result<usize, FormulaError> {
        if let Some(closing) = self.take_sign(sign) {
            return Ok(closing.end);
        }
        Err(match self.peek().kind {
            TokenKind::End => FormulaError::new(
                opening,
                "this bracket is never closed",
                format!("add `{sign}`"),
            ),
            _ => FormulaError::new(
                &self.peek().place,
                format!("an operator or `{sign}` is missing before this"),
                "write `2 * x`, not `2 x`",
            ),
        })
    }

    /// Each `.name` and `[index]` after `base`.
    fn members(&mut self, mut base: Syntax<'a>) -> Result<Syntax<'a>, FormulaError> {
        let depth = self.depth;
        loop {
            let start = base.place.start;
            if let Some(dot) = self.take_sign(".") {
                let token = self.take();
                let TokenKind::Word(name) = token.kind else {
                    return Err(FormulaError::new(
                        &dot,
                        "a name must follow this point",
                        "for example `other.x`",
                    ));
                };
                let (kind, end) = match self.take_sign("(") {
                    Some(opening) => (
                        SyntaxKind::Method(Box::new(base), name, self.arguments()?),
                        self.close(")", &opening)?,
                    ),
                    None => (SyntaxKind::Member(Box::new(base), name), token.place.end),
                };
                base = Syntax {
                    kind,
                    place: start..end,
                };
            } else if let Some(opening) = self.take_sign("[") {
                let index = self.nested(OR)?;
                let end = self.close("]", &opening)?;
                base = Syntax {
                    kind: SyntaxKind::Index(Box::new(base), Box::new(index)),
                    place: start..end,
                };
            } else {
                self.depth = depth;
                return Ok(base);
            }
            self.descend()?;
        }
    }
}
