//! Shapes that nothing can hit, and sparks.

use std::sync::Arc;

use carom_base::geom::{Contour, Vec2};
use carom_base::random::Seed;
use carom_media::font::{Align, Typeface};
use carom_media::picture::Image;

use super::looks::{Imagery, Live, Shadow};
use super::paint::{Coloring, Paint};
use crate::eval::Formula;
use crate::table::Group;

pub struct Drawing {
    pub shape: DrawnShape,
    pub copies: Copies,
    /// How many there are for each item. Where this is written, `i` tells them apart.
    pub count: Option<u32>,
    pub is_in_picture: bool,
    pub layer: DrawLayer,
    pub lifetime: Option<Live>,
    /// Without one it is at its item, or else at `origin`.
    pub position: Option<[Live; 2]>,
    pub origin: Vec2,
    pub angle: Live,
    pub spin: Live,
    pub thickness: Live,
    /// Without one it has its item's.
    pub coloring: Option<Coloring>,
    pub fill: Option<Paint>,
    pub opacity: Live,
    pub glow: Live,
    pub shadow: Option<Shadow>,
    pub shine: f64,
    /// The outline's width and colour.
    pub outline: Option<(Live, Paint)>,
    pub label: Option<Formula>,
    pub adds: bool,
    pub image: Option<Imagery>,
    /// By rule that leaves it: what each `then` of its formulas stands for.
    pub thens: Vec<(usize, Vec<Formula>)>,
    pub seed: Seed,
}

/// What there is one of it for.
#[derive(Clone, Copy, PartialEq)]
pub enum Copies {
    Scene,
    Members(Group),
    /// Each time that a rule leaves it.
    Firings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawLayer {
    Back,
    Trail,
    Front,
}

pub enum DrawnShape {
    Disc {
        radius: Live,
    },
    Ring {
        radius: Live,
        gap: Live,
    },
    RegularPolygon {
        sides: Live,
        radius: Live,
    },
    Star {
        sides: Live,
        radius: Live,
        inner: Option<Live>,
    },
    Polygon {
        points: Vec<[Live; 2]>,
    },
    Line {
        points: Vec<[Live; 2]>,
    },
    /// `size` is the em of its label.
    Arrow {
        points: Vec<[Live; 2]>,
        size: Option<Live>,
    },
    Rect {
        size: [Live; 2],
        corner: Live,
    },
    Ellipse {
        size: [Live; 2],
    },
    /// With a `size`, the contours lie about the origin.
    Path {
        contours: Arc<[Contour]>,
        own_size: Vec2,
        size: Option<[Live; 2]>,
    },
    Text {
        text: Formula,
        is_math: bool,
        size: Live,
        align: Align,
        typeface: Arc<Typeface>,
    },
    /// `size` is the em of its numbers.
    Grid {
        spacing: [Live; 2],
        numbers: Option<Live>,
        size: Option<Live>,
        typeface: Arc<Typeface>,
    },
    /// Of the forces on a body of the table of bodies with this index.
    Field {
        table: usize,
        spacing: [Live; 2],
        has_lines: bool,
    },
    /// A free-body diagram. Without a `scale` it fits the clip. `size` is the em of its labels.
    Forces {
        scale: Option<Live>,
        size: Live,
        typeface: Arc<Typeface>,
    },
    /// `size` is the em of its numbers, in pixels of the picture.
    Axes {
        size: Live,
        typeface: Arc<Typeface>,
    },
    Track {
        length: Option<Live>,
    },
}

#[derive(Clone, Debug)]
pub struct Burst {
    pub shape: SparkShape,
    pub count: Live,
    pub speed: Live,
    /// A spark's diameter.
    pub size: Live,
    pub lifetime: Live,
    pub drag: Live,
    /// Without these it has the world's gravity, and its target's colour.
    pub gravity: Option<[Live; 2]>,
    pub coloring: Option<Coloring>,
    pub adds: bool,
    /// The sparks leave from all along the target's outline.
    pub shatters: bool,
}

impl Burst {
    /// In one burst, and alive at once, by their weights.
    pub const MAX_SPARKS: u64 = 1_000_000;
}

#[derive(Clone, Debug)]
pub enum SparkShape {
    Dot,
    Streak,
    Confetti,
    /// The sparks take them in turn.
    Pictures(Arc<[Arc<Image>]>),
}

impl SparkShape {
    /// How many dots take as much memory to draw as one of these.
    pub fn weight(&self) -> u64 {
        if matches!(self, SparkShape::Dot) {
            1
        } else {
            10
        }
    }
}
