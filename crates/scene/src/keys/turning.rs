//! Turns the keys of a part that is used at an `angle`. The two numbers of a pair become formulas of both.

use carom_base::formula::{Expr, Function, Type, product_of, sum_of};
use carom_base::geom::{Vec2, vec2};
use carom_base::span::Span;
use carom_model::{
    Bounds, Formula, FormulaSource, Layout, Live, Property, Quantity, Setting, Term, Vary,
};

use crate::compile::{PairKind, PartFrame, Scope};
use crate::syntax::{Moving, Problems};

/// For the keys of one table.
pub struct Turning<'a> {
    pub frame: PartFrame,
    scope: &'a Scope<'a>,
    table: Span,
}

/// Gives what `value` would, but for the random values, which are others. `draw` tells them from those of other terms.
fn term_of(value: &Vary, draw: u32) -> Term {
    let call = |function, arguments| Expr::Call {
        function,
        arguments,
        draw,
    };
    let random = |min: f64, max: f64| {
        call(
            Function::Random,
            vec![Expr::Constant(min), Expr::Constant(max)],
        )
    };
    let series = |from: f64, by: f64, steps: Term| {
        sum_of(product_of(steps, Expr::Constant(by)), Expr::Constant(from))
    };
    match value {
        Vary::Fixed(value) => Expr::Constant(*value),
        Vary::Between { min, max } => random(*min, *max),
        Vary::Steps {
            min, step, count, ..
        } => series(
            *min,
            *step,
            call(Function::Floor, vec![random(0.0, *count as f64)]),
        ),
        Vary::OneOf(values) => Expr::pick(
            random(0.0, values.len() as f64),
            values.iter().copied().map(Expr::Constant),
        ),
        Vary::Series { from, by, .. } => series(*from, *by, Quantity::own(Property::Index)),
        Vary::Each(values) => Expr::pick(
            Quantity::own(Property::Index),
            values.iter().map(|value| term_of(value, draw)),
        ),
        Vary::Formula(formula) => formula.term.clone(),
    }
}

fn with_term(like: &Formula, term: Term) -> Formula {
    let source = FormulaSource {
        bounds: Bounds::FINITE,
        ..like.source.clone()
    };
    Formula::new(term, Type::Number, source)
}

/// Both get the random values of the first, so that they agree.
pub fn formulas(pair: [Formula; 2], kind: PairKind, frame: PartFrame) -> [Formula; 2] {
    if !frame.is_turned() {
        return pair;
    }
    frame
        .turn_terms(pair.each_ref().map(|formula| formula.term.clone()), kind)
        .map(|term| with_term(&pair[0], term))
}

impl<'a> Turning<'a> {
    /// `None` unless the table is in a part that is turned.
    pub fn of(table: Span, scope: &'a Scope<'a>) -> Option<Turning<'a>> {
        let frame = scope.symbols.frame_at(table);
        frame.is_turned().then_some(Turning {
            frame,
            scope,
            table,
        })
    }

    fn formula(&self, key: &str, value: &Vary, axis: u32) -> Formula {
        match value {
            Vary::Formula(formula) => formula.clone(),
            _ => {
                let source = FormulaSource {
                    key: key.to_owned(),
                    place: self.table,
                    seed: self.scope.seed.named(key),
                    ..FormulaSource::default()
                };
                Formula::new(term_of(value, u32::MAX - axis), Type::Number, source)
            }
        }
    }

    pub fn pair(&self, key: &str, pair: &mut [Vary; 2], kind: PairKind) {
        *pair = match pair {
            [Vary::Fixed(x), Vary::Fixed(y)] => {
                let Vec2 { x, y } = self.frame.turn(vec2(*x, *y), kind);
                [x, y].map(Vary::Fixed)
            }
            [x, y] => formulas(
                [self.formula(key, x, 0), self.formula(key, y, 1)],
                kind,
                self.frame,
            )
            .map(Vary::Formula),
        }
    }

    pub fn angle(&self, key: &str, angle: &mut Vary) {
        *angle = match angle {
            Vary::Fixed(angle) => Vary::Fixed(*angle + self.frame.angle),
            _ => Vary::Formula(turned_angle(&self.formula(key, angle, 0), self.frame)),
        }
    }

    fn live_formula(&self, key: &str, value: &Live, axis: u32) -> Formula {
        match value {
            Live::EachFrame(formula) => formula.clone(),
            Live::AtBirth(value) => self.formula(key, value, axis),
        }
    }

    pub fn live_position(&self, pair: &mut [Live; 2]) {
        let written = [0, 1].map(|axis| self.live_formula("position", &pair[axis], axis as u32));
        *pair = formulas(written, PairKind::Point, self.frame).map(Live::EachFrame);
    }

    pub fn live_angle(&self, angle: &mut Live) {
        *angle = Live::EachFrame(turned_angle(
            &self.live_formula("angle", angle, 0),
            self.frame,
        ));
    }

    pub fn moving_angle(&self, angle: &mut Moving) {
        match angle {
            Moving::Fixed(angle) => self.angle("angle", angle),
            Moving::Keyed(keyframes) => keyframes
                .keys
                .iter_mut()
                .for_each(|key| key.1 = turned_angle(&key.1, self.frame)),
        }
    }

    pub fn moving_position(&self, pair: &mut [Moving; 2], span: Span, problems: &mut Problems) {
        match pair {
            [Moving::Fixed(x), Moving::Fixed(y)] => {
                let mut both = [x.clone(), y.clone()];
                self.pair("position", &mut both, PairKind::Point);
                *pair = both.map(Moving::Fixed);
            }
            [Moving::Keyed(x), Moving::Keyed(y)]
                if x.keys
                    .iter()
                    .map(|key| key.0.source.place)
                    .eq(y.keys.iter().map(|key| key.0.source.place)) =>
            {
                for (x, y) in x.keys.iter_mut().zip(&mut y.keys) {
                    [x.1, y.1] = formulas([x.1.clone(), y.1.clone()], PairKind::Point, self.frame);
                }
            }
            _ => problems.reject(
                span,
                "in a part that is turned, x and y cannot have keyframes of their own",
                "write keyframes of pairs: `{ keys = [[0, [x, y]], …] }`",
            ),
        }
    }
}

fn turned_angle(angle: &Formula, frame: PartFrame) -> Formula {
    with_term(
        angle,
        sum_of(angle.term.clone(), Expr::Constant(frame.angle)),
    )
}

pub fn layout(layout: &mut Option<Layout>, frame: PartFrame) {
    if let Some(layout) = layout {
        layout.turn = frame.turn(layout.turn, PairKind::Vector);
    }
}

/// Turns what a rule's `set` or `add` gives.
pub fn settings(
    settings: &mut Vec<(Setting, Span, Formula)>,
    is_added: bool,
    frame: PartFrame,
    problems: &mut Problems,
) {
    if !frame.is_turned() {
        return;
    }
    for (setting, _, value) in settings.iter_mut() {
        if *setting == Setting::Own(Property::Angle) && !is_added {
            *value = turned_angle(value, frame);
        }
    }
    let pairs = [
        ([Property::X, Property::Y].map(Setting::Own), ["x", "y"]),
        ([Property::Vx, Property::Vy].map(Setting::Own), ["vx", "vy"]),
        (
            [Setting::GravityX, Setting::GravityY],
            ["gravity.x", "gravity.y"],
        ),
    ];
    for (pair, names) in pairs {
        let written = pair.map(|wanted| {
            Some(settings.remove(settings.iter().position(|setting| setting.0 == wanted)?))
        });
        let Some((_, span, any)) = written.iter().flatten().next().cloned() else {
            continue;
        };
        if let Some(missing) = written
            .iter()
            .position(Option::is_none)
            .filter(|_| !is_added)
        {
            let hint = format!("to keep it, add `{0} = \"{0}\"`", names[missing]);
            problems.reject(
                span,
                format!(
                    "in a part that is turned, `{}` must be set too",
                    names[missing]
                ),
                hint,
            );
        }
        let values = written.map(|setting| {
            setting.map_or(with_term(&any, Expr::Constant(0.0)), |setting| setting.2)
        });
        let kind = if names[0] == "x" && !is_added {
            PairKind::Point
        } else {
            PairKind::Vector
        };
        settings.extend(
            pair.into_iter()
                .zip(formulas(values, kind, frame))
                .map(|(setting, value)| (setting, span, value)),
        );
    }
}
