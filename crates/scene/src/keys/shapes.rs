//! What the shapes of bodies and of obstacles share: which keys go with a shape, and its letters.

use carom_base::geom::Contour;
use carom_media::decode;
use std::sync::Arc;

use carom_base::formula::{Expr, Type};
use carom_base::span::Span;
use carom_media::font::{Font, Typeface};
use carom_model::{Artwork, Dimension, Quantity, Units};

use crate::assets::Assets;
use crate::compile::{Scope, Symbols, When};
use crate::syntax::{Node, Problems, Slot, Toml};

/// The keys of one shape.
pub struct ShapeKeys<'a> {
    /// Such as "a ring".
    pub what: &'a str,
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
}

impl ShapeKeys<'_> {
    /// Whether a table has the keys that the shape needs and no others. `written` has each key that any shape has: its
    /// name, its place, and whether it has a value. `shape` is the place of that key.
    pub fn check(
        &self,
        shape: Span,
        written: &[(&str, Span, bool)],
        problems: &mut Problems,
    ) -> bool {
        let ShapeKeys {
            what,
            required,
            optional,
        } = *self;
        let errors = problems.errors;
        let mut is_complete = true;
        for &(key, span, is_read) in written {
            if required.contains(&key) {
                is_complete &= is_read;
                if span == Span::NONE {
                    problems.reject(
                        shape,
                        format!("{what} needs `{key}`"),
                        format!("add `{key}` to this table"),
                    );
                }
            } else if span != Span::NONE && !optional.contains(&key) {
                let hint = format!("its keys are: {}", [required, optional].concat().join(", "));
                problems.reject(span, format!("`{key}` does not apply to {what}"), hint);
            }
        }
        is_complete && problems.errors == errors
    }
}

/// Reads path data, which is written at `span`. One that keeps its own coordinates is in the scene's `units`.
pub fn path(
    data: &str,
    span: Span,
    units: Option<&Units>,
    problems: &mut Problems,
) -> Option<Vec<Contour>> {
    let mut contours = decode::path(data).map_or_else(
        |cause| problems.error(span, "cannot use this path", cause),
        Some,
    )?;
    if let Some(units) = units {
        for point in contours.iter_mut().flat_map(|contour| &mut contour.points) {
            *point = units.pair_to_engine(Dimension::OFFSET, *point);
            if point.length() >= 1e15 {
                return problems.error(span, "cannot use this path", "its numbers are too large");
            }
        }
    }
    Some(contours)
}

/// `font` is empty for the built-in one.
pub fn typeface(
    font: &str,
    span: Span,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Option<Arc<Typeface>> {
    Some(Arc::new(Typeface::of(if font.is_empty() {
        Font::built_in()
    } else {
        assets.font(font, span, problems)?
    })))
}

pub fn warn_of_boxes(text: &str, typeface: &Typeface, span: Span, problems: &mut Problems) {
    if let Some(missing) = typeface.missing(text).first() {
        problems.warn(
            span,
            format!(
                "the font has no `{missing}` (U+{:04X})",
                u32::from(*missing)
            ),
            "it becomes an empty box; `font` can name a font that has it",
        );
    }
}

/// The value of a text key that is the same for a whole table.
pub fn table_text(
    table: &Node,
    key: &'static str,
    symbols: &Symbols,
    problems: &mut Problems,
) -> Option<(String, Span)> {
    let node = table.get_ref().get(key)?;
    let text = node.get_ref().as_str()?;
    let scope = Scope::of_scene(symbols, symbols.seed.named("scene"));
    let site = Slot::new(key).site(node.span(), When::Load);
    let parts = scope
        .text(text, &site)
        .map_or_else(|mistake| problems.mistake(node.span(), text, mistake), Some)?;
    let formula = scope.finish(Expr::Name(Quantity::Text(parts)), Type::Text, text, &site);
    Some((symbols.spell_out(&formula), node.span()))
}

/// The letters of a table with `split = true`.
pub fn split_letters(
    table: &Node,
    symbols: &Symbols,
    assets: &mut Assets,
    problems: &mut Problems,
) -> Option<Vec<Artwork>> {
    let split = table
        .get_ref()
        .get("split")
        .filter(|split| matches!(split.get_ref(), Toml::Boolean(true)))?;
    let errors = problems.errors;
    let Some((text, span)) = table_text(table, "text", symbols, problems) else {
        if problems.errors == errors {
            problems.reject(
                split.span(),
                "`split` needs one `text`",
                "write it as one string, without `each`",
            );
        }
        return None;
    };
    let (font, font_span) =
        table_text(table, "font", symbols, problems).unwrap_or((String::new(), span));
    let typeface = typeface(&font, font_span, assets, problems)?;
    warn_of_boxes(&text, &typeface, span, problems);
    let letters = Artwork::of_letters(&text, &typeface);
    if letters.is_empty() {
        return problems.error(
            span,
            "this text has no letters",
            "each body is the outline of one",
        );
    }
    Some(letters)
}
