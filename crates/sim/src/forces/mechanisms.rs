//! Gives a new link what makes it part of a machine, and keeps its motor as the scene asks.

use std::sync::Arc;

use carom_base::error::Result;
use carom_base::geom::{Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_model::{
    AtTime, Curve, Direction, Evaluator, Item, LinkEnd, LinkKind, LinkTable, MotorPart,
    STEPS_PER_SECOND, Subject, Timed, Track, Vary,
};
use carom_physics::Link;
use carom_physics::links::{Anchor, Motor, Reeving};

use super::complaints;
use crate::state::{State, sense};
use crate::timers::Timer;

/// The keys of one link, as they are at any time.
pub struct LinkKeys<'a> {
    pub state: &'a State,
    pub table: usize,
    pub index: u32,
    /// The body that its formulas are for.
    pub item: Item,
}

impl LinkKeys<'_> {
    pub fn written(&self) -> &LinkTable {
        &self.state.scene.physics.links[self.table]
    }

    pub fn get(&self, key: &str, value: &Vary) -> Result<f64> {
        self.get_at(self.state.time, key, value)
    }

    fn get_at(&self, time: f64, key: &str, value: &Vary) -> Result<f64> {
        let world = AtTime {
            world: self.state,
            time,
        };
        let fault = std::cell::OnceCell::new();
        let found = value.for_item(
            ItemSeed::new(self.written().seed, self.index.into()),
            key,
            &|formula| {
                let value = Evaluator::new(&world).checked(formula, Subject::of(self.item));
                value.unwrap_or_else(|found| fault.get_or_init(|| found).value)
            },
        );
        fault.get().map_or(Ok(found), |fault| {
            Err(self.error(&fault.message(), fault.hint()))
        })
    }

    fn error(&self, what: &str, hint: impl Into<String>) -> carom_base::error::Error {
        let message = self.state.describe(
            &format!("in `link.{}`, {what}", self.table),
            self.state.id_of(self.item),
        );
        complaints::error(self.state, message, hint)
    }

    /// One half of a fixed point, from now to the end of the scene.
    fn track(&self, key: &str, value: &Vary) -> Result<Track> {
        let clock = self.state.scene.clock;
        let fault = std::cell::OnceCell::new();
        let value_at = |time: f64| {
            self.get_at(time, key, value).unwrap_or_else(|error| {
                fault.get_or_init(|| error);
                0.0
            })
        };
        let curve = Curve::following(value_at, self.state.time..clock.end, clock.second);
        fault.into_inner().map_or(Ok(()), Err)?;
        curve.map(Track::following).map_err(|error| {
            let (what, hint) = error.describe(&self.state.scene.units);
            self.error(&format!("the fixed point {what}"), hint)
        })
    }

    /// A value that a rule has set wins over what is written.
    fn motor(&self, link: &Link, written: &[Timed; 2]) -> Result<Motor> {
        // It holds for a step, so it is that of the step's middle.
        let time =
            self.state.time + self.state.scene.clock.second / (2.0 * steps_per_second(self.state));
        let value = |part: MotorPart, key: &str| match (
            self.state.mechanics.motor_settings.get(&(self.table, part)),
            &written[part as usize],
        ) {
            (Some(&set), _) => Ok(set),
            (None, Timed::Value(value)) => self.get_at(time, key, value),
            (None, Timed::Keyed(track)) => Ok(track.at(time)),
        };
        Ok(Motor {
            speed: sense(link) * value(MotorPart::Speed, "speed")?,
            force: value(MotorPart::Force, "force")?.max(0.0),
        })
    }

    /// `link` has its ends, and nothing of a mechanism yet.
    pub fn add_mechanism(&self, link: &mut Link) -> Result<()> {
        let (state, written) = (self.state, self.written());
        for (end, written) in written.ends.iter().enumerate() {
            if let LinkEnd::Point([x, y]) = written
                && (x.reads_time() || y.reads_time())
            {
                let anchor = Anchor::Point(Arc::new([
                    self.track("point.x", x)?,
                    self.track("point.y", y)?,
                ]));
                link.ends[end].at = Vec2::ZERO;
                link.mechanism_mut().ground = anchor.motion(state.scenery(), state.time);
                link.mechanism_mut().anchor = Some(anchor);
            }
        }
        if link.kind.is_bearing() {
            state.fix_bearing(link);
        }
        if link.kind == LinkKind::Slider {
            let direction = match &written.direction {
                Direction::Degrees(angle) => Vec2::from_degrees(self.get("direction", angle)?),
                Direction::Vector([x, y]) => {
                    vec2(self.get("direction.x", x)?, self.get("direction.y", y)?).direction()
                }
            };
            let turn = Vec2::from_degrees(link.motions(|slot| state.acting_motion(slot))[0].angle);
            link.mechanism_mut().axis = direction.unrotate(turn);
        }
        if let Some([low, high]) = &written.limits {
            let (low, high) = (self.get("limits.low", low)?, self.get("limits.high", high)?);
            if low > 0.0 || high < 0.0 {
                return Err(self.error("these `limits` leave out 0", "they count from where the link begins: write the lower first, and place the bodies between them"));
            }
            link.mechanism_mut().limits = Some(if sense(link) > 0.0 {
                [low, high]
            } else {
                [-high, -low]
            });
        }
        if let Some(motor) = &written.motor {
            link.mechanism_mut().motor = Some(self.motor(link, motor)?);
        }
        if !written.via.is_empty() {
            let span = link.span(|slot| state.acting_motion(slot));
            link.mechanism_mut().reeving = Some(Reeving::new(
                [span.start, span.start + span.vector],
                &written.via,
            ));
        }
        Ok(())
    }
}

fn steps_per_second(state: &State) -> f64 {
    STEPS_PER_SECOND * f64::from(state.scene.physics.precision)
}

/// Brings each motor up to date.
pub fn update_motors(state: &mut State) -> Result<()> {
    for place in 0..state.mechanics.links.len() {
        let link = &state.mechanics.links[place];
        let Some((table, present)) = link.table.zip(link.motor()) else {
            continue;
        };
        let written = &state.scene.physics.links[table];
        let item = link.ends[written.own_end]
            .slot
            .map_or(Item::None, Item::Body);
        let Some(keys) = &written.motor else { continue };
        let motor = LinkKeys {
            state,
            table,
            index: link.index,
            item,
        }
        .motor(link, keys)?;
        if motor != present {
            state.mechanics.links[place].mechanism_mut().motor = Some(motor);
            state.release_joints();
        }
    }
    Ok(())
}

/// Takes each rope off a pulley that it has left. The solver knows it as a new link.
pub fn update_ropes(state: &mut State) {
    for place in (0..state.mechanics.links.len()).rev() {
        let link = &state.mechanics.links[place];
        let is_alive = link.slots().all(|slot| state.population.is_alive(slot));
        let Some(reeving) = link.reeving().filter(|_| is_alive) else {
            continue;
        };
        let Some(pulley) = reeving.slipped(state.link_ends(link)) else {
            continue;
        };
        let reeving = reeving.without(pulley);
        state.release_joints();
        let mut link = state.mechanics.links.remove(place);
        link.mechanism_mut().reeving = reeving;
        link.id = state.mechanics.next_link;
        state.mechanics.next_link += 1;
        state.mechanics.links.push(link);
    }
}

/// Sets the timer for the next step, if any motor changes of itself or any rope has pulleys.
pub fn plan_mechanisms(state: &mut State) {
    let changes = |value: &Timed| match value {
        Timed::Value(value) => !value.formulas().is_empty(),
        Timed::Keyed(_) => true,
    };
    let is_watched =
        |link: &LinkTable| !link.via.is_empty() || link.motor.iter().flatten().any(changes);
    if state.scene.physics.links.iter().any(is_watched) {
        state.set_timer_for_tick(steps_per_second(state), Timer::Mechanisms);
    }
}
