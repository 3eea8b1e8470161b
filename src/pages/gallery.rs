//! The cards of the gallery.

use base64::prelude::*;
use carom_base::pixels::Frame;
use carom_encode::png;
use serde::Serialize;

use super::gallery_files::Link;

/// Characters.
const MAX_SOURCE: usize = 20_000;

#[derive(Default, Serialize)]
pub struct Card {
    pub name: String,
    about: String,
    source: String,
    pub error: Option<String>,
    pub facts: Vec<String>,
    pub note: String,
    pub animation: Option<Link>,
    pub sound: Option<Link>,
    /// A PNG in Base64.
    still: String,
    width: u32,
    height: u32,
}

impl Card {
    /// For the scene with this text.
    pub fn new(name: String, text: &str) -> Card {
        let mut source: String = text.chars().take(MAX_SOURCE).collect();
        let about = opening_comment(&source);
        if source.len() < text.len() {
            source += "\n… (cut short)";
        }
        Card {
            name,
            about,
            source,
            ..Card::default()
        }
    }

    /// It stands in for the animation while that is paused.
    pub fn set_still(&mut self, still: &Frame) {
        self.still = BASE64_STANDARD.encode(png::still(still, true, None));
        self.width = still.width;
        self.height = still.height;
    }
}

/// The comment at the top of a scene. Its lines run on, and an empty one starts a paragraph. Lines for editors, such as
/// `#:schema`, are left out.
fn opening_comment(text: &str) -> String {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("#:"))
        .skip_while(|line| line.is_empty());
    let comment: Vec<&str> = lines
        .map_while(|line| Some(line.strip_prefix('#')?.trim_start_matches('#').trim()))
        .collect();
    let paragraphs = comment
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty());
    paragraphs
        .map(|lines| lines.join(" "))
        .collect::<Vec<_>>()
        .join("\n")
}
