//! WAV files.

use file_format::FileFormat;
use std::io::Cursor;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::kind;
use crate::audio::{Stereo, resample};
use crate::shell::shell_word;

const MAX_SECONDS: u32 = 60;

struct Recording {
    rate: u32,
    /// The first two channels.
    samples: Vec<Stereo>,
    /// How many samples the header says there are.
    stated_length: Option<u64>,
}

/// `name` is for messages.
pub fn recording(bytes: &[u8], name: &str) -> Result<Vec<Stereo>, String> {
    let decoded = decode(bytes);
    let Recording {
        rate,
        samples,
        stated_length,
    } = match released_reading(bytes, decoded.as_ref().ok()) {
        Some(recording) => recording,
        None => decoded.map_err(|cause| explain(&cause, bytes, name))?,
    };
    if !(1000..=768_000).contains(&rate) {
        return Err(format!(
            "its rate is {rate} Hz, and must be from 1000 to 768000"
        ));
    }
    let longest = u64::from(MAX_SECONDS * rate);
    if samples.len() as u64 > longest {
        return Err(format!(
            "it is longer than the limit of {MAX_SECONDS} seconds"
        ));
    }
    // A program that writes to a pipe cannot know the length, and states an enormous one.
    if stated_length.is_some_and(|stated| stated > samples.len() as u64 && stated <= longest) {
        return Err("it is damaged: the file is cut short".to_owned());
    }
    if samples.is_empty()
        || !samples
            .as_flattened()
            .iter()
            .all(|sample| sample.abs() < 1e6)
    {
        return Err("it has no samples, or samples that are not numbers".to_owned());
    }
    Ok(resample(samples, rate))
}

fn decode(bytes: &[u8]) -> Result<Recording, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe().probe(
        &Default::default(),
        stream,
        Default::default(),
        Default::default(),
    )?;
    let track = reader
        .default_track(TrackType::Audio)
        .ok_or(Error::DecodeError("no sound"))?;
    let parameters = track
        .codec_params
        .as_ref()
        .and_then(|parameters| parameters.audio())
        .ok_or(Error::DecodeError("no sound"))?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
    let mut recording = Recording {
        rate: parameters.sample_rate.unwrap_or(0),
        samples: Vec::new(),
        stated_length: track.num_frames,
    };
    let mut interleaved = Vec::new();
    while recording.samples.len() as u64 <= u64::from(MAX_SECONDS) * u64::from(recording.rate) {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            // In memory, the only failure to read is the end.
            Ok(None) | Err(Error::IoError(_)) => break,
            Err(cause) => return Err(cause),
        };
        let buffer = decoder.decode(&packet)?;
        buffer.copy_to_vec_interleaved(&mut interleaved);
        recording
            .samples
            .extend(front_pairs(&interleaved, buffer.spec().channels().count()));
    }
    Ok(recording)
}

/// carom 0.1.0 read WAV with hound, and scenes made with it keep their sound. Two kinds of file need that still: those
/// with a wrong length in the RIFF header, which symphonia refuses, and ALSA's 24 bits in four bytes, whose padding
/// it takes for samples. `None` for any other.
fn released_reading(bytes: &[u8], decoded: Option<&Recording>) -> Option<Recording> {
    let reader = hound::WavReader::new(bytes).ok()?;
    let spec = reader.spec();
    if decoded.is_some_and(|decoded| {
        decoded
            .stated_length
            .is_none_or(|stated| stated == u64::from(reader.duration()))
    }) {
        return None;
    }
    let full_scale = libm::exp2f(f32::from(spec.bits_per_sample) - 1.0);
    let interleaved: Result<Vec<f32>, hound::Error> = match spec.sample_format {
        hound::SampleFormat::Float => reader.into_samples().collect(),
        hound::SampleFormat::Int => reader
            .into_samples::<i32>()
            .map(|sample| Ok(sample? as f32 / full_scale))
            .collect(),
    };
    Some(Recording {
        rate: spec.sample_rate,
        samples: front_pairs(&interleaved.ok()?, spec.channels.into()).collect(),
        stated_length: None,
    })
}

/// Mono goes to both sides.
fn front_pairs(interleaved: &[f32], channels: usize) -> impl Iterator<Item = Stereo> {
    interleaved
        .chunks_exact(channels.max(1))
        .map(|all| [all[0], *all.get(1).unwrap_or(&all[0])])
}

fn explain(cause: &Error, bytes: &[u8], name: &str) -> String {
    let convert = format!(
        "convert it with `ffmpeg -i {} converted.wav`",
        shell_word(name)
    );
    if FileFormat::from_bytes(bytes) == FileFormat::MusicalInstrumentDigitalInterface {
        return "it is a MIDI file, which carom does not play: write its notes in a list, or export a WAV".to_owned();
    }
    let kind = match bytes.first_chunk::<4>() {
        Some(b"RF64" | b"BW64") => Some("an RF64 WAV".to_owned()),
        Some(b"RIFX") => Some("a big-endian WAV".to_owned()),
        _ => kind::other_than(&[FileFormat::WaveformAudio], bytes),
    };
    let is_wav = FileFormat::from_bytes(bytes) == FileFormat::WaveformAudio;
    match (kind, cause) {
        (Some(kind), _) => format!("it is {kind}, which carom does not read: {convert}"),
        (None, &Error::Unsupported(what) | &Error::DecodeError(what))
            if is_wav && names_encoding(what) =>
        {
            format!("carom does not read the encoding of this WAV ({what}): {convert}")
        }
        (None, _) if is_wav => format!("it is damaged: {cause}"),
        (None, _) => "it is damaged, or not a WAV file".to_owned(),
    }
}

/// Whether a message of symphonia is about the format chunk.
fn names_encoding(message: &str) -> bool {
    message.contains("fmt") || message.contains("wave format")
}
