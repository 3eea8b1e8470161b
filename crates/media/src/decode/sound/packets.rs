//! A file of sound, packet by packet.

use carom_base::shell::shell_word;

use super::source::SoundSource;
use crate::audio::Stereo;
use crate::files::Files;

use file_format::FileFormat;
use std::io::ErrorKind;
use std::path::Path;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecId, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

pub struct Packets {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: Track,
    /// Samples per second.
    pub rate: u32,
    /// How many samples the header says there are.
    pub stated_length: Option<u64>,
    /// The samples of a lossy codec may differ from one machine to the next.
    pub is_lossy: bool,
    codec: AudioCodecId,
    /// See [`SoundSource::is_padded`].
    is_padded: bool,
}

impl Packets {
    pub fn of_file(files: &dyn Files, path: &Path) -> Result<Packets, Error> {
        let source = SoundSource::open(files, path)?;
        let is_padded = source.is_padded;
        let stream = MediaSourceStream::new(Box::new(source), Default::default());
        let reader = symphonia::default::get_probe().probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        )?;
        let track = reader
            .default_track(TrackType::Audio)
            .ok_or(Error::DecodeError("no sound"))?
            .clone();
        let parameters = track
            .codec_params
            .as_ref()
            .and_then(|parameters| parameters.audio())
            .ok_or(Error::DecodeError("no sound"))?;
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
        // Without an encoder's tag, the length of an MP3 is only a guess.
        let is_guessed = parameters.codec == CODEC_ID_MP3 && track.delay.is_none();
        Ok(Packets {
            rate: decoder.codec_params().sample_rate.unwrap_or(0),
            stated_length: track.num_frames.filter(|_| !is_guessed),
            is_lossy: [CODEC_ID_MP3, CODEC_ID_AAC, CODEC_ID_VORBIS].contains(&parameters.codec),
            codec: parameters.codec,
            is_padded,
            reader,
            decoder,
            track,
        })
    }

    /// `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            return match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => continue,
                Ok(Some(packet)) if self.codec == CODEC_ID_MP3 => Ok(Some(self.mended_mp3(packet))),
                // Only Ogg marks its last page. The other kinds may just stop.
                Err(Error::IoError(cause))
                    if cause.kind() == ErrorKind::UnexpectedEof
                        && self.codec != CODEC_ID_VORBIS =>
                {
                    Ok(None)
                }
                outcome => outcome,
            };
        }
    }

    /// symphonia 0.6.1 counts what it trims in the duration of an MP3's packet, and trims all past a guessed length.
    fn mended_mp3(&self, mut packet: Packet) -> Packet {
        if self.stated_length.is_none() {
            packet.trim_end = Duration::ZERO;
        }
        packet.dur = packet
            .dur
            .saturating_sub(packet.trim_start)
            .saturating_sub(packet.trim_end);
        packet
    }

    /// How many samples it holds, without an encoder's lead-in.
    pub fn length_of(&self, packet: &Packet) -> u64 {
        let Some(tick) = self.track.time_base else {
            return packet.dur.get();
        };
        let seconds =
            packet.dur.get() as f64 * f64::from(tick.numer.get()) / f64::from(tick.denom.get());
        (seconds * f64::from(self.rate)).round() as u64
    }

    /// The first two channels.
    pub fn decode(&mut self, packet: &Packet) -> Result<Vec<Stereo>, Error> {
        let buffer = self.decoder.decode(packet)?;
        let mut interleaved = Vec::new();
        if self.is_padded {
            let mut padded: Vec<i32> = Vec::new();
            buffer.copy_to_vec_interleaved(&mut padded);
            interleaved.extend(
                padded
                    .iter()
                    .map(|sample| (sample << 8) as f32 / -(i32::MIN as f32)),
            );
        } else {
            buffer.copy_to_vec_interleaved(&mut interleaved);
        }
        Ok(front_pairs(&interleaved, buffer.spec().channels().count()).collect())
    }
}

/// Mono goes to both sides.
fn front_pairs(interleaved: &[f32], channels: usize) -> impl Iterator<Item = Stereo> {
    interleaved
        .chunks_exact(channels.max(1))
        .map(|all| [all[0], *all.get(1).unwrap_or(&all[0])])
}

pub fn check_rate(rate: u32) -> Result<(), String> {
    if (1000..=768_000).contains(&rate) {
        return Ok(());
    }
    Err(format!(
        "its rate is {rate} Hz, and must be from 1000 to 768000"
    ))
}

pub fn are_numbers(samples: &[Stereo]) -> bool {
    samples
        .as_flattened()
        .iter()
        .all(|sample| sample.abs() < 1e6)
}

/// Why the file `name`, which begins with `head`, could not be read.
pub fn explain(cause: &Error, head: &[u8], name: &str) -> String {
    const READABLE: [FileFormat; 7] = [
        FileFormat::WaveformAudio,
        FileFormat::Mpeg12AudioLayer3,
        FileFormat::FreeLosslessAudioCodec,
        FileFormat::OggVorbis,
        FileFormat::AppleItunesAudio,
        FileFormat::Mpeg4Part14,
        FileFormat::Mpeg4Part14Audio,
    ];
    let convert = format!(
        "convert it with `ffmpeg -i {} converted.wav`",
        shell_word(name)
    );
    let format = FileFormat::from_bytes(head);
    if format == FileFormat::Empty {
        return "it is empty".to_owned();
    } else if format == FileFormat::MusicalInstrumentDigitalInterface {
        return format!(
            "it is a MIDI file, and not a recording: a rule plays it with `play = {{ midi = {name:?} }}`"
        );
    }
    let kind = match head.first_chunk::<4>() {
        Some(b"RF64" | b"BW64") => Some("an RF64 WAV".to_owned()),
        Some(b"RIFX") => Some("a big-endian WAV".to_owned()),
        _ => crate::decode::kind::other_than(&READABLE, head),
    };
    match (kind, cause) {
        (Some(kind), _) => format!("it is {kind}, which carom does not read: {convert}"),
        _ if !READABLE.contains(&format) => {
            "it is damaged, or not WAV, MP3, FLAC, Ogg Vorbis or M4A".to_owned()
        }
        (None, &Error::Unsupported(what) | &Error::DecodeError(what)) if names_encoding(what) => {
            format!(
                "carom does not read the encoding of this {} ({what}): {convert}",
                format.extension().to_uppercase()
            )
        }
        (None, Error::ResetRequired) => {
            format!("it is several recordings, one after another: {convert}")
        }
        (None, _) => format!("it is damaged or cut short: {cause}"),
    }
}

/// Whether a message of symphonia is about how the samples are encoded.
fn names_encoding(message: &str) -> bool {
    ["fmt", "wave format", "codec", "aac"]
        .iter()
        .any(|word| message.contains(word))
}
