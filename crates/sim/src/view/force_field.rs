//! What the forces of a scene would do to one more body, wherever it were put.

use std::collections::BTreeMap;

use carom_base::geom::{Disc, Vec2, Wrap, vec2};
use carom_model::{
    Evaluator, Force, Formula, Group, Item, KeyResolver, Property, Subject, TableId, TriggerContext,
};

use crate::forces::attraction::{self, Mass};
use crate::state::State;

/// The body is the first of its table, as that would be born now, and at rest.
pub struct ForceField<'a> {
    probe: KeyResolver<'a>,
    wrap: Wrap,
    fields: Vec<&'a [Formula; 2]>,
    /// In order of id.
    pub sources: Vec<Source<'a>>,
}

/// A body that attracts or repels the probe.
pub struct Source<'a> {
    mass: Mass,
    laws: Vec<Law<'a>>,
}

#[derive(Clone, Copy)]
enum Law<'a> {
    Attraction {
        strength: f64,
        softening: f64,
    },
    Pair {
        law: &'a Formula,
        range: f64,
        is_probe_first: bool,
    },
}

impl Source<'_> {
    pub fn disc(&self) -> Disc {
        Disc {
            centre: self.mass.position,
            radius: self.mass.radius,
        }
    }
}

impl State {
    /// For a body of the table of bodies with this index. `None` if that has no name.
    pub fn force_field(&self, table: usize) -> Option<ForceField<'_>> {
        let probe = self
            .scene
            .template(table)?
            .resolver(0, self.population.next_id(), self);
        for property in [
            Property::X,
            Property::Y,
            Property::Vx,
            Property::Vy,
            Property::Speed,
        ] {
            probe.preset(property, 0.0);
        }
        let table = TableId::Bodies(table);
        let forces = &self.scene.physics.forces;
        let mut sources: BTreeMap<usize, Source> = BTreeMap::new();
        for (force, &strength) in forces.iter().zip(&self.mechanics.strengths) {
            for (group, law) in laws_of(force, strength, table) {
                for mass in attraction::masses(self, group, self.reading_time()) {
                    // A body that is on both sides of a pair has met the probe already.
                    let is_repeat = matches!(
                        law,
                        Law::Pair {
                            is_probe_first: false,
                            ..
                        }
                    ) && force.acts_on(table)
                        && force.pair.as_ref().is_some_and(|pair| {
                            let own = self.population.body(mass.slot).table_id();
                            pair.has_other(own)
                        });
                    let source = sources.entry(mass.slot).or_insert(Source {
                        mass,
                        laws: Vec::new(),
                    });
                    source.laws.extend((!is_repeat).then_some(law));
                }
            }
        }
        let felt = forces.iter().filter(|force| force.acts_on(table));
        Some(ForceField {
            probe,
            wrap: self.wrap(),
            fields: felt.filter_map(|force| force.field.as_ref()).collect(),
            sources: sources.into_values().collect(),
        })
    }
}

/// Each with the bodies that act by it on a member of `table`. `strength` is the force's G.
fn laws_of(force: &Force, strength: f64, table: TableId) -> Vec<(Group, Law<'_>)> {
    let mut laws = Vec::new();
    if let Some(attraction) = force.attraction.as_ref().filter(|_| force.acts_on(table)) {
        laws.push((
            attraction.toward,
            Law::Attraction {
                strength,
                softening: attraction.softening,
            },
        ));
    }
    if let Some(pair) = &force.pair {
        let law = |is_probe_first| Law::Pair {
            law: &pair.law,
            range: pair.range,
            is_probe_first,
        };
        if force.acts_on(table) {
            laws.push((pair.others, law(true)));
        }
        if pair.has_other(table) {
            laws.push((force.group, law(false)));
        }
    }
    laws
}

impl ForceField<'_> {
    /// The probe's acceleration at `point`, without gravity. It may not be finite.
    pub fn at(&self, point: Vec2) -> Vec2 {
        let evaluator = self.evaluator_at(point);
        let subject = Subject::of(Item::KeyResolver);
        let fields = self
            .fields
            .iter()
            .map(|[x, y]| vec2(evaluator.value(x, subject), evaluator.value(y, subject)));
        let pulls = self
            .sources
            .iter()
            .map(|source| self.pull(&evaluator, source, point));
        fields.chain(pulls).fold(Vec2::ZERO, |sum, part| sum + part)
    }

    /// What one source alone adds to that.
    pub fn due_to(&self, source: &Source, point: Vec2) -> Vec2 {
        self.pull(&self.evaluator_at(point), source, point)
    }

    fn evaluator_at(&self, point: Vec2) -> Evaluator<'_, KeyResolver<'_>> {
        self.probe.preset(Property::X, point.x);
        self.probe.preset(Property::Y, point.y);
        Evaluator::new(&self.probe)
    }

    fn pull(&self, evaluator: &Evaluator<KeyResolver>, source: &Source, point: Vec2) -> Vec2 {
        let point = self.wrap.near(point, source.mass.position);
        let offset = point - source.mass.position;
        let of_law = |law: &Law| match *law {
            Law::Attraction {
                strength,
                softening,
            } => {
                let target = Mass {
                    position: point,
                    radius: 0.0,
                    ..source.mass
                };
                attraction::acceleration(&target, &[source.mass], softening) * strength
            }
            Law::Pair { range, .. } if offset.length() >= range => Vec2::ZERO,
            Law::Pair {
                law,
                is_probe_first,
                ..
            } => {
                let mut items = [Item::KeyResolver, Item::Body(source.mass.slot)];
                items.rotate_left(usize::from(!is_probe_first));
                let [body, other] = items;
                let subject = Subject {
                    trigger: Some(&TriggerContext {
                        body,
                        other,
                        ..TriggerContext::default()
                    }),
                    then: &[offset.length()],
                    ..Subject::of(body)
                };
                offset.direction()
                    * (evaluator.value(law, subject) / self.probe.own(Property::Mass))
            }
        };
        source
            .laws
            .iter()
            .map(of_law)
            .fold(Vec2::ZERO, |sum, part| sum + part)
    }
}
