//! Writes a GIF's header and frames.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use super::histogram;
use super::palette::Palette;
use super::patch::{Patch, Patcher};
use crate::clip::Clip;

/// Holds each frame back until the next change, so that a picture that stands still is one long frame.
pub struct Writer<'a, W: Write> {
    encoder: gif::Encoder<BufWriter<W>>,
    patcher: &'a Patcher,
    held: Option<(Patch, u32)>,
}

impl<'a, W: Write> Writer<'a, W> {
    pub fn new(clip: &Clip, palette: &Palette, patcher: &'a Patcher, file: W) -> io::Result<Self> {
        let colors = [&clip.background.0[..3], palette.colors.as_flattened()].concat();
        let out = BufWriter::with_capacity(1 << 16, file);
        let mut encoder = gif::Encoder::new(out, clip.size.0 as u16, clip.size.1 as u16, &colors)
            .map_err(as_io)?;
        // The count in the file is of repeats, and a file without one plays once.
        match clip.loops {
            0 => encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?,
            1 => {}
            plays => encoder
                .set_repeat(gif::Repeat::Finite(plays - 1))
                .map_err(as_io)?,
        }
        Ok(Writer {
            encoder,
            patcher,
            held: None,
        })
    }

    /// Each frame comes with its delay, and has no patch if it is the same as the one before.
    pub fn add_all(&mut self, frames: Vec<(Option<Patch>, u32)>) -> io::Result<()> {
        for (patch, delay) in frames {
            self.add(patch, delay)?;
        }
        Ok(())
    }

    fn add(&mut self, patch: Option<Patch>, delay: u32) -> io::Result<()> {
        match (patch, &mut self.held) {
            (None, Some((_, held))) => *held += delay,
            (patch, _) => {
                self.flush()?;
                self.held = patch.map(|patch| (patch, delay));
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some((
            Patch {
                area: [left, top, width, height],
                data,
            },
            mut left_to_show,
        )) = self.held.take()
        else {
            return Ok(());
        };
        let dispose = if self.patcher.has_transparency {
            gif::DisposalMethod::Background
        } else {
            gif::DisposalMethod::Keep
        };
        let transparent = Some(histogram::TRANSPARENT);
        let buffer = Cow::Owned(data);
        let mut frame = gif::Frame {
            left,
            top,
            width,
            height,
            dispose,
            transparent,
            buffer,
            ..Default::default()
        };
        while left_to_show > 0 {
            frame.delay = u16::try_from(left_to_show).unwrap_or(60_000);
            left_to_show -= u32::from(frame.delay);
            self.encoder
                .write_lzw_pre_encoded_frame(&frame)
                .map_err(as_io)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.encoder.into_inner().map_err(as_io)?.flush()
    }
}

fn as_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
