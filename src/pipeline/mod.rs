//! Joins the simulation, the drawing, the sound and the formats.

mod animation;
mod claim;
mod clashes;
mod frame_source;
mod job;
mod join;
mod output;
mod parts;
mod receipt;
mod run;
mod scene_frames;
mod search;
mod seeker;
mod selection;
mod series;
mod takes;

pub use animation::{Animation, Worlds};
pub use clashes::{check_assets, check_outputs};
pub use frame_source::{FrameSource, Listener};
pub use job::{Job, Options, Report};
pub use output::Output;
pub use receipt::Receipt;
pub use scene_frames::SceneSource;
pub use search::{Findings, Order, Search};
pub use seeker::FrameSeeker;
pub use selection::{Selection, Shard};
pub use series::Series;
pub use takes::{Seeds, Sweep, Takes};

use carom_base::error::{Error, Result};

/// The threads that work runs on once it is `install`ed there; `jobs` 0 means one for each core.
pub fn threads(jobs: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    pool.map_err(|cause| {
        Error::failed(format!("cannot start threads: {cause}")).hint("use fewer `--jobs`")
    })
}
