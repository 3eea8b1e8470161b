//! MP4 from carom's own encoders, where there is no ffmpeg that can write it.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use carom_base::error::Result;
use carom_encode::Clip;
use carom_encode::mp4::{H264Packer, Muxer, Sound};

use super::records::{Assembler, RecordFormat};
use super::sink::Written;
use super::video::transparency_warning;
use crate::disk::files::Staged;

pub const BUILT_IN_MP4: RecordFormat = RecordFormat {
    keeps: |_, _| true,
    packer: |clip| Ok(Box::new(H264Packer::new(clip)?)),
    assembler: |clip, path| {
        let spool = Staged::new(path)?;
        let muxer = Muxer::new(clip, spool.handle()?);
        Ok(Box::new(Mp4File { clip, muxer, spool }))
    },
    has_sound: true,
};

struct Mp4File<'a> {
    clip: &'a Clip,
    muxer: Muxer<'a, File>,
    /// It is never committed.
    spool: Staged,
}

impl Assembler for Mp4File<'_> {
    fn add(&mut self, record: &[u8]) -> Result<()> {
        self.muxer
            .add(record)
            .map_err(|cause| self.spool.error(cause))
    }

    fn finish(self: Box<Self>, sound: Option<&Path>) -> Result<Written> {
        /// A series says it once, and not for each take.
        static HAS_ADVISED: AtomicBool = AtomicBool::new(false);
        let mut staged = Staged::new(self.spool.target())?;
        let warnings = Vec::from_iter(transparency_warning(self.clip));
        let sound = sound
            .map(|wav| Sound::encode(BufReader::new(File::open(wav)?)))
            .transpose();
        let written = sound.and_then(|sound| self.muxer.finish(sound.as_ref(), &mut staged));
        written.map_err(|cause| staged.error(cause))?;
        let advice = "carom's own encoder wrote the MP4; an ffmpeg with libx264 would make it smaller, and sooner";
        Ok(Written {
            bytes: staged.commit()?,
            warnings,
            advice: (!HAS_ADVISED.swap(true, Ordering::Relaxed)).then(|| advice.to_owned()),
        })
    }
}
