//! Draws the frames of a film from those of its shots. A scene is drawn as a film of one shot.

use std::collections::BTreeMap;

use carom_base::error::{Diagnostic, Result};
use carom_base::pixels::Frame;
use carom_render::{View, editing};
use carom_sim::{Cue, Record, World};

use super::animation::Animation;
use super::scene_frames::{SceneSeeker, SceneSource};

/// What each shot plays, by its place in the film.
pub type CuesByShot = BTreeMap<usize, Vec<Cue>>;

/// Going forward is quick; going back starts the simulation of that shot again.
pub struct FrameSeeker<'a> {
    animation: &'a Animation,
    pub view: View,
    record: Record,
    /// By the place of their shots: those that may be needed again.
    open: BTreeMap<usize, SceneSeeker<'a>>,
    /// For what a film draws itself.
    overlay: Option<SceneSeeker<'a>>,
    /// What the shots that are closed have left: their warnings; and if `record` says so, all their cues, by place.
    warnings: Vec<Diagnostic>,
    cues: CuesByShot,
}

impl<'a> FrameSeeker<'a> {
    pub fn new(animation: &'a Animation, view: View, record: Record) -> FrameSeeker<'a> {
        FrameSeeker {
            animation,
            view,
            record,
            open: BTreeMap::new(),
            overlay: None,
            warnings: Vec::new(),
            cues: BTreeMap::new(),
        }
    }

    /// The view in which a shot fits the film's picture.
    pub fn view_of(&self, shot: &Animation) -> Result<View> {
        let (film, own) = (self.animation.scene.canvas.view, shot.scene.canvas.view);
        View::new(
            &shot.scene.canvas,
            self.view.scale * (film.x / own.x).min(film.y / own.y),
        )
    }

    fn take(&mut self, place: usize) -> Result<SceneSeeker<'a>> {
        if let Some(seeker) = self.open.remove(&place) {
            return Ok(seeker);
        }
        let (shot, _) = self.animation.shot(place)?;
        let source = SceneSource {
            scene: &shot.scene,
            prepass: shot.prepass()?,
            view: self.view_of(shot)?,
        };
        Ok(SceneSeeker::new(source, self.record))
    }

    pub fn frame(&mut self, number: u32) -> Result<Frame> {
        let place = self.animation.scene.shot_at(number);
        self.close_all_but(|other| other == place || other + 1 == place)?;
        let mut frame = self.shot_frame(place, number)?;
        self.edit(&mut frame, place, number)?;
        Ok(frame)
    }

    /// The world of the latest frame, if it was `number`.
    pub fn world(&mut self, number: u32) -> Option<&mut World> {
        Some(
            &mut self
                .open
                .get_mut(&self.animation.scene.shot_at(number))?
                .world,
        )
    }

    fn shot_frame(&mut self, place: usize, number: u32) -> Result<Frame> {
        let mut seeker = self.take(place)?;
        let frame = seeker.frame(number - self.animation.shot(place)?.1.start)?;
        self.open.insert(place, seeker);
        Ok(self.fitted(&frame, place).unwrap_or(frame))
    }

    /// `None` if it has the size of the film already.
    fn fitted(&self, frame: &Frame, place: usize) -> Option<Frame> {
        let shot = self
            .animation
            .scene
            .shots
            .get(place)
            .filter(|_| (frame.width, frame.height) != self.view.size)?;
        Some(editing::centred(frame, self.view.size, shot.margin))
    }

    /// Makes frame `number` of the film from that of its shot.
    fn edit(&mut self, frame: &mut Frame, place: usize, number: u32) -> Result<()> {
        let film = &*self.animation.scene;
        frame.number = number;
        let Some(shot) = film.shots.get(place) else {
            return Ok(());
        };
        let done = number - shot.frames.start + 1;
        if done <= shot.overlap {
            let share = f64::from(done) / f64::from(shot.overlap + 1);
            editing::blend(
                frame,
                &self.shot_frame(place - 1, number)?,
                shot.transition,
                share,
            );
        }
        if !film.style.captions.is_empty() || !film.style.drawings.is_empty() {
            let source = SceneSource {
                scene: film,
                prepass: self.animation.prepass()?,
                view: self.view,
            };
            let overlay = self
                .overlay
                .get_or_insert_with(|| SceneSeeker::new(source, Record::default()));
            frame.lay_over(&overlay.frame(number)?);
        }
        Ok(())
    }

    /// As `SceneSeeker::stream`.
    pub fn stream<T: Send>(
        &mut self,
        wanted: &[u32],
        mut observe: impl FnMut(&mut World) -> Result<T> + Send,
        mut consume: impl FnMut(&[Frame], Vec<T>) -> Result<()> + Send,
    ) -> Result<()> {
        let film = &*self.animation.scene;
        for wanted in wanted.chunk_by(|&one, &other| film.shot_at(one) == film.shot_at(other)) {
            let place = film.shot_at(wanted[0]);
            let start = self.animation.shot(place)?.1.start;
            self.close_all_but(|other| other + 1 >= place)?;
            let mut seeker = self.take(place)?;
            seeker.stream(
                wanted.iter().map(|number| number - start),
                &mut observe,
                |frames, observed| {
                    let mut fitted: Vec<Frame> = frames
                        .iter()
                        .filter_map(|frame| self.fitted(frame, place))
                        .collect();
                    let numbers: Vec<u32> =
                        frames.iter().map(|frame| start + frame.number).collect();
                    let frames = if fitted.is_empty() {
                        frames
                    } else {
                        &mut fitted
                    };
                    for (frame, number) in frames.iter_mut().zip(numbers) {
                        self.edit(frame, place, number)?;
                    }
                    consume(frames, observed)
                },
            )?;
            self.open.insert(place, seeker);
        }
        Ok(())
    }

    fn close_all_but(&mut self, is_kept: impl Fn(usize) -> bool) -> Result<()> {
        for (place, mut seeker) in std::mem::take(&mut self.open) {
            if is_kept(place) {
                self.open.insert(place, seeker);
                continue;
            }
            if self.record.cues
                && self.animation.scene.is_mixed_afterwards()
                && seeker.world.state().scene.plays()
            {
                seeker
                    .world
                    .advance_to_frame(self.animation.shot(place)?.1.len() as u32)?;
                self.cues.insert(place, seeker.world.take_cues());
            }
            self.warnings.extend(seeker.world.warnings());
        }
        Ok(())
    }

    /// The warnings of the run, and the cues of each shot that it has drawn, if those are mixed afterwards.
    pub fn finish(mut self) -> Result<(Vec<Diagnostic>, CuesByShot)> {
        self.close_all_but(|_| false)?;
        self.warnings.extend(
            self.overlay
                .iter()
                .flat_map(|overlay| overlay.world.warnings()),
        );
        Ok((self.warnings, self.cues))
    }
}
