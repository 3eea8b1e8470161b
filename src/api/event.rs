//! What happens to bodies.

use carom_play::trace::EventRow;

/// A row of `carom trace --events`, in the scene's units.
#[derive(Clone, Debug)]
pub struct Event(pub(super) EventRow);

impl Event {
    /// The first frame that comes at or after it; `None` if it is before `time.start`.
    pub fn frame(&self) -> Option<u32> {
        self.0.frame
    }

    /// Its true time, which is mostly between two frames.
    pub fn time(&self) -> f64 {
        self.0.time
    }

    /// `"hit"`, `"exit"`, `"spawn"` or `"remove"`.
    pub fn kind(&self) -> &str {
        self.0.kind
    }

    /// The body's; `None` where an obstacle goes by itself.
    pub fn id(&self) -> Option<usize> {
        self.0.id
    }

    /// What the body met: another's id, a side such as `"left"`, or `"obstacle:N"`.
    pub fn other(&self) -> Option<&str> {
        Some(self.0.other.as_str()).filter(|other| !other.is_empty())
    }

    /// The centre of the body.
    pub fn position(&self) -> [f64; 2] {
        self.0.position
    }

    /// Across the contact, for a hit.
    pub fn speed(&self) -> Option<f64> {
        self.0.speed
    }
}
