//! What the user is told of a link that cannot be met.

use carom_base::error::Error;
use carom_model::MAX_PRECISION;
use carom_physics::Link;

use crate::state::State;
use crate::timers::ItemId;

/// The scene, the time and the link, and then `what`.
pub fn source(state: &State, link: &Link, what: &str) -> String {
    let [from, to] = link.ends.map(|end| match end.slot {
        Some(slot) => format!("body {}", state.population.id(slot)),
        None => state.scene.units.spell_point(end.at),
    });
    state.describe(
        &format!(
            "{}, from {from} to {to}, {what}",
            link.table
                .map_or("the weld".to_owned(), |table| format!("`link.{table}`"))
        ),
        ItemId::Scene,
    )
}

/// At time 0 it is a mistake in the scene as written.
pub fn error(state: &State, message: String, hint: impl Into<String>) -> Error {
    let error = if state.time == 0.0 {
        Error::input(message)
    } else {
        Error::failed(message)
    };
    error.hint(hint)
}

/// For a clock that has to be `factor` times as fast. `otherwise` is what else would do.
pub fn precision_hint(state: &State, factor: f64, otherwise: &str) -> String {
    let needed = (factor * f64::from(state.scene.physics.precision)).ceil();
    if needed <= MAX_PRECISION as f64 {
        format!("write `precision = {needed}` in [world], or {otherwise}")
    } else {
        format!("no `precision` is enough: {otherwise}")
    }
}
