//! Users' pictures, recordings, fonts, drawings and sheets, from bytes. Each error says what is wrong with the file and what to do.

mod artwork;
mod font;
mod kind;
mod numerals;
mod path;
mod picture;
mod profile;
mod recording;
mod sheet;
mod svg;
mod text;

pub use font::font;
pub use path::path;
pub use picture::picture;
pub use recording::recording;
pub use sheet::{Column, Sheet, sheet};
pub use svg::svg;
pub use text::text;
