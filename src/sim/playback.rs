//! What has to be known before a scene's first frame, and can only be found by running it.

use super::world::{Record, World};
use crate::color::Rgba;
use crate::error::Result;
use crate::scene::{LivePaint, Scene};

/// The outcome of rehearsing a scene. One that has no `stop` rule and no picture colours needs no rehearsal.
#[derive(Debug)]
pub struct Playback {
    /// The number of frames, after any `stop`.
    pub frames: u32,
    /// By paint, then by id.
    pictures: Vec<Vec<Rgba>>,
}

impl Playback {
    pub fn new(scene: &Scene) -> Result<Playback> {
        let frames = count_frames(scene)?;
        Ok(Playback {
            frames,
            pictures: picture_colors(scene, frames)?,
        })
    }

    /// A world at time 0. `scene` must be the one that was rehearsed.
    pub fn world<'a>(&'a self, scene: &'a Scene, record: Record) -> World<'a> {
        World::new(scene, &self.pictures, record)
    }
}

/// A stopped scene has every frame up to the time at which it ends.
fn count_frames(scene: &Scene) -> Result<u32> {
    if scene.rules.iter().all(|rule| rule.stop.is_none()) {
        return Ok(scene.clock.frames);
    }
    let mut world = World::new(scene, &[], Record::default());
    for frame in 1..scene.clock.frames {
        let time = scene.clock.time(frame.into());
        world.advance(time)?;
        if world.end.is_some_and(|end| end < time) {
            return Ok(frame);
        }
    }
    Ok(scene.clock.frames)
}

/// A body that is not alive at a picture's time takes the colour where it was last seen, or is born.
fn picture_colors(scene: &Scene, frames: u32) -> Result<Vec<Vec<Rgba>>> {
    let last = scene.clock.time((frames - 1).into());
    let mut pictures = Vec::new();
    for (index, paint) in scene.paints.iter().enumerate() {
        if let LivePaint::Picture { picture, at } = paint {
            pictures.push((at.unwrap_or(last).min(last), index, picture));
        }
    }
    let mut colors = vec![Vec::new(); scene.paints.len()];
    if pictures.is_empty() {
        return Ok(colors);
    }
    pictures.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut world = World::new(
        scene,
        &[],
        Record {
            places: true,
            ..Record::default()
        },
    );
    for &(at, index, picture) in &pictures {
        world.advance(at)?;
        colors[index] = world
            .places
            .iter()
            .map(|&place| picture.color_at(place))
            .collect();
        for seen in world.bodies() {
            colors[index][seen.id] = picture.color_at(seen.motion.position);
        }
    }
    world.advance(last)?;
    for (_, index, picture) in pictures {
        let later = &world.places[colors[index].len()..];
        colors[index].extend(later.iter().map(|&place| picture.color_at(place)));
    }
    Ok(colors)
}
