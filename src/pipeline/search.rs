//! Simulates many takes of a scene on all threads, and keeps the best.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use carom_base::error::{Error, Result};
use carom_base::formula::is_true;
use carom_base::sync::lock;
use carom_play::Animation;
use carom_scene::{Assets, Source};
use carom_sim::{Answer, last_answers};

use super::takes::Takes;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    AsTaken,
    LowestFirst,
    HighestFirst,
}

/// The queries of `takes` are the filters, then the value to sort by if there is one, and then what is only shown.
pub struct Search<'a> {
    pub source: &'a Source,
    pub takes: &'a Takes,
    pub filters: usize,
    pub order: Order,
    /// How many rows to keep.
    pub top: usize,
    /// When this is set, the search ends with what it has.
    pub is_interrupted: &'a AtomicBool,
}

pub struct Row {
    pub take: u64,
    pub seed: i64,
    /// Without those of the filters.
    pub answers: Vec<Answer>,
}

#[derive(Default)]
pub struct Findings {
    /// By what sorts as its value does, and then by take.
    pub rows: BTreeMap<(i64, u64), Row>,
    pub tried: u64,
    pub qualified: u64,
    pub skipped: u64,
    /// The number and the error of the earliest take that was skipped.
    pub first_failure: Option<(u64, Error)>,
}

/// In the order of `f64::total_cmp`.
fn sort_key(value: f64) -> i64 {
    let bits = (value + 0.0).to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Search<'_> {
    /// On the current pool. `report` is given the number of takes that are done.
    pub fn run(&self, count: u64, report: impl Fn(u64) + Sync) -> Findings {
        let findings = Mutex::new(Findings::default());
        let next = AtomicU64::new(0);
        rayon::broadcast(|_| {
            let mut assets = Assets::new(self.source);
            loop {
                let take = next.fetch_add(1, Ordering::Relaxed);
                let Some(outcome) = (take < count)
                    .then(|| self.try_take(take, &mut assets).transpose())
                    .flatten()
                else {
                    break;
                };
                let findings = &mut lock(&findings);
                self.add(findings, take, outcome);
                report(findings.tried);
            }
        });
        std::mem::take(&mut lock(&findings))
    }

    /// `None` if it was interrupted.
    fn try_take(&self, take: u64, assets: &mut Assets) -> Result<Option<Row>> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let scene = Animation::load_with(self.source, &self.takes.options(take), assets)
            .0?
            .scene;
        let answers = last_answers(&scene, || self.is_interrupted.load(Ordering::Relaxed))?;
        Ok(answers.map(|answers| Row {
            take,
            seed: scene.seed,
            answers,
        }))
    }

    fn add(&self, findings: &mut Findings, take: u64, outcome: Result<Row>) {
        findings.tried += 1;
        let mut row = match outcome {
            Ok(row) => row,
            Err(error) => {
                findings.skipped += 1;
                if findings
                    .first_failure
                    .as_ref()
                    .is_none_or(|first| take < first.0)
                {
                    findings.first_failure = Some((take, error));
                }
                return;
            }
        };
        let passes = row
            .answers
            .drain(..self.filters)
            .all(|answer| matches!(answer, Answer::Number(value) if is_true(value)));
        let value = match (self.order, row.answers.first()) {
            (Order::LowestFirst, Some(Answer::Number(value))) => *value,
            (Order::HighestFirst, Some(Answer::Number(value))) => -value,
            _ => 0.0,
        };
        if passes && !value.is_nan() {
            findings.qualified += 1;
            findings.rows.insert((sort_key(value), take), row);
        }
        if findings.rows.len() > self.top {
            findings.rows.pop_last();
        }
    }
}
