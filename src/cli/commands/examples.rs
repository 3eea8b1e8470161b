//! The scenes that `carom new` offers. `scenes/examples.json` lists them, for the playground too.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// By what people want to make.
static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    serde_json::from_slice(file("examples.json")).expect("the list of examples is valid")
});

#[derive(Deserialize)]
struct Group {
    word: String,
    heading: String,
    examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Example {
    pub name: String,
    /// Those that go with it, by their paths in `scenes`.
    #[serde(default)]
    pub files: Vec<String>,
}

impl Example {
    /// It begins with a comment of one line, to say what it shows.
    pub fn text(&self) -> &'static str {
        str::from_utf8(file(&format!("{}.toml", self.name))).expect("an example is UTF-8")
    }
}

pub fn file(path: &str) -> &'static [u8] {
    let file = SCENES
        .get_file(path)
        .expect("the list names only files that are there");
    file.contents()
}

pub fn all() -> impl Iterator<Item = &'static Example> {
    GROUPS.iter().flat_map(|group| &group.examples)
}

/// Without headings every line begins with a name, for scripts, and the group is the second word.
pub fn list(has_headings: bool) -> String {
    let mut lines = Vec::new();
    for Group {
        word,
        heading,
        examples,
    } in &*GROUPS
    {
        if has_headings {
            lines.push(format!("\n{heading}\n"));
        }
        for example in examples {
            let name = &example.name;
            let summary = example
                .text()
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# ");
            lines.push(if has_headings {
                format!("  {name:18} {summary}\n")
            } else {
                format!("{name:18} {word:10} {summary}\n")
            });
        }
    }
    lines.concat().trim_start().to_owned()
}
