//! Runs a scene, hashes every frame, and holds it to its `expect` and `always`.

use carom_base::error::{Diagnostic, Result};
use carom_base::formula::is_true;
use carom_base::pixels::Frame;
use carom_model::Check;
use carom_sim::{Answer, Record, State};

use super::hashes::{Hashes, Hashing};
use super::sound::SoundHashes;
use crate::frame_source::{FrameSource, Listener};
use crate::soundtrack::Lossy;

use rayon::prelude::*;

pub struct Run {
    pub hashes: Vec<Hashes>,
    /// For each formula that does not hold: where it first fails.
    pub failed_checks: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `visit` sees every frame.
pub fn run(
    source: FrameSource,
    hashing: Hashing,
    mut visit: impl FnMut(&Frame) + Send,
) -> Result<Run> {
    let length = source.length;
    let checks = &source.scene.inspection.test.checks;
    let mut failures = vec![None; checks.len()];
    let mut check = |state: &State| {
        let frame = state.frame() as u32;
        for (check, failure) in checks
            .iter()
            .zip(&mut failures)
            .filter(|_| state.frame() >= 0.0)
        {
            if failure.is_none() && (check.is_always || frame + 1 == length) {
                *failure = failure_of(check, state, frame);
            }
        }
    };
    // The formulas of a film are its own, and not those of a shot.
    if source.scene.is_film() {
        let mut world = source.animation.prepass()?.world(Record::default());
        for frame in 0..length {
            world.advance_to_frame(frame)?;
            check(world.state());
        }
    }
    // No frame is skipped, so this is called once for each, and for those that lead into the first.
    let observe = |state: &State| {
        if !source.scene.is_film() {
            check(state);
        }
        (hashing.motion)(state)
    };
    let mut sound = SoundHashes::new(source.scene.clock.fps);
    let write = &mut |samples: &[i16]| sound.add(samples);
    let listener = (hashing.includes_sound && source.scene.has_sound()).then_some(Listener {
        frames: 0..length,
        lossy: Lossy::Noise,
        write,
    });
    let mut hashes = Vec::new();
    let warnings = source.play(
        &Vec::from_iter(0..length),
        listener,
        observe,
        |frames, motions| {
            let hash = |(frame, motion): (&Frame, u64)| Hashes {
                pixels: frame.hash(),
                motion,
                sound: 0,
            };
            hashes.par_extend(frames.par_iter().zip(motions).map(hash));
            frames.iter().for_each(&mut visit);
            Ok(())
        },
    )?;
    for (hashes, sound) in hashes.iter_mut().zip(sound.hashes) {
        hashes.sound = sound;
    }
    Ok(Run {
        hashes,
        failed_checks: failures.into_iter().flatten().collect(),
        warnings,
    })
}

/// `None` if it holds.
fn failure_of(check: &Check, state: &State, frame: u32) -> Option<String> {
    let holds = |formula| matches!(state.answer(formula), Answer::Number(value) if is_true(value));
    let claim = check.claims.iter().find(|claim| !holds(&claim.formula))?;
    let values = match &claim.sides {
        Some([left, right]) => format!(
            "the left side is {} and the right side {}",
            state.answer(left),
            state.answer(right)
        ),
        None => format!("it gives {}", state.answer(&claim.formula)),
    };
    let key = if check.is_always { "always" } else { "expect" };
    Some(format!(
        "{key} `{}` fails at frame {frame}: {values}",
        check.text
    ))
}
