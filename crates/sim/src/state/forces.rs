//! The forces on a body, and in a link, for those who read them.

use carom_base::geom::Vec2;
use carom_model::{ForceKind, Item, Property, VectorPart};
use carom_physics::{Link, Reactions, Solver};

use super::state::State;

/// A solver that has been run for this long has found its first forces, and a ball has fallen through the gap that
/// rounding leaves under it, seconds.
const FIRST_INSTANT: f64 = 1e-6;

impl State {
    /// In the order of [`ForceKind::ALL`]. What is not a living body has none, and nor has a fixed one.
    pub fn forces_on(&self, item: Item) -> [Vec2; 6] {
        match item {
            Item::Body(slot) if self.can_be_pushed(slot) => {
                let reactions = self.reactions(slot);
                ForceKind::ALL.map(|kind| self.force(slot, kind, || reactions))
            }
            _ => [Vec2::ZERO; 6],
        }
    }

    /// For `ax`, `ay` or a force.
    pub(super) fn force_property(&self, slot: usize, property: Property) -> f64 {
        if !self.can_be_pushed(slot) {
            return 0.0;
        }
        let (vector, part) = match property {
            Property::Force(kind, part) => (self.force(slot, kind, || self.reactions(slot)), part),
            _ => {
                let forces = self.forces_on(Item::Body(slot)).into_iter();
                let sum = forces.fold(Vec2::ZERO, |sum, force| sum + force);
                let part = if property == Property::Ax {
                    VectorPart::X
                } else {
                    VectorPart::Y
                };
                (sum / self.population.body(slot).mass, part)
            }
        };
        part.of(vector)
    }

    /// Tension is positive.
    pub(super) fn link_force(&self, link: &Link) -> f64 {
        let time = self.reading_time();
        if link.is_joint() {
            let slot = link.slots().max().unwrap_or(0);
            return self.supporting_solver(slot).joint_force(link, time);
        }
        let spring = link.at(self.scenery(), time);
        spring.spring_tension(&spring.span(|slot| self.solver.motion(slot, time)))
    }

    fn can_be_pushed(&self, slot: usize) -> bool {
        self.population.is_alive(slot) && !self.population.body(slot).is_fixed
    }

    fn force(&self, slot: usize, kind: ForceKind, reactions: impl Fn() -> Reactions) -> Vec2 {
        let body = self.population.body(slot);
        let load = || self.mechanics.loads.get(slot).copied().unwrap_or_default();
        match kind {
            ForceKind::Weight => body.acceleration * body.mass,
            ForceKind::Normal => reactions().normal,
            ForceKind::Friction => reactions().friction,
            ForceKind::Drag => {
                self.solver.motion(slot, self.reading_time()).velocity * (-body.drag * body.mass)
            }
            ForceKind::Tension => {
                reactions().joints + (load().pull - load().from_others) * body.mass
            }
            ForceKind::Field => (load().field + load().from_others) * body.mass,
        }
    }

    fn reactions(&self, slot: usize) -> Reactions {
        self.supporting_solver(slot)
            .reactions(slot, self.reading_time())
    }

    /// One that knows what holds the body in `slot`. A solver finds that only once time moves, so at time 0 a copy of
    /// it goes a little ahead.
    fn supporting_solver(&self, slot: usize) -> &dyn Solver {
        if self.time > 0.0 {
            return &*self.solver;
        }
        // It is not run inside the cell, since a thread that waits for others may take up another reader's job.
        if self.started_solver.get().is_none() {
            let mut solver = self.solver.clone();
            // An error will stop the run itself, a moment later.
            while let Ok(Some(_)) = solver.advance(FIRST_INSTANT * self.scene.clock.second) {}
            let _ = self
                .started_solver
                .set((solver, self.population.slots().len()));
        }
        match self.started_solver.get() {
            Some((solver, slots)) if slot < *slots => &**solver,
            _ => &*self.solver,
        }
    }
}
