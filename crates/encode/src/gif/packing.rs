//! The record of a frame: a word that says whether its ground is a picture, and then its runs.
//!
//! Such a frame has a run for nearly every pixel, so only its changes are packed. One on a plain ground has few runs, and is
//! packed whole, since painting unchanged pixels again often makes it smaller.

use carom_base::error::Result;
use carom_base::pixels::{Frame, Ground};
use rayon::prelude::*;

use super::runs;
use crate::packer::Packer;

#[derive(Default)]
pub struct GifPacker {
    /// The last frame, if its ground is a picture.
    last: Option<Frame>,
}

fn is_on_picture(frame: &Frame) -> bool {
    matches!(frame.ground(), Ground::Picture(_))
}

impl Packer for GifPacker {
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()> {
        let all = frames.par_iter().zip(records).enumerate();
        all.with_max_len(1).for_each(|(index, (frame, record))| {
            let before = index
                .checked_sub(1)
                .map_or(self.last.as_ref(), |index| Some(frames[index]));
            let before =
                before.filter(|before| is_on_picture(frame) && before.ground() == frame.ground());
            runs::pack(frame, before, record, 1);
            record[..4].copy_from_slice(&u32::from(is_on_picture(frame)).to_le_bytes());
        });
        match (frames.last(), &mut self.last) {
            (None, _) => {}
            (Some(frame), _) if !is_on_picture(frame) => self.last = None,
            (Some(frame), Some(last)) => last.copy_from(frame),
            (Some(&frame), None) => self.last = Some(frame.clone()),
        }
        Ok(())
    }
}

/// Whether the frame's ground is a picture, and its runs. A shard's first frame is whole, which changes no byte of the GIF.
pub fn split(record: &[u8]) -> (bool, &[u8]) {
    let (kind, runs) = record.split_at(4);
    (kind[0] == 1, runs)
}
