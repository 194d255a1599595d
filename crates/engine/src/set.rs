//! A set: the best of several games between the same teams.

use evenmatch_terms::{MatchId, MatchResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reports::{places, sole_winner};

/// The set that a match is a game of. Each game is a match of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchSet {
    /// The most games that are played. A drawn game counts as one.
    pub best_of: u32,
    /// The games that each team has won.
    pub wins: Vec<u32>,
    /// The games that have a result, in order, up to this one.
    pub games: Vec<SetGame>,
    /// The game after this one, once there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_match: Option<MatchId>,
    /// Whether no game follows this one.
    pub is_over: bool,
    /// The team that won the set, counted from 0. Absent if it was drawn, or broken off undecided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
}

/// The result of one game of a set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetGame {
    /// The game's match.
    pub match_id: MatchId,
    /// Each team's place, from 1.
    pub ranks: Vec<u32>,
    /// Each team's score, if the result had scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<f64>>,
}

impl MatchSet {
    pub(crate) fn new(best_of: u32, teams: usize) -> Self {
        let (wins, games) = (vec![0; teams], Vec::new());
        Self { best_of, wins, games, next_match: None, is_over: false, winner: None }
    }

    /// Counts a game. The set is over when the leader cannot be caught, or the games are used up.
    /// A leaver ends it too, and a team that alone is whole then wins it.
    pub(crate) fn add_game(&mut self, match_id: &MatchId, result: &MatchResult) {
        let ranks = places(result.teams.iter().map(|team| team.rank));
        if let Some(winner) = sole_winner(&ranks) {
            self.wins[winner] += 1;
        }
        let scores = result.teams.iter().map(|team| team.score).collect();
        self.games.push(SetGame { match_id: match_id.clone(), ranks, scores });
        let to_play = self.best_of.saturating_sub(self.games.len() as u32);
        let teams = || self.wins.iter().enumerate();
        let is_out_of_reach = |(team, wins): &(usize, &u32)| {
            teams().all(|(other, theirs)| other == *team || **wins > theirs + to_play)
        };
        let winner = teams().find(is_out_of_reach).map(|(team, _)| team);
        (self.winner, self.is_over) = (winner, winner.is_some() || to_play == 0);
        let is_whole = |team: &usize| result.teams[*team].players.iter().all(|seat| !seat.left);
        let whole: Vec<usize> = (0..result.teams.len()).filter(is_whole).collect();
        if !self.is_over && whole.len() < result.teams.len() {
            (self.winner, self.is_over) =
                (whole.first().copied().filter(|_| whole.len() == 1), true);
        }
    }
}
