//! Everything that a user can say beside the roster itself.

use std::collections::BTreeMap;

use evenmatch_balance::{Round, Weights};
use evenmatch_terms::{Fault, MAX_PLAYERS, Name, PlayerId, Points, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Language, Skill};

const MOST_SPLITS: usize = 50;
const LONGEST_TIME: Span = Span::from_hours(1);

/// How to read a roster, and how to split it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct SplitOptions {
    /// How many teams to make.
    #[schemars(range(min = 2, max = 1000))]
    pub teams: usize,
    /// The most players in a team. The rest sit out.
    #[schemars(range(min = 1, max = 1000))]
    pub team_size: Option<usize>,
    /// One team's seats, or a game's name for its seats. Empty means no roles. Left out, the game's
    /// seats are used if most players name roles and the head count fits.
    pub roles: Option<Vec<Name>>,
    /// When the head count does not divide, bench the rest rather than make uneven teams.
    pub bench: bool,
    /// Groups whose members are in one team.
    pub together: Vec<Vec<PlayerId>>,
    /// Groups whose members are all in different teams.
    pub apart: Vec<Vec<PlayerId>>,
    /// Give each team the same number, within one, of each value of this column, or of each `tier`.
    pub stratify: Option<String>,
    /// Give each team the same number of unranked players, within one, if the rules allow it.
    pub spread_unranked: bool,
    /// What counts beside the gap between team means.
    pub weights: Weights,
    /// Draw among the splits that cost at most this much more than the best. Left out, the first
    /// split is the best one, and later ones get 20 points, or a tenth of the roster's spread if
    /// that is less.
    pub tolerance: Option<Points>,
    /// Decides the draw and the sides.
    pub seed: u64,
    /// The rounds played so far, oldest first. Their teammates are parted and their bench plays.
    pub history: Vec<Round>,
    /// Splits that were shown and turned down. Their teammates are parted.
    pub rejected: Vec<Round>,
    /// Turn down this many splits first.
    #[schemars(range(max = 50))]
    pub reroll: usize,
    /// How many other splits to offer.
    #[schemars(range(max = 50))]
    pub alternatives: usize,
    /// How many rounds in a row to plan.
    #[schemars(range(min = 1, max = 50))]
    pub rounds: usize,
    /// The longest that the search may take.
    pub time: Span,
    /// The game whose tiers and roles are meant: `lol`, `overwatch`, `valorant`, `football`,
    /// `dota`, or one from `words`. Left out, it is the first in which the most lines can be read.
    pub game: Option<String>,
    /// A table of tiers of your own, each with its rating.
    pub tiers: BTreeMap<Name, Points>,
    /// More words for tiers and roles, and more games, as TOML.
    pub words: Option<String>,
    /// The skill of an unranked player. Left out, it is the median of the others.
    pub unranked: Option<Skill>,
    /// The ladder whose stored ratings stand in for those of the roster.
    pub ladder: Option<Name>,
    /// The key of the group whose ratings stand in for those of the roster.
    pub group: Option<String>,
    /// The heading or the number of a field's column, where it is not found by itself.
    pub columns: BTreeMap<String, String>,
    /// The columns that are not to be read.
    pub ignore_columns: Vec<String>,
    /// Split without the lines that cannot be read, and name them in a note.
    pub skip_bad: bool,
    /// The language of notes, problems and chat text.
    pub language: Language,
}

impl SplitOptions {
    /// Refuses a count or a time that is out of range.
    pub fn check(&self) -> Result<(), Fault> {
        let counts = [
            ("teams", self.teams, 2, MAX_PLAYERS),
            ("team_size", self.team_size.unwrap_or(1), 1, MAX_PLAYERS),
            ("reroll", self.reroll, 0, MOST_SPLITS),
            ("alternatives", self.alternatives, 0, MOST_SPLITS),
            ("rounds", self.rounds, 1, MOST_SPLITS),
        ];
        for (key, count, least, most) in counts {
            if !(least..=most).contains(&count) {
                return Err(Fault::at(key, format!("must be from {least} to {most}")));
            }
        }
        if self.ladder.is_some() && self.group.is_some() {
            return Err(Fault::at("group", "give a ladder or a group, not both"));
        }
        if self.time > LONGEST_TIME {
            return Err(Fault::at("time", format!("is at most {LONGEST_TIME}")));
        }
        Ok(())
    }
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self {
            teams: 2,
            team_size: None,
            roles: None,
            bench: false,
            together: Vec::new(),
            apart: Vec::new(),
            stratify: None,
            spread_unranked: true,
            weights: Weights::default(),
            tolerance: None,
            seed: 0,
            history: Vec::new(),
            rejected: Vec::new(),
            reroll: 0,
            alternatives: 0,
            rounds: 1,
            time: Span::from_millis(1500),
            game: None,
            tiers: BTreeMap::new(),
            words: None,
            unranked: None,
            ladder: None,
            group: None,
            columns: BTreeMap::new(),
            ignore_columns: Vec::new(),
            skip_bad: false,
            language: Language::English,
        }
    }
}
