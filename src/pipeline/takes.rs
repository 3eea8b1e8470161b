//! The takes of a search: a scene with each seed, and each value of the keys that are varied.

use std::ops::RangeInclusive;
use std::str::FromStr;

use carom_base::error::{Error, Result, short};
use carom_scene::LoadOptions;

const MAX_TAKES: u64 = 100_000_000;

#[derive(Clone, Debug)]
pub struct Seeds(RangeInclusive<i64>);

impl Seeds {
    pub const DEFAULT: Seeds = Seeds(0..=999);

    pub fn nth(&self, index: u64) -> i64 {
        self.0.start() + index as i64
    }

    pub fn count(&self) -> u64 {
        self.0.end().abs_diff(*self.0.start()).saturating_add(1)
    }
}

impl FromStr for Seeds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Seeds, Self::Err> {
        // The first character may be a minus sign.
        let dash = text
            .char_indices()
            .skip(1)
            .find(|found| found.1 == '-')
            .map(|found| (&text[..found.0], &text[found.0 + 1..]));
        let (first, last) = text.split_once("..").or(dash).unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Seeds(first..=last)),
            (Ok(_), Ok(_)) => Err("the first seed is above the last"),
            _ => Err("write A-B with whole numbers, as in 0-9999"),
        }
    }
}

/// A key, and the values that it goes through.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub key: String,
    from: f64,
    step: f64,
    count: u64,
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sweep, Self::Err> {
        const FORM: &str = "write KEY=FROM..TO:STEP, as in ball.0.direction=0..90:0.5";
        let (key, range) = text.rsplit_once('=').ok_or(FORM)?;
        let (range, step) = range.split_once(':').unwrap_or((range, "1"));
        let (from, to) = range.split_once("..").ok_or(FORM)?;
        let [Some(from), Some(to), Some(step)] = [from, to, step].map(|number| {
            number
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        }) else {
            return Err(FORM);
        };
        let steps = (to - from) / step;
        if step == 0.0 || steps < 0.0 {
            return Err("STEP must lead from FROM toward TO");
        }
        // The allowance keeps TO where rounding leaves the quotient just short of whole, as in 0.3 / 0.1.
        Ok(Sweep {
            key: key.trim().to_owned(),
            from,
            step,
            count: (steps + 1e-9 + 1.0) as u64,
        })
    }
}

impl Sweep {
    /// To 12 decimals of the step, so that three steps of 0.1 are 0.3.
    fn value(&self, index: u64) -> String {
        let value = self.from + self.step * index as f64;
        let decimals = (12.0 - libm::log10(self.step.abs()).max(libm::log10(value.abs()) - 2.0))
            .clamp(0.0, 30.0) as usize;
        short(format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0)
    }
}

/// They are numbered by seed, and then by each sweep in turn.
pub struct Takes {
    /// What they all share.
    pub options: LoadOptions,
    /// `None` for the seed of `options`, or else the scene's own.
    pub seeds: Option<Seeds>,
    pub sweeps: Vec<Sweep>,
}

impl Takes {
    pub fn count(&self) -> Result<u64> {
        let seeds = self.seeds.as_ref().map_or(1, Seeds::count);
        let count = self
            .sweeps
            .iter()
            .fold(seeds, |count, sweep| count.saturating_mul(sweep.count));
        if count > MAX_TAKES {
            return Err(Error::input("this search has too many takes").hint(format!(
                "the limit is {MAX_TAKES}: use fewer seeds, or longer steps"
            )));
        }
        Ok(count)
    }

    /// The value of each sweep in a take, and which of the seeds it has.
    pub fn values(&self, take: u64) -> (Vec<String>, u64) {
        let mut rest = take;
        let mut values = Vec::new();
        for sweep in self.sweeps.iter().rev() {
            values.insert(0, sweep.value(rest % sweep.count));
            rest /= sweep.count;
        }
        (values, rest)
    }

    pub fn options(&self, take: u64) -> LoadOptions {
        let (values, seed) = self.values(take);
        let mut options = self.options.clone();
        options.settings.extend(
            self.sweeps
                .iter()
                .zip(values)
                .map(|(sweep, value)| format!("{}={value}", sweep.key)),
        );
        options.seed = self
            .seeds
            .as_ref()
            .map(|seeds| seeds.nth(seed))
            .or(options.seed);
        options
    }
}
