//! One figure, and how it is painted.

use std::sync::Arc;

use carom_base::color::Rgba;
use carom_base::geom::{Pose, Vec2};
use carom_media::picture::Image;
use carom_model::{Gradient, Imagery, Paint, Scene, Subject};
use carom_sim::Appearance;

use super::figure::Figure;
use crate::view::View;

#[derive(Clone)]
pub struct Mark {
    pub figure: Figure,
    pub space: Space,
    /// A figure that has one is not made again while it stays the same.
    pub key: Option<Key>,
    pub color: Rgba,
    /// It takes the place of `color`.
    pub shading: Option<Shading>,
    pub blend: Blend,
    /// It is a rect, which may lie edge to edge with others.
    pub may_abut: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Canvas,
    Picture,
}

/// What a mark belongs to, that thing's index, and which of its parts it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub Owner, pub usize, pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Obstacle,
    /// An obstacle that is a ring, without its gap.
    WholeRing,
    Border,
    Caption,
    /// By its `i`.
    Drawing(u32),
    Chart,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    Over,
    Add,
    /// On a background that is not opaque, light has to bring its own alpha.
    AddWithAlpha,
}

impl Blend {
    pub fn of(adds: bool, scene: &Scene) -> Blend {
        match adds {
            false => Blend::Over,
            true if scene.canvas.background.is_opaque() => Blend::Add,
            true => Blend::AddWithAlpha,
        }
    }
}

/// Paint that differs from place to place.
#[derive(Clone)]
pub struct Shading {
    pub pattern: Pattern,
    pub extent: Extent,
    pub opacity: f64,
}

#[derive(Clone)]
pub enum Pattern {
    Gradient(Arc<Gradient>),
    Image(Arc<Image>),
    /// The light and shade of a sphere, with a strength from 0 to 1.
    Shine(f64),
}

impl Shading {
    /// The light stays where it is as the ball turns.
    pub fn shine(strength: f64, extent: Extent, opacity: f64) -> Option<Shading> {
        (strength > 0.0).then(|| Shading {
            pattern: Pattern::Shine(strength),
            extent: extent.upright(),
            opacity,
        })
    }
}

/// The box that a pattern covers.
#[derive(Clone, Copy)]
pub struct Extent {
    pub pose: Pose,
    pub half_size: Vec2,
    /// Only the disc or the ellipse in it shows.
    pub is_round: bool,
}

impl Extent {
    pub fn through(self, view: View) -> Extent {
        Extent {
            pose: Pose {
                position: view.to_picture(self.pose.position),
                ..self.pose
            },
            half_size: self.half_size * view.scale,
            ..self
        }
    }

    /// It is widened, so that a picture covers the shape at any angle.
    pub fn upright(self) -> Extent {
        let half_size = match self.half_size {
            half if self.is_round => Vec2::splat(half.x.max(half.y)),
            half => Vec2::splat(half.length()),
        };
        Extent {
            pose: Pose::new(self.pose.position, 0.0),
            half_size,
            ..self
        }
    }
}

/// A paint as it is now.
#[derive(Clone, Default)]
pub struct Tint {
    /// For a gradient, its middle.
    pub color: Rgba,
    pub gradient: Option<Arc<Gradient>>,
}

impl Tint {
    /// `None` if it gives no colour.
    pub fn of(
        paint: Paint,
        subject: Subject,
        scene: &Scene,
        appearance: &Appearance,
    ) -> Option<Tint> {
        Some(Tint {
            color: appearance.color(paint, subject)?,
            gradient: scene.gradient(paint).cloned(),
        })
    }

    pub fn shading(&self, extent: Extent, opacity: f64) -> Option<Shading> {
        Some(Shading {
            pattern: Pattern::Gradient(self.gradient.clone()?),
            extent,
            opacity,
        })
    }
}

impl From<Rgba> for Tint {
    fn from(color: Rgba) -> Tint {
        Tint {
            color,
            gradient: None,
        }
    }
}

/// A picture as an item wears it now.
#[derive(Clone)]
pub struct ImageFill {
    pub image: Arc<Image>,
    pub is_upright: bool,
    pub is_bare: bool,
}

impl ImageFill {
    pub fn of(imagery: &Imagery, place: usize) -> ImageFill {
        ImageFill {
            image: imagery.images[place].clone(),
            is_upright: imagery.is_upright,
            is_bare: imagery.is_bare,
        }
    }

    pub fn shading(&self, extent: Extent, opacity: f64) -> Shading {
        Shading {
            pattern: Pattern::Image(self.image.clone()),
            extent: if self.is_upright {
                extent.upright()
            } else {
                extent
            },
            opacity,
        }
    }
}

/// What the marks of one thing share.
#[derive(Clone, Copy)]
pub struct Pen {
    pub space: Space,
    pub owner: Option<(Owner, usize)>,
    pub blend: Blend,
    pub opacity: f64,
}

impl Pen {
    pub fn mark(self, part: u32, figure: Figure, color: Rgba) -> Mark {
        Mark {
            figure,
            space: self.space,
            key: self.owner.map(|(owner, index)| Key(owner, index, part)),
            color: color.thinned(self.opacity),
            shading: None,
            blend: self.blend,
            may_abut: false,
        }
    }

    /// `extent` is asked only for a gradient.
    pub fn tinted(
        self,
        part: u32,
        figure: Figure,
        tint: &Tint,
        extent: impl FnOnce() -> Extent,
    ) -> Mark {
        let shading = tint
            .gradient
            .as_ref()
            .and_then(|_| tint.shading(extent(), self.opacity));
        Mark {
            shading,
            ..self.mark(part, figure, tint.color)
        }
    }

    pub fn pictured(
        self,
        part: u32,
        figure: Figure,
        image_fill: &ImageFill,
        extent: Extent,
    ) -> Mark {
        Mark {
            shading: Some(image_fill.shading(extent, self.opacity)),
            ..self.mark(part, figure, Rgba::BLACK)
        }
    }
}
