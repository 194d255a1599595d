//! What a ladder knows apart from its players.

use evenmatch_rating::Learned;
use evenmatch_terms::{Points, Time};
use serde::{Deserialize, Serialize};

use crate::{LadderConfig, Standing};

/// Ratings are still spreading out until the placed players have about this many games each at a
/// deviation this low. That takes about 30 games of 1v1, and hundreds of 5v5 with ranks alone.
const SETTLING_GAMES: u64 = 20;
pub(crate) const SETTLED_DEVIATION: Points = 120.0;

/// What a ladder knows apart from its players. It is small, whatever their number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub(crate) season: u32,
    pub(crate) opened: Time,
    pub(crate) ends: Option<Time>,
    /// How many ladder-wide changes there have been. A row that is one behind catches up when it
    /// is next loaded, so that a store can spread the work out.
    pub(crate) turn: u32,
    pub(crate) last_turn: LadderWideChange,
    pub(crate) turned: Time,
    pub(crate) cuts: Vec<Points>,
    pub(crate) cut: Time,
    /// While the first season fills: how full it was when the cuts were last set.
    pub(crate) filling: Option<SeasonFill>,
    pub(crate) fill: SeasonFill,
    /// Whether imported ratings have made new cuts due, by which their ranks are to be read again.
    pub(crate) imports_await_cuts: bool,
    /// The number that was last given to a player.
    pub(crate) last_number: u32,
    pub(crate) model_version: u32,
    pub(crate) learned: Learned,
}

/// What an entry that touches every standing does to each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LadderWideChange {
    /// The rules of promotion, seats or decay changed.
    #[default]
    Refresh,
    /// The cuts moved, and ranks that are read from ratings follow at once.
    Recut,
    /// Old points mean nothing, as when the tiers changed.
    Relayout,
    /// A season opened.
    Rollover,
}

/// The players placed in this season, and the games that they played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeasonFill {
    pub(crate) players: u64,
    pub(crate) games: u64,
    pub(crate) settled_games: u64,
}

impl State {
    /// A ladder whose first season opens at `opened`.
    pub fn new(config: &LadderConfig, opened: Time) -> Self {
        Self {
            season: 1,
            opened,
            ends: config.season.next_end(opened, opened),
            cuts: config.first_cuts(),
            cut: opened,
            filling: Some(SeasonFill::default()),
            model_version: config.model.version(),
            ..Self::default()
        }
    }

    /// The current season, from 1.
    pub fn season(&self) -> u32 {
        self.season
    }

    /// When it opened.
    pub fn opened(&self) -> Time {
        self.opened
    }

    /// When the schedule ends it.
    pub fn ends(&self) -> Option<Time> {
        self.ends
    }

    /// The rating at which each tier above the lowest starts.
    pub fn cuts(&self) -> &[Points] {
        &self.cuts
    }

    /// The version of the rating model that these standings started with.
    pub fn model_version(&self) -> u32 {
        self.model_version
    }

    /// How many players have been placed in this season.
    pub fn placed(&self) -> u64 {
        self.fill.players
    }

    /// Rises with each entry that touches every standing. Before the next such entry, each stored
    /// row must have passed through [`crate::Ladder::restore`].
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whether a stored row has yet to go through the last turn.
    pub fn is_ahead_of(&self, standing: &Standing) -> bool {
        standing.turn != self.turn
    }

    /// If the schedule has ended the season by `now`, the moment at which it did.
    pub fn season_due(&self, config: &LadderConfig, now: Time) -> Option<Time> {
        self.ends.filter(|end| *end <= now).map(|end| config.season.last_end(end, now))
    }

    /// Whether the cuts should be set from the population again.
    pub fn cuts_due(&self, config: &LadderConfig, now: Time) -> bool {
        let scheduled = config.cuts.every.is_some_and(|every| self.cut + every <= now);
        (self.has_outgrown_cuts() || scheduled) && config.ranked && !config.has_fixed_cuts()
    }

    pub(crate) fn has_outgrown_cuts(&self) -> bool {
        self.filling.is_some_and(|then| self.fill.has_outgrown(then))
    }

    /// When the schedule next ends the season or sets the cuts.
    pub fn next_date(&self, config: &LadderConfig) -> Option<Time> {
        let recut = config.cuts.every.filter(|_| config.ranked).map(|every| self.cut + every);
        self.ends.into_iter().chain(recut).min()
    }

    pub(crate) fn begin_ladder_wide_change(&mut self, turn: LadderWideChange, at: Time) {
        self.turn += 1;
        self.last_turn = turn;
        self.turned = at;
    }
}

impl SeasonFill {
    /// By a tenth, so that a season of any size is cut only some dozens of times.
    fn has_outgrown(self, then: Self) -> bool {
        let settling = self.settled_games < SETTLING_GAMES * self.players;
        self.players >= then.players + (then.players / 10).max(5)
            || (settling && self.games >= then.games + (then.games / 10).max(25))
    }
}
