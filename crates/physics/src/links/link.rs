//! One link.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use carom_base::geom::Vec2;
use carom_model::{LinkKind, Motion};

use super::mechanism::{Anchor, Mechanism, Motor};
use super::reeving::Reeving;
use crate::scenery::Scenery;

/// For `breaks`, a blow counts as a force that lasts this long, seconds.
pub const BLOW_TIME: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub struct End {
    /// `None` for a fixed point.
    pub slot: Option<usize>,
    /// In the frame of the body, or else of the world.
    pub at: Vec2,
}

impl End {
    /// From the centre of its body.
    pub fn arm(&self, motion: &Motion) -> Vec2 {
        if self.at == Vec2::ZERO {
            Vec2::ZERO
        } else {
            self.at.rotate(Vec2::from_degrees(motion.angle))
        }
    }
}

/// A *joint* is a link that the solver holds: any but a spring.
#[derive(Clone, Debug)]
pub struct Link {
    /// Counts the links that have begun.
    pub id: usize,
    /// The index of the link's `[[link]]` table; `None` for the weld of a part, or of things that stick.
    pub table: Option<usize>,
    pub index: u32,
    pub kind: LinkKind,
    pub ends: [End; 2],
    /// Whole laps of a canvas that wraps, which bring the second end to the first.
    pub laps_apart: Vec2,
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// Infinite if it never does.
    pub breaks: f64,
    pub mechanism: Option<Arc<Mechanism>>,
}

/// A link at one instant.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: Vec2,
    /// From the first end to the second, and how fast that changes.
    pub vector: Vec2,
    pub velocity: Vec2,
    pub arms: [Vec2; 2],
}

impl Link {
    pub fn is_joint(&self) -> bool {
        self.kind != LinkKind::Spring
    }

    pub fn slots(&self) -> impl Iterator<Item = usize> + use<> {
        self.ends.into_iter().filter_map(|end| end.slot)
    }

    pub fn motor(&self) -> Option<Motor> {
        self.mechanism.as_ref()?.motor
    }

    pub fn limits(&self) -> Option<[f64; 2]> {
        self.mechanism.as_ref()?.limits
    }

    pub fn reeving(&self) -> Option<&Reeving> {
        self.mechanism.as_ref()?.reeving.as_ref()
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        self.mechanism.as_ref()?.anchor.as_ref()
    }

    /// It is first given one, if it has none.
    pub fn mechanism_mut(&mut self) -> &mut Mechanism {
        Arc::make_mut(self.mechanism.get_or_insert_default())
    }

    /// With its anchor, if it has one, where that is at `time`.
    pub fn at(&self, scenery: &Scenery, time: f64) -> Cow<'_, Link> {
        let mut link = Cow::Borrowed(self);
        if let Some(anchor) = self.anchor() {
            link.to_mut().mechanism_mut().ground = anchor.motion(scenery, time);
        }
        link
    }

    /// With its two ends exchanged.
    pub fn reversed(&self) -> Link {
        Link {
            ends: [self.ends[1], self.ends[0]],
            laps_apart: -self.laps_apart,
            mechanism: self
                .mechanism
                .as_ref()
                .map(|mechanism| Arc::new(mechanism.reversed())),
            ..*self
        }
    }

    /// Those of its ends. `motion_of` gives that of the body in a slot.
    #[inline]
    pub fn motions(&self, motion_of: impl Fn(usize) -> Motion) -> [Motion; 2] {
        let ground = || {
            self.mechanism
                .as_ref()
                .map_or(Motion::default(), |mechanism| mechanism.ground)
        };
        self.ends
            .map(|end| end.slot.map_or_else(ground, &motion_of))
    }

    /// The tension of a spring that lies along `span`.
    pub fn spring_tension(&self, span: &Span) -> f64 {
        self.stiffness * (span.vector.length() - self.length)
            + self.damping * span.velocity.dot(span.vector.direction())
    }

    pub fn span(&self, motion_of: impl Fn(usize) -> Motion) -> Span {
        self.span_of(&self.motions(motion_of))
    }

    pub fn span_of(&self, motions: &[Motion; 2]) -> Span {
        let [first, second] = [0, 1].map(|end| {
            let (end, motion) = (self.ends[end], motions[end]);
            let arm = end.arm(&motion);
            (
                motion.position + arm,
                motion.velocity + arm.perp() * motion.spin.to_radians(),
                arm,
            )
        });
        Span {
            start: first.0,
            vector: second.0 - first.0 + self.laps_apart,
            velocity: second.1 - first.1,
            arms: [first.2, second.2],
        }
    }
}

/// The places in `joints` of those that can pull on each other, through bodies that are not fixed. A joint between
/// two fixed things is in no group.
pub fn groups(joints: &[Link], is_fixed: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let movable = |place: usize| joints[place].slots().filter(|&slot| !is_fixed(slot));
    let mut by_slot: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for place in 0..joints.len() {
        movable(place).for_each(|slot| by_slot.entry(slot).or_default().push(place));
    }
    let mut groups = Vec::new();
    while let Some((_, mut waiting)) = by_slot.pop_first() {
        let mut group = Vec::new();
        while let Some(place) = waiting.pop() {
            group.push(place);
            waiting.extend(
                movable(place)
                    .filter_map(|slot| by_slot.remove(&slot))
                    .flatten(),
            );
        }
        group.sort_unstable();
        group.dedup();
        groups.push(group);
    }
    groups
}
