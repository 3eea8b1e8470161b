//! The tables that a scene has one of: `[canvas]`, `[time]`, `[walls]` and `[test]`.

use super::arena::Surface;
use super::solver::Needs;
use super::source::Problems;
use super::tables::{CanvasTable, MAX_FRAMES, TestTable, TimeTable, Unit, WallsTable};
use super::value::short;
use super::{Canvas, Clock, Outline};
use crate::geom::vec2;

pub fn canvas(table: &CanvasTable, scale: Option<f64>, problems: &mut Problems) -> Canvas {
    let clear = *table.clear;
    let shutter = *table.shutter;
    if clear > 0.0 && clear < 0.001 {
        problems.reject(
            table.clear.span,
            format!("`clear` cannot be {clear}"),
            "use 0, or a number from 0.001 to 1",
        );
    }
    let mut samples = if shutter > 0.0 && !table.samples.is_written() {
        8
    } else {
        *table.samples as u32
    };
    if samples > 1 && shutter == 0.0 && clear == 1.0 {
        problems.idle(
            table.samples.span,
            "samples",
            "there is no trail to smooth: lower `clear`, or add a `shutter`",
        );
        samples = 1;
    } else if samples == 1 && shutter > 0.0 {
        problems.idle(
            table.shutter.span,
            "shutter",
            "one sample cannot blur: raise `samples`",
        );
    }
    let border = table.border.as_ref().map(|border| Outline {
        color: *border.color,
        width: *border.width as f32,
    });
    let size = vec2(*table.width, *table.height);
    let canvas = Canvas {
        size,
        background: *table.background,
        clear,
        border,
        samples,
        shutter,
    };
    if let Some(Err(error)) = scale.map(|scale| canvas.picture_size(scale)) {
        let found = &error.diagnostics()[0];
        let longer = if size.x >= size.y {
            &table.width
        } else {
            &table.height
        };
        problems.reject(longer.span, &found.message, &found.hint);
    }
    canvas
}

pub fn clock(table: &TimeTable, problems: &mut Problems) -> Clock {
    let fps = *table.fps;
    let frames = table.frames.unwrap_or((*table.duration * fps).round());
    let span = table.duration.span.or(table.fps.span);
    if table.frames.is_written() && table.duration.is_written() {
        problems.reject(
            table.frames.span,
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
        second: if *table.unit == Unit::Frame { fps } else { 1.0 },
    }
}

pub fn walls(all: &WallsTable, needs: &mut Needs, problems: &mut Problems) -> [Option<Surface>; 4] {
    const OPEN: &str = "nothing bounces off an open wall";
    let walls = [&all.left, &all.right, &all.top, &all.bottom].map(|side| {
        if **side.open.or_else(&all.open) {
            for (key, name) in [
                (&side.restitution, "restitution"),
                (&side.slip, "slip"),
                (&side.friction, "friction"),
            ] {
                problems.idle(key.span, name, OPEN);
            }
            return None;
        }
        let slip = side.slip.or_else(&all.slip);
        let friction = side.friction.or_else(&all.friction);
        let restitution = **side.restitution.or_else(&all.restitution);
        needs.slip.note(**slip < 1.0, slip.span);
        needs.friction.note(**friction > 0.0, friction.span);
        needs.loses_energy |= restitution < 1.0;
        Some(Surface {
            restitution,
            slip: **slip,
            friction: **friction,
        })
    });
    if walls == [None; 4] {
        for (key, name) in [
            (&all.restitution, "restitution"),
            (&all.slip, "slip"),
            (&all.friction, "friction"),
        ] {
            problems.idle(key.span, name, OPEN);
        }
    }
    walls
}

/// They are checked against `length`, if there is one.
pub fn kept_frames(
    table: &TestTable,
    length: Option<u32>,
    problems: &mut Problems,
) -> Option<Vec<u32>> {
    let mut frames: Vec<u32> = table
        .frames
        .as_ref()?
        .iter()
        .map(|&frame| frame as u32)
        .collect();
    frames.sort_unstable();
    frames.dedup();
    if let Some((last, length)) = frames
        .last()
        .zip(length)
        .filter(|&(&last, length)| last >= length)
    {
        let hint = format!("frames count from 0, and the last is {}", length - 1);
        problems.reject(
            table.frames.span,
            format!("the scene has no frame {last}"),
            hint,
        );
    }
    Some(frames)
}
