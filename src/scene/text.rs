//! `[[text]]` and labels, with their placeholders resolved.

use super::context::Context;
use super::syntax::{Bounds, Key, Span, keywords, table};
use crate::color::Rgba;
use crate::font::{Align, Font};
use crate::geom::{Rect, Vec2, vec2};
use crate::model::{Caption, TextPart};

const MAX_CHARACTERS: usize = 10_000;

keywords!(Align { Left = "left", Center = "center", Right = "right" });

table! {
    TextKeys {
        /// Required. {frame}, {time}, {count}, {hits}, {count.NAME} and {hits.NAME} are filled in.
        text: Option<String>;
        /// Where the middle of the first line's height is; by default at the top centre.
        position: Option<[f64; 2]>;
        /// The font's em, in pixels.
        size: f64, in Bounds::real(0.1, 100_000.0), = 24;
        /// Any CSS colour.
        color: Rgba, = "gray";
        /// Which part of each line is at `position`.
        align: Align, = "center";
        /// A TTF or OTF file; by default DejaVu Sans Bold, which is built in.
        font: Option<String>;
    }
}

pub fn read_caption(keys: &TextKeys, context: &mut Context) -> Option<Caption> {
    let font = match &*keys.font {
        Some(name) => context.assets.font(name, keys.font.span, context.problems),
        None => Some(Font::built_in()),
    };
    let Some(text) = &*keys.text else {
        return context.problems.missing(
            keys.text.span,
            keys.span,
            "[[text]] needs `text`",
            "add `text = \"…\"`",
        );
    };
    let parts = read_parts(
        text,
        keys.text.span,
        &["frame", "time", "count", "hits"],
        context,
    )?;
    let font = font?;
    warn_of_missing_characters(&parts, &font, keys.text.span, context);
    let top_centre = vec2(context.canvas.size.x / 2.0, *keys.size);
    let caption = Caption {
        parts,
        position: keys.position.map_or(top_centre, Vec2::from),
        size: *keys.size,
        color: *keys.color,
        align: *keys.align,
        font,
    };
    if is_outside(&caption, context.canvas.size) {
        let hint = format!(
            "the picture is {}×{}",
            context.canvas.size.x, context.canvas.size.y
        );
        context.problems.warn(
            keys.position.span.or(keys.span),
            "this text is wholly outside the picture",
            hint,
        );
    }
    Some(caption)
}

/// The index of a label among the scene's.
pub fn read_label(key: &Key<Option<String>>, context: &mut Context) -> Option<u32> {
    let parts = read_parts(key.as_ref()?, key.span, &["id", "n"], context)?;
    warn_of_missing_characters(&parts, &Font::built_in(), key.span, context);
    context.labels.push(parts);
    Some(context.labels.len() as u32 - 1)
}

/// `known` are the placeholders that this text may have.
fn read_parts(
    text: &str,
    span: Span,
    known: &[&str],
    context: &mut Context,
) -> Option<Vec<TextPart>> {
    if text.chars().count() > MAX_CHARACTERS {
        let hint = format!("the limit is {MAX_CHARACTERS} characters");
        return context.problems.error(span, "this text is too long", hint);
    }
    let text = text.replace("\r\n", "\n").replace('\t', " ");
    let mut parts = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let next_brace = rest.find(['{', '}']).unwrap_or(rest.len());
        if rest.starts_with("{{") || rest.starts_with("}}") {
            parts.push(TextPart::Literal(rest[..1].to_owned()));
            rest = &rest[2..];
        } else if next_brace > 0 {
            parts.push(TextPart::Literal(rest[..next_brace].to_owned()));
            rest = &rest[next_brace..];
        } else if let Some((inner, after)) =
            rest.strip_prefix('{').and_then(|open| open.split_once('}'))
        {
            parts.extend(read_placeholder(inner, span, known, context));
            rest = after;
        } else {
            let hint = "write `{{` or `}}` for a brace itself";
            return context
                .problems
                .error(span, "a brace in this text has no partner", hint);
        }
    }
    Some(parts)
}

fn read_placeholder(
    inner: &str,
    span: Span,
    known: &[&str],
    context: &mut Context,
) -> Option<TextPart> {
    let (word, name) = match inner.split_once('.') {
        Some((word, name)) => (word, Some(name)),
        None => (inner, None),
    };
    let word = word.to_ascii_lowercase();
    let takes_name = word == "count" || word == "hits";
    if !known.contains(&word.as_str()) || (name.is_some() && !takes_name) {
        let hint = context.problems.suggest(&word, known.iter().copied());
        return context
            .problems
            .error(span, format!("unknown placeholder `{{{inner}}}`"), hint);
    }
    let table = match name {
        Some(name) => Some(
            context
                .names
                .lookup(name, span, &[], context.problems)?
                .table,
        ),
        None => None,
    };
    Some(match word.as_str() {
        "frame" => TextPart::Frame,
        "time" => TextPart::Time,
        "count" => TextPart::Count(table),
        "hits" => TextPart::Hits(table),
        "id" => TextPart::Id,
        _ => TextPart::Number,
    })
}

fn warn_of_missing_characters(parts: &[TextPart], font: &Font, span: Span, context: &mut Context) {
    for character in font
        .missing(&sample_text(parts, "0123456789"))
        .into_iter()
        .take(10)
    {
        if !context.missing_characters.insert(character) {
            continue;
        }
        let message = format!(
            "the font has no `{}` (U+{:04X})",
            character.escape_debug(),
            u32::from(character)
        );
        let hint = "it shows as an empty box; in [[text]], `font` can name a font that has it";
        context.problems.warn(span, message, hint);
    }
}

/// The text, with `number` in place of each placeholder.
fn sample_text(parts: &[TextPart], number: &str) -> String {
    let text_of = |part: &TextPart| match part {
        TextPart::Literal(text) => text.clone(),
        _ => number.to_owned(),
    };
    parts.iter().map(text_of).collect()
}

fn is_outside(caption: &Caption, canvas: Vec2) -> bool {
    let picture = Rect {
        min: Vec2::ZERO,
        max: canvas,
    };
    if picture.meets(Rect::around(caption.position, 0.0)) {
        return false;
    }
    let text = sample_text(&caption.parts, "0000");
    let lettering = caption.font.typeset(&text, caption.align, |point| {
        caption.position + point * caption.size
    });
    let corners = lettering.contours.concat();
    !corners.is_empty() && !Rect::of(corners).meets(picture)
}
