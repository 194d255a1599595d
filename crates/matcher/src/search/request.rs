//! What a search is asked for, and what it answers.

use evenmatch_terms::Points;

use crate::entry::Slot;
use crate::seating::LineUp;

/// The most regions that are tried for a ticket that can play anywhere.
pub(super) const MOST_REGIONS: usize = 16;

/// A legal match, not yet formed.
#[derive(Debug)]
pub(crate) struct Proposal {
    pub(crate) surplus: Points,
    pub(crate) line_up: LineUp,
}

/// How hard a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// The pool is crowded, so nearly any neighbours will do.
    Quick,
    Careful,
    /// The anchor is about to expire.
    Utmost,
}

/// What a search is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchRequest {
    pub(crate) anchor: Slot,
    /// A match must have more surplus than this.
    pub(crate) floor: Points,
    pub(crate) effort: Effort,
    /// Whether the match may start short, or hold bots or stored opponents.
    pub(crate) allow_incomplete: bool,
}
