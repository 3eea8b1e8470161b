//! Finished pictures, as the renderer hands them to the encoders.

pub mod dither;
mod frame;
pub mod spans;

pub use frame::weighed;
pub use frame::{Frame, Ground, ROWS_AHEAD, Rows};
pub use spans::{LANES, columns_in};
