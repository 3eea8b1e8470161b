//! What a run is told beforehand of how it will go.

use carom_base::color::Rgba;
use carom_model::Axes;

use crate::replay::SharedReplay;
use crate::supervisor::Supervisor;

#[derive(Debug)]
pub struct PrepassResults {
    /// By paint, then by id: the colours that pictures give.
    pub picture_colors: Vec<Vec<Rgba>>,
    /// By chart.
    pub axes: Vec<Axes>,
    /// What the free-body diagrams without a scale are fitted to.
    pub largest_force: f64,
    pub motion: MotionSource,
    pub supervisor: Option<Supervisor>,
}

#[derive(Clone, Debug)]
pub enum MotionSource {
    Simulated,
    /// It is simulated, and kept here.
    Recorded(SharedReplay),
    Replayed(SharedReplay),
}

impl PrepassResults {
    /// For the runs that find out the rest.
    pub fn of_motion(motion: MotionSource, supervisor: Option<Supervisor>) -> PrepassResults {
        PrepassResults {
            picture_colors: Vec::new(),
            axes: Vec::new(),
            largest_force: 0.0,
            motion,
            supervisor,
        }
    }
}
