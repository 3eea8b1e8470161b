//! One HTML page that holds the player, the engine, a scene and its files.

use std::path::Path;

use carom_base::error::{Error, Result};
use carom_base::pixels::Frame;
use carom_encode::format_size;
use carom_play::Inputs;

use super::sink::{Sink, Written};
use crate::disk::files;

/// `web/build` makes it, which takes more than Rust.
#[cfg(feature = "page")]
const TEMPLATE: Option<&str> = Some(include_str!("../../web/dist/page.html"));
#[cfg(not(feature = "page"))]
const TEMPLATE: Option<&str> = None;

/// A browser holds them several times over while it opens the page.
const MOST_FILE_BYTES: u64 = 200_000_000;

pub struct Page<'a> {
    pub inputs: &'a Inputs,
    pub path: &'a Path,
}

impl Page<'_> {
    /// Returns the template.
    pub fn check(&self) -> Result<&'static str> {
        let refusal =
            |why: &str| Error::input(format!("cannot write `{}`: {why}", self.path.display()));
        let template = TEMPLATE.ok_or_else(|| {
            refusal("this build of carom does not hold the engine for a browser").hint(
                "a released program or wheel does; to build one, run `web/build` and then `cargo install --locked --path . --features page`",
            )
        })?;
        let size = self.inputs.size_of_files();
        if size > MOST_FILE_BYTES {
            let why = format!("the scene's files have {}", format_size(size));
            return Err(refusal(&why).hint(format!(
                "the limit for a page is {}",
                format_size(MOST_FILE_BYTES)
            )));
        }
        Ok(template)
    }
}

impl Sink for Page<'_> {
    fn takes(&self, _: u32) -> bool {
        false
    }

    fn write(&mut self, _: &[Frame]) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, _: Option<&Path>) -> Result<Written> {
        // Without any `<`, nothing in a scene can end the element that holds it.
        let json = self.inputs.to_json()?.replace('<', "\\u003c");
        let page = self.check()?.replacen("SCENE_JSON", &json, 1);
        files::write(self.path, page.as_bytes()).map(Written::from)
    }
}
