//! Encodes a soundtrack as AAC.

use std::io::{self, Read, Seek};

use rusty_aac::{AacEncoder, AacEncoderConfig};

/// At 192,000 this encoder overshoots a peak by up to 1.5 dB.
pub const BITS_IN_SECOND: u32 = 320_000;
/// The samples of each side in a packet. A decoder's output is one packet late.
pub const PACKET: u32 = 1024;
/// The encoder holds all its input, so it is given this many packets at a time, which are about three minutes.
const PACKETS_AT_ONCE: u32 = 8192;
/// It is given this many more on each side, so that where two stretches meet it has chosen the same windows for both.
const OVERLAP: u32 = 16;

pub struct Sound {
    pub(super) rate: u32,
    /// Of each side.
    pub(super) samples: u32,
    pub(super) packets: Vec<Vec<u8>>,
}

impl Sound {
    /// From a WAV file in stereo and 16 bits.
    pub fn encode(wav: impl Read + Seek) -> io::Result<Sound> {
        let mut reader = hound::WavReader::new(wav).map_err(io::Error::other)?;
        let (rate, samples) = (reader.spec().sample_rate, reader.duration());
        let count = samples.div_ceil(PACKET) + 1;
        let mut packets = Vec::new();
        for first in (0..count).step_by(PACKETS_AT_ONCE as usize) {
            let (start, end) = (
                first.saturating_sub(OVERLAP),
                count.min(first + PACKETS_AT_ONCE),
            );
            let length = 2 * ((end + OVERLAP - start) * PACKET) as usize;
            reader.seek(start * PACKET)?;
            let levels = reader
                .samples::<i16>()
                .take(length)
                .map(|sample| sample.map(|sample| f32::from(sample) / 32768.0));
            let mut levels: Vec<f32> =
                levels.collect::<Result<_, _>>().map_err(io::Error::other)?;
            levels.resize(length, 0.0);
            let mut encoder = AacEncoder::new(AacEncoderConfig {
                bitrate_bps: BITS_IN_SECOND,
                ..AacEncoderConfig::default()
            });
            encoder
                .push_pcm(&levels, 2, rate)
                .map_err(io::Error::other)?;
            encoder.finish();
            let all = std::iter::from_fn(|| encoder.next_packet().ok().map(|packet| packet.data));
            packets.extend(
                all.skip((first - start) as usize)
                    .take((end - first) as usize),
            );
        }
        Ok(Sound {
            rate,
            samples,
            packets,
        })
    }
}
