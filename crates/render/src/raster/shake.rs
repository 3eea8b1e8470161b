//! Moves all that is drawn on a finished frame. Its ground stays, so the encoders still skip that.

use std::ops::Range;

use carom_base::pixels::{BAND, Frame, LANES, Rows, Version, spans};

/// Right and down. What the picture's edge cut off is not known, so the pixels at that edge are repeated in its place.
pub fn shake(frame: &mut Frame, [across, down]: [isize; 2]) {
    if [across, down] == [0; 2] {
        return;
    }
    let (width, height) = (frame.width as usize, frame.height as usize);
    let words = spans::words_for(width.div_ceil(LANES));
    let ground = frame.ground().clone();
    let mut bands: Vec<Rows> = frame.bands(ground.clone()).collect();
    bands
        .iter_mut()
        .for_each(|band| *band.version = Version::unique());
    let mut ground_row = Vec::new();
    // The busy runs of the row in hand, and its pixels there.
    let (mut runs, mut lifted) = (Vec::new(), vec![[0; 4]; width]);
    // A row is lifted off before another is laid on it.
    for y in (0..height).map(|y| if down > 0 { height - 1 - y } else { y }) {
        let Rows { pixels, busy, .. } = &mut bands[y / BAND];
        let (pixels, busy) = (
            &mut pixels[y % BAND * width..],
            &mut busy[y % BAND * words..][..words],
        );
        runs.clear();
        runs.extend(
            spans::runs_in(busy.iter_mut().map(std::mem::take))
                .map(|run| run.start * LANES..width.min(run.end * LANES)),
        );
        let under = ground.row(y, width, &mut ground_row);
        for run in &runs {
            lifted[run.clone()].copy_from_slice(&pixels[run.clone()]);
            pixels[run.clone()].copy_from_slice(&under[run.clone()]);
        }
        for y in moved(y..y + 1, down, height) {
            let Rows { pixels, busy, .. } = &mut bands[y / BAND];
            let (pixels, busy) = (
                &mut pixels[y % BAND * width..],
                &mut busy[y % BAND * words..],
            );
            for run in &runs {
                let target = moved(run.clone(), across, width);
                for x in target.clone() {
                    let from = x.saturating_add_signed(-across).min(width - 1);
                    if lifted[from] != under[from] {
                        pixels[x] = lifted[from];
                    }
                }
                for column in target.start / LANES..target.end.div_ceil(LANES) {
                    spans::insert(busy, column);
                }
            }
        }
    }
}

/// Where some of `0..length` goes. An end that lies at an edge does not come away from it.
fn moved(range: Range<usize>, by: isize, length: usize) -> Range<usize> {
    let [start, end] = [range.start, range.end].map(|at| match at {
        _ if at == 0 || at == length => at,
        _ => at.saturating_add_signed(by).min(length),
    });
    start..end
}
