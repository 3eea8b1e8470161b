//! The lines along which items have come.

use std::collections::{BTreeMap, VecDeque};

use carom_base::geom::Vec2;
use carom_model::{Copies, DrawnShape, Group, Live, Scene, TableId, Vary};

use crate::timers::ItemId;

/// For each item.
const MAX_POINTS: usize = 100_000;

#[derive(Clone, Copy)]
pub struct TrackPoint {
    pub time: f64,
    pub position: Vec2,
    /// The item was put there by a rule, so no line leads to it.
    pub is_jump: bool,
}

#[derive(Clone, Default)]
pub struct Tracks {
    /// The groups whose members are followed.
    pub groups: Vec<Group>,
    /// How far back any drawing can ask.
    length: f64,
    points: BTreeMap<ItemId, VecDeque<TrackPoint>>,
    /// When a rule last moved each item.
    moves: BTreeMap<ItemId, f64>,
}

impl Tracks {
    /// Between bounces, a point is taken this often in a simulated second.
    pub const RATE: f64 = 120.0;

    pub fn point_count(&self) -> usize {
        self.points.values().map(VecDeque::len).sum()
    }

    pub fn new(scene: &Scene) -> Tracks {
        let mut tracks = Tracks::default();
        for drawing in &scene.style.drawings {
            if let (DrawnShape::Track { length }, Copies::Members(group)) =
                (&drawing.shape, drawing.copies)
            {
                tracks.groups.push(group);
                let length = if let Some(Live::AtBirth(Vary::Fixed(length))) = length {
                    *length
                } else {
                    f64::INFINITY
                };
                tracks.length = tracks.length.max(length);
            }
        }
        tracks
    }

    pub fn follows(&self, table: TableId) -> bool {
        self.groups
            .iter()
            .any(|group| group.map_or(table.is_bodies(), |group| group == table))
    }

    pub fn add(&mut self, item: ItemId, point: TrackPoint) {
        let points = self.points.entry(item).or_default();
        if points.back().is_some_and(|last| point.time < last.time) {
            return;
        }
        if points.len() > 1
            && is_on_the_way(points[points.len() - 2], points[points.len() - 1], point)
        {
            points.pop_back();
        }
        points.push_back(point);
        // A point may be a step of the solver ahead of the present, so a little more is kept.
        while points.len() > MAX_POINTS
            || points
                .get(3)
                .is_some_and(|kept| kept.time < point.time - self.length)
        {
            points.pop_front();
        }
    }

    /// Notes that a rule moves an item at `time`, and returns how long ago it last did.
    pub fn note_move(&mut self, item: ItemId, time: f64) -> Option<f64> {
        self.points.get(&item)?;
        self.moves.insert(item, time).map(|before| time - before)
    }

    pub fn forget(&mut self, item: ItemId) {
        self.moves.remove(&item);
        self.points.remove(&item);
    }

    /// In order of time.
    pub fn of(&self, item: ItemId) -> impl Iterator<Item = TrackPoint> {
        self.points.get(&item).into_iter().flatten().copied()
    }
}

/// Whether steady motion from `first` to `last` passes through `middle`.
fn is_on_the_way(first: TrackPoint, middle: TrackPoint, last: TrackPoint) -> bool {
    let share = (middle.time - first.time) / (last.time - first.time);
    let expected = first.position + (last.position - first.position) * share;
    !middle.is_jump && !last.is_jump && (middle.position - expected).length() < 1e-7
}
