//! One link.

use std::collections::BTreeMap;

use carom_base::geom::Vec2;
use carom_model::{LinkKind, Motion};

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
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Counts the links that have begun.
    pub id: usize,
    /// The index of the link's `[[link]]` table.
    pub table: usize,
    pub index: u32,
    pub kind: LinkKind,
    pub ends: [End; 2],
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// Infinite if it never does.
    pub breaks: f64,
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

    /// `motion_of` gives that of the body in a slot.
    pub fn span(&self, motion_of: impl Fn(usize) -> Motion) -> Span {
        let [first, second] = self.ends.map(|end| {
            let motion = end.slot.map_or(Motion::default(), &motion_of);
            let arm = end.arm(&motion);
            (
                motion.position + arm,
                motion.velocity + arm.perp() * motion.spin.to_radians(),
                arm,
            )
        });
        Span {
            start: first.0,
            vector: second.0 - first.0,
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
