//! The names of notes and chords.

use crate::syntax::Problems;
use carom_base::span::Span;

/// The frequencies of the notes in `text`, such as "C4 E4 G4", Hz.
pub fn read_chord(text: &str, span: Span, problems: &mut Problems) -> Option<Vec<f64>> {
    let mut names: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|name| !name.is_empty())
        .collect();
    if names.is_empty() {
        names.push(text);
    }
    names
        .into_iter()
        .map(|name| read_note(name, span, problems))
        .collect()
}

pub fn read_note(name: &str, span: Span, problems: &mut Problems) -> Option<f64> {
    let hint = "write a letter, `#` or `b` if needed, and an octave from 0 to 8, such as \"Eb4\"; a chord is \"C4 E4 G4\"";
    frequency(name).or_else(|| problems.error(span, format!("`{name}` is not a note"), hint))
}

/// Equal temperament with A4 at 440 Hz.
fn frequency(name: &str) -> Option<f64> {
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
