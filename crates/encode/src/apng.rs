//! Animated PNG.

use png::chunk;
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::Path;

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;

use crate::clip::Clip;
use crate::deflate::compressor::Compressor;
use crate::packer::Packer;
use crate::png::start;

/// Browsers show a frame of less than this for a tenth of a second, seconds.
const SHORTEST_DELAY: f64 = 0.011;

/// One frame in this many is kept.
fn stride(clip: &Clip) -> u32 {
    (SHORTEST_DELAY * clip.fps).ceil() as u32
}

fn kept_frames(clip: &Clip) -> u32 {
    (clip.frames / stride(clip)).max(1)
}

/// For how many of the clip's frames its frame `index` is shown; 0 if it is left out. The last takes what is over.
fn duration(clip: &Clip, index: u32) -> u32 {
    let stride = stride(clip);
    let last = (kept_frames(clip) - 1) * stride;
    if index == last {
        clip.frames - last
    } else if index < last && index.is_multiple_of(stride) {
        stride
    } else {
        0
    }
}

/// Whether frame `index` of the clip is shown.
pub fn keeps(clip: &Clip, index: u32) -> bool {
    duration(clip, index) > 0
}

impl Packer for Compressor {
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()> {
        self.prepare(frames.iter().copied());
        let pairs = frames.par_iter().zip(records).with_max_len(1);
        pairs.for_each(|(frame, record)| self.compress(frame, |data| data.clone_into(record)));
        Ok(())
    }
}

/// Takes the records of a [`Compressor`], in order.
pub struct Encoder<'a, W: Write> {
    clip: &'a Clip,
    writer: png::Writer<W>,
    /// APNG numbers its control and data chunks in one series.
    chunks: u32,
    /// The index of the next frame.
    next: u32,
}

impl<'a, W: Write> Encoder<'a, W> {
    pub fn new(clip: &'a Clip, out: W) -> io::Result<Self> {
        let stamp = Some(clip.fingerprint.clone());
        let mut writer = start(out, clip.size, !clip.background.is_opaque(), stamp)?;
        let control = [kept_frames(clip), clip.loops.into()].map(u32::to_be_bytes);
        writer.write_chunk(chunk::acTL, control.as_flattened())?;
        Ok(Encoder {
            clip,
            writer,
            chunks: 0,
            next: 0,
        })
    }

    pub fn add(&mut self, record: &[u8]) -> io::Result<()> {
        let duration = duration(self.clip, self.next);
        self.next += duration;
        Ok(self.write_frame(record, duration)?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }

    fn write_frame(&mut self, data: &[u8], duration: u32) -> Result<(), png::EncodingError> {
        let (width, height) = self.clip.size;
        let (frames, seconds) = self.clip.rate(u16::MAX.into());
        let control = png::FrameControl {
            sequence_number: self.chunks,
            width,
            height,
            delay_num: (seconds * u64::from(duration)) as u16,
            delay_den: frames as u16,
            ..Default::default()
        };
        let mut encoded = Vec::new();
        control.encode(&mut encoded)?;
        // What was encoded is a whole chunk: its length and name come before the fields, and its checksum after.
        self.writer
            .write_chunk(chunk::fcTL, &encoded[8..encoded.len() - 4])?;
        self.chunks += 1;
        if self.chunks == 1 {
            return self.writer.write_chunk(chunk::IDAT, data);
        }
        let numbered = [&self.chunks.to_be_bytes(), data].concat();
        self.chunks += 1;
        self.writer.write_chunk(chunk::fdAT, &numbered)
    }
}

/// Says that the file `name` drops frames, if it does.
pub fn warning(clip: &Clip, name: &Path) -> Option<Diagnostic> {
    (stride(clip) > 1).then(|| {
        let message = format!(
            "browsers play an APNG of at most 90 frames a second, so `{}` drops some of the {}",
            name.display(),
            clip.fps
        );
        Diagnostic::warning(message).hint("its length is kept; lower `fps`, or use video")
    })
}
