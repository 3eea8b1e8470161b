//! One finished picture.

use std::fmt;

/// One picture of an animation.
#[derive(Clone)]
pub struct Frame {
    pub(crate) number: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Frame {
    pub(crate) fn blank((width, height): (u32, u32)) -> Frame {
        Frame {
            number: 0,
            width,
            height,
            pixels: vec![[0; 4]; width as usize * height as usize],
        }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and straight alpha, a byte each, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, [u8; 4]> {
        self.pixels.chunks_exact(self.width as usize)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame {} ({}×{})", self.number, self.width, self.height)
    }
}
