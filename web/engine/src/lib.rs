//! carom's engine for a browser's worker, which has one thread.
//!
//! A `Workspace` holds a scene's files and loads each version of it. A `session` plays that version, a few milliseconds
//! at a time, and an `Export` makes whole clips of it.

mod browser;
mod export;
mod film;
mod problems;
mod recorded;
mod scene;
mod session;
mod workspace;

use wasm_bindgen::prelude::wasm_bindgen;

/// The JSON Schema of a scene.
#[wasm_bindgen]
pub fn schema() -> String {
    carom_scene::schema().to_string()
}
