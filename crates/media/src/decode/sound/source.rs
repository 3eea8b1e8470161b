//! A file of sound as symphonia takes it, with two slips mended that programs make in a WAV's header, and without
//! the ID3v1 tag that taggers add to the end of any file.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use symphonia::core::io::MediaSource;

use super::edits;
use crate::files::{Files, OpenFile};

/// A WAV's format is looked for in this many bytes.
const HEAD: u64 = 4096;
const ID3V1_BYTES: u64 = 128;

pub struct SoundSource {
    file: Box<dyn OpenFile>,
    /// Without a tag at the end, and with what an MP4 has lost there.
    size: u64,
    position: u64,
    /// Stands in for the first bytes of the file.
    head: Vec<u8>,
    /// The samples are 24 bits in the low three bytes of four, as ALSA records them, and are read as 32.
    pub is_padded: bool,
}

impl SoundSource {
    pub fn open(files: &dyn Files, path: &Path) -> io::Result<SoundSource> {
        let mut file = files.open(path)?;
        let mut head = Vec::new();
        file.by_ref().take(HEAD).read_to_end(&mut head)?;
        let mut size = file.seek(SeekFrom::End(0))?;
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(size.saturating_sub(ID3V1_BYTES)))?;
        file.read_to_end(&mut tail)?;
        if tail.starts_with(b"TAG") {
            size = size.saturating_sub(ID3V1_BYTES);
        }
        // symphonia would pass over all the samples of an MP4 that ends before they do.
        size = size.max(edits::end_of_samples(&mut file).unwrap_or(0));
        file.rewind()?;
        let mut is_padded = false;
        if head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE") {
            // The length of the whole is often wrong, and that of the samples is enough. All ones means unknown.
            head[4..8].fill(0xff);
            is_padded = widen_padded_samples(&mut head[12..]).is_some();
        }
        Ok(SoundSource {
            file,
            size,
            position: 0,
            head,
            is_padded,
        })
    }
}

/// If the format among `chunks` has 24 bits in four bytes, it is changed to say 32.
fn widen_padded_samples(mut chunks: &mut [u8]) -> Option<()> {
    while !chunks.starts_with(b"fmt ") {
        let length = u32::from_le_bytes(*chunks.get(4..)?.first_chunk()?) as usize;
        chunks = chunks
            .get_mut(8..)?
            .get_mut(length..)?
            .get_mut(length % 2..)?;
    }
    let format = chunks.get_mut(8..24)?;
    let field = |at: usize| u32::from(u16::from_le_bytes([format[at], format[at + 1]]));
    let (is_integer, channels, frame_bytes, bits) = (field(0) == 1, field(2), field(12), field(14));
    (is_integer && bits == 24 && frame_bytes == 4 * channels).then(|| format[14] = 32)
}

impl Read for SoundSource {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.size.saturating_sub(self.position);
        let count = self.file.by_ref().take(left).read(buffer)?;
        let mended = self
            .head
            .get(self.position.min(HEAD) as usize..)
            .unwrap_or_default();
        let overlap = mended.len().min(count);
        buffer[..overlap].copy_from_slice(&mended[..overlap]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for SoundSource {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(match position {
            SeekFrom::End(offset) => SeekFrom::Start(self.size.saturating_add_signed(offset)),
            other => other,
        })?;
        Ok(self.position)
    }
}

impl MediaSource for SoundSource {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size)
    }
}
