//! Bodies that change their size over time. Each step leaves a small overlap, which the solver eases apart.

use carom_model::Ease;

#[derive(Clone, Copy)]
pub struct Swelling {
    /// The radius at first, and at last.
    pub from: f64,
    pub to: f64,
    pub over: f64,
    pub ease: Ease,
    /// How much of it is done.
    pub share: f64,
}
