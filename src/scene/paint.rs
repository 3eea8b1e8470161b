//! A `color` key: a colour, a list, a colour map or a picture.

use serde_json::{Value as Json, json};

use super::context::Context;
use super::syntax::{Bounds, Node, OneOr, Problems, Slot, Span, Value, keywords, table};
use crate::color::{ColorMap, Rgba};
use crate::geom::{Rect, vec2};
use crate::model::{Coloring, LivePaint, Paint, Picture};

keywords!(
    enum ColorBy {
        Index = "index",
        Speed = "speed",
        Time = "time",
    }
);

table! {
    /// A colour map or a picture.
    ColorKeys {
        /// What the colour follows.
        by: Option<ColorBy>;
        /// rainbow, viridis, plasma, inferno, magma, turbo, coolwarm, or a list of colours.
        map: ColorMap, = "rainbow";
        /// The speed at the start of the map.
        min: f64, in Bounds::NOT_NEGATIVE, = 0;
        /// The speed at the end of the map. Required by "speed".
        max: Option<f64>, in Bounds::POSITIVE;
        /// The time that one cycle takes; by default the length of the scene.
        period: Option<f64>, in Bounds::POSITIVE;
        /// A PNG or JPEG file: each body takes the colour that lies under it at time `at`.
        image: Option<String>;
        /// When the bodies form the picture; by default in the last frame.
        at: Option<f64>, in Bounds::NOT_NEGATIVE;
        /// [x, y, width, height] that the picture covers; by default the canvas.
        area: Option<[f64; 4]>;
    }
}

#[derive(Clone, Debug)]
pub enum ColorValue {
    Plain(OneOr<Rgba, Vec<Rgba>>),
    Table(Box<ColorKeys>),
}

impl Value for ColorValue {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        if node.get_ref().is_table() {
            Some(ColorValue::Table(Box::new(ColorKeys::read(
                node, slot, problems,
            )?)))
        } else {
            OneOr::read(node, slot, problems).map(ColorValue::Plain)
        }
    }

    fn schema(bounds: Bounds) -> Json {
        json!({ "anyOf": [Rgba::schema(bounds), Vec::<Rgba>::schema(bounds), ColorKeys::schema(bounds)] })
    }
}

impl Value for ColorMap {
    fn read(node: &Node, slot: Slot, problems: &mut Problems) -> Option<Self> {
        match OneOr::<String, Vec<Rgba>>::read(node, slot, problems)? {
            OneOr::Many(stops) => Some(ColorMap::list(&stops)),
            OneOr::One(name) => ColorMap::named(&name).or_else(|| {
                let hint = problems.suggest(&name, ColorMap::NAMES);
                problems.error(
                    node.span().into(),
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
}

pub fn read(value: &ColorValue, painted: Painted, context: &mut Context) -> Coloring {
    match value {
        ColorValue::Plain(OneOr::One(color)) => Coloring::Same(Paint::Fixed(*color)),
        ColorValue::Plain(OneOr::Many(colors)) => Coloring::Random(colors[..].into()),
        ColorValue::Table(keys) => {
            read_table(keys, painted, context).unwrap_or(Coloring::Same(Paint::Fixed(Rgba::BLACK)))
        }
    }
}

fn read_table(keys: &ColorKeys, painted: Painted, context: &mut Context) -> Option<Coloring> {
    check_keys(keys, painted, context.problems)?;
    let map = keys.map.value.clone();
    let paint = match *keys.by {
        _ if keys.image.is_written() => read_picture(keys, context)?,
        Some(ColorBy::Speed) => LivePaint::Speed {
            map,
            min: *keys.min,
            max: read_max(keys, context.problems)?,
        },
        Some(ColorBy::Time) => LivePaint::Time {
            map,
            period: keys.period.unwrap_or(context.clock.end()),
        },
        Some(ColorBy::Index) | None => return Some(Coloring::ByIndex(map)),
    };
    context.paints.push(paint);
    Some(Coloring::Same(Paint::Live(context.paints.len() as u32 - 1)))
}

/// Each form has only some of the keys.
fn check_keys(keys: &ColorKeys, painted: Painted, problems: &mut Problems) -> Option<()> {
    let (form, allowed): (_, &[_]) = match *keys.by {
        _ if keys.image.is_written() => ("a picture", &["at", "area"]),
        Some(ColorBy::Index) => ("a colour by index", &["by", "map"]),
        Some(ColorBy::Speed) => ("a colour by speed", &["by", "map", "min", "max"]),
        Some(ColorBy::Time) => ("a colour by time", &["by", "map", "period"]),
        None => {
            let hint =
                "for example `{ by = \"index\", map = \"rainbow\" }` or `{ image = \"cat.png\" }`";
            return problems.missing(
                keys.by.span,
                keys.span,
                "a colour table needs `by` or `image`",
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
    if painted == Painted::Obstacle && !matches!(*keys.by, Some(ColorBy::Index | ColorBy::Time)) {
        let message = format!("an obstacle cannot take {form}");
        return problems.error(keys.span, message, "colour it by \"index\" or \"time\"");
    }
    Some(())
}

fn read_max(keys: &ColorKeys, problems: &mut Problems) -> Option<f64> {
    let Some(max) = *keys.max else {
        let hint = "add the speed at the end of the map";
        return problems.missing(
            keys.max.span,
            keys.span,
            "a colour by speed needs `max`",
            hint,
        );
    };
    if max <= *keys.min {
        return problems.error(keys.max.span, "`max` must be above `min`", "raise it");
    }
    Some(max)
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
    let end = context.clock.end();
    if keys.at.is_some_and(|at| at > end) {
        let hint = format!("the scene ends at {end}");
        return context
            .problems
            .error(keys.at.span, "`at` is after the end of the scene", hint);
    }
    let area = Rect {
        min: vec2(x, y),
        max: vec2(x + width, y + height),
    };
    Some(LivePaint::Picture {
        picture: Picture {
            pixels: pixels?,
            area,
        },
        at: *keys.at,
    })
}
