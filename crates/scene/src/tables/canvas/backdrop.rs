//! `canvas.background`, which may be more than a colour.

use carom_base::color::Rgba;
use carom_base::formula::Expr;
use carom_model::{Backdrop, LivePaint, Paint, Quantity, Term, TextPart};

use crate::keys::{ColorValue, Context, paint};
use crate::syntax::Key;

/// With the one colour that stands for it.
pub fn read(key: &Key<ColorValue>, context: &mut Context) -> (Backdrop, Rgba) {
    if let ColorValue::Table(keys) = &**key
        && let Some(name) = &*keys.image
    {
        if keys.at.is_written()
            || keys.area.is_written()
            || keys.by.is_written()
            || keys.gradient.is_written()
        {
            context.problems.reject(
                key.span,
                "a background picture takes no other key",
                "write `{ image = \"FILE\" }`",
            );
        }
        let Some(image) = context
            .assets
            .picture(name, keys.image.span, context.problems)
        else {
            return (Backdrop::Paint(Paint::Fixed(Rgba::WHITE)), Rgba::WHITE);
        };
        let (mean, is_opaque) = image.tone();
        return (
            Backdrop::Image(image),
            if is_opaque { mean } else { Rgba::default() },
        );
    }
    let paint = paint::read_part(key, context);
    let typical = match paint {
        Paint::Fixed(color) => Some(color),
        Paint::Live(index) => match &context.parts.paints[index as usize] {
            LivePaint::Gradient(gradient) => middle_if_opaque(gradient.map.stops()),
            LivePaint::Time { map, .. } => middle_if_opaque(map.stops()),
            LivePaint::Formula(formula) => typical_if_opaque(&formula.term),
            LivePaint::Speed { .. } | LivePaint::Picture { .. } => None,
        },
    };
    (Backdrop::Paint(paint), typical.unwrap_or_default())
}

fn middle_if_opaque(colors: &[Rgba]) -> Option<Rgba> {
    colors
        .iter()
        .all(|color| color.is_opaque())
        .then(|| colors[(colors.len() - 1) / 2].mix(colors[colors.len() / 2], 0.5))
}

/// `None` unless every colour that it can give is opaque.
fn typical_if_opaque(term: &Term) -> Option<Rgba> {
    let of_all = |terms: Vec<&Term>| {
        middle_if_opaque(
            &terms
                .into_iter()
                .map(typical_if_opaque)
                .collect::<Option<Vec<_>>>()?,
        )
    };
    let has_alpha = |part: &TextPart| {
        !matches!(part, TextPart::Value(..))
            && !matches!(part, TextPart::Literal(text) if !text.contains(['/', ',', '#']))
    };
    match term {
        Expr::Constant(color) => middle_if_opaque(&[Rgba::from_number(*color)]),
        Expr::Call { arguments, .. } => of_all(arguments[1..].iter().collect()),
        Expr::Name(Quantity::Keyframes { keyframes, .. }) => {
            of_all(keyframes.keys.iter().map(|key| &key.1).collect())
        }
        Expr::Name(Quantity::Mapped(map, _)) => middle_if_opaque(map.stops()),
        Expr::Name(Quantity::Channels(_, channels)) => {
            matches!(channels[3], Expr::Constant(1.0)).then_some(Rgba::BLACK)
        }
        Expr::Name(Quantity::Text(parts)) => (!parts.iter().any(has_alpha)).then_some(Rgba::BLACK),
        _ => None,
    }
}
