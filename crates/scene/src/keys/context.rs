//! What is known so far, while the repeated tables are read.

use carom_base::geom::Wrap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use carom_media::font::Typeface;
use carom_model::{Canvas, Clock, Formula, Ignores, Joining, LivePaint, Looks, Surface, TableId};

use super::solver::SolverNeeds;
use super::world::WorldKeys;
use crate::assets::Assets;
use crate::compile::Symbols;
use crate::syntax::Problems;

pub struct Context<'a> {
    pub problems: &'a mut Problems,
    pub assets: &'a mut Assets,
    pub symbols: &'a Symbols,
    pub canvas: Canvas,
    pub clock: Clock,
    /// The typeface of `canvas.font`.
    pub typeface: Arc<Typeface>,
    pub world: &'a WorldKeys,
    pub walls: [Option<Surface>; 4],
    pub wrap: Wrap,
    /// For each named table that a body can be inside: the obstacles that `inside` then means.
    pub enclosures: BTreeMap<TableId, Range<usize>>,
    /// The tables whose own colour is live.
    pub live_colored: BTreeSet<TableId>,
    pub needs: SolverNeeds,
    /// The characters that have been warned of.
    pub missing_characters: BTreeSet<char>,
    pub parts: SceneParts,
}

/// What any table may add to, and what then becomes the scene's.
#[derive(Default)]
pub struct SceneParts {
    pub paints: Vec<LivePaint>,
    pub labels: Vec<Formula>,

    pub looks: BTreeMap<TableId, Looks>,
    pub joinings: BTreeMap<TableId, Joining>,
    pub ignores: Ignores,
}
