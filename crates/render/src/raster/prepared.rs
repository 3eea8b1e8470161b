//! A draw list with its sprites made, and its contents listed by band.

use std::ops::Range;
use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Vec2};

use super::coverage::{BAND, Sprite, pixels_within, rounded_box};
use super::shader::Shader;
use crate::list::{Blend, BodyFigure, RoundedBox};

pub struct PreparedFrame {
    pub step: u32,
    /// `None` unless it is shown.
    pub frame: Option<u32>,
    pub background: Rgba,
    pub shake: Vec2,
    /// Under a moving camera: those of the frames before it that still show.
    pub earlier: Vec<PreparedExposure>,
    pub exposure: PreparedExposure,
    pub below_trails: Banded<PreparedLayer>,
    pub above_trails: Banded<PreparedLayer>,
}

impl PreparedFrame {
    /// Whether both have the same marks in a band, and neither has a body or a spark there, or adds to its trail.
    pub fn has_same_marks_alone(&self, other: &PreparedFrame, band: usize) -> bool {
        let has_only_marks = |frame: &PreparedFrame| {
            let mut exposures = frame.earlier.iter().chain([&frame.exposure]);
            let mut layers = frame
                .below_trails
                .in_band(band)
                .chain(frame.above_trails.in_band(band));
            !exposures.any(|exposure| exposure.reaches(band))
                && !layers.any(|layer| matches!(layer, PreparedLayer::Sparks(sparks, _) if sparks.in_band(band).next().is_some()))
        };
        self.background == other.background
            && has_only_marks(self)
            && has_only_marks(other)
            && self
                .below_trails
                .marks_in(band)
                .eq(other.below_trails.marks_in(band))
            && self
                .above_trails
                .marks_in(band)
                .eq(other.above_trails.marks_in(band))
    }
}

pub struct PreparedExposure {
    pub samples: Vec<PreparedSample>,
    /// For each sample but the last: what is left of its streak by the time of the last.
    pub strengths: Vec<f64>,
    pub marks: Banded<PreparedLayer>,
}

impl PreparedExposure {
    pub fn reaches(&self, band: usize) -> bool {
        self.marks.in_band(band).next().is_some()
            || self
                .samples
                .iter()
                .any(|sample| sample.in_band(band).next().is_some())
    }
}

pub enum PreparedLayer {
    BodyGlows,
    BodiesWithoutTrail,
    Mark(PreparedMark),
    Sparks(PreparedSample, Blend),
}

#[derive(PartialEq)]
pub struct PreparedMark {
    pub cover: Cover,
    pub color: Rgba,
    pub shader: Option<Box<Shader>>,
    pub blend: Blend,
    pub may_abut: bool,
}

/// The pixels that a figure covers.
pub enum Cover {
    Stamp(Arc<Stamp>),
    Disc(Disc),
    RoundedBox(RoundedBox),
}

impl PartialEq for Cover {
    /// Stamps count as equal only if they are one, as that of a figure that was kept is.
    fn eq(&self, other: &Cover) -> bool {
        match (self, other) {
            (Cover::Stamp(one), Cover::Stamp(other)) => Arc::ptr_eq(one, other),
            (Cover::Disc(one), Cover::Disc(other)) => one == other,
            (Cover::RoundedBox(one), Cover::RoundedBox(other)) => one == other,
            _ => false,
        }
    }
}

impl Cover {
    /// The rows that are covered in a picture of this `height`.
    pub fn rows(&self, height: usize) -> Range<usize> {
        match self {
            Cover::Stamp(stamp) => {
                let all = stamp
                    .emoji
                    .iter()
                    .map(|emoji| emoji.0.rows())
                    .chain([stamp.sprite.rows()])
                    .filter(|rows| !rows.is_empty());
                all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
                    .unwrap_or_default()
            }
            Cover::Disc(disc) => pixels_within(disc.centre.y, disc.radius, height),
            Cover::RoundedBox(shape) => rounded_box::rows(shape, height),
        }
    }
}

/// A sprite, and for a text its glyphs that have their own colours.
#[derive(Default)]
pub struct Stamp {
    pub sprite: Sprite,
    pub emoji: Vec<(Sprite, Shader)>,
}

pub struct PreparedSample {
    pub bodies: Banded<BodyFigure>,
    /// By body; empty if none has any.
    pub sprites: Vec<Option<Box<BodySprites>>>,
}

#[derive(Default)]
pub struct BodySprites {
    /// These three are not for a disc.
    pub outer: Sprite,
    pub inner: Sprite,
    pub halo: Sprite,
    pub label: Stamp,
    /// The shaders of its fill, its picture, its shine and its outline.
    pub shaders: [Option<Shader>; 4],
}

#[derive(Clone, Copy)]
pub struct PreparedBody<'a> {
    /// In its sample.
    index: usize,
    pub figure: &'a BodyFigure,
    pub sprites: Option<&'a BodySprites>,
}

/// Items in order, and which of them reach into each band.
pub struct Banded<T> {
    items: Vec<T>,
    by_band: Vec<Vec<u32>>,
}

impl<T> Banded<T> {
    /// `rows` gives the rows that an item reaches into, of a picture that has `height`.
    pub fn new(items: Vec<T>, height: usize, rows: impl Fn(&T) -> Range<usize>) -> Banded<T> {
        let mut by_band = vec![Vec::new(); height.div_ceil(BAND)];
        for (item, index) in items.iter().zip(0..) {
            let rows = rows(item);
            if rows.is_empty() {
                continue;
            }
            for band in &mut by_band[rows.start / BAND..rows.end.div_ceil(BAND)] {
                band.push(index);
            }
        }
        Banded { items, by_band }
    }

    pub fn in_band(&self, band: usize) -> impl Iterator<Item = &T> {
        self.by_band[band]
            .iter()
            .map(|&index| &self.items[index as usize])
    }
}

impl Banded<PreparedLayer> {
    fn marks_in(&self, band: usize) -> impl Iterator<Item = &PreparedMark> {
        self.in_band(band).filter_map(|layer| match layer {
            PreparedLayer::Mark(mark) => Some(mark),
            _ => None,
        })
    }
}

impl PreparedSample {
    pub fn in_band(&self, band: usize) -> impl Iterator<Item = PreparedBody<'_>> {
        self.bodies.by_band[band]
            .iter()
            .map(|&index| self.body(index as usize))
    }

    /// Finds in this sample the `body` of another sample. It mostly has the same index.
    pub fn find(&self, body: PreparedBody) -> Option<PreparedBody<'_>> {
        let figures = &self.bodies.items;
        let id = body.figure.id;
        let index = match figures.get(body.index) {
            Some(figure) if figure.id == id => body.index,
            _ => figures.binary_search_by_key(&id, |figure| figure.id).ok()?,
        };
        Some(self.body(index))
    }

    #[inline(always)]
    fn body(&self, index: usize) -> PreparedBody<'_> {
        PreparedBody {
            index,
            figure: &self.bodies.items[index],
            sprites: self.sprites.get(index).and_then(Option::as_deref),
        }
    }
}

impl<'a> PreparedBody<'a> {
    /// `None` for one that is drawn as a disc.
    pub fn outline_sprites(self) -> Option<&'a BodySprites> {
        let details = self.figure.details.as_ref()?;
        self.sprites.filter(|_| !details.is_disc())
    }
}
