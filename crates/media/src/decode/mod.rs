//! Users' pictures, recordings, tunes, fonts, drawings and sheets. Each error says what is wrong with the file and what to do.

mod font;
mod graphics;
mod kind;
mod numerals;
mod sheet;
mod sound;
mod text;
mod workbook;

pub use font::font;
pub use graphics::{path, picture, svg_outlines};
pub use sheet::{Column, Sheet, sheet};
pub use sound::{Midi, Reader, Recording, midi};
pub use text::text;
