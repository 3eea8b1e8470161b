//! What is known so far, while the repeated tables are read.

use std::collections::BTreeSet;

use super::assets::Assets;
use super::names::Names;
use super::solver::Needs;
use super::syntax::Problems;
use super::world::WorldKeys;
use crate::model::{Canvas, Clock, LivePaint, Seed, Sound, Surface, TextPart};

pub struct Context<'a> {
    pub problems: &'a mut Problems,
    pub assets: &'a mut Assets,
    pub seed: Seed,
    pub canvas: Canvas,
    pub clock: Clock,
    pub world: &'a WorldKeys,
    pub walls: [Option<Surface>; 4],
    pub names: Names,
    pub needs: Needs,
    /// Those that have been warned of.
    pub missing_characters: BTreeSet<char>,
    /// These three are added to by any table, and become the scene's.
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Vec<TextPart>>,
    pub sounds: Vec<Sound>,
}

impl Context<'_> {
    /// The source of a table's random values: its name, or else its kind and its place among those of that kind.
    pub fn table_seed(&self, name: &Option<String>, kind: &str, index: usize) -> Seed {
        match name {
            Some(name) => self.seed.named("name").named(name),
            None => self.seed.named(kind).nth(index as u64),
        }
    }
}
