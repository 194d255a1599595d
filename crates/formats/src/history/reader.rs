//! Rows into matches, whether the table has a row for each player or for each match.

use evenmatch_terms::{MatchId, MatchResult};

use super::columns::Columns;
use super::heading::Family;
use super::match_key::MatchKey;
use super::match_rows::MatchRows;
use super::names::Names;
use super::options::HistoryOptions;
use super::outcome::{self, UNRANKED};
use super::partial_match::{PartialMatch, Skip, optional, required};
use super::player_rows::PlayerRows;
use super::sample::Sample;
use super::side_columns::SideHeadings;
use super::tally::Tally;
use super::time_columns::TimeColumns;
use super::unread_columns;
use crate::error::{listed, quoted};
use crate::table::flag;
use crate::{ReadError, Row, Table};

/// Makes matches of a table's rows, once it is known what each column holds.
pub(super) struct MatchReader {
    pub(super) key: MatchKey,
    pub(super) when: TimeColumns,
    rows: Rows,
    names: Names,
    status: Option<usize>,
    cancelled: Option<usize>,
    lower_wins: bool,
    /// What each row stands for, in words for the user.
    pub(super) row_meaning: String,
    /// The other fields that are read, likewise.
    pub(super) fields: String,
}

/// What each row of the table stands for.
enum Rows {
    OfPlayers(Box<PlayerRows>),
    OfMatches(Box<MatchRows>),
}

impl MatchReader {
    pub(super) fn of(
        table: &Table,
        options: &HistoryOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let sample = Sample::of(table);
        let mut columns = Columns::new(table, &sample, &options.columns)?;
        let when = TimeColumns::new(&mut columns)?;
        let cancelled = columns.take_if("cancelled", |cell| flag(cell).is_some())?;
        let parts = SideHeadings::of(&columns);
        let (key, rows, mut names, mut row_meaning);
        if let Some(family) = parts.family().filter(|family| !lists_players(&columns, *family)) {
            let found = parts.take(family, &mut columns)?;
            let mut sides = MatchRows::new(&mut columns, found, options.lower_wins)?;
            key = MatchKey::of_matches(&mut columns)?;
            names = Names::new(&columns, &sides.player_columns(), options, notes);
            unread_columns::check_match_rows(&columns, &sides, &names)?;
            sides.find_mirrored(&columns, &when.columns(), &mut names, notes);
            row_meaning = format!("each row is a match: {}", sides.describe(&columns));
            rows = Rows::OfMatches(Box::new(sides));
        } else {
            if let Some(field) =
                parts.missing_side().filter(|_| !columns.has("player") && !columns.has("team"))
            {
                return Err(columns.missing(field));
            }
            let player = columns.require("player")?;
            key = MatchKey::of_players(&mut columns, &when.columns())?;
            let seats = PlayerRows::new(&mut columns, player, key.columns(), notes)?;
            names = Names::new(&columns, &[player], options, notes);
            unread_columns::check_player_rows(&columns, &seats, key.columns())?;
            row_meaning = "each row is a player".to_owned();
            if let MatchKey::Cells(cells) = &key {
                let cells = listed(cells.iter().map(|at| columns.heading(*at)));
                row_meaning += &format!(", and rows with the same {cells} are a match");
            }
            rows = Rows::OfPlayers(Box::new(seats));
        }
        // In a player's row, a status is their own, such as that they abandoned the race.
        let is_of_match = matches!(rows, Rows::OfMatches(_)) || columns.is_mapped("status");
        let status = if is_of_match { columns.take("status")? } else { None };
        columns.check_choices()?;
        notes.extend(columns.unread());
        let fields = columns.fields();
        let lower_wins = options.lower_wins;
        Ok(Self { key, when, rows, names, status, cancelled, lower_wins, row_meaning, fields })
    }

    /// Whether `row` has the id of the match that is being gathered.
    pub(super) fn continues(&self, row: Row<'_>, partial: &PartialMatch) -> bool {
        matches!(self.key, MatchKey::Id(column) if row.text(column) == partial.played.id.as_str())
    }

    /// The id of the row's match. Without ids, the matches are counted.
    pub(super) fn id(&self, row: Row<'_>, matches_before: u64) -> Result<MatchId, ReadError> {
        match self.key {
            MatchKey::Id(column) => required(row, column, Row::parse),
            _ => Ok(MatchId::numbered("", matches_before + 1)),
        }
    }

    /// Makes `draft` ready for the first row of another match.
    #[inline]
    pub(super) fn restart(&self, partial: &mut PartialMatch, id: MatchId, line: u64) {
        partial.restart(id, line);
        if matches!(self.rows, Rows::OfPlayers(_)) {
            partial.clear_teams();
        }
    }

    /// Whether the row's player is in the match already.
    pub(super) fn is_seated(&mut self, row: Row<'_>, partial: &PartialMatch) -> bool {
        let (Rows::OfPlayers(seats), mut is_seated) = (&self.rows, false) else { return false };
        let read = self.names.each(row, seats.player, |id| {
            is_seated |= partial.played.result.players().any(|player| player.id == id);
            Ok(())
        });
        read.is_ok() && is_seated
    }

    pub(super) fn add(
        &mut self,
        row: Row<'_>,
        partial: &mut PartialMatch,
    ) -> Result<(), ReadError> {
        let again = |partial: &PartialMatch, what: &str| {
            let (id, line) = (quoted(&partial.played.id), partial.line);
            let column = self.key.columns().first().copied().unwrap_or_default();
            row.error(column, format!("match {id} is also on line {line}{what}"))
        };
        if matches!(self.rows, Rows::OfMatches(_)) && partial.line != row.line() {
            if partial.skip.is_none() && partial.is_decided() {
                return Err(again(partial, "")
                    .help("remove one, or pass --column match= to number the rows"));
            }
            // A fixture that was put off may be listed again.
            partial.restart(partial.played.id.clone(), row.line());
        }
        if self
            .status
            .is_some_and(|at| row.text(at).len() > 1 && outcome::is_unplayed(row.text(at)))
            || optional(row, self.cancelled, Row::flag)? == Some(true)
        {
            partial.skip = Some(Skip::Unplayed);
            return Ok(());
        }
        match (partial.played.time, self.when.read(row)) {
            (Some(known), Ok(Some(said))) if known != said => {
                let help = "give each match one time and an id of its own, or repeat --column match=HEADING for each column that tells matches apart";
                return Err(again(partial, ", at another time").help(help));
            }
            (known, Ok(said)) => partial.played.time = known.or(said),
            // A fixture may have no date yet.
            (_, Err(_))
                if self.when.columns().iter().any(|at| outcome::is_unplayed(row.text(*at))) => {}
            (_, Err(error)) => return Err(error),
        }
        match &mut self.rows {
            Rows::OfPlayers(seats) => seats.add(row, &mut self.names, partial),
            Rows::OfMatches(sides) => sides.read(row, &mut self.names, partial),
        }
    }

    /// Checks a match whose rows are all in, and ranks its teams if their scores decide.
    /// False if it is passed over.
    #[inline]
    pub(super) fn finish(
        &self,
        partial: &mut PartialMatch,
        table: &Table,
        tally: &mut Tally,
    ) -> Result<bool, ReadError> {
        if let Some(why) = partial.skip.or((!partial.is_decided()).then_some(Skip::Unplayed)) {
            tally.skip(why, partial.line);
            return Ok(false);
        }
        let PartialMatch { played, line, missing_result, .. } = partial;
        let id = &played.id;
        let fault =
            |cause: &str| table.error(format!("match {} {cause}", quoted(id))).at_line(*line);
        let result = &mut played.result;
        if result.teams.len() < 2 {
            return Err(fault("has only one team"));
        }
        if self.when.is_given() {
            // A sheet may give each day's date only once. But where the date tells the matches
            // apart, rows that lack it have been taken for one match.
            if played.time.is_none() && !matches!(self.key, MatchKey::Cells(_)) {
                played.time = tally.repeat_time(*line);
            }
            tally.last_time = Some(played.time.ok_or_else(|| fault("has no time"))?);
        }
        if let Rows::OfPlayers(seats) = &self.rows {
            seats.rank_losers(result);
            // A row that holds a whole match is checked as it is read.
            result.check().map_err(|wrong| fault(&format!("is not valid: {}", wrong.message)))?;
        }
        let unranked = result.teams.iter().filter(|team| team.rank == UNRANKED).count();
        let goes_by_score = unranked == result.teams.len() && !partial.names_winner;
        if unranked > 0 && !(goes_by_score && rank_by_score(result, self.lower_wins)) {
            return Err(missing_result
                .take()
                .unwrap_or_else(|| fault("has a team with neither a rank nor a score")));
        }
        if goes_by_score {
            tally.add_scored();
        } else {
            tally.add_ranked(result, self.lower_wins, *line);
        }
        Ok(true)
    }
}

/// Whether each row is a player, though it also names the sides of their match.
fn lists_players(columns: &Columns<'_>, family: Family) -> bool {
    let is_repeated = matches!(columns.find("match"), Ok(Some(at)) if columns.sample.repeats(at) && !MatchKey::is_vague(columns, at));
    let is_chosen = columns.is_mapped("player") && family != Family::OwnAndOpponent;
    is_chosen || (columns.has("player") && is_repeated)
}

/// False if a team has no score.
fn rank_by_score(result: &mut MatchResult, lower_wins: bool) -> bool {
    for place in 0..result.teams.len() {
        let Some(own) = result.teams[place].score else { return false };
        let beats = |score: &f64| if lower_wins { *score < own } else { *score > own };
        let ahead = result.teams.iter().filter_map(|team| team.score).filter(beats).count();
        result.teams[place].rank = ahead as u32 + 1;
    }
    true
}
