//! Which frames to write.

use std::ops::Range;
use std::str::FromStr;

use carom_base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// The first frame, and the one after the last.
    Range(u32, Option<u32>),
    Last,
}

impl Selection {
    pub const ALL: Selection = Selection::Range(0, None);

    /// What a scene with that many frames has of it, and at least the last frame.
    pub fn within(self, frames: u32) -> Selection {
        match self {
            Selection::Range(first, end) => {
                Selection::Range(first.min(frames - 1), end.map(|end| end.min(frames)))
            }
            Selection::Last => self,
        }
    }

    /// Out of the `frames` of the scene with that name.
    pub fn resolve(self, scene: &str, frames: u32) -> Result<Range<u32>> {
        let range = match self {
            Selection::Range(first, end) => {
                first..end.unwrap_or(frames.max(first.saturating_add(1)))
            }
            Selection::Last => frames - 1..frames,
        };
        let hint = format!("frames count from 0, and the last is {}", frames - 1);
        match range {
            _ if range.is_empty() => Err(Error::input("no frames are selected").hint(hint)),
            _ if range.end > frames => {
                Err(Error::input(format!("{scene} has no frame {}", range.end - 1)).hint(hint))
            }
            _ => Ok(range),
        }
    }
}

impl FromStr for Selection {
    type Err = String;

    fn from_str(text: &str) -> Result<Selection, String> {
        let number = |text: &str| {
            let parsed = text
                .trim()
                .parse::<u32>()
                .ok()
                .filter(|&number| number < u32::MAX);
            parsed.ok_or_else(|| "write A-B, A-, N or last, such as 0-99".to_owned())
        };
        match text.to_ascii_lowercase().split_once('-') {
            None if text.eq_ignore_ascii_case("last") => Ok(Selection::Last),
            None => Ok(Selection::Range(number(text)?, Some(number(text)? + 1))),
            Some((first, "" | "last")) => Ok(Selection::Range(number(first)?, None)),
            Some((first, last)) if number(first)? > number(last)? => {
                Err("the first frame is after the last".to_owned())
            }
            Some((first, last)) => Ok(Selection::Range(number(first)?, Some(number(last)? + 1))),
        }
    }
}

/// One of several contiguous parts of a render.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const MAX_COUNT: u32 = 100_000;

    /// The shard's share of `frames`; empty if there are more shards than frames.
    pub fn share(self, frames: &Range<u32>) -> Range<u32> {
        let edge = |shards: u32| {
            frames.start + (frames.len() as u64 * u64::from(shards) / u64::from(self.count)) as u32
        };
        edge(self.number - 1)..edge(self.number)
    }

    /// This task's place in a Slurm job array.
    fn from_slurm() -> Result<Shard, String> {
        let variable = |name: &str| {
            std::env::var(format!("SLURM_ARRAY_TASK_{name}"))
                .ok()?
                .parse::<u32>()
                .ok()
        };
        let [Some(id), Some(min), Some(max), Some(count)] =
            ["ID", "MIN", "MAX", "COUNT"].map(variable)
        else {
            return Err(
                "this is not a task of a job array: SLURM_ARRAY_TASK_ID, _MIN, _MAX and _COUNT are not all set"
                    .to_owned(),
            );
        };
        // Such an array is mostly a second run of some tasks of a larger one.
        if count == 1 || min > 1 {
            return Err(format!(
                "an array of one task, or one that starts past 1, does not say how many shards there are: write {id}/N"
            ));
        }
        let step = variable("STEP").unwrap_or(1).max(1);
        if !(min..=max).contains(&id) || (max - min) / step + 1 != count {
            return Err(
                "the job array has gaps; use an even one such as --array=1-8, or write K/N"
                    .to_owned(),
            );
        }
        format!("{}/{count}", (id - min) / step + 1).parse()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        if text.eq_ignore_ascii_case("slurm") {
            return Shard::from_slurm();
        }
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Shard {
                number: number.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| {
                (1..=shard.count).contains(&shard.number) && shard.count <= Shard::MAX_COUNT
            })
            .ok_or_else(|| {
                format!(
                    "write K/N, with K from 1 to N and N at most {}, or slurm",
                    Shard::MAX_COUNT
                )
            })
    }
}
