//! What one frame shows, copied out of the world so that the simulation can run on while it is drawn.

use std::fmt::Write;

use super::disc::Disc;
use super::sprite::Sprite;
use crate::color::Rgba;
use crate::error::Result;
use crate::geom::{Rect, Vec2};
use crate::model::{Clock, Outline, TextPart};
use crate::sim::{BodyState, World};

pub struct Shot {
    pub frame: u32,
    /// False for a frame that is drawn only for the trail that it leaves.
    pub is_shown: bool,
    pub(super) time: f64,
    /// The bodies at each sample's time, by id. The last is at the frame's own; for streaks, the first is at that of the
    /// frame before.
    pub(super) samples: Vec<Vec<Mark>>,
    pub(super) obstacles: Vec<(usize, Rgba)>,
    /// By caption.
    pub(super) texts: Vec<String>,
}

/// A body, in pixels of the picture.
pub(super) struct Mark {
    pub id: usize,
    pub disc: Disc,
    pub color: Rgba,
    /// From 255 at rest to 0 at two pixels of the scene in a frame. Only streaks need it.
    pub stillness: u8,
    /// `None` for a plain ball, which keeps a million of them small.
    pub details: Option<Box<Details>>,
}

pub(super) struct Details {
    pub outline: Outline,
    pub glow: f64,
    pub trail: bool,
    pub turn: Vec2,
    pub half_size: Option<Vec2>,
    pub label: String,
    pub label_color: Rgba,
    pub sprites: Sprites,
}

/// Filled in just before drawing.
#[derive(Default)]
pub(super) struct Sprites {
    /// These three only for a block.
    pub outer: Sprite,
    pub inner: Sprite,
    pub halo: Sprite,
    pub label: Sprite,
}

impl Mark {
    /// How far from its centre it draws.
    pub fn reach(&self) -> f64 {
        self.details.as_ref().map_or(self.disc.radius, |more| {
            more.half_size.map_or(self.disc.radius, Vec2::length) + more.glow
        })
    }

    /// That of its glow and its streak: its fill's, or a hollow body's outline's.
    pub fn main_color(&self) -> Rgba {
        self.details
            .as_ref()
            .filter(|details| is_hollow(self.color, details.outline))
            .map_or(self.color, |details| details.outline.color)
    }

    pub fn glows(&self) -> bool {
        self.details
            .as_ref()
            .is_some_and(|details| details.glow > 0.0)
    }

    pub fn leaves_trail(&self) -> bool {
        self.details.as_ref().is_none_or(|details| details.trail)
    }
}

impl Shot {
    /// Runs `world` through the samples of `frame`, and leaves it at the frame's time.
    pub fn take(world: &mut World, frame: u32, is_shown: bool, scale: f64) -> Result<Shot> {
        let scene = world.state().scene;
        let count = scene.canvas.samples;
        let shutter = scene.canvas.shutter;
        let view = Rect {
            min: Vec2::ZERO,
            max: scene.canvas.size * scale,
        }
        .grown(1.0);
        let mut samples = Vec::new();
        for earlier in (0..count + u32::from(scene.canvas.has_streaks())).rev() {
            let lag =
                if shutter > 0.0 { shutter } else { 1.0 } * f64::from(earlier) / f64::from(count);
            world.advance(scene.clock.time((f64::from(frame) - lag).max(0.0)))?;
            let mut marks = Vec::with_capacity(world.state().tally(None).count as usize);
            let all = world.state().bodies().map(|seen| mark(&seen, world, scale));
            marks.extend(
                all.filter(|mark| Rect::around(mark.disc.centre, mark.reach()).meets(view)),
            );
            samples.push(marks);
        }
        let texts = scene
            .captions
            .iter()
            .map(|caption| fill_in(&caption.parts, world, frame, None))
            .collect();
        let obstacles = if is_shown {
            world
                .state()
                .obstacles()
                .map(|(index, _)| (index, world.state().obstacle_color(index)))
                .collect()
        } else {
            Vec::new()
        };
        Ok(Shot {
            frame,
            is_shown,
            time: world.state().time(),
            samples,
            obstacles,
            texts,
        })
    }

    /// About how much memory a body takes in each sample, bytes.
    pub const BYTES_PER_BODY: usize = size_of::<Mark>() + 8;
}

fn mark(seen: &BodyState, world: &World, scale: f64) -> Mark {
    let body = seen.body;
    let is_plain = body.outline.width == 0.0
        && body.glow == 0.0
        && body.trail
        && body.half_size.is_none()
        && body.label.is_none();
    let details = (!is_plain).then(|| {
        Box::new(Details {
            outline: Outline {
                width: body.outline.width * scale as f32,
                ..body.outline
            },
            glow: f64::from(body.glow) * scale,
            trail: body.trail,
            turn: Vec2::from_degrees(seen.motion.angle),
            half_size: body.half_size.map(|half| half * scale),
            label: body.label.map_or_else(String::new, |label| {
                fill_in(
                    &world.state().scene.labels[label as usize],
                    world,
                    0,
                    Some(seen),
                )
            }),
            label_color: label_color(
                seen.color,
                body.outline,
                world.state().scene.canvas.background,
            ),
            sprites: Sprites::default(),
        })
    });
    Mark {
        id: seen.id,
        disc: Disc {
            centre: seen.motion.position * scale,
            radius: body.radius * scale,
        },
        color: seen.color,
        stillness: if world.state().scene.canvas.has_streaks() {
            stillness(seen, world.state().scene.clock)
        } else {
            0
        },
        details,
    }
}

fn stillness(BodyState { body, motion, .. }: &BodyState, clock: Clock) -> u8 {
    let arm = body.half_size.map_or(
        if body.label.is_some() {
            body.radius
        } else {
            0.0
        },
        Vec2::length,
    );
    let pace =
        (motion.velocity.length() + arm * motion.spin.to_radians().abs()) / clock.frames_per_unit();
    (255.0 * (2.0 - pace) / 1.9) as u8
}

fn is_hollow(fill: Rgba, outline: Outline) -> bool {
    fill.alpha() < 64 && outline.width > 0.0
}

/// Black or white, whichever shows better on the body as it lies on the background; for a hollow body, its outline's.
fn label_color(fill: Rgba, outline: Outline, background: Rgba) -> Rgba {
    let alpha = u32::from(fill.alpha());
    match (alpha * fill.luma() + (255 - alpha) * background.luma()) / 255 {
        _ if is_hollow(fill, outline) => outline.color,
        151.. => Rgba::BLACK,
        _ => Rgba::WHITE,
    }
}

fn fill_in(parts: &[TextPart], world: &World, frame: u32, body: Option<&BodyState>) -> String {
    let mut text = String::new();
    for part in parts {
        // Writing to a string cannot fail.
        let _ = match part {
            TextPart::Literal(literal) => text.write_str(literal),
            TextPart::Frame => write!(text, "{frame}"),
            TextPart::Time if world.state().scene.clock.second == 1.0 => {
                write!(text, "{:.2}", world.state().time())
            }
            TextPart::Time => write!(text, "{}", world.state().time()),
            TextPart::Count(of) => write!(text, "{}", world.state().tally(*of).count),
            TextPart::Hits(of) => write!(text, "{}", world.state().tally(*of).hits),
            TextPart::Id => write!(text, "{}", body.map_or(0, |seen| seen.id)),
            TextPart::Number => write!(
                text,
                "{}",
                body.map_or(0, |seen| u64::from(seen.body.index) + 1)
            ),
        };
    }
    text
}
