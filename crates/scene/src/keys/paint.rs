//! A `color` key: a colour, a list, a formula, keyframes, a colour map or a picture.

use super::declare::has_keyword;
use serde_json::{Value as Json, json};
use std::sync::Arc;

use carom_base::color::{ColorMap, Rgba};
use carom_base::formula::{Expr, Type, fraction_of};
use carom_base::geom::{Rect, Vec2, vec2};
use carom_model::{
    Bounds, Coloring, Dimension, Formula, Gradient, LivePaint, Paint, Picture, Property, Quantity,
    TableId, Term,
};

use super::context::Context;
use crate::syntax::{
    Key, LiveColor, LiveNumber, Node, OneOr, Problems, Slot, Value, each_of, is_keyframes,
    keywords, table,
};
use carom_base::span::Span;

keywords!(
    enum Blend {
        Normal = "normal",
        Add = "add",
    }
);

#[derive(Clone, Debug)]
pub enum ColorBy {
    Index,
    Speed,
    Time,
    Formula(Formula),
}

impl Value for ColorBy {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let word = node
            .get_ref()
            .as_str()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase();
        match word.as_str() {
            "index" => Some(ColorBy::Index),
            "speed" => Some(ColorBy::Speed),
            "time" => Some(ColorBy::Time),
            _ => LiveNumber::read(node, slot, problems).map(|number| ColorBy::Formula(number.0)),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [{ "enum": ["index", "speed", "time"] }, LiveNumber::schema(bounds)] })
    }
}

/// The map of a colour by speed goes by the engine's speed. A formula has no dimension that could be known.
fn mapped_dimension(color: &Node, _: Dimension) -> Dimension {
    if has_keyword(color, "by", "speed") {
        Dimension::SPEED
    } else {
        Dimension::NONE
    }
}

table! {
    /// A colour map, a gradient or a picture.
    ColorKeys {
        /// What the colour follows: "index", "speed", "time" or a formula.
        by: Option<ColorBy>;
        /// rainbow, viridis, plasma, inferno, magma, turbo, coolwarm, or a list of colours.
        map: ColorMap, = "rainbow";
        /// The value at the start of the map.
        min: LiveNumber, of mapped_dimension, in Bounds::FINITE, = 0;
        /// The value at the end of the map: required by "speed", and otherwise 1 by default.
        max: Option<LiveNumber>, of mapped_dimension, in Bounds::FINITE;
        /// The time that one cycle takes. Default: the length of the scene.
        period: Option<f64>, of Dimension::TIME, in Bounds::POSITIVE;
        /// A picture: each body takes the colour that lies under it at time `at`.
        image: Option<String>;
        /// When the bodies form the picture. Default: the last frame.
        at: Option<f64>, of Dimension::TIME, in Bounds::NOT_NEGATIVE;
        /// The `[x, y, width, height]` that the picture covers. Default: the canvas.
        area: Option<[f64; 4]>, of Dimension::POINT;
        /// Colours from one side to the other, or the name of a colour map.
        gradient: Option<ColorMap>;
        /// The direction of a gradient: 0 runs to the right, and 90 down.
        angle: f64, of Dimension::ANGLE, = 90;
        /// The gradient runs from the centre outward.
        radial: bool, = false;
    }
}

#[derive(Clone, Debug)]
pub enum ColorValue {
    Plain(OneOr<Rgba, Vec<Rgba>>),
    Table(Box<ColorKeys>),
    Formula(Formula),
}

impl Value for ColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        let has_placeholder = node
            .get_ref()
            .as_str()
            .is_some_and(|text| text.contains('{'));
        if has_placeholder || is_keyframes(node) || each_of(node).is_some() {
            LiveColor::read(node, slot, problems).map(|color| ColorValue::Formula(color.0))
        } else if node.get_ref().is_table() {
            Some(ColorValue::Table(Box::new(ColorKeys::read(
                node, slot, problems,
            )?)))
        } else {
            OneOr::read(node, slot, problems).map(ColorValue::Plain)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [LiveColor::schema(bounds), Vec::<Rgba>::schema(bounds), ColorKeys::schema(bounds)] })
    }
}

impl Value for ColorMap {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match OneOr::<String, Vec<Rgba>>::read(node, slot, problems)? {
            OneOr::Many(stops) => Some(ColorMap::list(&stops)),
            OneOr::One(name) => ColorMap::named(&name).or_else(|| {
                let hint = problems.suggest(&name, ColorMap::NAMES);
                problems.error(
                    node.span(),
                    format!("there is no colour map named `{name}`"),
                    hint,
                )
            }),
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [keywords::schema(&ColorMap::NAMES), Vec::<Rgba>::schema(bounds)] })
    }
}

/// What is being coloured.
#[derive(Clone, Copy, PartialEq)]
pub enum Painted {
    Body,
    Obstacle,
    /// A text, an outline or a fill.
    Part,
}

pub fn read(value: &ColorValue, painted: Painted, context: &mut Context) -> Coloring {
    read_value(value, painted, false, context)
}

pub fn read_in_rule(value: &ColorValue, painted: Painted, context: &mut Context) -> Coloring {
    read_value(value, painted, true, context)
}

fn read_value(
    value: &ColorValue,
    painted: Painted,
    is_in_rule: bool,
    context: &mut Context,
) -> Coloring {
    match value {
        ColorValue::Formula(formula) => from_formula(formula.clone(), is_in_rule, context),
        ColorValue::Plain(OneOr::One(color)) => Coloring::Same(Paint::Fixed(*color)),
        ColorValue::Plain(OneOr::Many(colors)) => Coloring::Random(colors[..].into()),
        ColorValue::Table(keys) => read_table(keys, painted, is_in_rule, context)
            .unwrap_or(Coloring::Same(Paint::Fixed(Rgba::BLACK))),
    }
}

/// For a text, an outline or a fill, which does not keep a colour of its own.
pub fn read_part(key: &Key<ColorValue>, context: &mut Context) -> Paint {
    match read(key, Painted::Part, context) {
        Coloring::Same(paint) => paint,
        Coloring::Formula(formula) => live(LivePaint::Formula(formula), context),
        Coloring::Random(_) | Coloring::ByIndex(_) => {
            context.problems.reject(
                key.span,
                "this takes one colour, not a list",
                "for items that differ, write `{ each = [...] }`",
            );
            Paint::Fixed(Rgba::BLACK)
        }
    }
}

fn live(paint: LivePaint, context: &mut Context) -> Paint {
    context.parts.paints.push(paint);
    Paint::Live(context.parts.paints.len() as u32 - 1)
}

/// A rule works a formula out when it fires. In a table, only one that can change is worked out for each frame.
pub fn from_formula(formula: Formula, is_in_rule: bool, context: &mut Context) -> Coloring {
    let is_keyed = matches!(formula.term, Expr::Name(Quantity::Keyframes { .. }));
    if let Some(color) = formula.constant() {
        Coloring::Same(Paint::Fixed(Rgba::from_number(color)))
    } else if !is_keyed && (is_in_rule || formula.reads.is_lifelong()) {
        Coloring::Formula(formula)
    } else {
        Coloring::Same(live(LivePaint::Formula(formula), context))
    }
}

/// Reads the colour of a table of items.
pub fn read_own(key: &Key<ColorValue>, table: TableId, context: &mut Context) -> Coloring {
    let coloring = read(
        key,
        if table.is_bodies() {
            Painted::Body
        } else {
            Painted::Obstacle
        },
        context,
    );
    if !coloring.is_live() {
        return coloring;
    }
    context.live_colored.insert(table);
    if let Some(LivePaint::Formula(formula)) = context.parts.paints.last()
        && formula.reads.own.contains(&Property::Color)
    {
        context.problems.reject(
            key.span,
            "`color` depends on itself",
            "keep the first colour in a var",
        );
    }
    coloring
}

fn read_table(
    keys: &ColorKeys,
    painted: Painted,
    is_in_rule: bool,
    context: &mut Context,
) -> Option<Coloring> {
    check_keys(keys, painted, context.problems)?;
    let map = keys.map.value.clone();
    let paint = match &*keys.by {
        _ if keys.image.is_written() => read_picture(keys, context)?,
        _ if keys.gradient.is_written() => LivePaint::Gradient(Arc::new(Gradient {
            map: keys.gradient.value.clone()?,
            direction: (!*keys.radial).then(|| Vec2::from_degrees(*keys.angle)),
        })),
        Some(ColorBy::Speed) => {
            let hint = "add the speed at the end of the map";
            let max = keys.max.as_ref().or_else(|| {
                context.problems.missing(
                    keys.max.span,
                    keys.span,
                    "a colour by speed needs `max`",
                    hint,
                )
            })?;
            match keys.min.0.constant().zip(max.0.constant()) {
                Some((min, max)) if max > min => LivePaint::Speed { map, min, max },
                Some(_) => {
                    return context.problems.error(
                        keys.max.span,
                        "`max` must be above `min`",
                        "raise it",
                    );
                }
                None => {
                    return mapped(
                        Quantity::own(Property::Speed),
                        &max.0,
                        keys,
                        is_in_rule,
                        context,
                    );
                }
            }
        }
        Some(ColorBy::Time) => LivePaint::Time {
            map,
            period: keys.period.unwrap_or(context.clock.end),
        },
        Some(ColorBy::Formula(by)) => {
            return mapped(by.term.clone(), by, keys, is_in_rule, context);
        }
        Some(ColorBy::Index) | None => return Some(Coloring::ByIndex(map)),
    };
    Some(Coloring::Same(live(paint, context)))
}

/// `written` is the formula to blame if it gives no colour.
fn mapped(
    value: Term,
    written: &Formula,
    keys: &ColorKeys,
    is_in_rule: bool,
    context: &mut Context,
) -> Option<Coloring> {
    let max = keys
        .max
        .as_ref()
        .map_or(Expr::Constant(1.0), |max| max.0.term.clone());
    if let (Expr::Constant(min), Expr::Constant(max)) = (&keys.min.0.term, &max)
        && max <= min
    {
        return context.problems.error(
            keys.max.span.or(keys.min.span),
            "`max` must be above `min`",
            "raise it",
        );
    }
    let fraction = fraction_of(value, keys.min.0.term.clone(), max);
    let term = Expr::Name(Quantity::Mapped(keys.map.value.clone(), Box::new(fraction)));
    Some(from_formula(
        Formula::new(term, Type::Color, written.source.clone()),
        is_in_rule,
        context,
    ))
}

/// Each form has only some of the keys.
fn check_keys(keys: &ColorKeys, painted: Painted, problems: &mut Problems) -> Option<()> {
    let (form, allowed): (_, &[_]) = match *keys.by {
        _ if keys.image.is_written() => ("a picture", &["at", "area"]),
        _ if keys.gradient.is_written() && *keys.radial => {
            ("a radial gradient", &["gradient", "radial"])
        }
        _ if keys.gradient.is_written() => ("a gradient", &["gradient", "angle", "radial"]),
        Some(ColorBy::Index) => ("a colour by index", &["by", "map"]),
        Some(ColorBy::Speed) => ("a colour by speed", &["by", "map", "min", "max"]),
        Some(ColorBy::Formula(_)) => ("a colour by a formula", &["by", "map", "min", "max"]),
        Some(ColorBy::Time) => ("a colour by time", &["by", "map", "period"]),
        None => {
            let hint =
                "for example `{ by = \"index\", map = \"rainbow\" }` or `{ image = \"cat.png\" }`";
            return problems.missing(
                keys.by.span,
                keys.span,
                "a colour table needs `by` or `image`, or a `gradient`",
                hint,
            );
        }
    };
    let written = [
        ("by", keys.by.span),
        ("map", keys.map.span),
        ("min", keys.min.span),
        ("max", keys.max.span),
        ("period", keys.period.span),
        ("at", keys.at.span),
        ("area", keys.area.span),
        ("gradient", keys.gradient.span),
        ("angle", keys.angle.span),
        ("radial", keys.radial.span),
    ];
    for (key, span) in written {
        if span != Span::NONE && !allowed.contains(&key) {
            problems.reject(
                span,
                format!("`{key}` does not apply to {form}"),
                "remove it",
            );
        }
    }
    let (what, hint) = match (painted, &*keys.by) {
        _ if keys.gradient.is_written() => return Some(()),
        (Painted::Body, _)
        | (_, Some(ColorBy::Time | ColorBy::Formula(_)))
        | (Painted::Obstacle, Some(ColorBy::Index)) => return Some(()),
        (Painted::Obstacle, _) => (
            "an obstacle",
            "colour it by \"index\", \"time\" or a formula",
        ),
        (Painted::Part, _) => (
            "a text, outline or fill",
            "colour it by \"time\" or a formula, such as \"i\"",
        ),
    };
    problems.error(keys.span, format!("{what} cannot take {form}"), hint)
}

fn read_picture(keys: &ColorKeys, context: &mut Context) -> Option<LivePaint> {
    let pixels = context
        .assets
        .picture(keys.image.as_ref()?, keys.image.span, context.problems);
    let canvas = context.canvas.size;
    let [x, y, width, height] = keys.area.unwrap_or([0.0, 0.0, canvas.x, canvas.y]);
    if width <= 0.0 || height <= 0.0 {
        let hint = "write [x, y, width, height], with a size above 0";
        return context
            .problems
            .error(keys.area.span, "`area` is empty", hint);
    }
    let (end, units) = (context.clock.end, &context.symbols.units);
    if keys.at.is_some_and(|at| at > end) {
        let hint = format!(
            "the scene ends at {}",
            units.conversion(Dimension::TIME).spell(end)
        );
        return context
            .problems
            .error(keys.at.span, "`at` is after the end of the scene", hint);
    }
    // Where y points up, the corner that is written is the bottom left one.
    let y = if units.are_written && keys.area.is_written() {
        y - height
    } else {
        y
    };
    let area = Rect {
        min: vec2(x, y),
        max: vec2(x + width, y + height),
    };
    Some(LivePaint::Picture {
        picture: Picture {
            pixels: pixels?.pixels(),
            area,
        },
        at: *keys.at,
    })
}
