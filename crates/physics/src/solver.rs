//! What the world needs from a solver.

use std::collections::BTreeSet;

use carom_base::error::{Diagnostic, Error, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Item, Motion, Side, SolverSetup, TableId, Touch};

use crate::links::Link;
use crate::scenery::Scenery;

/// A solid contact is resting if it closes slower than √(acceleration × this), px.
pub const RESTING_DROP: f64 = 0.1;
/// Bodies on top of each other make a contact for every pair; past this many there is no memory for them.
pub const MAX_OVERLAPS: usize = 500_000;

/// What a body met. A solver names bodies by slot, and the world's events name them by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContactTarget {
    Body(usize),
    Wall(Side),
    Obstacle(usize),
}

impl ContactTarget {
    pub fn item(self) -> Item {
        match self {
            ContactTarget::Body(slot) => Item::Body(slot),
            ContactTarget::Obstacle(index) => Item::Obstacle(index),
            ContactTarget::Wall(_) => Item::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContactKind {
    Hit,
    Exit,
}

/// A hit or an exit. For a pair, `slot` is the lower.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub time: f64,
    pub kind: ContactKind,
    pub slot: usize,
    pub other: ContactTarget,
    /// Across the contact.
    pub speed: f64,
    /// From the side of `slot`. It is filled in only if it is watched.
    pub touch: Touch,
}

/// Which contacts to report. Exits from the canvas always are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Watch {
    pub hits: bool,
    /// Hits between bodies that pass through each other.
    pub passing_pairs: bool,
    /// Exits from closed obstacles.
    pub enclosures: bool,
    /// Where each contact is.
    pub touches: bool,
    /// Whether to sum the impulses that walls and obstacles take.
    pub impulses: bool,
    /// Whether [`Solver::reactions`] and [`Solver::joint_force`] will be asked.
    pub reactions: bool,
}

impl Watch {
    pub fn includes(self, other: Watch) -> bool {
        let flags = |watch: Watch| {
            [
                watch.hits,
                watch.passing_pairs,
                watch.enclosures,
                watch.touches,
                watch.impulses,
                watch.reactions,
            ]
        };
        flags(self)
            .into_iter()
            .zip(flags(other))
            .all(|(own, other)| own || !other)
    }
}

/// A body was let through an obstacle that pressed it against something else.
#[derive(Clone, Copy, Debug)]
pub struct Pinch {
    pub id: usize,
    pub obstacle: usize,
    pub time: f64,
}

impl Pinch {
    pub fn warning(self, setup: &SolverSetup) -> Diagnostic {
        let Pinch { id, obstacle, time } = self;
        let time = setup.spell_time(time, 3);
        let message = format!(
            "{}: obstacle {obstacle} pinched body {id} at {time}, and let it through",
            setup.name
        );
        Diagnostic::warning(message)
            .hint("leave room for a body between a moving obstacle and what it passes")
    }
}

/// A kick to one body, and the acceleration that it has from then on, apart from what joints and contacts add.
#[derive(Clone, Copy)]
pub struct Drive {
    pub slot: usize,
    pub velocity_change: Vec2,
    pub acceleration: Vec2,
    /// The kick to the body's spin. `turning` is its angular acceleration from then on.
    pub spin_change: f64,
    pub turning: f64,
}

/// The steady forces with which contacts and joints hold a body. A bounce is over in no time, and is not among them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reactions {
    pub normal: Vec2,
    pub friction: Vec2,
    pub joints: Vec2,
}

/// Joints are named by id.
#[derive(Clone, Debug, Default)]
pub struct JointReport {
    pub broken: BTreeSet<usize>,
    pub fault: Option<(usize, JointFault)>,
}

/// Why a joint cannot be held.
#[derive(Clone, Copy, Debug)]
pub enum JointFault {
    Tangled,
    Strained,
}

/// Bodies are numbered by slot, in order of birth. A removed body keeps its slot until [`Solver::compact`].
pub trait Solver: Send + Sync {
    fn clone_box(&self) -> Box<dyn Solver>;

    fn scenery(&self) -> &Scenery;

    fn scenery_mut(&mut self) -> &mut Scenery;

    /// Runs until the next contact to report; `None` when there is none left before `until`.
    fn advance(&mut self, until: f64) -> Result<Option<Contact>>;

    /// The world has stopped at `time`, and the bodies in all its `slots` may be looked at. False if that cannot be.
    fn show(&mut self, _time: f64, _slots: usize) -> bool {
        true
    }

    /// The instant at which a change made at `time` takes hold.
    fn acting_time(&self, time: f64) -> f64;

    /// A body's motion at any time between the last contact and the acting time.
    fn motion(&self, slot: usize, time: f64) -> Motion;

    /// Adds `body` in the next slot. `id` is for messages.
    fn insert(&mut self, id: usize, body: &Body, time: f64);

    /// Gives a body another size, mass or motion.
    fn update(&mut self, slot: usize, body: &Body, motion: Motion, time: f64);

    /// The velocity that a body's present acceleration alone has given it, which is what a kick adds to.
    fn coasting_velocity(&self, slot: usize, time: f64) -> Vec2 {
        self.motion(slot, time).velocity
    }

    fn drive(&mut self, drives: &[Drive], time: f64);

    /// The next kick comes at `time`, so there is no use in planning the paths of driven bodies beyond that.
    fn expect_kick(&mut self, _time: f64) {}

    /// Comes before any change to a body that has a joint, and before compacting. [`Solver::set_joints`] follows at the same instant.
    fn release_joints(&mut self, _time: f64) {}

    /// All that there are now, in order of id.
    fn set_joints(&mut self, joints: &[Link], time: f64);

    /// What has become of joints since the last call.
    fn take_joint_report(&mut self) -> JointReport;

    /// An obstacle's trajectory has been changed, from the acting time on.
    fn change_trajectory(&mut self, index: usize, time: f64);

    /// A body or obstacle has joined another table, in a scene where some tables ignore others.
    fn change_table(&mut self, who: ContactTarget, from: TableId, to: TableId, time: f64);

    /// A body or obstacle is about to be removed, and must touch nothing from the present on.
    fn take_back(&mut self, _removed: ContactTarget) {}

    fn remove(&mut self, slot: usize, time: f64);

    fn remove_obstacle(&mut self, index: usize, time: f64);

    /// Closes up the slots of removed bodies.
    fn compact(&mut self);

    /// The slots of at least those solid bodies that meet a disc, in any order.
    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize>;

    /// Whether a body that overlaps something solid by `overlap` px is being let through it.
    fn is_passing_through(&self, slot: usize, other: ContactTarget, overlap: f64) -> bool;

    /// For a living body that is not fixed.
    fn reactions(&self, slot: usize, time: f64) -> Reactions;

    /// The tension of a rod or a rope; or the size of the force in any other joint.
    fn joint_force(&self, joint: &Link, time: f64) -> f64;

    /// What the user should know about the run so far.
    fn warnings(&self) -> Vec<Diagnostic>;

    /// The steps taken, or the looks at contacts in this simulated second.
    fn effort(&self) -> u64;
}

impl Clone for Box<dyn Solver> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}

/// The budget of [`MAX_OVERLAPS`] is spent, at the body with this id.
pub fn too_crowded(setup: &SolverSetup, id: usize, time: f64) -> Error {
    let time = setup.spell_time(time, 3);
    let name = &setup.name;
    let message =
        format!("{name}: too many collisions at {time}, between body {id} and those on top of it");
    let hint = format!("the budget is {MAX_OVERLAPS} overlapping pairs: spread them out");
    Error::failed(message).hint(hint)
}

/// Keeps the items whose place in `is_kept` is true.
pub fn retain_where<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}
