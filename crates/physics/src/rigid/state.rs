//! What the rigid solver knows of its bodies.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use carom_base::error::Diagnostic;
use carom_base::geom::{DiscIndex, Vec2};
use carom_model::{Body, Motion, SolverSetup};

use super::engine::{Engine, Handle, JointHandle};
use super::push::ContactImpulse;
use crate::links::Link;
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, JointReport, Pinch, Watch};
use crate::stepping::{StepMotion, Stepped};

#[derive(Clone)]
pub struct Rigid {
    pub setup: Arc<SolverSetup>,
    pub scenery: Scenery,
    pub watch: Watch,
    pub engine: Engine,
    /// By slot.
    pub bodies: Vec<Tracked>,
    pub steps: u64,
    /// The time at the end of the last step, and that step's length, both in whole steps. A step may be split.
    pub elapsed: f64,
    pub step_length: f64,
    /// The last step's contacts that are still to be handed over, in order of time.
    pub contacts: VecDeque<Contact>,
    /// The solid bodies at the end of the last step; built when first asked for.
    pub nearby: Option<DiscIndex>,
    /// The pairs, by id, and their segments, that pushed in the last step. Sorted.
    pub pushing: Vec<(usize, ContactTarget, u32)>,
    pub pinches: Pinches,
    /// By id: bodies that overlapped when they stopped ignoring each other, and that pass until they are apart.
    pub passing: Vec<(usize, usize)>,
    /// The deepest push of each pair in the last step, where hits are looked for.
    pub pushes: Vec<ContactImpulse>,
    /// The last step's hits that have been handed over.
    pub handed_over: Vec<Contact>,
    pub accuracy: AccuracyWarnings,
    /// In order of id.
    pub joints: Vec<HeldJoint>,
    pub joint_report: JointReport,
}

/// A joint, and what Rapier knows it by.
#[derive(Clone)]
pub struct HeldJoint {
    pub link: Link,
    pub handle: JointHandle,
}

/// The first case of each kind in which the result cannot be trusted.
#[derive(Clone, Default)]
pub struct AccuracyWarnings {
    pub mass_ratio: Option<Diagnostic>,
    pub rattling: Option<Diagnostic>,
    pub overlap: Option<Diagnostic>,
    pub stretch: Option<Diagnostic>,
    /// By the ids of the pair: the depths at the last look, px.
    pub deep_overlaps: BTreeMap<(usize, ContactTarget), f64>,
    /// The least and the greatest mass of any solid body so far.
    pub masses: Option<(f64, f64)>,
}

/// Bodies are named by id.
#[derive(Clone, Default)]
pub struct Pinches {
    /// By body and obstacle: the gap, and for how many steps it has been forced shut.
    pub squeezes: BTreeMap<(usize, usize), (f64, u32)>,
    /// Bodies and the obstacles that they are being let through.
    pub through: Vec<(usize, usize)>,
    pub first: Option<Pinch>,
}

/// A body, and its motion over the last step.
#[derive(Clone)]
pub struct Tracked {
    pub id: usize,
    pub body: Body,
    /// `None` once removed.
    pub handle: Option<Handle>,
    /// At the start and at the end of the last step.
    pub before: Motion,
    pub after: Motion,
    /// The first step that it takes part in.
    pub first_step: u64,
    /// The steps in a row in which it has gained speed.
    pub gaining: u32,
    /// The steps in a row in which it has been thrown back.
    pub reversals: u32,
    /// It has grown until it had no more room.
    pub is_wedged: bool,
    /// At the end of the last step, before any rule acted.
    pub solved_velocity: Vec2,
    /// The acceleration of its spin that springs give.
    pub turning: f64,
    /// How many hold it.
    pub joints: u32,
}
impl Tracked {
    pub fn step_motion(&self) -> StepMotion<'_> {
        StepMotion {
            body: &self.body,
            before: &self.before,
            after: &self.after,
        }
    }
}

impl Rigid {
    pub fn new(setup: &Arc<SolverSetup>, mut watch: Watch) -> Rigid {
        // A hit that comes after a removal is taken back, whether or not anything else asks for hits.
        watch.hits |= setup.has_removals
            || setup
                .arena
                .obstacles
                .iter()
                .any(|obstacle| obstacle.trajectory.is_some());
        Rigid {
            setup: setup.clone(),
            scenery: Scenery::new(setup),
            watch,
            engine: Engine::new(setup),
            bodies: Vec::new(),
            steps: 0,
            elapsed: 0.0,
            step_length: 1.0,
            pushes: Vec::new(),
            handed_over: Vec::new(),
            accuracy: AccuracyWarnings::default(),
            joints: Vec::new(),
            joint_report: JointReport::default(),
            contacts: VecDeque::new(),
            nearby: None,
            pushing: Vec::new(),
            pinches: Pinches::default(),
            passing: Vec::new(),
        }
    }

    /// The time after a number of whole steps.
    pub fn time(&self, steps: f64) -> f64 {
        steps * self.setup.second / self.engine.whole_pace.rate
    }

    /// The start and the end of the last step.
    pub fn step_times(&self) -> [f64; 2] {
        [self.time_within(0.0), self.time_within(1.0)]
    }

    /// Whether an obstacle deflects a body now.
    pub fn is_solid(&self, obstacle: usize, tracked: &Tracked) -> bool {
        self.scenery.is_solid(obstacle, tracked.body.table_id())
            && !self.pinches.through.contains(&(tracked.id, obstacle))
    }

    pub fn live(&self) -> impl Iterator<Item = (usize, &Tracked)> {
        self.bodies
            .iter()
            .enumerate()
            .filter(|(_, tracked)| tracked.handle.is_some())
    }

    /// The slots of the solid bodies that may meet a disc at the end of the last step.
    pub fn slots_near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let index = self
            .nearby
            .take()
            .unwrap_or_else(|| self.index_solid_bodies());
        let mut slots = Vec::new();
        index.search(centre, radius, |slot| slots.push(slot));
        self.nearby = Some(index);
        slots
    }

    fn index_solid_bodies(&self) -> DiscIndex {
        let mut index = DiscIndex::new(self.bodies.len() + 64);
        for (slot, tracked) in self.live().filter(|(_, tracked)| !tracked.body.passes) {
            index.insert(slot, tracked.after.position, tracked.body.reach());
        }
        index
    }
}

impl Stepped for Rigid {
    fn surroundings(&self) -> (&SolverSetup, &Scenery, Watch) {
        (&self.setup, &self.scenery, self.watch)
    }

    fn slot_count(&self) -> usize {
        self.bodies.len()
    }

    fn is_alive(&self, slot: usize) -> bool {
        self.bodies[slot].handle.is_some()
    }

    fn step_motion(&self, slot: usize) -> StepMotion<'_> {
        self.bodies[slot].step_motion()
    }

    fn step_time(&self) -> f64 {
        self.time(self.step_length)
    }

    fn time_within(&self, fraction: f64) -> f64 {
        self.time(self.elapsed - self.step_length + fraction * self.step_length)
    }
}
