//! Notices when a scene asks for more than the steps can give.

use super::state::Rigid;
use crate::error::Diagnostic;
use crate::model::{Body, MAX_PRECISION, Rule, USE_EXACT, mass_ratio_doubt};
use crate::sim::solver::Other;

/// From this ratio of masses on, a body can be pressed deep into what holds it.
const UNEQUAL: f64 = 20.0;
/// A body that is thrown back in this many steps in a row is hit faster than the solver steps.
const REVERSALS: u32 = 4;
/// Unless it moves less than this in a step, which cannot be seen, px.
const LEAST_TRAVEL: f64 = 1.0;

impl Rigid<'_> {
    pub fn note_mass(&mut self, body: &Body) {
        if !body.passes {
            let (least, greatest) = self.doubts.masses.unwrap_or((body.mass, body.mass));
            self.doubts.masses = Some((least.min(body.mass), greatest.max(body.mass)));
        }
    }

    pub fn has_unequal_masses(&self) -> bool {
        self.doubts
            .masses
            .is_some_and(|(least, greatest)| greatest > UNEQUAL * least)
    }

    /// After a step.
    pub fn note_doubts(&mut self) {
        // The masses that a scene starts with are looked at when it is loaded.
        let has_growth = self
            .scene
            .rules
            .iter()
            .any(|rule| Rule::growth(rule).is_some());
        if self.doubts.mass_ratio.is_none() && has_growth && self.has_unequal_masses() {
            self.doubts.mass_ratio = self.mass_ratio_doubt();
        }
        if self.doubts.rattling.is_none() {
            self.doubts.rattling = self.rattling_doubt();
        }
    }

    fn mass_ratio_doubt(&self) -> Option<Diagnostic> {
        self.pushes.iter().find_map(|push| {
            let Other::Body(other) = push.other else {
                return None;
            };
            let mut pair = [&self.bodies[push.slot], &self.bodies[other]];
            pair.sort_by(|a, b| a.body.mass.total_cmp(&b.body.mass));
            let [light, heavy] = pair;
            let (times, hint) = mass_ratio_doubt(&heavy.body, &light.body, self.scene.precision)?;
            Some(
                self.warning(&format!("body {} is {times} body {}", heavy.id, light.id))
                    .hint(hint),
            )
        })
    }

    fn rattling_doubt(&mut self) -> Option<Diagnostic> {
        let least_speed = LEAST_TRAVEL / self.step_time();
        let mut rattling = None;
        for tracked in self
            .bodies
            .iter_mut()
            .filter(|tracked| tracked.handle.is_some())
        {
            let is_reversed =
                tracked.before.velocity.dot(tracked.after.velocity) < -least_speed * least_speed;
            tracked.reversals = if is_reversed {
                tracked.reversals + 1
            } else {
                0
            };
            if tracked.reversals >= REVERSALS {
                rattling.get_or_insert((tracked.id, tracked.after.velocity.length()));
            }
        }
        let (id, speed) = rattling?;
        // Enough for a step's travel to be too short to see.
        let needed =
            (speed * self.time(1.0) / LEAST_TRAVEL * f64::from(self.scene.precision)).ceil();
        let hint = if needed <= MAX_PRECISION as f64 {
            format!("write `precision = {needed}` in [world], or {USE_EXACT}")
        } else {
            format!("no `precision` is enough: lower its speed, or {USE_EXACT}")
        };
        Some(
            self.warning(&format!(
                "body {id} is hit faster than the rigid solver steps, so hits are lost"
            ))
            .hint(hint),
        )
    }

    fn warning(&self, what: &str) -> Diagnostic {
        let seconds = self.time(self.elapsed) / self.scene.clock.second;
        Diagnostic::warning(format!("{}: at {seconds:.3} s, {what}", self.scene.name))
    }
}
