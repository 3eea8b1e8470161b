//! `[time]`.

use carom_base::error::short;
use carom_model::{Bounds, Clock, Dimension, Pacing, Units};

use crate::keys::MAX_FRAMES;
use crate::syntax::{Planned, Problems, keywords, table};

keywords!(
    enum Unit {
        Second = "second",
        Frame = "frame",
    }
);

table! {
    TimeKeys {
        /// Frames per second, which may be fractional. 50 is the most that a GIF plays.
        fps: f64, in Bounds::real(0.01, 1000.0), = 50;
        /// The length in seconds. The clip has round(`duration` × `fps`) frames.
        duration: f64, in Bounds::POSITIVE, = 5;
        /// The length in frames, in place of `duration`.
        frames: Option<f64>, in Bounds::whole(1, MAX_FRAMES);
        /// The unit of every time, rate, speed and acceleration but `fps` and `duration`. `"frame"` lets you copy the
        /// numbers of a `requestAnimationFrame` demo.
        unit: Unit, = "second";
        /// The simulated time of frame 0. That frame has the trails that lead into it, so a loop has no seam.
        start: f64, of Dimension::TIME, in Bounds::NOT_NEGATIVE, = 0;
        /// [Slow motion](camera.md#the-clips-clock): simulated time to clip time, from 0.001 to 1,000. It is a number, or
        /// [keyframes](formulas.md#keyframes) over simulated time.
        speed: Planned, in Pacing::SPEEDS, = 1;
    }
}

pub fn read(keys: &TimeKeys, units: &Units, problems: &mut Problems) -> (Clock, Pacing) {
    if units.are_written && *keys.unit == Unit::Frame {
        problems.reject(
            keys.unit.span,
            "a scene with [units] counts time in seconds",
            "remove `unit`; `units.time` says how many seconds pass in one of the clip",
        );
    }
    let fps = *keys.fps;
    let frames = keys.frames.unwrap_or((*keys.duration * fps).round());
    let span = keys.duration.span.or(keys.fps.span);
    if keys.frames.is_written() && keys.duration.is_written() {
        problems.reject(
            keys.frames.span,
            "`frames` and `duration` cannot both be given",
            "remove one of them",
        );
    } else if frames > MAX_FRAMES as f64 {
        problems.reject(
            span,
            format!("the scene would have {} frames", short(frames)),
            format!("the limit is {MAX_FRAMES}"),
        );
    } else if frames < 1.0 {
        problems.reject(
            span,
            "the scene would have no frames",
            "raise `duration` or `fps`",
        );
    }
    let mut clock = Clock {
        fps,
        frames: frames.clamp(1.0, MAX_FRAMES as f64) as u32,
        second: if *keys.unit == Unit::Frame { fps } else { 1.0 },
        last: 0.0,
        end: 0.0,
    };
    let length = clock.time(clock.frames.into());
    let pacing = read_pacing(keys, length, problems).unwrap_or(Pacing::steady(0.0, 1.0));
    if -pacing.clip_at(0.0) > clock.time(MAX_FRAMES as f64) {
        problems.reject(
            keys.start.span,
            "`start` is too late",
            format!("the limit is {MAX_FRAMES} frames before the first"),
        );
    }
    clock.last = pacing.time_at(clock.time((clock.frames - 1).into()));
    clock.end = pacing.time_at(length);
    (clock, pacing)
}

fn read_pacing(keys: &TimeKeys, length: f64, problems: &mut Problems) -> Option<Pacing> {
    let speed = &keys.speed.0;
    if speed.is_fixed() {
        return Some(Pacing::steady(*keys.start, speed.at(0.0)));
    }
    Pacing::varied(*keys.start, speed, length).or_else(|| {
        problems.error(
            keys.speed.span,
            "`speed` changes too often",
            "use fewer keys, or a longer round",
        )
    })
}
