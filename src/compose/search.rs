//! Places a platform wherever the ball is on a beat, and backs up when there is no room for one.

use carom_base::geom::{Vec2, vec2};
use carom_base::random::Seed;

use super::course::{BALL_RADIUS, Beat, Bounce, Course, Flight, Platform, THICKNESS};
use super::occupancy::Occupancy;

/// How many random bounces are weighed for each beat.
const CANDIDATES: u64 = 64;
/// How often the search may back up without getting any further.
const MAX_SETBACKS: u64 = 20_000;
/// The speeds at which the ball may land, and the one that looks best, px/s.
const LANDING_SPEEDS: std::ops::Range<f64> = 450.0..2000.0;
const BEST_SPEED: f64 = 950.0;
/// The least speed at which it meets and leaves a platform, across that, px/s.
const LEAST_IMPACT: f64 = 160.0;

/// `end` is the time at which the last flight ends.
pub fn find(beats: &[Beat], end: f64, seed: Seed) -> Option<Course> {
    let lead_in = Flight::new(0.0, beats.first()?.time, Vec2::ZERO, vec2(220.0, -550.0));
    let mut course = Course {
        lead_in,
        bounces: Vec::new(),
    };
    let mut occupancy = Occupancy::default();
    occupancy.add_flight(&lead_in);
    let mut furthest = 0;
    let mut setbacks = 0;
    let mut attempt = 0;
    while let Some(&beat) = beats.get(course.bounces.len()) {
        attempt += 1;
        let seed = seed.nth(attempt);
        let next_time = beats
            .get(course.bounces.len() + 1)
            .map_or(end, |next| next.time);
        let ranked = candidates(&course, beat, next_time, seed, setbacks);
        if let Some(bounce) = ranked
            .into_iter()
            .find(|bounce| occupancy.has_room_for(bounce))
        {
            occupancy.add(&bounce);
            course.bounces.push(bounce);
            if course.bounces.len() > furthest {
                furthest = course.bounces.len();
                setbacks = 0;
            }
            continue;
        }
        setbacks += 1;
        if setbacks > MAX_SETBACKS {
            return None;
        }
        // The longer it is stuck, the further back the cause may lie.
        let depth = 1 + seed.named("depth").below(1 + setbacks.isqrt()) as usize;
        let kept = course.bounces.len().saturating_sub(depth);
        for bounce in course.bounces.drain(kept..).rev() {
            occupancy.remove(&bounce);
        }
    }
    Some(course)
}

/// The best first. After `setbacks`, chance has more of a say.
fn candidates(
    course: &Course,
    beat: Beat,
    next_time: f64,
    seed: Seed,
    setbacks: u64,
) -> Vec<Bounce> {
    /// The ball is drawn toward the middle of so many of the last platforms, so that it goes from side to side.
    const RECENT: usize = 8;
    let incoming = course
        .bounces
        .last()
        .map_or(course.lead_in, |last| last.flight);
    let recent = &course.bounces[course.bounces.len().saturating_sub(RECENT)..];
    let middle = recent
        .iter()
        .map(|bounce| bounce.flight.position.x)
        .sum::<f64>()
        / recent.len().max(1) as f64;
    let chance = 1.0 + setbacks.min(6) as f64;
    let weighed = |index: u64| {
        let seed = seed.nth(index);
        let bounce = random_bounce(&incoming, beat, next_time, seed)?;
        Some((
            cost(&bounce, middle) + chance * seed.nth(2).fraction(),
            bounce,
        ))
    };
    let mut candidates: Vec<(f64, Bounce)> = (0..CANDIDATES).filter_map(weighed).collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates.into_iter().map(|(_, bounce)| bounce).collect()
}

/// A true bounce off a platform at a random tilt. `None` if it would be too soft, or end too slow or too fast.
fn random_bounce(incoming: &Flight, beat: Beat, next_time: f64, seed: Seed) -> Option<Bounce> {
    /// From meeting the ball head on, degrees.
    const MAX_TILT: f64 = 75.0;
    let position = incoming.last_position();
    let velocity = incoming.last_velocity();
    let tilt = MAX_TILT * (2.0 * seed.nth(0).fraction() - 1.0);
    let normal = (-velocity).direction().rotate(Vec2::from_degrees(tilt));
    let restitution = (0.3 + 0.9 * seed.nth(1).fraction()).min(1.0);
    let impact = -velocity.dot(normal);
    let flight = Flight::new(
        beat.time,
        next_time,
        position,
        velocity + normal * ((1.0 + restitution) * impact),
    );
    if restitution * impact < LEAST_IMPACT
        || !LANDING_SPEEDS.contains(&flight.last_velocity().length())
    {
        return None;
    }
    // Quick notes get short platforms, since those lie close together.
    let shortest_flight = (incoming.end - incoming.start).min(next_time - beat.time);
    let platform = Platform {
        beat,
        centre: position - normal * (BALL_RADIUS + THICKNESS / 2.0),
        normal,
        length: (THICKNESS + 350.0 * shortest_flight).min(150.0),
        restitution,
    };
    Some(Bounce { platform, flight })
}

/// Lower is better: a lively bounce off the top of a platform, which ends at a good speed, lower down and near `middle`.
fn cost(bounce: &Bounce, middle: f64) -> f64 {
    let Bounce { platform, flight } = bounce;
    let squared = |value: f64| value * value;
    let landing = flight.last_position();
    let seconds = flight.end - flight.start;
    // A long flight cannot help going far.
    let leeway = seconds.max(1.0);
    let fall = (landing.y - flight.position.y) / seconds;
    // In a quick run the ball must keep falling fast, to get clear of the platforms behind it.
    let least_fall = (45.0 / seconds).max(200.0);
    squared((platform.restitution - 0.85) / 0.3)
        + squared(platform.normal.y.max(-0.3) + 0.3) * 4.0
        + squared((flight.last_velocity().length() - BEST_SPEED) / 350.0)
        + squared((landing.x - middle) / (350.0 * leeway))
        + squared((fall - least_fall).min(0.0) / 250.0)
}
