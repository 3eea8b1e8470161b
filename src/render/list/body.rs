//! Bodies as they look.

use super::text::fill_in;
use crate::color::Rgba;
use crate::geom::{Disc, Rect, Vec2};
use crate::model::{Clock, Outline};
use crate::render::view::View;
use crate::sim::{BodyState, State};

/// A body, in pixels of the picture.
pub struct BodyFigure {
    pub id: usize,
    pub disc: Disc,
    pub color: Rgba,
    /// From 255 at rest to 0 at two pixels of the scene in a frame. Only streaks need it.
    pub stillness: u8,
    /// `None` for a plain ball, which keeps a million of them small.
    pub details: Option<Box<Details>>,
}

pub struct Details {
    pub outline: Outline,
    pub glow: f64,
    pub trail: bool,
    pub turn: Vec2,
    pub half_size: Option<Vec2>,
    pub label: String,
    pub label_color: Rgba,
}

impl BodyFigure {
    /// About how much memory one takes while it waits to be drawn, bytes.
    pub const BYTES: usize = size_of::<BodyFigure>() + 8;

    /// How far from its centre it draws.
    pub fn reach(&self) -> f64 {
        let Some(details) = &self.details else {
            return self.disc.radius;
        };
        details.half_size.map_or(self.disc.radius, Vec2::length) + details.glow
    }

    /// That of its glow and its streak: its fill's, or a hollow body's outline's.
    pub fn main_color(&self) -> Rgba {
        match self.outline() {
            Some(outline) if is_hollow(self.color, outline) => outline.color,
            _ => self.color,
        }
    }

    pub fn outline(&self) -> Option<Outline> {
        let outline = self.details.as_ref()?.outline;
        (outline.width > 0.0).then_some(outline)
    }

    /// The width of its halo.
    pub fn glow(&self) -> f64 {
        self.details.as_ref().map_or(0.0, |details| details.glow)
    }

    pub fn leaves_trail(&self) -> bool {
        self.details.as_ref().is_none_or(|details| details.trail)
    }
}

/// Those that reach into the picture, by id.
pub fn body_figures(state: &State, view: View) -> Vec<BodyFigure> {
    let visible = view.bounds().grown(2.0);
    let mut figures = Vec::with_capacity(state.tally(None).count as usize);
    for body in state.bodies() {
        let figure = figure(&body, state, view);
        if Rect::around(figure.disc.centre, figure.reach()).meets(visible) {
            figures.push(figure);
        }
    }
    figures
}

fn figure(body: &BodyState, state: &State, view: View) -> BodyFigure {
    let has_streaks = state.scene.canvas.has_streaks();
    BodyFigure {
        id: body.id,
        disc: Disc {
            centre: view.to_picture(body.motion.position),
            radius: view.length(body.body.radius),
        },
        color: body.color,
        stillness: if has_streaks {
            stillness(body, state.scene.clock)
        } else {
            0
        },
        details: details(body, state, view),
    }
}

fn details(seen: &BodyState, state: &State, view: View) -> Option<Box<Details>> {
    let body = seen.body;
    let is_plain = body.outline.width == 0.0
        && body.glow == 0.0
        && body.trail
        && body.half_size.is_none()
        && body.label.is_none();
    if is_plain {
        return None;
    }
    let label = match body.label {
        Some(label) => fill_in(&state.scene.labels[label as usize], state, 0, Some(seen)),
        None => String::new(),
    };
    Some(Box::new(Details {
        outline: Outline {
            width: body.outline.width * view.scale as f32,
            ..body.outline
        },
        glow: view.length(body.glow.into()),
        trail: body.trail,
        turn: Vec2::from_degrees(seen.motion.angle),
        half_size: body.half_size.map(|half| half * view.scale),
        label,
        label_color: label_color(seen.color, body.outline, state.scene.canvas.background),
    }))
}

fn stillness(BodyState { body, motion, .. }: &BodyState, clock: Clock) -> u8 {
    // How far from the centre its turning shows.
    let arm = match body.half_size {
        Some(half) => half.length(),
        None if body.label.is_some() => body.radius,
        None => 0.0,
    };
    let speed = motion.velocity.length() + arm * motion.spin.to_radians().abs();
    let pixels_per_frame = speed / clock.frames_per_unit();
    (255.0 * (2.0 - pixels_per_frame) / 1.9) as u8
}

fn is_hollow(fill: Rgba, outline: Outline) -> bool {
    fill.alpha() < 64 && outline.width > 0.0
}

/// Black or white, whichever shows better on the body as it lies on the background; for a hollow body, its outline's.
fn label_color(fill: Rgba, outline: Outline, background: Rgba) -> Rgba {
    if is_hollow(fill, outline) {
        return outline.color;
    }
    let alpha = u32::from(fill.alpha());
    let luma = (alpha * fill.luma() + (255 - alpha) * background.luma()) / 255;
    if luma > 150 { Rgba::BLACK } else { Rgba::WHITE }
}
