//! What a film asks of its shots. A question has to be known before its shot is run, which then keeps track of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::formula::{Expr, FormulaError, Syntax, Type, parse};
use carom_base::span::Span;
use carom_model::{
    Bounds, Evaluator, Facts, Formula, Item, NEVER, Quantity, Scene, SceneValue, Subject, TableId,
    Term,
};

use super::rows::KeptRows;
use crate::compile::answers::{About, Answer, AnswerValue, Answers};
use crate::compile::{Among, Scope, Symbols, When};
use crate::keys::{repeated, text_of};
use crate::syntax::{Node, Slot, Toml};

/// Where a stretch ends if it does not say.
pub const LAST_TIME: &str = "time";

pub type Questions<'a> = Vec<(About, Syntax<'a>)>;

/// By the name that they begin with. Any text that reads as one counts, even a file's name, since a question that is
/// wrong is an error only where it is used.
pub fn gather<'a>(
    film: &'a Node,
    queries: impl Iterator<Item = &'a str>,
) -> BTreeMap<&'a str, Questions<'a>> {
    let mut all = BTreeMap::new();
    queries.for_each(|text| add_text(text, &About::Scene, &mut all));
    add_node(film, &About::Scene, &mut all);
    for shot in repeated(film, "shot") {
        let rows = shot
            .get_ref()
            .get("rows")
            .and_then(|rows| rows.get_ref().as_table());
        for (table, formula) in rows.into_iter().flatten() {
            add_node(formula, &About::Rows(table.get_ref().to_string()), &mut all);
        }
        if let Some(replayed) = text_of(shot, "replay") {
            all.entry(replayed).or_default().extend(of_stretch(shot));
        }
    }
    all
}

/// Those that a shot's `from` and `to` ask of the scene that it shows.
pub fn of_stretch<'a>(shot: &'a Node) -> Questions<'a> {
    let texts = [text_of(shot, "from"), text_of(shot, "to"), Some(LAST_TIME)];
    texts
        .into_iter()
        .flatten()
        .filter_map(|text| Some((About::Stretch, parse(text).ok()?)))
        .collect()
}

fn add_node<'a>(node: &'a Node, about: &About, all: &mut BTreeMap<&'a str, Questions<'a>>) {
    match node.get_ref() {
        Toml::String(text) => add_text(text, about, all),
        Toml::Array(items) => items.iter().for_each(|item| add_node(item, about, all)),
        Toml::Table(table) => {
            for (_, value) in table.iter().filter(|(key, _)| key.get_ref() != "scene") {
                add_node(value, about, all);
            }
        }
        _ => {}
    }
}

/// It may be a formula, or have some in braces, with or without a format.
fn add_text<'a>(text: &'a str, about: &About, all: &mut BTreeMap<&'a str, Questions<'a>>) {
    let placeholders = text
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    let mut left: Vec<Syntax> = Vec::new();
    for formula in placeholders.chain([text]) {
        left.extend(
            parse(formula)
                .ok()
                .or_else(|| parse(formula.rsplit_once(':')?.0).ok()),
        );
    }
    while let Some(syntax) = left.pop() {
        if let Some((shot, question)) = syntax.split_first() {
            all.entry(shot).or_default().push((about.clone(), question));
        }
        left.extend(syntax.children().into_iter().cloned());
    }
}

/// A question as a formula of its shot, with the table that it is about.
type Compiled = Result<(Formula, Option<TableId>), FormulaError>;

/// Questions that have been compiled for one shot.
pub struct Asked(BTreeMap<(About, String), Compiled>);

impl Asked {
    pub fn new(questions: &[(About, Syntax)], symbols: &Symbols) -> Asked {
        let compile = |(about, syntax): &(About, Syntax)| {
            (
                (about.clone(), syntax.identity()),
                compile(about, syntax, symbols),
            )
        };
        Asked(questions.iter().map(compile).collect())
    }

    pub fn needs_run(&self) -> bool {
        self.0.values().any(Result::is_ok)
    }

    /// `facts` are those of the last frame, if it [needs a run](Asked::needs_run).
    pub fn answers(&self, facts: Option<&dyn Facts>, scene: &Scene, kept: &KeptRows) -> Answers {
        let answer =
            |about: &About, (formula, table): &(Formula, Option<TableId>), facts: &dyn Facts| {
                let evaluator = Evaluator::new(facts);
                let value_for = |item: Item| match evaluator.value(formula, Subject::of(item)) {
                    value if formula.kind == Type::Text && value.is_finite() => {
                        AnswerValue::Text(facts.texts().get(value).text.clone())
                    }
                    value => AnswerValue::Number(value),
                };
                if let Some(rule) =
                    unfired_rule(&formula.term, facts).filter(|_| *about == About::Stretch)
                {
                    let message = format!("the rule {} never fires there", scene.rules[rule].title);
                    return Err(FormulaError::new(
                        &(0..0),
                        message,
                        "`carom find` can look for a seed with which it does",
                    ));
                }
                let About::Rows(name) = about else {
                    return Ok(Answer {
                        kind: formula.kind,
                        sheet: None,
                        values: [(0, value_for(Item::None))].into(),
                    });
                };
                let (sheet, rows) = kept.get(name).ok_or_else(|| {
                    FormulaError::new(
                        &(0..0),
                        format!("`{name}` has no `data`"),
                        "rows are those of a sheet",
                    )
                })?;
                let items = rows
                    .iter()
                    .zip(0..)
                    .map(|(&row, index)| (row, facts.nth(*table, index)));
                let values = items
                    .filter(|(_, item)| *item != Item::None)
                    .map(|(row, item)| (row, value_for(item)));
                Ok(Answer {
                    kind: formula.kind,
                    sheet: Some(Arc::clone(sheet)),
                    values: values.collect(),
                })
            };
        let entry = |(key, compiled): (&(About, String), &Result<_, FormulaError>)| {
            let answer = match compiled {
                Ok(compiled) => answer(&key.0, compiled, facts?),
                Err(mistake) => Err(mistake.clone()),
            };
            Some((key.clone(), answer))
        };
        self.0.iter().filter_map(entry).collect()
    }
}

fn compile(about: &About, syntax: &Syntax, symbols: &Symbols) -> Compiled {
    let mut scope = Scope::of_scene(symbols, symbols.seed.named("query"));
    if let About::Rows(name) = about {
        let missing = || {
            FormulaError::new(
                &syntax.place,
                format!("no table is named `{name}`"),
                "the table has the same name in both shots",
            )
        };
        let table = *symbols
            .seen_from(Span::NONE)
            .tables
            .get(name)
            .ok_or_else(missing)?;
        scope.own = Among::Table(table);
        let tracked = &mut symbols.gathered.borrow_mut().tracked;
        tracked.groups.insert(Some(table));
        tracked.indexed.insert(Some(table));
    }
    let site = Slot {
        bounds: Bounds::FINITE,
        table: "[[shot]]",
        ..Slot::new("a formula of the film")
    }
    .site(Span::NONE, When::Frame);
    let wanted = (*about == About::Stretch).then_some(Type::Number);
    Ok((scope.compile(syntax, "", wanted, &site)?, scope.own.table()))
}

/// One whose `when` is read.
fn unfired_rule(term: &Term, facts: &dyn Facts) -> Option<usize> {
    match term {
        Expr::Name(Quantity::Scene(value @ SceneValue::When(rule))) => {
            (facts.value(*value) >= NEVER).then_some(*rule)
        }
        _ => term
            .operands()
            .into_iter()
            .find_map(|operand| unfired_rule(operand, facts)),
    }
}
