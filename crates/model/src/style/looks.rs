//! How the items of a table look, where that is worked out for each frame.

use carom_base::color::Rgba;
use carom_base::geom::Vec2;
use carom_media::picture::Image;

use super::paint::Paint;
use crate::eval::{Formula, KeyResolver, Vary};

use std::sync::Arc;

/// A number that only changes how an item looks.
#[derive(Clone, Debug)]
pub enum Live {
    AtBirth(Vary),
    EachFrame(Formula),
}

impl Live {
    /// What an item stores; `otherwise` if it is worked out for each frame.
    pub fn at_birth(&self, key: &str, resolver: &KeyResolver, otherwise: f64) -> f64 {
        match self {
            Live::AtBirth(value) => resolver.get(key, value),
            Live::EachFrame(_) => otherwise,
        }
    }

    pub fn birth_value(&self) -> Option<&Vary> {
        if let Live::AtBirth(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn formula(&self) -> Option<Formula> {
        match self {
            Live::AtBirth(_) => None,
            Live::EachFrame(formula) => Some(formula.clone()),
        }
    }
}

/// Where one is `None`, the item has its own value.
#[derive(Clone, Default)]
pub struct Looks {
    /// The item's light adds to what is under it.
    pub adds: bool,
    pub image: Option<Imagery>,
    pub opacity: Option<Formula>,
    pub glow: Option<Formula>,
    pub outline_width: Option<Formula>,
    pub outline_color: Option<Paint>,
    /// The inside of a closed obstacle.
    pub fill: Option<Paint>,
    pub shadow: Option<Shadow>,
    /// From 0 to 1: how much a ball is lit as a sphere.
    pub shine: f64,
    /// From 0 to 1: how much a hit flattens a body.
    pub squash: f64,
}

/// Its lengths are pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub offset: Vec2,
    /// As in CSS: twice the standard deviation.
    pub blur: f64,
    pub color: Rgba,
}

impl Shadow {
    /// How far past its shape it can be seen.
    pub fn reach(self) -> f64 {
        self.offset.length() + 1.5 * self.blur
    }
}

impl Looks {
    pub fn is_empty(&self) -> bool {
        let formulas = [&self.opacity, &self.glow, &self.outline_width];
        formulas.iter().all(|key| key.is_none())
            && self.outline_color.is_none()
            && self.fill.is_none()
            && self.image.is_none()
            && self.shadow.is_none()
            && self.shine == 0.0
            && self.squash == 0.0
            && !self.adds
    }
}

/// The pictures that the items of a table wear.
#[derive(Clone)]
pub struct Imagery {
    pub images: Vec<Arc<Image>>,
    /// Chooses among them, round and round.
    pub choice: Formula,
    pub is_upright: bool,
    /// No colour lies under them.
    pub is_bare: bool,
}

impl Imagery {
    /// The place of the picture that a value of `choice` stands for.
    pub fn place(&self, choice: f64) -> usize {
        choice.floor().rem_euclid(self.images.len() as f64) as usize % self.images.len()
    }
}
