//! The HTML pages. The report and the gallery are each one file that needs nothing else. Every value in a page is escaped.

pub mod gallery;
pub mod gallery_files;

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use std::io::Read;
use std::path::{Path, PathBuf};

use carom_base::error::{Error, Result};

pub const REPORT: &str = include_str!("report.html");
pub const GALLERY: &str = include_str!("gallery.html");
pub const PREVIEW: &str = include_str!("preview/page.html");

macro_rules! scripts {
    ($($path:literal)*) => { &[$(($path, include_str!($path))),*] };
}

/// Modules, which the preview serves by their paths.
pub const PREVIEW_SCRIPTS: &[(&str, &str)] = scripts!(
    "preview/main.js" "preview/server.js" "player/player.js" "player/parts.js" "player/playback.js" "player/picture.js"
    "player/sound.js" "player/timeline.js" "player/trial.js" "player/fields.js" "player/inspector.js"
);

const INCLUDED: [(&str, &str); 5] = [
    ("gallery.js", include_str!("gallery.js")),
    ("base.css", include_str!("base.css")),
    ("report.js", include_str!("report.js")),
    ("player.css", include_str!("player/player.css")),
    ("player.html", include_str!("player/player.html")),
];

pub fn render(page: &'static str, values: &serde_json::Value) -> String {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    let added = INCLUDED
        .into_iter()
        .try_for_each(|(name, text)| templates.add_template(name, text));
    added
        .and_then(|()| templates.render_str(page, Serde(values)))
        .expect("the built-in pages are valid templates")
}

/// Where `page` goes in `folder`. The error is that something else is there, such as the front page of a user's site.
pub fn place_for(page: &'static str, folder: &Path) -> Result<PathBuf> {
    let path = folder.join("index.html");
    let mut head = Vec::new();
    let marker = page
        .lines()
        .find(|line| line.contains(r#"name="generator""#))
        .expect("a page names its generator");
    let is_foreign = path.is_file()
        && (std::fs::File::open(&path)
            .and_then(|file| file.take(4096).read_to_end(&mut head))
            .is_err()
            || !String::from_utf8_lossy(&head).contains(marker));
    if is_foreign {
        Err(Error::input(format!(
            "`{}` is another page, and would be overwritten",
            path.display()
        ))
        .hint("choose another folder, or remove that file"))
    } else {
        Ok(path)
    }
}
