//! The keys that give a body a shape other than a disc or a sharp rectangle, and the compound that they make.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use carom_base::geom::{
    Compound, OutlineError, Rect, Region, Vec2, arc_directions, ellipse_points, vec2,
};
use carom_base::sync::lock;
use carom_media::font::Typeface;

use super::artwork::Artwork;
use crate::eval::{Formula, KeyResolver, Vary};
use crate::obstacle::{polygon_corners, star_corners};
use crate::style::Imagery;

/// How far a side of a body may stray from the curve that it stands for, px.
const CURVE_ERROR: f64 = 0.1;
/// Corners that are written are kept unless they are within this of a straight side, px.
const CORNER_ERROR: f64 = 0.005;
/// A table remembers this many compounds, for bodies of the same size to share.
const MOST_KEPT: usize = 4096;

/// One number for both sides is drawn once.
#[derive(Clone, Debug)]
pub enum Sides {
    Same(Vary),
    Both([Vary; 2]),
}

impl Sides {
    pub fn get(&self, resolver: &KeyResolver) -> Vec2 {
        vec2(self.along(0, resolver), self.along(1, resolver))
    }

    /// The width is 0, and the height 1.
    pub fn along(&self, axis: usize, resolver: &KeyResolver) -> f64 {
        match self {
            Sides::Same(side) => resolver.get("size", side),
            Sides::Both(sides) => resolver.part("size", sides, axis),
        }
    }

    pub fn key(&self, axis: usize) -> &Vary {
        match self {
            Sides::Same(side) => side,
            Sides::Both(sides) => &sides[axis],
        }
    }
}

#[derive(Clone)]
pub enum WrittenOutline {
    RoundedRect {
        size: Sides,
        corner: Vary,
    },
    Ellipse {
        size: Sides,
    },
    RegularPolygon {
        sides: Vary,
        radius: Vary,
    },
    Polygon {
        points: Vec<[Vary; 2]>,
    },
    Star {
        sides: Vary,
        radius: Vary,
        inner: Option<Vary>,
    },
    Ring {
        radius: Vary,
        thickness: Vary,
        gap: Vary,
    },
    Line {
        points: Vec<[Vary; 2]>,
        thickness: Vary,
    },
    /// Body i has path i, round and round. Without a size it keeps its own coordinates.
    Path {
        paths: Vec<Arc<Artwork>>,
        size: Option<Sides>,
    },
    Text {
        text: Formula,
        typeface: Arc<Typeface>,
        size: Vary,
    },
    /// Body i is letter i, round and round.
    Letters {
        letters: Vec<Artwork>,
        size: Vary,
    },
    Image {
        imagery: Imagery,
        size: Sides,
    },
}

#[derive(Clone)]
pub struct OutlineTemplate {
    pub written: WrittenOutline,
    made: Arc<Mutex<BTreeMap<Measures, Arc<Compound>>>>,
}

/// All in which the outlines of two bodies of one table can differ: the bits of some numbers, and a text.
type Measures = (Vec<u64>, String);

impl OutlineTemplate {
    pub fn new(written: WrittenOutline) -> OutlineTemplate {
        OutlineTemplate {
            written,
            made: Arc::default(),
        }
    }

    /// The key `radius`, if the shape has one.
    pub fn radius(&self) -> Option<&Vary> {
        match &self.written {
            WrittenOutline::RegularPolygon { radius, .. }
            | WrittenOutline::Star { radius, .. }
            | WrittenOutline::Ring { radius, .. } => Some(radius),
            _ => None,
        }
    }

    /// The key `size`, if that is the shape's very width and height.
    pub fn size(&self) -> Option<&Sides> {
        match &self.written {
            WrittenOutline::RoundedRect { size, .. } | WrittenOutline::Ellipse { size } => {
                Some(size)
            }
            _ => None,
        }
    }

    pub fn keys(&self) -> Vec<&Vary> {
        match &self.written {
            WrittenOutline::RoundedRect { size, corner } => vec![size.key(0), size.key(1), corner],
            WrittenOutline::Ellipse { size }
            | WrittenOutline::Image { size, .. }
            | WrittenOutline::Path {
                size: Some(size), ..
            } => vec![size.key(0), size.key(1)],
            WrittenOutline::RegularPolygon { sides, radius } => vec![sides, radius],
            WrittenOutline::Polygon { points } => points.iter().flatten().collect(),
            WrittenOutline::Star {
                sides,
                radius,
                inner,
            } => [sides, radius].into_iter().chain(inner).collect(),
            WrittenOutline::Ring {
                radius,
                thickness,
                gap,
            } => vec![radius, thickness, gap],
            WrittenOutline::Line { points, thickness } => {
                points.iter().flatten().chain([thickness]).collect()
            }
            WrittenOutline::Path { size: None, .. } => Vec::new(),
            WrittenOutline::Text { size, .. } | WrittenOutline::Letters { size, .. } => vec![size],
        }
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        let other = match &self.written {
            WrittenOutline::Text { text, .. } => Some(text),
            WrittenOutline::Image { imagery, .. } => Some(&imagery.choice),
            _ => None,
        };
        self.keys()
            .into_iter()
            .flat_map(Vary::formulas)
            .chain(other)
            .collect()
    }

    /// From the table's `position` to the origin of a letter.
    pub fn place(&self, resolver: &KeyResolver) -> Vec2 {
        let WrittenOutline::Letters { letters, size } = &self.written else {
            return Vec2::ZERO;
        };
        letters[resolver.item.index as usize % letters.len()].place * resolver.get("size", size)
    }

    pub fn compound(&self, resolver: &KeyResolver) -> Result<Arc<Compound>, OutlineError> {
        let get = |key: &str, value: &Vary| resolver.get(key, value);
        let own_of = |count: usize| resolver.item.index as usize % count;
        match &self.written {
            WrittenOutline::RoundedRect { size, corner } => {
                let (size, corner) = (size.get(resolver), get("corner", corner));
                self.kept(&[size.x, size.y, corner], "", || rounded_rect(size, corner))
            }
            WrittenOutline::Ellipse { size } => {
                let size = size.get(resolver);
                self.kept(&[size.x, size.y], "", || ellipse(size / 2.0))
            }
            WrittenOutline::RegularPolygon { sides, radius } => {
                let (sides, radius) = (get("sides", sides), get("radius", radius));
                self.kept(&[sides, radius], "", || {
                    filled(&[polygon_corners(sides, radius)], CORNER_ERROR)
                })
            }
            WrittenOutline::Polygon { points } => {
                let points = corners(points, resolver);
                self.kept(&coordinates(&points), "", || {
                    filled(std::slice::from_ref(&points), CORNER_ERROR)
                        .or_else(|_| filled(std::slice::from_ref(&points), CURVE_ERROR))
                })
            }
            WrittenOutline::Star {
                sides,
                radius,
                inner,
            } => {
                let (sides, radius) = (get("sides", sides), get("radius", radius));
                let inner = inner.as_ref().map(|inner| get("inner", inner));
                self.kept(&[sides, radius, inner.unwrap_or(0.0)], "", || {
                    filled(&[star_corners(sides, radius, inner)], CORNER_ERROR)
                })
            }
            WrittenOutline::Ring {
                radius,
                thickness,
                gap,
            } => {
                let (radius, thickness, gap) = (
                    get("radius", radius),
                    get("thickness", thickness),
                    get("gap", gap),
                );
                self.kept(&[radius, thickness, gap], "", || {
                    let directions =
                        arc_directions(Vec2::from_degrees(gap / 2.0), radius, CURVE_ERROR);
                    stroke(
                        &directions
                            .into_iter()
                            .map(|toward| toward * radius)
                            .collect::<Vec<_>>(),
                        thickness,
                    )
                })
            }
            WrittenOutline::Line { points, thickness } => {
                let (points, thickness) = (corners(points, resolver), get("thickness", thickness));
                self.kept(
                    &[coordinates(&points), vec![thickness]].concat(),
                    "",
                    || stroke(&points, thickness),
                )
            }
            WrittenOutline::Path { paths, size } => {
                let (own, size) = (
                    own_of(paths.len()),
                    size.as_ref().map(|size| size.get(resolver)),
                );
                let measures = [
                    own as f64,
                    size.unwrap_or_default().x,
                    size.unwrap_or_default().y,
                ];
                self.kept(&measures, "", || {
                    let bounds = paths[own].bounds();
                    let (origin, scale) = size.map_or((Vec2::ZERO, 1.0), |size| {
                        (bounds.centre(), scale_to_fit(bounds.size(), size))
                    });
                    filled(&paths[own].placed(origin, scale), CURVE_ERROR)
                })
            }
            WrittenOutline::Text {
                text,
                typeface,
                size,
            } => {
                let (text, size) = (resolver.text(text), get("size", size));
                self.kept(&[size], &text, || {
                    filled(
                        &Artwork::of_text(&text, typeface).placed(Vec2::ZERO, size),
                        CURVE_ERROR,
                    )
                })
            }
            WrittenOutline::Letters { letters, size } => {
                let (own, size) = (own_of(letters.len()), get("size", size));
                self.kept(&[own as f64, size], "", || {
                    filled(&letters[own].placed(Vec2::ZERO, size), CURVE_ERROR)
                })
            }
            WrittenOutline::Image { imagery, size } => {
                let own = imagery.place(resolver.formula(&imagery.choice, 0));
                let image = &imagery.images[own];
                let size = image.size * scale_to_fit(image.size, size.get(resolver));
                let picture_box = Rect {
                    min: -size / 2.0,
                    max: size / 2.0,
                };
                self.kept(&[own as f64, size.x], "", || {
                    Ok(Compound::of_region(&image.opaque_part(size)?)?
                        .with_picture_box(picture_box))
                })
            }
        }
    }

    fn kept(
        &self,
        numbers: &[f64],
        text: &str,
        make: impl FnOnce() -> Result<Compound, OutlineError>,
    ) -> Result<Arc<Compound>, OutlineError> {
        let measures = (
            numbers.iter().map(|number| number.to_bits()).collect(),
            text.to_owned(),
        );
        if let Some(known) = lock(&self.made).get(&measures) {
            return Ok(known.clone());
        }
        let compound = Arc::new(make()?);
        let mut made = lock(&self.made);
        if made.len() >= MOST_KEPT {
            made.clear();
        }
        made.insert(measures, compound.clone());
        Ok(compound)
    }
}

fn corners(points: &[[Vary; 2]], resolver: &KeyResolver) -> Vec<Vec2> {
    points
        .iter()
        .zip(1..)
        .map(|(pair, number)| resolver.redrawn_pair(number, "points", pair))
        .collect()
}

fn coordinates(points: &[Vec2]) -> Vec<f64> {
    points.iter().flat_map(|point| [point.x, point.y]).collect()
}

/// 0 for what has no size of its own.
fn scale_to_fit(own: Vec2, room: Vec2) -> f64 {
    Some((room.x / own.x).min(room.y / own.y))
        .filter(|scale| scale.is_finite())
        .unwrap_or(0.0)
}

fn filled(contours: &[Vec<Vec2>], tolerance: f64) -> Result<Compound, OutlineError> {
    Compound::of_region(&Region::filled(contours, tolerance)?)
}

fn stroke(points: &[Vec2], thickness: f64) -> Result<Compound, OutlineError> {
    let core = |ends: &[Vec2]| {
        if ends[0] == ends[1] {
            vec![ends[0]]
        } else {
            ends.to_vec()
        }
    };
    Compound::rounded(
        &points.windows(2).map(core).collect::<Vec<_>>(),
        thickness / 2.0,
    )
}

fn rounded_rect(size: Vec2, corner: f64) -> Result<Compound, OutlineError> {
    let radius = corner.min(size.x / 2.0).min(size.y / 2.0);
    let half = size / 2.0 - Vec2::splat(radius);
    if half.x.min(half.y) == 0.0 {
        return stroke(&[-half, half], 2.0 * radius);
    }
    Compound::rounded(
        &[Rect {
            min: -half,
            max: half,
        }
        .corners()
        .to_vec()],
        radius,
    )
}

/// The corners lie a little outside the curve, so that the area is the true one.
fn ellipse(semi: Vec2) -> Result<Compound, OutlineError> {
    let points = ellipse_points(semi, CURVE_ERROR / 2.0);
    let step = std::f64::consts::TAU / (points.len() - 1) as f64;
    let swelling = (step / libm::sin(step)).sqrt();
    Compound::of_region(&Region::union(&[points
        .into_iter()
        .map(|point| point * swelling)
        .collect()]))
}
