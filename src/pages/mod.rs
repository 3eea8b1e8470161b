//! The HTML pages. Each is one file that needs nothing else, and every value in it is escaped.

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};

pub const REPORT: &str = include_str!("report.html");
pub const GALLERY: &str = include_str!("gallery.html");
pub const PREVIEW: &str = include_str!("preview.html");

const INCLUDED: [(&str, &str); 3] = [
    ("base.css", include_str!("base.css")),
    ("report.js", include_str!("report.js")),
    ("preview.js", include_str!("preview.js")),
];

pub fn render(page: &'static str, values: &serde_json::Value) -> String {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    let added = INCLUDED.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    added.and_then(|()| templates.render_str(page, Serde(values))).expect("the built-in pages are valid templates")
}
