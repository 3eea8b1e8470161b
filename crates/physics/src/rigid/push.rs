//! A contact that carried force in the last step.

use carom_base::geom::Vec2;

use crate::solver::ContactTarget;

/// For a pair of bodies, `slot` is the lower.
#[derive(Clone, Copy)]
pub struct ContactImpulse {
    pub slot: usize,
    pub other: ContactTarget,
    /// Which segment of a line or polygon; otherwise 0.
    pub segment: u32,
    /// At the start of the step, from the other toward the body in `slot`.
    pub normal: Vec2,
    pub point: Vec2,
    /// At the start of the step, px.
    pub gap: f64,
    /// Along the normal, over the whole step.
    pub impulse: f64,
}

/// Groups impulses by their pair. Those of one pair must be next to each other in `pushes`.
pub fn by_pair(pushes: &[ContactImpulse]) -> impl Iterator<Item = &[ContactImpulse]> {
    pushes.chunk_by(|a, b| a.slot == b.slot && a.other == b.other)
}

/// The deepest push of each pair.
pub fn deepest(pushes: &[ContactImpulse]) -> Vec<ContactImpulse> {
    let deepest_of =
        |pair: &[ContactImpulse]| pair.iter().copied().min_by(|a, b| a.gap.total_cmp(&b.gap));
    by_pair(pushes).filter_map(deepest_of).collect()
}
