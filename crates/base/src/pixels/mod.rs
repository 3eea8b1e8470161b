//! Finished pictures, as the renderer hands them to the encoders.

pub mod dither;
mod frame;
pub mod spans;
mod version;

pub use frame::weighed;
pub use frame::{Frame, Ground, ROWS_AHEAD, Rows};
pub use spans::{LANES, columns_in, load_span};
pub use version::{BAND, Version};
