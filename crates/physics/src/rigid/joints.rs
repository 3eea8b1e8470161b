//! Rods, ropes and hinges as Rapier's joints, and the kicks of springs and forces.

use carom_base::geom::Vec2;
use carom_model::LinkKind;

use super::engine::vector;
use super::push::ContactImpulse;
use super::state::{HeldJoint, Rigid, Tracked};
use crate::links::{BLOW_TIME, Link};
use crate::solver::{ContactTarget, Drive};
use crate::stepping::Stepped;

use std::collections::{BTreeMap, BTreeSet};

use rapier2d_f64::prelude::*;

/// Rapier cannot hold a distance from below, so a rod is a spring of this angular frequency, per second at a precision
/// of 1. Rods that meet on a light body would shake apart with less damping.
const ROD_FREQUENCY: f64 = 6000.0;
const ROD_DAMPING_RATIO: f64 = 5.0;

impl Rigid {
    pub fn apply_drive(&mut self, drive: &Drive) {
        let tracked = &mut self.bodies[drive.slot];
        let Some(handle) = tracked.handle else { return };
        tracked.body.acceleration = drive.acceleration;
        tracked.turning = drive.turning;
        tracked.after.velocity += drive.velocity_change;
        tracked.after.spin += drive.spin_change;
        tracked.solved_velocity += drive.velocity_change;
        self.engine
            .drive(handle, &tracked.body, &tracked.after, drive.turning);
    }

    /// Joints that go on keep their impulses from the last step.
    pub fn replace_joints(&mut self, links: &[Link]) {
        let mut before: BTreeMap<usize, ImpulseJointHandle> = self
            .joints
            .drain(..)
            .map(|held| (held.link.id, held.handle))
            .collect();
        for &link in links {
            if link.slots().all(|slot| self.bodies[slot].body.is_fixed) {
                continue;
            }
            let handle = before
                .remove(&link.id)
                .unwrap_or_else(|| self.insert_joint(&link));
            self.joints.push(HeldJoint { link, handle });
        }
        for handle in before.into_values() {
            self.engine.world.remove_impulse_joint(handle);
        }
        self.count_joints();
    }

    fn count_joints(&mut self) {
        self.bodies
            .iter_mut()
            .for_each(|tracked| tracked.joints = 0);
        for slot in self.joints.iter().flat_map(|held| held.link.slots()) {
            self.bodies[slot].joints += 1;
        }
    }

    fn insert_joint(&mut self, link: &Link) -> ImpulseJointHandle {
        let frequency = ROD_FREQUENCY * f64::from(self.setup.precision);
        let mut joint: GenericJoint = match link.kind {
            LinkKind::Hinge => RevoluteJointBuilder::new().contacts_enabled(false).into(),
            LinkKind::Rope => RopeJointBuilder::new(link.length).into(),
            LinkKind::Rod | LinkKind::Spring => SpringJointBuilder::new(
                link.length,
                frequency * frequency,
                2.0 * ROD_DAMPING_RATIO * frequency,
            )
            .spring_model(MotorModel::AccelerationBased)
            .into(),
        };
        joint.set_local_anchor1(vector(link.ends[0].at));
        joint.set_local_anchor2(vector(link.ends[1].at));
        let [first, second] = link.ends.map(|end| {
            end.slot
                .and_then(|slot| self.bodies[slot].handle)
                .unwrap_or_else(|| self.engine.ground())
        });
        self.engine.world.insert_impulse_joint(first, second, joint)
    }

    /// The size of the force in a joint during the last substep.
    pub fn joint_force(&self, held: &HeldJoint) -> f64 {
        let Some(joint) = self.engine.world.impulse_joints.get(held.handle) else {
            return 0.0;
        };
        let impulse = match held.link.kind {
            LinkKind::Hinge => Vec2 {
                x: joint.impulses.x,
                y: joint.impulses.y,
            }
            .length(),
            LinkKind::Rope => joint.data.limits[0].impulse,
            LinkKind::Rod | LinkKind::Spring => joint.data.motors[0].impulse,
        };
        let second = self.setup.second;
        impulse.abs() * self.engine.pace.rate * self.engine.substeps() as f64 / (second * second)
    }

    /// The ids of those that the last step has loaded past `breaks`.
    pub fn overloaded_joints(&self, pushes: &[ContactImpulse]) -> Vec<usize> {
        if self
            .joints
            .iter()
            .all(|held| held.link.breaks.is_infinite())
        {
            return Vec::new();
        }
        let unexplained = self.impulses_from_joints(pushes);
        let blow_time = (BLOW_TIME * self.setup.second).max(self.step_time());
        let mut broken = Vec::new();
        for held in &self.joints {
            // A blow may be over before the last substep. On a body with one joint, its momentum tells of it.
            let lone_ends = held
                .link
                .slots()
                .filter(|&slot| self.bodies[slot].joints == 1 && !self.bodies[slot].body.is_fixed);
            let impact = lone_ends
                .map(|slot| unexplained[slot].length() / blow_time)
                .reduce(f64::min);
            if self.joint_force(held).max(impact.unwrap_or(0.0)) > held.link.breaks {
                broken.push(held.link.id);
            }
        }
        broken
    }

    /// By slot: the change of momentum in the last step that neither its acceleration nor its contacts account for.
    fn impulses_from_joints(&self, pushes: &[ContactImpulse]) -> Vec<Vec2> {
        let gained = |Tracked {
                          body,
                          before,
                          after,
                          ..
                      }: &Tracked| {
            let free = (body.acceleration - before.velocity * body.drag) * self.step_time();
            (after.velocity - before.velocity - free) * body.mass
        };
        let mut impulses: Vec<Vec2> = self.bodies.iter().map(gained).collect();
        for push in pushes {
            impulses[push.slot] -= push.normal * push.impulse;
            if let ContactTarget::Body(other) = push.other {
                impulses[other] += push.normal * push.impulse;
            }
        }
        impulses
    }

    pub fn break_joints(&mut self, ids: &BTreeSet<usize>) {
        if ids.is_empty() {
            return;
        }
        for held in self
            .joints
            .extract_if(.., |held| ids.contains(&held.link.id))
        {
            self.engine.world.remove_impulse_joint(held.handle);
        }
        self.joint_report.broken.extend(ids);
        self.count_joints();
    }
}
