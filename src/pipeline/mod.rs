//! Writes the frames and the sound of scenes to their outputs: whole, in shards, or as a series.

mod claim;
mod clashes;
mod job;
mod join;
mod output;
mod parts;
mod receipt;
mod run;
mod search;
mod selection;
mod series;
mod takes;

pub use clashes::{check_assets, check_outputs};
pub use job::{Job, Options, Report};
pub use output::Output;
pub use receipt::Receipt;
pub use search::{Findings, Order, Search};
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
