//! Short WAV files that are played whole, with the very samples that carom 0.1.0 gave.

use std::io::{Cursor, Read};
use symphonia::core::errors::Error;

use super::packets::{Packets, are_numbers, check_rate, explain, front_pairs};
use crate::audio::{Stereo, resample};

const MAX_SECONDS: u64 = 60;

pub struct Wav {
    pub rate: u32,
    /// The first two channels.
    pub samples: Vec<Stereo>,
    /// How many samples the header says there are.
    stated_length: Option<u64>,
}

/// `None` if it is not short. `name` is for messages.
pub fn short_wav(bytes: &[u8], name: &str) -> Result<Option<Vec<Stereo>>, String> {
    let decoded = decode(bytes);
    let stated_length = decoded.as_ref().ok().map(|wav| wav.stated_length);
    let wav = match released_reading(bytes, stated_length) {
        Some(wav) => wav,
        None => decoded.map_err(|cause| explain(&cause, bytes, name))?,
    };
    if wav.samples.len() as u64 > wav.longest() {
        return Ok(None);
    }
    wav.check()?;
    Ok(Some(resample(wav.samples, wav.rate)))
}

impl Wav {
    fn longest(&self) -> u64 {
        MAX_SECONDS * u64::from(self.rate)
    }

    pub fn check(&self) -> Result<(), String> {
        check_rate(self.rate)?;
        let length = self.samples.len() as u64;
        // A program that writes to a pipe cannot know the length, and states an enormous one.
        if self
            .stated_length
            .is_some_and(|stated| stated > length && stated <= self.longest())
        {
            return Err("it is damaged: the file is cut short".to_owned());
        }
        if self.samples.is_empty() || !are_numbers(&self.samples) {
            return Err("it has no samples, or samples that are not numbers".to_owned());
        }
        Ok(())
    }
}

fn decode(bytes: &[u8]) -> Result<Wav, Error> {
    let mut packets = Packets::new(Cursor::new(bytes))?;
    let mut wav = Wav {
        rate: packets.rate,
        samples: Vec::new(),
        stated_length: packets.stated_length,
    };
    while wav.samples.len() as u64 <= wav.longest()
        && let Some(packet) = packets.next()?
    {
        wav.samples.extend(packets.decode(&packet)?);
    }
    Ok(wav)
}

/// carom 0.1.0 read WAV with hound, and scenes made with it keep their sound. Two kinds of file need that still: those
/// with a wrong length in the RIFF header, which symphonia refuses, and ALSA's 24 bits in four bytes, whose padding
/// it takes for samples. `None` for any other. `stated_length` is symphonia's, if it read the file.
pub fn released_reading(file: impl Read, stated_length: Option<Option<u64>>) -> Option<Wav> {
    let reader = hound::WavReader::new(file).ok()?;
    let spec = reader.spec();
    if stated_length
        .is_some_and(|stated| stated.is_none_or(|stated| stated == u64::from(reader.duration())))
    {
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
    Some(Wav {
        rate: spec.sample_rate,
        samples: front_pairs(&interleaved.ok()?, spec.channels.into()).collect(),
        stated_length: None,
    })
}
