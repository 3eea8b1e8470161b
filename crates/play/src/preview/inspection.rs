//! What the page shows of a body that was clicked.

use carom_base::geom::Vec2;
use carom_model::{Dimension, Facts, Naming, Property, TableId};
use carom_sim::{BodyState, State};

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Pick {
    Id(usize),
    /// A point of the world, and how far off the body may be.
    Near(Vec2, f64),
}

/// The page's `Body`; null if there is none.
pub fn body(state: &State, pick: Pick) -> Value {
    let Some(seen) = find(state, pick) else {
        return Value::Null;
    };
    let naming = &state.scene.inspection.naming;
    let tables = [
        seen.body.table_id(),
        TableId::Bodies(seen.body.origin as usize),
    ];
    let is_declared = |name: &String| {
        tables
            .iter()
            .filter_map(|table| naming.table_vars.get(table))
            .any(|vars| vars.contains(name))
    };
    let mut vars = Vec::new();
    for named in naming
        .item_vars
        .iter()
        .filter(|named| is_declared(&named.name))
    {
        let value = state.property(seen.item, Property::Var(named.var));
        vars.push((&named.name, state.decode(value, named.kind).to_string()));
    }
    json!({
        "id": seen.id,
        "table": table_name(naming, seen.body.table as usize),
        "index": seen.body.index,
        "position": [seen.motion.position.x, seen.motion.position.y],
        "reach": seen.body.reach(),
        "speed": state.scene.units.to_scene(Dimension::SPEED, seen.motion.velocity.length()),
        "vars": vars,
    })
}

/// Finds the top body of those that cover a point, or else the nearest.
fn find<'s>(state: &'s State, pick: Pick) -> Option<BodyState<'s>> {
    match pick {
        Pick::Id(id) => state.bodies().find(|seen| seen.id == id),
        Pick::Near(point, reach) => {
            let distance = |seen: &BodyState| seen.body.gap(&seen.motion, point).distance.max(0.0);
            let near = state.bodies().filter(|seen| distance(seen) <= reach);
            // Of equals, `max_by` takes the last.
            near.max_by(|one, other| distance(other).total_cmp(&distance(one)))
        }
    }
}

/// One without a name goes by its path for `--set`.
fn table_name(naming: &Naming, mut table: usize) -> String {
    if let Some(name) = naming.tables.get(&TableId::Bodies(table)) {
        return name.clone();
    }
    for (kind, count) in naming.body_kinds {
        match table.checked_sub(count) {
            Some(rest) => table = rest,
            None => return format!("{kind}.{table}"),
        }
    }
    String::new()
}
