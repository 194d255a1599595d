//! What the board's rules need to know of the world.

use evenmatch_terms::{Name, Points, START_RATING, Span, Time};

/// The time and the ladder's data that one action needs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Context {
    /// The time.
    pub now: Time,
    /// How long after it was posted a group expires at the latest.
    pub lifetime: Span,
    /// The tiers of the ladder that the conditions name, lowest first.
    pub tiers: Vec<Name>,
    /// Where the player who posts, applies or searches stands on that ladder.
    pub standing: Standing,
}

/// A player's place on a ladder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Their hidden rating.
    pub rating: Points,
    /// Their tier, once they have been placed.
    pub tier: Option<Name>,
}

impl Context {
    /// A context with no ladder, in which every player is new.
    pub fn new(now: Time, lifetime: Span) -> Self {
        Self { now, lifetime, tiers: Vec::new(), standing: Standing::default() }
    }

    pub(crate) fn place_of_tier(&self, tier: &Name) -> Option<usize> {
        self.tiers.iter().position(|known| known == tier)
    }
}

impl Standing {
    /// A standing with this rating and tier.
    pub fn new(rating: Points, tier: Option<Name>) -> Self {
        Self { rating, tier }
    }
}

impl Default for Standing {
    fn default() -> Self {
        Self::new(START_RATING, None)
    }
}
