//! What a formula depends on.

use std::collections::BTreeSet;

use carom_base::formula::Expr;

use super::item::Property;
use super::quantity::{AggregateKind, ContactValue, Quantity, SceneValue, Term, TextPart};
use crate::table::Group;

#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// The properties that are read of the item whose names are bare.
    pub own: BTreeSet<Property>,
    /// Anything of the scene, or of another item.
    pub scene: bool,
    /// `body`, `other` or the contact.
    pub rule: bool,
    pub random: bool,
    pub time: bool,
    /// Something of the item itself that changes between events; and something else that does.
    pub own_motion: bool,
    pub other_motion: bool,
    /// The groups whose members it reads, and those of them that it goes through each time.
    pub groups: BTreeSet<Group>,
    pub scanned: BTreeSet<Group>,
}

impl Reads {
    pub fn of(term: &Term) -> Reads {
        let mut reads = Reads::default();
        reads.add(term);
        reads
    }

    pub fn of_terms<'a>(terms: impl Iterator<Item = &'a Term>) -> Reads {
        let mut reads = Reads::default();
        terms.for_each(|term| reads.add(term));
        reads
    }

    pub fn is_constant(&self) -> bool {
        self.is_lifelong() && self.own.is_empty() && !self.random
    }

    /// Whether it gives an item the same value for as long as that lives.
    pub fn is_lifelong(&self) -> bool {
        !self.scene && !self.rule && self.own.iter().all(|property| property.is_lifelong())
    }

    /// Whether it can change between events.
    pub fn is_continuous(&self) -> bool {
        self.own_motion || self.other_motion
    }

    fn add(&mut self, term: &Term) {
        self.random |= term.is_random();
        term.operands()
            .into_iter()
            .for_each(|operand| self.add(operand));
        let Expr::Name(quantity) = term else { return };
        self.add_quantity(quantity);
        if !matches!(quantity, Quantity::Aggregate(_)) {
            quantity
                .terms()
                .into_iter()
                .for_each(|inner| self.add(inner));
        }
    }

    fn add_quantity(&mut self, quantity: &Quantity) {
        match quantity {
            Quantity::Scene(value) => {
                self.scene = true;
                self.time |= *value == SceneValue::Time;
                self.other_motion |= matches!(
                    value,
                    SceneValue::Time
                        | SceneValue::Frame
                        | SceneValue::Clip
                        | SceneValue::Since(_)
                        | SceneValue::ClipSince(_)
                        | SceneValue::ClipTime
                        | SceneValue::Impulse(_)
                        | SceneValue::Link(..)
                );
            }
            Quantity::Property(None, property) => {
                self.own.insert(*property);
                self.own_motion |= !property.is_discrete();
            }
            Quantity::Property(Some(_), property) => self.other_motion |= !property.is_discrete(),
            Quantity::Data(None, _) => {
                self.own.insert(Property::Index);
            }
            Quantity::Text(parts) if matches!(parts[..], [TextPart::Each(_)]) => {
                self.own.insert(Property::Index);
            }
            Quantity::Contact(ContactValue::VxBefore | ContactValue::VyBefore) => {
                self.own.insert(Property::Speed);
                self.rule = true;
            }
            Quantity::Body | Quantity::Other | Quantity::Contact(_) | Quantity::Then(_) => {
                self.rule = true
            }
            Quantity::NthLink(..) | Quantity::Smooth(_) => {
                (self.scene, self.other_motion) = (true, true)
            }
            Quantity::First(group) => self.add_group(*group),
            Quantity::Nth(group, index) => {
                self.add_group(*group);
                // No event of this item tells when the one that it picks changes.
                self.other_motion |= !matches!(**index, Expr::Constant(_));
            }
            Quantity::Aggregate(aggregate) => {
                let inner = Reads::of(&aggregate.inner);
                self.add_group(aggregate.group);
                self.groups.extend(inner.groups);
                self.scanned.extend(inner.scanned);
                self.scanned
                    .extend((!aggregate.is_running).then_some(aggregate.group));
                self.other_motion |= !aggregate.is_running;
                self.rule |= inner.rule;
                self.random |= inner.random;
                match &aggregate.kind {
                    AggregateKind::Best(place) => self.add(place),
                    AggregateKind::Rank => {
                        self.own.extend(inner.own.into_iter().chain([Property::Id]))
                    }
                    _ => {}
                }
            }
            Quantity::Data(..)
            | Quantity::ColorOf(_)
            | Quantity::Text(_)
            | Quantity::Joined(_)
            | Quantity::Mapped(..)
            | Quantity::Channels(..)
            | Quantity::Keyframes { .. } => {}
        }
    }

    fn add_group(&mut self, group: Group) {
        self.scene = true;
        self.groups.insert(group);
    }
}
