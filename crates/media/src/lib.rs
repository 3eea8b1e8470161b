//! Users' pictures, fonts, recordings, MIDI files and sheets, and the synthesiser. Nothing here knows of scenes.
//!
//! This crate is a part of `carom`, and has no stable interface of its own.

pub mod audio;
mod blend;
pub mod decode;
pub mod files;
pub mod font;
pub mod picture;
