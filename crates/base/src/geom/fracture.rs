//! Breaks a region into Voronoi cells, which are smallest where it was struck.

use super::region::Region;
use super::vector::{GOLDEN_ANGLE, Vec2};
use crate::random::Seed;

/// No more sites than this are tried, to find enough that lie in a thin region.
const MOST_SITES: usize = 30_000;

/// About `count` regions that tile `region`. A cell that holds two separate parts of it gives two.
pub fn fracture(region: &Region, impact: Vec2, count: usize, seed: Seed) -> Vec<Region> {
    let sites = sites(region, impact, count, seed);
    let whole = region.bounds().grown(1.0).corners().to_vec();
    let cell = |&site: &Vec2| {
        sites
            .iter()
            .filter(|&&other| other != site)
            .fold(whole.clone(), |cell, &other| nearer_part(cell, site, other))
    };
    if sites.is_empty() {
        region.within(&whole)
    } else {
        sites
            .iter()
            .flat_map(|site| region.within(&cell(site)))
            .collect()
    }
}

/// They lie on a sunflower's spiral whose radius grows evenly, so a cell's area grows with its distance from `impact`.
fn sites(region: &Region, impact: Vec2, count: usize, seed: Seed) -> Vec<Vec2> {
    let reach = region
        .contours
        .iter()
        .flatten()
        .map(|&corner| (corner - impact).length())
        .fold(0.0, f64::max);
    let mut tried = count;
    loop {
        let site = |index: usize| {
            let jitter = |part: u64| seed.nth(index as u64).nth(part).fraction();
            let angle = 360.0 * seed.fraction() + GOLDEN_ANGLE * index as f64 + 20.0 * jitter(0);
            impact
                + Vec2::from_degrees(angle)
                    * (reach * (index as f64 + 0.5 + jitter(1)) / (tried as f64 + 0.5))
        };
        let inside: Vec<Vec2> = (0..tried)
            .map(site)
            .filter(|&site| region.contains(site))
            .collect();
        if inside.len() >= count || tried >= MOST_SITES {
            let kept = count.min(inside.len());
            return (0..kept)
                .map(|place| inside[place * inside.len() / kept])
                .collect();
        }
        tried = (tried * count / inside.len().max(1))
            .clamp(tried + tried / 8 + 1, 4 * tried)
            .min(MOST_SITES);
    }
}

/// What of a convex polygon is nearer to `site` than to `other`.
fn nearer_part(polygon: Vec<Vec2>, site: Vec2, other: Vec2) -> Vec<Vec2> {
    let depth = |point: Vec2| (point - (site + other) / 2.0).dot(site - other);
    if polygon.iter().all(|&corner| depth(corner) >= 0.0) {
        return polygon;
    }
    let mut kept = Vec::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        kept.extend((depth(from) >= 0.0).then_some(from));
        if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
            kept.push(from + (to - from) * (depth(from) / (depth(from) - depth(to))));
        }
    }
    kept
}
