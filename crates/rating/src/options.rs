//! What a ladder or a queue adds to one match.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Points};

/// What a ladder or a queue adds to one match. The default adds nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options<'a> {
    /// Points that each member of a party gains, by its size: entry 0 is for a solo player, and
    /// the last entry also serves every larger party. It replaces the model's own bonus, so a
    /// queue passes the list that it matched with, even an empty one.
    pub party_bonus: Option<&'a [Points]>,
    /// How much each role counts towards its team's strength; 1 if absent. It replaces the
    /// model's own weights.
    pub role_weights: Option<&'a BTreeMap<Name, f64>>,
    /// Which seats are in placement. Seats past the end are not.
    pub placing: &'a [bool],
    /// What a change is multiplied by in placement. Elo uses its `placement_k` instead.
    pub placement_boost: f64,
    /// The share of their loss that a leaver's teammates are spared, from 0 to 1.
    pub leaver_relief: f64,
    /// The share of the match that counts for each seat, from 0 to 1: of its change, and of what it
    /// takes off the deviation. It is 1 for seats past the end.
    pub stakes: &'a [f64],
    /// Whether a win never lowers a rating, whatever the score or stats.
    pub win_never_lowers: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            party_bonus: None,
            role_weights: None,
            placing: &[],
            placement_boost: 1.0,
            leaver_relief: 0.0,
            stakes: &[],
            win_never_lowers: false,
        }
    }
}

impl Options<'_> {
    pub(crate) fn stake(&self, seat: usize) -> f64 {
        self.stakes.get(seat).map_or(1.0, |stake| stake.clamp(0.0, 1.0))
    }

    pub(crate) fn is_placing(&self, seat: usize) -> bool {
        self.placing.get(seat).is_some_and(|placing| *placing)
    }
}
