//! The names of notes and chords.

use crate::syntax::Problems;
use carom_base::span::Span;
use carom_media::audio::frequency_of;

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

/// The frequency of the note in a name such as `piano/C4.wav`, `Grand_Fs2_loud.flac`, `D#1v4.mp3` or `060.wav`.
pub fn note_in_file_name(path: &str, span: Span, problems: &mut Problems) -> Option<f64> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let letters: Vec<char> = stem.chars().collect();
    let note_at = |start: usize| {
        let starts_word = start.checked_sub(1).is_none_or(|before| {
            !letters[before].is_alphabetic()
                || letters[before].is_lowercase() && letters[start].is_uppercase()
        });
        [2, 3]
            .into_iter()
            .filter(|_| starts_word)
            .find_map(|length| {
                // `s` stands for a sharp, since `#` has a meaning in a URL.
                let name =
                    String::from_iter(letters.get(start..start + length)?).replace(['s', 'S'], "#");
                frequency(&name).filter(|_| {
                    !letters
                        .get(start + length)
                        .is_some_and(char::is_ascii_digit)
                })
            })
    };
    let mut found: Vec<f64> = (0..letters.len()).filter_map(note_at).collect();
    if found.is_empty() {
        // A number with a unit after it, as in `90bpm`, is no note.
        let numbers = stem
            .split(|letter: char| !letter.is_alphanumeric())
            .filter_map(|word| word.trim_start_matches(char::is_alphabetic).parse().ok());
        found.extend(
            numbers
                .filter(|pitch| (21..=108).contains(pitch))
                .map(frequency_of),
        );
    }
    found.dedup();
    let fault = match found[..] {
        [only] => return Some(only),
        [] => "no note",
        _ => "more than one note",
    };
    let hint = "`files` is a pattern such as \"piano/*.wav\". Rename each recording to have just one note, as `C4.wav` and `piano-Fs2.wav` do, or its MIDI number from 21 to 108";
    problems.error(
        span,
        format!("the name of `{path}` has {fault} in it"),
        hint,
    )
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
