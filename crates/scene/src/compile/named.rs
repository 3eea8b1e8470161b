//! `[formulas]`, and `smooth`.

use std::ops::Range;
use std::sync::Arc;

use carom_base::formula::{Expr, FormulaError, Syntax, Type, Typed, check, check_as, parse};
use carom_base::span::Span;
use carom_model::{Evaluator, Quantity, Reads, Smoothed, Smoothing, Subject};

use super::items::Resolver;
use super::place::{Among, When};
use super::start::StartWorld;

/// Named formulas in one another; and the characters of all that one key comes to hold.
const MAX_DEPTH: usize = 16;
const MAX_CHARACTERS: usize = 100_000;

type Resolved = Result<Typed<Quantity>, FormulaError>;

impl Resolver<'_> {
    /// It is compiled anew wherever it is used, so its names mean what they do there.
    pub fn named_formula(
        &mut self,
        name: &str,
        (text, span): &(String, Span),
        place: &Range<usize>,
    ) -> Resolved {
        self.expanded += text.len();
        if self.depth == MAX_DEPTH || self.expanded > MAX_CHARACTERS {
            let hint = format!(
                "the limit is {MAX_DEPTH} levels, and {MAX_CHARACTERS} characters once they are written out"
            );
            return Err(FormulaError::new(
                place,
                "too many named formulas stand in one another",
                hint,
            ));
        }
        self.depth += 1;
        let typed = parse(text).and_then(|syntax| check(&syntax, self));
        self.depth -= 1;
        typed.map_err(|mistake| FormulaError {
            place: place.clone(),
            message: format!("in `{name}`: {}", mistake.message),
            hint: mistake.hint,
            definition: mistake.definition.or(Some(*span)),
        })
    }

    /// `smooth(x, seconds)`.
    pub fn smooth(&mut self, arguments: &[Syntax], place: &Range<usize>) -> Resolved {
        let [target, seconds] = arguments else {
            return Err(FormulaError::new(
                place,
                "`smooth` has the wrong number of values",
                "write `smooth(x, seconds)`",
            ));
        };
        let of = self.smoothed().ok_or_else(|| {
            let hint = "it is for live keys: of texts, charts, the camera, items, and drawings that no rule leaves";
            FormulaError::new(place, format!("`{}` cannot use `smooth`", self.site.key), hint)
        })?;
        let target = check_as(target, Type::Number, self)?;
        let length = check_as(seconds, Type::Number, self)?;
        let symbols = self.scope.symbols;
        let seed = self.scope.seed.named(self.site.table).named(self.site.key);
        let length = Reads::of(&length).is_constant().then(|| {
            Evaluator::new(&StartWorld::new(symbols)).term(&length, seed, Subject::default())
        });
        let seconds = length
            .filter(|length| (1e-6..=1e6).contains(length))
            .ok_or_else(|| {
                FormulaError::new(
                    &seconds.place,
                    "the time of `smooth` must be above 0, and never change",
                    "write a number of seconds, such as 0.5",
                )
            })?;
        let tracked = &mut symbols.gathered.borrow_mut().tracked;
        if let Smoothed::Members(group) = of {
            tracked.groups.insert(group);
        }
        let smoothing = Arc::new(Smoothing {
            id: tracked.smoothings.len(),
            target,
            seconds,
            seed,
            of,
        });
        tracked.smoothings.push(smoothing.clone());
        Ok(Typed::number(Expr::Name(Quantity::Smooth(smoothing))))
    }

    /// `None` where there is nothing that could keep a value from frame to frame.
    fn smoothed(&self) -> Option<Smoothed> {
        let is_asked =
            self.site.key.starts_with("--") || ["test", "[[shot]]"].contains(&self.site.table);
        if self.site.when != When::Frame
            || self.scope.rule.is_some()
            || is_asked
            || self.site.table == "[[link]]"
        {
            return None;
        }
        match (
            self.scope.drawn.filter(|_| !self.is_in_aggregate),
            self.scope.own,
        ) {
            (Some(drawn), _) => drawn
                .drawing
                .filter(|_| drawn.rules.is_empty())
                .map(Smoothed::Drawing),
            (_, Among::Nothing) => Some(Smoothed::Scene),
            // A body keeps its looks when it joins another table.
            (_, Among::Table(table))
                if !table.is_bodies() || self.scope.symbols.joined.is_empty() =>
            {
                Some(Smoothed::Members(Some(table)))
            }
            (_, Among::Table(_) | Among::Bodies) => Some(Smoothed::Members(None)),
            (_, Among::Obstacles | Among::Anything) => None,
        }
    }
}
