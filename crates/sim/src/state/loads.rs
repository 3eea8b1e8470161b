//! What a world knows of its links, and of the forces on its bodies. `forces` works on it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use carom_base::error::Diagnostic;
use carom_base::geom::Vec2;
use carom_model::{Body, MotorPart, Scene};
use carom_physics::Link;

use super::kick_clock::KickClock;

/// What acts on one body besides its own `acceleration`.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// The acceleration from fields, and when that was worked out.
    pub field: Vec2,
    pub since: f64,
    /// The acceleration from springs and other bodies at the last kick. `turning` is that of the spin, in degrees.
    pub pull: Vec2,
    pub turning: f64,
    /// The part of `pull` that is from attraction and forces between pairs.
    pub from_others: Vec2,
    pub has_been_kicked: bool,
    /// The body's place in [`Mechanics::driven`].
    pub place: Option<usize>,
    pub has_link: bool,
    pub has_joint: bool,
    /// It has a link that may bring it back from beyond an open edge.
    pub is_tethered: bool,
}

#[derive(Clone, Default)]
pub struct Mechanics {
    pub clock: KickClock,
    /// How many kicks there have been.
    pub kicks: u64,
    pub last_kick: f64,
    /// In order of id.
    pub links: Vec<Link>,
    pub next_link: usize,
    /// What rules have set, by `[[link]]`.
    pub motor_settings: BTreeMap<(usize, MotorPart), f64>,
    /// By slot.
    pub loads: Vec<Load>,
    /// The slots of the bodies that get kicks: those that have ever had a link or felt a force.
    pub driven: Vec<usize>,
    /// By the table that made it and its `i`: the slot of each living body of a table that a link names.
    pub linkable: BTreeMap<(u32, u32), usize>,
    /// By force: its G at the last kick.
    pub strengths: Vec<f64>,
    pub pending: Pending,
    /// By slot: the energy in its springs and its attraction, worked out when first asked for.
    pub potentials: OnceLock<Vec<f64>>,
    pub warning: Option<Diagnostic>,
}

/// What has happened at this instant, and is followed up before time moves on.
#[derive(Clone, Default)]
pub struct Pending {
    /// As keys of [`Mechanics::linkable`].
    pub born: Vec<(u32, u32)>,
    /// The slots of bodies whose load has to be worked out again, and of those that a rule has put elsewhere.
    pub changed: Vec<usize>,
    pub displaced: Vec<usize>,
    /// The solver has let go of its joints.
    pub needs_joining: bool,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && !self.needs_joining
    }
}

impl Mechanics {
    pub fn new(scene: &Scene) -> Mechanics {
        Mechanics {
            clock: KickClock::new(scene),
            strengths: vec![0.0; scene.physics.forces.len()],
            ..Mechanics::default()
        }
    }

    pub fn note_birth(&mut self, slot: usize, body: &Body, scene: &Scene) {
        self.loads.push(Load::default());
        self.note_change(slot);
        let mut ends = scene.physics.links.iter().flat_map(|link| &link.ends);
        if ends.any(|end| end.table() == Some(body.origin)) {
            self.linkable.insert((body.origin, body.index), slot);
            self.pending.born.push((body.origin, body.index));
        }
    }

    pub fn note_link(&mut self, slot: usize, link: &Link) {
        let load = &mut self.loads[slot];
        load.has_link = true;
        load.has_joint |= link.is_joint();
        load.is_tethered |= link.table.is_some() || link.anchor().is_some();
    }

    pub fn note_change(&mut self, slot: usize) {
        self.pending.changed.push(slot);
        self.potentials.take();
    }

    pub fn note_removal(&mut self, body: &Body) {
        self.linkable.remove(&(body.origin, body.index));
        self.potentials.take();
    }

    /// `kept` has the old slots of the bodies that are left.
    pub fn compact(&mut self, kept: &[usize]) {
        let moved = |slot: usize| kept.binary_search(&slot).ok();
        self.links
            .retain(|link| link.slots().all(|slot| moved(slot).is_some()));
        for end in self.links.iter_mut().flat_map(|link| &mut link.ends) {
            end.slot = end.slot.and_then(moved);
        }
        for slots in [
            &mut self.driven,
            &mut self.pending.changed,
            &mut self.pending.displaced,
        ] {
            *slots = slots.iter().copied().filter_map(moved).collect();
        }
        for slot in self.linkable.values_mut() {
            *slot = moved(*slot).unwrap_or_default();
        }
        self.loads = kept.iter().map(|&slot| self.loads[slot]).collect();
        for (place, &slot) in self.driven.iter().enumerate() {
            self.loads[slot].place = Some(place);
        }
        self.potentials.take();
    }
}
