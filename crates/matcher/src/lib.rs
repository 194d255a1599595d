//! One matchmaking queue: tickets in, matches out.
