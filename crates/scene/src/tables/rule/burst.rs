//! A rule's `burst`.

use carom_model::{Bounds, Burst, Dimension, Live, Vary};

use crate::keys::{Blend, ColorValue, Context, Painted, paint};
use crate::syntax::{Size, table};

table! {
    /// Sparks that fade and touch nothing.
    BurstKeys {
        /// The number of sparks.
        count: Live, in Bounds::real(0.0, Burst::MAX_SPARKS as f64), = 60;
        /// A spark's speed, in a random direction. Default: 40 to 200 px/s.
        speed: Option<Live>, of Dimension::SPEED, in Bounds::NOT_NEGATIVE;
        /// A spark's diameter, in pixels.
        size: Live, in Bounds::real(0.0, 1e6), = 3;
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

pub fn read(keys: &BurstKeys, shatters: bool, context: &mut Context) -> Burst {
    let second = context.clock.second;
    let fixed = |value: f64| Live::AtBirth(Vary::Fixed(value));
    context.symbols.gathered.borrow_mut().tracked.touches = true;
    Burst {
        count: keys.count.value.clone(),
        speed: keys
            .speed
            .value
            .clone()
            .unwrap_or(Live::AtBirth(Vary::Between {
                min: 40.0 / second,
                max: 200.0 / second,
            })),
        size: keys.size.value.clone(),
        lifetime: keys.lifetime.value.clone().unwrap_or(fixed(0.8 * second)),
        drag: keys.drag.value.clone().unwrap_or(fixed(1.0 / second)),
        gravity: keys.gravity.value.clone().map(|gravity| match gravity {
            Size::Same(down) => [fixed(0.0), down],
            Size::Both(pair) => pair,
        }),
        coloring: keys
            .color
            .as_ref()
            .map(|color| paint::read_in_rule(color, Painted::Obstacle, context)),
        adds: *keys.blend == Blend::Add,
        shatters,
    }
}
