//! Changes and removes obstacles.

use carom_model::{Item, Obstacle, Parameter, Ramp};
use carom_physics::ContactTarget;
use carom_physics::links::Anchor;

use super::state::{Change, State};
use crate::log::{Event, EventKind};
use crate::timers::Timer;

/// Changes that overlap move the surface of an obstacle no faster than this together, px/s.
const TOP_SPEED: f64 = 2000.0;

impl State {
    pub(super) fn obstacle_mut(&mut self, index: usize) -> &mut Obstacle {
        self.solver.scenery_mut().obstacle_mut(index)
    }

    /// Changes a parameter of an obstacle by the ramp's amount; or with `is_absolute`, to it.
    pub(crate) fn change_obstacle(
        &mut self,
        index: usize,
        parameter: Parameter,
        ramp: Ramp,
        is_absolute: bool,
    ) {
        let time = self.time;
        let top_speed = TOP_SPEED / self.scene.clock.second;
        let obstacle = self.obstacle_mut(index);
        if obstacle.has(parameter) {
            let top_rate = match parameter {
                Parameter::Angle | Parameter::Gap => {
                    (top_speed / obstacle.extent(time)).to_degrees()
                }
                Parameter::Sides => {
                    let form = obstacle.form_at(time);
                    top_speed * form.sides / (std::f64::consts::TAU * form.radius)
                }
                Parameter::Spin => f64::INFINITY,
                _ => top_speed,
            };
            obstacle
                .trajectory_mut()
                .change(parameter, ramp, is_absolute, time, top_rate);
            self.solver.change_trajectory(index, time);
            self.plan_vanishing(index);
            self.note(Change::Moved(Item::Obstacle(index)));
        }
    }

    pub(super) fn plan_vanishing(&mut self, index: usize) {
        let obstacle = self.scenery().obstacle(index);
        let due = obstacle
            .trajectory
            .as_ref()
            .and_then(|trajectory| trajectory.vanishing_time(self.time));
        if due != obstacle.vanishes_at {
            self.obstacle_mut(index).vanishes_at = due;
            due.into_iter()
                .for_each(|due| self.timers.set(due, Timer::Vanishing(index)));
        }
    }

    /// `by` is the item that caused it.
    pub(crate) fn remove_obstacle(&mut self, index: usize, by: Item) {
        let item = Item::Obstacle(index);
        if !self.is_present(item) {
            return;
        }
        self.release_visuals(item);
        self.leave(item, self.table_of(item));
        self.cut_links(
            |link| matches!(link.anchor(), Some(&Anchor::Obstacle(stuck_to)) if stuck_to == index),
        );
        self.solver.take_back(ContactTarget::Obstacle(index));
        self.solver.remove_obstacle(index, self.time);
        self.update_totals(item);
        self.note(Change::Removed(item));
        let other = Some(ContactTarget::Obstacle(index));
        if let Item::Body(slot) = by {
            self.log_event(EventKind::Remove, slot, other, None);
        } else if self.log.record.events {
            let position = self.scenery().obstacle(index).position_at(self.time);
            self.log.events.push(Event {
                time: self.time,
                kind: EventKind::Remove,
                id: None,
                other,
                position,
                speed: None,
            });
        }
    }
}
