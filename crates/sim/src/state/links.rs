//! What is read of links, and what rules do to them.

use carom_base::geom::Vec2;
use carom_model::{LinkKind, LinkValue, MotorPart};
use carom_physics::links::{Anchor, Constraint};
use carom_physics::{End, Link};

use super::state::State;

/// A link's angle and travel are those of its second end from its first. Users count those of a body from a fixed
/// point, whichever end that is.
pub fn sense(link: &Link) -> f64 {
    if link.ends[1].slot.is_none() {
        -1.0
    } else {
        1.0
    }
}

impl State {
    /// The links whose bodies are alive.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.mechanics
            .links
            .iter()
            .filter(|link| link.slots().all(|slot| self.population.is_alive(slot)))
    }

    /// Where they were written.
    pub fn link_ends(&self, link: &Link) -> [Vec2; 2] {
        let link = link.at(self.scenery(), self.time);
        let motions = link.motions(|slot| self.motion(slot));
        let span = link.span_of(&motions);
        let shift = link.mechanism.as_ref().map_or(Vec2::ZERO, |mechanism| {
            mechanism.shift.rotate(Vec2::from_degrees(motions[0].angle))
        });
        [span.start - shift, span.start + span.vector]
    }

    /// The distance between its ends, or round its pulleys.
    pub(crate) fn link_length(&self, link: &Link) -> f64 {
        let link = link.at(self.scenery(), self.acting_time());
        let span = link.span(|slot| self.acting_motion(slot));
        link.reeving().map_or(span.vector.length(), |reeving| {
            reeving.measure([span.start, span.start + span.vector]).0
        })
    }

    /// Makes a new hinge, weld or slider count from how its bodies lie now.
    pub(crate) fn fix_bearing(&self, link: &mut Link) {
        let motions = link.motions(|slot| self.acting_motion(slot));
        link.mechanism_mut().first_angle = motions[1].angle - motions[0].angle;
        if link.kind != LinkKind::Hinge {
            let shift = link
                .span_of(&motions)
                .vector
                .unrotate(Vec2::from_degrees(motions[0].angle));
            link.ends[0].at += shift;
            link.mechanism_mut().shift = shift;
        }
    }

    /// For a link that begins now: the laps that bring its second end nearest to its first. An end that is no body lies
    /// on the canvas.
    pub(crate) fn laps_apart(&self, slots: [Option<usize>; 2]) -> Vec2 {
        let centre = self.scene.canvas.size / 2.0;
        let [first, second] =
            slots.map(|slot| slot.map_or(centre, |slot| self.acting_motion(slot).position));
        self.wrap().shortening(second - first)
    }

    /// Joins two bodies as they lie; or one to the world, or to what `anchor` follows.
    pub(crate) fn weld(&mut self, slots: [Option<usize>; 2], anchor: Option<Anchor>) {
        let ends = slots.map(|slot| End {
            slot,
            at: Vec2::ZERO,
        });
        let mut link = Link {
            id: self.mechanics.next_link,
            table: None,
            index: 0,
            kind: LinkKind::Weld,
            ends,
            laps_apart: self.laps_apart(slots),
            length: 0.0,
            stiffness: 0.0,
            damping: 0.0,
            breaks: f64::INFINITY,
            mechanism: None,
        };
        link.mechanism_mut().anchor = anchor;
        let mut link = link.at(self.scenery(), self.acting_time()).into_owned();
        self.fix_bearing(&mut link);
        self.release_joints();
        self.mechanics.next_link += 1;
        for slot in link.slots() {
            self.mechanics.note_link(slot, &link);
        }
        self.mechanics.links.push(link);
    }

    pub(crate) fn link_value(&self, table: usize, number: Option<u32>, value: LinkValue) -> f64 {
        let is_named = |link: &&Link| {
            link.table == Some(table) && number.is_none_or(|number| link.index == number)
        };
        let mut links = self
            .mechanics
            .links
            .iter()
            .filter(is_named)
            .filter(|link| link.slots().all(|slot| self.population.is_alive(slot)));
        let Some(link) = links.next() else { return 0.0 };
        match value {
            LinkValue::Count => 1.0 + links.count() as f64,
            LinkValue::Length if link.reeving().is_some() => self.link_length(link),
            LinkValue::Length => {
                let [from, to] = self.link_ends(link);
                (to - from).length()
            }
            LinkValue::Force => self.link_force(link),
            LinkValue::Angle if link.kind != LinkKind::Hinge => {
                let [from, to] = self.link_ends(link);
                libm::atan2(to.y - from.y, to.x - from.x).to_degrees()
            }
            LinkValue::Travel | LinkValue::Angle if link.kind.is_bearing() => {
                let link = link.at(self.scenery(), self.time);
                sense(&link)
                    * link
                        .gradient(Constraint::Drive, &link.motions(|slot| self.motion(slot)))
                        .value
                    / link.drive_unit()
            }
            LinkValue::Travel | LinkValue::Angle => 0.0,
            LinkValue::Motor(MotorPart::Speed) => {
                link.motor().map_or(0.0, |motor| sense(link) * motor.speed)
            }
            LinkValue::Motor(MotorPart::Force) => {
                link.motor().map_or(0.0, |motor| motor.force.min(1e15))
            }
        }
    }

    pub(crate) fn cut_links(&mut self, is_cut: impl Fn(&Link) -> bool) {
        if self.mechanics.links.iter().any(&is_cut) {
            self.release_joints();
            self.mechanics.links.retain(|link| !is_cut(link));
            self.mechanics.potentials.take();
        }
    }
}
