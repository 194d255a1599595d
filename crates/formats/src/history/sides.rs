//! The shapes with one row for each match: `winner,loser`, `home,away` and `player_a,player_b`.

use evenmatch_terms::{MatchResult, Name, PlayerId, PlayerResult, TeamResult};

use super::columns::Columns;
use super::outcome::{self, LOST, WON};
use super::shape::{optional, required};
use crate::error::quoted;
use crate::{ReadError, Row, heading_key};

const TEAM_NAMES: [Name; 2] = [Name::literal("1"), Name::literal("2")];

/// The fields of one such shape: its two sides, then their scores.
pub(super) type Fields = [&'static str; 4];

pub(super) const SHAPES: [Fields; 3] = [
    ["home", "away", "home_score", "away_score"],
    ["player_a", "player_b", "score_a", "score_b"],
    ["winner", "loser", "winner_score", "loser_score"],
];

pub(super) struct Sides {
    sides: [usize; 2],
    scores: [Option<usize>; 2],
    verdict: Verdict,
    first_is_home: bool,
    neutral: Option<usize>,
    role: Option<usize>,
    teammates_by: Option<String>,
}

/// What says who won.
#[derive(Clone, Copy)]
enum Verdict {
    FirstSide {
        unless_draw: Option<usize>,
    },
    Scores,
    /// Under `winner`, a bare 1 could be either side, so only `result` takes one.
    Column {
        column: usize,
        names_winner: bool,
    },
}

impl Sides {
    pub(super) fn new(
        columns: &mut Columns<'_>,
        [first, second, first_score, second_score]: Fields,
        teammates_by: Option<String>,
    ) -> Result<Self, ReadError> {
        let sides = [columns.require(first)?, columns.require(second)?];
        let scores = [columns.take(first_score)?, columns.take(second_score)?];
        let verdict = if first == "winner" {
            Verdict::FirstSide { unless_draw: columns.take("draw")? }
        } else if columns.has("winner") {
            Verdict::Column { column: columns.require("winner")?, names_winner: true }
        } else if columns.has("result") {
            Verdict::Column { column: columns.require("result")?, names_winner: false }
        } else {
            scores[0].ok_or_else(|| columns.missing(first_score))?;
            scores[1].ok_or_else(|| columns.missing(second_score))?;
            Verdict::Scores
        };
        let first_is_home = first == "home";
        let neutral = if first_is_home { columns.take("neutral")? } else { None };
        let role = columns.take("role")?;
        Ok(Self { sides, scores, verdict, first_is_home, neutral, role, teammates_by })
    }

    pub(super) fn ranks_by_score(&self) -> bool {
        matches!(self.verdict, Verdict::Scores)
    }

    pub(super) fn read(&self, row: Row<'_>, result: &mut MatchResult) -> Result<(), ReadError> {
        let role = optional(row, self.role, Row::parse::<Name>)?;
        for (side, name) in TEAM_NAMES.into_iter().enumerate() {
            let mut team = TeamResult::new(0, self.players(row, self.sides[side])?);
            team.players.iter_mut().for_each(|player| player.role.clone_from(&role));
            team.name = Some(name);
            team.score = match self.scores[side] {
                Some(column) if self.ranks_by_score() => Some(required(row, column, Row::number)?),
                column => optional(row, column, Row::number)?,
            };
            result.teams.push(team);
        }
        let is_neutral = optional(row, self.neutral, Row::flag)?.unwrap_or(false);
        result.teams[0].home = self.first_is_home && !is_neutral;
        [result.teams[0].rank, result.teams[1].rank] = match self.verdict {
            Verdict::Column { column, names_winner } => self.ranks_in(row, column, names_winner)?,
            Verdict::FirstSide { unless_draw } => match optional(row, unless_draw, Row::flag)? {
                Some(true) => [WON, WON],
                _ => [WON, LOST],
            },
            Verdict::Scores => [0, 0],
        };
        Ok(())
    }

    fn players(&self, row: Row<'_>, column: usize) -> Result<Vec<PlayerResult>, ReadError> {
        let Some(mark) = self.teammates_by.as_deref() else {
            return Ok(vec![PlayerResult::new(required(row, column, Row::parse)?)]);
        };
        let player = |name: &str| PlayerId::new(name.trim()).map(PlayerResult::new);
        let players: Result<_, _> = row.text(column).split(mark).map(player).collect();
        players.map_err(|cause| row.error(column, cause))
    }

    /// The cell names the winner, or gives the first side's result.
    fn ranks_in(
        &self,
        row: Row<'_>,
        column: usize,
        names_winner: bool,
    ) -> Result<[u32; 2], ReadError> {
        let text = row.text(column);
        let word = heading_key(text);
        let names = |side: usize| word == heading_key(row.heading(self.sides[side]));
        match (text, word.as_str()) {
            _ if text == row.text(self.sides[0]) => Ok([WON, LOST]),
            _ if text == row.text(self.sides[1]) => Ok([LOST, WON]),
            ("1/2-1/2" | "½-½" | "0.5" | "0,5" | "0.5-0.5", _) => Ok([WON, WON]),
            _ if outcome::is_draw(&word) => Ok([WON, WON]),
            (_, "h") if self.first_is_home => Ok([WON, LOST]),
            (_, "a") if self.first_is_home => Ok([LOST, WON]),
            ("1-0", _) => Ok([WON, LOST]),
            ("0-1", _) => Ok([LOST, WON]),
            _ if names(0) => Ok([WON, LOST]),
            _ if names(1) => Ok([LOST, WON]),
            _ => match outcome::won(row, column) {
                Ok(Some(WON)) if !names_winner => Ok([WON, LOST]),
                Ok(Some(_)) if !names_winner => Ok([LOST, WON]),
                _ => Err(row
                    .error(column, format!("{} does not say who won", quoted(text)))
                    .help("write the winner's name, 1-0, 0-1 or draw")),
            },
        }
    }
}
