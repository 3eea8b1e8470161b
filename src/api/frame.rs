//! A picture.

use std::fmt;
use std::path::Path;

use carom_base::error::Error;
use carom_encode::png;

use crate::disk::files;

/// One picture of an animation.
#[derive(Clone)]
pub struct Frame(pub(super) carom_base::pixels::Frame);

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Frame {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Red, green, blue and straight alpha, a byte each, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.0.rgba()
    }

    /// Writes a PNG file, whole or not at all. Missing folders are made.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
        {
            return Err(
                Error::input(format!("cannot save a frame as `{}`", path.display()))
                    .hint("use a name that ends in .png"),
            );
        }
        files::write(path, &png::compact(&self.0)).map(drop)
    }
}
