//! Captions and labels, with their placeholders resolved.

use std::sync::Arc;

use super::build::{Builder, Named};
use super::source::Span;
use super::tables::{Align, TextTable};
use super::value::Key;
use crate::color::Rgba;
use crate::font::Font;
use crate::geom::{Vec2, vec2};

const MAX_CHARACTERS: usize = 10_000;

pub struct Caption {
    pub parts: Vec<Part>,
    pub position: Vec2,
    pub size: f64,
    pub color: Rgba,
    pub align: Align,
    pub font: Arc<Font>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Literal(String),
    Frame,
    Time,
    /// Of all bodies, or of one table.
    Count(Option<Counted>),
    Hits(Option<Counted>),
    Id,
    /// A body's place in its table.
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counted {
    Group(usize),
    Obstacles(usize),
}

impl Builder<'_> {
    pub(super) fn caption(&mut self, table: &TextTable) -> Option<Caption> {
        let font = match &*table.font {
            Some(name) => self.assets.font(name, table.font.span, &mut self.problems),
            None => Some(Font::built_in()),
        };
        let Some(text) = &*table.text else {
            return self.problems.missing(
                table.text.span,
                table.span,
                "[[text]] needs `text`",
                "add `text = \"…\"`",
            );
        };
        let parts = self.parts(
            text,
            table.text.span,
            &["frame", "time", "count", "hits"],
            font.as_deref(),
        )?;
        let position = table
            .position
            .map_or(vec2(self.canvas.size.x / 2.0, *table.size), Vec2::from);
        Some(Caption {
            parts,
            position,
            size: *table.size,
            color: *table.color,
            align: *table.align,
            font: font?,
        })
    }

    /// The index of a body's label among the scene's.
    pub(super) fn label(&mut self, key: &Key<Option<String>>) -> Option<u32> {
        let parts = self.parts(
            key.as_ref()?,
            key.span,
            &["id", "n"],
            Some(&Font::built_in()),
        )?;
        self.labels.push(parts);
        Some(self.labels.len() as u32 - 1)
    }

    fn parts(
        &mut self,
        text: &str,
        span: Span,
        known: &[&str],
        font: Option<&Font>,
    ) -> Option<Vec<Part>> {
        if text.chars().count() > MAX_CHARACTERS {
            return self.problems.error(
                span,
                "this text is too long",
                format!("the limit is {MAX_CHARACTERS} characters"),
            );
        }
        let text = text.replace("\r\n", "\n").replace('\t', " ");
        let mut parts = Vec::new();
        let mut rest = text.as_str();
        let mut shown = String::new();
        while !rest.is_empty() {
            let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
            let plain = if is_doubled {
                1
            } else {
                rest.find(['{', '}']).unwrap_or(rest.len())
            };
            if plain > 0 {
                shown += &rest[..plain];
                parts.push(Part::Literal(rest[..plain].to_owned()));
                rest = &rest[plain + usize::from(is_doubled)..];
            } else if let Some((inner, after)) =
                rest.strip_prefix('{').and_then(|open| open.split_once('}'))
            {
                shown += "0123456789";
                parts.extend(self.placeholder(inner, span, known));
                rest = after;
            } else {
                return self.problems.error(
                    span,
                    "a brace in this text has no partner",
                    "write `{{` or `}}` for a brace itself",
                );
            }
        }
        for character in font.iter().flat_map(|font| font.missing(&shown)).take(10) {
            let message = format!(
                "the font has no `{}` (U+{:04X})",
                character.escape_debug(),
                u32::from(character)
            );
            self.problems.warn(
                span,
                message,
                "it shows as an empty box; in [[text]], `font` can name a font that has it",
            );
        }
        Some(parts)
    }

    fn placeholder(&mut self, inner: &str, span: Span, known: &[&str]) -> Option<Part> {
        let (word, name) = inner
            .split_once('.')
            .map_or((inner, None), |(word, name)| (word, Some(name)));
        let word = word.to_ascii_lowercase();
        if !known.contains(&word.as_str()) || name.is_some() && !matches!(&*word, "count" | "hits")
        {
            let hint = self.problems.suggest(&word, known.iter().copied());
            return self
                .problems
                .error(span, format!("unknown placeholder `{{{inner}}}`"), hint);
        }
        let counted = match name {
            Some(name) => Some(match self.lookup(name, span, &[])? {
                Named::Group(group) => Counted::Group(group),
                Named::Obstacles { table, .. } => Counted::Obstacles(table),
            }),
            None => None,
        };
        Some(match word.as_str() {
            "frame" => Part::Frame,
            "time" => Part::Time,
            "count" => Part::Count(counted),
            "hits" => Part::Hits(counted),
            "id" => Part::Id,
            _ => Part::Place,
        })
    }
}
