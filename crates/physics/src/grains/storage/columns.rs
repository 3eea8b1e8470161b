//! Finds the grains that may touch in the next step. They are sorted into upright columns, and each from the top down,
//! so a grain's neighbours lie in a few short runs, which are tested sixteen at a time.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;

use super::grain::Grain;
use super::lanes::{LANES, greater, true_lanes};
use crate::grains::tuning::SKIN;

/// Fewer grains than this are not worth another thread.
pub const LEAST_SHARE: usize = 1024;
/// How far an `f32` may be from the number that it stands for, as a share of it.
const ROUNDING: f64 = 2.4e-7;

#[derive(Clone, Default)]
pub struct Columns {
    /// For each place: its column, its height as ordered bits, and the place that the grain had before the sort.
    keys: Vec<(u64, u32)>,
    /// By place, with spare lanes at the end: x, y, the travel's x and y, the radius with its skin, and the height of
    /// the middle of the travel.
    numbers: [Vec<f32>; 6],
    pub list: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    pub places: Range<usize>,
    /// The column's grains, on their way and with their skins, stay between `left` and `right`.
    left: f32,
    right: f32,
    /// The least `left` of it and of those after it.
    leftmost_onward: f32,
    /// The farthest that one of them reaches above or below the middle of its travel.
    reach: f32,
}

/// Passing grains come after all others, and removed ones last.
const PASSING: u64 = 1 << 62;
const REMOVED: u64 = u64::MAX;

impl Columns {
    /// Puts the grains of `unsorted` that are not removed into `sorted`, and anchors them where they are.
    pub fn sort(&mut self, unsorted: &[Grain], sorted: &mut Vec<Grain>, width: f64, step: f64) {
        let places = unsorted.par_iter().enumerate().with_min_len(LEAST_SHARE);
        places
            .map(|(place, grain)| (key(grain, width, step), place as u32))
            .collect_into_vec(&mut self.keys);
        self.keys.par_sort_by_key(|&(key, _)| key);
        self.keys
            .truncate(self.keys.partition_point(|&(key, _)| key < REMOVED));
        let anchored = |&(_, place): &(u64, u32)| {
            let grain = &unsorted[place as usize];
            Grain {
                anchor: grain.after.position,
                ..*grain
            }
        };
        let keys = self.keys.par_iter().with_min_len(LEAST_SHARE);
        keys.map(anchored).collect_into_vec(sorted);
        self.note_numbers(sorted, step);
        self.list_columns();
    }

    /// The place that the grain at `place` had before the last sort.
    #[inline(always)]
    pub fn earlier_place(&self, place: usize) -> u32 {
        self.keys[place].1
    }

    fn note_numbers(&mut self, grains: &[Grain], step: f64) {
        for numbers in &mut self.numbers {
            numbers.resize(grains.len() + LANES, 0.0);
        }
        let [x, y, travel_x, travel_y, girth, middle] = &mut self.numbers;
        let rows = (grains, x, y, travel_x, travel_y, girth, middle).into_par_iter();
        rows.with_min_len(LEAST_SHARE).for_each(
            |(grain, x, y, travel_x, travel_y, girth, middle)| {
                let position = grain.after.position;
                let travel = grain.travel(step);
                let rounding = ROUNDING * (position.x.abs() + position.y.abs());
                *x = position.x as f32;
                *y = position.y as f32;
                *travel_x = travel.x as f32;
                *travel_y = travel.y as f32;
                *girth = (f64::from(grain.radius) * (1.0 + SKIN) + rounding) as f32;
                *middle = (position.y + travel.y / 2.0) as f32;
            },
        );
    }

    fn list_columns(&mut self) {
        let solid = &self.keys[..self.keys.partition_point(|&(key, _)| key < PASSING)];
        let [x, _, travel_x, travel_y, girth, _] = &self.numbers;
        self.list.clear();
        let mut start = 0;
        for run in solid.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            let places = start..start + run.len();
            start = places.end;
            let mut left = f32::INFINITY;
            let mut right = f32::NEG_INFINITY;
            let mut reach = 0.0_f32;
            for place in places.clone() {
                left = left.min(x[place] + travel_x[place].min(0.0) - girth[place]);
                right = right.max(x[place] + travel_x[place].max(0.0) + girth[place]);
                reach = reach.max(travel_y[place].abs() / 2.0 + girth[place]);
            }
            self.list.push(Column {
                places,
                left,
                right,
                leftmost_onward: left,
                reach,
            });
        }
        let mut leftmost = f32::INFINITY;
        for column in self.list.iter_mut().rev() {
            leftmost = leftmost.min(column.left);
            column.leftmost_onward = leftmost;
        }
    }

    /// Appends each grain of a column with each later one that it may touch, in order of the first. It gives up once
    /// `found` is longer than `most`.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(
        &self,
        simd: S,
        index: usize,
        found: &mut Vec<[u32; 2]>,
        most: usize,
    ) {
        let column = &self.list[index];
        let [x, _, travel_x, travel_y, girth, middle] = &self.numbers;
        let onward = self.list[index + 1..]
            .iter()
            .take_while(|other| other.leftmost_onward <= column.right);
        // With each column, its first grain that is not too high for the rest of this one.
        let mut neighbours: Vec<(&Column, usize)> = onward
            .filter(|other| other.left <= column.right)
            .map(|other| (other, other.places.start))
            .collect();
        for place in column.places.clone() {
            let bottom = middle[place] + travel_y[place].abs() / 2.0 + girth[place];
            let right = x[place] + travel_x[place].max(0.0) + girth[place];
            self.scan(
                simd,
                place,
                place + 1..column.places.end,
                bottom + column.reach,
                found,
            );
            for (other, first) in &mut neighbours {
                if other.left > right {
                    continue;
                }
                let top = middle[place] - column.reach - other.reach;
                while *first < other.places.end && middle[*first] < top {
                    *first += 1;
                }
                self.scan(
                    simd,
                    place,
                    *first..other.places.end,
                    bottom + other.reach,
                    found,
                );
            }
            if found.len() > most {
                return;
            }
        }
    }

    /// Two may touch if their gap is less than their skins and what each travels toward the other. So one that is
    /// stopped is still in the way of the one behind it.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        place: usize,
        others: Range<usize>,
        lowest: f32,
        found: &mut Vec<[u32; 2]>,
    ) {
        let [x, y, travel_x, travel_y, girth, middle] = &self.numbers;
        let zero = f32x16::splat(simd, 0.0);
        let mut first = others.start;
        while first < others.end && middle[first] <= lowest {
            let lanes = first..first + LANES;
            let apart_x = f32x16::from_slice(simd, &x[lanes.clone()]) - x[place];
            let apart_y = f32x16::from_slice(simd, &y[lanes.clone()]) - y[place];
            let own = apart_x * travel_x[place] + apart_y * travel_y[place];
            let theirs = apart_x * f32x16::from_slice(simd, &travel_x[lanes.clone()])
                + apart_y * f32x16::from_slice(simd, &travel_y[lanes.clone()]);
            let girths = f32x16::from_slice(simd, &girth[lanes]) + girth[place];
            let squared = apart_x * apart_x + apart_y * apart_y;
            let allowed = girths * squared.sqrt() + greater(own, zero) + greater(-theirs, zero);
            for lane in true_lanes(squared.simd_le(allowed), others.end - first) {
                found.push([place as u32, (first + lane) as u32]);
            }
            first += LANES;
        }
    }
}

fn key(grain: &Grain, width: f64, step: f64) -> u64 {
    if grain.is_removed {
        return REMOVED;
    }
    let middle = grain.after.position + grain.travel(step) / 2.0;
    let column = (middle.x / width + f64::from(1 << 28)).clamp(0.0, f64::from(1 << 29)) as u64;
    // Flipping the sign, or every bit of a negative number, puts floats in the order of integers.
    let bits = (middle.y as f32).to_bits();
    let height = if bits >> 31 == 0 {
        bits | 1 << 31
    } else {
        !bits
    };
    let class = if grain.passes { PASSING } else { 0 };
    class | column << 32 | u64::from(height)
}
