//! Filled areas of the plane. They are joined, cut and split in whole numbers, so that no outline can confuse that.

use i_triangle::advanced::convex::ConvexSplitStrategy;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::float::single::SingleFloatOverlay;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_triangle::i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use i_triangle::int::triangulatable::IntTriangulatable;

use super::convex::{Hull, MAX_CORNERS};
use super::piece::{Piece, polygon_contains};
use super::rect::Rect;
use super::simplify::simplified;
use super::vector::{Vec2, vec2};

/// Of a body's outline, once it has lost those that do not show.
pub const MAX_OUTLINE_CORNERS: usize = 2000;
/// How far a chord of a round corner strays from it, px.
const ROUNDING_ERROR: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutlineError {
    NoArea,
    TooManyCorners,
}

impl OutlineError {
    pub fn message(self) -> &'static str {
        match self {
            OutlineError::NoArea => "the outline of a body has no area",
            OutlineError::TooManyCorners => "the outline of a body has too many corners",
        }
    }

    pub fn hint(self) -> String {
        match self {
            OutlineError::NoArea => "a body is what its outline fills, or what is opaque in its picture; make it larger, or for a stroke write `shape = \"line\"`".to_owned(),
            OutlineError::TooManyCorners => format!("the limit is {MAX_OUTLINE_CORNERS}, with crossings, and without those that do not show: simplify it, make it smaller, or for a text write `split = true`"),
        }
    }
}

/// No contour crosses itself or another. Those round the outside run clockwise, and those of holes the other way.
#[derive(Clone, Debug, Default)]
pub struct Region {
    pub contours: Vec<Vec<Vec2>>,
}

/// The integrals of a region.
pub struct Moments {
    pub area: f64,
    pub centroid: Vec2,
    /// The mean squared distance from the centroid.
    pub gyration_squared: f64,
    pub perimeter: f64,
}

impl Region {
    /// What closed contours fill, as a user draws them: one that lies wholly inside another is a hole in it, and those
    /// that overlap or cross are joined. Points that matter less than `tolerance` are left out.
    pub fn filled(contours: &[Vec<Vec2>], tolerance: f64) -> Result<Region, OutlineError> {
        let mut simple: Vec<Vec<Vec2>> = Vec::new();
        let mut room = MAX_OUTLINE_CORNERS;
        for contour in contours {
            let kept =
                simplified(contour, tolerance, room.max(2)).ok_or(OutlineError::TooManyCorners)?;
            if kept.len() > 2 {
                room -= kept.len();
                simple.push(kept);
            }
        }
        let sides: Vec<Vec<Piece>> = simple
            .iter()
            .map(|contour| {
                edges(contour)
                    .map(|[start, end]| Piece::Segment(start, end))
                    .collect()
            })
            .collect();
        let areas: Vec<f64> = simple.iter().map(|contour| signed_area(contour)).collect();
        for (index, contour) in simple.iter_mut().enumerate() {
            let holds_it = |&other: &usize| {
                areas[other].abs() > areas[index].abs() * (1.0 + 1e-9)
                    && contour
                        .iter()
                        .all(|&point| polygon_contains(&sides[other], point))
            };
            let is_hole = (0..sides.len()).filter(holds_it).count() % 2 == 1;
            if is_hole == (areas[index] > 0.0) {
                contour.reverse();
            }
        }
        Ok(Region::union(&simple))
    }

    /// All that the contours wind round.
    pub fn union(contours: &[Vec<Vec2>]) -> Region {
        let grid = Grid::holding(contours);
        let shapes = grid
            .contours(contours)
            .simplify(FillRule::NonZero, IntOverlayOptions::default());
        Region {
            contours: shapes
                .iter()
                .flatten()
                .map(|contour| grid.points(contour))
                .collect(),
        }
    }

    /// All that some convex shapes cover.
    pub fn covered_by<'a>(hulls: impl Iterator<Item = Hull<'a>>) -> Region {
        Region::union(&hulls.map(|hull| rounded_contour(&hull)).collect::<Vec<_>>())
    }

    /// The connected parts of what it shares with a polygon.
    pub fn within(&self, polygon: &[Vec2]) -> Vec<Region> {
        let shapes = as_arrays(&self.contours).overlay(
            &as_arrays(&[polygon.to_vec()]),
            OverlayRule::Intersect,
            FillRule::NonZero,
        );
        shapes
            .iter()
            .map(|shape| Region::of_arrays(shape))
            .collect()
    }

    /// What lies deeper inside than `width`.
    pub fn inset(&self, width: f64) -> Region {
        let style = OutlineStyle::new(-width).line_join(LineJoin::Round(0.3));
        Region::of_arrays(&as_arrays(&self.contours).outline(&style).concat())
    }

    fn of_arrays(contours: &[Vec<[f64; 2]>]) -> Region {
        Region {
            contours: contours
                .iter()
                .map(|contour| contour.iter().copied().map(Vec2::from).collect())
                .collect(),
        }
    }

    /// `place` must not mirror it.
    pub fn mapped(&self, place: impl Fn(Vec2) -> Vec2) -> Region {
        Region {
            contours: self
                .contours
                .iter()
                .map(|contour| contour.iter().copied().map(&place).collect())
                .collect(),
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.contours.iter().flat_map(|contour| edges(contour))
    }

    pub fn bounds(&self) -> Rect {
        Rect::of(self.contours.iter().flatten().copied())
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let crosses =
            |&[start, end]: &[Vec2; 2]| polygon_contains(&[Piece::Segment(start, end)], point);
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// By Green's theorem: each edge makes a signed triangle with one point.
    pub fn moments(&self) -> Moments {
        let apex = self.bounds().centre();
        let (mut area, mut first, mut second, mut perimeter) = (0.0, Vec2::ZERO, 0.0, 0.0);
        for [start, end] in self.edges().map(|edge| edge.map(|point| point - apex)) {
            let triangle = start.cross(end) / 2.0;
            area += triangle;
            first += (start + end) * (triangle / 3.0);
            second += (start.dot(start) + start.dot(end) + end.dot(end)) * triangle / 6.0;
            perimeter += (end - start).length();
        }
        let offset = first / area;
        Moments {
            area,
            centroid: apex + offset,
            gyration_squared: second / area - offset.length_squared(),
            perimeter,
        }
    }

    /// The region again, and convex polygons that tile it. Their corners are its corners, to the last bit.
    pub fn split(&self) -> (Region, Vec<Vec<Vec2>>) {
        let grid = Grid::holding(&self.contours);
        let shapes = grid
            .contours(&self.contours)
            .simplify(FillRule::NonZero, IntOverlayOptions::default());
        let polygons = shapes
            .triangulate()
            .into_delaunay()
            .to_convex_polygons_with_max_vertices(MAX_CORNERS, ConvexSplitStrategy::EarClipping);
        let contours = shapes
            .iter()
            .flatten()
            .map(|contour| grid.points(contour))
            .collect();
        (
            Region { contours },
            polygons
                .iter()
                .map(|polygon| grid.points(polygon))
                .collect(),
        )
    }
}

/// Whole numbers of up to 28 bits that stand for points.
struct Grid {
    centre: Vec2,
    /// A power of two, so that round coordinates stay exact.
    steps_per_pixel: f64,
}

impl Grid {
    fn holding(contours: &[Vec<Vec2>]) -> Grid {
        let bounds = Rect::of(contours.iter().flatten().copied());
        let (_, exponent) = libm::frexp(bounds.size().x.max(bounds.size().y).max(1.0));
        Grid {
            centre: vec2(bounds.centre().x.round(), bounds.centre().y.round()),
            steps_per_pixel: libm::ldexp(1.0, 28 - exponent),
        }
    }

    fn contours(&self, contours: &[Vec<Vec2>]) -> Vec<Vec<IntPoint<i32>>> {
        let whole = |&point: &Vec2| {
            let steps = (point - self.centre) * self.steps_per_pixel;
            IntPoint::new(steps.x.round() as i32, steps.y.round() as i32)
        };
        contours
            .iter()
            .map(|contour| contour.iter().map(whole).collect())
            .collect()
    }

    fn points(&self, contour: &[IntPoint<i32>]) -> Vec<Vec2> {
        contour
            .iter()
            .map(|point| self.centre + vec2(point.x.into(), point.y.into()) / self.steps_per_pixel)
            .collect()
    }
}

fn as_arrays(contours: &[Vec<Vec2>]) -> Vec<Vec<[f64; 2]>> {
    contours
        .iter()
        .map(|contour| contour.iter().map(|point| [point.x, point.y]).collect())
        .collect()
}

fn edges(contour: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..contour.len()).map(|index| [contour[index], contour[(index + 1) % contour.len()]])
}

/// Positive for a contour that winds clockwise on screen.
pub fn signed_area(contour: &[Vec2]) -> f64 {
    edges(contour)
        .map(|[start, end]| (start - contour[0]).cross(end - contour[0]))
        .sum::<f64>()
        / 2.0
}

/// At each corner an arc leads from the normal of one side to that of the next.
fn rounded_contour(hull: &Hull) -> Vec<Vec2> {
    let normals = hull.normals();
    let mut contour = Vec::new();
    for (index, &corner) in hull.corners().iter().enumerate() {
        let from = normals[(index + normals.len() - 1) % normals.len()];
        let sweep = if hull.is_disc() {
            std::f64::consts::TAU
        } else {
            libm::atan2(from.cross(normals[index]).abs(), from.dot(normals[index]))
        };
        let chords = (sweep * (hull.radius / (8.0 * ROUNDING_ERROR)).sqrt())
            .ceil()
            .clamp(1.0, 256.0);
        let point = |step: u32| {
            corner
                + from.rotate(Vec2::from_degrees(
                    sweep.to_degrees() * f64::from(step) / chords,
                )) * hull.radius
        };
        contour.extend((0..=chords as u32).map(point));
    }
    contour
}
