//! The names that lead into a used part or an earlier shot, such as `funnels[1].opening`; and those of one row, such as `data.name`.

use super::answers::{About, AnswerValue};
use carom_base::formula::{Expr, FormulaError, Syntax, SyntaxKind, Type, Typed, check, check_as};
use carom_model::Quantity;

use super::items::Resolver;
use crate::suggest::suggest;

type Resolved = Result<Typed<Quantity>, FormulaError>;

/// Each stands before the name of a table or of a rule.
const COUNTERS: [&str; 6] = ["count", "hits", "fired", "since", "when", "impulse"];

/// As it is written, if it has only names and plain numbers.
pub fn path_of(syntax: &Syntax) -> Option<String> {
    match &syntax.kind {
        SyntaxKind::Name(word) => Some((*word).to_owned()),
        SyntaxKind::Member(base, member) => Some(format!("{}.{member}", path_of(base)?)),
        SyntaxKind::Index(base, index) => match index.kind {
            SyntaxKind::Number(index) => Some(format!("{}[{index}]", path_of(base)?)),
            _ => None,
        },
        _ => None,
    }
}

/// The counter that `path` begins with, if any, and the rest.
fn split_counter(path: &str) -> (Option<&str>, &str) {
    match path.split_once('.') {
        Some((word, rest)) if COUNTERS.contains(&word) => (Some(word), rest),
        _ => (None, path),
    }
}

impl Resolver<'_> {
    /// `None` unless `syntax` names a var, a table or a counter of a used part, or fails to.
    pub fn part_name(&mut self, syntax: &Syntax) -> Option<Resolved> {
        let seen = self.seen();
        if seen.uses.is_empty() {
            return None;
        }
        if let Some(chosen) = self.of_chosen_copy(syntax) {
            return Some(chosen);
        }
        let (whole, place) = (path_of(syntax)?, &syntax.place);
        let (counter, path) = split_counter(&whole);
        let first = path.split(['.', '[']).next()?;
        let copies = *seen.uses.get(first)?;
        let copy = path[first.len()..]
            .strip_prefix('[')
            .and_then(|rest| rest.split(']').next()?.parse::<u64>().ok());
        if let Some(copy) = copy.filter(|&copy| copies > 0 && copy >= copies) {
            return Some(Err(FormulaError::new(
                place,
                format!("`{first}` has no copy {copy}"),
                format!("its copies are numbered from 0 to {}", copies - 1),
            )));
        }
        if let Some(counter) = counter {
            return Some(self.member(
                &Syntax {
                    kind: SyntaxKind::Name(counter),
                    place: place.clone(),
                },
                path,
                place,
            ));
        }
        if seen.vars.has(path) || seen.tables.has(path) {
            return Some(self.word(path, place));
        }
        let is_known = |(end, _)| seen.tables.has(&path[..end]) || seen.links.has(&path[..end]);
        if path.match_indices(['.', '[']).any(is_known) {
            return None;
        }
        let known = seen
            .vars
            .names()
            .chain(seen.tables.names())
            .filter(|name| name.starts_with(first));
        Some(Err(FormulaError::new(
            place,
            format!("`{path}` is no var or table of a part"),
            suggest(path, known),
        )))
    }

    /// Where the copy is chosen by a formula, the name is compiled for each.
    fn of_chosen_copy(&mut self, syntax: &Syntax) -> Option<Resolved> {
        let mut copy = syntax.clone();
        let (index, copies) = self.copy_index(&mut copy)?;
        let index = check_as(&index.clone(), Type::Number, self);
        let mut compile = |number: u64| {
            let mut copy = syntax.clone();
            if let Some((index, _)) = self.copy_index(&mut copy) {
                index.kind = SyntaxKind::Number(number as f64);
            }
            check(&copy, self)
        };
        Some(index.and_then(|index| {
            let choices = (0..copies.max(1))
                .map(&mut compile)
                .collect::<Result<Vec<_>, _>>()?;
            let kind = choices[0].kind;
            Ok(Typed {
                expr: Expr::pick(index, choices.into_iter().map(|choice| choice.expr)),
                kind,
            })
        }))
    }

    /// The formula in the brackets after the name of a `[[use]]`, and how many copies that makes.
    fn copy_index<'s, 't>(&self, syntax: &'s mut Syntax<'t>) -> Option<(&'s mut Syntax<'t>, u64)> {
        match &mut syntax.kind {
            SyntaxKind::Member(base, _) => self.copy_index(base),
            SyntaxKind::Index(base, index) => {
                match path_of(base).and_then(|path| self.seen().uses.get(split_counter(&path).1)) {
                    Some(&copies) if !matches!(index.kind, SyntaxKind::Number(_)) => {
                        Some((index, copies))
                    }
                    _ => self.copy_index(base),
                }
            }
            _ => None,
        }
    }

    /// `None` unless it begins with the name of an earlier shot. A row that was not in that shot reads as no number.
    pub fn shot_value(&self, syntax: &Syntax) -> Option<Resolved> {
        let symbols = self.scope.symbols;
        if symbols.shots.is_empty() {
            return None;
        }
        let (shot, question) = syntax
            .split_first()
            .filter(|(first, _)| !self.seen().tables.has(first))?;
        let row = self.scope.row.filter(|_| self.site.table == "rows");
        let about = row.map_or(About::Scene, |_| About::Rows(self.site.key.to_owned()));
        let mistake = |message: &str, hint: &str| {
            Some(Err(FormulaError::new(
                &syntax.place,
                format!("in the shot `{shot}`: {message}"),
                hint,
            )))
        };
        let answer = match symbols
            .shots
            .get(shot)?
            .get(&(about, question.identity()))?
        {
            Ok(answer) => answer,
            Err(error) => return mistake(&error.message, &error.hint),
        };
        let sheets = answer.sheet.as_deref().zip(row.and_then(|row| row.sheet));
        if sheets.is_some_and(|(theirs, ours)| {
            !std::ptr::eq(theirs, ours) && theirs.columns[0].cells != ours.columns[0].cells
        }) {
            return mistake(
                "that table has another sheet",
                "rows go on from shot to shot only within one sheet",
            );
        }
        let value = match answer.values.get(&row.map_or(0, |row| row.index)) {
            Some(AnswerValue::Number(value)) => *value,
            Some(AnswerValue::Text(text)) => symbols.texts.number_of(text),
            None => f64::NAN,
        };
        Some(Ok(Typed {
            expr: Expr::Constant(value),
            kind: answer.kind,
        }))
    }

    /// `None` unless it is `i`, `n` or `data.COLUMN`, in a key that is worked out for one row.
    pub fn row_name(&self, syntax: &Syntax) -> Option<Resolved> {
        let row = self.scope.row?;
        let number = |value: f64| Some(Ok(Typed::number(Expr::Constant(value))));
        let name = match &syntax.kind {
            SyntaxKind::Name("i") => return number(row.index as f64),
            SyntaxKind::Name("n") => return number(row.index as f64 + 1.0),
            SyntaxKind::Member(base, name) if matches!(base.kind, SyntaxKind::Name("data")) => {
                *name
            }
            SyntaxKind::Index(base, index) => match (&base.kind, &index.kind) {
                (SyntaxKind::Name("data"), SyntaxKind::Text(name)) => *name,
                _ => return None,
            },
            _ => return None,
        };
        let Some(sheet) = row.sheet else {
            return Some(Err(FormulaError::new(
                &syntax.place,
                "there is no data here",
                "name a sheet in `data`",
            )));
        };
        let Some(column) = sheet.column(name) else {
            let message = format!(
                "the header (row {}) has no column named `{name}`",
                sheet.header_row
            );
            let hint = suggest(
                name,
                sheet.columns.iter().map(|column| column.name.as_str()),
            );
            return Some(Err(FormulaError::new(&syntax.place, message, hint)));
        };
        match &column.numbers {
            Ok(numbers) => number(numbers[row.index]),
            Err(_) => {
                let text = self.scope.symbols.texts.number_of(&column.cells[row.index]);
                Some(Ok(Typed {
                    expr: Expr::Constant(text),
                    kind: Type::Text,
                }))
            }
        }
    }
}
