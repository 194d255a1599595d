//! Ladders in the store.
