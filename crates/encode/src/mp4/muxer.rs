//! Puts the frames and the sound into one file, with the index first so that it plays while it loads.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use mp4_atom::Avcc;
use rusty_h264_common::nal::split_annex_b;

use super::aac::{PACKET, Sound};
use super::boxes::{self, Samples};
use crate::clip::Clip;

/// The types of unit that are told apart (H.264, table 7-1).
const KEY_SLICE: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;
/// Of the box that holds the samples, with a size of 64 bits.
const DATA_HEADER_BYTES: u64 = 16;

/// Takes the records of an `H264Packer`, in order. They wait in a spool until the index is known.
pub struct Muxer<'a, S: Write> {
    clip: &'a Clip,
    spool: BufWriter<S>,
    sizes: Vec<u32>,
    /// They count from 1.
    key_frames: Vec<u32>,
    sequence_parameters: Vec<u8>,
    picture_parameters: Vec<u8>,
}

impl<'a, S: Read + Write + Seek> Muxer<'a, S> {
    pub fn new(clip: &'a Clip, spool: S) -> Self {
        Muxer {
            clip,
            spool: BufWriter::new(spool),
            sizes: Vec::new(),
            key_frames: Vec::new(),
            sequence_parameters: Vec::new(),
            picture_parameters: Vec::new(),
        }
    }

    /// In MP4 a unit follows its length, and the parameters are in the index.
    pub fn add(&mut self, record: &[u8]) -> io::Result<()> {
        let number = self.sizes.len() as u32 + 1;
        let mut size = 0;
        for unit in split_annex_b(record) {
            match unit.first().map_or(0, |header| header & 31) {
                SEQUENCE_PARAMETERS => self.sequence_parameters = unit.to_vec(),
                PICTURE_PARAMETERS => self.picture_parameters = unit.to_vec(),
                kind => {
                    if kind == KEY_SLICE && self.key_frames.last() != Some(&number) {
                        self.key_frames.push(number);
                    }
                    self.spool.write_all(&(unit.len() as u32).to_be_bytes())?;
                    self.spool.write_all(unit)?;
                    size += 4 + unit.len() as u32;
                }
            }
        }
        self.sizes.push(size);
        Ok(())
    }

    pub fn finish(self, sound: Option<&Sound>, out: impl Write) -> io::Result<()> {
        let order = self.order(sound);
        // The index has the same size wherever the samples are.
        let start = self.head(sound, &order, 0)?.len() as u64 + DATA_HEADER_BYTES;
        let mut out = BufWriter::new(out);
        out.write_all(&self.head(sound, &order, start)?)?;
        let size: u64 = order.iter().map(|sample| u64::from(sample.size())).sum();
        out.write_all(
            &[
                &1u32.to_be_bytes()[..],
                b"mdat",
                &(DATA_HEADER_BYTES + size).to_be_bytes(),
            ]
            .concat(),
        )?;

        let mut spool = self
            .spool
            .into_inner()
            .map_err(|cause| cause.into_error())?;
        spool.rewind()?;
        let (mut spool, mut frame) = (BufReader::new(spool), Vec::new());
        for sample in order {
            match sample {
                Sample::Packet(packet) => out.write_all(packet)?,
                Sample::Frame(size) => {
                    frame.resize(size as usize, 0);
                    spool.read_exact(&mut frame)?;
                    out.write_all(&frame)?;
                }
            }
        }
        out.flush()
    }

    /// Frames and packets of sound, by their times.
    fn order<'s>(&self, sound: Option<&'s Sound>) -> Vec<Sample<'s>> {
        let frames = self
            .sizes
            .iter()
            .zip(0..)
            .map(|(&size, index)| (f64::from(index) / self.clip.fps, Sample::Frame(size)));
        let mut all: Vec<(f64, Sample)> = frames.collect();
        if let Some(sound) = sound {
            let seconds = f64::from(PACKET) / f64::from(sound.rate);
            all.extend(
                sound
                    .packets
                    .iter()
                    .zip(-1..)
                    .map(|(packet, index)| (f64::from(index) * seconds, Sample::Packet(packet))),
            );
        }
        all.sort_by(|one, other| one.0.total_cmp(&other.0));
        all.into_iter().map(|timed| timed.1).collect()
    }

    /// For samples that begin at `offset`.
    fn head(
        &self,
        sound: Option<&Sound>,
        order: &[Sample],
        mut offset: u64,
    ) -> io::Result<Vec<u8>> {
        let (mut frames, mut packets) = (Samples::default(), Samples::default());
        for sample in order {
            let track = match sample {
                Sample::Frame(_) => &mut frames,
                Sample::Packet(_) => &mut packets,
            };
            track.sizes.push(sample.size());
            track.offsets.push(offset);
            offset += u64::from(sample.size());
        }
        let avcc = Avcc::new(&self.sequence_parameters, &self.picture_parameters)
            .map_err(io::Error::other)?;
        let mut tracks = vec![boxes::video_track(
            self.clip,
            avcc,
            frames,
            self.key_frames.clone(),
        )];
        tracks.extend(sound.map(|sound| boxes::sound_track(sound, packets)));
        boxes::head(tracks).map_err(io::Error::other)
    }
}

enum Sample<'a> {
    /// The next in the spool, with its size.
    Frame(u32),
    Packet(&'a [u8]),
}

impl Sample<'_> {
    fn size(&self) -> u32 {
        match self {
            Sample::Frame(size) => *size,
            Sample::Packet(packet) => packet.len() as u32,
        }
    }
}
