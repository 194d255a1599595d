//! How large a table may be.

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 1000;
