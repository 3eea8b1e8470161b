//! Animated PNG.

use png::chunk;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use super::clip::Clip;
use super::deflate;
use super::files::Staged;
use super::png::start;
use super::records::{Assembler, RecordFormat};
use super::sink::Written;
use crate::error::Result;
use crate::frame::Frame;

pub const FORMAT: RecordFormat = RecordFormat {
    pack,
    assembler: |clip, path| Ok(Box::new(Animated::new(clip, path)?)),
};

fn pack(clip: &Clip, frame: &Frame) -> Vec<u8> {
    deflate::compress(frame, !clip.background.is_opaque())
}

struct Animated<'a> {
    clip: &'a Clip,
    writer: png::Writer<BufWriter<File>>,
    staged: Staged,
    /// APNG numbers its control and data chunks in one series.
    chunks: u32,
}

impl<'a> Animated<'a> {
    fn new(clip: &'a Clip, path: &Path) -> Result<Animated<'a>> {
        let staged = Staged::new(path)?;
        let out = BufWriter::new(staged.handle()?);
        let stamp = Some(clip.fingerprint.clone());
        let mut writer = start(out, clip.size, !clip.background.is_opaque(), stamp)
            .map_err(|cause| staged.error(cause))?;
        let control = [clip.frames, clip.loops.into()].map(u32::to_be_bytes);
        writer
            .write_chunk(chunk::acTL, control.as_flattened())
            .map_err(|cause| staged.error(cause.into()))?;
        Ok(Animated {
            clip,
            writer,
            staged,
            chunks: 0,
        })
    }
}

impl Animated<'_> {
    fn write_frame(&mut self, data: &[u8]) -> Result<(), png::EncodingError> {
        let (width, height) = self.clip.size;
        let (frames, seconds) = self.clip.rate(u16::MAX.into());
        let control = png::FrameControl {
            sequence_number: self.chunks,
            width,
            height,
            delay_num: seconds as u16,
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

impl Assembler for Animated<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        self.write_frame(record)
            .map_err(|cause| self.staged.error(cause.into()))
    }

    fn finish(self: Box<Self>) -> Result<Written> {
        self.writer
            .finish()
            .map_err(|cause| self.staged.error(cause.into()))?;
        self.staged.commit().map(Written::from)
    }
}
