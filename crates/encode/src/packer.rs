//! The first of the two steps in which most formats are made.

use carom_base::error::Result;
use carom_base::pixels::Frame;

/// Makes a record of each frame. A second step assembles the records in order, perhaps on another machine.
pub trait Packer: Send {
    /// Takes the next frames that the format keeps, and writes over their `records`.
    fn pack(&mut self, frames: &[&Frame], records: &mut [Vec<u8>]) -> Result<()>;
}
