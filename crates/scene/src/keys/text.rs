//! `[[text]]` and labels.

use super::shadow::{self, ShadowValue};
use carom_base::formula::{Expr, Type};
use carom_base::geom::{Pose, Rect, Vec2, vec2};
use carom_media::font::{Align, Line, Typeface, math};
use carom_model::{Bounds, Caption, Dimension, Formula, Quantity, Term, TextPart, Texts};

use super::context::Context;
use super::fonts::{self, FontNames};
use super::paint::{self, Blend, ColorValue};
use crate::compile::Symbols;
use crate::syntax::{Key, LiveMath, LiveNumber, LiveText, Pair, keywords, table};
use carom_base::span::Span;

keywords!(Align { Left = "left", Center = "center", Right = "right" });

table! {
    TextKeys {
        /// The words, with [formulas in braces](formulas.md#where-a-formula-goes). `\n` starts a new line. Default:
        /// required, or `math`.
        text: Option<LiveText>;
        /// In place of `text`: [mathematics](looks.md#mathematics) in LaTeX.
        math: Option<LiveMath>;
        /// The point at the middle of the first line's height. Default: top centre.
        position: Option<Pair<LiveNumber>>;
        /// The font's em, in pixels.
        size: LiveNumber, in Bounds::real(0.1, 100_000.0), = 24;
        /// Degrees about `position`, clockwise.
        angle: LiveNumber, of Dimension::ANGLE, = 0;
        /// Any [colour](looks.md#colours).
        color: ColorValue, = "gray";
        /// From 0, unseen, to 1.
        opacity: LiveNumber, in Bounds::FRACTION, = 1;
        /// The width of a soft halo, in pixels.
        glow: LiveNumber, in Bounds::NOT_NEGATIVE, = 0;
        /// A [shadow](looks.md#shadows): its blur in pixels, or `{ blur, offset, color }`.
        shadow: ShadowValue, in shadow::BLURS;
        /// A line round the letters, such as `{ color = "black", width = 1 }`.
        outline: Option<TextOutlineKeys>;
        /// Which part of each line is at `position`: `"left"`, `"center"` or `"right"`.
        align: Align, = "center";
        /// `"inter"`, a TTF or OTF file, or a list of them. Default: `canvas.font`.
        font: FontNames;
        /// A variable font's weight: 400 is regular, and 700 bold. Default: the font's own.
        weight: Option<f64>, in fonts::WEIGHTS;
        /// All digits have one width, so that a counter stands still.
        tabular: bool, = false;
        /// Lines wrap at this many pixels.
        width: Option<LiveNumber>, in Bounds::POSITIVE;
        /// With `"add"`, its light adds to what is under it.
        blend: Blend, = "normal";
    }
}

table! {
    TextOutlineKeys {
        /// A colour, keyframes, or a colour map by a formula.
        color: ColorValue, = "black";
        /// Pixels.
        width: LiveNumber, in Bounds::NOT_NEGATIVE, = 1;
    }
}

pub fn read_caption(keys: &TextKeys, context: &mut Context) -> Option<Caption> {
    let font = fonts::read(&keys.font, context);
    let font = fonts::styled(font, &keys.weight, *keys.tabular, context);
    if keys.math.is_written() {
        context
            .problems
            .no_effect(keys.width.span, "width", "mathematics does not wrap");
        context.problems.no_effect(
            keys.tabular.span,
            "tabular",
            "the digits of mathematics have one width",
        );
    } else {
        let hint = "add `text = \"…\"`, or `math`";
        context
            .problems
            .missing::<()>(keys.text.span, keys.span, "[[text]] needs `text`", hint);
    }
    let text = read_words(&keys.text, &keys.math, &font, context)?;
    let size = &keys.size.0;
    let middle = Formula::new(
        Expr::Constant(context.canvas.view.x / 2.0),
        Type::Number,
        size.source.clone(),
    );
    let caption = Caption {
        text,
        is_math: keys.math.is_written(),
        position: keys
            .position
            .value
            .clone()
            .map_or([middle, size.clone()], |pair| pair.0.map(|number| number.0)),
        size: size.clone(),
        angle: keys.angle.0.clone(),
        color: paint::read_part(&keys.color, context),
        opacity: keys.opacity.0.clone(),
        glow: keys.glow.0.clone(),
        shadow: shadow::read(&keys.shadow),
        outline: keys.outline.as_ref().map(|outline| {
            (
                outline.width.0.clone(),
                paint::read_part(&outline.color, context),
            )
        }),
        align: *keys.align,
        typeface: font,
        width: keys.width.as_ref().map(|width| width.0.clone()),
        adds: *keys.blend == Blend::Add,
    };
    if is_outside(&caption, context.canvas.view, context.symbols) {
        let hint = format!(
            "the picture is {}×{}",
            context.canvas.view.x, context.canvas.view.y
        );
        context.problems.warn(
            keys.position.span.or(keys.span),
            "this text is wholly outside the picture",
            hint,
        );
    }
    Some(caption)
}

/// Whichever of the two is written.
pub fn read_words(
    text: &Key<Option<LiveText>>,
    math: &Key<Option<LiveMath>>,
    font: &Typeface,
    context: &mut Context,
) -> Option<Formula> {
    match (&**text, &**math) {
        (Some(_), Some(_)) => context.problems.error(
            math.span,
            "`text` and `math` cannot both be given",
            "words within `math` are written `\\text{…}`",
        ),
        (Some(LiveText(words)), None) => {
            warn_of_missing_characters(words, font, text.span, context);
            Some(words.clone())
        }
        (None, math) => math.as_ref().map(|math| math.0.clone()),
    }
}

/// The index of a label among the scene's.
pub fn read_label(key: &Key<Option<LiveText>>, context: &mut Context) -> Option<u32> {
    let LiveText(text) = key.as_ref()?;
    warn_of_missing_characters(text, &context.typeface.clone(), key.span, context);
    context.parts.labels.push(text.clone());
    Some(context.parts.labels.len() as u32 - 1)
}

pub fn warn_of_missing_characters(
    text: &Formula,
    font: &Typeface,
    span: Span,
    context: &mut Context,
) {
    const MAX_LISTED: usize = 12;
    let mut missing = font.missing(&sample_text(text, "0123456789", context.symbols));
    missing.retain(|&character| context.missing_characters.insert(character));
    // An even sample of them shows each script, where the first few would all be of one.
    let sample = missing
        .iter()
        .step_by(missing.len().div_ceil(MAX_LISTED).max(1));
    let listed: Vec<String> = sample
        .map(|&character| format!("`{character}` (U+{:04X})", u32::from(character)))
        .collect();
    let message = match missing.len() {
        0 => return,
        1..=MAX_LISTED => format!("the font has no {}", listed.join(", ")),
        count => format!(
            "the font lacks {count} characters, among them {}",
            listed.join(", ")
        ),
    };
    let hint = "each shows as an empty box: name a font that has it in `canvas.font`, or in the `font` of a text";
    context.problems.warn(span, message, hint);
}

/// The text, with `number` in place of each number, and every text that it names outright.
fn sample_text(text: &Formula, number: &str, symbols: &Symbols) -> String {
    fn of_term(term: &Term, number: &str, texts: &Texts) -> String {
        let text_of = |value: &f64| texts.get(*value).text.to_string();
        match term {
            Expr::Constant(value) => text_of(value),
            Expr::Call { arguments, .. } => arguments[1..]
                .iter()
                .map(|choice| of_term(choice, number, texts))
                .collect(),
            Expr::Name(Quantity::Data(_, column)) => column
                .tables
                .iter()
                .flat_map(|(_, cells)| cells)
                .map(text_of)
                .collect(),
            Expr::Name(Quantity::Text(parts) | Quantity::Joined(parts)) => {
                of_parts(parts, number, texts)
            }
            _ => String::new(),
        }
    }
    fn of_parts(parts: &[TextPart], number: &str, texts: &Texts) -> String {
        let text_of = |part: &TextPart| match part {
            TextPart::Literal(text) => text.clone(),
            TextPart::Value(term, Type::Text, _) => of_term(term, number, texts),
            TextPart::Value(..) => number.to_owned(),
            TextPart::Each(each) => each
                .iter()
                .map(|parts| of_parts(parts, number, texts))
                .collect(),
        };
        parts.iter().map(text_of).collect()
    }
    of_term(&text.term, number, &symbols.texts)
}

/// False for one that moves.
fn is_outside(caption: &Caption, canvas: Vec2, symbols: &Symbols) -> bool {
    let [x, y] = &caption.position;
    let [Some(x), Some(y), Some(size), Some(angle)] =
        [x, y, &caption.size, &caption.angle].map(Formula::constant)
    else {
        return false;
    };
    let pose = Pose::new(vec2(x, y), angle);
    let picture = Rect {
        min: Vec2::ZERO,
        max: canvas,
    };
    if picture.meets(Rect::around(pose.position, 0.0)) {
        return false;
    }
    let text = sample_text(&caption.text, "0000", symbols);
    let place = |point: Vec2| pose.to_world(point * size);
    let lettering = if caption.is_math {
        math::typeset(&text, &caption.typeface, caption.align, place)
    } else {
        caption
            .typeface
            .typeset(&Line::unwrapped(&text), caption.align, place)
    };
    let corners = lettering.contours.concat();
    !corners.is_empty() && !Rect::of(corners).meets(picture)
}
