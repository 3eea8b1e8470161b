//! What the camera, the drawings and the charts see of a world.

use std::sync::Arc;

use carom_base::geom::{Vec2, vec2};
use carom_base::random::ItemSeed;
use carom_model::{
    Axes, Camera, Chart, ChartKind, Copies, Evaluator, Facts, Formula, Item, Property, Shot,
    Subject,
};

use crate::state::State;
use crate::visuals::{ChartHistory, Sparks, TrackPoint};

/// One copy of a drawing.
pub struct Instance<'a> {
    /// Its item, if that is alive.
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
    /// `None` if the scene has no camera.
    pub fn shot(&self) -> Option<Shot> {
        let camera = self.scene.camera.as_ref()?;
        let target = self.target(camera);
        let follower = self
            .visuals
            .as_ref()
            .and_then(|visuals| visuals.follower.as_ref());
        Some(follower.map_or(target, |follower| {
            self.confined(
                camera,
                follower.shot(self.clip() / self.scene.clock.second, target),
            )
        }))
    }

    fn target(&self, camera: &Camera) -> Shot {
        let appearance = self.appearance();
        let number = |formula: &Option<Formula>, default: f64| {
            formula
                .as_ref()
                .and_then(|formula| appearance.number(formula, Item::None))
                .unwrap_or(default)
        };
        let Shot { centre, zoom } = camera.default;
        let centre = vec2(
            number(&camera.position[0], centre.x),
            number(&camera.position[1], centre.y),
        );
        self.confined(
            camera,
            Shot {
                centre,
                zoom: number(&camera.zoom, zoom),
            },
        )
    }

    fn confined(&self, camera: &Camera, shot: Shot) -> Shot {
        if camera.is_confined {
            shot.confined(self.scene.canvas.view, self.scene.canvas.size)
        } else {
            shot
        }
    }

    /// The next time of the clip at which the camera or a chart has to look.
    pub(crate) fn next_look(&self) -> Option<f64> {
        let [camera, charts] = self.next_looks()?;
        Some(camera.min(charts))
    }

    fn next_looks(&self) -> Option<[f64; 2]> {
        let visuals = self.visuals.as_ref()?;
        let clock = self.scene.clock;
        let camera = visuals.follower.as_ref().map_or(f64::INFINITY, |follower| {
            follower.next_step() * clock.second
        });
        let charts = if visuals.charts.is_empty() {
            f64::INFINITY
        } else {
            clock.time(visuals.chart_frame.into())
        };
        Some([camera, charts])
    }

    /// At the time that [`State::next_look`] gave.
    pub(crate) fn look(&mut self) {
        let Some([camera_due, charts_due]) = self.next_looks() else {
            return;
        };
        let scene = Arc::clone(&self.scene);
        let target = scene
            .camera
            .as_ref()
            .filter(|_| camera_due <= charts_due)
            .map(|camera| self.target(camera));
        let values: Vec<Vec<f64>> = scene
            .charts
            .iter()
            .filter(|_| target.is_none())
            .map(|chart| self.chart_values(chart))
            .collect();
        let Some(visuals) = &mut self.visuals else {
            return;
        };
        if let Some((follower, target)) = visuals.follower.as_mut().zip(target) {
            return follower.step(target);
        }
        // A run that is made to find the axes has none yet.
        for (index, &axes) in self.prepass_results.axes.iter().enumerate() {
            visuals.charts[index].add(&scene.charts[index], axes, self.time, &values[index]);
        }
        visuals.chart_frame += 1;
    }

    /// By series; or for a histogram, by item.
    pub(crate) fn chart_values(&self, chart: &Chart) -> Vec<f64> {
        let evaluator = Evaluator::new(self);
        match &chart.kind {
            ChartKind::Line | ChartKind::Area => chart
                .series
                .iter()
                .map(|series| evaluator.value(&series.value, Subject::default()))
                .collect(),
            ChartKind::Histogram(histogram) => self
                .members(histogram.group)
                .into_iter()
                .map(|item| evaluator.value(&chart.series[0].value, Subject::of(item)))
                .collect(),
        }
    }

    /// A histogram's curve at evenly spaced values, both ends included.
    pub fn curve(&self, curve: &Formula, [low, high]: [f64; 2]) -> Vec<Vec2> {
        const PARTS: u32 = 200;
        let evaluator = Evaluator::new(self);
        let point = |part: u32| {
            let value = low + (high - low) * f64::from(part) / f64::from(PARTS);
            vec2(
                value,
                evaluator.value(
                    curve,
                    Subject {
                        then: &[value],
                        draw: part.into(),
                        ..Subject::default()
                    },
                ),
            )
        };
        (0..=PARTS)
            .map(point)
            .filter(|point| point.y.is_finite())
            .collect()
    }

    pub fn chart(&self, index: usize) -> Option<(&ChartHistory, Axes)> {
        Some((
            &self.visuals.as_ref()?.charts[index],
            *self.prepass_results.axes.get(index)?,
        ))
    }

    pub fn sparks(&self) -> Option<&Sparks> {
        self.visuals.as_ref().map(|visuals| &visuals.sparks)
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
            position: self.position_of(item),
            is_jump: false,
        });
        points
    }

    /// The copies of the drawing with this index, in the order in which they are drawn.
    pub fn instances(&self, index: usize) -> Vec<Instance<'_>> {
        let drawing = &self.scene.drawings[index];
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
            let mut overrides = vec![(Property::Age, (self.clip() - placed.born).max(0.0))];
            overrides.extend(last_values.into_iter().flatten());
            instances.push(Instance {
                item,
                has_item: item != Item::None || last_values.is_some(),
                seed: ItemSeed::new(self.scene.drawings[index].seed, serial),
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
