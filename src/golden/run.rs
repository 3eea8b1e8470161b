//! Runs a scene, hashes every frame, and holds it to its `expect` and `always`.

use carom_base::error::{Diagnostic, Result};
use carom_base::formula::is_true;
use carom_base::pixels::Frame;
use carom_model::Check;
use carom_sim::{Answer, Record, State, World};

use super::sound::SoundHashes;
use super::stored::hashes::Hashes;
use super::stored::manifest::Hashing;
use crate::pipeline::FrameSource;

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
    let length = source.prepass.frames;
    let checks = &source.scene.inspection.test.checks;
    let mut sound = SoundHashes::new(source.scene, length).filter(|_| hashing.includes_sound);
    let mut world = source.world(Record {
        cues: sound.is_some(),
        ..Record::default()
    });
    let mut failures = vec![None; checks.len()];
    // No frame is skipped, so this is called once for each, and for those that lead into the first.
    let observe = |world: &mut World| {
        let frame = world.state().frame() as u32;
        let is_shown = world.state().frame() >= 0.0;
        for (check, failure) in checks.iter().zip(&mut failures).filter(|_| is_shown) {
            if failure.is_none() && (check.is_always || frame + 1 == length) {
                *failure = failure_of(check, world.state(), frame);
            }
        }

        if let Some(sound) = &mut sound {
            sound.listen(world)?;
        }
        Ok((hashing.motion)(world.state()))
    };
    let mut hashes = Vec::new();
    source.stream(&mut world, 0..length, observe, |frames, motions| {
        let hash = |(frame, motion): (&Frame, u64)| Hashes {
            pixels: frame.hash(),
            motion,
            sound: 0,
        };
        hashes.par_extend(frames.par_iter().zip(motions).map(hash));
        frames.iter().for_each(&mut visit);
        Ok(())
    })?;
    if let Some(sound) = sound {
        for (hashes, sound) in hashes.iter_mut().zip(sound.finish(&mut world)?) {
            hashes.sound = sound;
        }
    }
    Ok(Run {
        hashes,
        failed_checks: failures.into_iter().flatten().collect(),
        warnings: world.warnings(),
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
