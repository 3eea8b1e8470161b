//! Counts every colour of an animation exactly, and later says which palette entry each one gets.

use carom_base::pixels::dither;
use rayon::prelude::*;

use super::palette::Palette;
use super::runs::Fill;

/// The palette's colours follow this entry. With it first, a frame's codes need be no wider than the colours it has.
pub const TRANSPARENT: u8 = 0;
/// Colours are kept in cubes of 4×4×4, and only cubes that have any.
const CUBE: usize = 64;

pub struct Histogram {
    /// By the top six bits of red, green and blue: the cube's place in the lists below, or 0 if it has none.
    places: Vec<u32>,
    corners: Vec<[u8; 3]>,
    /// Pixels; a count that would overflow stays at its greatest value.
    counts: Vec<[u32; CUBE]>,
    entries: Vec<[u8; CUBE]>,
    /// For a dither: a second entry, and in how many of 64 pixels it takes the place of the first. Otherwise empty.
    blends: Vec<[(u8, u8); CUBE]>,
    pub has_transparency: bool,
}

/// A colour's cube, and its place within it.
#[inline(always)]
fn address(color: [u8; 3]) -> (usize, usize) {
    let [r, g, b] = color.map(usize::from);
    (
        r >> 2 << 12 | g >> 2 << 6 | b >> 2,
        (r & 3) << 4 | (g & 3) << 2 | b & 3,
    )
}

fn color_in([r, g, b]: [u8; 3], place: usize) -> [u8; 3] {
    [
        r | (place >> 4) as u8,
        g | (place >> 2 & 3) as u8,
        b | (place & 3) as u8,
    ]
}

impl Histogram {
    pub fn new() -> Histogram {
        Histogram {
            places: vec![0; 1 << 18],
            corners: vec![[0; 3]],
            counts: vec![[0; CUBE]],
            entries: Vec::new(),
            blends: Vec::new(),
            has_transparency: false,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, fill: Fill, pixels: u32) {
        let Some(color) = fill else {
            self.has_transparency = true;
            return;
        };
        let (cube, place) = address(color);
        if self.places[cube] == 0 {
            self.places[cube] = self.counts.len() as u32;
            self.corners.push(color.map(|level| level & !3));
            self.counts.push([0; CUBE]);
        }
        let count = &mut self.counts[self.places[cube] as usize][place];
        *count = count.saturating_add(pixels);
    }

    pub fn pixels_of(&self, color: [u8; 3]) -> u32 {
        let (cube, place) = address(color);
        self.counts[self.places[cube] as usize][place]
    }

    /// Every colour that occurs, with its count.
    pub fn colors(&self) -> impl Iterator<Item = ([u8; 3], u32)> {
        let cubes = self.corners.iter().zip(&self.counts);
        cubes.flat_map(|(&corner, counts)| {
            (0..CUBE)
                .filter(|&at| counts[at] > 0)
                .map(move |at| (color_in(corner, at), counts[at]))
        })
    }

    pub fn assign(&mut self, palette: &Palette) {
        let finder = palette.finder();
        let entries = |(&corner, counts): (&[u8; 3], &[u32; CUBE])| {
            std::array::from_fn(|at| {
                if counts[at] > 0 {
                    finder.nearest(color_in(corner, at)).0 + 1
                } else {
                    TRANSPARENT
                }
            })
        };
        self.entries = self
            .corners
            .par_iter()
            .zip(&self.counts)
            .map(entries)
            .collect();
    }

    /// After [`Histogram::assign`], for a dither.
    pub fn assign_blends(&mut self, palette: &Palette) {
        let finder = palette.finder();
        let blends = |(&corner, counts): (&[u8; 3], &[u32; CUBE])| {
            std::array::from_fn(|at| {
                if counts[at] == 0 {
                    return (TRANSPARENT, 0);
                }
                let (second, share) = palette.blend_for(color_in(corner, at), &finder);
                (second + 1, share)
            })
        };
        self.blends = self
            .corners
            .par_iter()
            .zip(&self.counts)
            .map(blends)
            .collect();
    }

    pub fn is_dithered(&self) -> bool {
        !self.blends.is_empty()
    }

    /// As [`Histogram::entry`], for one pixel. A dither's pattern goes by the place in the picture, so it stands still.
    #[inline(always)]
    pub fn entry_at(&self, fill: Fill, x: usize, y: usize) -> u8 {
        if let Some(color) = fill.filter(|_| self.is_dithered()) {
            let (cube, place) = address(color);
            let (second, share) = self.blends[self.places[cube] as usize][place];
            if dither::threshold(x, y) < share {
                return second;
            }
        }
        self.entry(fill)
    }

    /// The share of the pixels that are far enough from their entries for bands to show, in the palette that was last assigned.
    pub fn banding(&self, palette: &Palette) -> f64 {
        /// A squared distance: two levels in each channel.
        const VISIBLE: i32 = 12;
        let mut all = 0.0;
        let mut off = 0.0;
        for (color, count) in self.colors() {
            let shown = palette.colors[usize::from(self.entry(Some(color))) - 1];
            let error: i32 = color
                .iter()
                .zip(shown)
                .map(|(&a, b)| (i32::from(a) - i32::from(b)).pow(2))
                .sum();
            all += f64::from(count);
            if error >= VISIBLE {
                off += f64::from(count);
            }
        }
        off / f64::max(all, 1.0)
    }

    /// The entry of a counted colour, in the palette that was last assigned.
    #[inline(always)]
    pub fn entry(&self, fill: Fill) -> u8 {
        let Some(color) = fill else {
            return TRANSPARENT;
        };
        let (cube, place) = address(color);
        self.entries[self.places[cube] as usize][place]
    }
}
