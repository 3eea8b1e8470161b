//! A `font` key, and those that go with it.

use std::sync::Arc;

use carom_media::font::{Font, Typeface};

use super::context::Context;
use crate::syntax::{Key, OneOr};

pub type FontNames = Option<OneOr<String, Vec<String>>>;

/// Without the key, it is that of the canvas. A single file has no fallback, unless it `is_default`.
pub fn read(key: &Key<FontNames>, is_default: bool, context: &mut Context) -> Arc<Typeface> {
    let Some(names) = &**key else {
        return context.typeface.clone();
    };
    let mut fonts: Vec<Arc<Font>> = names
        .all()
        .iter()
        .filter_map(|name| context.assets.font(name, key.span, context.problems))
        .collect();
    if is_default || fonts.is_empty() || matches!(names, OneOr::Many(_)) {
        fonts.push(Font::built_in());
    } else if !fonts[0].has_outlines {
        let hint = format!(
            "write it in a list, so that letters come from the built-in font: `font = [\"{}\"]`",
            names.all()[0]
        );
        context.problems.reject(
            key.span,
            "this is a colour emoji font, which has no letters",
            hint,
        );
    }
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
        context
            .problems
            .no_effect(weight.span, "weight", "it needs a variable font in `font`");
    }
    Arc::new(Typeface { fonts, is_tabular })
}
