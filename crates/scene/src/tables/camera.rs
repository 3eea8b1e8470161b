//! `[camera]`.

use carom_model::{Bounds, Camera, Canvas, Dimension, Framing};

use crate::syntax::{LiveNumber, Pair, Problems, table};

table! {
    CameraKeys {
        /// The picture's `[width, height]`. Formulas read it as `view.width` and `view.height`. Default: the canvas.
        size: Option<[f64; 2]>, in Bounds::COUNTING;
        /// The point of the world at the picture's centre. Default: the canvas centre.
        position: Option<Pair<LiveNumber>>, of Dimension::POINT;
        /// Pixels of the picture to one of the world. Default: the whole canvas fits.
        zoom: Option<LiveNumber>, in Bounds::real(1e-9, 1e4);
        /// The camera follows gently, and is within 5% of a jump after this many seconds of the clip.
        smooth: f64, in Bounds::real(0.0, 1e6), = 0;
        /// The camera never shows beyond the canvas. Where the canvas is too small for that, it is centred.
        confined: bool, = false;
    }
}

pub fn read(keys: &CameraKeys, canvas: &Canvas, problems: &mut Problems) -> Camera {
    let camera = Camera {
        default: Framing {
            centre: canvas.size / 2.0,
            zoom: (canvas.view.x / canvas.size.x).min(canvas.view.y / canvas.size.y),
        },
        position: [0, 1].map(|axis| keys.position.as_ref().map(|pair| pair.0[axis].0.clone())),
        zoom: keys.zoom.as_ref().map(|zoom| zoom.0.clone()),
        smooth: if *keys.smooth < 1e-6 {
            0.0
        } else {
            *keys.smooth
        },
        is_confined: *keys.confined,
    };
    if !camera.moves() && problems.errors == 0 {
        problems.no_effect(
            keys.smooth.span,
            "smooth",
            "neither `position` nor `zoom` changes",
        );
    }
    if camera.is_confined && keys.position.is_written() && !keys.zoom.is_written() {
        problems.warn(
            keys.position.span,
            "this camera cannot move, since it is confined and shows the whole canvas",
            "add `zoom = 1`",
        );
    }
    if camera.moves() && canvas.clear == 0.0 {
        let hint = "raise `clear`; for a line that stays, add a [[draw]] with `shape = \"track\"`";
        problems.reject(
            keys.position.span.or(keys.zoom.span),
            "a moving camera cannot keep trails for ever, as `clear = 0` does",
            hint,
        );
    }
    camera
}
