//! The commands other than `render`.

mod browser;
mod explanations;
mod films;
mod find;
mod gallery;
mod goldens;
pub mod preview;
mod preview_page;
mod series;
mod smaller;
mod stored;
