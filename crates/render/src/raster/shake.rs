//! Moves all that is drawn on a finished frame. Its ground stays, so the encoders still skip that.

use carom_base::pixels::{BAND, Frame, LANES, Rows, Version, spans};

/// Right and down.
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
    // The busy runs of the row in hand, and its pixels, with `None` where the ground shows.
    let (mut runs, mut lifted) = (Vec::new(), vec![None; width]);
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
            for x in run.clone() {
                lifted[x] = Some(std::mem::replace(&mut pixels[x], under[x]))
                    .filter(|&pixel| pixel != under[x]);
            }
        }
        let Some(y) = y.checked_add_signed(down).filter(|&y| y < height) else {
            continue;
        };
        let Rows { pixels, busy, .. } = &mut bands[y / BAND];
        let (pixels, busy) = (
            &mut pixels[y % BAND * width..],
            &mut busy[y % BAND * words..],
        );
        for run in &runs {
            let [start, end] =
                [run.start, run.end].map(|x| x.saturating_add_signed(across).min(width));
            for x in start..end {
                pixels[x] = lifted[x.wrapping_add_signed(-across)].unwrap_or(pixels[x]);
            }
            for column in start / LANES..end.div_ceil(LANES) {
                spans::insert(busy, column);
            }
        }
    }
}
