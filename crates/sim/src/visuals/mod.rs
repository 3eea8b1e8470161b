//! What a world remembers only so that it can be drawn. None of it affects the motion.

mod charts;
mod dent;
mod follower;
mod placed;
mod shake;
mod sparks;
mod tracks;

pub use charts::{ChartHistory, Reading, Sample, bar_counts};
pub use dent::Dent;
pub use follower::Spring;
pub use placed::PlacedDrawing;
pub use sparks::{Spark, SparkBurst, Sparks};
pub use tracks::{TrackPoint, Tracks};

use crate::timers::ItemId;
use std::collections::BTreeMap;

use carom_model::Scene;

use follower::Follower;
use placed::PlacedDrawings;
use shake::Shake;

#[derive(Clone)]
pub struct Visuals {
    /// If the camera is smooth.
    pub follower: Option<Follower>,
    pub placed: PlacedDrawings,
    pub sparks: Sparks,
    pub shake: Shake,
    pub tracks: Tracks,
    /// The hit that each body with `squash` is wobbling from.
    pub dents: BTreeMap<ItemId, Dent>,
    /// By smoothing; and then by item, and by its `i` or that of its drawing.
    pub smoothed: Vec<BTreeMap<(ItemId, u64), Spring>>,
    pub charts: Vec<ChartHistory>,
    /// The next frame that the smoothings and the charts take in.
    pub next_frame: u32,
}

impl Visuals {
    pub fn new(scene: &Scene) -> Visuals {
        Visuals {
            follower: scene
                .style
                .camera
                .as_ref()
                .filter(|camera| camera.moves() && camera.smooth > 0.0)
                .map(|camera| Follower::new(camera.smooth)),
            placed: PlacedDrawings::default(),
            sparks: Sparks::default(),
            shake: Shake::default(),
            tracks: Tracks::new(scene),
            dents: BTreeMap::new(),
            charts: scene.style.charts.iter().map(ChartHistory::new).collect(),
            smoothed: vec![BTreeMap::new(); scene.tracked.smoothings.len()],
            next_frame: 0,
        }
    }
}
