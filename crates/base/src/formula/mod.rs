//! The formula language: text is parsed, checked and compiled once, and then evaluated.
//!
//! It knows nothing of scenes. The caller says what each name means, and later gives its value.

mod check;
mod evaluate;
mod expr;
mod format;
mod functions;
mod mistake;
mod parse;
mod tokens;

pub use check::{Names, Type, Typed, check, check_as};
pub use evaluate::{Source, is_true, truth};
pub use expr::{Expr, fraction_of, product_of, sum_of};
pub use format::Format;
pub use functions::{Function, Operator, function_names};
pub use mistake::FormulaError;
pub use parse::{Syntax, SyntaxKind, parse};
pub use tokens::is_word;
