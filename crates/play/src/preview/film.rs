//! The timeline, the sound and the pictures of a film.

use std::sync::Mutex;

use carom_base::error::Result;
use carom_base::geom::{Vec2, vec2};
use carom_base::sync::lock;
use carom_sim::Record;
use serde_json::Value;

use super::inspection::{self, Pick};
use super::progress::{Progress, frames_heard, mix_more};
use super::viewer::Picture;
use crate::animation::Worlds;
use crate::frame_source::FrameSource;
use crate::seeker::{CuesByShot, FrameSeeker};
use crate::soundtrack::{Lossy, Master};

/// Runs each shot in turn, for the timeline.
pub struct FilmLookAhead<'a> {
    worlds: Worlds<'a>,
    frames: std::ops::Range<u32>,
}

impl<'a> FilmLookAhead<'a> {
    pub fn new(source: FrameSource<'a>) -> FilmLookAhead<'a> {
        FilmLookAhead {
            worlds: source.animation.worlds(Record {
                hits: true,
                ..Record::default()
            }),
            frames: 0..source.length,
        }
    }

    /// Runs one frame. Returns false if there was none left.
    pub fn step(&mut self, progress: &Mutex<Progress>) -> Result<bool> {
        let Some(frame) = self.frames.next() else {
            return Ok(false);
        };
        let (world, own_frame) = self.worlds.open(frame)?;
        world.advance_to_frame(own_frame)?;
        let mut progress = lock(progress);
        if own_frame == 0 {
            progress.timeline.begin_shot();
        }
        // What happened before a shot begins has no place on the timeline.
        progress
            .timeline
            .note(Some(frame).filter(|_| own_frame > 0), world.state());
        progress.ready = frame + 1;
        if self.frames.is_empty() {
            progress.warnings.extend(self.worlds.warnings());
        }
        Ok(true)
    }
}

/// `None` if there is no more to mix.
pub struct FilmSound<'a>(Option<Master<'a>>);

impl<'a> FilmSound<'a> {
    pub fn new(source: FrameSource<'a>) -> FilmSound<'a> {
        let heard = frames_heard(source.scene, source.length);
        let master = || source.master(0..heard, Lossy::Decoded, CuesByShot::new());
        FilmSound(source.scene.has_sound().then(master))
    }

    /// Mixes a little more. Returns false if there was none left.
    pub fn step(&mut self, progress: &Mutex<Progress>) -> Result<bool> {
        let Some(master) = &mut self.0 else {
            return Ok(false);
        };
        mix_more(master, progress)?;
        self.0.take_if(|master| master.is_finished());
        Ok(true)
    }
}

pub struct FilmViewer<'a> {
    source: FrameSource<'a>,
    seeker: FrameSeeker<'a>,
}

impl<'a> FilmViewer<'a> {
    pub fn new(source: FrameSource<'a>) -> FilmViewer<'a> {
        FilmViewer {
            source,
            seeker: source.seeker(),
        }
    }

    pub fn picture(&mut self, number: u32, scale: f64) -> Result<Picture> {
        let animation = self.source.animation;
        let seeker = &mut self.seeker;
        if seeker.view.scale != scale {
            *seeker = FrameSource::new(animation, scale)?.seeker();
        }
        let frame = seeker.frame(number)?;
        let (shot, _) = animation.shot(animation.scene.shot_at(number))?;
        let view = seeker.view_of(shot)?.through(
            seeker
                .world(number)
                .and_then(|world| world.state().framing()),
            &shot.scene.canvas,
        );
        let margin = (vec2(frame.width.into(), frame.height.into()) - view.bounds().max) / 2.0;
        Ok(Picture {
            frame,
            is_exact: true,
            corners: [Vec2::ZERO - margin, view.bounds().max + margin]
                .map(|corner| view.to_world(corner)),
        })
    }

    /// The page's `Body`.
    pub fn body(&self, number: u32, pick: Pick) -> Result<Value> {
        let world = self.source.animation.world_at(number)?;
        Ok(inspection::body(world.state(), pick))
    }
}
