//! Which frames a GIF shows, and for how long.

use std::path::Path;

use carom_base::error::Diagnostic;

use crate::clip::Clip;

/// Players slow down a frame that lasts less than two hundredths of a second.
const MAX_FPS: f64 = 50.0;

/// Whether frame `index` of the clip is shown.
pub fn keeps(clip: &Clip, index: u32) -> bool {
    delay(clip, index) > 0
}

/// How long frame `index` of the clip is shown, in hundredths of a second; 0 if it is left out.
pub fn delay(clip: &Clip, index: u32) -> u32 {
    let hundredths = |index: u32| (100.0 * f64::from(index) / clip.fps).round() as u32;
    if clip.fps <= MAX_FPS {
        return hundredths(index + 1) - hundredths(index);
    }
    // Each fiftieth of a second shows the nearest frame, and the last takes an odd hundredth.
    let total = hundredths(clip.frames).max(2);
    let slot = (f64::from(index) * MAX_FPS / clip.fps).round() as u32;
    let is_nearest = (f64::from(slot) * clip.fps / MAX_FPS).round() as u32 == index;
    let slots = total / 2;
    if !is_nearest || slot >= slots {
        0
    } else if slot + 1 == slots {
        2 + total % 2
    } else {
        2
    }
}

/// Says that the file `name` drops frames, if it does.
pub fn warning(clip: &Clip, name: &Path) -> Option<Diagnostic> {
    (clip.fps > MAX_FPS).then(|| {
        let message = format!(
            "a GIF plays at most 50 frames a second, so `{}` drops some of the {}",
            name.display(),
            clip.fps
        );
        Diagnostic::warning(message).hint("its length is kept; use `fps = 50`, or video")
    })
}
