//! The record of a frame: a word that says whether its ground is a picture, and then its changes or its runs.
//!
//! A frame on a picture has a run for nearly every pixel, so only the pixels that change are packed. One on a plain ground has few
//! runs, and each band that changes is packed whole, since painting unchanged pixels again often makes the file smaller.

use carom_base::error::Result;
use carom_base::pixels::{Frame, Ground, Version};
use rayon::prelude::*;

use super::{changes, runs};
use crate::packer::Packer;

#[derive(Default)]
pub struct GifPacker {
    /// The last frame, if its ground is a picture.
    last: Option<Frame>,
    last_versions: Vec<Version>,
}

/// A shard's first frame has all its pixels, which changes no byte of the GIF.
pub enum Record<'a> {
    Runs(&'a [u8]),
    Changes(&'a [u8]),
}

impl Record<'_> {
    pub fn of(record: &[u8]) -> Record<'_> {
        match record.split_at(4) {
            ([0, ..], runs) => Record::Runs(runs),
            (_, changes) => Record::Changes(changes),
        }
    }
}

fn is_on_picture(frame: &Frame) -> bool {
    matches!(frame.ground(), Ground::Picture(_))
}

impl Packer for GifPacker {
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()> {
        let all = frames.par_iter().zip(records).enumerate();
        all.with_max_len(1).for_each(|(index, (frame, record))| {
            let before = index.checked_sub(1).map(|index| frames[index]);
            if is_on_picture(frame) {
                let before = before.or(self.last.as_ref());
                changes::pack(
                    frame,
                    before.filter(|before| before.ground() == frame.ground()),
                    record,
                    1,
                );
            } else {
                runs::pack(
                    frame,
                    before.map_or(&self.last_versions, |before| before.versions()),
                    record,
                    1,
                );
            }
            record[..4].copy_from_slice(&u32::from(is_on_picture(frame)).to_le_bytes());
        });
        if let Some(&frame) = frames.last() {
            frame.versions().clone_into(&mut self.last_versions);
            match &mut self.last {
                _ if !is_on_picture(frame) => self.last = None,
                Some(last) => last.copy_from(frame),
                None => self.last = Some(frame.clone()),
            }
        }
        Ok(())
    }
}
