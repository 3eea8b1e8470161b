//! Chooses palettes by k-means, growing them a colour at a time. Fewer colours make longer runs and a smaller file,
//! so each quality gets the smallest palette that reaches its fidelity.

use rayon::prelude::*;
use std::collections::BTreeMap;

use carom_base::color::Rgba;

use super::histogram::Histogram;
use super::palette::Palette;
use crate::clip::DEFAULT_QUALITY;

/// One of a GIF's 256 entries is transparent.
const MAX_COLORS: usize = 255;
/// With more flat colours than this, only the commonest are held exactly, or none would be left for the edges.
const MAX_FLAT: usize = 200;
/// Colours are pooled until there are no more than this many points to fit.
const MAX_POINTS: usize = 24_000;
/// What the default quality aims at, dB. Where the usual method, a median cut into 255 colours, falls short of that,
/// it aims this far under what that reaches.
const GOOD_ENOUGH: f64 = 50.2;
const BELOW_MEDIAN_CUT: f64 = 0.75;
/// dB per step of quality.
const SLOPE: f64 = 0.3;

/// Palettes from the smallest up.
pub struct PaletteSeries {
    palettes: Vec<Palette>,
    /// The fidelity of the default quality.
    standard: f64,
}

impl PaletteSeries {
    /// Has the palettes for every quality up to `best`.
    pub fn new(histogram: &Histogram, flat_colors: &[Rgba], best: u8) -> PaletteSeries {
        let mut few: Vec<([u8; 3], u32)> = histogram.colors().take(MAX_COLORS + 1).collect();
        few.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let lossless = (few.len() <= MAX_COLORS).then(|| {
            let colors = few
                .iter()
                .map(|&(color, _)| color)
                .chain(few.is_empty().then_some([0; 3]))
                .collect();
            Palette {
                colors,
                fidelity: f64::INFINITY,
            }
        });
        let mut fit = Fit::new(histogram, flat_colors);
        let mut palettes = Vec::new();
        let standard = if lossless.is_some() {
            GOOD_ENOUGH
        } else {
            GOOD_ENOUGH.min(fit.median_cut() - BELOW_MEDIAN_CUT)
        };
        let enough = if best < 100 {
            standard + SLOPE * f64::from(best.saturating_sub(DEFAULT_QUALITY))
        } else {
            f64::INFINITY
        };
        while !fit.palette.colors.is_empty() {
            fit.settle();
            palettes.push(fit.palette.clone());
            let size = fit.palette.colors.len();
            let is_close = fit.palette.fidelity > enough - 1.0;
            if fit.palette.fidelity >= enough
                || !fit.grow((size + 1 + size / if is_close { 24 } else { 8 }).min(MAX_COLORS))
            {
                break;
            }
        }
        palettes.extend(lossless);
        PaletteSeries { palettes, standard }
    }

    /// The palettes that are no better than the one for `quality`, which comes last.
    pub fn up_to(&self, quality: u8) -> &[Palette] {
        let is_lossless = self.palettes.last().is_some_and(Palette::is_lossless);
        if quality == 100 || quality >= DEFAULT_QUALITY && is_lossless {
            return &self.palettes;
        }
        let wanted = self.standard + SLOPE * (f64::from(quality) - f64::from(DEFAULT_QUALITY));
        let first = self
            .palettes
            .iter()
            .position(|palette| palette.fidelity >= wanted || quality == 1);
        &self.palettes[..first.map_or(self.palettes.len(), |first| first + 1)]
    }

    pub fn at(&self, quality: u8) -> &Palette {
        self.up_to(quality).last().expect("a series is never empty")
    }
}

/// Pixels, and their sum in each channel.
#[derive(Clone, Copy, Default)]
struct ColorSum(u64, [u64; 3]);

impl ColorSum {
    fn add(&mut self, color: [u8; 3], pixels: u64) {
        self.0 += pixels;
        for (sum, level) in self.1.iter_mut().zip(color) {
            *sum += pixels * u64::from(level);
        }
    }

    fn mean(&self) -> Option<[u8; 3]> {
        (self.0 > 0).then(|| self.1.map(|sum| ((sum + self.0 / 2) / self.0) as u8))
    }
}

struct Point {
    color: [u8; 3],
    pixels: u64,
    /// The nearest entry of the palette, and the squared distance to it.
    nearest: (u8, i32),
}

struct Fit {
    palette: Palette,
    /// The entries at the start of the palette that must stay as they are, with their pixels.
    fixed: Vec<([u8; 3], u64)>,
    points: Vec<Point>,
    /// The pixels in all, and the squared error that pooling their colours has hidden.
    pixels: f64,
    pooling_error: f64,
}

fn distance(a: [u8; 3], b: [u8; 3]) -> i32 {
    (0..3)
        .map(|channel| (i32::from(a[channel]) - i32::from(b[channel])).pow(2))
        .sum()
}

impl Fit {
    fn new(histogram: &Histogram, flat_colors: &[Rgba]) -> Fit {
        let pixels: u64 = histogram.colors().map(|(_, count)| u64::from(count)).sum();
        let mut flat: Vec<[u8; 3]> = flat_colors
            .iter()
            .map(|&Rgba([r, g, b, _])| [r, g, b])
            .filter(|&color| histogram.pixels_of(color) > 0)
            .collect();
        flat.extend(
            histogram
                .colors()
                .filter(|&(_, count)| u64::from(count) > pixels / 50)
                .map(|(color, _)| color),
        );
        flat.sort_unstable();
        flat.dedup();
        if flat.len() > MAX_FLAT {
            flat.retain(|&color| u64::from(histogram.pixels_of(color)) > pixels / MAX_FLAT as u64);
        }
        let loose = || {
            histogram
                .colors()
                .filter(|(color, _)| flat.binary_search(color).is_err())
        };
        let pools = (0..8).find_map(|dropped_bits| {
            let mut pools: BTreeMap<[u8; 3], ColorSum> = BTreeMap::new();
            for (color, count) in loose() {
                pools
                    .entry(color.map(|level| level >> dropped_bits))
                    .or_default()
                    .add(color, count.into());
                if pools.len() > MAX_POINTS {
                    return None;
                }
            }
            let error = |(color, count): ([u8; 3], u32)| {
                let mean = pools[&color.map(|level| level >> dropped_bits)]
                    .mean()
                    .unwrap_or(color);
                f64::from(count) * f64::from(distance(color, mean))
            };
            Some((loose().map(error).sum(), pools))
        });
        let (pooling_error, pools) = pools.unwrap_or_default();
        let points: Vec<Point> = pools
            .values()
            .filter_map(|total| {
                Some(Point {
                    color: total.mean()?,
                    pixels: total.0,
                    nearest: (0, 0),
                })
            })
            .collect();
        let fixed: Vec<_> = flat
            .iter()
            .map(|&color| (color, histogram.pixels_of(color).into()))
            .collect();
        flat.extend(
            points
                .first()
                .filter(|_| fixed.is_empty())
                .map(|point| point.color),
        );
        Fit {
            palette: Palette {
                colors: flat,
                fidelity: 0.0,
            },
            fixed,
            points,
            pixels: pixels as f64,
            pooling_error,
        }
    }

    /// Lloyd's iteration: each entry moves to the mean of the points that are nearest to it.
    fn settle(&mut self) {
        for _ in 0..2 {
            let mut sums = [ColorSum::default(); MAX_COLORS];
            for point in self.points.iter() {
                sums[usize::from(point.nearest.0)].add(point.color, point.pixels)
            }
            for (color, total) in self
                .palette
                .colors
                .iter_mut()
                .zip(sums)
                .skip(self.fixed.len())
            {
                *color = total.mean().unwrap_or(*color);
            }
            let finder = self.palette.finder();
            self.points
                .par_iter_mut()
                .with_min_len(1024)
                .for_each(|point| point.nearest = finder.nearest(point.color));
        }
        self.palette.fidelity = self.fidelity(self.points.iter().map(Point::error).sum());
    }

    fn fidelity(&self, squared_error: f64) -> f64 {
        10.0 * libm::log10(
            3.0 * 255.0 * 255.0 * self.pixels / (squared_error + self.pooling_error).max(1.0),
        )
    }

    /// The fidelity of Heckbert's median cut: the box of colours that varies most is halved along its longest side.
    fn median_cut(&self) -> f64 {
        let mean = |colors: &[([u8; 3], u64)]| {
            let mut total = ColorSum::default();
            for &(color, pixels) in colors.iter() {
                total.add(color, pixels);
            }
            total.mean().unwrap_or_default()
        };
        let spread = |colors: &[([u8; 3], u64)]| {
            let mean = mean(colors);
            colors
                .iter()
                .map(|&(color, pixels)| pixels * distance(color, mean) as u64)
                .sum::<u64>()
        };
        let mut all: Vec<_> = self
            .points
            .iter()
            .map(|point| (point.color, point.pixels))
            .chain(self.fixed.iter().copied())
            .collect();
        let mut boxes = vec![(spread(&all), &mut all[..])];
        while boxes.len() < MAX_COLORS
            && let Some(widest) = (0..boxes.len())
                .max_by_key(|&index| boxes[index].0)
                .filter(|&index| boxes[index].0 > 0)
        {
            let (_, colors) = boxes.swap_remove(widest);
            let levels = |channel: usize| colors.iter().map(move |entry| entry.0[channel]);
            let side = (0..3)
                .max_by_key(|&channel| {
                    levels(channel).max().unwrap_or(0) - levels(channel).min().unwrap_or(0)
                })
                .unwrap_or(0);
            colors.sort_by_key(|entry| entry.0[side]);
            let mut left = colors.iter().map(|entry| entry.1).sum::<u64>() as i64 / 2;
            let last = colors.len() - 2;
            let median = colors.iter().position(|entry| {
                left -= entry.1 as i64;
                left < 0
            });
            let (low, high) = colors.split_at_mut(median.unwrap_or(last).min(last) + 1);
            boxes.extend([(spread(low), low), (spread(high), high)]);
        }
        let finder = Palette {
            colors: boxes.iter().map(|(_, colors)| mean(colors)).collect(),
            fidelity: 0.0,
        }
        .finder();
        self.fidelity(
            all.iter()
                .map(|&(color, pixels)| pixels as f64 * f64::from(finder.nearest(color).1))
                .sum(),
        )
    }

    /// Adds entries, each where the error is greatest, up to `size`. False if there is none to add.
    fn grow(&mut self, size: usize) -> bool {
        let before = self.palette.colors.len();
        while self.palette.colors.len() < size {
            let mut errors = [0.0; MAX_COLORS];
            for point in self.points.iter() {
                errors[usize::from(point.nearest.0)] += point.error();
            }
            let worst = (0..MAX_COLORS)
                .max_by(|&a, &b| errors[a].total_cmp(&errors[b]))
                .unwrap_or(0);
            let members: Vec<&Point> = self
                .points
                .iter()
                .filter(|point| usize::from(point.nearest.0) == worst)
                .collect();
            let Some(seed) = members
                .iter()
                .max_by(|a, b| a.error().total_cmp(&b.error()))
                .filter(|seed| seed.nearest.1 > 0)
            else {
                break;
            };
            let mut color = seed.color;
            for _ in 0..3 {
                let mut won = ColorSum::default();
                for point in members
                    .iter()
                    .filter(|point| distance(point.color, color) < point.nearest.1)
                {
                    won.add(point.color, point.pixels);
                }
                color = won.mean().unwrap_or(color);
            }
            let entry = self.palette.colors.len() as u8;
            self.palette.colors.push(color);
            for point in &mut self.points {
                let distance = distance(point.color, color);
                point.nearest = if distance < point.nearest.1 {
                    (entry, distance)
                } else {
                    point.nearest
                };
            }
        }
        self.palette.colors.len() > before
    }
}

impl Point {
    fn error(&self) -> f64 {
        self.pixels as f64 * f64::from(self.nearest.1)
    }
}
