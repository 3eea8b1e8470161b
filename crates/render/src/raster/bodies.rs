//! Makes the coverage of bodies that are not drawn as discs.

use carom_base::geom::{Compound, Gap, Pose, Rect, Vec2, vec2};
use carom_model::BodyShape;

use super::coverage::{CURVE_ERROR, Contour, Glowing, Sprite};
use super::prepared::BodySprites;
use crate::list::{BodyFigure, Details, Squash};
use crate::view::View;

pub fn outline_sprites(body: &BodyFigure, details: &Details, view: View) -> BodySprites {
    let centre = body.disc.centre;
    let fill = |inset: f64| match details.shape {
        // Long straight edges show their steps more.
        BodyShape::Block { half_size }
            if details.squash.is_none() && inset < half_size.x.min(half_size.y) =>
        {
            Sprite::fill::<4>(
                &[rectangle(
                    centre,
                    half_size - Vec2::splat(inset),
                    details.turn,
                )],
                view.size,
            )
        }
        _ => Sprite::fill::<2>(&body.contours(inset, CURVE_ERROR), view.size),
    };
    let mut sprites = BodySprites {
        outer: fill(0.0),
        ..BodySprites::default()
    };
    if details.outline.width > 0.0 {
        sprites.inner = fill(details.outline.width.into());
    }
    if details.glow > 0.0 {
        let block = |half: Vec2, radius: f64| GlowingBlock {
            centre,
            half,
            radius,
            turn: details.turn,
        };
        sprites.halo = match &details.shape {
            BodyShape::Ball => halo(block(Vec2::ZERO, body.disc.radius), body, details, view),
            BodyShape::Block { half_size } => halo(block(*half_size, 0.0), body, details, view),
            BodyShape::Compound { compound, scale } => {
                let pose = Pose {
                    position: centre,
                    turn: details.turn,
                };
                let halo = halo(
                    GlowingCompound {
                        compound,
                        scale: *scale,
                        pose,
                    },
                    body,
                    details,
                    view,
                );
                // Each piece glows along its seams too, which would show through a body that is not opaque.
                if compound.pieces.len() > 1 {
                    halo.outside(&sprites.outer)
                } else {
                    halo
                }
            }
        };
    }
    sprites
}

fn halo(shape: impl Glowing, body: &BodyFigure, details: &Details, view: View) -> Sprite {
    let centre = body.disc.centre;
    let Some(squash) = details.squash else {
        return Sprite::glow(
            &shape,
            Rect::around(centre, details.shape.reach(body.disc.radius)),
            details.glow,
            view.size,
        );
    };
    let squashed = GlowingSquashed {
        shape,
        centre,
        inverse: squash.inverse(),
    };
    Sprite::glow(
        &squashed,
        Rect::around(centre, body.reach()),
        details.glow / squash.stretch(),
        view.size,
    )
}

/// The glow is flattened with the shape. Distances are scaled down, so that they change no faster than the point moves.
struct GlowingSquashed<G> {
    shape: G,
    centre: Vec2,
    inverse: Squash,
}

impl<G: Glowing> Glowing for GlowingSquashed<G> {
    fn parts(&self) -> usize {
        self.shape.parts()
    }

    fn locate(&self, point: Vec2) -> Vec2 {
        self.shape
            .locate(self.centre + self.inverse.apply(point - self.centre))
    }

    fn distance(&self, part: usize, located: Vec2) -> f64 {
        self.shape.distance(part, located) / self.inverse.stretch()
    }
}

/// With round corners.
struct GlowingBlock {
    centre: Vec2,
    half: Vec2,
    radius: f64,
    turn: Vec2,
}

impl Glowing for GlowingBlock {
    fn parts(&self) -> usize {
        1
    }

    fn locate(&self, point: Vec2) -> Vec2 {
        point - self.centre
    }

    fn distance(&self, _: usize, located: Vec2) -> f64 {
        Gap::to_block(located, self.half, self.turn).distance - self.radius
    }
}

pub fn rectangle(centre: Vec2, half: Vec2, turn: Vec2) -> Contour {
    [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)]
        .map(|corner| centre + corner.rotate(turn))
        .into()
}

struct GlowingCompound<'a> {
    compound: &'a Compound,
    scale: f64,
    pose: Pose,
}

impl Glowing for GlowingCompound<'_> {
    fn parts(&self) -> usize {
        self.compound.pieces.len()
    }

    fn locate(&self, point: Vec2) -> Vec2 {
        self.pose.to_local(point) / self.scale
    }

    fn distance(&self, part: usize, located: Vec2) -> f64 {
        self.compound.pieces[part].hull.gap(located).distance * self.scale
    }
}
