//! A rating's change, with its reasons.

use std::fmt;

use evenmatch_terms::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// What one match did to one seat's rating, and why.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Change {
    /// False for a seat with a fixed rating, and in a match of one team: its skill is untouched.
    pub rated: bool,
    /// The rating before the match.
    pub before: Points,
    /// The rating after it.
    pub after: Points,
    /// The deviation going into the match. The larger it is, the further a result moves a rating.
    pub deviation_before: Points,
    /// The deviation after it.
    pub deviation_after: Points,
    /// The share of the other teams that this one was expected to beat: with two, its win chance.
    pub expected: f64,
    /// The share that it did beat. A draw counts half.
    pub actual: f64,
    /// The parts of the change. They add up to `after - before`.
    #[schemars(with = "Vec<Factor>")]
    pub factors: SmallVec<[Factor; 4]>,
    /// A suspicion that this match raised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<Box<Flag>>,
}

/// One part of a change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Factor {
    /// What caused it.
    pub cause: Cause,
    /// What it added to the rating.
    pub points: Points,
}

/// What can move a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The finishing place, against the expected one.
    Result,
    /// The margin of the score.
    Margin,
    /// The player's stats, against their teammates' and their role's.
    Performance,
    /// Players improve with practice, newcomers most.
    Growth,
    /// A newcomer is first taken to be somewhat like the company that they play in.
    Company,
    /// Players lose their edge while away.
    TimeAway,
    /// Ratings move faster in placement.
    Placement,
    /// Losses cost more at the top, against inflation.
    HighRating,
    /// The player walked out.
    Left,
    /// A teammate walked out.
    TeammateLeft,
    /// A member of the player's own party walked out.
    PartyLeft,
    /// The player joined a match that was under way, and does not pay for its loss.
    JoinedLate,
    /// The match counts for less, as a repeat against the same opponent does.
    Repeat,
    /// The opponents were new accounts, of which this player has beaten too many.
    NewOpponents,
    /// Part of the change belongs to the character played, and not to the player overall.
    Character,
    /// The account plays far beyond its rating, and is moved up fast.
    Smurf,
    /// An opponent played far beyond their rating.
    SmurfOpponent,
    /// The changes were evened out so that they add up to nothing.
    ZeroSum,
    /// A win never lowers the rating.
    WinFloor,
    /// Winning is the main thing: whatever the score and stats, a loss does not raise the rating.
    ResultFirst,
    /// What an earlier win's floor or loss's ceiling held back.
    Carried,
}

/// A suspicion for a person to review. Nothing is punished for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Flag {
    /// What is suspected.
    pub kind: FlagKind,
    /// How many games the evidence spans.
    pub games: u32,
    /// How far the play was from the rating over those games.
    pub points: Points,
    /// The evidence, as a sentence. It names no player.
    pub evidence: String,
}

/// What an account can be suspected of.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlagKind {
    /// A new account that plays far beyond a newcomer.
    Smurf,
    /// A settled account that jumps and stays up, or gains only beside one partner.
    Boosting,
    /// A settled account that loses far beyond its rating.
    Throwing,
    /// An account that gains from arranged games: against the same opponent, or throwaway accounts.
    WinTrading,
    /// A player whose reports of results often differ from the other players'.
    Disputing,
}

impl Flag {
    /// A suspicion whose evidence spans so many games and points.
    pub fn new(kind: FlagKind, games: u32, points: Points, evidence: String) -> Self {
        Self { kind, games, points, evidence }
    }
}

impl Change {
    /// What the match added to the rating.
    pub fn points(&self) -> Points {
        self.after - self.before
    }

    /// What one cause added to the rating.
    pub fn points_from(&self, cause: Cause) -> Points {
        self.factors.iter().filter(|factor| factor.cause == cause).map(|factor| factor.points).sum()
    }

    /// What the play itself added: the result, the margin and the stats.
    pub(crate) fn earned(&self) -> Points {
        use Cause::{HighRating, Margin, NewOpponents, Performance, Placement, Repeat, Result};
        let causes = [Result, Margin, Performance, Placement, HighRating, Repeat, NewOpponents];
        let earned = self.factors.iter().filter(|factor| causes.contains(&factor.cause));
        earned.map(|factor| factor.points).sum()
    }

    pub(crate) fn add(&mut self, cause: Cause, points: Points) {
        if points != 0.0 {
            self.after += points;
            self.factors.push(Factor { cause, points });
        }
    }
}

/// As `+14.2: expected 38%, got 100% (result +12.0, margin +2.2)`.
impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.rated {
            return out.write_str("not rated");
        }
        let (expected, actual) = (100.0 * self.expected, 100.0 * self.actual);
        write!(out, "{:+.1}: expected {expected:.0}%, got {actual:.0}%", self.points())?;
        for (index, factor) in self.factors.iter().enumerate() {
            let opening = if index == 0 { " (" } else { ", " };
            write!(out, "{opening}{} {:+.1}", factor.cause, factor.points)?;
        }
        out.write_str(if self.factors.is_empty() { "" } else { ")" })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Result => "result",
            Self::Margin => "margin",
            Self::Performance => "performance",
            Self::Growth => "growth",
            Self::TimeAway => "time away",
            Self::Placement => "placement",
            Self::HighRating => "high rating",
            Self::Left => "left the match",
            Self::TeammateLeft => "a teammate left",
            Self::PartyLeft => "a party member left",
            Self::JoinedLate => "joined late",
            Self::Repeat => "a repeated match",
            Self::NewOpponents => "too many new opponents",
            Self::Character => "the character's own rating",
            Self::Smurf => "far beyond the rating",
            Self::SmurfOpponent => "an underrated opponent",
            Self::ZeroSum => "zero sum",
            Self::WinFloor => "a win never lowers it",
            Self::ResultFirst => "a loss never raises it",
            Self::Carried => "carried over",
            Self::Company => "first company",
        })
    }
}

impl fmt::Display for FlagKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Smurf => "smurf",
            Self::Boosting => "boosting",
            Self::Throwing => "throwing",
            Self::WinTrading => "win trading",
            Self::Disputing => "disputing",
        })
    }
}
