//! A rule's `burst`.

use carom_base::color::Rgba;
use carom_model::{Bounds, Burst, Coloring, Dimension, Live, SparkShape, Vary};

use crate::keys::{Blend, ColorValue, Context, Painted, images, paint};
use crate::syntax::{OneOr, Size, keywords, table};

keywords!(
    enum SparkKind {
        Dot = "dot",
        Streak = "streak",
        Confetti = "confetti",
    }
);

const CONFETTI_COLORS: [Rgba; 6] = [
    Rgba([255, 77, 109, 255]),
    Rgba([255, 159, 28, 255]),
    Rgba([255, 224, 61, 255]),
    Rgba([46, 214, 143, 255]),
    Rgba([56, 182, 255, 255]),
    Rgba([176, 120, 255, 255]),
];

table! {
    /// Sparks that fade and touch nothing.
    BurstKeys {
        /// `"dot"`, `"streak"` or `"confetti"`.
        shape: SparkKind, = "dot";
        /// In place of `shape`: a picture, or a list or a pattern of them, which the sparks take in turn.
        image: Option<OneOr<String, Vec<String>>>;
        /// The number of sparks.
        count: Live, in Bounds::real(0.0, Burst::MAX_SPARKS as f64), = 60;
        /// A spark's speed, in a random direction. Default: 40 to 200 px/s.
        speed: Option<Live>, of Dimension::SPEED, in Bounds::NOT_NEGATIVE;
        /// A spark's diameter, in pixels. Default: 3.
        size: Option<Live>, in Bounds::real(0.0, 1e6);
        /// The time in which a spark fades. Default: 0.8 s.
        lifetime: Option<Live>, in Bounds::POSITIVE;
        /// A spark's acceleration. A plain number points down. Default: the world's.
        gravity: Option<Size<Live>>, of Dimension::ACCELERATION;
        /// Drag k slows a spark as e^(−kt). Default: 1 per second.
        drag: Option<Live>, of Dimension::RATE, in Bounds::NOT_NEGATIVE;
        /// Any [colour](looks.md#colours). Default: the target's.
        color: Option<ColorValue>;
        /// With `"add"`, the light of the sparks adds up.
        blend: Blend, = "normal";
    }
}

/// The values of the keys that are not written, in pixels and seconds.
struct Defaults {
    size: f64,
    speeds: [f64; 2],
    lifetime: f64,
    drag: f64,
    /// Downward; `None` for the world's.
    gravity: Option<f64>,
}

fn defaults(shape: &SparkShape) -> Defaults {
    let dot = Defaults {
        size: 3.0,
        speeds: [40.0, 200.0],
        lifetime: 0.8,
        drag: 1.0,
        gravity: None,
    };
    match shape {
        SparkShape::Dot => dot,
        SparkShape::Streak => Defaults {
            speeds: [150.0, 700.0],
            lifetime: 0.5,
            drag: 4.0,
            ..dot
        },
        SparkShape::Confetti => Defaults {
            size: 12.0,
            speeds: [100.0, 700.0],
            lifetime: 2.5,
            drag: 2.5,
            gravity: Some(350.0),
        },
        SparkShape::Pictures(_) => Defaults { size: 24.0, ..dot },
    }
}

fn read_shape(keys: &BurstKeys, context: &mut Context) -> Option<SparkShape> {
    let Some(names) = keys.image.as_ref() else {
        return Some(match *keys.shape {
            SparkKind::Dot => SparkShape::Dot,
            SparkKind::Streak => SparkShape::Streak,
            SparkKind::Confetti => SparkShape::Confetti,
        });
    };
    for (key, span) in [("shape", keys.shape.span), ("color", keys.color.span)] {
        context
            .problems
            .no_effect(span, key, "the sparks are the `image`");
    }
    let images = images::load(names.all(), keys.image.span, context)?;
    if images.is_empty() {
        return context
            .problems
            .error(keys.image.span, "`image` is empty", "name a picture");
    }
    Some(SparkShape::Pictures(images.into()))
}

pub fn read(keys: &BurstKeys, shatters: bool, context: &mut Context) -> Burst {
    let second = context.clock.second;
    let fixed = |value: f64| Live::AtBirth(Vary::Fixed(value));
    context.symbols.gathered.borrow_mut().tracked.touches = true;
    let shape = read_shape(keys, context).unwrap_or(SparkShape::Dot);
    let defaults = defaults(&shape);
    let [min, max] = defaults.speeds.map(|speed| speed / second);
    let gravity = keys.gravity.value.clone().or(defaults
        .gravity
        .map(|down| Size::Same(fixed(down / (second * second)))));
    let coloring = keys
        .color
        .as_ref()
        .map(|color| paint::read_in_rule(color, Painted::Obstacle, context));
    Burst {
        count: keys.count.value.clone(),
        speed: keys
            .speed
            .value
            .clone()
            .unwrap_or(Live::AtBirth(Vary::Between { min, max })),
        size: keys.size.value.clone().unwrap_or(fixed(defaults.size)),
        lifetime: keys
            .lifetime
            .value
            .clone()
            .unwrap_or(fixed(defaults.lifetime * second)),
        drag: keys
            .drag
            .value
            .clone()
            .unwrap_or(fixed(defaults.drag / second)),
        gravity: gravity.map(|gravity| match gravity {
            Size::Same(down) => [fixed(0.0), down],
            Size::Both(pair) => pair,
        }),
        coloring: coloring
            .or(matches!(shape, SparkShape::Confetti)
                .then(|| Coloring::Random(CONFETTI_COLORS.into()))),
        adds: *keys.blend == Blend::Add,
        shatters,
        shape,
    }
}
