//! Chooses the solver, and refuses what the chosen one cannot do.

use carom_model::SolverKind;

use crate::syntax::{Problems, keywords};
use carom_base::span::Span;

/// More balls than this that lose energy under gravity make a heap, which is too slow to resolve hit by hit.
const MAX_EXACT_HEAP: u64 = 32;
/// From this many balls on, the rigid solver keeps a user waiting where the grain solver would not.
const LEAST_GRAINS: u64 = 500;

keywords!(
    enum SolverChoice {
        Auto = "auto",
        Exact = "exact",
        Rigid = "rigid",
        Grains = "grains",
    }
);

/// Where a scene first uses a feature.
#[derive(Default)]
pub struct FirstUse(Option<Span>);

impl FirstUse {
    pub fn span(&self) -> Option<Span> {
        self.0
    }

    pub fn note(&mut self, is_used: bool, span: Span) {
        self.0 = self.0.or(is_used.then_some(span));
    }
}

/// What a scene asks of its solver.
#[derive(Default)]
pub struct SolverNeeds {
    pub block: FirstUse,
    pub friction: FirstUse,
    pub drag: FirstUse,
    pub link: FirstUse,
    pub hinge: FirstUse,
    pub off_centre: FirstUse,
    pub slip: FirstUse,
    pub loses_energy: bool,
    pub accelerates: bool,
    /// How many bodies may bounce off each other.
    pub bouncing: u64,
}

impl SolverNeeds {
    /// The solver and the reason for it.
    pub fn choose(&self, asked: SolverChoice, problems: &mut Problems) -> (SolverKind, String) {
        const ASKED: &str = "`solver` asks for it";
        match asked {
            SolverChoice::Exact => {
                for (key, span) in self.rigid_only() {
                    let message = format!("{key} does not work with `solver = \"exact\"`");
                    problems.reject(span, message, "remove one of the two");
                }
                (SolverKind::Exact, ASKED.to_owned())
            }
            SolverChoice::Rigid => {
                self.reject_slip("`solver = \"rigid\"`", problems);
                (SolverKind::Rigid, ASKED.to_owned())
            }
            SolverChoice::Grains => {
                for (key, span) in self.beyond_grains() {
                    let message = format!("{key} does not work with `solver = \"grains\"`");
                    problems.reject(span, message, "that solver has only loose balls: remove `solver`, and carom chooses one that suits the scene");
                }
                self.reject_slip("`solver = \"grains\"`", problems);
                (SolverKind::Grains, ASKED.to_owned())
            }
            SolverChoice::Auto => self.choose_freely(problems),
        }
    }

    fn choose_freely(&self, problems: &mut Problems) -> (SolverKind, String) {
        if let Some((key, _)) = self.rigid_only().next() {
            self.reject_slip(key, problems);
            (SolverKind::Rigid, format!("the scene has {key}"))
        } else if self.slip.0.is_some() {
            (SolverKind::Exact, "the scene has `slip`".to_owned())
        } else if self.can_heap() {
            (
                SolverKind::Rigid,
                format!("up to {} balls can heap up", self.bouncing),
            )
        } else {
            (
                SolverKind::Exact,
                "no blocks, friction, drag or heaps".to_owned(),
            )
        }
    }

    pub fn can_heap(&self) -> bool {
        self.bouncing > MAX_EXACT_HEAP && self.accelerates && self.loses_energy
    }

    /// Whether the grain solver could take the scene, and would be much faster than the rigid one. It would cool a gas.
    pub fn suits_grains(&self) -> bool {
        self.can_heap() && self.bouncing >= LEAST_GRAINS && self.beyond_grains().next().is_none()
    }

    /// The keys in use that the grain solver lacks.
    fn beyond_grains(&self) -> impl Iterator<Item = (&'static str, Span)> {
        let uses = [("`[[block]]`", self.block.0), ("`[[link]]`", self.link.0)];
        uses.into_iter()
            .filter_map(|(key, span)| Some((key, span?)))
    }

    /// The keys in use that only the rigid solver has.
    fn rigid_only(&self) -> impl Iterator<Item = (&'static str, Span)> {
        let uses = [
            ("`[[block]]`", self.block.0),
            ("`friction`", self.friction.0),
            ("`drag`", self.drag.0),
            ("a hinge", self.hinge.0),
            ("a link off a body's centre", self.off_centre.0),
        ];
        uses.into_iter()
            .filter_map(|(key, span)| Some((key, span?)))
    }

    fn reject_slip(&self, cause: &str, problems: &mut Problems) {
        if let Some(span) = self.slip.0 {
            let hint =
                "`slip` needs the exact solver; under the others, use `friction` in its place";
            problems.reject(span, format!("`slip` does not work with {cause}"), hint);
        }
    }
}
