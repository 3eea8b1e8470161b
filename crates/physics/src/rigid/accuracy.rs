//! Notices when a scene asks for more than the steps can give.

use carom_base::error::Diagnostic;
use carom_model::{Body, LinkKind, MASS_RATIO, MAX_PRECISION, USE_EXACT, mass_ratio_warning};

use super::push::{self, ContactImpulse};
use super::state::{HeldJoint, Rigid, Tracked};
use crate::solver::ContactTarget;
use crate::stepping::Stepped;

/// From this ratio of masses on, a body can be pressed deep into what holds it.
const UNEQUAL: f64 = 20.0;
/// A body that is thrown back in this many steps in a row is hit faster than the solver steps.
const REVERSALS: u32 = 4;
/// Unless it moves less than this in a step, which cannot be seen, px.
const LEAST_TRAVEL: f64 = 1.0;

/// Overlaps are looked at once in this many steps, at a precision of 1. One that is deeper than this share of the
/// smaller inner radius twice running, and has hardly eased, is more than the contact can hold.
const OVERLAP_STEPS: f64 = 10.0;
const DEEP: f64 = 0.5;
const HARDLY_EASED: f64 = 0.9;
/// A joint is stretched if it is out by more than this, px, and this share of its length.
const STRETCH: f64 = 1.0;
const STRETCH_SHARE: f64 = 0.01;

impl Rigid {
    pub fn note_mass(&mut self, body: &Body) {
        if !body.passes && !body.is_fixed {
            let (least, greatest) = self.accuracy.masses.unwrap_or((body.mass, body.mass));
            self.accuracy.masses = Some((least.min(body.mass), greatest.max(body.mass)));
        }
    }

    pub fn has_unequal_masses(&self) -> bool {
        self.greatest_mass_ratio() > UNEQUAL
    }

    fn greatest_mass_ratio(&self) -> f64 {
        self.accuracy
            .masses
            .map_or(1.0, |(least, greatest)| greatest / least)
    }

    /// After a step.
    pub fn check_accuracy(&mut self) {
        // The masses that a scene starts with are looked at when it is loaded.
        let has_growth = self.setup.has_growth;
        if self.accuracy.mass_ratio.is_none() && has_growth && self.has_unequal_masses() {
            self.accuracy.mass_ratio = self.mass_ratio_warning();
        }
        if self.accuracy.rattling.is_none() {
            self.accuracy.rattling = self.rattling_warning();
        }
        if self.accuracy.stretch.is_none() {
            self.accuracy.stretch = self.stretch_warning();
        }
        let steps_between_looks = OVERLAP_STEPS * f64::from(self.setup.precision);
        if self.accuracy.overlap.is_none() && self.elapsed % steps_between_looks == 0.0 {
            self.accuracy.overlap = self.overlap_warning();
        }
    }

    fn mass_ratio_warning(&self) -> Option<Diagnostic> {
        self.pushes.iter().find_map(|push| {
            let [light, heavy] = self.by_mass(push)?;
            let (times, hint) = mass_ratio_warning(&heavy.body, &light.body, &self.setup)?;
            Some(
                self.warning(&format!("body {} is {times} body {}", heavy.id, light.id))
                    .hint(hint),
            )
        })
    }

    fn stretch_warning(&self) -> Option<Diagnostic> {
        self.joints.iter().find_map(|HeldJoint { link, .. }| {
            let span = link.span(|slot| self.bodies[slot].after);
            let excess = span.vector.length() - link.length;
            let error = if link.kind == LinkKind::Rope {
                excess
            } else {
                excess.abs()
            };
            if error <= STRETCH + STRETCH_SHARE * link.length {
                return None;
            }
            let id = self.bodies[link.slots().last()?].id;
            let table = link.table;
            let what = format!("`link.{table}` is pulled {error:.1} px out of true at body {id}");
            let remedy = "make the light bodies that it holds heavier";
            let hint = match self.higher_precision() {
                Some(higher) => format!("write `precision = {higher}` in [world], or {remedy}"),
                None => remedy.to_owned(),
            };
            Some(self.warning(&what).hint(hint))
        })
    }

    fn rattling_warning(&mut self) -> Option<Diagnostic> {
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
            (speed * self.time(1.0) / LEAST_TRAVEL * f64::from(self.setup.precision)).ceil();
        // Between a heavy body and a wall, hits come ever faster, so the present rate says nothing of what is needed.
        let hint = if self.greatest_mass_ratio() > MASS_RATIO {
            format!("bring the bodies' `mass` closer, or {USE_EXACT}")
        } else if needed <= MAX_PRECISION as f64 {
            format!("write `precision = {needed}` in [world], or {USE_EXACT}")
        } else if self.setup.speeds.caps_collisions {
            "rules have sped it up, and no `precision` is enough: write a lower `max_speed` in [world]".to_owned()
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

    fn overlap_warning(&mut self) -> Option<Diagnostic> {
        let before = std::mem::take(&mut self.accuracy.deep_overlaps);
        let pushes: Vec<ContactImpulse> = self.engine.pushes().collect();
        for push in push::deepest(&pushes) {
            let Tracked { id, body, .. } = &self.bodies[push.slot];
            let (other, radius) = match push.other {
                ContactTarget::Body(slot) => (
                    ContactTarget::Body(self.bodies[slot].id),
                    body.inner_radius()
                        .min(self.bodies[slot].body.inner_radius()),
                ),
                other => (other, body.inner_radius()),
            };
            let depth = -push.gap;
            if depth <= DEEP * radius {
                continue;
            }
            if before
                .get(&(*id, other))
                .is_some_and(|earlier| depth > HARDLY_EASED * earlier)
            {
                let partner = match other {
                    ContactTarget::Body(id) => format!("body {id}"),
                    ContactTarget::Wall(side) => format!("the {} wall", side.word()),
                    ContactTarget::Obstacle(index) => format!("obstacle {index}"),
                };
                return Some(
                    self.warning(&format!(
                        "body {id} is pressed {depth:.1} px into {partner}"
                    ))
                    .hint(self.overlap_hint(&push)),
                );
            }
            self.accuracy.deep_overlaps.insert((*id, other), depth);
        }
        None
    }

    /// The lighter and the heavier of two bodies that push on each other.
    fn by_mass(&self, push: &ContactImpulse) -> Option<[&Tracked; 2]> {
        let ContactTarget::Body(other) = push.other else {
            return None;
        };
        let mut pair = [&self.bodies[push.slot], &self.bodies[other]];
        pair.sort_by(|a, b| a.body.mass.total_cmp(&b.body.mass));
        Some(pair).filter(|pair| pair.iter().all(|tracked| !tracked.body.is_fixed))
    }

    fn overlap_hint(&self, push: &ContactImpulse) -> String {
        if let Some([light, heavy]) = self.by_mass(push)
            && let Some((_, hint)) = mass_ratio_warning(&heavy.body, &light.body, &self.setup)
        {
            return hint;
        }
        let mut hint = "give the bodies room".to_owned();
        if let Some(higher) = self.higher_precision() {
            hint += &format!(", or write `precision = {higher}` in [world] for stiffer contacts");
        }
        if self.engine.has_moving_obstacles() {
            hint += "; and keep `max_speed` above the speed of what turns";
        }
        hint
    }

    /// The one to advise, which makes contacts and joints 16 times as stiff. None if the scene has the highest.
    fn higher_precision(&self) -> Option<u64> {
        let precision = u64::from(self.setup.precision);
        (precision < MAX_PRECISION).then(|| (4 * precision).min(MAX_PRECISION))
    }

    fn warning(&self, what: &str) -> Diagnostic {
        let seconds = self.time(self.elapsed) / self.setup.second;
        Diagnostic::warning(format!("{}: at {seconds:.3} s, {what}", self.setup.name))
    }
}
