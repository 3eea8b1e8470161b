//! The acceleration that fields give a body.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_model::{Evaluator, Force, Formula, Item, Property, Subject, TriggerContext};

use crate::state::State;

/// The fields that the body in `slot` feels.
pub fn fields<'a>(state: &'a State, slot: usize) -> impl Iterator<Item = &'a [Formula; 2]> {
    let table = state.population.body(slot).table_id();
    let field_of = move |force: &'a Force| force.field.as_ref().filter(|_| force.acts_on(table));
    state.scene.physics.forces.iter().filter_map(field_of)
}

/// The sum of a body's fields, if it had `velocity`. Each kick, counted by `draw`, has random values of its own.
pub fn acceleration(
    evaluator: &Evaluator<State>,
    slot: usize,
    velocity: Vec2,
    draw: u64,
) -> Result<Vec2> {
    let state = evaluator.facts;
    let item = Item::Body(slot);
    let mut sum = Vec2::ZERO;
    for [across, down] in fields(state, slot) {
        let subject = Subject {
            item,
            trigger: Some(&TriggerContext {
                body: item,
                ..TriggerContext::default()
            }),
            draw,
            overrides: &[
                (Property::Vx, velocity.x),
                (Property::Vy, velocity.y),
                (Property::Speed, velocity.length()),
            ],
            then: &[],
        };
        let value = |formula| {
            evaluator
                .checked(formula, subject)
                .map_err(|fault| state.failure(&fault, state.id_of(item)))
        };
        sum += Vec2 {
            x: value(across)?,
            y: value(down)?,
        };
    }
    Ok(sum)
}
