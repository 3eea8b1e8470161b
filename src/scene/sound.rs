//! A rule's `play`: notes and recordings.

use super::context::Context;
use super::syntax::{Key, OneOr, Span};
use crate::model::Sound;

/// Indexes into the scene's sounds.
pub fn read(
    key: &Key<Option<OneOr<String, Vec<String>>>>,
    context: &mut Context,
) -> Option<Vec<usize>> {
    let names = key.as_ref()?.all();
    Some(
        names
            .iter()
            .filter_map(|name| read_one(name, key.span, context))
            .collect(),
    )
}

fn read_one(name: &str, span: Span, context: &mut Context) -> Option<usize> {
    let sound = if let Some(frequency) = note_frequency(name) {
        Sound::Note(frequency)
    } else if name.contains(['.', '/']) {
        Sound::Recording(context.assets.sound(name, span, context.problems)?)
    } else {
        let hint = "write a letter, `#` or `b` if needed, and an octave from 0 to 8, such as \"Eb4\"; or a .wav file";
        return context
            .problems
            .error(span, format!("`{name}` is not a note"), hint);
    };
    if let Some(index) = context
        .parts
        .sounds
        .iter()
        .position(|known| *known == sound)
    {
        return Some(index);
    }
    context.parts.sounds.push(sound);
    Some(context.parts.sounds.len() - 1)
}

/// Equal temperament with A4 at 440 Hz.
fn note_frequency(name: &str) -> Option<f64> {
    let (letter, accidental, octave) =
        match name.trim().to_lowercase().chars().collect::<Vec<_>>()[..] {
            [letter, octave] => (letter, 0.0, octave),
            [letter, '#' | '♯', octave] => (letter, 1.0, octave),
            [letter, 'b' | '♭', octave] => (letter, -1.0, octave),
            _ => return None,
        };
    let semitone = "c.d.ef.g.a.b".find(letter).filter(|_| letter != '.')? as f64 + accidental;
    Some(440.0 * libm::exp2(f64::from(octave.to_digit(9)?) - 4.0 + (semitone - 9.0) / 12.0))
}
