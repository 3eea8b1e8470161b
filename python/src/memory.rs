//! Refuses a result that would not fit, since the system would end the interpreter for it.

use carom_base::error::{Error, Result};
use carom_encode::format_size;

/// The bytes that are free, within any limit of a container.
#[derive(Clone, Copy)]
pub struct FreeMemory(pub u64);

impl FreeMemory {
    pub fn now() -> FreeMemory {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let in_container = system
            .cgroup_limits()
            .map(|limits| limits.total_memory.saturating_sub(limits.rss));
        FreeMemory(
            system
                .available_memory()
                .min(in_container.unwrap_or(u64::MAX)),
        )
    }

    /// What is left after so many bytes. They are a float, since their count may overflow.
    pub fn after(self, bytes: f64, hint: &str) -> Result<FreeMemory> {
        if bytes <= self.0 as f64 {
            return Ok(FreeMemory(self.0 - bytes as u64));
        }
        let (size, free) = (format_size(bytes as u64), format_size(self.0));
        Err(Error::input(format!(
            "the result would take at least {size} of memory, and {free} is free"
        ))
        .hint(hint))
    }
}
