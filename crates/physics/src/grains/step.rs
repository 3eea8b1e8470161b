//! One step: sorts the grains if it must, moves them, and finds the contacts to report.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_model::SpeedLimits;

use super::contacts::{Boundary, Hits, Placed, SurfaceId, Surroundings};
use super::crush::STEPS_BETWEEN_LOOKS;
use super::layout::{Crowded, Plan};
use super::state::Grains;
use super::storage::{LEAST_SHARE, Rows};
use super::strip::{self, Strip};
use super::substeps;
use super::survey::Survey;
use super::tuning::{Pace, SUBSTEPS};
use crate::solver::{Contact, ContactTarget, Pinch, RESTING_DROP, too_crowded};
use crate::stepping::{self, Stepped};

/// In mean radii. It changes only when the mean has changed much, since a new width undoes the order.
const COLUMN_WIDTH: f64 = 6.0;
/// The farthest that a blow throws a grain within the step of the blow, beyond its own travel, in mean radii.
const FARTHEST_THROW: f64 = 16.0;
/// A moving obstacle has pinched a grain once it is this deep in it, in radii, and going deeper.
const PINCH_DEPTH: f32 = 0.6;
/// The grains sleep once none has been faster than this, in mean radii a second, for so many seconds.
const QUIET_SPEED: f64 = 0.05;
const QUIET_TIME: f64 = 0.5;

impl Grains {
    pub fn step(&mut self) -> Result<()> {
        // From outside a pool, each of the step's many forks would have to wake a thread and wait for it.
        if self.grains.len() >= 2 * LEAST_SHARE && !self.is_asleep() {
            rayon::scope(|_| self.step_here())
        } else {
            self.step_here()
        }
    }

    fn step_here(&mut self) -> Result<()> {
        self.end_passing_when_apart();
        let start = self.now();
        self.steps += 1;
        let times = [start, self.now()];
        let is_scenery_still = self
            .scenery
            .obstacles()
            .all(|(_, obstacle)| obstacle.is_still(times));
        if !is_scenery_still {
            self.quiet_steps = 0;
        }
        if self.is_asleep() {
            self.add_impulses();
            return Ok(());
        }
        let step = self.step_time();
        let is_changed = self.survey.is_none();
        let survey = self
            .survey
            .unwrap_or_else(|| Survey::of(&self.grains, step));
        if is_changed || survey.has_strayed {
            self.sort(&survey, start)?;
        }
        let acceleration = survey.top_acceleration_squared.sqrt();
        let falling = 2.0 * acceleration * step / SUBSTEPS as f64;
        let resting_speed = (acceleration * RESTING_DROP)
            .sqrt()
            .max(falling)
            .max(1e-4 / step);
        let pace = Pace::new(start, step, resting_speed, self.is_bouncy);
        let hits = self.move_grains(&survey, &pace, is_scenery_still);
        self.nearby = None;
        self.reactions.take();
        self.follow_boundaries();
        self.add_impulses();
        self.report(hits);
        if self
            .steps
            .is_multiple_of(STEPS_BETWEEN_LOOKS * u64::from(self.setup.precision))
        {
            self.crush.look(&self.layout, &self.grains, times[1]);
        }
        self.note_quiet();
        Ok(())
    }

    fn is_asleep(&self) -> bool {
        self.quiet_steps as f64 >= QUIET_TIME * self.setup.steps_per_second()
    }

    fn sort(&mut self, survey: &Survey, time: f64) -> Result<()> {
        let width = COLUMN_WIDTH * survey.mean_radius();
        if (width - self.column_width).abs() > width / 4.0 {
            self.column_width = width;
        }
        let step = self.step_time();
        let scratch = &mut self.scratch;
        std::mem::swap(&mut self.grains, &mut scratch.grains);
        std::mem::swap(&mut self.layout, &mut scratch.layout);
        scratch
            .columns
            .sort(&scratch.grains, &mut self.grains, self.column_width, step);
        let plan = Plan {
            grains: &self.grains,
            columns: &scratch.columns,
            ignores: &self.setup.ignores,
            passing: &self.passing,
            earlier: &scratch.layout,
        };
        for (place, grain) in self.grains.iter().enumerate() {
            self.places[grain.slot as usize] = place as u32;
        }
        let rebuilt = self.layout.rebuild(&plan);
        rebuilt.map_err(|Crowded(place)| too_crowded(&self.setup, self.grains[place].id, time))
    }

    /// Returns the hits of the seam.
    fn move_grains(&mut self, survey: &Survey, pace: &Pace, is_scenery_still: bool) -> Hits {
        // A light grain leaves a heavy one at up to twice its speed.
        let throw = 2.0 * survey.top_speed_squared.sqrt() * pace.step;
        let farthest = FARTHEST_THROW * survey.mean_radius();
        let surroundings = Surroundings {
            scenery: &self.scenery,
            passing: &self.passing,
            impulses: &self.boundary_impulses,
            throw: if is_scenery_still {
                throw.min(farthest)
            } else {
                farthest
            },
        };
        let mut hits = Hits {
            are_watched: self.watch.hits,
            contacts: Vec::new(),
        };
        let mut rows = self.scratch.table.rows(&mut self.grains);
        substeps::run(
            &mut self.layout,
            rows.reborrow(),
            &surroundings,
            pace,
            &mut hits,
        );
        let speeds = &self.setup.speeds;
        let is_limited = speeds.caps_collisions || !is_scenery_still;
        let finish = |_: &mut Strip, rows: &mut Rows| {
            rows.store(pace);
            if is_limited {
                hold_speeds(rows, speeds, pace);
            }
            Survey::of(rows.grains, pace.step)
        };
        self.survey = Some(strip::for_each(
            &mut self.layout.strips,
            rows,
            &finish,
            Survey::union,
        ));
        hits
    }

    /// Remembers the impulses of walls and obstacles for the next step, and lets pinched grains through.
    fn follow_boundaries(&mut self) {
        let time = self.now();
        self.boundary_impulses.clear();
        for strip in &self.layout.strips {
            for (contact, placed) in strip.boundaries.contacts() {
                let grain = &self.grains[strip.places.start + contact.place];
                if contact.impulse != [0.0; 3] {
                    self.boundary_impulses
                        .push(((grain.id, placed.id), contact.impulse));
                }
                let is_pinched = contact.gap < -PINCH_DEPTH * grain.radius
                    && contact.gap < contact.first_gap - 1e-3 * grain.radius;
                if let (true, SurfaceId::MovingPiece(_), ContactTarget::Obstacle(obstacle)) =
                    (is_pinched, placed.id, placed.other)
                {
                    // An obstacle that keeps its size cannot pinch by itself: the grain is only pressed into a corner of it.
                    let changes_size = self.scenery.obstacle(obstacle).changes_size();
                    let opposes = |(other, surface): (&Boundary, &Placed)| {
                        let is_another = if changes_size {
                            surface.id != placed.id
                        } else {
                            surface.other != placed.other
                        };
                        other.place == contact.place && other.is_deep(grain.radius) && is_another
                    };
                    if !strip.boundaries.contacts().any(opposes) {
                        continue;
                    }
                    let id = grain.id;
                    self.passing.add(id, placed.other);
                    self.first_pinch.get_or_insert(Pinch { id, obstacle, time });
                }
            }
        }
        self.boundary_impulses.sort_unstable_by_key(|&(key, _)| key);
    }

    /// Adds the impulses of the last step that moved the grains. A sleeping heap weighs what it did.
    fn add_impulses(&mut self) {
        if !self.watch.impulses {
            return;
        }
        let strips = self.layout.strips.iter();
        for (contact, placed) in strips.flat_map(|strip| strip.boundaries.contacts()) {
            let impulse = f64::from(contact.total_impulse);
            match placed.other {
                ContactTarget::Wall(side) => self.scenery.add_wall_impulse(side, impulse),
                ContactTarget::Obstacle(index) => self.scenery.add_obstacle_impulse(index, impulse),
                ContactTarget::Body(_) => {}
            }
        }
    }

    fn end_passing_when_apart(&mut self) {
        let mut passing = std::mem::take(&mut self.passing);
        let grain_with_id = |id: usize| {
            let slot = self.slots.binary_search_by_key(&id, |slot| slot.id).ok()?;
            self.is_alive(slot).then(|| self.grain(slot))
        };
        if passing.end_when_apart(grain_with_id, &self.scenery, self.now()) {
            self.wake();
        }
        self.passing = passing;
    }

    fn report(&mut self, hits: Hits) {
        let mut contacts = hits.contacts;
        for strip in &mut self.layout.strips {
            contacts.append(&mut strip.hits.contacts);
        }
        contacts.iter().for_each(|hit| self.apply_slip(hit));
        stepping::sense(self, &mut contacts);
        contacts.sort_by_key(stepping::order);
        self.contacts.extend(contacts);
    }

    fn apply_slip(&mut self, hit: &Contact) {
        let (slip, surface_velocity) = match hit.other {
            ContactTarget::Wall(side) => (
                self.scenery.arena().walls[side as usize].map_or(1.0, |wall| wall.slip),
                Vec2::ZERO,
            ),
            ContactTarget::Obstacle(index) if self.scenery.obstacle(index).surface.slip < 1.0 => {
                let obstacle = self.scenery.obstacle(index);
                (
                    obstacle.surface.slip,
                    obstacle.frame_velocity(hit.touch.point, hit.time),
                )
            }
            _ => return,
        };
        let left = self.now() - hit.time;
        if let Some(grain) = self.grain_mut(hit.slot).filter(|_| slip < 1.0) {
            let tangent = hit.touch.normal.perp();
            let lost =
                tangent * ((grain.after.velocity - surface_velocity).dot(tangent) * (1.0 - slip));
            grain.after.velocity -= lost;
            grain.after.position -= lost * left;
        }
    }

    fn note_quiet(&mut self) {
        let is_quiet = self.survey.is_some_and(|survey| {
            let limit = QUIET_SPEED * survey.mean_radius() / self.setup.second;
            // What a weak pull has only begun to move must be given time to show it.
            let gained = survey.least_acceleration_squared.sqrt() * QUIET_TIME * self.setup.second;
            let limit = limit.min(gained / 4.0);
            !survey.is_drifting
                && survey.top_speed_squared <= limit * limit
                && survey.top_rim_speed <= limit
        });
        self.quiet_steps = if is_quiet { self.quiet_steps + 1 } else { 0 };
        if self.is_asleep() {
            for grain in &mut self.grains {
                grain.after.velocity = Vec2::ZERO;
                grain.after.spin = 0.0;
                grain.before = grain.after;
            }
        }
    }
}

/// Holds each grain to `max_speed`, or to the speed that it would have had in free flight.
fn hold_speeds(rows: &mut Rows, speeds: &SpeedLimits, pace: &Pace) {
    for grain in rows.grains.iter_mut() {
        if grain.after.velocity.length_squared() > speeds.max * speeds.max {
            let free = grain.before.velocity + grain.acceleration * pace.step;
            grain.after.velocity = speeds.hold(grain.after.velocity, free);
        }
    }
}
