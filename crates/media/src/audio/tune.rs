//! Notes in time.

/// A note of a tune.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// Seconds.
    pub start: f64,
    pub length: f64,
    /// In semitones, as MIDI numbers them: 60 is C4.
    pub pitch: i32,
    /// From 0 to 1.
    pub strength: f64,
}

#[derive(Clone, Debug)]
pub struct Tune {
    /// In order of time. None is empty.
    steps: Vec<Vec<Note>>,
}

impl Tune {
    /// A step is a note, and those that start `within` so many seconds of it.
    pub fn new(mut notes: Vec<Note>, within: f64) -> Tune {
        /// So that rounding does not decide about a note that is just `within` after the first.
        const ALLOWANCE: f64 = 1e-9;
        notes.sort_by(|a, b| a.start.total_cmp(&b.start).then(a.pitch.cmp(&b.pitch)));
        let mut steps: Vec<Vec<Note>> = Vec::new();
        for note in notes {
            match steps.last_mut() {
                Some(step) if note.start - step[0].start <= within + ALLOWANCE => step.push(note),
                _ => steps.push(vec![note]),
            }
        }
        Tune { steps }
    }

    pub fn steps(&self) -> &[Vec<Note>] {
        &self.steps
    }
}

/// Equal temperament with A4 at 440 Hz.
pub fn frequency_of(pitch: i32) -> f64 {
    440.0 * libm::exp2(f64::from(pitch - 69) / 12.0)
}
