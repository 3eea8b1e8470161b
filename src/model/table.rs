//! What a table's name stands for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableId {
    /// Counts the `[[ball]]` tables, and then the `[[block]]` tables.
    Bodies(usize),
    /// Counts the `[[obstacle]]` tables.
    Obstacles(usize),
}
