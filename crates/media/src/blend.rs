//! Lays one layer of a picture on another, with the same pixels on every processor.
//!
//! For two blend modes tiny-skia divides by the processor's estimate of a reciprocal, and the estimates differ.

use tiny_skia::{BlendMode, Pixmap, PixmapPaint, Transform};

/// Both layers have the same size.
pub fn composite(under: &mut Pixmap, top: &Pixmap, blend_mode: BlendMode, opacity: f32) {
    let blend = match blend_mode {
        BlendMode::ColorBurn => burn,
        BlendMode::ColorDodge => dodge,
        _ => {
            let paint = PixmapPaint {
                blend_mode,
                opacity,
                ..PixmapPaint::default()
            };
            return under.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
        }
    };
    let below = under.data_mut().as_chunks_mut::<4>().0;
    for (below, above) in below.iter_mut().zip(top.data().as_chunks::<4>().0) {
        let source = above.map(|level| f32::from(level) / 255.0 * opacity);
        let backdrop = below.map(|level| f32::from(level) / 255.0);
        let both = source[3] * backdrop[3];
        // Compositing and Blending 1, section 10, with premultiplied colours. For alpha, the blend gives 1.
        for ((level, s), b) in below.iter_mut().zip(source).zip(backdrop) {
            let mixed = if both > 0.0 {
                both * blend(b / backdrop[3], s / source[3])
            } else {
                0.0
            };
            let sum = s * (1.0 - backdrop[3]) + b * (1.0 - source[3]) + mixed;
            *level = (sum * 255.0).round() as u8;
        }
    }
}

fn burn(backdrop: f32, source: f32) -> f32 {
    if backdrop >= 1.0 {
        return 1.0;
    }
    1.0 - ((1.0 - backdrop) / source).min(1.0)
}

fn dodge(backdrop: f32, source: f32) -> f32 {
    if backdrop <= 0.0 {
        return 0.0;
    }
    (backdrop / (1.0 - source).max(0.0)).min(1.0)
}
