//! Makes the coverage of bodies that are not balls.

use carom_base::geom::{Compound, Gap, Pose, Rect, Region, Vec2, vec2};

use super::coverage::{Contour, Glowing, Sprite};
use super::prepared::BodySprites;
use crate::list::Details;
use crate::view::View;

pub fn block_sprites(centre: Vec2, half: Vec2, details: &Details, view: View) -> BodySprites {
    let fill = |half: Vec2| Sprite::fill::<4>(&[rectangle(centre, half, details.turn)], view.size);
    let mut sprites = BodySprites {
        outer: fill(half),
        ..BodySprites::default()
    };
    let inset = f64::from(details.outline.width);
    if inset > 0.0 && inset < half.x.min(half.y) {
        sprites.inner = fill(half - Vec2::splat(inset));
    }
    if details.glow > 0.0 {
        let block = GlowingBlock {
            centre,
            half,
            turn: details.turn,
        };
        let bounds = Rect::around(centre, half.length());
        sprites.halo = Sprite::glow(&block, bounds, details.glow, view.size);
    }
    sprites
}

struct GlowingBlock {
    centre: Vec2,
    half: Vec2,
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
        Gap::to_block(located, self.half, self.turn).distance
    }
}

pub fn rectangle(centre: Vec2, half: Vec2, turn: Vec2) -> Contour {
    [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)]
        .map(|corner| centre + corner.rotate(turn))
        .into()
}

pub fn compound_sprites(
    centre: Vec2,
    compound: &Compound,
    scale: f64,
    details: &Details,
    view: View,
) -> BodySprites {
    let pose = Pose {
        position: centre,
        turn: details.turn,
    };
    let fill = |region: &Region| {
        Sprite::fill::<2>(
            &region.mapped(|point| pose.to_world(point * scale)).contours,
            view.size,
        )
    };
    let mut sprites = BodySprites {
        outer: fill(&compound.region),
        ..BodySprites::default()
    };
    let inset = f64::from(details.outline.width) / scale;
    if inset > 0.0 && inset < compound.reach {
        sprites.inner = fill(&compound.region.inset(inset));
    }
    if details.glow > 0.0 {
        let bounds = Rect::around(centre, compound.reach * scale);
        sprites.halo = Sprite::glow(
            &GlowingCompound {
                compound,
                scale,
                pose,
            },
            bounds,
            details.glow,
            view.size,
        );
        if compound.pieces.len() > 1 {
            // Each piece glows along its seams too, which would show through a body that is not opaque.
            sprites.halo = sprites.halo.outside(&sprites.outer);
        }
    }
    sprites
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
