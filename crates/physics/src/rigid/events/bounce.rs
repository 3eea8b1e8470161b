//! One round of an impact for one group of points: the impulses, the hits that it reports, and the links that it breaks.

use super::blow::{Blow, Touching};
use crate::impact::{HoldJoints, Impact, Mover, REPORTED_ROUNDS, reflect};
use crate::solver::{Contact, ContactKind, RESTING_DROP};
use carom_model::Touch;

/// A body that has been bounced this often in a step or two is jammed. It has to keep up with an obstacle that pushes it through others.
const JAMMED: u32 = 1000;

impl Blow<'_> {
    /// Bounces some points together, and adds the bodies that this moves to `struck`.
    pub fn bounce(&mut self, group: &[usize], restitution: f64, struck: &mut Vec<usize>) {
        let mut places: Vec<usize> = group
            .iter()
            .flat_map(|&index| self.lists.points[index].impact.normal.movers)
            .collect();
        let mut assemblies: Vec<usize> = places
            .iter()
            .filter_map(|&place| self.lists.parties[place].assembly)
            .collect();
        assemblies.sort_unstable();
        assemblies.dedup();
        places.extend(
            assemblies
                .iter()
                .flat_map(|&assembly| &self.assemblies[assembly].1),
        );
        places.sort_unstable();
        places.dedup();
        let before: Vec<(usize, Mover)> = places
            .into_iter()
            .map(|place| (place, self.lists.movers.list[place]))
            .filter(|(_, mover)| mover.inverse_mass > 0.0)
            .collect();
        let impulses = self.reflect_unless_broken(group, &assemblies, restitution, &before);
        self.bounces += group.len();
        self.graph.effort += (4 + group.len() as u64 + before.len() as u64) * group.len() as u64;

        let after: Vec<Mover> = before
            .iter()
            .map(|&(place, mover)| std::mem::replace(&mut self.lists.movers.list[place], mover))
            .collect();
        let hits: Vec<usize> = group
            .iter()
            .zip(&impulses)
            .filter(|&(&index, &impulse)| impulse > 0.0 && self.is_hit(index))
            .map(|(&index, _)| index)
            .collect();
        self.report(&hits, restitution);
        before
            .iter()
            .zip(after)
            .for_each(|(&(place, _), mover)| self.lists.movers.list[place] = mover);

        self.apply_slip(&hits);
        self.limit_speeds(group, &before);
        for (&index, &impulse) in group.iter().zip(&impulses) {
            self.graph
                .add_impulse(self.lists.points[index].pair, impulse);
            self.lists.points[index].has_bounced |= impulse > 0.0;
        }
        for &(place, mover) in &before {
            let now = self.lists.movers.list[place];
            if (now.velocity, now.spin) != (mover.velocity, mover.spin) {
                self.strike(place);
                struck.push(place);
            }
        }
    }

    /// A link that cannot bear the blow breaks, and the bounce is then made without it.
    fn reflect_unless_broken(
        &mut self,
        group: &[usize],
        assemblies: &[usize],
        restitution: f64,
        before: &[(usize, Mover)],
    ) -> Vec<f64> {
        let joints = &mut self.islands.joints;
        let mut impacts: Vec<Impact> = group
            .iter()
            .map(|&index| self.lists.points[index].impact)
            .collect();
        loop {
            for (impact, &index) in impacts.iter_mut().zip(group) {
                if joints.is_breaking(self.lists.points[index].pair) {
                    *impact = Impact::NONE;
                }
            }
            let movers = &mut self.lists.movers.list;
            let mut hold = |movers: &mut [Mover]| {
                assemblies.iter().for_each(|&at| {
                    joints.hold(self.assemblies[at].0, movers, &self.assemblies[at].1)
                })
            };
            let mut hold_joints: HoldJoints = if assemblies.is_empty() {
                None
            } else {
                Some(&mut hold)
            };
            let impulses = reflect(movers, &impacts, restitution, &mut hold_joints);
            if !joints.can_break {
                return impulses;
            }
            // The normal impulses alone, on free bodies, give the velocities from which the joints' share is found.
            let mut unheld = movers.clone();
            before
                .iter()
                .for_each(|&(place, mover)| unheld[place] = mover);
            impacts
                .iter()
                .zip(&impulses)
                .for_each(|(impact, &impulse)| impact.normal.push(&mut unheld, impulse));
            let mut blows: Vec<(usize, f64)> = group
                .iter()
                .map(|&index| self.lists.points[index].pair)
                .zip(impulses.iter().copied())
                .collect();
            for &at in assemblies {
                blows.extend(joints.blows(self.assemblies[at].0, &unheld, &self.assemblies[at].1));
            }
            if !joints.break_most_loaded(self.graph, blows) {
                return impulses;
            }
            before
                .iter()
                .for_each(|&(place, mover)| movers[place] = mover);
        }
    }

    /// Whether a point closes fast enough to be a knock.
    fn is_hit(&self, index: usize) -> bool {
        let pair = &self.graph.pairs[self.lists.points[index].pair];
        let [first, second] = self.graph.ends(pair);
        let acceleration = first
            .acceleration
            .length_squared()
            .max(second.acceleration.length_squared())
            .sqrt();
        let closing = -self.rate(index);
        self.round <= REPORTED_ROUNDS
            && closing * closing >= acceleration * RESTING_DROP
            && self.is_closing(index)
    }

    /// To be called with the velocities from before the bounce.
    fn report(&mut self, hits: &[usize], restitution: f64) {
        let first_new = self.lists.hits.len();
        for &index in hits.iter().filter(|_| self.graph.watch.hits) {
            let Touching {
                pair,
                point,
                impact,
                was_resting,
                has_bounced,
                resting_speed,
                ..
            } = self.lists.points[index];
            let pair = &self.graph.pairs[pair];
            let [first, second] = self.graph.ends(pair);
            let speed = -self.rate(index);
            // A blow that only passes through a heap, or through what stays together, begins no contact.
            let is_passed_on = (was_resting || has_bounced)
                && (restitution * speed <= resting_speed
                    || self.islands.is_in_large(first)
                    || self.islands.is_in_large(second));
            // A rule that leaves its bodies closing makes them bounce again at once, which is not another hit.
            let is_new = first.born.max(second.born).max(pair.last_impact) < self.graph.now;
            let Some(other) = self
                .graph
                .reported_target(pair)
                .filter(|_| is_new && !is_passed_on)
            else {
                continue;
            };
            // The two ends of a face, and two pieces that share a corner, make one hit.
            let is_same = |hit: &Contact| {
                (hit.slot, hit.other) == (first.slot, other)
                    && hit.touch.normal.dot(point.normal) > 0.9999
            };
            if let Some(hit) = self
                .lists
                .hits
                .range_mut(first_new..)
                .find(|hit| is_same(hit))
            {
                hit.touch.point = (hit.touch.point + point.positions[0]) / 2.0;
                continue;
            }
            let before = impact
                .normal
                .movers
                .map(|place| self.lists.movers.list[place].velocity);
            let touch = Touch {
                point: point.positions[0],
                normal: point.normal,
                before,
            };
            self.lists.hits.push_back(Contact {
                time: self.graph.now,
                kind: ContactKind::Hit,
                slot: first.slot,
                other,
                speed,
                touch,
            });
        }
    }

    fn apply_slip(&mut self, hits: &[usize]) {
        for same_pair in
            hits.chunk_by(|&a, &b| self.lists.points[a].pair == self.lists.points[b].pair)
        {
            let Touching {
                impact: Impact { tangent, .. },
                surface,
                ..
            } = self.lists.points[same_pair[0]];
            if surface.slip < 1.0 {
                let velocity = &mut self.lists.movers.list[tangent.movers[0]].velocity;
                *velocity -= tangent.direction
                    * ((velocity.dot(tangent.direction) - tangent.surface_speed)
                        * (1.0 - surface.slip));
            }
        }
    }

    /// Holds to `max_speed` what rules or a moving obstacle have wound up. A surface that is faster still carries a body along.
    fn limit_speeds(&mut self, group: &[usize], before: &[(usize, Mover)]) {
        let speeds = self.graph.setup.speeds;
        let surfaces = group
            .iter()
            .map(|&index| self.lists.points[index].point.surface_velocity.length());
        let surface_speed = surfaces.fold(0.0, f64::max);
        if speeds.caps_collisions || surface_speed > 0.0 {
            for &(place, mover) in before {
                let body = &self.graph.bodies[self.lists.movers.bodies[place]];
                let mut limit = speeds.max.max(surface_speed);
                if body.recent_bounces(self.graph.step) > JAMMED {
                    limit = limit.max(self.fastest_surface());
                    // A wedged block would wind up its spin instead.
                    let most = (limit / body.outline.reach()).max(mover.spin.abs());
                    let spin = &mut self.lists.movers.list[place].spin;
                    *spin = spin.clamp(-most, most);
                }
                let velocity = &mut self.lists.movers.list[place].velocity;
                *velocity = velocity.capped(limit.max(mover.velocity.length()));
            }
        }
    }

    /// A bound on the speed of every obstacle's surface.
    fn fastest_surface(&self) -> f64 {
        let now = self.graph.now;
        let moving = self
            .graph
            .scenery
            .obstacles()
            .filter(|(_, obstacle)| !obstacle.is_static());
        let speeds = moving.map(|(_, obstacle)| {
            let bounds = obstacle.motion_bounds(now);
            bounds.speed + bounds.swell + bounds.spin * obstacle.extent(now)
        });
        speeds.fold(0.0, f64::max)
    }
}
