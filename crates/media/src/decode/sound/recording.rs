//! Recordings of any length, which stay in their files until a stretch is played.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use symphonia::core::errors::Error;

use super::packets::{Packets, are_numbers, check_rate, explain};
use crate::audio::Stereo;
use crate::files::Files;

const MAX_SECONDS: u64 = 3600;
/// An encoder's lead-in and padding may take an hour a little past that.
const ALLOWANCE_SECONDS: u64 = 1;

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
    /// The hash of the file's bytes.
    pub hash: u64,
    /// All its samples, if it is so short that a loop would open its file all the time.
    whole: Option<Arc<[Stereo]>>,
}

impl Recording {
    /// Goes through the file once, to learn its length and that it is whole.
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
            hash,
            whole: None,
        };
        let packets =
            Packets::of_file(&*recording.files, path).map_err(|cause| recording.explain(&cause))?;
        recording.measure(packets)?;
        if recording.length <= recording.rate.into() {
            recording.whole = Some(recording.first(recording.length)?.into());
        }
        recording.is_silent = !recording.has_sound()?;
        Ok(recording)
    }

    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.rate)
    }

    fn measure(&mut self, mut packets: Packets) -> Result<(), String> {
        check_rate(packets.rate)?;
        self.rate = packets.rate;
        self.is_lossy = packets.is_lossy;
        let longest = (MAX_SECONDS + ALLOWANCE_SECONDS) * u64::from(self.rate);
        let mut last = None;
        while let Some(packet) = packets.next().map_err(|cause| self.explain(&cause))? {
            self.length = self.length.saturating_add(packets.length_of(&packet));
            if self.length > longest {
                return Err("it is longer than the limit of an hour".to_owned());
            }
            last = Some(packet);
        }
        // Where the samples end sooner than the header says, the last packet holds less than it claims.
        if let Some(packet) = last.filter(|_| !self.is_lossy) {
            let held = packets
                .decode(&packet)
                .map_err(|cause| self.explain(&cause))?
                .len();
            self.length -= packets.length_of(&packet).saturating_sub(held as u64);
        }
        // A program that writes to a pipe cannot know the length, and states an enormous one.
        if packets
            .stated_length
            .is_some_and(|stated| stated > self.length && stated <= longest)
        {
            return Err("it is damaged: the file is cut short".to_owned());
        } else if self.length == 0 {
            return Err("it has no samples".to_owned());
        }
        Ok(())
    }

    fn has_sound(&self) -> Result<bool, String> {
        /// Half of the least that 16 bits can hold.
        const SILENCE: f32 = 1.0 / 65536.0;
        let mut reader = self.read_from(0)?;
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
        let mut reader = self.read_from(0)?;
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
    pub fn read_from(&self, start: u64) -> Result<Reader<'_>, String> {
        let packets = match self.whole {
            Some(_) => None,
            None => Some(
                Packets::of_file(&*self.files, &self.path).map_err(|cause| self.explain(&cause))?,
            ),
        };
        Ok(Reader {
            recording: self,
            packets,
            start,
            position: 0,
        })
    }
}

pub struct Reader<'a> {
    recording: &'a Recording,
    /// `None` if the recording is held whole.
    packets: Option<Packets>,
    start: u64,
    /// The index of the first sample of the next packet.
    position: u64,
}

impl Reader<'_> {
    /// Some more samples; `None` at the end.
    pub fn read(&mut self) -> Result<Option<Vec<Stereo>>, String> {
        /// How many samples before `start` are decoded, since a lossy packet depends on those before it.
        const WARM_UP: u64 = 1 << 15;
        let recording = self.recording;
        let Some(packets) = &mut self.packets else {
            let rest = recording
                .whole
                .as_ref()
                .and_then(|whole| whole.get(self.start as usize..));
            self.start = u64::MAX;
            return Ok(rest.map(<[Stereo]>::to_vec));
        };
        while let Some(packet) = packets.next().map_err(|cause| recording.explain(&cause))? {
            let first = self.position;
            let length = packets
                .length_of(&packet)
                .min(recording.length.saturating_sub(first));
            self.position += length;
            if self.position + WARM_UP < self.start {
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
            if self.position > self.start {
                samples.resize(length as usize, [0.0; 2]);
                return Ok(Some(
                    samples.split_off(self.start.saturating_sub(first) as usize),
                ));
            }
        }
        if self.position < recording.length {
            return Err("it has become shorter since the scene was loaded".to_owned());
        }
        Ok(None)
    }
}
