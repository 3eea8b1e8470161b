//! The motion at one frame: its hash, and what differs between two.

use std::collections::{BTreeMap, BTreeSet};

use carom_base::error::{counted, short};
use carom_model::{Facts, Item, NamedVar, Property, SceneValue, TableId};
use carom_sim::State;

use carom_base::hash::Hasher64;
use serde::{Deserialize, Serialize};

const PROPERTIES: [Property; 10] = [
    Property::X,
    Property::Y,
    Property::Vx,
    Property::Vy,
    Property::Radius,
    Property::Angle,
    Property::Spin,
    Property::Gap,
    Property::Width,
    Property::Height,
];
/// The names of [`PROPERTIES`] after the position and the velocity.
const OTHER_NAMES: [&str; 6] = ["radius", "angle", "spin", "gap", "size.x", "size.y"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Who {
    Body(u64),
    Obstacle(u64),
    Scene,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Values {
    numbers: [f64; PROPERTIES.len()],
    /// By name, as they would be written. Those that are 0 or empty are left out.
    vars: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot(BTreeMap<Who, Values>);

fn vars(
    state: &State,
    names: &[NamedVar],
    value_of: impl Fn(u32) -> f64,
) -> BTreeMap<String, String> {
    let present = names.iter().filter(|named| value_of(named.var) != 0.0);
    present
        .map(|named| {
            (
                named.name.clone(),
                state.decode(value_of(named.var), named.kind).to_string(),
            )
        })
        .collect()
}

/// Up to `most` bodies and as many obstacles, and then the scene.
fn entries<'a>(state: &'a State, most: usize) -> impl Iterator<Item = (Who, Values)> + 'a {
    let scene = &*state.scene;
    // Adding zero turns −0 into 0.
    let of_item = move |item: Item, property: &dyn Fn(Property) -> f64| Values {
        numbers: PROPERTIES.map(|name| property(name) + 0.0),
        vars: vars(state, &scene.inspection.naming.item_vars, |var| {
            state.property(item, Property::Var(var))
        }),
    };
    let bodies = state.bodies().take(most).map(move |seen| {
        let property = |name| seen.body.property(name, || seen.motion, scene.canvas.size);
        (Who::Body(seen.id as u64), of_item(seen.item, &property))
    });
    let obstacles = state.obstacles().take(most).map(move |(index, obstacle)| {
        let property = |name| obstacle.property(name, index, state.time());
        (
            Who::Obstacle(index as u64),
            of_item(Item::Obstacle(index), &property),
        )
    });
    let of_scene = Values {
        numbers: Default::default(),
        vars: vars(state, &scene.inspection.naming.scene_vars, |var| {
            state.value(SceneValue::Var(var))
        }),
    };

    bodies.chain(obstacles).chain([(Who::Scene, of_scene)])
}

pub fn motion_hash(state: &State) -> u64 {
    let mut hash = Hasher64::default();
    for (who, values) in entries(state, usize::MAX) {
        let number = match who {
            Who::Body(id) => id as f64,
            Who::Obstacle(index) => -1.0 - index as f64,
            Who::Scene => 0.5,
        };
        hash.update(&number.to_le_bytes());
        hash.update(values.numbers.map(f64::to_le_bytes).as_flattened());
        for (name, value) in &values.vars {
            hash.update(format!("{name}={value}\0").as_bytes());
        }
    }
    hash.digest()
}

impl Snapshot {
    /// A snapshot of up to `most` bodies, and as many obstacles.
    pub fn of(state: &State, most: usize) -> Snapshot {
        Snapshot(entries(state, most).collect())
    }

    /// What differs most from this in `state`, of which `most` items are looked at. `when` says at which frame that is.
    pub fn difference(&self, state: &State, most: usize, when: &str) -> Option<String> {
        self.worst(&Snapshot::of(state, most), |who| name_of(who, state), when)
    }

    /// What differs most between two versions of a scene. An item is matched by its table and its `i`, since an edit shifts ids.
    /// `tables` says what each old table has become.
    pub fn difference_between(
        old: &State,
        new: &State,
        tables: &BTreeMap<TableId, TableId>,
    ) -> Option<String> {
        let in_new: BTreeMap<(TableId, u64), Who> =
            origins(new).map(|(who, origin)| (origin, who)).collect();
        let mut values = Snapshot::of(old, usize::MAX).0;
        let mut matched = BTreeMap::new();
        // The numbers of those that are gone count down from the top, where no living item has any.
        let gone = |who: Who| match who {
            Who::Body(id) => Who::Body(u64::MAX - id),
            Who::Obstacle(index) => Who::Obstacle(u64::MAX - index),
            Who::Scene => Who::Scene,
        };
        for (who, (table, index)) in origins(old) {
            let now = tables
                .get(&table)
                .and_then(|&table| in_new.get(&(table, index)));
            matched.extend(
                values
                    .remove(&who)
                    .map(|values| (now.copied().unwrap_or(gone(who)), values)),
            );
        }
        matched.append(&mut values);
        let now = Snapshot::of(new, usize::MAX);
        let name = |who: Who| {
            if now.0.contains_key(&who) {
                name_of(who, new)
            } else {
                name_of(gone(who), old)
            }
        };
        Snapshot(matched).worst(&now, name, "there")
    }

    fn worst(&self, new: &Snapshot, name_of: impl Fn(Who) -> String, when: &str) -> Option<String> {
        let everyone: BTreeSet<Who> = self.0.keys().chain(new.0.keys()).copied().collect();
        let differing: Vec<Who> = everyone
            .into_iter()
            .filter(|who| self.0.get(who) != new.0.get(who))
            .collect();
        // One that has come or gone counts most, and then the one that is farthest off. A tie goes to the first.
        let weight = |who: &Who| match self.0.get(who).zip(new.0.get(who)) {
            Some((old, new)) => [apart(old, new, 0), apart(old, new, 2)],
            None => [f64::INFINITY; 2],
        };
        let who = *differing.iter().rev().max_by(|a, b| {
            weight(a)
                .partial_cmp(&weight(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        })?;
        let name = name_of(who);
        let what = match (self.0.get(&who), new.0.get(&who)) {
            (Some(old), Some(new)) => describe(&name, old, new, when),
            (None, _) => format!("{name} is new {when}"),
            (_, None) => format!("{name} is missing {when}"),
        };
        Some(match differing.len() - 1 {
            0 => what,
            others => format!(
                "{what}, and {}",
                counted(others, "other differs", "others differ")
            ),
        })
    }
}

/// Each item, with the table that made it and its `i` there.
fn origins<'a>(state: &'a State) -> impl Iterator<Item = (Who, (TableId, u64))> + 'a {
    let index_of = |item: Item| state.property(item, Property::Index) as u64;
    let bodies = state.bodies().map(move |seen| {
        let table = TableId::Bodies(seen.body.origin as usize);
        (Who::Body(seen.id as u64), (table, index_of(seen.item)))
    });
    let obstacles = state.obstacles().map(move |(place, obstacle)| {
        let table = TableId::Obstacles(obstacle.origin);
        (
            Who::Obstacle(place as u64),
            (table, index_of(Item::Obstacle(place))),
        )
    });
    bodies.chain(obstacles)
}

/// The distance between the pairs of numbers that start at `first`.
fn apart(old: &Values, new: &Values, first: usize) -> f64 {
    libm::hypot(
        new.numbers[first] - old.numbers[first],
        new.numbers[first + 1] - old.numbers[first + 1],
    )
}

fn name_of(who: Who, state: &State) -> String {
    let (name, table): (String, Option<TableId>) = match who {
        Who::Body(id) => (
            format!("body {id}"),
            state
                .bodies()
                .find(|seen| seen.id as u64 == id)
                .map(|seen| seen.body.table_id()),
        ),
        Who::Obstacle(index) => {
            let found = state.obstacles().find(|found| found.0 as u64 == index);
            (
                format!("obstacle {index}"),
                found.map(|found| found.1.table_id()),
            )
        }
        Who::Scene => ("the scene".to_owned(), None),
    };
    match table.and_then(|table| state.scene.inspection.naming.tables.get(&table)) {
        Some(table) => format!("{name} (\"{table}\")"),
        None => name,
    }
}

fn describe(name: &str, old: &Values, new: &Values, when: &str) -> String {
    if apart(old, new, 0) > 0.0 {
        return format!("{name} is {} px off {when}", rounded(apart(old, new, 0)));
    }
    if apart(old, new, 2) > 0.0 {
        return format!(
            "the velocity of {name} is {} off {when}",
            rounded(apart(old, new, 2))
        );
    }
    // The radius of an oblong only follows from its size, which is what was edited.
    let sides = |values: &Values| [values.numbers[8], values.numbers[9]];
    let is_oblong = [old, new].map(sides).iter().any(|[x, y]| x != y);
    let is_resized = is_oblong && sides(old) != sides(new);
    let numbers = OTHER_NAMES
        .into_iter()
        .zip(4..)
        .filter(|&(key, _)| key != "radius" || !is_resized)
        .map(|(key, index)| (key, short(old.numbers[index]), short(new.numbers[index])));
    let value_of =
        |values: &Values, var: &str| values.vars.get(var).cloned().unwrap_or("0".to_owned());
    let vars = old
        .vars
        .keys()
        .chain(new.vars.keys())
        .map(|var| (var.as_str(), value_of(old, var), value_of(new, var)));
    let (key, before, now) = numbers
        .chain(vars)
        .find(|(_, before, now)| before != now)
        .unwrap_or_default();
    format!("`{key}` of {name} is {now} {when}, and was {before}")
}

/// To two significant digits, or to a whole number.
fn rounded(amount: f64) -> String {
    short(if amount >= 10.0 {
        amount.round()
    } else {
        format!("{amount:.1e}").parse().unwrap_or(amount)
    })
}
