//! A match whose rows are being gathered, and the errors of its cells.

use evenmatch_terms::{MAX_PLAYERS, MatchId, MatchResult, PlayedMatch, PlayerResult};

use super::outcome::UNRANKED;
use crate::error::quoted;
use crate::{ReadError, Row};

const NO_VALUE: &str = "the cell has no value";

pub(super) struct PartialMatch {
    pub(super) played: PlayedMatch,
    pub(super) line: u64,
    pub(super) skip: Option<Skip>,
    /// The first cell that gave a team no result. That is a fault only if another team has one.
    pub(super) missing_result: Option<ReadError>,
    /// Whether a cell names a winner, so that the match was played even if nobody has that name.
    pub(super) names_winner: bool,
    /// Emptied lists of players, kept for their memory.
    spare: Vec<Vec<PlayerResult>>,
}

/// Why valid rows are no match to rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Bye,
    Unplayed,
    /// The same match again, as the opponent saw it.
    Mirrored,
}

impl PartialMatch {
    pub(super) fn new(id: MatchId, line: u64) -> Self {
        let played = PlayedMatch::new(id, None, MatchResult::default());
        Self {
            played,
            line,
            skip: None,
            missing_result: None,
            names_winner: false,
            spare: Vec::new(),
        }
    }

    /// Begins another match. The last one's teams stay, to be overwritten or cleared.
    #[inline]
    pub(super) fn restart(&mut self, id: MatchId, line: u64) {
        (self.played.id, self.played.time, self.line) = (id, None, line);
        (self.skip, self.missing_result, self.names_winner) = (None, None, false);
    }

    /// Removes the teams, and keeps their memory.
    pub(super) fn clear_teams(&mut self) {
        for mut team in self.played.result.teams.drain(..) {
            team.players.clear();
            self.spare.push(team.players);
        }
    }

    /// An empty list for a team's players.
    #[inline]
    pub(super) fn empty_player_list(&mut self) -> Vec<PlayerResult> {
        self.spare.pop().unwrap_or_default()
    }

    /// Whether any cell gave a result.
    #[inline]
    pub(super) fn is_decided(&self) -> bool {
        let mut teams = self.played.result.teams.iter();
        teams.any(|team| team.rank != UNRANKED || team.score.is_some()) || self.names_winner
    }

    pub(super) fn note_missing_result(&mut self, row: Row<'_>, column: usize) {
        self.missing_result.get_or_insert_with(|| no_value(row, column));
    }
}

type Cell<T> = Result<Option<T>, ReadError>;

/// Reads a cell of a column that the table may lack.
#[inline]
pub(super) fn optional<'a, T>(
    row: Row<'a>,
    column: Option<usize>,
    read: impl Fn(Row<'a>, usize) -> Cell<T>,
) -> Cell<T> {
    column.map_or(Ok(None), |column| read(row, column))
}

/// Reads a cell that must hold something.
#[inline]
pub(super) fn required<'a, T>(
    row: Row<'a>,
    column: usize,
    read: impl Fn(Row<'a>, usize) -> Cell<T>,
) -> Result<T, ReadError> {
    read(row, column)?.ok_or_else(|| no_value(row, column))
}

pub(super) fn no_value(row: Row<'_>, column: usize) -> ReadError {
    row.error(column, NO_VALUE)
}

#[cold]
pub(super) fn listed_twice(row: Row<'_>, column: usize, player: &str) -> ReadError {
    row.error(column, format!("{} is in this match twice", quoted(player)))
}

#[cold]
pub(super) fn too_many_players(row: Row<'_>, column: usize) -> ReadError {
    row.error(column, format!("a match holds at most {MAX_PLAYERS} players"))
}
