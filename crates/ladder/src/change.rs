//! What an entry of the journal did to one player, and why.

use std::cmp::Ordering;
use std::fmt;

use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, TeamResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::defaults::is_default;
use crate::{Announcement, Placement, Rank, Series};

/// What an entry of the journal did to one player, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StandingChange")]
#[non_exhaustive]
pub struct Change {
    /// The player.
    pub id: PlayerId,
    /// What happened.
    pub kind: ChangeKind,
    /// What it did to the hidden rating. Outside a match, only `before` and `after` say anything.
    pub rating: evenmatch_rating::Change,
    /// What it did to the visible rank. Players may see this part.
    pub rank: RankChange,
}

/// What can happen to a standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The player's team finished ahead of more teams than behind.
    Win,
    /// It finished behind more teams than ahead.
    Loss,
    /// Neither.
    Draw,
    /// The player walked out of a match.
    Left,
    /// The player dodged a match.
    Dodge,
    /// The player was idle.
    Decay,
    /// An admin changed the points.
    Adjustment,
    /// A new season opened.
    Reset,
    /// A rating came from another system or ladder.
    Import,
    /// The tiers or their cuts changed.
    Recut,
    /// The player took or lost a seat in the top tier.
    Seat,
    /// One of the player's results was voided.
    Void,
    /// One of the player's results was corrected.
    Correction,
    /// Another id was merged into this one.
    Merge,
}

/// What happened to a visible rank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct RankChange {
    /// The rank before, if there was one.
    #[serde(skip_serializing_if = "is_default")]
    pub before: Option<Rank>,
    /// The rank after, if there is one.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<Rank>,
    /// The points gained or lost.
    pub points: i32,
    /// The parts of `points`. They add up to it.
    #[serde(skip_serializing_if = "SmallVec::is_empty")]
    #[schemars(with = "Vec<Reason>")]
    pub reasons: SmallVec<[Reason; 4]>,
    /// Whether this ended the player's placement.
    #[serde(skip_serializing_if = "is_default")]
    pub placed: bool,
    /// How far placement has come, while it lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub placement: Option<Placement>,
    /// How the promotion series stands, while it lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub series: Option<Series>,
}

/// One part of a change in points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RankReason")]
#[non_exhaustive]
pub struct Reason {
    /// What caused it.
    pub cause: Cause,
    /// What it added.
    pub points: i32,
}

/// What can move a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "RankCause")]
#[non_exhaustive]
pub enum Cause {
    /// The finishing place, against the expected one.
    Result,
    /// The rank is pulled toward the rating.
    Pull,
    /// The finishing place, among more than two teams or by the ladder's formula.
    Place,
    /// Kills or other stats, by the ladder's formula.
    Stats,
    /// The tier's entry cost, by the ladder's formula.
    Entry,
    /// The game proved little: a repeat, or one against new or far weaker opponents.
    Uncontested,
    /// The rank is as far over the rating as it can be.
    Ceiling,
    /// The player joined a match that was under way.
    JoinedLate,
    /// A result was voided or corrected.
    Refund,
    /// A teammate walked out.
    TeammateLeft,
    /// The player walked out, or dodged.
    Penalty,
    /// Demotion protection held the rank.
    Protection,
    /// Points stand still during a promotion series.
    Series,
    /// The player was idle.
    Decay,
    /// An admin changed the points.
    Adjustment,
    /// Another id was merged into this one.
    Merge,
    /// The rank was read afresh from the rating.
    Rating,
    /// The ladder has a bottom and a top.
    Limit,
}

impl ChangeKind {
    /// What a result counts as for one of its teams' players.
    pub fn of_game(result: &MatchResult, team: &TeamResult, player: &PlayerResult) -> Self {
        match result.outcome(team) {
            _ if player.left => Self::Left,
            Ordering::Greater => Self::Win,
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Loss,
        }
    }
}

impl Change {
    /// Whether it came from playing a match.
    pub fn is_game(&self) -> bool {
        matches!(
            self.kind,
            ChangeKind::Win | ChangeKind::Loss | ChangeKind::Draw | ChangeKind::Left
        )
    }

    pub(crate) fn rank_news(&self, season: u32) -> Option<Announcement> {
        let to = self.rank.after.as_ref()?;
        if self.rank.placed {
            return Some(Announcement::Placed { season, rank: to.clone() });
        }
        let from = self.rank.before.as_ref()?;
        match to.step().cmp(&from.step()) {
            Ordering::Greater => {
                Some(Announcement::Promoted { season, from: from.clone(), to: to.clone() })
            }
            Ordering::Less => {
                Some(Announcement::Demoted { season, from: from.clone(), to: to.clone() })
            }
            Ordering::Equal => None,
        }
    }
}

/// A rating's change as a player may see it: what a suspicion added is told as part of the result.
pub fn without_suspicion(mut change: evenmatch_rating::Change) -> evenmatch_rating::Change {
    use evenmatch_rating::Cause::{Result, Smurf, SmurfOpponent};
    let points = [Result, Smurf, SmurfOpponent].map(|cause| change.points_from(cause)).iter().sum();
    let mut first = true;
    change.factors.retain(|factor| {
        if !matches!(factor.cause, Result | Smurf | SmurfOpponent) {
            return true;
        }
        (factor.cause, factor.points) = (Result, points);
        std::mem::take(&mut first)
    });
    change.flag = None;
    change
}

impl RankChange {
    /// Tells the pull, the ceiling and any discount as part of the result. On its own, each gives
    /// the hidden rating away.
    pub fn hide_pull(&mut self) {
        let (reasons, points) = (std::mem::take(&mut self.reasons), self.points);
        let is_earned = |reason: &&Reason| {
            matches!(
                reason.cause,
                Cause::Result | Cause::Pull | Cause::Ceiling | Cause::Uncontested
            )
        };
        self.add(Cause::Result, reasons.iter().filter(is_earned).map(|reason| reason.points).sum());
        self.reasons.extend(reasons.iter().filter(|reason| !is_earned(reason)).copied());
        self.points = points;
    }

    pub(crate) fn add(&mut self, cause: Cause, points: i32) {
        if points != 0 {
            self.points += points;
            self.reasons.push(Reason { cause, points });
        }
    }
}

/// As `+26 points (result +20, pull toward the rating +6): Gold 2, 45 points`.
impl fmt::Display for RankChange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after = match (&self.after, self.placement) {
            (Some(after), _) => after,
            (None, Some(placement)) => return write!(out, "placement: {placement}"),
            (None, None) => return out.write_str("no rank"),
        };
        if self.before.is_none() || self.placed {
            return write!(out, "placed in {after}, {} points", after.points);
        }
        write!(out, "{:+} points", self.points)?;
        let parts = self.reasons.iter().map(|part| format!("{} {:+}", part.cause, part.points));
        if !self.reasons.is_empty() {
            write!(out, " ({})", parts.collect::<Vec<_>>().join(", "))?;
        }
        write!(out, ": {after}, {} points", after.points)?;
        match self.series {
            Some(Series { wins, losses, best_of }) => {
                write!(out, ", {wins}-{losses} in a best of {best_of}")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Result => "result",
            Self::Pull => "pull toward the rating",
            Self::Place => "place",
            Self::Stats => "stats",
            Self::Entry => "entry cost",
            Self::Uncontested => "an easy or repeated opponent",
            Self::Ceiling => "the rank is far over the rating",
            Self::JoinedLate => "joined late",
            Self::Refund => "a result was voided or corrected",
            Self::TeammateLeft => "a teammate left",
            Self::Penalty => "penalty",
            Self::Protection => "demotion protection",
            Self::Series => "promotion series",
            Self::Decay => "decay",
            Self::Adjustment => "adjustment",
            Self::Merge => "the merged id's rank",
            Self::Rating => "read from the rating",
            Self::Limit => "end of the ladder",
        })
    }
}
