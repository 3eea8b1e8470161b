//! The sound that a report plays of a failure.

use std::io::Cursor;

use carom_base::error::{Error, Result};
use carom_encode::WavEncoder;
use carom_media::audio::SAMPLE_RATE;
use carom_play::hashing::Hashing;
use carom_play::{FrameSource, Listener, Lossy};

use super::comparison::Comparison;
use super::outcome::Excerpt;
use super::tested::TestedScene;

/// How much is played before the first frame that differs, and from it on.
const SECONDS_BEFORE: f64 = 1.0;
const SECONDS_AFTER: f64 = 3.0;

/// `accepted` is the golden's own scene, if that can be played again. A golden keeps no samples.
pub fn excerpts(comparison: &Comparison, accepted: Option<&TestedScene>) -> Result<Vec<Excerpt>> {
    let first = comparison.first_difference;
    // Once the motion differs, the sound is bound to.
    let is_own = |&frame: &u32| first.motion.is_none_or(|moved| frame < moved);
    let Some(frame) = first.sound.filter(is_own) else {
        return Ok(Vec::new());
    };
    let mut excerpts = Vec::new();
    if let Some(accepted) = accepted {
        excerpts.push(excerpt(
            "expected",
            accepted.frames(Hashing::CURRENT)?,
            frame,
        )?);
    }
    excerpts.push(excerpt("actual", comparison.source, frame)?);
    Ok(excerpts)
}

fn excerpt(role: &'static str, source: FrameSource, frame: u32) -> Result<Excerpt> {
    let fps = source.scene.clock.fps;
    let length = source.length;
    let start = frame.saturating_sub((SECONDS_BEFORE * fps) as u32);
    let end = length.min(frame + (SECONDS_AFTER * fps).ceil() as u32);
    let failed = |cause: std::io::Error| Error::failed(format!("cannot encode the sound: {cause}"));
    let mut wav = Cursor::new(Vec::new());
    let mut encoder = WavEncoder::new(&mut wav, SAMPLE_RATE).map_err(failed)?;
    let write = &mut |samples: &[i16]| encoder.write(samples).map_err(failed);
    source.listen(Listener {
        frames: start..end,
        lossy: Lossy::Decoded,
        write,
    })?;
    encoder.finish().map_err(failed)?;
    Ok(Excerpt {
        role,
        start: f64::from(start) / fps,
        wav: wav.into_inner(),
    })
}
