//! Formats that are made in two steps: each frame is packed into a record, and the records are then assembled in order.
//!
//! The first step can run on another machine, with a file of records in between.

use std::io::{BufWriter, Write};
use std::path::Path;

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_encode::record::write_record;
use carom_encode::{Clip, Packer};

use super::sink::{Sink, Written};
use crate::disk::files::Staged;

#[derive(Clone, Copy)]
pub struct RecordFormat {
    /// Whether the frame with this index in the clip has a record.
    pub keeps: fn(&Clip, u32) -> bool,
    pub packer: fn(&Clip) -> Result<Box<dyn Packer>>,
    pub assembler: for<'a> fn(&'a Clip, &Path) -> Result<Box<dyn Assembler + 'a>>,
    pub has_sound: bool,
}

pub trait Assembler: Send {
    fn add(&mut self, record: &[u8]) -> Result<()>;
    /// `sound` is a WAV file that goes with the frames.
    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written>;
}

pub struct RecordSink<'a> {
    pub clip: &'a Clip,
    pub keeps: fn(&Clip, u32) -> bool,
    pub packer: Box<dyn Packer>,
    /// The records of the last batch, whose memory is used again.
    pub records: Vec<Vec<u8>>,
    pub assembler: Box<dyn Assembler + 'a>,
}

impl Sink for RecordSink<'_> {
    fn takes(&self, frame: u32) -> bool {
        (self.keeps)(self.clip, frame - self.clip.first)
    }

    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let kept: Vec<&Frame> = frames
            .iter()
            .filter(|frame| self.takes(frame.number))
            .collect();
        self.records
            .resize_with(self.records.len().max(kept.len()), Vec::new);
        let records = &mut self.records[..kept.len()];
        self.packer.pack(&kept, records)?;
        records
            .iter()
            .try_for_each(|record| self.assembler.add(record))
    }

    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written> {
        self.assembler.finish(sound)
    }
}

/// Records kept as they are, each after its length.
pub struct RecordFile(BufWriter<Staged>);

impl RecordFile {
    pub fn new(target: &Path) -> Result<RecordFile> {
        Ok(RecordFile(BufWriter::with_capacity(
            1 << 16,
            Staged::new(target)?,
        )))
    }

    /// The scratch file, with everything written.
    fn into_staged(mut self) -> Result<Staged> {
        self.0
            .flush()
            .map_err(|cause| self.0.get_ref().error(cause))?;
        Ok(self.0.into_parts().0)
    }
}

impl Assembler for RecordFile {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        write_record(&mut self.0, record).map_err(|cause| self.0.get_ref().error(cause))
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        self.into_staged()?.commit().map(Written::from)
    }
}
