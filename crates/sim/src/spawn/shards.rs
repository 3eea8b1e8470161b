//! `shatter`: a body or an obstacle breaks into bodies that tile it.

use std::sync::Arc;

use carom_base::error::Result;
use carom_base::geom::{Compound, Pose, Rect, Region, Vec2, fracture};
use carom_base::random::Seed;
use carom_model::{BodyShape, Evaluator, Facts, Item, Motion, Paint, Property, Subject, TableId};

use super::births::Births;
use super::pending::check;
use crate::log::EventKind;
use crate::state::State;

/// A curve of what breaks is followed to within this, px.
const CURVE_ERROR: f64 = 0.05;

/// One firing's `shatter`, for one target.
pub struct Shattering {
    pub target: Item,
    /// The body that the rule fired for.
    pub by: Item,
    /// The table of the shards.
    pub table: usize,
    pub count: u64,
    /// `None` without a contact.
    pub impact: Option<Vec2>,
    pub seed: Seed,
}

/// What breaks. Its region and its picture are in its own frame.
struct Whole {
    region: Region,
    picture_box: Rect,
    motion: Motion,
    /// `None` if it has no mass.
    density: Option<f64>,
    paint: Paint,
    picture: Option<(TableId, usize)>,
}

impl Whole {
    fn of(state: &State, item: Item) -> Option<Whole> {
        let value = |property: Property| state.property(item, property);
        let motion = Motion {
            position: state.position_of(item),
            velocity: Vec2 {
                x: value(Property::Vx),
                y: value(Property::Vy),
            },
            angle: value(Property::Angle),
            spin: value(Property::Spin),
        };
        let (region, picture_box, inherited) = match item {
            Item::Body(slot) => {
                let body = state.population.body(slot);
                (
                    body.posed(&Motion::default()).region(),
                    Some(body.shape.picture_box(body.radius)),
                    body.picture.as_deref().copied(),
                )
            }
            Item::Obstacle(index) => (
                state.scenery().obstacle(index).region(state.acting_time()),
                None,
                None,
            ),
            _ => return None,
        };
        let picture_box = picture_box.unwrap_or(region.bounds());
        let region = Region::filled(&region.contours, CURVE_ERROR).unwrap_or(region);
        let density =
            Some(value(Property::Mass) / region.moments().area).filter(|&density| density > 0.0);
        Some(Whole {
            region,
            picture_box,
            motion,
            density,
            paint: state.paint_of(item)?,
            picture: inherited.or_else(|| picture_of(state, item)),
        })
    }
}

/// The picture of a closed stroke lies inside it, and is not on what breaks.
fn picture_of(state: &State, item: Item) -> Option<(TableId, usize)> {
    let origin = match item {
        Item::Body(slot) => TableId::Bodies(state.population.body(slot).origin as usize),
        Item::Obstacle(index) => {
            let obstacle = Some(state.scenery().obstacle(index))
                .filter(|obstacle| obstacle.shape.is_solid() || !obstacle.shape.encloses())?;
            TableId::Obstacles(obstacle.origin)
        }
        _ => return None,
    };
    let imagery = state.scene.style.looks.get(&origin)?.image.as_ref()?;
    Some((
        origin,
        imagery.place(Evaluator::new(state).value(&imagery.choice, Subject::of(item))),
    ))
}

/// There are no more shards than `max_bodies` has room for, and nothing breaks if that is under two.
pub fn shatter(state: &mut State, births: &mut Births, shattering: &Shattering) -> Result<()> {
    let &Shattering {
        target,
        by,
        table,
        count,
        impact,
        seed,
    } = shattering;
    let room = (state.scene.max_bodies as u64 + u64::from(matches!(target, Item::Body(_))))
        .saturating_sub(state.tally(None).count);
    let Some(whole) = Whole::of(state, target).filter(|_| state.is_present(target) && room >= 2)
    else {
        return Ok(());
    };
    let pose = Pose::new(whole.motion.position, whole.motion.angle);
    let impact = impact.map_or(whole.region.moments().centroid, |point| {
        pose.to_local(point)
    });
    let regions = fracture(&whole.region, impact, count.min(room) as usize, seed);
    // A sliver too thin to be a body is too thin to be seen.
    let compounds = regions
        .iter()
        .filter_map(|region| Compound::of_region(region).ok());
    match target {
        Item::Body(slot) => state.remove(slot),
        Item::Obstacle(index) => state.remove_obstacle(index, by),
        _ => {}
    }
    for compound in compounds {
        add_shard(
            state,
            births,
            table,
            compound.with_picture_box(whole.picture_box),
            &whole,
        )?;
    }
    Ok(())
}

fn add_shard(
    state: &mut State,
    births: &mut Births,
    table: usize,
    compound: Compound,
    whole: &Whole,
) -> Result<()> {
    let scene = Arc::clone(&state.scene);
    let template = scene
        .template(table)
        .expect("a table with a name keeps its template");
    let arm = (-compound.origin).rotate(Vec2::from_degrees(whole.motion.angle));
    let position = whole.motion.position + arm;
    let area = compound.area;
    let shape = BodyShape::Compound {
        compound: Arc::new(compound),
        scale: 1.0,
    };
    let radius = shape.equal_radius(0.0);

    let resolver = template.resolver(
        births.next_index(&scene, table),
        state.population.next_id(),
        state,
    );
    for (property, value) in [
        (Property::X, position.x),
        (Property::Y, position.y),
        (Property::Radius, radius),
    ] {
        resolver.preset(property, value);
    }
    let vars = resolver.vars();
    let mut shard = template.body(&resolver);
    check(state, &resolver)?;
    drop(resolver);

    (shard.shape, shard.radius) = (shape, radius);
    if template.mass.is_none() {
        shard.mass = whole
            .density
            .map_or(template.mass_law.mass(radius), |density| density * area);
        shard.mass_follows_size = whole.density.is_none();
    }
    // What the table gives as a motion is added to what the shard had as a part of the whole.
    let velocity =
        whole.motion.velocity + arm.perp() * whole.motion.spin.to_radians() + shard.start.velocity;
    shard.start = Motion {
        position,
        velocity,
        angle: whole.motion.angle,
        spin: whole.motion.spin + shard.start.spin,
    };
    shard.acceleration += state.gravity - template.gravity;
    if !template.is_painted {
        (shard.paint, shard.picture) = (whole.paint, whole.picture.map(Box::new));
    }
    let slot = state.add(shard, &vars);
    state.log_event(EventKind::Spawn, slot, None, None);
    Ok(())
}
