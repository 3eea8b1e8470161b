//! What a firing or a hit leaves to be seen.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::{Piece, Pose, Vec2, vec2};
use carom_base::random::{ItemSeed, Seed};
use carom_model::BodyShape;
use carom_model::{Burst, Evaluator, Facts, Item, Live, Property, Rule, Subject, TableId};
use carom_physics::Contact;

use crate::state::State;
use crate::visuals::{Dent, PlacedDrawing, Spark, SparkBurst};

/// What has no colour of its own throws sparks of this.
const PLAIN: Rgba = Rgba([255, 196, 64, 255]);

/// The drawing with this index, as the rule with the index `rule` leaves it for the item of `subject`.
pub fn leave(state: &State, index: usize, rule: usize, subject: Subject) -> PlacedDrawing {
    let drawing = &state.scene.style.drawings[index];
    let evaluator = Evaluator::new(state);
    let formulas = drawing
        .thens
        .iter()
        .filter(|thens| thens.0 == rule)
        .flat_map(|thens| &thens.1);
    let then: Arc<[f64]> = formulas
        .map(|formula| evaluator.value(formula, subject))
        .collect();
    let serial = state
        .visuals
        .as_ref()
        .map_or(0, |visuals| visuals.placed.next_serial);
    let own = Subject {
        then: &then,
        draw: serial,
        ..Subject::of(subject.item)
    };
    let lifetime = drawing.lifetime.as_ref().map(|lifetime| {
        state.appearance().live(
            "lifetime",
            lifetime,
            ItemSeed::new(drawing.seed, serial),
            own,
        )
    });
    let born = state.effect_time();
    PlacedDrawing {
        drawing: index,
        item: state.id_of(subject.item),
        born,
        ends: born + lifetime.map_or(f64::INFINITY, Option::unwrap_or_default),
        then,
    }
}

/// Flattens each body of a hit that has `squash`, unless it still wobbles more from an earlier one.
pub fn dent(state: &mut State, contact: &Contact) {
    if state.visuals.is_none() || state.scene.style.looks.is_empty() {
        return;
    }
    let second = state.scene.clock.second;
    let normal = contact.touch.normal;
    for (item, normal) in [
        (Item::Body(contact.slot), normal),
        (contact.other.item(), -normal),
    ] {
        let Item::Body(slot) = item else {
            continue;
        };
        let table = TableId::Bodies(state.population.body(slot).origin as usize);
        let Some(looks) = state
            .scene
            .style
            .looks
            .get(&table)
            .filter(|looks| looks.squash > 0.0)
        else {
            continue;
        };
        let new = Dent::new(
            contact.time / second,
            normal,
            contact.speed * second,
            looks.squash,
        );
        let id = state.id_of(item);
        if let Some(visuals) = &mut state.visuals {
            let dent = visuals.dents.entry(id).or_insert(new);
            if dent.amplitude(new.time) < new.amplitude(new.time) {
                *dent = new;
            }
        }
    }
}

/// `seed` is that of the firing.
pub fn throw(
    state: &State,
    burst: &Burst,
    rule: &Rule,
    seed: Seed,
    subject: Subject,
) -> SparkBurst {
    let appearance = state.appearance();
    let item = subject.item;
    let seed = seed
        .named("burst")
        .nth(state.property(item, Property::Id) as u64);
    let count = appearance
        .live("count", &burst.count, ItemSeed::new(seed, 0), subject)
        .unwrap_or_default()
        .round() as u64;
    let count = count.min(Burst::MAX_SPARKS / burst.shape.weight());
    let outline = Outline::new(if burst.shatters {
        edges_of(state, item)
    } else {
        Vec::new()
    });
    let source = match subject.trigger.filter(|_| rule.trigger.partner().is_some()) {
        Some(trigger) => trigger.touch.point,
        None if item == Item::None => state.scene.canvas.size / 2.0,
        None => state.position_of(item),
    };
    let own_color = state
        .paint_of(item)
        .and_then(|paint| appearance.color(paint, item))
        .unwrap_or(PLAIN);
    let spark = |index: u64| {
        let seed = ItemSeed::new(seed, index);
        let subject = Subject {
            draw: seed.seed.below(u64::MAX),
            ..subject
        };
        let number = |key: &str, value: &Live| appearance.live(key, value, seed, subject);
        let color = match &burst.coloring {
            Some(coloring) => {
                appearance.color(appearance.pick(coloring, seed, count, subject)?, subject)?
            }
            None => own_color,
        };
        let along = (index as f64 + seed.seed.nth(0).fraction()) / count as f64;
        Some(Spark {
            position: outline.point_at(along).unwrap_or(source),
            velocity: Vec2::from_degrees(360.0 * seed.seed.nth(1).fraction())
                * number("speed", &burst.speed)?,
            gravity: match &burst.gravity {
                Some([x, y]) => vec2(number("gravity.x", x)?, number("gravity.y", y)?),
                None => state.gravity,
            },
            drag: number("drag", &burst.drag)?,
            lifetime: number("lifetime", &burst.lifetime)?,
            radius: number("size", &burst.size)? as f32 / 2.0,
            color,
        })
    };
    let sparks: Vec<Spark> = (0..count).filter_map(spark).collect();
    let born = state.effect_time();
    SparkBurst {
        born,
        ends: born
            + sparks
                .iter()
                .map(|spark| spark.lifetime)
                .fold(0.0, f64::max),
        adds: burst.adds,
        shape: burst.shape.clone(),
        sparks,
    }
}

/// Chords, each with the length of all up to its end.
struct Outline(Vec<([Vec2; 2], f64)>);

impl Outline {
    fn new(edges: Vec<[Vec2; 2]>) -> Outline {
        let mut length = 0.0;
        let measured = |edge: [Vec2; 2]| {
            length += (edge[1] - edge[0]).length();
            (edge, length)
        };
        Outline(edges.into_iter().map(measured).collect())
    }

    /// At a `share` of its length; `None` if it has none.
    fn point_at(&self, share: f64) -> Option<Vec2> {
        let wanted = share * self.0.last()?.1;
        let &([start, end], reached) =
            self.0.get(self.0.partition_point(|edge| edge.1 < wanted))?;
        Some(end + (start - end).direction() * (reached - wanted))
    }
}

fn edges_of(state: &State, item: Item) -> Vec<[Vec2; 2]> {
    /// How far a chord may stray from its curve, px.
    const ERROR: f64 = 0.1;
    let pose = Pose::new(
        state.position_of(item),
        state.property(item, Property::Angle),
    );
    let half_size = vec2(
        state.property(item, Property::Width),
        state.property(item, Property::Height),
    ) / 2.0;
    let pieces: Vec<Piece> = match item {
        Item::Body(slot) => match &state.population.body(slot).shape {
            BodyShape::Ball => vec![Piece::Ellipse(half_size)],
            BodyShape::Block { .. } => vec![Piece::Box(half_size)],
            BodyShape::Compound { compound, scale } => compound
                .region
                .edges()
                .map(|[start, end]| Piece::Segment(start * *scale, end * *scale))
                .collect(),
        },
        Item::Obstacle(index) => match &*state.scenery().obstacle(index).pieces_at(state.time).0 {
            [Piece::Box(_)] => vec![Piece::Box(half_size)],
            [Piece::Segment(start, end)] if start == end => vec![Piece::Ellipse(half_size)],
            pieces => pieces.to_vec(),
        },
        _ => Vec::new(),
    };
    let mut edges = Vec::new();
    for piece in pieces {
        let corners = piece.points(ERROR);
        edges.extend(
            corners
                .windows(2)
                .map(|edge| [pose.to_world(edge[0]), pose.to_world(edge[1])]),
        );
    }
    edges
}
