//! Chooses the solver, and refuses what the chosen one cannot do.

use carom_model::{Body, LinkKind, Property, Rule, Scene, Setting, SolverKind};

use crate::syntax::{Problems, keywords};
use carom_base::span::Span;

/// More balls than this that lose energy under gravity come to rest on each other, which is slow to follow hit by hit.
const MAX_EXACT_HEAP: u64 = 8;
/// So is a ball that rests on one this many times lighter, and a chain of more than this many joints on the floor.
const MAX_EXACT_MASS_RATIO: f64 = 10.0;
const MAX_EXACT_CHAIN: u64 = 3;
/// From this many balls on, the grain solver is several times as fast as the rigid one.
const LEAST_GRAINS: u64 = 300;
/// Among more obstacles than one for so many balls, as on a Galton board, it gains little, and each bounce matters.
const LEAST_GRAINS_PER_OBSTACLE: u64 = 10;
/// It is right only for balls that are no bouncier than this, and whose masses are within this ratio.
const MAX_GRAIN_RESTITUTION: f64 = 0.5;
const MAX_GRAIN_MASS_RATIO: f64 = 20.0;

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
    pub compound: FirstUse,
    pub friction: FirstUse,
    pub static_friction: FirstUse,
    pub inertia: FirstUse,
    pub belt: FirstUse,
    pub morphing: FirstUse,
    pub shatter: FirstUse,
    pub stick: FirstUse,
    pub swelling: FirstUse,
    pub part: FirstUse,
    pub has_welds: bool,
    pub machine: FirstUse,
    pub moving_end: FirstUse,
    pub drag: FirstUse,
    pub link: FirstUse,
    pub wrap: FirstUse,
    pub hinge: FirstUse,
    pub off_centre: FirstUse,
    pub loses_energy: bool,
    pub accelerates: bool,
    /// How many bodies may bounce off each other.
    pub bouncing: u64,
}

impl SolverNeeds {
    /// The solver and the reason for it.
    pub fn choose(
        &self,
        asked: SolverChoice,
        scene: &Scene,
        problems: &mut Problems,
    ) -> (SolverKind, String) {
        const ASKED: &str = "`solver` asks for it";
        match asked {
            SolverChoice::Exact => {
                for (key, span) in self.beyond_exact() {
                    let message = format!("{key} does not work with `solver = \"exact\"`");
                    problems.reject(span, message, "remove one of the two");
                }
                (SolverKind::Exact, ASKED.to_owned())
            }
            SolverChoice::Rigid => (SolverKind::Rigid, ASKED.to_owned()),
            SolverChoice::Grains => {
                for (key, span) in self.beyond_grains() {
                    let message = format!("{key} does not work with `solver = \"grains\"`");
                    problems.reject(span, message, "that solver has only loose balls in a plain box: remove `solver`, and carom chooses one that suits the scene");
                }
                (SolverKind::Grains, ASKED.to_owned())
            }
            SolverChoice::Auto => self.choose_freely(scene),
        }
    }

    /// The quickest solver that is right for the scene.
    fn choose_freely(&self, scene: &Scene) -> (SolverKind, String) {
        if let Some(count) = self.grains_in(scene) {
            (
                SolverKind::Grains,
                format!("{count} dull balls can heap up"),
            )
        } else if let Some((key, _)) = self.beyond_exact().next() {
            (SolverKind::Rigid, format!("the scene has {key}"))
        } else if let Some(reason) = self.lasting_contacts(scene) {
            (SolverKind::Rigid, reason)
        } else {
            (
                SolverKind::Exact,
                "no blocks, friction, drag or heaps".to_owned(),
            )
        }
    }

    /// What can come to rest on something else, and would then make the exact solver slow.
    pub fn lasting_contacts(&self, scene: &Scene) -> Option<String> {
        let joints = scene
            .physics
            .links
            .iter()
            .filter(|link| link.kind != LinkKind::Spring);
        let between_bodies =
            joints.filter(|link| link.ends.iter().all(|end| end.table().is_some()));
        if !(self.accelerates && self.loses_energy) {
            None
        } else if self.bouncing > MAX_EXACT_HEAP {
            Some(format!("up to {} balls can heap up", self.bouncing))
        } else if between_bodies.map(|link| link.count).sum::<u64>() > MAX_EXACT_CHAIN {
            Some("a chain can come to rest".to_owned())
        } else if mass_ratio(scene) > MAX_EXACT_MASS_RATIO {
            Some("a heavy ball can come to rest on a light one".to_owned())
        } else {
            None
        }
    }

    /// The number of balls, if the grain solver is right for them and much the quickest. It times a hit only to its step,
    /// and cannot shorten that for a close pass.
    fn grains_in(&self, scene: &Scene) -> Option<u64> {
        let emitted = scene
            .emitters
            .iter()
            .map(|emitter| u64::from(scene.body_tables[emitter.table].count) - emitter.first);
        let count = self
            .bouncing
            .min(scene.bodies.len() as u64 + emitted.sum::<u64>());
        let is_right = self.beyond_grains().next().is_none()
            && solid_bodies(scene).all(|body| body.restitution <= MAX_GRAIN_RESTITUTION)
            && mass_ratio(scene) <= MAX_GRAIN_MASS_RATIO
            && !scene.has_growth()
            && !scene
                .rules
                .iter()
                .any(|rule| rule.assigns(Setting::Own(Property::Restitution)))
            && !scene.rules.iter().any(Rule::delays)
            && scene
                .physics
                .forces
                .iter()
                .all(|force| force.attraction.is_none() && force.pair.is_none());
        let least =
            LEAST_GRAINS.max(LEAST_GRAINS_PER_OBSTACLE * scene.arena.obstacles.len() as u64);
        (self.accelerates && count >= least && is_right).then_some(count)
    }

    /// The keys in use that the grain solver lacks.
    fn beyond_grains(&self) -> impl Iterator<Item = (&'static str, Span)> {
        self.rigid_only().chain(in_use([
            ("`[[link]]`", &self.link),
            ("`inertia`", &self.inertia),
            ("`wrap`", &self.wrap),
        ]))
    }

    /// The keys in use that the exact solver lacks.
    fn beyond_exact(&self) -> impl Iterator<Item = (&'static str, Span)> {
        self.rigid_only().chain(in_use([
            ("`friction`", &self.friction),
            ("`drag`", &self.drag),
            ("a hinge", &self.hinge),
            ("a link off a body's centre", &self.off_centre),
        ]))
    }

    fn rigid_only(&self) -> impl Iterator<Item = (&'static str, Span)> {
        in_use([
            ("`[[block]]`", &self.block),
            ("a body's `shape`", &self.compound),
            ("`static_friction`", &self.static_friction),
            ("`belt`", &self.belt),
            ("a change of `sides`", &self.morphing),
            ("`shatter`", &self.shatter),
            ("`stick`", &self.stick),
            ("a body that merges or swells", &self.swelling),
            ("`owner`", &self.part),
            ("a weld, a slider or a pulley", &self.machine),
            ("a joint to a point that moves", &self.moving_end),
        ])
    }
}

fn in_use<const N: usize>(
    uses: [(&'static str, &FirstUse); N],
) -> impl Iterator<Item = (&'static str, Span)> {
    uses.into_iter()
        .filter_map(|(key, first)| Some((key, first.0?)))
}

fn solid_bodies(scene: &Scene) -> impl Iterator<Item = &Body> {
    scene
        .typical_bodies()
        .filter(|body| !body.passes && !body.is_fixed)
}

fn mass_ratio(scene: &Scene) -> f64 {
    let masses = || solid_bodies(scene).map(|body| body.mass);
    masses().fold(0.0, f64::max) / masses().fold(f64::INFINITY, f64::min)
}
