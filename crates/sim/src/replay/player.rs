//! Takes a solver's place, and answers from a replay. Once it lacks an answer, the world has to start again with a
//! real solver.

use std::sync::{Arc, OnceLock};

use carom_base::error::{Diagnostic, Error, Result};
use carom_base::geom::Vec2;
use carom_base::sync::lock;
use carom_model::{Body, Motion, SolverSetup, TableId};
use carom_physics::{Contact, ContactTarget, Drive, JointReport, Link, Reactions, Scenery, Solver};

use super::store::{Moment, Question, Reply, SharedReplay, Still};

#[derive(Clone)]
pub struct Player {
    replay: SharedReplay,
    scenery: Scenery,
    moment: Moment,
    next_contact: usize,
    joint_reports: u64,
    /// Where the world has stopped to be looked at, until it goes on.
    shown: Option<(f64, Arc<Still>)>,
    is_lost: OnceLock<()>,
}

impl Player {
    pub fn new(setup: &Arc<SolverSetup>, replay: SharedReplay) -> Player {
        Player {
            replay,
            scenery: Scenery::new(setup),
            moment: Moment::default(),
            next_contact: 0,
            joint_reports: 0,
            shown: None,
            is_lost: OnceLock::new(),
        }
    }

    fn reply(&self, question: Question) -> Option<Reply> {
        let reply = lock(&self.replay).reply(self.moment, question);
        if reply.is_none() {
            self.is_lost.get_or_init(|| ());
        }
        reply
    }

    fn count_change(&mut self) {
        self.moment.changes += 1;
    }
}

impl Solver for Player {
    fn clone_box(&self) -> Box<dyn Solver> {
        Box::new(self.clone())
    }

    fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    fn scenery_mut(&mut self) -> &mut Scenery {
        &mut self.scenery
    }

    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        self.shown = None;
        let next = lock(&self.replay).contacts.get(self.next_contact).copied();
        match next {
            _ if self.is_lost.get().is_some() => Err(Error::failed("the replay lacks an answer")),
            Some((changes, contact)) if changes == self.moment.changes && contact.time < until => {
                self.next_contact += 1;
                self.count_change();
                self.moment.time = contact.time;
                Ok(Some(contact))
            }
            _ => {
                self.moment.time = self.moment.time.max(until);
                Ok(None)
            }
        }
    }

    fn show(&mut self, time: f64, _: usize) -> bool {
        let still = lock(&self.replay).still(self.moment, time);
        self.shown = still.map(|still| (time, still));
        self.shown.is_some() && self.is_lost.get().is_none()
    }

    fn acting_time(&self, time: f64) -> f64 {
        match self.reply(Question::ActingTime(time)) {
            Some(Reply::Time(acting)) => acting,
            _ => time,
        }
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        if let Some((_, still)) = self.shown.as_ref().filter(|(shown, _)| *shown == time) {
            return still.motions[slot];
        }
        match self.reply(Question::Motion(slot, time)) {
            Some(Reply::Motion(motion)) => motion,
            _ => Motion::default(),
        }
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        match self.reply(Question::Near(centre, radius)) {
            Some(Reply::Slots(slots)) => slots,
            _ => Vec::new(),
        }
    }

    fn is_passing_through(&self, slot: usize, other: ContactTarget, overlap: f64) -> bool {
        matches!(
            self.reply(Question::IsPassing(slot, other, overlap)),
            Some(Reply::Truth(true))
        )
    }

    fn insert(&mut self, _: usize, _: &Body, _: f64) {
        self.count_change();
    }

    fn update(&mut self, _: usize, _: &Body, _: Motion, _: f64) {
        self.count_change();
    }

    fn drive(&mut self, _: &[Drive], _: f64) {
        self.count_change();
    }

    fn set_joints(&mut self, _: &[Link], _: f64) {
        self.count_change();
    }

    fn take_joint_report(&mut self) -> JointReport {
        self.joint_reports += 1;
        lock(&self.replay).joint_report(self.joint_reports - 1)
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.scenery.note_change(index, time);
        self.count_change();
    }

    fn change_table(&mut self, _: ContactTarget, _: TableId, _: TableId, _: f64) {
        self.count_change();
    }

    fn take_back(&mut self, _: ContactTarget) {
        self.count_change();
    }

    fn remove(&mut self, _: usize, _: f64) {
        self.count_change();
    }

    fn remove_obstacle(&mut self, index: usize, _: f64) {
        self.scenery.remove(index);
        self.count_change();
    }

    fn compact(&mut self) {
        self.count_change();
    }

    /// A run that reads forces is not replayed.
    fn reactions(&self, _: usize, _: f64) -> Reactions {
        Reactions::default()
    }

    fn joint_force(&self, _: &Link, _: f64) -> f64 {
        0.0
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.shown
            .as_ref()
            .map_or_else(Vec::new, |(_, still)| still.warnings.clone())
    }

    fn effort(&self) -> u64 {
        0
    }
}
