//! TrueType and OpenType fonts.

use file_format::FileFormat;

use super::kind;
use crate::font::Font;

pub fn font(bytes: &[u8]) -> Result<Font, String> {
    if let Some(font) = Font::new(bytes) {
        return Ok(font);
    }

    Err(
        match kind::other_than(
            &[
                FileFormat::Truetype,
                FileFormat::Opentype,
                FileFormat::TruetypeCollection,
            ],
            bytes,
        ) {
            Some(kind) => format!("it is {kind}: choose a TTF or OTF file"),
            None => "it is damaged, or not a TTF or OTF file".to_owned(),
        },
    )
}
