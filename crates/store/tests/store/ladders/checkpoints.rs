//! Ladders that an earlier release rated.
