//! The instances of drawings, and the tracks and sparks that are drawn.

use carom_base::geom::Vec2;
use carom_base::random::ItemSeed;
use carom_model::{Copies, Facts, Item, Property, Subject};

use crate::state::State;
use crate::visuals::{Sparks, TrackPoint};

/// One copy of a drawing.
pub struct Instance<'a> {
    /// The drawing's item, if that is alive.
    pub item: Item,
    pub has_item: bool,
    pub seed: ItemSeed,
    /// How many there are like it; 0 if that is not known.
    pub count: u64,
    /// Whether it is the same copy in every frame, and the only one of its `i`.
    pub is_lasting: bool,
    draw: u64,
    overrides: Vec<(Property, f64)>,
    then: &'a [f64],
}

impl Instance<'_> {
    pub fn subject(&self) -> Subject<'_> {
        Subject {
            item: self.item,
            trigger: None,
            draw: self.draw,
            overrides: &self.overrides,
            then: self.then,
        }
    }

    fn numbered(mut self, index: u32) -> Self {
        self.overrides.splice(
            ..0,
            [
                (Property::Index, index.into()),
                (Property::Number, f64::from(index) + 1.0),
            ],
        );
        Instance {
            seed: ItemSeed {
                index: index.into(),
                seed: self.seed.seed.nth(index.into()),
            },
            ..self
        }
    }
}

impl State {
    /// What the free-body diagrams without a scale are fitted to.
    pub fn largest_force(&self) -> f64 {
        self.prepass_results.largest_force
    }

    pub fn sparks(&self) -> Option<&Sparks> {
        self.visuals.as_ref().map(|visuals| &visuals.sparks)
    }

    /// If a body is flattened: along which direction, and by what share of its width.
    pub fn dent(&self, item: Item) -> Option<(Vec2, f64)> {
        let dent = self.visuals.as_ref()?.dents.get(&self.id_of(item))?;
        let depth = dent.depth_at(self.time / self.scene.clock.second);
        (depth != 0.0).then_some((dent.normal, depth))
    }

    /// Where an item has been, up to the present.
    pub fn track(&self, item: Item) -> Vec<TrackPoint> {
        let past = self
            .visuals
            .iter()
            .flat_map(|visuals| visuals.tracks.of(self.id_of(item)));
        let mut points: Vec<TrackPoint> = past.filter(|point| point.time <= self.time).collect();
        points.push(TrackPoint {
            time: self.time,
            position: self.unwrapped_position(item),
            is_jump: false,
        });
        points
    }

    /// The copies of the drawing with this index, in the order in which they are drawn.
    pub fn instances(&self, index: usize) -> Vec<Instance<'_>> {
        let drawing = &self.scene.style.drawings[index];
        let of_item = |item: Item| {
            let id = self.property(item, Property::Id) as u64;
            let seed = ItemSeed {
                index: self.property(item, Property::Index) as u64,
                seed: drawing.seed.nth(id),
            };
            Instance {
                item,
                has_item: item != Item::None,
                seed,
                is_lasting: false,
                draw: id,
                count: drawing.count.map_or(
                    self.table_of(item)
                        .map_or(1, |table| self.scene.written_count(table)),
                    u64::from,
                ),
                overrides: Vec::new(),
                then: &[],
            }
        };
        let copies = |item: Item| {
            let of_scene = Instance {
                is_lasting: true,
                overrides: vec![(Property::Age, self.clip())],
                ..of_item(Item::None)
            };
            if item == Item::None {
                of_scene
            } else {
                of_item(item)
            }
        };
        let items = match drawing.copies {
            Copies::Scene => vec![Item::None],
            Copies::Members(group) => self.members(group),
            Copies::Firings => return self.placed_instances(index),
        };
        match drawing.count {
            None => items.into_iter().map(copies).collect(),
            Some(count) => items
                .into_iter()
                .flat_map(|item| (0..count).map(move |index| copies(item).numbered(index)))
                .collect(),
        }
    }

    fn placed_instances(&self, index: usize) -> Vec<Instance<'_>> {
        let Some(visuals) = &self.visuals else {
            return Vec::new();
        };
        let mut instances = Vec::new();
        for (serial, placed) in visuals.placed.of(index) {
            let item = self.item_of(placed.item).unwrap_or_default();
            let last_values = visuals.placed.last_values(placed.item);
            let mut overrides = vec![(Property::Age, (self.effect_time() - placed.born).max(0.0))];
            overrides.extend(last_values.into_iter().flatten());
            instances.push(Instance {
                item,
                has_item: item != Item::None || last_values.is_some(),
                seed: ItemSeed::new(self.scene.style.drawings[index].seed, serial),
                is_lasting: false,
                draw: serial,
                count: 0,
                overrides,
                then: &placed.then,
            });
        }
        instances
    }
}
