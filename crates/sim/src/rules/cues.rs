//! `play`: what a firing asks to be heard.

use carom_base::error::Result;
use carom_media::audio::Level;
use carom_model::{Formula, Music, Play, Rule, Trigger, TriggerContext};

/// A hit at this speed is played at half of full volume, px/s.
const MEDIUM_SPEED: f64 = 300.0;
/// The volume of a firing that has no speed.
const PLAIN_VOLUME: f64 = 0.7;

/// `second` is a second in the scene's unit of time.
pub fn level(
    play: &Play,
    rule: &Rule,
    trigger: &TriggerContext,
    second: f64,
    value_of: impl Fn(&Formula) -> Result<f64>,
) -> Result<Level> {
    let speed = trigger.speed * second;
    let volume = match &play.volume {
        Some(volume) => value_of(volume)?.clamp(0.0, Play::MAX_VOLUME),
        None if matches!(rule.trigger, Trigger::Hit(_) | Trigger::Exit(_)) => {
            0.02 + 0.98 * speed / (speed + MEDIUM_SPEED)
        }
        None => PLAIN_VOLUME,
    };
    let pan = play.pan.as_ref().map_or(Ok(0.0), value_of)?;
    Ok(Level {
        volume,
        pan: pan.clamp(-1.0, 1.0),
    })
}

/// Which of its sounds or steps the firing with this `number` plays.
pub fn choice(
    music: &Music,
    number: u64,
    value_of: impl Fn(&Formula) -> Result<f64>,
) -> Result<usize> {
    let in_turn = |count: usize| (number % count as u64) as usize;
    Ok(match music {
        Music::Sounds {
            sounds,
            by: Some(by),
        } => ((value_of(by)? * sounds.len() as f64) as usize).min(sounds.len() - 1),
        Music::Sounds { sounds, by: None } => in_turn(sounds.len()),
        Music::Tune(tune) => in_turn(tune.steps().len()),
        Music::Slices { .. } => 0,
    })
}
