//! Which part of a scene's time a shot shows, and at what pace. None of it changes the motion.

use carom_base::error::short;
use carom_base::span::Span;
use carom_model::{Dimension, Pacing, Scene, SceneAction};

use crate::keys::MAX_FRAMES;
use crate::syntax::Problems;

/// Times are simulated, in the units that the scene is written in.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub speed: Option<f64>,
    /// Seconds of the film.
    pub duration: Option<f64>,
}

impl Stretch {
    /// `fps` is the film's, and `span` the shot's.
    pub fn apply(
        self,
        scene: &mut Scene,
        fps: f64,
        span: Span,
        problems: &mut Problems,
    ) -> Option<()> {
        let time = scene.units.conversion(Dimension::TIME);
        let (start, end, second) = (
            scene.pacing.time_at(0.0),
            scene.clock.end,
            scene.clock.second,
        );
        let from = self
            .from
            .map_or(start, |from| time.to_engine(from).max(0.0));
        let to = self.to.map(|to| time.to_engine(to).min(end));
        if from >= to.unwrap_or(end) {
            let hint = format!(
                "it would run from {} to {}",
                time.spell(from),
                time.spell(to.unwrap_or(end))
            );
            return problems.error(span, "this shot ends before it begins", hint);
        }
        let fitted = to
            .zip(self.duration)
            .map(|(to, seconds)| (to - from) / (seconds * second));
        let speed = self.speed.or(fitted);
        if speed.is_some_and(|speed| !Pacing::SPEEDS.holds(speed)) {
            return problems.error(
                span,
                "this shot would be too fast or too slow",
                format!("its speed must be {}", Pacing::SPEEDS.describe()),
            );
        }
        let is_left_out = |action: &SceneAction| match action {
            SceneAction::Stop(_) => to.is_some() || self.duration.is_some(),
            _ => action.delays() && speed.is_some(),
        };
        for rule in &mut scene.rules {
            rule.scene_actions.retain(|action| !is_left_out(action));
        }
        if let Some(speed) = speed {
            scene.pacing = Pacing::steady(from, speed);
        } else if self.from.is_some() {
            scene.pacing = scene.pacing.starting_at(from);
        }
        let whole = f64::from(scene.clock.frames) / scene.clock.fps;
        let seconds = match (self.duration, to) {
            (Some(seconds), _) => seconds,
            (None, Some(to)) if scene.can_delay() => {
                scene.ends_at = Some(to);
                whole + scene.pacing.clip_at(to) / second
            }
            (None, Some(to)) => scene.pacing.clip_at(to) / second,
            (None, None) => whole,
        };
        let lead = -scene.pacing.clip_at(0.0) / second;
        let frames = (seconds * fps).round().max(1.0);
        if frames.max(lead * fps) > MAX_FRAMES as f64 {
            return problems.error(
                span,
                "this shot has too many frames, or begins too late for its speed",
                format!("the limit is {MAX_FRAMES} frames, and as many before the first"),
            );
        }
        let clock = &mut scene.clock;
        (clock.fps, clock.frames) = (fps, frames as u32);
        clock.last = scene.pacing.time_at(clock.time(frames - 1.0));
        clock.end = scene.pacing.time_at(clock.time(frames));
        if self.duration.is_some() && clock.last > end {
            let hint = format!(
                "it has {} s at this speed",
                short((scene.pacing.clip_at(end) / second * 100.0).floor() / 100.0)
            );
            return problems.error(span, "this shot lasts longer than its scene", hint);
        }
        Some(())
    }
}
