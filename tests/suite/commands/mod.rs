//! The commands other than `render`.

mod browser;
mod explanations;
mod find;
mod gallery;
mod goldens;
pub mod preview;
mod preview_page;
mod smaller;
mod stored;
