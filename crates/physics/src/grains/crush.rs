//! Notices grains that stay pressed deep into each other.

use carom_base::error::Diagnostic;
use carom_model::SolverSetup;

use super::layout::Layout;
use super::storage::Grain;

/// Steps between two looks, at a precision of 1.
pub const STEPS_BETWEEN_LOOKS: u64 = 10;
/// Grains that were only written overlapping are apart after fewer looks than this.
const LOOKS: u32 = 8;

#[derive(Clone, Default)]
pub struct Crush {
    looks_in_a_row: u32,
    /// The time, and a grain's id.
    first: Option<(f64, usize)>,
}

impl Crush {
    pub fn look(&mut self, layout: &Layout, grains: &[Grain], time: f64) {
        let place = layout
            .strips
            .iter()
            .find_map(|strip| Some(strip.places.start + strip.pairs.crushed()? as usize));
        self.looks_in_a_row = if place.is_some() {
            self.looks_in_a_row + 1
        } else {
            0
        };
        if let Some(place) = place.filter(|_| self.looks_in_a_row >= LOOKS) {
            self.first.get_or_insert((time, grains[place].id));
        }
    }

    pub fn warning(&self, setup: &SolverSetup) -> Option<Diagnostic> {
        let (time, id) = self.first?;
        let time = setup.spell_time(time, 3);
        let message = format!(
            "{}: at {time}, body {id} is crushed into another",
            setup.name
        );
        Some(
            Diagnostic::warning(message)
                .hint("leave the grains room; under a great weight, raise `precision` in [world]"),
        )
    }
}
