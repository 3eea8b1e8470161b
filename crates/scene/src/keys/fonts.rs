//! A `font` key, and those that go with it.

use std::sync::Arc;

use carom_media::font::{Font, Typeface};
use carom_model::Bounds;

use super::context::Context;
use crate::syntax::{Key, OneOr};

pub type FontNames = Option<OneOr<String, Vec<String>>>;

pub const WEIGHTS: Bounds = Bounds::real(1.0, 1000.0);

/// Reads the fonts that a key names, with the built-in one as the last fallback. Without the key, it gives the canvas's.
pub fn read(key: &Key<FontNames>, context: &mut Context) -> Arc<Typeface> {
    let Some(names) = &**key else {
        return context.typeface.clone();
    };
    let mut fonts: Vec<Arc<Font>> = names
        .all()
        .iter()
        .filter_map(|name| context.assets.font(name, key.span, context.problems))
        .collect();
    fonts.push(Font::built_in());
    Arc::new(Typeface {
        fonts,
        is_tabular: false,
    })
}

pub fn styled(
    typeface: Arc<Typeface>,
    weight: &Key<Option<f64>>,
    is_tabular: bool,
    context: &mut Context,
) -> Arc<Typeface> {
    let mut fonts = typeface.fonts.clone();
    let mut is_variable = false;
    for font in &mut fonts {
        if let Some(weighted) = weight.and_then(|weight| font.at_weight(weight as f32)) {
            *font = Arc::new(weighted);
            is_variable = true;
        }
    }
    if !is_variable && context.problems.errors == 0 {
        context.problems.no_effect(
            weight.span,
            "weight",
            "it needs a variable font in `font`, such as the built-in \"inter\"",
        );
    }
    Arc::new(Typeface { fonts, is_tabular })
}
