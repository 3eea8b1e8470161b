//! TrueType and OpenType fonts.

use file_format::FileFormat;
use skrifa::{FontRef, Tag};

use super::kind;
use crate::font::Font;

pub fn font(bytes: &[u8]) -> Result<Font, String> {
    if let Some(font) = Font::new(bytes) {
        return Ok(font);
    }
    let has_bitmaps = |face: FontRef| {
        [b"CBDT", b"sbix"]
            .iter()
            .any(|tag| face.table_data(Tag::new(tag)).is_some())
    };
    if FontRef::from_index(bytes, 0).is_ok_and(has_bitmaps) {
        return Err(
            "it is a colour emoji font, which carom does not draw: choose a font of outlines"
                .to_owned(),
        );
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
