//! The browser's clock, and errors as it takes them.

use std::fmt::Display;
use std::time::Duration;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    /// In milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

pub fn clock() -> Duration {
    Duration::from_secs_f64(now() / 1000.0)
}

/// Says whether less than so many milliseconds have passed.
pub fn within(milliseconds: f64) -> impl Fn() -> bool {
    let end = now() + milliseconds;
    move || now() < end
}

pub fn js_error(error: impl Display) -> JsError {
    JsError::new(&error.to_string())
}
