//! `[test]`.

use super::limits::MAX_FRAMES;
use super::syntax::{Bounds, Problems, table};

table! {
    TestKeys {
        /// The frames kept as golden pictures; by default the first, middle and last.
        frames: Option<Vec<f64>>, in Bounds::whole(0, MAX_FRAMES - 1);
    }
}

/// They are checked against `length`, if there is one.
pub fn kept_frames(
    keys: &TestKeys,
    length: Option<u32>,
    problems: &mut Problems,
) -> Option<Vec<u32>> {
    let mut frames: Vec<u32> = keys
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
            keys.frames.span,
            format!("the scene has no frame {last}"),
            hint,
        );
    }
    Some(frames)
}
