//! Bodies that are born while the scene runs: from emitters, and from `spawn`.

use super::world::{EventKind, Timer, World};
use crate::geom::Vec2;
use crate::scene::{Body, Spawn, Template};

/// How often a body that waits for a free spot tries again, Hz.
const RETRY_RATE: f64 = 120.0;
/// Random positions drawn in one try.
const DRAWS: u64 = 200;
/// A round of retries ends after this many failures, so a long queue costs no more than a short one.
const MAX_FAILURES: usize = 4;

/// A spawned body that has no spot yet.
pub(super) struct Waiting {
    group: usize,
    n: u64,
    attempts: u64,
    beside: Option<Parent>,
}

/// The body that a new one goes beside, and where it was last seen.
#[derive(Clone, Copy)]
struct Parent {
    id: usize,
    centre: Vec2,
    reach: f64,
}

impl World<'_> {
    /// Brings in the bodies of an emitter that are due, and sets its timer for the next.
    pub(super) fn emit(&mut self, index: usize) {
        let emitter = self.scene.emitters[index];
        let Some(template) = &self.scene.groups[emitter.group].template else {
            return;
        };
        while let (n, mut attempts) = self.emitted[index]
            && n < template.count()
        {
            let due = emitter.start + n as f64 / emitter.rate;
            if due > self.time {
                return self.set_timer(due, Timer::Emitter(index));
            }
            let body = template.body(n);
            let Some(position) = self.draw_spot(template, &body, &mut attempts) else {
                self.emitted[index].1 = attempts;
                return self.set_timer(self.next_tick(RETRY_RATE), Timer::Emitter(index));
            };
            self.bear(body, position);
            self.emitted[index] = (n + 1, 0);
        }
    }

    pub(super) fn spawn(&mut self, spawn: Spawn, parent: usize) {
        let beside = spawn.here.then(|| self.parent(parent));
        // Those that wait count too, or the queue could grow without end.
        let room = (self.scene.max_bodies as u64)
            .saturating_sub(self.total.count + self.waiting.len() as u64);
        let mut has_failed = false;
        for _ in 0..spawn.count.min(room) {
            let n = u64::from(self.scene.groups[spawn.group].count) + self.spawned[spawn.group];
            self.spawned[spawn.group] += 1;
            let mut waiting = Waiting {
                group: spawn.group,
                n,
                attempts: 0,
                beside,
            };
            has_failed = has_failed || !self.try_spawn(&mut waiting);
            if has_failed {
                self.waiting.push_back(waiting);
            }
        }
        self.plan_retry();
    }

    pub(super) fn retry_spawns(&mut self) {
        self.is_retry_due = false;
        let mut failures = 0;
        for _ in 0..self.waiting.len() {
            let is_open =
                failures < MAX_FAILURES && self.total.count < self.scene.max_bodies as u64;
            let Some(mut waiting) = is_open.then(|| self.waiting.pop_front()).flatten() else {
                break;
            };
            if !self.try_spawn(&mut waiting) {
                self.waiting.push_back(waiting);
                failures += 1;
            }
        }
        self.plan_retry();
    }

    /// The timer also runs when only the dead need clearing away, which happens after any timer.
    fn plan_retry(&mut self) {
        let has_work = !self.waiting.is_empty() || self.has_many_dead();
        if has_work && !std::mem::replace(&mut self.is_retry_due, true) {
            self.set_timer(self.next_tick(RETRY_RATE), Timer::Spawns);
        }
    }

    fn parent(&self, slot: usize) -> Parent {
        let member = &self.members[slot];
        Parent {
            id: member.id,
            centre: self.acting_motion(slot).position,
            reach: member.body.reach(),
        }
    }

    fn try_spawn(&mut self, waiting: &mut Waiting) -> bool {
        let Some(template) = &self.scene.groups[waiting.group].template else {
            return true;
        };
        let body = template.body(waiting.n);
        let spot = match &mut waiting.beside {
            Some(parent) => {
                *parent = self
                    .slot_of(parent.id)
                    .map_or(*parent, |slot| self.parent(slot));
                waiting.attempts += 1;
                let first_angle = 360.0
                    * template
                        .item(waiting.n)
                        .redrawn(waiting.attempts)
                        .dice
                        .named("here")
                        .fraction();
                self.spot_beside(&body, parent.centre, parent.reach, first_angle)
            }
            None => self.draw_spot(template, &body, &mut waiting.attempts),
        };
        spot.map(|position| self.bear(body, position)).is_some()
    }

    fn draw_spot(&mut self, template: &Template, body: &Body, attempts: &mut u64) -> Option<Vec2> {
        let arena = &self.scene.arena;
        let time = self.solver.acting_time(self.time);
        (0..if template.is_random() { DRAWS } else { 1 }).find_map(|_| {
            *attempts += 1;
            template
                .propose(body, *attempts - 1, arena, time)
                .filter(|&position| self.is_free(body, position))
        })
    }

    fn bear(&mut self, mut body: Body, position: Vec2) {
        body.start.position = position;
        self.add(body);
        self.log(EventKind::Spawn, self.members.len() - 1, None, None);
    }
}
