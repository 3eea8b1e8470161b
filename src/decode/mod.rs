//! Users' pictures, recordings, tunes, fonts, drawings and sheets. Each error says what is wrong with the file and what to do.

mod artwork;
mod font;
mod kind;
mod midi;
mod numerals;
mod packets;
mod path;
mod picture;
mod profile;
mod recording;
mod sheet;
mod svg;
mod text;
mod wav;

pub use font::font;
pub use midi::{Midi, midi};
pub use path::path;
pub use picture::picture;
pub use recording::{Reader, Recording};
pub use sheet::{Column, Sheet, sheet};
pub use svg::svg;
pub use text::text;
pub use wav::short_wav;
