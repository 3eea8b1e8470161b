//! GIF and APNG files.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use carom_base::error::Result;
use carom_encode::{Clip, apng, gif, png};

use super::records::{Assembler, RecordFormat};
use super::sink::Written;
use crate::disk::files::Staged;

pub const GIF: RecordFormat = RecordFormat {
    keeps: gif::keeps,
    packer: |_| Ok(Box::<gif::GifPacker>::default()),
    has_sound: false,
    assembler: |clip, path| Ok(Box::new(GifFile::new(clip, path)?)),
};

pub const APNG: RecordFormat = RecordFormat {
    keeps: apng::keeps,
    packer: |clip| Ok(Box::new(png::Compressor::new(!clip.background.is_opaque()))),
    has_sound: false,
    assembler: |clip, path| Ok(Box::new(ApngFile::new(clip, path)?)),
};

struct GifFile<'a> {
    clip: &'a Clip,
    encoder: gif::Encoder<'a, File>,
    /// Holds the frames until the palette is known, and is never committed.
    spool: Staged,
}

impl<'a> GifFile<'a> {
    fn new(clip: &'a Clip, path: &Path) -> Result<GifFile<'a>> {
        let spool = Staged::new(path)?;
        let encoder = gif::Encoder::new(clip, path, spool.handle()?);
        Ok(GifFile {
            clip,
            encoder,
            spool,
        })
    }
}

impl Assembler for GifFile<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        self.encoder.add(record)
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        let path = self.spool.target();
        let encoded = self.encoder.finish(|| Staged::new(path))?;
        Ok(Written {
            bytes: encoded.file.commit()?,
            warnings: gif::warning(self.clip, path).into_iter().collect(),
            advice: encoded.advice,
        })
    }
}

struct ApngFile<'a> {
    clip: &'a Clip,
    encoder: apng::Encoder<'a, BufWriter<File>>,
    staged: Staged,
}

impl<'a> ApngFile<'a> {
    fn new(clip: &'a Clip, path: &Path) -> Result<ApngFile<'a>> {
        let staged = Staged::new(path)?;
        let encoder = apng::Encoder::new(clip, BufWriter::new(staged.handle()?))
            .map_err(|cause| staged.error(cause))?;
        Ok(ApngFile {
            clip,
            encoder,
            staged,
        })
    }
}

impl Assembler for ApngFile<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        self.encoder
            .add(record)
            .map_err(|cause| self.staged.error(cause))
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        self.encoder
            .finish()
            .map_err(|cause| self.staged.error(cause))?;
        let warning = apng::warning(self.clip, self.staged.target());
        Ok(Written {
            bytes: self.staged.commit()?,
            warnings: warning.into_iter().collect(),
            advice: None,
        })
    }
}
