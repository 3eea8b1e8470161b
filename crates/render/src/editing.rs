//! Makes the frames of a film from those of its shots.

use carom_base::color::Rgba;
use carom_base::pixels::{Frame, weighed};
use carom_model::Transition;
use rayon::prelude::*;

/// `frame` in the middle of a picture of this size, with `margin` round it.
pub fn centred(frame: &Frame, size: (u32, u32), margin: Rgba) -> Frame {
    let mut picture = Frame::blank(size);
    let width = frame.width.min(size.0) as usize;
    let (left, top) = (
        (size.0 as usize - width) / 2,
        size.1.saturating_sub(frame.height) as usize / 2,
    );
    let pixels = picture.pixels_mut();
    pixels.fill(margin.0);
    for (row, own) in pixels
        .chunks_mut(size.0 as usize)
        .skip(top)
        .zip(frame.rows())
    {
        row[left..][..width].copy_from_slice(&own[..width]);
    }
    picture
}

/// Mixes the `outgoing` frame into the `incoming` one, where the transition is this `share` of the way through.
pub fn blend(incoming: &mut Frame, outgoing: &Frame, transition: Transition, share: f64) {
    let width = incoming.width as usize;
    let rows = incoming
        .pixels_mut()
        .par_chunks_mut(width)
        .zip(outgoing.pixels().par_chunks(width));
    match transition {
        Transition::Cut => {}
        Transition::Fade => {
            let weight = (255.0 * share).round() as u32;
            rows.for_each(|(row, before)| {
                for (pixel, before) in row.iter_mut().zip(before) {
                    *pixel = weighed([(*pixel, weight), (*before, 255 - weight)]);
                }
            });
        }
        // The new shot comes in from the right, and pushes the old one out.
        Transition::Slide => {
            let shown = (width as f64 * share * share * (3.0 - 2.0 * share)).round() as usize;
            rows.for_each(|(row, before)| {
                row.copy_within(..shown, width - shown);
                row[..width - shown].copy_from_slice(&before[shown..]);
            });
        }
    }
}
