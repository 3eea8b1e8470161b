//! Mixes what a world plays, as it runs: its rules' sounds through the reverb, and then those and the recordings through the limiter.
//!
//! Mixing always starts at time 0, so a stretch of the sound is the same whichever frames were asked for.

use std::collections::BTreeMap;
use std::ops::Range;

use carom_base::error::Result;
use carom_base::random::Seed;
use carom_media::audio::{
    BLOCK, Effect, Level, Limiter, Mixer, Note, Reverb, SAMPLE_RATE, Stereo, Voice, fade,
    frequency_of, nearest_sample,
};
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

/// Gives the sample with each index, in order, of a sound that a mix is added to.
pub type Under<'a> = Box<dyn FnMut(u64) -> Result<Stereo> + Send + 'a>;

pub struct Mixdown<'a> {
    scene: &'a Scene,
    mixer: Mixer,
    reverb: Option<Reverb>,
    /// It multiplies all that goes into the limiter.
    gain: f32,
    limiter: Limiter,
    /// The samples that are asked for, and the next that the limiter gives.
    wanted: Range<u64>,
    position: u64,
    /// The hundredth of a second in which an effect was last played, and the variant that it had.
    last_variant: (u64, u64),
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
    under: Option<Under<'a>>,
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
            mixer: Mixer::default(),
            reverb: reverb(scene.mastering.reverb),
            gain: 1.0,
            limiter: match scene.mastering.loudness {
                Some(_) => Limiter::of_true_peaks(),
                None => Limiter::of_samples(),
            },
            wanted: nearest_sample(seconds(frames.start))..nearest_sample(seconds(frames.end)),
            position: 0,
            last_variant: (u64::MAX, 0),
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

    /// With another reverb than its scene's, and with a gain and a sound under it.
    pub fn with(self, amount: Option<f64>, gain: f32, under: Option<Under<'a>>) -> Mixdown<'a> {
        Mixdown {
            reverb: reverb(amount),
            gain,
            under,
            ..self
        }
    }

    /// Takes over the notes that an `earlier` mix of the same clip has made.
    pub fn take_voices(&mut self, earlier: &mut Mixdown) {
        std::mem::swap(&mut self.voices, &mut earlier.voices);
    }

    pub fn limiter(&self) -> &Limiter {
        &self.limiter
    }

    pub fn is_finished(&self) -> bool {
        self.position >= self.wanted.end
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
        let wave = match sound {
            Sound::Chord(frequencies) => {
                for &frequency in frequencies {
                    self.mixer.play(
                        seconds,
                        self.voices.note(instrument, frequency, None, level)?,
                    );
                }
                return Ok(());
            }
            Sound::Effect(effect) => {
                let variant = self.variant_at(seconds);
                self.voices.effect(*effect, variant)?
            }
            Sound::Recording(recording) => self.voices.recording(recording)?,
        };
        self.mixer.play(
            seconds,
            Voice {
                wave,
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

    /// It is another than the last, but within a hundredth of a second, so that a crowd's hits can be played as one.
    fn variant_at(&mut self, seconds: f64) -> u64 {
        let hundredth = (seconds * 100.0) as u64;
        let (last, variant) = self.last_variant;
        if last != hundredth {
            let step = 1 + Seed::new(self.scene.seed)
                .named("effect")
                .nth(hundredth)
                .below(Effect::VARIANTS - 1);
            self.last_variant = (hundredth, (variant + step) % Effect::VARIANTS);
        }
        self.last_variant.1
    }

    fn write_until(&mut self, seconds: f64, write: &mut impl Samples) -> Result<()> {
        while !self.is_finished() && self.mixer.has_block(seconds) {
            let first = self.mixer.position();
            let mut block = self.mixer.next_block();
            for player in self.slices.values_mut() {
                add(&mut block, first, |index| player.sample(index))?;
            }
            if let Some(reverb) = &mut self.reverb {
                reverb.process(&mut block);
            }
            for player in &mut self.backings {
                add(&mut block, first, |index| player.sample(index))?;
            }
            if let Some(under) = &mut self.under {
                add(&mut block, first, under)?;
            }
            block
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value *= self.gain);
            if let Some(limited) = self.limiter.process(block) {
                write(&self.wanted_part(&limited))?;
                self.position += BLOCK as u64;
            }
        }
        Ok(())
    }

    /// Left and right in turn. Where the clip is cut out of a longer sound, it must not start or end with a step.
    fn wanted_part(&self, block: &[Stereo]) -> Vec<i16> {
        let rise = if self.wanted.start > 0 {
            SAMPLE_RATE / 1000
        } else {
            1
        };
        let fall = SAMPLE_RATE / 200;
        let mut samples = Vec::with_capacity(2 * BLOCK);
        for (pair, index) in block
            .iter()
            .zip(self.position..)
            .filter(|(_, index)| self.wanted.contains(index))
        {
            let gain = fade(index, &self.wanted, rise, fall);
            samples.extend(pair.map(|value| (value * gain * 32767.0).round() as i16));
        }
        samples
    }
}

fn reverb(amount: Option<f64>) -> Option<Reverb> {
    amount.filter(|&amount| amount > 0.0).map(Reverb::new)
}

/// Adds a `sound` to a block that begins with the sample `first`.
fn add(
    block: &mut [Stereo],
    first: u64,
    mut sound: impl FnMut(u64) -> Result<Stereo>,
) -> Result<()> {
    for (sum, index) in block.iter_mut().zip(first..) {
        let [left, right] = sound(index)?;
        *sum = [sum[0] + left, sum[1] + right];
    }
    Ok(())
}
