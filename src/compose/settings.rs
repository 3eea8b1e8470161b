//! What a composition is asked to be.

/// The start of the tune comes so many seconds into the clip.
pub const LEAD_IN: f64 = 1.0;

/// Notes within so many seconds share a bounce.
pub const WITHIN: f64 = 0.06;

pub struct Settings<'a> {
    pub seed: i64,
    /// The longest that the clip may be, seconds.
    pub duration: Option<f64>,
    /// The size of the picture, px.
    pub size: (u32, u32),
    pub track: Option<usize>,
    /// The paths of the MIDI file and the sheet, from the folder of the scene.
    pub tune_path: &'a str,
    pub sheet_path: &'a str,
}
