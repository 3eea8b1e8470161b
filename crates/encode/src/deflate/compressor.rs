//! Compresses the frames of a clip, and keeps what they share.

use std::sync::Arc;

use carom_base::pixels::{Frame, Ground};

use super::compress::{BUFFER, compress};
use super::ground::CompressedGround;

pub struct Compressor {
    has_alpha: bool,
    /// The grounds of the frames in hand.
    grounds: Vec<(Arc<Frame>, Compressed)>,
}

enum Compressed {
    Rgb(CompressedGround<3>),
    Rgba(CompressedGround<4>),
}

impl Compressor {
    pub fn new(has_alpha: bool) -> Compressor {
        Compressor {
            has_alpha,
            grounds: Vec::new(),
        }
    }

    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// Gets ready for these frames. One that it is not ready for takes longer.
    pub fn prepare<'a>(&mut self, frames: impl Iterator<Item = &'a Frame>) {
        let mut earlier = std::mem::take(&mut self.grounds);
        for frame in frames {
            let Ground::Picture(picture) = frame.ground() else {
                continue;
            };
            let is_same = |known: &(Arc<Frame>, Compressed)| Arc::ptr_eq(&known.0, picture);
            if let Some(place) = earlier.iter().position(is_same) {
                self.grounds.push(earlier.swap_remove(place));
            } else if !self.grounds.iter().any(is_same) {
                let compressed = match self.has_alpha {
                    true => Compressed::Rgba(CompressedGround::new(picture)),
                    false => Compressed::Rgb(CompressedGround::new(picture)),
                };
                self.grounds.push((picture.clone(), compressed));
            }
        }
    }

    /// A zlib stream of the frame's filtered rows.
    pub fn compress(&self, frame: &Frame) -> Vec<u8> {
        let is_its_own = |known: &&(Arc<Frame>, Compressed)| matches!(frame.ground(), Ground::Picture(own) if Arc::ptr_eq(own, &known.0));
        let on_ground = self
            .grounds
            .iter()
            .find(is_its_own)
            .and_then(|(ground, compressed)| {
                BUFFER.with_borrow_mut(|buffer| match compressed {
                    Compressed::Rgb(compressed) => compressed.compress(frame, ground, buffer),
                    Compressed::Rgba(compressed) => compressed.compress(frame, ground, buffer),
                })
            });
        on_ground.unwrap_or_else(|| compress(frame, self.has_alpha))
    }
}
