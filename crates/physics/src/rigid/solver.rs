//! The rigid solver as the world sees it.

use super::graph::RigidBody;
use super::reactions;
use super::stepping::Rigid;
use crate::links::{End, Link};
use crate::scenery::Scenery;
use crate::solver::{Contact, ContactTarget, Drive, JointReport, Reactions, Solver};
use carom_base::error::{Diagnostic, Result};
use carom_base::geom::Vec2;
use carom_model::{Body, Motion, TableId};

impl Solver for Rigid {
    fn clone_box(&self) -> Box<dyn Solver> {
        Box::new(self.clone())
    }

    fn scenery(&self) -> &Scenery {
        &self.graph.scenery
    }

    fn scenery_mut(&mut self) -> &mut Scenery {
        &mut self.graph.scenery
    }

    fn advance(&mut self, until: f64) -> Result<Option<Contact>> {
        // More changes may come at this instant, so nothing is planned until time is to pass.
        while until > self.graph.now {
            if let Some(hit) = self.impacts.hits.pop_front() {
                return Ok(Some(hit));
            }
            self.settle()?;
            let step_end = self.graph.step_end();
            if let Some(event) = self.schedule.next(&mut self.graph, until.min(step_end)) {
                let contact = self.handle(event);
                self.check_budget(event)?;
                if contact.is_some() {
                    return Ok(contact);
                }
            } else if step_end < until {
                self.end_step();
            } else {
                break;
            }
        }
        Ok(None)
    }

    fn acting_time(&self, time: f64) -> f64 {
        time
    }

    fn motion(&self, slot: usize, time: f64) -> Motion {
        let body = &self.graph.bodies[self.slots[slot]];
        let leader = body
            .leader
            .map_or(body, |leader| &self.graph.bodies[leader]);
        body.outline.own_motion(&leader.path.at(time))
    }

    fn insert(&mut self, id: usize, body: &Body, time: f64) {
        self.graph.now = time;
        let family = body.mount.as_ref().map_or(id, |mount| mount.owner);
        let index_of_owner = || {
            self.slots[self
                .slots
                .partition_point(|&index| self.graph.bodies[index].id < family)]
        };
        let leader = (body.passes && family != id).then(index_of_owner);
        let index = self.graph.add_body(RigidBody {
            id,
            family,
            leader,
            slot: self.slots.len(),
            born: time,
            is_alive: true,
            ..RigidBody::ground()
        });
        self.slots.push(index);
        if let Some(leader) = leader {
            self.graph.bodies[leader].followers.push(index);
        }
        self.graph.set_body(index, body, body.start);
        self.neighbours.count += 1;
        self.neighbours.renew(&mut self.graph, index);
    }

    fn update(&mut self, slot: usize, body: &Body, motion: Motion, time: f64) {
        self.graph.now = time;
        let index = self.slots[slot];
        if !self.graph.bodies[index].is_alive {
            return;
        }
        self.islands.release_with_neighbours(&mut self.graph, index);
        self.graph.set_body(index, body, motion);
        self.neighbours.renew(&mut self.graph, index);
    }

    fn drive(&mut self, drives: &[Drive], time: f64) {
        self.graph.now = time;
        for drive in drives {
            let index = self.slots[drive.slot];
            let body = &self.graph.bodies[index];
            let is_steady = (
                drive.acceleration,
                drive.turning,
                drive.velocity_change,
                drive.spin_change,
            ) == (body.acceleration, body.turning, Vec2::ZERO, 0.0);
            if !body.is_alive || (is_steady && !body.is_driven) {
                continue;
            }
            self.islands.release(&mut self.graph, index);
            let body = &mut self.graph.bodies[index];
            let start = body.path.start;
            (body.acceleration, body.turning, body.is_driven) =
                (drive.acceleration, drive.turning, !is_steady);
            body.launch(
                Motion {
                    velocity: start.velocity + drive.velocity_change,
                    spin: start.spin + drive.spin_change,
                    ..start
                },
                time,
            );
        }
    }

    fn expect_kick(&mut self, time: f64) {
        self.islands.next_kick = time;
    }

    fn set_joints(&mut self, joints: &[Link], time: f64) {
        self.graph.now = time;
        self.break_links();
        let held = &self.islands.joints;
        let is_kept = |id: &usize| joints.binary_search_by_key(id, |link| link.id).is_ok();
        let removed: Vec<usize> = held
            .pairs
            .iter()
            .filter(|(id, _)| !is_kept(id))
            .map(|(_, &pair)| pair)
            .collect();
        let is_new = |link: &&Link| {
            !held.pairs.contains_key(&link.id) && !held.report.broken.contains(&link.id)
        };
        let by_index = |link: &Link| Link {
            ends: link.ends.map(|end| End {
                slot: end.slot.map(|slot| self.slots[slot]),
                ..end
            }),
            ..link.clone()
        };
        let added: Vec<Link> = joints.iter().filter(is_new).map(by_index).collect();
        self.change_links(&removed, &added);
        self.retune_motors(joints);
    }

    fn take_joint_report(&mut self) -> JointReport {
        std::mem::take(&mut self.islands.joints.report)
    }

    fn change_trajectory(&mut self, index: usize, time: f64) {
        self.graph.now = time;
        self.graph.scenery.note_change(index, time);
        self.move_anchors();
        self.renew_near(index);
    }

    fn change_table(&mut self, who: ContactTarget, _: TableId, to: TableId, time: f64) {
        self.graph.now = time;
        match who {
            ContactTarget::Body(slot) => {
                self.graph.bodies[self.slots[slot]].table = to;
                self.renew_ignoring(self.slots[slot]);
            }
            ContactTarget::Obstacle(index) => self
                .bodies_near(index)
                .into_iter()
                .for_each(|body| self.renew_ignoring(body)),
            ContactTarget::Wall(_) => {}
        }
    }

    fn remove(&mut self, slot: usize, time: f64) {
        self.graph.now = time;
        let index = self.slots[slot];
        let links: Vec<usize> = self.graph.bodies[index]
            .pairs
            .iter()
            .copied()
            .filter(|&pair| self.graph.pairs[pair].kind.is_link())
            .collect();
        self.change_links(&links, &[]);
        self.islands.release_with_neighbours(&mut self.graph, index);
        while let Some(&pair) = self.graph.bodies[index].pairs.last() {
            self.graph.remove_pair(pair);
        }
        self.graph.bodies[index].is_alive = false;
        if let Some(leader) = self.graph.bodies[index].leader {
            self.graph.bodies[leader]
                .followers
                .retain(|&follower| follower != index);
        }
        self.neighbours.count -= 1;
        self.neighbours
            .passing
            .retain(|&(body, other)| body != index && other != ContactTarget::Body(index));
        self.impacts
            .hits
            .retain(|hit| hit.slot != slot && hit.other != ContactTarget::Body(slot));
    }

    fn remove_obstacle(&mut self, index: usize, time: f64) {
        self.graph.now = time;
        self.graph.scenery.remove(index);
        self.renew_near(index);
        self.impacts
            .hits
            .retain(|hit| hit.other != ContactTarget::Obstacle(index));
    }

    fn compact(&mut self) {
        self.graph
            .changed
            .retain(|&body| self.graph.bodies[body].is_alive);
        let old_slots = std::mem::take(&mut self.slots);
        for &index in &old_slots {
            if self.graph.bodies[index].is_alive {
                self.graph.bodies[index].slot = self.slots.len();
                self.slots.push(index);
            } else {
                self.graph.forget_body(index);
            }
        }
        for hit in &mut self.impacts.hits {
            hit.slot = self.graph.bodies[old_slots[hit.slot]].slot;
            if let ContactTarget::Body(slot) = &mut hit.other {
                *slot = self.graph.bodies[old_slots[*slot]].slot;
            }
        }
    }

    fn near(&mut self, centre: Vec2, radius: f64) -> Vec<usize> {
        let mut slots = Vec::new();
        self.neighbours.search(&self.graph, centre, radius, |body| {
            slots.push(self.graph.bodies[body].slot)
        });
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// Any other overlap is being eased apart.
    fn is_passing_through(&self, slot: usize, other: ContactTarget, _: f64) -> bool {
        let key = match other {
            ContactTarget::Body(other) => (
                self.slots[slot.min(other)],
                ContactTarget::Body(self.slots[slot.max(other)]),
            ),
            _ => (self.slots[slot], other),
        };
        self.neighbours.passing.contains(&key)
    }

    fn reactions(&self, slot: usize, time: f64) -> Reactions {
        reactions::on_body(&self.graph, self.slots[slot], time)
    }

    fn joint_force(&self, joint: &Link, time: f64) -> f64 {
        let pair = self.islands.joints.pairs.get(&joint.id);
        pair.map_or(0.0, |&pair| {
            reactions::in_joint(&self.graph, &self.graph.pairs[pair], time)
        })
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.first_pinch
            .iter()
            .map(|pinch| pinch.warning(&self.graph.setup))
            .collect()
    }

    fn effort(&self) -> u64 {
        self.graph.effort
    }
}
