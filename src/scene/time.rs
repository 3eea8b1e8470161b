//! `[time]`.

use super::limits::MAX_FRAMES;
use super::syntax::{Bounds, Problems, keywords, table};
use crate::error::short;
use crate::model::Clock;

keywords!(
    enum Unit {
        Second = "second",
        Frame = "frame",
    }
);

table! {
    TimeKeys {
        /// Frames per second; 50 is the most that a GIF plays faithfully.
        fps: f64, in Bounds::real(0.01, 1000.0), = 50;
        /// Length in seconds, unless `frames` is given.
        duration: f64, in Bounds::POSITIVE, = 5;
        /// Length in frames, instead of `duration`.
        frames: Option<f64>, in Bounds::whole(1, MAX_FRAMES);
        /// The unit of every time, rate, speed and acceleration other than `fps` and `duration`.
        unit: Unit, = "second";
    }
}

pub fn read(keys: &TimeKeys, problems: &mut Problems) -> Clock {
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
    Clock {
        fps,
        frames: frames.clamp(1.0, MAX_FRAMES as f64) as u32,
        second: if *keys.unit == Unit::Frame { fps } else { 1.0 },
    }
}
