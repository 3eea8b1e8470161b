//! Mixes what a world plays, as it runs.

use carom_media::audio::Stereo;
use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::error::Result;
use carom_media::audio::{Level, Mixer, Note, SAMPLE_RATE, Voice, frequency_of, nearest_sample};
use carom_model::{Instrument, Music, Scene, Sound};
use carom_sim::{Cue, World};

use super::backing::BackingPlayer;
use super::slices::SlicePlayer;
use super::stream::Lossy;
use super::voices::Voices;

/// A tune is heard at most this often in a hundredth of a second, which bounds the work.
const MAX_STEPS_AT_ONCE: u32 = 8;

/// Takes samples, left and right in turn.
pub trait Samples: FnMut(&[i16]) -> Result<()> {}
impl<F: FnMut(&[i16]) -> Result<()>> Samples for F {}

pub struct Mixdown<'a> {
    scene: &'a Scene,
    mixer: Mixer,
    voices: Voices,
    backings: Vec<BackingPlayer<'a>>,
    /// By rule.
    slices: BTreeMap<usize, SlicePlayer<'a>>,
    /// By rule: the hundredth of a second in which its tune last played, and how often it did.
    recent_steps: BTreeMap<usize, (u64, u32)>,
    /// The frame after the last.
    end: u32,
    /// The mixer starts at the simulated time 0, which is this many seconds before the clip does.
    lead: f64,
    /// Gives the sample with each index of a sound that this one is added to.
    under: Option<Box<dyn FnMut(u64) -> Result<Stereo> + Send + 'a>>,
}

impl<'a> Mixdown<'a> {
    /// For the time that `frames` fill, of a clip that has `length` frames.
    pub fn new(scene: &'a Scene, frames: &Range<u32>, length: u32, lossy: Lossy) -> Mixdown<'a> {
        let rate = f64::from(SAMPLE_RATE);
        let lead = (-scene.pacing.clip_at(0.0) / scene.clock.second * rate).ceil() / rate;
        let seconds = |frame: u32| lead + f64::from(frame) / scene.clock.fps;
        let clip = nearest_sample(lead)..nearest_sample(seconds(length));
        let mut slices = BTreeMap::new();
        for (index, rule) in scene.rules.iter().enumerate() {
            if let Some(Music::Slices { recording, seconds }) = rule.play().map(|play| &play.music)
            {
                slices.insert(index, SlicePlayer::new(recording, *seconds, lossy));
            }
        }
        Mixdown {
            scene,
            mixer: Mixer::new(seconds(frames.start)..seconds(frames.end)),
            // The limiter looks a little past the end.
            voices: Voices::new(clip.end + u64::from(SAMPLE_RATE), lossy),
            backings: scene
                .backings
                .iter()
                .map(|backing| BackingPlayer::new(backing, &clip, lossy))
                .collect(),
            slices,
            recent_steps: BTreeMap::new(),
            end: frames.end,
            lead,
            under: None,
        }
    }

    pub fn over(self, sound: impl FnMut(u64) -> Result<Stereo> + Send + 'a) -> Mixdown<'a> {
        Mixdown {
            under: Some(Box::new(sound)),
            ..self
        }
    }

    /// Mixes the sounds since the last call. `world` must record its cues.
    pub fn listen(&mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        self.hear(
            world.take_cues(),
            world.state().clip() / self.scene.clock.second,
            write,
        )
    }

    /// `cues` are all that have not been heard up to these seconds of the clip.
    pub fn hear(
        &mut self,
        cues: impl IntoIterator<Item = Cue>,
        seconds: f64,
        write: &mut impl Samples,
    ) -> Result<()> {
        for cue in cues {
            self.write_until(self.lead + cue.seconds, write)?;
            self.play(&cue)?;
        }
        self.write_until(self.lead + seconds, write)
    }

    /// Runs `world` on to the end of the last frame.
    pub fn finish(mut self, world: &mut World, write: &mut impl Samples) -> Result<()> {
        let scene = self.scene;
        let end = scene.clock.time(self.end.into());
        while world.state().clip() < end && scene.plays() {
            world.advance_clip(end.min(world.state().clip() + scene.clock.second))?;
            self.listen(world, write)?;
        }
        self.write_until(f64::INFINITY, write)
    }

    fn play(&mut self, cue: &Cue) -> Result<()> {
        let Some(play) = self.scene.rules[cue.rule].play() else {
            return Ok(());
        };
        let seconds = self.lead + cue.seconds;
        match &play.music {
            Music::Sounds { sounds, .. } => {
                self.play_sound(seconds, &sounds[cue.choice], &play.instrument, cue.level)?
            }
            Music::Tune(tune) => {
                if self.count_step(cue.rule, seconds) <= MAX_STEPS_AT_ONCE {
                    self.play_step(
                        seconds,
                        &tune.steps()[cue.choice],
                        &play.instrument,
                        cue.level,
                    )?;
                }
            }
            Music::Slices { .. } => {
                if let Some(player) = self.slices.get_mut(&cue.rule) {
                    player.fire(nearest_sample(seconds), cue.level);
                }
            }
        }
        Ok(())
    }

    fn play_sound(
        &mut self,
        seconds: f64,
        sound: &Sound,
        instrument: &Instrument,
        level: Level,
    ) -> Result<()> {
        let samples = match sound {
            Sound::Chord(frequencies) => {
                for &frequency in frequencies {
                    self.mixer.play(
                        seconds,
                        self.voices.note(instrument, frequency, None, level)?,
                    );
                }
                return Ok(());
            }
            Sound::Recording(recording) => self.voices.recording(recording)?,
        };
        self.mixer.play(
            seconds,
            Voice {
                samples,
                damping: None,
                level,
            },
        );
        Ok(())
    }

    fn play_step(
        &mut self,
        seconds: f64,
        step: &[Note],
        instrument: &Instrument,
        level: Level,
    ) -> Result<()> {
        for note in step {
            let level = Level {
                volume: level.volume * note.strength,
                ..level
            };
            let voice = self.voices.note(
                instrument,
                frequency_of(note.pitch),
                Some(note.length),
                level,
            )?;
            self.mixer
                .play(seconds + (note.start - step[0].start), voice);
        }
        Ok(())
    }

    /// How often the tune of a rule has been fired in this hundredth of a second, this time included.
    fn count_step(&mut self, rule: usize, seconds: f64) -> u32 {
        let hundredth = (seconds * 100.0) as u64;
        let recent = self.recent_steps.entry(rule).or_default();
        if recent.0 != hundredth {
            *recent = (hundredth, 0);
        }
        recent.1 += 1;
        recent.1
    }

    pub fn write_until(&mut self, seconds: f64, write: &mut impl Samples) -> Result<()> {
        while self.mixer.has_block(seconds) {
            for (index, sum) in self.mixer.new_samples() {
                let backings = self.backings.iter_mut().map(|player| player.sample(index));
                let backings = backings.chain(self.under.iter_mut().map(|sound| sound(index)));
                for pair in
                    backings.chain(self.slices.values_mut().map(|player| player.sample(index)))
                {
                    let [left, right] = pair?;
                    sum[0] += left;
                    sum[1] += right;
                }
            }
            write(&self.mixer.next_block())?;
        }
        Ok(())
    }
}
