//! `[canvas]`.

use carom_base::color::Rgba;
use carom_base::geom::vec2;
use carom_model::{Bounds, Canvas};

use crate::keys::{ColorValue, FontNames};
use crate::syntax::{Key, Problems, table};
use carom_base::span::Span;

table! {
    CanvasKeys {
        /// The width of the world in pixels. Without a [camera](camera.md) it is that of the picture too.
        width: f64, in Bounds::COUNTING, = 600;
        /// The height of the world in pixels.
        height: f64, in Bounds::COUNTING, = 400;
        /// Any [colour](looks.md#colours), `"transparent"` included; a gradient; or a [picture](looks.md#pictures).
        background: ColorValue, = "white", as Looks;
        /// The default [font](looks.md#text) of texts, labels, drawings and charts: `"inter"`, or files. Default: DejaVu Sans Bold, built in.
        font: FontNames;
        /// The opacity of the clear before each frame: 1 leaves no trail, and 0 never erases. Otherwise it is at least
        /// 0.001.
        clear: f64, in Bounds::FRACTION, = 1, as Looks;
        /// A line inside the edge, such as `{ color = "black", width = 1 }`. It does not move the walls.
        border: Option<BorderKeys>, as Looks;
        /// How often bodies are drawn in each frame. Above 1, a trail is a [smooth
        /// streak](looks.md#streaks-and-motion-blur). Default: 1, or 8 with `shutter`.
        samples: f64, in Bounds::whole(1, 64), = 1, as Looks;
        /// [Motion blur](looks.md#streaks-and-motion-blur): the part of a frame's time that is averaged.
        shutter: f64, in Bounds::FRACTION, = 0, as Looks;
        /// From 0 to 1: how much bright things [spill their light](looks.md#bloom-and-shake) on a dark background.
        bloom: f64, in Bounds::FRACTION, = 0, as Looks;
    }
}

table! {
    BorderKeys {
        /// Any CSS colour.
        color: ColorValue, = "black";
        /// Pixels.
        width: f64, in Bounds::NOT_NEGATIVE, = 1;
    }
}

/// The size of the picture is checked at `scale`, if there is one. `view` is the camera's size. The background is read later.
pub fn read(
    keys: &CanvasKeys,
    view: Option<&Key<Option<[f64; 2]>>>,
    scale: Option<f64>,
    problems: &mut Problems,
) -> Canvas {
    let clear = *keys.clear;
    let shutter = *keys.shutter;
    if clear > 0.0 && clear < 0.001 {
        problems.reject(
            keys.clear.span,
            format!("`clear` cannot be {clear}"),
            "use 0, or a number from 0.001 to 1",
        );
    }
    let mut samples = if shutter > 0.0 && !keys.samples.is_written() {
        8
    } else {
        *keys.samples as u32
    };
    if samples > 1 && shutter == 0.0 && clear == 1.0 {
        problems.no_effect(
            keys.samples.span,
            "samples",
            "there is no trail to smooth: lower `clear`, or add a `shutter`",
        );
        samples = 1;
    } else if samples == 1 && shutter > 0.0 {
        problems.no_effect(
            keys.shutter.span,
            "shutter",
            "one sample cannot blur: raise `samples`",
        );
    }

    let size = vec2(*keys.width, *keys.height);
    let canvas = Canvas {
        size,
        view: view.and_then(|view| view.value).map_or(size, Into::into),
        background: Rgba::WHITE,
        clear,
        samples,
        shutter,
        bloom: *keys.bloom,
    };
    if let Some(Err(error)) = scale.map(|scale| canvas.picture_size(scale)) {
        let found = &error.diagnostics()[0];
        let longer = if size.x >= size.y {
            &keys.width
        } else {
            &keys.height
        };
        problems.reject(
            view.map_or(Span::NONE, |view| view.span).or(longer.span),
            &found.message,
            &found.hint,
        );
    }
    canvas
}
