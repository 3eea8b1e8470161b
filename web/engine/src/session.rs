//! What plays one version of a scene or a film.

use carom_base::error::Result;
use carom_play::preview::{Pick, Picture};
use serde_json::Value;
use std::rc::Rc;

use crate::recorded::Recorded;

pub trait Session {
    /// Takes one short step through the clip. Returns false if there is none to take just now.
    fn step(&mut self) -> Result<bool>;

    /// Of a frame that is ready. `None` if it is not done while `has_time` holds: asking again carries on.
    fn picture(
        &mut self,
        number: u32,
        scale: f64,
        is_quick: bool,
        has_time: &dyn Fn() -> bool,
    ) -> Result<Option<Picture>>;

    /// In a frame that is ready.
    fn body(&mut self, number: u32, pick: Pick) -> Result<Option<Value>>;

    /// The motion that a later version may use again.
    fn motion(&self) -> Option<Rc<Recorded>> {
        None
    }
}
