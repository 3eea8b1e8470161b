//! The times for which rules hold the world. Lengths are of the clip, in the scene's unit.

/// Pauses this near in simulated time are one.
const SAME_INSTANT: f64 = 1e-9;

#[derive(Clone, Copy, Default)]
pub struct Pauses {
    /// The length of all the pauses that have begun.
    pub total: f64,
    /// One that a rule has asked for, and that begins once the events of its instant are over.
    pub pending: Option<Pause>,
    latest: Option<Pause>,
}

#[derive(Clone, Copy)]
pub struct Pause {
    /// The simulated time that is held.
    pub at: f64,
    /// The world runs to this before it is held.
    pub limit: f64,
    length: f64,
}

impl Pauses {
    /// For a rule that fires at `time`, and whose changes take hold at `acting_time`.
    pub fn ask(&mut self, length: f64, time: f64, acting_time: f64) {
        let limit = if acting_time > time {
            acting_time
        } else {
            time.next_up()
        };
        let pause = self.pending.get_or_insert(Pause {
            at: acting_time,
            limit,
            length,
        });
        pause.length = pause.length.max(length);
    }

    /// Returns the time that is held, if a pause is pending that a run to `until` has reached.
    pub fn begin(&mut self, until: f64) -> Option<f64> {
        let mut pause = self.pending.take_if(|pause| until >= pause.limit)?;
        let done = self
            .latest
            .filter(|latest| pause.at - latest.at < SAME_INSTANT)
            .map_or(0.0, |latest| latest.length);
        pause.length = pause.length.max(done);
        self.total += pause.length - done;
        self.latest = Some(pause);
        Some(pause.at)
    }
}
