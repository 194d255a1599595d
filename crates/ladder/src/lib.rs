//! Settles results into standings: placement, tiers, points and seasons.
