//! A bounce of a ball that has a joint. Its impulse is solved together with the joints' own, or energy would be lost.
//!
//! The balls first bounce as if they were free, which says how fast the surfaces are to part. The joints then take
//! their share, and a second impulse, passed on through them, brings that speed back.

use carom_base::geom::Vec2;

use super::budget::LOOKS_PER_CONTACT;
use super::state::Exact;
use crate::solver::{ContactKind, ContactTarget, RESTING_DROP};

/// Joints lock a contact if they leave it less than this share of its mobility; for a surface that closes in, the second.
const LOCKED: f64 = 1e-5;
const PINCHED: f64 = 1e-3;

/// The balls of a contact, each with the direction in which it is pushed.
struct JointedImpact {
    balls: Vec<(usize, Vec2)>,
    assemblies: Vec<usize>,
}

impl Exact {
    pub fn is_jointed(&self, slot: usize, other: ContactTarget) -> bool {
        let is_member = |slot: usize| self.driving.member(slot).is_some();
        !self.driving.assemblies.is_empty()
            && (is_member(slot) || matches!(other, ContactTarget::Body(other) if is_member(other)))
    }

    /// `piece` is only for an obstacle. Returns the closing speed if the contact is a hit.
    pub fn bounce_jointed(
        &mut self,
        slot: usize,
        other: ContactTarget,
        piece: usize,
    ) -> Option<f64> {
        let touch = self.touch(slot, other, piece, ContactKind::Hit);
        let impact = self.impact(slot, other, touch.normal);
        for &assembly in &impact.assemblies {
            self.end_step(assembly);
            self.driving.assemblies[assembly].hold_lengths();
            self.write_paths(assembly, |member| member.free + member.held);
            self.effort +=
                self.driving.assemblies[assembly].joint_count() as u64 * LOOKS_PER_CONTACT / 2;
        }
        let surface = match other {
            ContactTarget::Obstacle(index) => self
                .scenery
                .obstacle(index)
                .velocity_at(self.paths[slot].position, self.now),
            _ => Vec2::ZERO,
        };
        let advance = surface.dot(touch.normal);
        let closing = advance - self.parting_speed(&impact);
        let mobility = self.mobility(&impact, closing.max(0.0));
        let free_mobility: f64 = impact
            .balls
            .iter()
            .map(|ball| 1.0 / self.balls[ball.0].mass)
            .sum();
        let share = mobility / free_mobility;

        let mut speed = None;
        if advance > 0.0 && share < PINCHED {
            self.let_through(slot, piece, surface.length());
        } else if share < LOCKED {
            impact.balls.iter().for_each(|ball| self.shrink(ball.0));
        } else {
            let top_speed = self.top_member_speed(&impact);
            speed = self.bounce(slot, other, piece, share);
            let added = self.pass_on(&impact, mobility);
            self.hold_member_speeds(&impact, top_speed, advance != 0.0);
            match other {
                ContactTarget::Wall(side) if self.watch.impulses => {
                    self.scenery.add_wall_impulse(side, added)
                }
                ContactTarget::Obstacle(index) if self.watch.impulses => {
                    self.scenery.add_obstacle_impulse(index, added)
                }
                _ => {}
            }
        }
        impact
            .assemblies
            .iter()
            .for_each(|&assembly| self.begin_step(assembly));
        let effort = self.effort;
        impact
            .assemblies
            .iter()
            .for_each(|&assembly| self.predict_members(assembly));
        self.effort = effort;
        // A ball that hangs still has no acceleration, but its weight says what is too gentle to be a hit.
        let members = impact
            .balls
            .iter()
            .filter_map(|ball| self.driving.member(ball.0));
        let weight = members
            .map(|(assembly, place)| {
                self.driving.assemblies[assembly].members[place]
                    .free
                    .length()
            })
            .fold(0.0, f64::max);
        speed.filter(|speed| speed * speed >= weight * RESTING_DROP)
    }

    fn impact(&self, slot: usize, other: ContactTarget, normal: Vec2) -> JointedImpact {
        let mut balls = vec![(slot, normal)];
        if let ContactTarget::Body(other) = other {
            balls.push((other, -normal));
        }
        let mut assemblies: Vec<usize> = balls
            .iter()
            .filter_map(|ball| Some(self.driving.member(ball.0)?.0))
            .collect();
        assemblies.dedup();
        JointedImpact { balls, assemblies }
    }

    /// Leaving aside the motion of an obstacle.
    fn parting_speed(&self, impact: &JointedImpact) -> f64 {
        impact
            .balls
            .iter()
            .map(|&(slot, direction)| self.paths[slot].velocity_at(self.now).dot(direction))
            .sum()
    }

    /// The parting speed that a unit impulse gives. Joints that cannot bear stopping the `closing` speed give way first.
    fn mobility(&mut self, impact: &JointedImpact, closing: f64) -> f64 {
        let restitution = impact
            .balls
            .iter()
            .map(|ball| self.balls[ball.0].restitution)
            .fold(1.0, f64::min);
        loop {
            for &index in &impact.assemblies {
                let struck = impact.balls.iter().filter_map(|&(slot, direction)| {
                    let (assembly, place) = self.driving.balls[slot].member?;
                    (assembly == index).then_some((place, direction))
                });
                self.driving.assemblies[index].respond(struck);
            }
            let of_ball = |&(slot, direction): &(usize, Vec2)| match self.driving.member(slot) {
                Some((assembly, place)) => self.driving.assemblies[assembly].members[place]
                    .response
                    .dot(direction),
                None => 1.0 / self.balls[slot].mass,
            };
            let mobility: f64 = impact.balls.iter().map(of_ball).sum();
            let impulse = (1.0 + restitution) * closing / mobility;
            if !impact
                .assemblies
                .iter()
                .any(|&index| self.driving.assemblies[index].give_way(impulse))
            {
                return mobility;
            }
        }
    }

    /// After the free bounce. Returns the second impulse.
    fn pass_on(&mut self, impact: &JointedImpact, mobility: f64) -> f64 {
        let wanted = self.parting_speed(impact);
        for &index in &impact.assemblies {
            let assembly = &mut self.driving.assemblies[index];
            for member in &mut assembly.members {
                member.velocity = self.paths[member.slot].velocity;
            }
            assembly.hold_lengths();
            for member in &assembly.members {
                self.paths[member.slot].velocity = member.velocity;
            }
        }
        let impulse = (wanted - self.parting_speed(impact)) / mobility;
        for &index in &impact.assemblies {
            for member in &mut self.driving.assemblies[index].members {
                member.velocity += member.response * impulse;
            }
        }
        for &(slot, direction) in impact
            .balls
            .iter()
            .filter(|ball| self.driving.balls[ball.0].member.is_none())
        {
            self.paths[slot].velocity += direction * (impulse / self.balls[slot].mass);
        }
        impulse
    }

    fn top_member_speed(&self, impact: &JointedImpact) -> f64 {
        let members = impact
            .assemblies
            .iter()
            .flat_map(|&index| &self.driving.assemblies[index].members);
        members
            .map(|member| member.velocity.length())
            .fold(0.0, f64::max)
    }

    /// Where `max_speed` applies, all members are slowed alike, which keeps their joints' lengths.
    fn hold_member_speeds(
        &mut self,
        impact: &JointedImpact,
        top_before: f64,
        is_surface_moving: bool,
    ) {
        let factor = self.setup.speeds.max.max(top_before) / self.top_member_speed(impact);
        if factor < 1.0 && (is_surface_moving || self.setup.speeds.caps_collisions) {
            for &index in &impact.assemblies {
                let members = &mut self.driving.assemblies[index].members;
                members
                    .iter_mut()
                    .for_each(|member| member.velocity = member.velocity * factor);
            }
        }
    }
}
