//! The energy that springs, attraction and forces between pairs hold. What two bodies share is counted half for each, so that sums are right.

use std::collections::BTreeSet;

use carom_model::{Attraction, Force, TableId};

use super::attraction::{self, Mass};
use super::{pairs, springs};
use crate::state::State;

impl State {
    /// The energy that links and attraction store for the body in `slot`.
    pub(crate) fn stored_energy(&self, slot: usize) -> f64 {
        if !self.scene.has_mechanics() {
            return 0.0;
        }
        // They are not worked out inside the cell, since a thread that waits for others may take up another reader's job.
        if self.mechanics.potentials.get().is_none() {
            let _ = self.mechanics.potentials.set(self.stored_energies());
        }
        self.mechanics
            .potentials
            .get()
            .map_or(0.0, |energies| energies[slot])
    }

    fn stored_energies(&self) -> Vec<f64> {
        let time = self.reading_time();
        let mut energies = vec![0.0; self.population.slots().len()];
        for spring in self.links().filter(|link| !link.is_joint()) {
            let energy = springs::energy(&spring.at(self.scenery(), time), |slot| {
                self.solver.motion(slot, time)
            });
            let movable = || {
                spring
                    .slots()
                    .filter(|&slot| !self.population.body(slot).is_fixed)
            };
            let share = energy / movable().count() as f64;
            movable().for_each(|slot| energies[slot] += share);
        }
        for (force, &strength) in self
            .scene
            .physics
            .forces
            .iter()
            .zip(&self.mechanics.strengths)
        {
            if let Some(law) = &force.attraction {
                self.add_attraction(force, law, strength, &mut energies);
            }
            pairs::add_potentials(self, force, &mut energies);
        }
        energies
    }

    fn add_attraction(&self, force: &Force, law: &Attraction, strength: f64, energies: &mut [f64]) {
        let time = self.reading_time();
        let body = |mass: &Mass| self.population.body(mass.slot);
        let mut targets = attraction::masses(self, force.group, time);
        targets.retain(|target| !body(target).is_fixed);
        let sources = attraction::masses(self, law.toward, time);
        let tables: BTreeSet<TableId> = targets
            .iter()
            .map(|target| body(target).table_id())
            .collect();
        for table in tables {
            let shared = |source: &Mass| {
                let pulls_back = |force: &Force| {
                    force.acts_on(body(source).table_id()) && force.pulls_toward(table)
                };
                let is_mutual =
                    !body(source).is_fixed && self.scene.physics.forces.iter().any(pulls_back);
                Mass {
                    mass: if is_mutual {
                        source.mass / 2.0
                    } else {
                        source.mass
                    },
                    ..*source
                }
            };
            let members = targets
                .iter()
                .copied()
                .filter(|target| body(target).table_id() == table);
            let energy = |target: &Mass, sources: &[Mass]| {
                target.mass * attraction::potential(target, sources, law.softening)
            };
            for (slot, energy) in attraction::for_each_target(
                members.collect(),
                sources.iter().map(shared).collect(),
                self.wrap(),
                energy,
            ) {
                energies[slot] += strength * energy;
            }
        }
    }
}
