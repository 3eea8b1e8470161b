//! Chooses the solver, and refuses what the chosen one cannot do.

use super::bodies::Template;
use super::source::{Problems, Span};
use super::tables::SolverChoice;
use super::value::Key;
use super::vary::Vary;

/// More balls than this that lose energy under gravity make a heap, which is too slow to resolve hit by hit.
const MAX_EXACT_HEAP: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolverKind {
    Exact,
    Rigid,
}

impl SolverKind {
    pub fn name(self) -> &'static str {
        if self == SolverKind::Exact {
            "exact"
        } else {
            "rigid"
        }
    }
}

/// Where a scene first uses a feature.
#[derive(Default)]
pub struct FirstUse(Option<Span>);

impl FirstUse {
    pub fn note(&mut self, is_used: bool, span: Span) {
        self.0 = self.0.or(is_used.then_some(span));
    }
}

/// What a scene asks of its solver.
#[derive(Default)]
pub struct Needs {
    pub friction: FirstUse,
    pub slip: FirstUse,
    pub loses_energy: bool,
    block: FirstUse,
    drag: FirstUse,
    accelerates: bool,
    bouncing: u64,
}

impl Needs {
    /// For a table that makes up to `count` bodies.
    pub fn note_bodies(&mut self, template: &Template, count: u64) {
        if count == 0 {
            return;
        }
        let table = &template.table;
        let departs = |key: &Option<Vary>, from| {
            key.as_ref()
                .is_some_and(|value| value.departs_from(from, count))
        };
        self.block.note(template.is_block(), table.span);
        self.friction
            .note(departs(&table.friction, 0.0), table.friction.span);
        self.drag.note(departs(&table.drag, 0.0), table.drag.span);
        if !template.passes() {
            self.loses_energy |= departs(&table.restitution, 1.0);
            self.accelerates |= template.accelerates();
            self.bouncing += count;
        }
    }

    /// The solver and the reason for it.
    pub fn choose(
        &self,
        asked: &Key<SolverChoice>,
        problems: &mut Problems,
    ) -> (SolverKind, String) {
        let uses = [
            ("`[[block]]`", &self.block),
            ("`friction`", &self.friction),
            ("`drag`", &self.drag),
        ];
        let mut rigid_only = uses
            .into_iter()
            .filter_map(|(key, first)| Some((key, first.0?)));
        let can_heap = self.bouncing > MAX_EXACT_HEAP && self.accelerates && self.loses_energy;
        let (cause, reason) = match (**asked, rigid_only.clone().next()) {
            (SolverChoice::Exact, _) => {
                for (key, span) in rigid_only.by_ref() {
                    problems.reject(
                        span,
                        format!("{key} does not work with `solver = \"exact\"`"),
                        "remove one of the two",
                    );
                }
                return (SolverKind::Exact, "`solver` asks for it".to_owned());
            }
            (SolverChoice::Rigid, _) => ("`solver = \"rigid\"`", "`solver` asks for it".to_owned()),
            (SolverChoice::Auto, Some((key, _))) => (key, format!("the scene has {key}")),
            (SolverChoice::Auto, None) if self.slip.0.is_some() => {
                return (SolverKind::Exact, "the scene has `slip`".to_owned());
            }
            (SolverChoice::Auto, None) if can_heap => {
                ("", format!("up to {} balls can heap up", self.bouncing))
            }
            (SolverChoice::Auto, None) => {
                return (
                    SolverKind::Exact,
                    "no blocks, friction, drag or heaps".to_owned(),
                );
            }
        };
        if let Some(span) = self.slip.0 {
            let hint =
                "`slip` needs the exact solver; under the rigid one, use `friction` in its place";
            problems.reject(span, format!("`slip` does not work with {cause}"), hint);
        }
        (SolverKind::Rigid, reason)
    }
}
