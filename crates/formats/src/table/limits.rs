//! How large a table may be.

/// The most columns in a table.
pub(super) const MAX_COLUMNS: usize = 1000;
