//! One finished picture.

use std::fmt;
use std::sync::Arc;

use super::spans::{self, LANES};
use super::version::{BAND, Version};

/// A frame is too large for a core's cache, so whoever goes through one asks for the row this far on.
pub const ROWS_AHEAD: usize = 3;

/// One picture of an animation.
#[derive(Clone)]
pub struct Frame {
    pub number: u32,
    pub width: u32,
    pub height: u32,
    pixels: Vec<[u8; 4]>,
    /// Row by row, the spans that may differ from `ground`. The others need be neither read nor written again.
    busy: Vec<u64>,
    /// By band.
    versions: Vec<Version>,
    ground: Ground,
}

/// What a frame shows where nothing is drawn on it.
#[derive(Clone)]
pub enum Ground {
    Plain([u8; 4]),
    /// A gradient or an image, of the frame's size. An encoder works on it once, for all the frames that share it.
    Picture(Arc<Frame>),
}

impl Ground {
    /// Row `y` of a frame with this `width`. `spare` holds it if the ground is plain.
    pub fn row<'a>(&'a self, y: usize, width: usize, spare: &'a mut Vec<[u8; 4]>) -> &'a [[u8; 4]] {
        match self {
            Ground::Plain(color) => {
                if spare.len() != width || spare[0] != *color {
                    *spare = vec![*color; width];
                }
                spare
            }
            Ground::Picture(picture) => &picture.pixels[y * width..][..width],
        }
    }
}

impl PartialEq for Ground {
    fn eq(&self, other: &Ground) -> bool {
        match (self, other) {
            (Ground::Plain(one), Ground::Plain(other)) => one == other,
            (Ground::Picture(one), Ground::Picture(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

/// A band of a frame. Whoever writes to it keeps `busy` and `version` true.
pub struct Rows<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub busy: &'a mut [u64],
    pub version: &'a mut Version,
}

impl Frame {
    pub fn blank((width, height): (u32, u32)) -> Frame {
        let words = spans::words_for((width as usize).div_ceil(LANES));
        Frame {
            number: 0,
            width,
            height,
            pixels: vec![[0; 4]; width as usize * height as usize],
            busy: vec![0; words * height as usize],
            versions: vec![Version::unique(); (height as usize).div_ceil(BAND)],
            ground: Ground::Plain([0; 4]),
        }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green, blue and straight alpha, a byte each, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The XXH3 of its pixels. This crate, unlike the one for smaller things, picks vector instructions at run time.
    pub fn hash(&self) -> u64 {
        crate::hash::hash_64(self.rgba())
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.make_all_busy();
        &mut self.pixels
    }

    /// The busy spans of each row.
    pub fn busy_rows(&self) -> std::slice::ChunksExact<'_, u64> {
        self.busy.chunks_exact(self.words_in_row())
    }

    /// As [`Frame::busy_rows`], but the other spans all have one colour.
    pub fn varied_rows(&self) -> std::slice::ChunksExact<'_, u64> {
        match &self.ground {
            Ground::Plain(_) => self.busy_rows(),
            Ground::Picture(picture) => picture.busy_rows(),
        }
    }

    /// By band.
    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Makes it a copy of `other`. On the same ground, only the busy spans of bands that differ are copied.
    pub fn copy_from(&mut self, other: &Frame) {
        if self.ground != other.ground || self.pixels.len() != other.pixels.len() {
            return self.clone_from(other);
        }
        let (width, words) = (self.width as usize, self.words_in_row());
        let rows = self
            .pixels
            .chunks_mut(width)
            .zip(self.busy.chunks_mut(words));
        for (y, ((row, busy), (other_row, other_busy))) in
            rows.zip(other.rows().zip(other.busy_rows())).enumerate()
        {
            if self.versions[y / BAND] == other.versions[y / BAND] {
                continue;
            }
            let either = busy
                .iter_mut()
                .zip(other_busy)
                .map(|(own, &other)| std::mem::replace(own, other) | other);
            for columns in spans::runs_in(either) {
                let pixels = columns.start * LANES..width.min(columns.end * LANES);
                row[pixels.clone()].copy_from_slice(&other_row[pixels]);
            }
        }
        self.versions.clone_from(&other.versions);
        self.number = other.number;
    }

    /// Makes it a ground for other frames.
    pub fn into_ground(mut self) -> Ground {
        self.make_all_busy();
        Ground::Picture(Arc::new(self))
    }

    /// To be drawn on this `ground`.
    pub fn bands(&mut self, ground: Ground) -> impl Iterator<Item = Rows<'_>> + use<'_> {
        if ground != self.ground {
            self.ground = ground;
            self.make_all_busy();
        }
        let words = self.words_in_row();
        let pixels = self.pixels.chunks_mut(BAND * self.width as usize);
        let bands = pixels
            .zip(self.busy.chunks_mut(BAND * words))
            .zip(&mut self.versions);
        bands.map(|((pixels, busy), version)| Rows {
            pixels,
            busy,
            version,
        })
    }

    /// Lays on it a picture of its size that has been drawn on a clear ground.
    pub fn lay_over(&mut self, top: &Frame) {
        let words = self.words_in_row();
        let rows = self
            .pixels
            .chunks_mut(self.width as usize)
            .zip(self.busy.chunks_mut(words));
        let version = Version::unique();
        for (y, ((row, busy), (top_row, top_busy))) in
            rows.zip(top.rows().zip(top.busy_rows())).enumerate()
        {
            if top_busy.iter().all(|&word| word == 0) {
                continue;
            }
            self.versions[y / BAND] = version;
            busy.iter_mut()
                .zip(top_busy)
                .for_each(|(word, top)| *word |= top);
            for (under, over) in row.iter_mut().zip(top_row).filter(|(_, over)| over[3] > 0) {
                let alpha = u32::from(over[3]);
                *under = weighed([(*over, 255), (*under, 255 - alpha)]);
            }
        }
    }

    fn words_in_row(&self) -> usize {
        self.busy.len() / self.height as usize
    }

    fn make_all_busy(&mut self) {
        self.versions.fill(Version::unique());
        let words = self.words_in_row();
        let columns = (self.width as usize).div_ceil(LANES);
        for (index, word) in self.busy.iter_mut().enumerate() {
            *word = spans::full_word(index % words, columns);
        }
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, [u8; 4]> {
        self.pixels.chunks_exact(self.width as usize)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame {} ({}×{})", self.number, self.width, self.height)
    }
}

/// The sum of two pixels, each with a weight out of 255. A pixel's colour counts as much as its alpha does.
#[inline]
pub fn weighed(pixels: [([u8; 4], u32); 2]) -> [u8; 4] {
    let [(first, first_weight), (second, second_weight)] =
        pixels.map(|(pixel, weight)| (pixel, weight * u32::from(pixel[3])));
    let total = first_weight + second_weight;
    let sum = |channel: usize| {
        u32::from(first[channel]) * first_weight
            + u32::from(second[channel]) * second_weight
            + total / 2
    };
    // A constant divisor is many times quicker, and serves all that is opaque.
    let level = |channel: usize| {
        if total == 255 * 255 {
            sum(channel) / (255 * 255)
        } else {
            sum(channel) / total.max(1)
        }
    };
    [level(0), level(1), level(2), (total + 127) / 255].map(|level| level as u8)
}
