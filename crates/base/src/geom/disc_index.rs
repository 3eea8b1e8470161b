//! A growing set of discs of any sizes, for finding those near a spot.

use super::rect::Rect;
use super::vector::Vec2;

const END: u32 = u32::MAX;

/// A hashed grid for each size class, so that one huge disc does not make the grid of the small ones coarse.
#[derive(Clone)]
pub struct DiscIndex {
    heads: Vec<u32>,
    discs: Vec<Entry>,
    classes: Vec<Class>,
}

#[derive(Clone)]
struct Entry {
    centre: Vec2,
    radius: f64,
    item: u32,
    next: u32,
    /// The hash of its cell, which tells it from the other discs in its bucket.
    cell: u64,
}

#[derive(Clone)]
struct Class {
    /// The side of a cell: a power of four, at least a member's diameter.
    side: f64,
    largest: f64,
    members: Vec<u32>,
}

fn cell_hash(side: f64, column: i64, row: i64) -> u64 {
    // Neighbours in a row land in neighbouring buckets, which share a cache line.
    let line = (row as u64 ^ side.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (line ^ line >> 29 ^ line >> 52).wrapping_add(column as u64)
}

impl DiscIndex {
    /// Works for any number of discs, and is quickest for up to `expected`.
    pub fn new(expected: usize) -> DiscIndex {
        DiscIndex {
            heads: vec![END; (2 * expected).next_power_of_two()],
            discs: Vec::new(),
            classes: Vec::new(),
        }
    }

    pub fn insert(&mut self, item: usize, centre: Vec2, radius: f64) {
        let mut side = 0.25;
        while side < 2.0 * radius {
            side *= 4.0;
        }
        let class = self
            .classes
            .iter()
            .position(|class| class.side == side)
            .unwrap_or_else(|| {
                self.classes.push(Class {
                    side,
                    largest: 0.0,
                    members: Vec::new(),
                });
                self.classes.len() - 1
            });
        let class = &mut self.classes[class];
        let index = self.discs.len() as u32;
        class.largest = class.largest.max(radius);
        class.members.push(index);
        let cell = cell_hash(
            side,
            (centre.x / side).floor() as i64,
            (centre.y / side).floor() as i64,
        );
        let bucket = cell as usize & (self.heads.len() - 1);
        let next = std::mem::replace(&mut self.heads[bucket], index);
        self.discs.push(Entry {
            centre,
            radius,
            item: item as u32,
            next,
            cell,
        });
    }

    /// Whether `test` holds for any item whose disc meets this one. It stops at the first.
    pub fn any(&self, centre: Vec2, radius: f64, mut test: impl FnMut(usize) -> bool) -> bool {
        let mut meets = |disc: &Entry| {
            let reach = radius + disc.radius;
            (disc.centre - centre).length_squared() <= reach * reach && test(disc.item as usize)
        };
        self.classes.iter().any(|class| {
            let area = Rect::around(centre / class.side, (radius + class.largest) / class.side);
            if area.size().x * area.size().y > class.members.len() as f64 {
                return class
                    .members
                    .iter()
                    .any(|&index| meets(&self.discs[index as usize]));
            }
            (area.min.y.floor() as i64..=area.max.y.floor() as i64).any(|row| {
                (area.min.x.floor() as i64..=area.max.x.floor() as i64).any(|column| {
                    let cell = cell_hash(class.side, column, row);
                    let first = self
                        .discs
                        .get(self.heads[cell as usize & (self.heads.len() - 1)] as usize);
                    std::iter::successors(first, |disc| self.discs.get(disc.next as usize))
                        .any(|disc| disc.cell == cell && meets(disc))
                })
            })
        })
    }

    /// Visits every item whose disc meets this one.
    pub fn search(&self, centre: Vec2, radius: f64, mut visit: impl FnMut(usize)) {
        self.any(centre, radius, |item| {
            visit(item);
            false
        });
    }
}
