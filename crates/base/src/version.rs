//! Which carom this is.

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
