//! How two pictures differ.

use carom_base::error::counted;
use carom_base::pixels::Frame;

const DIFFERENT: [u8; 4] = [230, 0, 100, 255];

#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// In each channel.
    pub levels: u8,
    /// In each picture, beyond those levels.
    pub pixels: u64,
}

fn levels_apart(a: &[u8; 4], b: &[u8; 4]) -> u8 {
    a.iter()
        .zip(b)
        .map(|(a, b)| a.abs_diff(*b))
        .max()
        .unwrap_or(0)
}

/// `None` if they are the same within `tolerance`.
pub fn difference(expected: &Frame, actual: &Frame, tolerance: Tolerance) -> Option<String> {
    if expected.width != actual.width || expected.height != actual.height {
        return Some(format!(
            "expected {}×{}, and got {}×{}",
            expected.width, expected.height, actual.width, actual.height
        ));
    }
    if expected.pixels() == actual.pixels() {
        return None;
    }
    let mut count = 0;
    let mut most_levels = 0;
    for (old, new) in expected.pixels().iter().zip(actual.pixels()) {
        let levels = levels_apart(old, new);
        if levels > tolerance.levels {
            count += 1;
            most_levels = most_levels.max(levels);
        }
    }
    let pixels = counted(count, "pixel differs", "pixels differ");
    let levels = counted(most_levels, "level", "levels");
    (count > tolerance.pixels).then(|| format!("{pixels}, by up to {levels}"))
}

/// A pale copy of the picture, with every pixel that differs in a strong colour, however little it differs.
pub fn highlight(expected: &Frame, actual: &Frame) -> Frame {
    let mut diff = Frame::blank((
        expected.width.max(actual.width),
        expected.height.max(actual.height),
    ));
    let width = diff.width;
    for (pixel, index) in diff.pixels_mut().iter_mut().zip(0..) {
        let x = index % width;
        let y = index / width;
        let at = |frame: &Frame| {
            (x < frame.width && y < frame.height)
                .then(|| frame.pixels()[(y * frame.width + x) as usize])
        };
        *pixel = match (at(expected), at(actual)) {
            (Some(old), Some(new)) if old == new => {
                let grey = 255
                    - ((255 - carom_base::color::Rgba(old).luma()) * u32::from(old[3]) / 255 / 5)
                        as u8;
                [grey, grey, grey, 255]
            }
            _ => DIFFERENT,
        };
    }
    diff
}

/// A few boxes round the pixels that [`highlight`] has marked: left, top, right and bottom.
pub fn boxes(diff: &Frame) -> Vec<[u32; 4]> {
    /// Marks are gathered in a grid of this many cells along the longer side.
    const CELLS: u32 = 24;
    let cell = diff.width.max(diff.height).div_ceil(CELLS);
    let union = |a: [u32; 4], b: [u32; 4]| {
        [
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ]
    };
    let mut cells: Vec<Option<[u32; 4]>> = vec![None; (CELLS * CELLS) as usize];
    for (row, y) in diff.rows().zip(0..) {
        for (_, x) in row
            .iter()
            .zip(0..)
            .filter(|(pixel, _)| **pixel == DIFFERENT)
        {
            let pixel = [x, y, x + 1, y + 1];
            let known = &mut cells[(y / cell * CELLS + x / cell) as usize];
            *known = Some(union(known.unwrap_or(pixel), pixel));
        }
    }
    let are_near = |a: &[u32; 4], b: &[u32; 4]| {
        a[0] <= b[2] + cell && b[0] <= a[2] + cell && a[1] <= b[3] + cell && b[1] <= a[3] + cell
    };
    let mut boxes: Vec<[u32; 4]> = Vec::new();
    for mut next in cells.into_iter().flatten() {
        while let Some(place) = boxes.iter().position(|known| are_near(known, &next)) {
            next = union(next, boxes.swap_remove(place));
        }
        boxes.push(next);
    }
    boxes
}
