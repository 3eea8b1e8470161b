//! The record of a frame: the size in bytes of a new ground's runs or else 0, those runs, and the frame's own.

use carom_base::error::Result;
use carom_base::pixels::{Frame, Ground};
use rayon::prelude::*;

use super::runs;
use crate::packer::Packer;

#[derive(Default)]
pub struct GifPacker {
    /// That of the last frame.
    ground: Option<Ground>,
}

impl Packer for GifPacker {
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()> {
        let is_new = |frame: &&Frame| {
            self.ground.replace(frame.ground().clone()).as_ref() != Some(frame.ground())
        };
        let has_new_ground: Vec<bool> = frames.iter().map(is_new).collect();
        let all = frames.par_iter().zip(has_new_ground).zip(records);
        all.with_max_len(1)
            .for_each(|((frame, has_new_ground), record)| {
                let mut start = 1;
                if let (Ground::Picture(picture), true) = (frame.ground(), has_new_ground) {
                    runs::pack(picture, record, start);
                    start = record.len() / 4;
                }
                runs::pack(frame, record, start);
                record[..4].copy_from_slice(&(4 * (start as u32 - 1)).to_le_bytes());
            });
        Ok(())
    }
}

/// The runs of a new ground, which may be empty, and those of the frame.
pub fn split(record: &[u8]) -> (&[u8], &[u8]) {
    let (size, rest) = record.split_first_chunk().unwrap_or((&[0; 4], record));
    rest.split_at(u32::from_le_bytes(*size) as usize)
}
