//! Turns packets into stereo samples.

use opus_pure::{ChannelLayout, MAX_PACKET_SAMPLES, OpusMSDecoder};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

use super::downmix::{downmix, speakers_in_vorbis_order};
use crate::audio::Stereo;

const OPUS_RATE: u32 = 48_000;

pub enum Decoder {
    Symphonia {
        decoder: Box<dyn AudioDecoder>,
        /// The samples are 24 bits in the low three bytes of four, and are read as 32.
        is_padded: bool,
    },
    Opus {
        decoder: OpusMSDecoder,
        speakers: Vec<Position>,
        gain: f32,
    },
}

impl Decoder {
    pub fn new(parameters: &AudioCodecParameters, is_padded: bool) -> Result<Decoder, Error> {
        if parameters.codec == CODEC_ID_OPUS {
            let header = parameters.extra_data.as_deref();
            return header
                .and_then(opus)
                .ok_or(Error::Unsupported("opus codec with an unusual layout"));
        }
        let codecs = symphonia::default::get_codecs();
        Ok(Decoder::Symphonia {
            decoder: codecs.make_audio_decoder(parameters, &Default::default())?,
            is_padded,
        })
    }

    /// Samples per second; 0 if it is not known.
    pub fn rate(&self) -> u32 {
        match self {
            Decoder::Symphonia { decoder, .. } => decoder.codec_params().sample_rate.unwrap_or(0),
            Decoder::Opus { .. } => OPUS_RATE,
        }
    }

    pub fn decode(&mut self, packet: &Packet) -> Result<Vec<Stereo>, Error> {
        match self {
            Decoder::Symphonia { decoder, is_padded } => {
                let buffer = decoder.decode(packet)?;
                let mut interleaved = Vec::new();
                if *is_padded {
                    let mut padded: Vec<i32> = Vec::new();
                    buffer.copy_to_vec_interleaved(&mut padded);
                    let widened = |sample: &i32| (sample << 8) as f32 / -(i32::MIN as f32);
                    interleaved.extend(padded.iter().map(widened));
                } else {
                    buffer.copy_to_vec_interleaved(&mut interleaved);
                }
                let speakers: Vec<Position> = match buffer.spec().channels() {
                    Channels::Positioned(positions) => positions.iter().collect(),
                    unplaced => vec![Position::FRONT_CENTER; unplaced.count()],
                };
                Ok(downmix(&interleaved, &speakers))
            }
            Decoder::Opus {
                decoder,
                speakers,
                gain,
            } => {
                let mut interleaved = vec![0.0; MAX_PACKET_SAMPLES * speakers.len()];
                let count = decoder
                    .decode(&packet.data, MAX_PACKET_SAMPLES, &mut interleaved)
                    .map_err(|_| Error::DecodeError("opus: a packet is damaged"))?;
                interleaved.truncate(count * speakers.len());
                interleaved.iter_mut().for_each(|sample| *sample *= *gain);
                let mut samples = downmix(&interleaved, speakers);
                samples.drain(..count.min(packet.trim_start.get() as usize));
                Ok(samples)
            }
        }
    }
}

/// From the identification header of RFC 7845, section 5.1. An MP4 has it as version 0, with its numbers big-endian.
fn opus(header: &[u8]) -> Option<Decoder> {
    let (fixed, table) = header.split_first_chunk::<19>()?;
    let [version, channels, family] = [fixed[8], fixed[9], fixed[18]];
    let gain = [fixed[16], fixed[17]];
    let gain = if version == 0 {
        i16::from_be_bytes(gain)
    } else {
        i16::from_le_bytes(gain)
    };
    let channels = usize::from(channels);
    // The decoder knows only the usual way to share channels out among streams.
    let usual = ChannelLayout::surround(channels, family).ok()?;
    let counts = [usual.nb_streams as u8, usual.nb_coupled_streams as u8];
    if family != 0 && !table.starts_with(&[&counts[..], &usual.mapping].concat()) {
        return None;
    }
    Some(Decoder::Opus {
        decoder: OpusMSDecoder::new(OPUS_RATE as i32, channels, family).ok()?,
        speakers: speakers_in_vorbis_order(channels),
        // The gain is in 256ths of a decibel.
        gain: libm::exp10f(f32::from(gain) / (20.0 * 256.0)),
    })
}
