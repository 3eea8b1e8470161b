//! Joins the simulation, the drawing and the formats, and owns the threads.

mod film;
mod job;
mod output;
mod selection;
mod shards;

pub use film::{Film, Show};
pub use job::{Job, Options, Report};
pub use output::{Format, Output};
pub use selection::{Selection, Shard};

use crate::error::{Error, Result};

/// The threads that work runs on once it is `install`ed there; `jobs` 0 means one for each core.
pub fn threads(jobs: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    pool.map_err(|cause| {
        Error::failed(format!("cannot start threads: {cause}")).hint("use fewer `--jobs`")
    })
}
