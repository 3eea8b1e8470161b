//! `become`: what an item takes from the table that it joins.

use std::sync::Arc;

use carom_base::error::Result;
use carom_base::random::ItemSeed;
use carom_model::{Facts, Item, ItemVar, KeyResolver, Property, Recipe, TableId};

use crate::state::State;

/// The keys of the new table read the item as it is.
struct Joiner<'a> {
    world: &'a dyn Facts,
    item: Item,
    table: TableId,
    vars: &'a [ItemVar],
}

impl Recipe for Joiner<'_> {
    fn table(&self) -> TableId {
        self.table
    }

    fn vars(&self) -> &[ItemVar] {
        self.vars
    }

    fn property(&self, property: Property, _: &KeyResolver) -> f64 {
        self.world.property(self.item, property)
    }
}

/// A body cannot join obstacles, nor an obstacle bodies.
pub fn join(state: &mut State, item: Item, table: TableId) -> Result<()> {
    if table.is_bodies() != matches!(item, Item::Body(_)) {
        return Ok(());
    }
    state.move_to_table(item, table);
    let scene = Arc::clone(&state.scene);
    let joining = &scene.joinings[&table];
    let id = state.property(item, Property::Id) as usize;
    let seed = ItemSeed {
        index: state.property(item, Property::Index) as u64,
        ..ItemSeed::new(joining.seed, id as u64)
    };
    let joiner = Joiner {
        world: state,
        item,
        table,
        vars: &joining.vars,
    };
    let resolver = KeyResolver::new(&joiner, seed, id, state);
    for (var, &value) in (0..)
        .zip(state.vars_of(item))
        .filter(|(_, value)| !value.is_nan())
    {
        resolver.preset(Property::Var(var), value);
    }
    for property in [Property::Origin, Property::Bounces, Property::SinceHit] {
        resolver.preset(property, state.property(item, property));
    }
    let vars = resolver.vars();
    let paint = joining
        .coloring
        .pick(seed, joining.count, |formula| resolver.formula(formula, 0));
    let opacity = joining.opacity.at_birth("opacity", &resolver, 1.0);
    if let Some(fault) = resolver.take_fault() {
        return Err(state.failure(&fault, state.id_of(item)));
    }
    drop(resolver);
    for var in joining.vars.iter().map(|written| written.var) {
        state.set_var(item, var, vars[var as usize]);
    }
    state.set_paint(item, paint);
    state.set_opacity(item, opacity as f32);
    Ok(())
}
