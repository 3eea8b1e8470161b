//! `shatter`: a body or an obstacle breaks into bodies that tile it.

use std::sync::Arc;

use carom_base::error::Result;
use carom_base::geom::convex::Hull;
use carom_base::geom::{Compound, Pose, Rect, Region, Vec2, fracture};
use carom_base::random::Seed;
use carom_model::{
    Arena, BodyShape, Evaluator, Facts, Item, Motion, Outline, Paint, Property, Side, Subject,
    TableId,
};

use super::births::Births;
use super::pending::check;
use crate::log::EventKind;
use crate::state::State;

/// A curve of what breaks is followed to within this, px.
const CURVE_ERROR: f64 = 0.05;
/// Shards have at least this area on average, px². So shards that break again come to an end.
const LEAST_AREA: f64 = 4.0;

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
    opacity: f32,
    outline: Outline,
    glow: f32,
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
        let mut whole = match item {
            Item::Body(slot) => {
                let body = state.population.body(slot);
                let origin = TableId::Bodies(body.origin as usize);
                Whole {
                    region: body.posed(&Motion::default()).region(),
                    picture_box: body.shape.picture_box(body.radius),
                    motion,
                    density: None,
                    paint: state.paint_of(item)?,
                    opacity: body.opacity,
                    outline: body.outline,
                    glow: body.glow,
                    picture: (body.picture.as_deref().copied()).or(picture_of(state, item, origin)),
                }
            }
            Item::Obstacle(index) => Whole::of_obstacle(state, index, motion)?,
            _ => return None,
        };
        if whole.region.moments().area >= 2.0 * LEAST_AREA {
            let simpler = Region::filled(&whole.region.contours, CURVE_ERROR).ok();
            whole.region = simpler
                .filter(|simpler| !simpler.contours.is_empty())
                .unwrap_or(whole.region);
        }
        let density = value(Property::Mass) / whole.region.moments().area;
        whole.density = (density > 0.0).then_some(density);
        Some(whole)
    }

    /// A closed stroke that has a fill or a picture breaks as a plate.
    fn of_obstacle(state: &State, index: usize, motion: Motion) -> Option<Whole> {
        let (obstacle, time) = (state.scenery().obstacle(index), state.acting_time());
        let (item, origin) = (Item::Obstacle(index), TableId::Obstacles(obstacle.origin));
        let picture = picture_of(state, item, origin);
        let fill = state
            .scene
            .style
            .looks
            .get(&origin)
            .and_then(|looks| looks.fill);
        let mut region = obstacle.region(time);
        if (fill.is_some() || picture.is_some())
            && obstacle.shape.encloses()
            && !obstacle.shape.is_solid()
        {
            let pose = obstacle.pose_at(time);
            if obstacle.shape.is_ring() {
                let radius = obstacle.form_at(time).radius + obstacle.half_width;
                region = Region::covered_by([Hull::disc(Vec2::ZERO, radius)].into_iter());
            } else {
                region
                    .contours
                    .retain(|contour| !obstacle.surrounds(pose.to_world(contour[0]), time));
            }
        }
        Some(Whole {
            picture_box: region.bounds(),
            region,
            motion,
            density: None,
            paint: fill.or(state.paint_of(item))?,
            opacity: obstacle.opacity,
            outline: obstacle.outline,
            glow: obstacle.glow as f32,
            picture,
        })
    }
}

/// `origin` is the table that made `item`.
fn picture_of(state: &State, item: Item, origin: TableId) -> Option<(TableId, usize)> {
    let imagery = state.scene.style.looks.get(&origin)?.image.as_ref()?;
    Some((
        origin,
        imagery.place(Evaluator::new(state).value(&imagery.choice, Subject::of(item))),
    ))
}

/// An obstacle can reach behind a solid wall, where no body can be. `region` is in the frame of `pose`.
fn between_walls(region: &Region, pose: Pose, arena: &Arena) -> Region {
    let bounds = region.mapped(|point| pose.to_world(point)).bounds();
    let mut room = bounds;
    for side in arena.solid_sides() {
        match side {
            Side::Left => room.min.x = room.min.x.max(0.0),
            Side::Top => room.min.y = room.min.y.max(0.0),
            Side::Right => room.max.x = room.max.x.min(arena.size.x),
            Side::Bottom => room.max.y = room.max.y.min(arena.size.y),
        }
    }
    if room == bounds {
        return region.clone();
    } else if room.size().x.min(room.size().y) <= 0.0 {
        return Region::default();
    }
    let parts = region.within(&room.corners().map(|corner| pose.to_local(corner)));
    Region {
        contours: parts.into_iter().flat_map(|part| part.contours).collect(),
    }
}

/// There are no more shards than `max_bodies` and the area have room for, and nothing breaks if that is under two.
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
    let Some(mut whole) = Whole::of(state, target).filter(|_| state.is_present(target)) else {
        return Ok(());
    };
    let pose = Pose::new(whole.motion.position, whole.motion.angle);
    if let Item::Obstacle(_) = target {
        whole.region = between_walls(&whole.region, pose, state.scenery().arena());
    }
    let count = count
        .min(room)
        .min((whole.region.moments().area / LEAST_AREA) as u64);
    if count < 2 {
        return Ok(());
    }
    let impact = impact.map_or(whole.region.moments().centroid, |point| {
        pose.to_local(state.wrap().near(point, pose.position))
    });
    let regions = fracture(&whole.region, impact, count as usize, seed);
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
        shard.opacity *= whole.opacity;
        shard.glow = shard.glow.max(whole.glow);
        if shard.outline.width == 0.0 {
            shard.outline = whole.outline;
        }
    }
    let slot = state.add(shard, &vars);
    state.log_event(EventKind::Spawn, slot, None, None);
    Ok(())
}
