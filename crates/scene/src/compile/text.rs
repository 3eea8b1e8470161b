//! Texts and colours, with their formulas in braces.

use std::ops::Range;

use carom_base::formula::{Expr, Syntax, SyntaxKind, Typed};
use carom_base::formula::{Format, FormulaError, Type, check, check_as, parse};
use carom_base::span::SourceId;
use carom_media::font::math::{self, MathError};
use carom_model::{Property, Quantity, SceneValue, TextPart};

use super::items::Resolver;
use super::place::When;

const MAX_CHARACTERS: usize = 10_000;

/// The places in `text` of `sign`, where that is outside quotes.
fn unquoted(text: &str, sign: char) -> impl Iterator<Item = usize> {
    let mut open = None;
    text.char_indices().filter_map(move |(place, character)| {
        match open {
            None if character == '\'' || character == '"' => open = Some(character),
            Some(quote) if quote == character => open = None,
            _ => {}
        }
        (open.is_none() && character == sign).then_some(place)
    })
}

fn check_length(text: &str) -> Result<(), FormulaError> {
    if text.chars().count() > MAX_CHARACTERS {
        return Err(FormulaError::new(
            &(0..0),
            "this text is too long",
            format!("the limit is {MAX_CHARACTERS} characters"),
        ));
    }
    Ok(())
}

fn read_format(written: &str, place: Range<usize>) -> Result<Format, FormulaError> {
    Format::parse(written.strip_prefix(':').unwrap_or(written)).ok_or_else(|| {
        let hint = "write `:.2` for decimals, `:,` for thousands, `:03` for leading zeros, `:+`, `:.0%` or `:.2e`";
        FormulaError::new(&place, format!("`{written}` is not a format"), hint)
    })
}

/// In double quotes, `\frac`, `\beta`, `\theta` and `\rho` begin with a control character. A tab may also indent a line.
fn has_eaten_backslash(latex: &str) -> bool {
    let is_control = |character: char| character.is_control();
    let has_one = |(number, line): (usize, &str)| {
        let line = if number == 0 {
            line
        } else {
            line.trim_start_matches(['\t', ' '])
        };
        line.split(is_control)
            .skip(1)
            .any(|after| after.starts_with(|next: char| next.is_ascii_lowercase()))
    };
    latex.lines().enumerate().any(has_one)
}

impl Resolver<'_> {
    /// A cell of a spreadsheet has no placeholders.
    fn is_cell(&self) -> bool {
        matches!(self.site.place.source, SourceId::Cell(_))
    }

    /// LaTeX, in which `\val{…}` is a placeholder.
    pub fn math_parts(&mut self, text: &str) -> Result<Vec<TextPart>, FormulaError> {
        const VALUE: &str = "\\val{";
        check_length(text)?;
        if has_eaten_backslash(text) {
            let message =
                "TOML has read a `\\` of this as the start of a tab or another such character";
            return Err(FormulaError::new(
                &(0..0),
                message,
                "write LaTeX in single quotes, so that each `\\` is kept",
            ));
        }
        let mut parts = Vec::new();
        // It has a number of the same length in each placeholder, so that a mistake keeps its place.
        let mut sample = text.to_owned();
        let mut done = 0;
        while let Some(start) = text[done..]
            .find(VALUE)
            .filter(|_| !self.is_cell())
            .map(|found| done + found)
        {
            let brace = start + VALUE.len() - 1;
            let (value, length) = self
                .placeholder(&text[brace..])
                .map_err(|mistake| mistake.shifted(brace))?;
            let [open, close] = math::VALUE_MARKS;
            parts.extend([
                TextPart::Literal(format!("{}{open}", &text[done..start])),
                value,
                TextPart::Literal(close.into()),
            ]);
            done = brace + length;
            sample.replace_range(
                start..done,
                &format!("{{{}}}", "0".repeat(done - start - 2)),
            );
        }
        parts.push(TextPart::Literal(text[done..].to_owned()));
        math::check(&sample).map_err(|MathError { message, place }| {
            let place = place.filter(|place| text.get(place.clone()).is_some());
            let hint = "it is LaTeX as KaTeX knows it, without `\\color`, and with a formula written `\\val{…}`";
            FormulaError::new(&place.unwrap_or(0..text.len()), format!("cannot typeset this: {message}"), hint)
        })?;
        Ok(parts)
    }

    pub fn text_parts(&mut self, text: &str) -> Result<Vec<TextPart>, FormulaError> {
        check_length(text)?;
        if self.is_cell() {
            return Ok(vec![TextPart::Literal(text.to_owned())]);
        }
        let mut parts = Vec::new();
        let mut done = 0;
        while done < text.len() {
            let rest = &text[done..];
            let next_brace = rest.find(['{', '}']).unwrap_or(rest.len());
            let (part, length) = if rest.starts_with("{{") || rest.starts_with("}}") {
                (TextPart::Literal(rest[..1].to_owned()), 2)
            } else if next_brace > 0 {
                (
                    TextPart::Literal(rest[..next_brace].replace("\r\n", "\n").replace('\t', " ")),
                    next_brace,
                )
            } else {
                self.placeholder(rest)
                    .map_err(|mistake| mistake.shifted(done))?
            };
            parts.push(part);
            done += length;
        }
        Ok(parts)
    }

    /// The one that `text` starts with, and its length.
    fn placeholder(&mut self, text: &str) -> Result<(TextPart, usize), FormulaError> {
        let lone_brace = || {
            FormulaError::new(
                &(0..1),
                "a brace in this text has no partner",
                "write `{{` or `}}` for a brace itself",
            )
        };
        let first_end = text
            .find('}')
            .filter(|&end| end > 0)
            .ok_or_else(lone_brace)?;
        if let Some(part) = self.plain_placeholder(&text[1..first_end]) {
            return Ok((part, first_end + 1));
        }
        let end = unquoted(text, '}').next().unwrap_or(first_end);
        let colon = unquoted(&text[..end], ':').last();
        let format = match colon {
            Some(colon) => read_format(&text[colon..end], colon..end)?,
            None => Format::default(),
        };
        let syntax = parse(&text[1..colon.unwrap_or(end)]).map_err(|mistake| mistake.shifted(1))?;
        let part = self
            .shown(&syntax, colon.map(|_| format))
            .map_err(|mistake| mistake.shifted(1))?;
        Ok((part, end + 1))
    }

    /// A value in a text. The choices of an `if` or a `pick` may be of any types, and `format` is for the numbers.
    fn shown(&mut self, syntax: &Syntax, format: Option<Format>) -> Result<TextPart, FormulaError> {
        let draws = self.draws;
        let (mistake, name, first, choices) = match (check(syntax, self), &syntax.kind) {
            (Ok(typed), _) => {
                if typed.kind == Type::Item || (format.is_some() && typed.kind != Type::Number) {
                    check_as(syntax, Type::Number, self)?;
                }
                return Ok(TextPart::Value(
                    typed.expr,
                    typed.kind,
                    format.unwrap_or_default(),
                ));
            }
            (Err(mistake), SyntaxKind::Call(name @ ("if" | "pick"), arguments))
                if arguments.len() > 2 =>
            {
                (mistake, *name, &arguments[0], &arguments[1..])
            }
            (Err(mistake), _) => return Err(mistake),
        };
        self.draws = draws;
        let first = check_as(first, Type::Number, self)?;
        let index = match name {
            "if" if choices.len() > 2 => return Err(mistake),
            "if" => Expr::Not(Box::new(first)),
            _ => first,
        };
        let mut texts = Vec::new();
        for choice in choices {
            let part = match self.shown(choice, None)? {
                TextPart::Value(term, Type::Number, plain) => {
                    TextPart::Value(term, Type::Number, format.unwrap_or(plain))
                }
                part => part,
            };
            texts.push(Expr::Name(Quantity::Joined(vec![part])));
        }
        Ok(TextPart::Value(
            Expr::pick(index, texts),
            Type::Text,
            Format::default(),
        ))
    }

    /// `text(x)` or `text(x, '.1')`.
    pub fn text_call(
        &mut self,
        arguments: &[Syntax],
        place: &Range<usize>,
    ) -> Result<Typed<Quantity>, FormulaError> {
        let (value, format) = match arguments {
            [value] => (value, None),
            [
                value,
                Syntax {
                    kind: SyntaxKind::Text(format),
                    place,
                },
            ] => (value, Some(read_format(format, place.clone())?)),
            _ => {
                return Err(FormulaError::new(
                    place,
                    "`text` takes a value, and perhaps a format in quotes",
                    "write `text(x)` or `text(x, '.1')`",
                ));
            }
        };
        let expr = Expr::Name(Quantity::Joined(vec![self.shown(value, format)?]));
        Ok(Typed {
            expr,
            kind: Type::Text,
        })
    }

    /// A few words may have any letter case, and be followed by any name of a table.
    fn plain_placeholder(&mut self, inner: &str) -> Option<TextPart> {
        let symbols = self.scope.symbols;
        let (word, group) = match inner.split_once('.') {
            Some((word, name)) => (word, Some(*self.seen().tables.get(name)?)),
            None => (inner, None),
        };
        if self.seen().vars.has(word) || symbols.item_vars.contains_key(word) {
            return None;
        }
        let mut format = Format::default();
        let value = match (word.to_ascii_lowercase().as_str(), group) {
            ("count", _) => SceneValue::Count(group),
            ("hits", _) => SceneValue::Hits(group),
            ("frame", None) => SceneValue::Frame,
            ("time", None) => {
                format = if symbols.units.seconds < 0.1 {
                    Format::scientific()
                } else if symbols.second == 1.0 {
                    Format::with_decimals(2)
                } else {
                    Format::shortest()
                };
                SceneValue::Time
            }
            (word @ ("id" | "n"), None)
                if self.scope.own.table().is_some() && self.site.when != When::Load =>
            {
                return Some(TextPart::Value(
                    Quantity::own(Property::named(word)?),
                    Type::Number,
                    format,
                ));
            }
            _ => return None,
        };
        Some(TextPart::Value(
            self.scene_value(value, word, &(0..0)).ok()?.expr,
            Type::Number,
            format,
        ))
    }
}
