//! A shape of any outline, as convex pieces about its centroid.

use std::collections::BTreeMap;

use super::bvh::Bvh;
use super::convex::{Exposure, Hull};
use super::gap::Gap;
use super::pose::Pose;
use super::rect::Rect;
use super::region::{MAX_OUTLINE_CORNERS, OutlineError, Region};
use super::vector::Vec2;

/// An outline that is thinner than this on the whole has no area, px.
const LEAST_THICKNESS: f64 = 0.01;

#[derive(Debug)]
pub struct Compound {
    pub pieces: Vec<Convex>,
    pub region: Region,
    pub area: f64,
    /// The mean squared distance from the centroid.
    pub gyration_squared: f64,
    /// Where the origin of the shape as it was written is.
    pub origin: Vec2,
    pub bounds: Rect,
    /// The box that a picture or a gradient covers.
    pub picture_box: Rect,
    /// The distance to its farthest point.
    pub reach: f64,
    /// Its area over its perimeter: half the width of a stroke, and half the radius of a disc.
    pub half_thickness: f64,
    index: Bvh,
}

#[derive(Debug)]
pub struct Convex {
    pub hull: Hull<'static>,
    /// How far it reaches from the centre of `hull`.
    pub reach: f64,
    /// The least angle by which its outline turns at a corner, radians.
    pub least_turn: f64,
    /// `None` if it has no seam.
    exposure: Option<Exposure>,
}

impl Convex {
    #[inline]
    pub fn placed(&self, scale: f64, pose: Pose) -> Hull<'_> {
        self.hull.placed(scale, pose, self.exposure.as_ref())
    }

    fn new(corners: &[Vec2], radius: f64, exposure: Option<Exposure>) -> Convex {
        let hull = Hull::polygon(corners, radius);
        let normals = hull.normals();
        let turn_at = |index: usize| {
            let [from, to] = [normals[index], normals[(index + 1) % normals.len()]];
            libm::atan2(from.cross(to).abs(), from.dot(to))
        };
        let least_turn = (0..normals.len())
            .filter(|_| !hull.is_disc())
            .map(turn_at)
            .fold(std::f64::consts::PI, f64::min);
        Convex {
            hull,
            reach: hull.reach(hull.centre),
            least_turn,
            exposure,
        }
    }
}

impl Compound {
    pub fn of_region(region: &Region) -> Result<Compound, OutlineError> {
        if region.edges().count() > MAX_OUTLINE_CORNERS {
            return Err(OutlineError::TooManyCorners);
        }
        check_area(region)?;
        let (region, polygons) = region.split();
        check_area(&region)?;
        let centroid = region.moments().centroid;
        let mut corners = OutlineCorners::new(&region);
        let piece = |polygon: &Vec<Vec2>| {
            let exposure = (polygons.len() > 1).then(|| corners.exposure(polygon));
            Convex::new(&shifted(polygon, centroid), 0.0, exposure)
        };
        Ok(Compound::new(polygons.iter().map(piece).collect(), &region))
    }

    /// All that lies within `radius` of some points, segments or convex polygons, whose corners run clockwise.
    pub fn rounded(cores: &[Vec<Vec2>], radius: f64) -> Result<Compound, OutlineError> {
        if cores.len() > MAX_OUTLINE_CORNERS {
            return Err(OutlineError::TooManyCorners);
        }
        let region = Region::covered_by(cores.iter().map(|core| Hull::polygon(core, radius)));
        check_area(&region)?;
        let centroid = region.moments().centroid;
        Ok(Compound::new(
            cores
                .iter()
                .map(|core| Convex::new(&shifted(core, centroid), radius, None))
                .collect(),
            &region,
        ))
    }

    /// `pieces` are about the centroid already, and `region` is as it was written.
    fn new(pieces: Vec<Convex>, region: &Region) -> Compound {
        let moments = region.moments();
        let bounds = pieces.iter().fold(Rect::EMPTY, |bounds, piece| {
            bounds.union(piece.hull.bounds())
        });
        Compound {
            region: region.mapped(|point| point - moments.centroid),
            area: moments.area,
            gyration_squared: moments.gyration_squared,
            origin: -moments.centroid,
            bounds,
            picture_box: bounds,
            reach: pieces
                .iter()
                .map(|piece| piece.hull.reach(Vec2::ZERO))
                .fold(0.0, f64::max),
            half_thickness: moments.area / moments.perimeter,
            index: Bvh::new(pieces.iter().map(|piece| piece.hull.bounds())),
            pieces,
        }
    }

    /// `area` is in the frame in which the shape was written.
    pub fn with_picture_box(mut self, area: Rect) -> Compound {
        self.picture_box = Rect {
            min: area.min + self.origin,
            max: area.max + self.origin,
        };
        self
    }

    /// Visits the index of at least those pieces that meet a disc.
    pub fn pieces_near(&self, centre: Vec2, radius: f64, mut visit: impl FnMut(usize)) {
        self.index.search(Rect::around(centre, radius), |index| {
            let Convex { hull, reach, .. } = &self.pieces[index];
            if (hull.centre - centre).length_squared() <= (radius + reach) * (radius + reach) {
                visit(index);
            }
        });
    }

    /// Inside, it is no deeper than the edge of the piece that `point` is in.
    pub fn gap(&self, point: Vec2) -> Gap {
        Gap::least(self.pieces.iter().map(|piece| piece.hull.gap(point)))
            .unwrap_or(Gap::to_point(point))
    }

    /// How far it reaches along a unit vector.
    pub fn extent(&self, direction: Vec2) -> f64 {
        self.pieces
            .iter()
            .map(|piece| piece.hull.extent(direction))
            .fold(f64::NEG_INFINITY, f64::max)
    }
}

fn check_area(region: &Region) -> Result<(), OutlineError> {
    let moments = region.moments();
    if 2.0 * moments.area / moments.perimeter >= LEAST_THICKNESS {
        Ok(())
    } else {
        Err(OutlineError::NoArea)
    }
}

fn shifted(corners: &[Vec2], origin: Vec2) -> Vec<Vec2> {
    corners.iter().map(|&corner| corner - origin).collect()
}

/// A corner of an outline that stands out.
struct Tip {
    /// Those of the sides before and after it.
    normals: [Vec2; 2],
    is_taken: bool,
}

/// Finds out which corners and sides of a piece belong to the outline.
struct OutlineCorners {
    /// By the bits of their position. Where two parts of a shape touch, two are in one place.
    tips: BTreeMap<[u64; 2], Vec<Tip>>,
    edges: Vec<[Vec2; 2]>,
    index: Bvh,
}

impl OutlineCorners {
    fn new(region: &Region) -> OutlineCorners {
        let mut tips: BTreeMap<_, Vec<Tip>> = BTreeMap::new();
        for contour in &region.contours {
            for index in 0..contour.len() {
                let [before, corner, after] =
                    [0, 1, 2].map(|step| contour[(index + step) % contour.len()]);
                if (corner - before).cross(after - corner) >= 0.0 {
                    let normals =
                        [corner - before, after - corner].map(|along| -along.direction().perp());
                    tips.entry(bits(corner)).or_default().push(Tip {
                        normals,
                        is_taken: false,
                    });
                }
            }
        }
        let edges: Vec<[Vec2; 2]> = region.edges().collect();
        OutlineCorners {
            tips,
            index: Bvh::new(edges.iter().map(|&edge| Rect::of(edge))),
            edges,
        }
    }

    fn exposure(&mut self, polygon: &[Vec2]) -> Exposure {
        let hull = Hull::polygon(polygon, 0.0);
        let mut exposure = Exposure {
            cones: Vec::new(),
            tips: 0,
        };
        for (number, &corner) in polygon.iter().enumerate() {
            let holds_piece = |tip: &&mut Tip| {
                tip.normals
                    .iter()
                    .all(|normal| normal.dot(hull.centre - corner) <= 0.0)
            };
            if let Some(tip) = self
                .tips
                .get_mut(&bits(corner))
                .and_then(|tips| tips.iter_mut().find(holds_piece))
            {
                exposure.cones.push(tip.normals);
                exposure.tips |= u8::from(!std::mem::replace(&mut tip.is_taken, true)) << number;
            }
            let normal = hull.normals()[number];
            let is_known = exposure.cones.last().is_some_and(|cone| cone[1] == normal);
            if !is_known && self.has_edge_along(corner, polygon[(number + 1) % polygon.len()]) {
                exposure.cones.push([normal; 2]);
            }
        }
        exposure
    }

    /// A side of a piece may be part outline and part seam, as the underside of the bar of a T is.
    fn has_edge_along(&self, start: Vec2, end: Vec2) -> bool {
        let along = end - start;
        let mut is_found = false;
        self.index.search(Rect::of([start, end]), |edge| {
            let [from, to] = self.edges[edge].map(|point| point - start);
            let is_in_line = [from, to]
                .iter()
                .all(|point| point.cross(along).abs() <= 1e-9 * along.length_squared());
            is_found |=
                is_in_line && to.dot(along).min(along.length_squared()) > from.dot(along).max(0.0);
        });
        is_found
    }
}

fn bits(point: Vec2) -> [u64; 2] {
    [point.x, point.y].map(f64::to_bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::vector::vec2;
    use crate::random::Seed;

    fn square(low: f64, high: f64) -> Vec<Vec2> {
        vec![
            vec2(low, low),
            vec2(high, low),
            vec2(high, high),
            vec2(low, high),
        ]
    }

    fn filled(contours: &[Vec<Vec2>]) -> Result<Compound, OutlineError> {
        Compound::of_region(&Region::filled(contours, 0.01)?)
    }

    #[test]
    fn moments_are_those_of_the_textbook() {
        // A right triangle with legs a and b has its centroid at a third of each, and I/m = (a² + b²)/18.
        let triangle = filled(&[vec![vec2(0.0, 0.0), vec2(0.0, 60.0), vec2(90.0, 0.0)]]).unwrap();
        assert_eq!(triangle.area, 2700.0);
        assert!(
            (triangle.origin + vec2(30.0, 20.0)).length() < 1e-9
                && (triangle.gyration_squared - 650.0).abs() < 1e-9
        );
        // A square frame with sides a and b has I/m = (a² + b²)/6, whichever way its hole is written.
        let frame = filled(&[square(0.0, 100.0), square(20.0, 80.0)]).unwrap();
        assert_eq!(frame.area, 6400.0);
        assert!((frame.gyration_squared - 13_600.0 / 6.0).abs() < 1e-9);
        assert_eq!(frame.gap(Vec2::ZERO).distance, 30.0);
        // The hole grows round corners.
        let inner_area = 90.0 * 90.0 - (70.0 * 70.0 - 25.0 * (4.0 - std::f64::consts::PI));
        assert!((frame.region.inset(5.0).moments().area - inner_area).abs() < 2.0);
        let capsule = Compound::rounded(&[vec![vec2(0.0, 0.0), vec2(80.0, 0.0)]], 10.0).unwrap();
        assert!((capsule.area - 1600.0 - 100.0 * std::f64::consts::PI).abs() < 0.5);
    }

    #[test]
    fn a_scribble_is_tiled_by_its_pieces_and_shows_only_its_own_normals() {
        for case in 0..200 {
            let draw = |part: u64| {
                (Seed::new(case).nth(part).fraction() * if case % 2 == 0 { 6.0 } else { 600.0 })
                    .round()
            };
            let points =
                (0..4 + case as u64 % 13).map(|index| vec2(draw(2 * index), draw(2 * index + 1)));
            let Ok(compound) = filled(&[points.collect()]) else {
                continue;
            };
            let hulls: Vec<Hull> = compound
                .pieces
                .iter()
                .map(|piece| piece.placed(1.0, Pose::new(Vec2::ZERO, 0.0)))
                .collect();
            let area: f64 = hulls
                .iter()
                .map(|hull| {
                    Region {
                        contours: vec![hull.corners().to_vec()],
                    }
                    .moments()
                    .area
                })
                .sum();
            assert!((area / compound.area - 1.0).abs() < 1e-6, "case {case}");
            for [start, end] in compound
                .region
                .edges()
                .filter(|[start, end]| (*end - *start).length() > 0.01)
            {
                let normal = -(end - start).direction().perp();
                let shows_it = |hull: &Hull| {
                    hull.gap((start + end) / 2.0).distance < 1e-6 && hull.is_exposed(normal)
                };
                assert!(hulls.iter().any(shows_it), "case {case}");
            }
            for toward in (0..12).map(|step| Vec2::from_degrees(30.0 * f64::from(step) + 7.0)) {
                let farthest_tip = hulls
                    .iter()
                    .flat_map(Hull::tips)
                    .map(|tip| tip.1.dot(toward))
                    .fold(f64::MIN, f64::max);
                assert!(
                    (farthest_tip - compound.extent(toward)).abs() < 1e-6,
                    "case {case}"
                );
            }
        }
    }

    #[test]
    fn an_outline_is_thinned_or_refused() {
        let round = |wobble: f64| {
            (0..100_000)
                .map(|step| {
                    Vec2::from_degrees(0.0036 * f64::from(step))
                        * (100.0 + wobble * f64::from(step % 2))
                })
                .collect()
        };
        assert!(
            (filled(&[round(0.0)]).unwrap().area / (1e4 * std::f64::consts::PI) - 1.0).abs() < 1e-3
        );
        assert_eq!(
            filled(&[round(5.0)]).unwrap_err(),
            OutlineError::TooManyCorners
        );
        assert_eq!(
            filled(&[vec![vec2(0.0, 0.0), vec2(5.0, 5.0), vec2(9.0, 9.0)]]).unwrap_err(),
            OutlineError::NoArea
        );
    }
}
