//! Where the ball has been and the platforms are, in a grid, so that each new one is tested only against those near it.

use std::collections::HashMap;

use carom_base::geom::Vec2;

use super::course::{BALL_RADIUS, Bounce, Flight, Platform, THICKNESS};

/// The side of a cell, px.
const CELL: f64 = 128.0;
/// Between the samples of a flight, px.
const SPACING: f64 = 3.0;
/// The ball passes platforms, and those stand, at least so far apart, px.
const CLEARANCE: f64 = 8.0;
/// Before and after its own hit, the ball's distance from a platform grows at least so fast, px/s.
const PARTING_SPEED: f64 = 60.0;

type Place = (i64, i64);

#[derive(Default)]
struct Cell {
    /// The times and positions of the ball in it.
    samples: Vec<(f64, Vec2)>,
    /// The platforms that a ball in this cell could come near.
    platforms: Vec<Platform>,
}

#[derive(Default)]
pub struct Occupancy {
    cells: HashMap<Place, Cell>,
}

fn place_of(point: Vec2) -> Place {
    (
        (point.x / CELL).floor() as i64,
        (point.y / CELL).floor() as i64,
    )
}

fn places_near(platform: &Platform) -> impl Iterator<Item = Place> + use<> {
    let [start, end] = platform.axis();
    let reach = Vec2::splat(THICKNESS / 2.0 + BALL_RADIUS + CLEARANCE);
    let (left, top) = place_of(start.min(end) - reach);
    let (right, bottom) = place_of(start.max(end) + reach);
    (left..=right).flat_map(move |column| (top..=bottom).map(move |row| (column, row)))
}

fn ball_clears(platform: &Platform, (time, position): (f64, Vec2)) -> bool {
    const ROUNDING: f64 = 1e-6;
    let needed = CLEARANCE.min(PARTING_SPEED * (time - platform.beat.time).abs());
    platform.distance(position) - BALL_RADIUS >= needed - ROUNDING
}

fn stand_apart(a: &Platform, b: &Platform) -> bool {
    const POINTS: u32 = 8;
    let [start, end] = a.axis();
    let mut points =
        (0..=POINTS).map(|index| start + (end - start) * (f64::from(index) / f64::from(POINTS)));
    points.all(|point| b.distance(point) >= THICKNESS / 2.0 + CLEARANCE)
}

impl Occupancy {
    /// Whether its platform is out of the way of all that came before, and its flight meets no platform.
    pub fn has_room_for(&self, bounce: &Bounce) -> bool {
        let Bounce { platform, flight } = bounce;
        let is_free = |cell: &Cell| {
            cell.platforms
                .iter()
                .all(|other| stand_apart(platform, other))
                && cell
                    .samples
                    .iter()
                    .all(|&sample| ball_clears(platform, sample))
        };
        let meets_nothing = |sample: (f64, Vec2)| {
            let near = self
                .cells
                .get(&place_of(sample.1))
                .into_iter()
                .flat_map(|cell| &cell.platforms);
            near.chain([platform])
                .all(|platform| ball_clears(platform, sample))
        };
        places_near(platform)
            .filter_map(|place| self.cells.get(&place))
            .all(is_free)
            && flight.samples(SPACING).all(meets_nothing)
    }

    pub fn add_flight(&mut self, flight: &Flight) {
        for sample in flight.samples(SPACING) {
            self.cells
                .entry(place_of(sample.1))
                .or_default()
                .samples
                .push(sample);
        }
    }

    pub fn add(&mut self, bounce: &Bounce) {
        self.add_flight(&bounce.flight);
        for place in places_near(&bounce.platform) {
            self.cells
                .entry(place)
                .or_default()
                .platforms
                .push(bounce.platform);
        }
    }

    /// It must be the last that was added.
    pub fn remove(&mut self, bounce: &Bounce) {
        for (_, position) in bounce.flight.samples(SPACING) {
            self.cells
                .entry(place_of(position))
                .or_default()
                .samples
                .pop();
        }
        for place in places_near(&bounce.platform) {
            self.cells.entry(place).or_default().platforms.pop();
        }
    }
}
