//! The keys of `[[use]]`.

use carom_model::{Bounds, Dimension, Vary};

use crate::keys::vars::VarsKey;
use crate::syntax::{Pair, table};

/// In a scene, with those of its parts.
pub const MAX_COPIES: u64 = 10_000;

table! {
    UseKeys {
        /// The scene that is the part. Default: required.
        file: Option<String>;
        /// What the scene calls it, as in `funnels.walls`.
        name: Option<String>;
        /// The number of copies. The other keys tell them apart by `i`. Default: 1, or the rows of `data`.
        count: Option<f64>, in Bounds::whole(0, MAX_COPIES);
        /// A [sheet](formulas.md#data), with a row for each copy.
        data: Option<String>;
        /// Where the centre of the part's canvas goes. Default: it is not moved.
        position: Option<Pair<Vary>>, of Dimension::POINT;
        /// Degrees about that centre, clockwise.
        angle: Vary, of Dimension::ANGLE, = 0;
        /// Values for the part's `[vars]`.
        vars: VarsKey, = {};
    }
}
