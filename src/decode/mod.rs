//! Users' pictures, recordings and fonts, from bytes. Each error says what is wrong with the file and what to do.

mod font;
mod kind;
mod picture;
mod profile;
mod recording;

pub use font::font;
pub use picture::picture;
pub use recording::recording;
