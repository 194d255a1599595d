//! Voiding or correcting a result for its own players alone, with nothing rated again.

use evenmatch_terms::{MatchResult, PlayerId, Points, Time};
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::{Change, ChangeKind, QueueBonuses};

/// What the void or the correction of one result does to its players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Revision {
    /// The result's position in the journal.
    pub result: u64,
    /// Whether it is voided, and not corrected.
    pub void: bool,
    /// What each player gets or gives back.
    pub refunds: Vec<Refund>,
}

/// One player's part in a revision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refund {
    /// The player.
    pub player: PlayerId,
    /// What is added to their rating.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rating: Points,
    /// What is added to their points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: i32,
    /// The season that the result belongs to.
    pub season: u32,
    /// What the game counted as for them until now, if anything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<ChangeKind>,
    /// What it counts as from now on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub becomes: Option<ChangeKind>,
    /// Whether the result is void because this player cheated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cheated: bool,
    /// Their streak once the revision is made, if the caller has worked it out from their history.
    #[serde(default, skip_serializing_if = "is_default")]
    pub streak: Option<i32>,
}

/// A result that has been rated, with all that it has done since.
#[derive(Clone, Debug)]
pub struct PastResult {
    /// Its position in the journal.
    pub position: u64,
    /// When it was played.
    pub at: Time,
    /// The season that it counted in.
    pub season: u32,
    /// How the match ended, after any correction.
    pub result: MatchResult,
    /// The party bonus and role weights that its queue matched with.
    pub bonuses: QueueBonuses,
    /// What rating it did to each player. Empty if it was not rated.
    pub changes: Vec<Change>,
    /// Its revisions so far, oldest first.
    pub revisions: Vec<Revision>,
}

impl Revision {
    /// Makes it move nobody. It still shows in its players' histories.
    pub fn drop_refunds(&mut self) {
        for refund in &mut self.refunds {
            *refund = Refund::none(refund.player.clone(), 0);
        }
    }
}

impl Refund {
    pub(crate) fn none(player: PlayerId, season: u32) -> Self {
        Self {
            player,
            rating: 0.0,
            points: 0,
            season,
            was: None,
            becomes: None,
            cheated: false,
            streak: None,
        }
    }
}

impl PastResult {
    pub(crate) fn refunds_of<'a>(&'a self, id: &'a PlayerId) -> impl Iterator<Item = &'a Refund> {
        let refunds = self.revisions.iter().flat_map(|revision| &revision.refunds);
        refunds.filter(move |refund| refund.player == *id)
    }

    pub(crate) fn change_of(&self, id: &PlayerId) -> Option<&Change> {
        self.changes.iter().find(|change| change.id == *id)
    }

    /// What the game now counts as for a player.
    pub(crate) fn kind_for(&self, id: &PlayerId) -> Option<ChangeKind> {
        let revised = self.refunds_of(id).filter(|refund| refund.was != refund.becomes).last();
        revised.map_or(self.change_of(id).map(|change| change.kind), |refund| refund.becomes)
    }
}
