//! Stands between the world and a solver, and notes every answer.

use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_base::sync::lock;
use carom_model::{Body, Motion, TableId};
use carom_physics::{Contact, ContactTarget, Drive, JointReport, Link, Reactions, Scenery, Solver};

use super::store::{Moment, Question, Reply, SharedReplay};

#[derive(Clone)]
pub struct RecordingSolver {
    solver: Box<dyn Solver>,
    replay: SharedReplay,
    moment: Moment,
    joint_reports: u64,
}

impl RecordingSolver {
    pub fn new(solver: Box<dyn Solver>, replay: SharedReplay) -> RecordingSolver {
        RecordingSolver {
            solver,
            replay,
            moment: Moment::default(),
            joint_reports: 0,
        }
    }

    fn note(&self, question: Question, reply: Reply) {
        lock(&self.replay).add_reply(self.moment, question, reply);
    }

    /// The solver, for a change.
    fn changing(&mut self) -> &mut dyn Solver {
        self.moment.changes += 1;
        &mut *self.solver
    }
}

impl Solver for RecordingSolver {
    fn clone_box(&self) -> Box<dyn Solver> {
        Box::new(self.clone())
    }

    fn scenery(&self) -> &Scenery {
        self.solver.scenery()
    }

    fn scenery_mut(&mut self) -> &mut Scenery {
        self.solver.scenery_mut()
    }

    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        let contact = self.solver.advance(until)?;
        self.moment.time = contact.map_or(self.moment.time.max(until), |contact| contact.time);
        if let Some(contact) = contact {
            lock(&self.replay).add_contact(self.moment.changes, contact);
            self.moment.changes += 1;
        }
        Ok(contact)
    }

    fn show(&mut self, time: f64, slots: usize) -> bool {
        let mut replay = lock(&self.replay);
        if replay.is_kept() {
            let motions = (0..slots)
                .map(|slot| self.solver.motion(slot, time))
                .collect();
            replay.add_still(self.moment, time, motions, self.solver.warnings());
        }
        true
    }

    fn acting_time(&self, time: f64) -> f64 {
        let acting = self.solver.acting_time(time);
        self.note(Question::ActingTime(time), Reply::Time(acting));
        acting
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let motion = self.solver.motion(slot, time);
        self.note(Question::Motion(slot, time), Reply::Motion(motion));
        motion
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let slots = self.solver.near(centre, radius);
        self.note(Question::Near(centre, radius), Reply::Slots(slots.clone()));
        slots
    }

    fn is_passing_through(&self, slot: usize, other: ContactTarget, overlap: f64) -> bool {
        let is_passing = self.solver.is_passing_through(slot, other, overlap);
        self.note(
            Question::IsPassing(slot, other, overlap),
            Reply::Truth(is_passing),
        );
        is_passing
    }

    fn insert(&mut self, id: usize, body: &Body, time: f64) {
        self.changing().insert(id, body, time);
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, time: f64) {
        self.changing().update(slot, body, motion, time);
    }

    fn drive(&mut self, drives: &[Drive], time: f64) {
        self.changing().drive(drives, time);
    }

    fn set_joints(&mut self, joints: &[Link], time: f64) {
        self.changing().set_joints(joints, time);
    }

    fn take_joint_report(&mut self) -> JointReport {
        let report = self.solver.take_joint_report();
        if !report.broken.is_empty() || report.fault.is_some() {
            lock(&self.replay).add_joint_report(self.joint_reports, &report);
        }
        self.joint_reports += 1;
        report
    }

    /// Only a kick asks this.
    fn coasting_velocity(&self, slot: usize, time: f64) -> Vec2 {
        self.solver.coasting_velocity(slot, time)
    }

    fn expect_kick(&mut self, time: f64) {
        self.solver.expect_kick(time);
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.changing().change_trajectory(index, time);
    }

    fn change_table(&mut self, who: ContactTarget, from: TableId, to: TableId, time: f64) {
        self.changing().change_table(who, from, to, time);
    }

    fn take_back(&mut self, removed: ContactTarget) {
        self.changing().take_back(removed);
    }

    fn remove(&mut self, slot: usize, time: f64) {
        self.changing().remove(slot, time);
    }

    fn remove_obstacle(&mut self, index: usize, time: f64) {
        self.changing().remove_obstacle(index, time);
    }

    fn compact(&mut self) {
        self.changing().compact();
    }

    fn reactions(&self, slot: usize, time: f64) -> Reactions {
        self.solver.reactions(slot, time)
    }

    fn joint_force(&self, joint: &Link, time: f64) -> f64 {
        self.solver.joint_force(joint, time)
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.solver.warnings()
    }

    fn effort(&self) -> u64 {
        self.solver.effort()
    }
}
