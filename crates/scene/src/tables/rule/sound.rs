//! A rule's `play` and `instrument`.

use carom_base::formula::Type;
use carom_media::audio::{Effect, Synth, Tune};
use carom_model::{Bounds, Formula, Instrument, Music, RecordedNote, Sound};

use super::notes::{note_in_file_name, read_chord, read_note};
use crate::compile::Scope;
use crate::keys::Context;
use crate::syntax::{Key, OneOr, PlainOr, Unchecked, keywords, table};
use carom_base::span::Span;

keywords!(Synth { Mallet = "mallet", Keys = "keys", Pluck = "pluck", Bell = "bell", Sine = "sine", Click = "click" });

table! {
    /// A MIDI file, notes that a formula picks, or slices of a recording.
    MusicKeys {
        /// A MIDI file. Each firing plays its next note, round and round.
        midi: Option<String>;
        /// One of the tracks that have notes, from 1. Name one that is not there, and the message lists them. Default: all,
        /// without the drums.
        track: Option<f64>, in Bounds::whole(1, 65_535);
        /// Raises every note by this many semitones.
        transpose: f64, in Bounds { min: -127.0, max: 127.0, whole: true }, = 0;
        /// Notes that start within so many seconds of the next are played with it, each at its own offset.
        within: f64, in Bounds::NOT_NEGATIVE, = 0.03;
        /// Notes, chords, effects or recordings for `by` to pick from.
        notes: Option<Vec<String>>;
        /// A formula, from 0 for the first of `notes` to 1 for the last.
        by: Option<Unchecked>, in Bounds::FINITE;
        /// A recording.
        file: Option<String>;
        /// Each firing plays so many more seconds of the recording; without it, all of it.
        slice: Option<f64>, in Bounds::real(0.01, 3600.0);
    }
}

table! {
    /// Recordings that are played at the pitch of each note.
    SampledKeys {
        /// Recordings of single notes, each with its note in its name: a pattern such as `"piano/*.wav"`, or a list.
        files: Option<OneOr<String, Vec<String>>>;
        /// In place of `files`: one recording.
        file: Option<String>;
        /// The note that `file` has.
        note: String, = "C4";
    }
}

pub type PlayValue = PlainOr<OneOr<String, Vec<String>>, MusicKeys>;
pub type InstrumentValue = PlainOr<Synth, SampledKeys>;

pub fn read_music(
    key: &Key<Option<PlayValue>>,
    scope: &Scope,
    context: &mut Context,
) -> Option<Music> {
    let keys = match key.as_ref()? {
        PlainOr::Plain(names) => return read_sounds(names.all(), key.span, None, context),
        PlainOr::Table(keys) => keys,
    };
    let problems = &mut *context.problems;
    let sources = [
        keys.midi.is_written(),
        keys.notes.is_written(),
        keys.file.is_written(),
    ];
    if sources.into_iter().filter(|&is_written| is_written).count() != 1 {
        return problems.error(
            key.span,
            "`play` needs one of `midi`, `notes` and `file`",
            "for example `play = { midi = \"tune.mid\" }`",
        );
    }
    for (name, span, owner, has_owner) in [
        ("track", keys.track.span, "midi", keys.midi.is_written()),
        (
            "transpose",
            keys.transpose.span,
            "midi",
            keys.midi.is_written(),
        ),
        ("within", keys.within.span, "midi", keys.midi.is_written()),
        ("by", keys.by.span, "notes", keys.notes.is_written()),
        ("slice", keys.slice.span, "file", keys.file.is_written()),
    ] {
        if span != Span::NONE && !has_owner {
            problems.reject(
                span,
                format!("`{name}` goes only with `{owner}`"),
                "remove it",
            );
        }
    }
    if let Some(names) = keys.notes.as_ref() {
        let by = keys
            .by
            .as_ref()
            .and_then(|by| by.compile("by", Type::Number, scope, problems));
        return read_sounds(names, keys.notes.span, by, context);
    }
    let Some(name) = keys.file.as_ref() else {
        return read_tune(keys, context).map(Music::Tune);
    };
    Some(match *keys.slice {
        Some(seconds) => Music::Slices {
            recording: context.assets.recording(name, keys.file.span, problems)?,
            seconds,
        },
        None => Music::Sounds {
            sounds: vec![Sound::Recording(context.assets.recording(
                name,
                keys.file.span,
                problems,
            )?)],
            by: None,
        },
    })
}

fn read_sounds(
    names: &[String],
    span: Span,
    by: Option<Formula>,
    context: &mut Context,
) -> Option<Music> {
    let read = |name: &String| {
        if name.contains(['.', '/']) {
            context
                .assets
                .recording(name, span, context.problems)
                .map(Sound::Recording)
        } else if let Some(&(_, effect)) = Effect::NAMES
            .iter()
            .find(|known| known.0.eq_ignore_ascii_case(name.trim()))
        {
            Some(Sound::Effect(effect))
        } else if name.len() > 2 && name.chars().all(char::is_alphabetic) {
            let effects = context
                .problems
                .suggest(name, Effect::NAMES.map(|known| known.0));
            let hint =
                format!("{effects}; a note is written as \"Eb4\", and a file with its extension");
            context.problems.error(
                span,
                format!("`{name}` is not a note or a built-in effect"),
                hint,
            )
        } else {
            read_chord(name, span, context.problems).map(Sound::Chord)
        }
    };
    let sounds: Vec<Sound> = names.iter().filter_map(read).collect();
    (sounds.len() == names.len()).then_some(Music::Sounds { sounds, by })
}

fn read_tune(keys: &MusicKeys, context: &mut Context) -> Option<Tune> {
    let problems = &mut *context.problems;
    let name = keys.midi.as_ref()?;
    let midi = context.assets.midi(name, keys.midi.span, problems)?;
    let mut notes = match midi.notes(keys.track.map(|number| number as usize)) {
        Ok(notes) => notes,
        Err(cause) => {
            return problems.error(
                keys.track.span.or(keys.midi.span),
                format!("cannot use the tune `{name}`"),
                cause,
            );
        }
    };
    for note in &mut notes {
        note.pitch += *keys.transpose as i32;
    }
    if notes.iter().any(|note| !(0..=127).contains(&note.pitch)) {
        return problems.error(
            keys.transpose.span,
            "this takes a note out of MIDI's range, from C-1 to G9",
            "transpose by fewer semitones",
        );
    }
    Some(Tune::new(notes, *keys.within))
}

pub fn read_instrument(value: &InstrumentValue, context: &mut Context) -> Option<Instrument> {
    let keys = match value {
        PlainOr::Plain(synth) => return Some(Instrument::Synth(*synth)),
        PlainOr::Table(keys) => keys,
    };
    let problems = &mut *context.problems;
    if let Some(names) = keys.files.as_ref() {
        if keys.file.is_written() {
            problems.reject(
                keys.file.span,
                "this `instrument` has both `file` and `files`",
                "keep one",
            );
        }
        problems.no_effect(
            keys.note.span,
            "note",
            "each of `files` has its note in its name",
        );
        return read_recorded_notes(names.all(), keys.files.span, context).map(Instrument::Sampled);
    }
    let frequency = read_note(&keys.note, keys.note.span, problems);
    let Some(name) = keys.file.as_ref() else {
        return problems.missing(
            keys.file.span.or(keys.files.span),
            keys.span,
            "this `instrument` needs `file` or `files`",
            "name a recording of one note",
        );
    };
    Some(Instrument::Sampled(vec![RecordedNote {
        recording: context.assets.recording(name, keys.file.span, problems)?,
        frequency: frequency?,
    }]))
}

fn read_recorded_notes(
    patterns: &[String],
    span: Span,
    context: &mut Context,
) -> Option<Vec<RecordedNote>> {
    let problems = &mut *context.problems;
    let mut named: Vec<(String, f64)> = Vec::new();
    for pattern in patterns {
        for name in context.assets.matching(pattern, span, problems)? {
            let frequency = note_in_file_name(&name, span, problems)?;
            if let Some((other, _)) = named
                .iter()
                .find(|other| (other.1 / frequency - 1.0).abs() < 0.01)
            {
                let hint =
                    "name one recording for each note, with a narrower pattern or with a list";
                return problems.error(
                    span,
                    format!("`{other}` and `{name}` have the same note"),
                    hint,
                );
            }
            named.push((name, frequency));
        }
    }
    if named.is_empty() {
        return problems.error(
            span,
            "`files` is empty",
            "name recordings, as in `\"piano/*.wav\"`",
        );
    }
    named.sort_by(|one, other| one.1.total_cmp(&other.1));
    let read = |(name, frequency): (String, f64)| {
        let recording = context.assets.recording(&name, span, problems)?;
        Some(RecordedNote {
            recording,
            frequency,
        })
    };
    named.into_iter().map(read).collect()
}
