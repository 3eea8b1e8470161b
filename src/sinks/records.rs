//! Formats that are made in two steps: each frame is packed by itself, and the records are then assembled in order.
//!
//! The first step can run on another machine, with a file of records in between.

use rayon::prelude::*;
use std::io::{BufWriter, Write};
use std::path::Path;

use carom_base::error::Result;
use carom_base::pixels::Frame;
use carom_encode::Clip;
use carom_encode::record::write_record;

use super::sink::{Sink, Written};
use crate::disk::files::Staged;

#[derive(Clone, Copy)]
pub struct RecordFormat {
    /// Writes over the record of an earlier frame, whose memory is used again. An empty record stands for a frame that
    /// the format leaves out.
    pub pack: fn(&Clip, &Frame, &mut Vec<u8>),
    pub assembler: for<'a> fn(&'a Clip, &Path) -> Result<Box<dyn Assembler + 'a>>,
}

pub trait Assembler: Send {
    fn add(&mut self, record: &[u8]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<Written>;
}

pub struct RecordSink<'a> {
    pub clip: &'a Clip,
    pub pack: fn(&Clip, &Frame, &mut Vec<u8>),
    /// The records of the last batch.
    pub records: Vec<Vec<u8>>,
    pub assembler: Box<dyn Assembler + 'a>,
}

impl Sink for RecordSink<'_> {
    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        let pack = self.pack;
        let clip = self.clip;
        self.records.resize_with(frames.len(), Vec::new);
        let pairs = frames.par_iter().zip(&mut self.records).with_max_len(1);
        pairs.for_each(|(frame, record)| pack(clip, frame, record));
        self.records
            .iter()
            .try_for_each(|record| self.assembler.add(record))
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        self.assembler.finish()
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

    fn finish(self: Box<Self>) -> Result<Written> {
        self.into_staged()?.commit().map(Written::from)
    }
}
