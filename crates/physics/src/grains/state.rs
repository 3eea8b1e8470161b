//! What the grain solver knows of its bodies.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use carom_base::geom::{DiscIndex, Vec2};
use carom_model::{Body, SolverSetup};

use super::contacts::Remembered;
use super::crush::Crush;
use super::layout::Layout;
use super::passing::Passing;
use super::storage::{Columns, Grain, Table};
use super::survey::Survey;
use crate::scenery::Scenery;
use crate::solver::{Contact, Pinch, Reactions, Watch};
use crate::stepping::{StepMotion, Stepped};

#[derive(Clone)]
pub struct Grains {
    pub setup: Arc<SolverSetup>,
    pub scenery: Scenery,
    pub watch: Watch,
    /// By place: in the order of the last sort, and then those born since.
    pub grains: Vec<Grain>,
    /// By slot.
    pub slots: Vec<Slot>,
    /// By slot: the place of each body that is not removed.
    pub places: Vec<u32>,
    pub layout: Layout,
    pub boundary_impulses: Vec<Remembered>,
    /// The survey of the grains as they are now; `None` after a change, which also outdates the layout.
    pub survey: Option<Survey>,
    pub column_width: f64,
    pub steps: u64,
    /// The steps in a row in which all has been nearly still.
    pub quiet_steps: u64,
    /// The last step's contacts that are still to be handed over, in order of time.
    pub contacts: VecDeque<Contact>,
    /// The solid bodies at the end of the last step; built when first asked for.
    pub nearby: Option<DiscIndex>,
    /// By place, in the last step; worked out when first asked for.
    pub reactions: OnceLock<Vec<Reactions>>,
    pub passing: Passing,
    pub first_pinch: Option<Pinch>,
    pub crush: Crush,
    pub is_bouncy: bool,
    pub scratch: Scratch,
}

#[derive(Clone)]
pub struct Slot {
    pub id: usize,
    pub body: Body,
    /// It keeps its last motion once it is removed.
    pub removed: Option<Box<Grain>>,
}

/// Memory that is used again from step to step. A clone has no need of what is in it.
#[derive(Default)]
pub struct Scratch {
    pub grains: Vec<Grain>,
    pub layout: Layout,
    pub columns: Columns,
    pub table: Table,
}

impl Clone for Scratch {
    fn clone(&self) -> Scratch {
        Scratch::default()
    }
}

impl Grains {
    pub fn new(setup: &Arc<SolverSetup>, mut watch: Watch) -> Grains {
        // `slip` acts at hits.
        let surfaces = setup
            .arena
            .obstacles
            .iter()
            .map(|obstacle| obstacle.surface);
        watch.hits |= surfaces
            .chain(setup.arena.walls.into_iter().flatten())
            .any(|surface| surface.slip < 1.0);
        Grains {
            setup: setup.clone(),
            scenery: Scenery::new(setup),
            watch,
            grains: Vec::with_capacity(setup.body_count),
            slots: Vec::with_capacity(setup.body_count),
            places: Vec::with_capacity(setup.body_count),
            layout: Layout::default(),
            boundary_impulses: Vec::new(),
            survey: None,
            column_width: 0.0,
            steps: 0,
            quiet_steps: 0,
            contacts: VecDeque::new(),
            nearby: None,
            reactions: OnceLock::new(),
            passing: Passing::default(),
            first_pinch: None,
            crush: Crush::default(),
            is_bouncy: false,
            scratch: Scratch::default(),
        }
    }

    /// The time after a number of steps.
    pub fn time(&self, steps: f64) -> f64 {
        steps * self.setup.second / self.setup.steps_per_second()
    }

    /// The time at the end of the last step.
    pub fn now(&self) -> f64 {
        self.time(self.steps as f64)
    }

    #[inline]
    pub fn grain(&self, slot: usize) -> &Grain {
        match &self.slots[slot].removed {
            Some(grain) => grain,
            None => &self.grains[self.places[slot] as usize],
        }
    }

    /// `None` if it is removed.
    pub fn grain_mut(&mut self, slot: usize) -> Option<&mut Grain> {
        self.is_alive(slot)
            .then(|| &mut self.grains[self.places[slot] as usize])
    }

    /// After anything but a step has changed a body or an obstacle.
    pub fn wake(&mut self) {
        self.survey = None;
        self.quiet_steps = 0;
    }

    /// The slots of the solid bodies that may meet a disc at the end of the last step.
    pub fn slots_near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let index = self.nearby.get_or_insert_with(|| {
            let mut index = DiscIndex::new(self.grains.len() + 64);
            for grain in self
                .grains
                .iter()
                .filter(|grain| !grain.passes && !grain.is_removed)
            {
                // Its radius has been rounded.
                let reach = f64::from(grain.radius.next_up());
                index.insert(grain.slot as usize, grain.after.position, reach);
            }
            index
        });
        let mut slots = Vec::new();
        index.search(centre, radius, |slot| slots.push(slot));
        slots
    }
}

impl Stepped for Grains {
    fn surroundings(&self) -> (&SolverSetup, &Scenery, Watch) {
        (&self.setup, &self.scenery, self.watch)
    }

    fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn is_alive(&self, slot: usize) -> bool {
        self.slots[slot].removed.is_none()
    }

    fn step_motion(&self, slot: usize) -> StepMotion<'_> {
        let grain = self.grain(slot);
        StepMotion {
            body: &self.slots[slot].body,
            before: &grain.before,
            after: &grain.after,
        }
    }

    fn step_time(&self) -> f64 {
        self.time(1.0)
    }

    fn time_within(&self, fraction: f64) -> f64 {
        self.time(self.steps as f64 - 1.0 + fraction)
    }
}
