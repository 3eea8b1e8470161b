//! `[sound]`.

use carom_model::{Bounds, Mastering};

use crate::syntax::table;

table! {
    SoundKeys {
        /// The room in which rules play, from 0 for none to 1 for a large hall. Default: 0.
        reverb: Option<f64>, in Bounds::FRACTION;
        /// The loudness of the whole clip in LUFS, from −50 to −5. Video sites play at about −14. Default: as it is mixed.
        loudness: Option<f64>, in Bounds::real(-50.0, -5.0);
    }
}

pub fn read(keys: &SoundKeys) -> Mastering {
    Mastering {
        reverb: *keys.reverb,
        loudness: *keys.loudness,
    }
}
