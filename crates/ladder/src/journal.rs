//! The journal: everything that ever happened to a ladder, in order.

use std::collections::BTreeMap;

use evenmatch_rating::{ModelKind, RatingConfig, Skill};
use evenmatch_terms::{Fault, MatchResult, PlayerId, Points, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::range::outside;
use crate::{LadderConfig, QueueBonuses, Revision};

/// One entry of a journal. The same entries always give the same standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JournalEntry {
    /// When it happened.
    pub at: Time,
    /// What happened.
    pub act: Act,
}

/// What can happen to a ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    /// New settings took effect.
    Settings(Box<LadderConfig>),
    /// A match ended.
    Result {
        /// How.
        result: MatchResult,
        /// The party bonus and role weights that its queue matched with.
        #[serde(rename = "edge", default, skip_serializing_if = "is_default")]
        bonuses: QueueBonuses,
        /// Whether it came from a history without times, so that no time away is inferred.
        #[serde(default, skip_serializing_if = "is_default")]
        undated: bool,
    },
    /// A player brought a rating from another system.
    Import(Imported),
    /// A newcomer borrowed a first rating from another ladder.
    Borrow {
        /// The newcomer.
        player: PlayerId,
        /// Their skill there.
        skill: Box<Skill>,
    },
    /// A player dodged a match.
    Dodge {
        /// The dodger.
        player: PlayerId,
    },
    /// The decay and the ends of suspensions that were due for these players fell.
    Lapse {
        /// The players.
        players: Vec<PlayerId>,
    },
    /// The cuts between tiers were set.
    Cuts {
        /// The rating at which each tier above the lowest starts.
        cuts: Vec<Points>,
        /// Whether every rank is read afresh from the rating, with no word of promotions.
        #[serde(default, skip_serializing_if = "is_default")]
        rerank: bool,
    },
    /// Seats of the top tier changed hands.
    Seats {
        /// Who took one.
        taken: Vec<PlayerId>,
        /// Who lost one.
        lost: Vec<PlayerId>,
    },
    /// A season ended and the next opened. It does nothing unless `season` is the current one.
    Rollover {
        /// The season that ended.
        season: u32,
        /// The next season's cuts, if they change.
        cuts: Option<Vec<Points>>,
    },
    /// An admin gave or took points.
    Adjust {
        /// The player.
        player: PlayerId,
        /// The points given.
        points: i32,
    },
    /// An admin suspended a player.
    Suspend {
        /// The player.
        player: PlayerId,
        /// When that ends, if it does by itself.
        until: Option<Time>,
    },
    /// An admin lifted a suspension.
    Reinstate {
        /// The player.
        player: PlayerId,
    },
    /// An admin confirmed or cleared a player's flags.
    Review {
        /// The player.
        player: PlayerId,
        /// Whether the suspicion stands.
        confirmed: bool,
    },
    /// A player's standing was erased.
    Erase {
        /// The player.
        player: PlayerId,
    },
    /// A result was voided or corrected for its own players.
    Revise(Revision),
    /// Two ids were found to be one player.
    Merge {
        /// The id that loses its standing.
        from: PlayerId,
        /// The id that goes on.
        into: PlayerId,
    },
    /// Earlier entries were amended. Only a rebuild acts on it.
    Amend(Amendment),
    /// An admin asked for a rebuild. It changes nothing by itself.
    Rebuild,
}

/// A rating from another system, on our scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ImportedRating")]
#[non_exhaustive]
pub struct Imported {
    /// The player.
    #[serde(rename = "id")]
    pub player: PlayerId,
    /// Their rating.
    #[schemars(range(min = -100_000, max = 100_000))]
    pub rating: Points,
    /// Its deviation, if the other system has one.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub deviation: Option<Points>,
    /// Their games, if known. A player with too few goes through placement.
    #[schemars(range(max = 1_000_000_000))]
    pub games: Option<u32>,
}

/// A change to the past. Entries are named by their position in the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Amendment {
    /// These results never happened.
    Void(Vec<u64>),
    /// A result was another. This also restores one that was voided.
    Correct {
        /// The result's entry.
        entry: u64,
        /// How the match really ended.
        result: MatchResult,
    },
    /// Every earlier result is rated by this model.
    Rerate {
        /// The model.
        model: ModelKind,
        /// Its parameters.
        rating: Box<RatingConfig>,
    },
}

/// The amendments that a rebuild applies to the entries that it reads.
#[derive(Clone, Debug, Default)]
pub struct Amendments {
    /// `None` for a result that is void.
    results: BTreeMap<u64, Option<MatchResult>>,
    rerated: Option<(u64, ModelKind, Box<RatingConfig>)>,
}

impl JournalEntry {
    /// An act and its time.
    pub fn new(at: Time, act: Act) -> Self {
        Self { at, act }
    }
}

impl Imported {
    /// A player's rating, with as much as the other system knows of it.
    pub fn new(
        player: PlayerId,
        rating: Points,
        deviation: Option<Points>,
        games: Option<u32>,
    ) -> Self {
        Self { player, rating, deviation, games }
    }

    /// Refuses a number out of range.
    pub fn check(&self) -> Result<(), Fault> {
        let faults = [
            outside("rating", self.rating, -100_000.0..=100_000.0),
            self.deviation.and_then(|deviation| outside("deviation", deviation, 0.001..=10_000.0)),
            self.games.and_then(|games| outside("games", games, 0..=1_000_000_000)),
        ];
        faults.into_iter().flatten().next().map_or(Ok(()), Err)
    }
}

impl Act {
    /// The players whose standings it reads or changes, apart from acts that touch everyone.
    pub fn players(&self) -> Vec<&PlayerId> {
        match self {
            Self::Result { result, .. } => result
                .players()
                .filter(|seat| seat.fixed_rating.is_none())
                .map(|seat| &seat.id)
                .collect(),
            Self::Import(Imported { player, .. })
            | Self::Borrow { player, .. }
            | Self::Dodge { player }
            | Self::Adjust { player, .. }
            | Self::Suspend { player, .. }
            | Self::Reinstate { player }
            | Self::Review { player, .. }
            | Self::Erase { player } => vec![player],
            Self::Revise(revision) => revision.refunds.iter().map(|own| &own.player).collect(),
            Self::Merge { from, into } => vec![from, into],
            Self::Lapse { players } => players.iter().collect(),
            Self::Seats { taken, lost } => taken.iter().chain(lost).collect(),
            Self::Settings(_)
            | Self::Cuts { .. }
            | Self::Rollover { .. }
            | Self::Amend(_)
            | Self::Rebuild => Vec::new(),
        }
    }

    /// Whether it may touch every standing. See [`crate::State::turn`].
    pub fn is_ladder_wide(&self) -> bool {
        matches!(self, Self::Settings(_) | Self::Cuts { .. } | Self::Rollover { .. })
    }
}

impl Amendments {
    /// Adds the amendment at this position of the journal. Give them in order: the last one wins.
    pub fn add(&mut self, position: u64, amendment: Amendment) {
        match amendment {
            Amendment::Void(entries) => {
                self.results.extend(entries.into_iter().map(|at| (at, None)))
            }
            Amendment::Correct { entry, result } => drop(self.results.insert(entry, Some(result))),
            Amendment::Rerate { model, rating } => self.rerated = Some((position, model, rating)),
        }
    }

    /// Whether the result at this position is void or corrected.
    pub fn amends(&self, position: u64) -> bool {
        self.results.contains_key(&position)
    }

    /// The entry at this position as it now counts, unless it is void.
    pub fn amend(&self, position: u64, mut entry: JournalEntry) -> Option<JournalEntry> {
        match (&mut entry.act, &self.rerated) {
            (Act::Result { result, .. }, _) => {
                if let Some(amended) = self.results.get(&position) {
                    *result = amended.clone()?;
                }
            }
            (Act::Settings(config), Some((until, model, rating))) if position < *until => {
                config.model = *model;
                config.rating.clone_from(rating);
            }
            _ => {}
        }
        Some(entry)
    }
}
