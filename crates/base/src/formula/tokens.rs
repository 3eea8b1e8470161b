//! Cuts a formula into numbers, words, quoted text and signs.

use std::ops::Range;

use super::mistake::FormulaError;

/// The longer ones first.
const SIGNS: [&str; 18] = [
    "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", ",", ".",
];

/// What other languages and word processors have, and what to write here.
const FOREIGN_SIGNS: [(&str, &str); 17] = [
    ("**", "write `^` for a power"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
    ("=", "write `==` to compare"),
    ("!", "write `not`"),
    ("?", "write `if(test, a, b)`"),
    (
        "{",
        "braces are only for a formula inside a text or a colour",
    ),
    ("×", "write `*`"),
    ("÷", "write `/`"),
    ("−", "write `-`"),
    ("≤", "write `<=`"),
    ("≥", "write `>=`"),
    ("²", "write `^2`"),
    ("‘", "write a straight quote, '"),
    ("#", "a colour in a formula needs quotes: '#ff8800'"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind<'a> {
    Number(f64),
    Word(&'a str),
    /// Without its quotes.
    Text(&'a str),
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub place: Range<usize>,
}

fn starts_word(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn continues_word(character: char) -> bool {
    starts_word(character) || character.is_ascii_digit()
}

/// Whether `text` can be written as a name.
pub fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word)
}

/// The last is `End`, which has the place of the one before it.
pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, FormulaError> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest).map_err(|mistake| mistake.shifted(start))?;
        tokens.push(Token {
            kind,
            place: start..start + length,
        });
        rest = rest[length..].trim_start();
    }
    let place = tokens
        .last()
        .map_or(0..text.len(), |last| last.place.clone());
    tokens.push(Token {
        kind: TokenKind::End,
        place,
    });
    Ok(tokens)
}

/// With its length in bytes.
fn first_token(text: &str) -> Result<(TokenKind<'_>, usize), FormulaError> {
    let first = text.chars().next().unwrap_or_default();
    if text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|next: char| next.is_ascii_digit())
    {
        return number(text);
    }
    if starts_word(first) {
        let length = text
            .find(|next| !continues_word(next))
            .unwrap_or(text.len());
        return Ok((TokenKind::Word(&text[..length]), length));
    }
    if first == '\'' || first == '"' {
        let Some((inside, _)) = text[1..].split_once(first) else {
            return Err(FormulaError::new(
                &(0..1),
                "this quote is never closed",
                format!("end the text with {first}"),
            ));
        };
        return Ok((TokenKind::Text(inside), inside.len() + 2));
    }
    let sign = SIGNS.into_iter().find(|sign| text.starts_with(sign));
    if let Some(sign) = sign.filter(|_| !text.starts_with("**")) {
        return Ok((TokenKind::Sign(sign), sign.len()));
    }
    let unknown = (
        &text[..first.len_utf8()],
        "the operators are + - * / % ^ < <= > >= == != and or not",
    );
    let (found, hint) = FOREIGN_SIGNS
        .into_iter()
        .find(|(sign, _)| text.starts_with(sign))
        .unwrap_or(unknown);
    Err(FormulaError::new(
        &(0..found.len()),
        format!("`{found}` has no meaning in a formula"),
        hint,
    ))
}

fn number(text: &str) -> Result<(TokenKind<'_>, usize), FormulaError> {
    let mut length = text
        .find(|next: char| !next.is_ascii_digit() && next != '.' && next != '_')
        .unwrap_or(text.len());
    if let Some(exponent) = text[length..].strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let after = digits.trim_start_matches(|next: char| next.is_ascii_digit());
        if after.len() < digits.len() {
            length = text.len() - after.len();
        }
    }
    let written = &text[..length];
    match written.replace('_', "").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((TokenKind::Number(value), length)),
        _ => Err(FormulaError::new(
            &(0..length),
            format!("`{written}` is not a number"),
            "write it as 12, 0.5 or 1e6",
        )),
    }
}
