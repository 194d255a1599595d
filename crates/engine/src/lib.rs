//! The loop's decisions and events, from ticket to result.
