//! A file of sound, packet by packet.

use std::io::ErrorKind;
use std::path::Path;

use carom_base::shell::shell_word;
use file_format::FileFormat;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS,
};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

use super::decoder::Decoder;
use super::source::SoundSource;
use crate::audio::Stereo;
use crate::files::Files;

const NO_SOUND: &str = "no sound";

pub struct Packets {
    reader: Box<dyn FormatReader>,
    decoder: Decoder,
    parameters: AudioCodecParameters,
    track: Track,
    /// Samples per second.
    pub rate: u32,
    /// How many samples the header says that the packets hold.
    pub stated_length: Option<u64>,
    /// How many samples the encoder has added at the start, and at the end.
    pub lead_in: u64,
    pub padding: u64,
    /// The samples of a lossy codec may differ from one machine to the next.
    pub is_lossy: bool,
    /// The file has ended where more had to follow.
    pub has_broken_off: bool,
    /// Of the MP3 frame before.
    mp3_format: Option<Mp3Format>,
}

#[derive(Clone, Copy, PartialEq)]
struct Mp3Format {
    /// The bits of the frame's header that give its rate.
    rate: [u8; 2],
    is_mono: bool,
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
            .ok_or(Error::DecodeError(NO_SOUND))?
            .clone();
        let parameters = track
            .codec_params
            .as_ref()
            .and_then(|parameters| parameters.audio())
            .ok_or(Error::DecodeError(NO_SOUND))?
            .clone();
        let decoder = Decoder::new(&parameters, is_padded)?;
        let delay = track.delay.map(u64::from);
        let (lead_in, padding, stated_length) = match parameters.codec {
            CODEC_ID_MP3 => {
                let padding = u64::from(track.padding.unwrap_or(0));
                // Without an encoder's tag, the length of an MP3 is only a guess.
                let stated = delay.zip(track.num_frames);
                let stated = stated.map(|(delay, length)| delay + length + padding);
                (delay.unwrap_or(0), padding, stated)
            }
            CODEC_ID_OPUS => (delay.unwrap_or(0), 0, None),
            _ => (0, 0, track.num_frames),
        };
        Ok(Packets {
            rate: decoder.rate(),
            stated_length,
            lead_in,
            padding,
            is_lossy: [CODEC_ID_MP3, CODEC_ID_AAC, CODEC_ID_VORBIS, CODEC_ID_OPUS]
                .contains(&parameters.codec),
            has_broken_off: false,
            mp3_format: None,
            reader,
            decoder,
            parameters,
            track,
        })
    }

    pub fn track_id(&self) -> u32 {
        self.track.id
    }

    /// `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            return match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => continue,
                Ok(Some(packet)) if self.parameters.codec == CODEC_ID_MP3 => {
                    self.take_mp3(packet).map(Some)
                }
                Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => {
                    // Only Ogg marks its last page. The other kinds may just stop.
                    self.has_broken_off =
                        [CODEC_ID_VORBIS, CODEC_ID_OPUS].contains(&self.parameters.codec);
                    Ok(None)
                }
                outcome => outcome,
            };
        }
    }

    /// One MP3 may follow another in a file. symphonia would trim all that is past the first one's length, and decodes only
    /// the channels that it began with.
    fn take_mp3(&mut self, mut packet: Packet) -> Result<Packet, Error> {
        packet.trim_start = Duration::ZERO;
        packet.trim_end = Duration::ZERO;
        let format = packet.data.first_chunk::<4>().map(|header| Mp3Format {
            rate: [header[1] & 0x18, header[2] & 0x0c],
            is_mono: header[3] >> 6 == 3,
        });
        match std::mem::replace(&mut self.mp3_format, format).zip(format) {
            Some((before, now)) if before.rate != now.rate => return Err(Error::ResetRequired),
            Some((before, now)) if before != now => {
                self.decoder = Decoder::new(&self.parameters, false)?
            }
            _ => {}
        }
        Ok(packet)
    }

    /// How many samples it holds.
    pub fn length_of(&self, packet: &Packet) -> u64 {
        let Some(tick) = self.track.time_base else {
            return packet.dur.get();
        };
        let seconds =
            packet.dur.get() as f64 * f64::from(tick.numer.get()) / f64::from(tick.denom.get());
        (seconds * f64::from(self.rate)).round() as u64
    }

    pub fn decode(&mut self, packet: &Packet) -> Result<Vec<Stereo>, Error> {
        self.decoder.decode(packet)
    }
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
    const READABLE: [FileFormat; 10] = [
        FileFormat::WaveformAudio,
        FileFormat::Mpeg12AudioLayer3,
        FileFormat::FreeLosslessAudioCodec,
        FileFormat::OggVorbis,
        FileFormat::OggOpus,
        FileFormat::AppleQuicktime,
        FileFormat::Mpeg4Part14Video,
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
    } else if matches!(cause, Error::DecodeError(NO_SOUND)) {
        return "it has no sound track".to_owned();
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
            "it is damaged, or not WAV, MP3, FLAC, Ogg Vorbis, Opus or M4A".to_owned()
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
