//! Compresses the frames of a clip, and keeps what they share.

use std::cell::RefCell;
use std::sync::Arc;

use carom_base::pixels::{Frame, Ground};

use super::compress::compress;
use super::ground::CompressedGround;

thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::default());

pub struct Compressor {
    has_alpha: bool,
    /// The grounds of the frames in hand. One is not compressed if it is so flat that matches which end with each span would make it larger.
    grounds: Vec<(Arc<Frame>, Option<Compressed>)>,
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
            let is_same = |known: &(Arc<Frame>, _)| Arc::ptr_eq(&known.0, picture);
            if let Some(place) = earlier.iter().position(is_same) {
                self.grounds.push(earlier.swap_remove(place));
            } else if !self.grounds.iter().any(is_same) {
                self.grounds
                    .push((picture.clone(), self.compress_ground(picture)));
            }
        }
    }

    fn compress_ground(&self, ground: &Frame) -> Option<Compressed> {
        let in_spans = || match self.has_alpha {
            true => Compressed::Rgba(CompressedGround::new(ground)),
            false => Compressed::Rgb(CompressedGround::new(ground)),
        };
        let (compressed, whole) = rayon::join(in_spans, || self.compress(ground, <[u8]>::len));
        let size = match &compressed {
            Compressed::Rgb(compressed) => compressed.size(),
            Compressed::Rgba(compressed) => compressed.size(),
        };
        (size <= whole + whole / 32).then_some(compressed)
    }

    /// Calls `take` with a zlib stream of the frame's filtered rows.
    pub fn compress<T>(&self, frame: &Frame, take: impl FnOnce(&[u8]) -> T) -> T {
        BUFFER.with_borrow_mut(|buffer| {
            let length = self.compress_into(frame, buffer);
            take(&buffer[..length])
        })
    }

    /// It is not generic, so that it is compiled with this crate, which is optimised more than some of its callers.
    fn compress_into(&self, frame: &Frame, buffer: &mut Vec<u8>) -> usize {
        let is_its_own = |known: &&(Arc<Frame>, _)| matches!(frame.ground(), Ground::Picture(own) if Arc::ptr_eq(own, &known.0));
        let ground = self
            .grounds
            .iter()
            .find(is_its_own)
            .and_then(|known| known.1.as_ref());
        let length = ground.and_then(|ground| match ground {
            Compressed::Rgb(ground) => ground.compress(frame, buffer),
            Compressed::Rgba(ground) => ground.compress(frame, buffer),
        });
        length.unwrap_or_else(|| compress(frame, self.has_alpha, buffer))
    }
}
