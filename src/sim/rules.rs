//! Runs the scene's rules on a contact, whichever solver found it.

use super::solver::{Contact, Other};
use super::world::{Cue, EventKind, World};
use crate::color::Rgba;
use crate::geom::Vec2;
use crate::scene::{Item, Paint, Removal, Rule, RuleColor, Target, Trigger};

/// `grow` takes no body below this radius, px.
const LEAST_RADIUS: f64 = 0.5;

/// A contact from the side of one body, as things were before it.
#[derive(Clone, Copy)]
struct Party {
    slot: usize,
    group: usize,
    other: Other,
    /// The group of the other body, or the table of the obstacle.
    other_table: usize,
    other_color: Option<Rgba>,
}

impl Party {
    fn matches(&self, rule: &Rule, kind: Trigger) -> bool {
        let is_met = match (rule.with, self.other) {
            (Target::Anything, other) => kind == Trigger::Hit || matches!(other, Other::Wall(_)),
            (Target::AnyBody, Other::Body(_))
            | (Target::AnyWall, Other::Wall(_))
            | (Target::AnyObstacle, Other::Obstacle(_)) => true,
            (Target::Wall(wanted), Other::Wall(side)) => wanted == side,
            (Target::Group(table), Other::Body(_))
            | (Target::Obstacles(table), Other::Obstacle(_)) => table == self.other_table,
            _ => false,
        };
        rule.on == kind && is_met && rule.body.is_none_or(|group| group == self.group)
    }
}

impl World<'_> {
    pub(super) fn apply_rules(&mut self, contact: Contact) {
        let Contact {
            kind,
            slot,
            other,
            speed,
            ..
        } = contact;
        let passage = self.passage(contact);
        if passage
            .and_then(|(pair, _)| self.reopened.remove(&pair))
            .is_some_and(|until| self.time <= until)
        {
            return;
        }
        self.log(
            if kind == Trigger::Hit {
                EventKind::Hit
            } else {
                EventKind::Exit
            },
            slot,
            Some(other),
            Some(speed),
        );
        let first = self.party(slot, other);
        let second = if let Other::Body(higher) = other {
            Some(self.party(higher, Other::Body(slot)))
        } else {
            None
        };
        if kind == Trigger::Hit {
            self.count_hit(&first);
        }
        let mut removals = Vec::new();
        for (index, rule) in self.scene.rules.iter().enumerate() {
            let matching = [Some(first), second]
                .into_iter()
                .flatten()
                .filter(|party| party.matches(rule, kind));
            let Some(leader) = matching.clone().next() else {
                continue;
            };
            self.firings[index] += 1;
            let Some(firing) = (self.firings[index] - 1).checked_sub(rule.after) else {
                continue;
            };
            for party in matching {
                self.change(rule, &party, firing);
                removals.extend(rule.remove.map(|removal| match removal {
                    Removal::Body => (party.slot, Other::Body(party.slot)),
                    Removal::Other => (party.slot, party.other),
                }));
            }
            if let Some(spawn) = rule.spawn {
                self.spawn(spawn, leader.slot);
            }
            if self.record.cues && !rule.play.is_empty() {
                let second = self.scene.clock.second;
                let sound = rule.play[(firing % rule.play.len() as u64) as usize];
                self.cues.push(Cue {
                    seconds: self.time / second,
                    sound,
                    speed: speed * second,
                });
            }
            if let Some(delay) = rule.stop {
                self.end = Some(self.end.unwrap_or(f64::INFINITY).min(self.time + delay));
            }
        }
        if let Some(((pair, before), (_, after))) = passage.zip(self.passage(contact))
            && after < before
        {
            // A gap that is closing at this speed and ever does close, does so within twice the plain time.
            let until = self.solver.acting_time(self.time) + 2.0 * (before - after) / speed;
            if self.reopened.len().is_power_of_two() {
                self.reopened.retain(|_, until| *until >= self.time);
            }
            self.reopened.insert(pair, until);
        }
        for (by, removed) in removals {
            match removed {
                Other::Body(slot) => self.remove(slot),
                Other::Obstacle(index) if !self.is_removed[index] => {
                    self.is_removed[index] = true;
                    self.obstacle_tallies[self.scene.arena.obstacles[index].table].count -= 1;
                    self.solver.remove_obstacle(index);
                    self.log(EventKind::Remove, by, Some(removed), None);
                }
                Other::Obstacle(_) | Other::Wall(_) => {}
            }
        }
    }

    /// For a hit that deflects nothing: who is in it, by id, and the sum of their radii.
    fn passage(&self, contact: Contact) -> Option<((usize, Other), f64)> {
        let one = &self.members[contact.slot];
        let (other, passes, radius) = match contact.other {
            Other::Body(slot) => {
                let member = &self.members[slot];
                (
                    Other::Body(member.id),
                    member.body.passes || one.body.passes,
                    member.body.radius,
                )
            }
            Other::Obstacle(index) => {
                (contact.other, self.scene.arena.obstacles[index].passes, 0.0)
            }
            Other::Wall(_) => return None,
        };
        (passes && contact.kind == Trigger::Hit)
            .then_some(((one.id, other), one.body.radius + radius))
    }

    fn party(&self, slot: usize, other: Other) -> Party {
        let (other_table, other_color) = match other {
            Other::Body(slot) => {
                let member = &self.members[slot];
                let velocity = self.solver.motion(slot, self.time).velocity;
                (
                    member.body.group as usize,
                    Some(self.color(member.body.paint, member.id, velocity)),
                )
            }
            Other::Obstacle(index) => {
                let obstacle = &self.scene.arena.obstacles[index];
                (
                    obstacle.table,
                    Some(self.color(obstacle.paint, 0, Vec2::ZERO)),
                )
            }
            Other::Wall(_) => (0, None),
        };
        Party {
            slot,
            group: self.members[slot].body.group as usize,
            other,
            other_table,
            other_color,
        }
    }

    fn count_hit(&mut self, party: &Party) {
        self.total.hits += 1;
        self.group_tallies[party.group].hits += 1;
        match party.other {
            Other::Body(_) if party.other_table != party.group => {
                self.group_tallies[party.other_table].hits += 1
            }
            Other::Obstacle(_) => self.obstacle_tallies[party.other_table].hits += 1,
            Other::Body(_) | Other::Wall(_) => {}
        }
    }

    /// The actions that change the body itself: `become`, `color`, `grow` and `boost`.
    fn change(&mut self, rule: &Rule, party: &Party, firing: u64) {
        let scene = self.scene;
        let slot = party.slot;
        let id = self.members[slot].id as u64;
        let body = &mut self.members[slot].body;
        let n = u64::from(body.n);
        if let Some((group, template)) = rule
            .join
            .and_then(|group| Some((group, scene.groups[group].template.as_ref()?)))
        {
            self.group_tallies[body.group as usize].count -= 1;
            self.group_tallies[group].count += 1;
            body.group = group as u32;
            body.paint = template.coloring.pick(
                Item {
                    n,
                    ..template.item(id)
                },
                template.count(),
            );
        }
        match &rule.color {
            Some(RuleColor::Own(coloring)) => {
                let item = Item {
                    n,
                    ..Item::new(rule.dice, firing).redrawn(id)
                };
                body.paint = coloring.pick(item, scene.groups[body.group as usize].count.into());
            }
            Some(RuleColor::Other) => {
                body.paint = party.other_color.map_or(body.paint, Paint::Fixed)
            }
            None => {}
        }
        if rule.grow.is_none() && rule.boost.is_none() {
            return;
        }
        let mut body = *body;
        let mut motion = self.acting_motion(slot);
        if let Some(growth) = rule.grow {
            let wanted = (body.radius + growth).clamp(
                LEAST_RADIUS.min(body.radius),
                body.max_radius.max(body.radius),
            );
            let (radius, position) = if wanted > body.radius {
                self.room_to_grow(slot, wanted)
            } else {
                (wanted, motion.position)
            };
            body.resize(radius, scene.mass_law);
            motion.position = position;
        }
        if let Some(factor) = rule.boost {
            motion.velocity =
                (motion.velocity * factor).capped(scene.max_speed.max(motion.velocity.length()));
        }
        self.members[slot].body = body;
        self.solver.update(slot, &body, motion, self.time);
    }
}
