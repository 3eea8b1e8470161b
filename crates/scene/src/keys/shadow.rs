//! A `shadow` key.

use carom_base::color::Rgba;
use carom_base::geom::vec2;
use carom_model::{Bounds, Shadow};

use crate::syntax::{PlainOr, table};

pub const BLURS: Bounds = Bounds::real(0.0, 1000.0);

table! {
    ShadowKeys {
        /// How soft its edge is, in pixels. 0 is sharp.
        blur: f64, in BLURS, = 10;
        /// `[right, down]` from the thing itself, in pixels. Default: 0.4 and 0.7 times `blur`.
        offset: Option<[f64; 2]>, in Bounds::real(-10_000.0, 10_000.0);
        /// Any CSS colour.
        color: Rgba, = "#00000066";
    }
}

/// A plain number is its `blur`.
pub type ShadowValue = Option<PlainOr<f64, ShadowKeys>>;

pub fn read(value: &ShadowValue) -> Option<Shadow> {
    let (blur, keys) = match value.as_ref()? {
        PlainOr::Plain(0.0) => return None,
        PlainOr::Plain(blur) => (*blur, &ShadowKeys::default()),
        PlainOr::Table(keys) => (*keys.blur, keys),
    };
    Some(Shadow {
        offset: keys.offset.map_or(vec2(0.4, 0.7) * blur, Into::into),
        blur,
        color: *keys.color,
    })
}
