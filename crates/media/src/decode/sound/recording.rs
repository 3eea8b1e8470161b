//! Recordings of any length, which stay in their files until a stretch is played.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use symphonia::core::errors::Error;

use super::edits::{self, Edit};
use super::packets::{Packets, are_numbers, check_rate, explain};
use crate::audio::Stereo;
use crate::files::Files;

const MAX_SECONDS: u64 = 3600;
/// An encoder's lead-in and padding may take an hour a little past that.
const ALLOWANCE_SECONDS: u64 = 1;
/// The file is opened again for each edit.
const MAX_EDITS: usize = 256;

#[derive(Debug)]
pub struct Recording {
    files: Arc<dyn Files>,
    path: PathBuf,
    /// As the scene has it.
    pub name: String,
    /// Samples per second.
    pub rate: u32,
    /// In samples; at least 1.
    pub length: u64,
    /// The samples of a lossy codec may differ from one machine to the next.
    pub is_lossy: bool,
    pub is_silent: bool,
    /// The file has fewer samples than it should.
    pub is_cut_short: bool,
    /// What is played, in order. Each lies within the file's samples.
    edits: Vec<Edit>,
    /// The hash of the file's bytes.
    pub hash: u64,
    /// All its samples, if it is so short that a loop would open its file all the time.
    whole: Option<Arc<[Stereo]>>,
}

impl Recording {
    /// Goes through the file once, to learn its length.
    pub fn open(
        files: Arc<dyn Files>,
        path: &Path,
        name: &str,
        hash: u64,
    ) -> Result<Recording, String> {
        let mut recording = Recording {
            files,
            path: path.to_owned(),
            name: name.to_owned(),
            rate: 0,
            length: 0,
            is_lossy: false,
            is_silent: false,
            is_cut_short: false,
            edits: Vec::new(),
            hash,
            whole: None,
        };
        recording.measure()?;
        if recording.length <= recording.rate.into() {
            recording.whole = Some(recording.first(recording.length)?.into());
        }
        recording.is_silent = !recording.has_sound()?;
        Ok(recording)
    }

    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.rate)
    }

    fn packets(&self) -> Result<Packets, String> {
        Packets::of_file(&*self.files, &self.path).map_err(|cause| self.explain(&cause))
    }

    fn measure(&mut self) -> Result<(), String> {
        let mut packets = self.packets()?;
        check_rate(packets.rate)?;
        self.rate = packets.rate;
        self.is_lossy = packets.is_lossy;
        let held = self.count_samples(&mut packets)?;
        // A program that writes to a pipe cannot know the length, and states an enormous one.
        let is_too_much = |stated: u64| stated > held && stated <= self.longest();
        self.is_cut_short =
            packets.has_broken_off || packets.stated_length.is_some_and(is_too_much);
        let padding = if self.is_cut_short {
            0
        } else {
            packets.padding
        };
        let file = self.files.open(&self.path);
        let file = file.map_err(|cause| cause.to_string())?;
        self.edits = edits::of_mp4(file, packets.track_id(), self.rate).unwrap_or(vec![Edit {
            start: Some(packets.lead_in),
            length: held.saturating_sub(packets.lead_in + padding),
        }]);
        if self.edits.len() > MAX_EDITS {
            return Err(format!(
                "it has more than the limit of {MAX_EDITS} edits: export it anew"
            ));
        }
        for edit in &mut self.edits {
            if let Some(start) = edit.start {
                edit.length = edit.length.min(held.saturating_sub(start));
            }
            self.length = self.length.saturating_add(edit.length);
        }
        match self.length {
            0 if self.is_cut_short => Err("it is cut short before its first sample".to_owned()),
            0 => Err("it has no samples".to_owned()),
            length => self.check_length(length),
        }
    }

    /// In samples.
    fn longest(&self) -> u64 {
        (MAX_SECONDS + ALLOWANCE_SECONDS) * u64::from(self.rate)
    }

    fn check_length(&self, samples: u64) -> Result<(), String> {
        if samples > self.longest() {
            return Err("it is longer than the limit of an hour".to_owned());
        }
        Ok(())
    }

    fn count_samples(&self, packets: &mut Packets) -> Result<u64, String> {
        let mut count: u64 = 0;
        let mut last = None;
        loop {
            let packet = match packets.next() {
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                // As where an MP4's index points past its end.
                Err(Error::DecodeError(_)) if count > 0 => {
                    packets.has_broken_off = true;
                    break;
                }
                Err(cause) => return Err(self.explain(&cause)),
            };
            count = count.saturating_add(packets.length_of(&packet));
            self.check_length(count)?;
            last = Some(packet);
        }
        // Where the samples end sooner than the header says, the last packet holds less than it claims.
        if let Some(packet) = last.filter(|_| !self.is_lossy) {
            let held = packets.decode(&packet).map_or(0, |samples| samples.len());
            count -= packets.length_of(&packet).saturating_sub(held as u64);
        }
        Ok(count)
    }

    fn has_sound(&self) -> Result<bool, String> {
        /// Half of the least that 16 bits can hold.
        const SILENCE: f32 = 1.0 / 65536.0;
        let mut reader = self.read_from(0);
        while let Some(samples) = reader.read()? {
            if samples
                .as_flattened()
                .iter()
                .any(|sample| sample.abs() > SILENCE)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn explain(&self, cause: &Error) -> String {
        /// Enough to tell a file's kind, also behind a tag with a picture.
        const HEAD: u64 = 4 << 20;
        let mut head = Vec::new();
        match self
            .files
            .open(&self.path)
            .and_then(|file| file.take(HEAD).read_to_end(&mut head))
        {
            Ok(_) => explain(cause, &head, &self.name),
            Err(cause) => cause.to_string(),
        }
    }

    /// The recording's first `count` samples, or all if it has fewer.
    pub fn first(&self, count: u64) -> Result<Vec<Stereo>, String> {
        let mut reader = self.read_from(0);
        let mut samples = Vec::new();
        while (samples.len() as u64) < count
            && let Some(more) = reader.read()?
        {
            samples.extend(more);
        }
        samples.truncate(count as usize);
        Ok(samples)
    }

    /// From the sample with the index `start`.
    pub fn read_from(&self, start: u64) -> Reader<'_> {
        Reader {
            recording: self,
            position: start,
            stretch: None,
        }
    }
}

pub struct Reader<'a> {
    recording: &'a Recording,
    /// The index in the recording of the next sample.
    position: u64,
    /// The rest of the edit that is being played.
    stretch: Option<Stretch>,
}

impl Reader<'_> {
    /// Some more samples; `None` at the end.
    pub fn read(&mut self) -> Result<Option<Vec<Stereo>>, String> {
        const SILENT_SAMPLES_AT_ONCE: u64 = 4096;
        let recording = self.recording;
        let Some(rest) = self.rest_of_edit() else {
            return Ok(None);
        };
        let samples = match (&recording.whole, rest.start) {
            (Some(whole), _) => whole[self.position as usize..].to_vec(),
            (None, None) => vec![[0.0; 2]; rest.length.min(SILENT_SAMPLES_AT_ONCE) as usize],
            (None, Some(start)) => {
                let mut stretch = match self.stretch.take() {
                    Some(stretch) => stretch,
                    None => Stretch {
                        packets: recording.packets()?,
                        position: 0,
                    },
                };
                let mut samples = stretch.read(start, recording)?;
                samples.truncate(rest.length as usize);
                self.stretch = ((samples.len() as u64) < rest.length).then_some(stretch);
                samples
            }
        };
        self.position += samples.len() as u64;
        Ok(Some(samples))
    }

    fn rest_of_edit(&self) -> Option<Edit> {
        let mut offset = self.position;
        for edit in &self.recording.edits {
            if offset < edit.length {
                return Some(Edit {
                    start: edit.start.map(|start| start + offset),
                    length: edit.length - offset,
                });
            }
            offset -= edit.length;
        }
        None
    }
}

/// Goes forward through the samples of the file.
struct Stretch {
    packets: Packets,
    /// The index in the file of the first sample of the next packet.
    position: u64,
}

impl Stretch {
    /// The samples from the index `start` to the end of its packet.
    fn read(&mut self, start: u64, recording: &Recording) -> Result<Vec<Stereo>, String> {
        /// How many samples before `start` are decoded, since a lossy packet depends on those before it.
        const WARM_UP: u64 = 1 << 15;
        let packets = &mut self.packets;
        while let Some(packet) = packets.next().map_err(|cause| recording.explain(&cause))? {
            let first = self.position;
            let length = packets.length_of(&packet);
            self.position += length;
            if self.position + WARM_UP < start {
                continue;
            }
            let mut samples = match packets.decode(&packet) {
                // As players do: an MP3 that was cut out of a longer one begins with such packets.
                Err(Error::DecodeError(_)) if recording.is_lossy => Vec::new(),
                decoded => decoded.map_err(|cause| recording.explain(&cause))?,
            };
            if !are_numbers(&samples) {
                return Err("it has samples that are not numbers".to_owned());
            }
            if self.position > start {
                samples.resize(length as usize, [0.0; 2]);
                return Ok(samples.split_off((start - first) as usize));
            }
        }
        Err("it has become shorter since the scene was loaded".to_owned())
    }
}
