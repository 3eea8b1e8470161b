//! The texts that formulas hold. A formula holds a text's number, and equal texts have the same.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use carom_base::color::Rgba;
use carom_base::sync::lock;

/// A text that formulas join has at most this many bytes, and all texts together that many.
pub const MAX_JOINED_BYTES: usize = 40_000;
const MAX_BYTES: usize = 256 << 20;
/// What keeping a text takes besides its letters.
const OVERHEAD_BYTES: usize = 100;

#[derive(Debug)]
pub struct Text {
    pub text: Arc<str>,
    /// The colour that it names.
    pub color: Option<Rgba>,
}

/// Runs add to it, in any order. So only whether two numbers are equal may ever matter, and whether one is 0.
pub struct Texts(Mutex<Known>);

#[derive(Default)]
struct Known {
    all: Vec<Arc<Text>>,
    numbers: BTreeMap<Arc<str>, usize>,
    bytes: usize,
}

impl Default for Texts {
    fn default() -> Texts {
        let texts = Texts(Mutex::default());
        // What an item lacks reads as 0, which as text must be empty.
        texts.number_of("");
        texts
    }
}

impl Texts {
    /// Not a number, once there is no more room.
    pub fn number_of(&self, text: &str) -> f64 {
        let known = &mut *lock(&self.0);
        if let Some(&number) = known.numbers.get(text) {
            return number as f64;
        }
        if known.bytes > MAX_BYTES {
            return f64::NAN;
        }
        let text: Arc<str> = text.into();
        known.bytes += text.len() + OVERHEAD_BYTES;
        known.numbers.insert(text.clone(), known.all.len());
        known.all.push(Arc::new(Text {
            color: Rgba::parse(&text),
            text,
        }));
        (known.all.len() - 1) as f64
    }

    pub fn get(&self, number: f64) -> Arc<Text> {
        lock(&self.0).all[number as usize].clone()
    }
}
