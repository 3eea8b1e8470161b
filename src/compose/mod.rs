//! Makes a scene in which the bounces of a falling ball play a tune in its own rhythm.

mod course;
mod occupancy;
mod search;
mod settings;
mod writer;

pub use settings::{LEAD_IN, Settings};

use carom_base::error::{Error, Result, short};
use carom_base::random::Seed;
use carom_media::audio::{Note, Tune};

use course::Beat;
use settings::WITHIN;
use writer::Files;

const MAX_SECONDS: f64 = 3600.0;
const MAX_BOUNCES: usize = 50_000;

pub struct Composition {
    pub files: Files,
    pub bounces: usize,
    /// The length of the clip.
    pub seconds: f64,
}

pub fn compose(notes: Vec<Note>, settings: &Settings) -> Result<Composition> {
    /// The last bounce comes at least so many seconds before the end of a clip that is cut.
    const LAST_MOMENT: f64 = 0.05;
    let tune = Tune::new(notes, WITHIN);
    let longest = settings.duration.unwrap_or(f64::INFINITY);
    let heard = tune
        .steps()
        .partition_point(|step| LEAD_IN + step[0].start + LAST_MOMENT <= longest);
    let steps = &tune.steps()[..heard];
    let Some(last) = steps.last() else {
        let first = tune.steps().first().map_or(0.0, |step| step[0].start);
        return Err(
            Error::input("no note falls within `--duration`").hint(format!(
                "the first comes {} s into the clip",
                short(LEAD_IN + first)
            )),
        );
    };
    if last[0].start > MAX_SECONDS || steps.len() > MAX_BOUNCES {
        let message =
            format!("the tune is longer than the limit of an hour and {MAX_BOUNCES} bounces");
        return Err(Error::input(message).hint("take its beginning with `--duration`"));
    }
    let beats: Vec<Beat> = steps.iter().map(|step| beat(step)).collect();
    let end = LEAD_IN + last[0].start + ending(last);
    let course = search::find(&beats, end, Seed::new(settings.seed)).ok_or_else(|| {
        Error::failed("no course was found for this tune").hint("try another `--seed`")
    })?;
    let seconds = end.min(longest);
    Ok(Composition {
        files: writer::files(&course, seconds, settings),
        bounces: beats.len(),
        seconds,
    })
}

fn beat(step: &[Note]) -> Beat {
    Beat {
        time: LEAD_IN + step[0].start,
        pitch: step.iter().map(|note| note.pitch).max().unwrap_or_default(),
    }
}

/// How many seconds the clip goes on after its last bounce, for those notes to ring out.
fn ending(step: &[Note]) -> f64 {
    let longest = step.iter().map(|note| note.length).fold(0.0, f64::max);
    (longest + 0.5).clamp(2.0, 4.0)
}
