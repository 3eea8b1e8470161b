//! Numbered PNG files.

use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::path::Path;

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use carom_encode::Clip;
use carom_encode::png::{Compressor, read_stamp, stamp, write_still};

use super::numbering::Numbering;
use super::sink::{Sink, Written};
use crate::disk::files::Staged;

/// The stamp of a PNG file that carom wrote; `None` for another PNG. With `checks_all`, every chunk must be sound.
pub fn stamp_of(path: &Path, checks_all: bool) -> io::Result<Option<String>> {
    read_stamp(BufReader::new(File::open(path)?), checks_all)
}

/// Removes the frames from number `end` on that carom wrote.
pub fn remove_from(names: &Numbering, end: u32) -> Result<()> {
    for number in names.existing().into_iter().filter(|&number| number >= end) {
        let path = names.path(number);
        let is_ours = |stamp: String| stamp.ends_with(&format!(" frame {number}"));
        if path.is_file() && stamp_of(&path, false).is_ok_and(|stamp| stamp.is_some_and(is_ours)) {
            std::fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
        }
    }
    Ok(())
}

pub struct Sequence<'a> {
    pub clip: &'a Clip,
    pub names: &'a Numbering,
    /// Frames that are there already, in order.
    pub kept: Vec<u32>,
    pub compressor: Compressor,
    pub bytes: u64,
}

impl Sink for Sequence<'_> {
    fn write(&mut self, frames: &[Frame]) -> Result<()> {
        self.compressor.prepare(frames.iter());
        let save = |frame: &Frame| {
            let mut staged = Staged::new(&self.names.path(frame.number))?;
            let stamp = Some(stamp(self.clip, frame.number));
            let written = write_still(frame, &self.compressor, stamp, BufWriter::new(&mut staged));
            written.map_err(|cause| staged.error(cause))?;
            staged.commit()
        };
        let missing = frames
            .par_iter()
            .with_max_len(1)
            .filter(|frame| self.kept.binary_search(&frame.number).is_err());
        let sizes: Vec<Result<u64>> = missing.map(save).collect();
        for size in sizes {
            self.bytes += size?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        Ok(self.bytes.into())
    }
}
