//! One instance of a drawing, and the values of its keys in this frame.

use carom_base::color::Rgba;
use carom_base::geom::{Rect, Vec2, vec2};
use carom_model::{DrawLayer, Drawing, Live, Shadow};
use carom_sim::{Appearance, Instance, State};

use crate::view::View;

/// Where the drawings of one frame are seen from.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a, 'state> {
    pub state: &'state State,
    pub appearance: &'a Appearance<'state>,
    pub world: View,
    pub picture: View,
    pub background: Rgba,
}

/// One instance of a drawing. Each method gives `None` if it cannot be seen.
pub struct DrawingInstance<'a, 'state> {
    pub drawing: &'a Drawing,
    pub instance: &'a Instance<'a>,
    pub viewpoint: Viewpoint<'a, 'state>,
}

impl DrawingInstance<'_, '_> {
    pub fn number(&self, key: &str, value: &Live) -> Option<f64> {
        self.viewpoint
            .appearance
            .live(key, value, self.instance.seed, self.instance.subject())
    }

    pub fn number_or(&self, key: &str, value: &Option<Live>, default: f64) -> Option<f64> {
        value
            .as_ref()
            .map_or(Some(default), |value| self.number(key, value))
    }

    pub fn pair(&self, key: &str, [x, y]: &[Live; 2]) -> Option<Vec2> {
        let seed = self.instance.seed.redrawn(0);
        Some(vec2(
            self.number(key, x)?,
            self.viewpoint
                .appearance
                .live(key, y, seed, self.instance.subject())?,
        ))
    }

    pub fn points(&self, points: &[[Live; 2]]) -> Option<Vec<Vec2>> {
        let point = |(pair, number): (&[Live; 2], u64)| {
            let part = |axis: usize| {
                let seed = self.instance.seed.redrawn(2 * number + axis as u64);
                self.viewpoint
                    .appearance
                    .live("points", &pair[axis], seed, self.instance.subject())
            };
            Some(vec2(part(0)?, part(1)?))
        };
        points.iter().zip(0..).map(point).collect()
    }

    pub fn view(&self) -> View {
        if self.drawing.is_in_picture {
            self.viewpoint.picture
        } else {
            self.viewpoint.world
        }
    }

    /// A point of the world, in the drawing's own space.
    pub fn in_own_space(&self, point: Vec2) -> Vec2 {
        if self.drawing.is_in_picture {
            self.viewpoint
                .picture
                .to_world(self.viewpoint.world.to_picture(point))
        } else {
            point
        }
    }

    /// One value for both sides is drawn once.
    pub fn size(&self, [width, height]: &[Live; 2]) -> Option<Vec2> {
        Some(vec2(
            self.number("size", width)?,
            self.number("size", height)?,
        ))
    }

    /// The length in its own space of a pixel of the picture at a scale of 1.
    pub fn pixel(&self) -> f64 {
        self.viewpoint.picture.scale / self.view().scale
    }

    /// What leaves a trail may come into sight later.
    pub fn is_in_sight(&self, centre: Vec2, reach: f64) -> bool {
        self.drawing.layer == DrawLayer::Trail
            || Rect::around(
                centre,
                reach + self.drawing.shadow.map_or(0.0, Shadow::reach),
            )
            .meets(self.view().visible())
    }
}
