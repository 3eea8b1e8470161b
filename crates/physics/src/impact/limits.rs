//! The limits on rounds of bounces at one instant, which the exact and the rigid solver share.

/// At most this many contacts are solved together.
pub const MAX_TOGETHER: usize = 96;
/// Contacts that lose energy, and still close after this many rounds over 1 − e, have collapsed: they would go on for ever.
pub const COLLAPSE: f64 = 24.0;
/// After this many rounds a bounce is no longer reported as a hit.
pub const REPORTED_ROUNDS: usize = 32;
