//! Rows into matches, whichever shape the table has.

use evenmatch_terms::{MatchId, MatchResult};

use super::columns::Columns;
use super::draft::{Draft, Skip, optional, required};
use super::heading::Family;
use super::key::Key;
use super::leftovers;
use super::line_up::Parts;
use super::names::Names;
use super::options::HistoryOptions;
use super::outcome::{self, UNRANKED};
use super::sample::Sample;
use super::seats::Seats;
use super::sides::Sides;
use super::tally::Tally;
use super::when::When;
use crate::error::{listed, quoted};
use crate::table::flag;
use crate::{ReadError, Row, Table};

pub(super) struct Shape {
    pub(super) key: Key,
    pub(super) when: When,
    body: Body,
    names: Names,
    status: Option<usize>,
    cancelled: Option<usize>,
    lower_wins: bool,
    /// One line that says how the table is read.
    pub(super) reading: String,
}

enum Body {
    Seats(Box<Seats>),
    Sides(Box<Sides>),
}

impl Shape {
    pub(super) fn of(
        table: &Table,
        options: &HistoryOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let sample = Sample::of(table);
        let mut columns = Columns::new(table, &sample, &options.columns)?;
        let when = When::new(&mut columns)?;
        let cancelled = columns.take_if("cancelled", |cell| flag(cell).is_some())?;
        let parts = Parts::of(&columns);
        let (key, body, mut names, mut reading);
        if let Some(family) = parts.family().filter(|family| !lists_players(&columns, *family)) {
            let found = parts.take(family, &mut columns)?;
            let mut sides = Sides::new(&mut columns, found, options.lower_wins)?;
            key = Key::of_matches(&mut columns)?;
            names = Names::new(&columns, &sides.player_columns(), options, notes);
            leftovers::of_sides(&columns, &sides, &names)?;
            sides.find_mirrored(&columns, &when.columns(), &mut names, notes);
            reading = format!("each row is a match: {}", sides.told(&columns));
            body = Body::Sides(Box::new(sides));
        } else {
            if let Some(field) =
                parts.missing_side().filter(|_| !columns.has("player") && !columns.has("team"))
            {
                return Err(columns.missing(field));
            }
            let player = columns.require("player")?;
            key = Key::of_players(&mut columns, &when.columns())?;
            let seats = Seats::new(&mut columns, player, key.columns(), notes)?;
            names = Names::new(&columns, &[player], options, notes);
            leftovers::of_seats(&columns, &seats, key.columns())?;
            reading = "each row is a player".to_owned();
            if let Key::Cells(cells) = &key {
                let cells = listed(cells.iter().map(|at| columns.heading(*at)));
                reading += &format!(", and rows with the same {cells} are a match");
            }
            body = Body::Seats(Box::new(seats));
        }
        // In a player's row, a status is their own, such as that they abandoned the race.
        let is_of_match = matches!(body, Body::Sides(_)) || columns.is_mapped("status");
        let status = if is_of_match { columns.take("status")? } else { None };
        columns.check_choices()?;
        notes.extend(columns.unread());
        let fields = columns.fields();
        if !fields.is_empty() {
            reading += &format!("; with {fields}");
        }
        if !table.has_header() {
            reading = format!("there is no header, so the columns are numbered, and {reading}");
        }
        let lower_wins = options.lower_wins;
        Ok(Self { key, when, body, names, status, cancelled, lower_wins, reading })
    }

    /// Whether `row` has the id of the match that is being gathered.
    pub(super) fn continues(&self, row: Row<'_>, draft: &Draft) -> bool {
        matches!(self.key, Key::Id(column) if row.text(column) == draft.played.id.as_str())
    }

    /// The id of the row's match. Without ids, the matches are counted.
    pub(super) fn id(&self, row: Row<'_>, matches_before: u64) -> Result<MatchId, ReadError> {
        match self.key {
            Key::Id(column) => required(row, column, Row::parse),
            _ => Ok(MatchId::numbered("", matches_before + 1)),
        }
    }

    /// Makes `draft` ready for the first row of another match.
    #[inline]
    pub(super) fn restart(&self, draft: &mut Draft, id: MatchId, line: u64) {
        draft.restart(id, line);
        if matches!(self.body, Body::Seats(_)) {
            draft.clear_teams();
        }
    }

    /// Whether the row's player is in the match already.
    pub(super) fn is_seated(&mut self, row: Row<'_>, draft: &Draft) -> bool {
        let (Body::Seats(seats), mut is_seated) = (&self.body, false) else { return false };
        let read = self.names.each(row, seats.player, |id| {
            is_seated |= draft.played.result.players().any(|player| player.id == id);
            Ok(())
        });
        read.is_ok() && is_seated
    }

    pub(super) fn add(&mut self, row: Row<'_>, draft: &mut Draft) -> Result<(), ReadError> {
        let again = |draft: &Draft, what: &str| {
            let (id, line) = (quoted(&draft.played.id), draft.line);
            let column = self.key.columns().first().copied().unwrap_or_default();
            row.error(column, format!("match {id} is also on line {line}{what}"))
        };
        if matches!(self.body, Body::Sides(_)) && draft.line != row.line() {
            if draft.skip.is_none() && draft.is_decided() {
                return Err(
                    again(draft, "").help("remove one, or pass --column match= to number the rows")
                );
            }
            // A fixture that was put off may be listed again.
            draft.restart(draft.played.id.clone(), row.line());
        }
        if self
            .status
            .is_some_and(|at| row.text(at).len() > 1 && outcome::is_unplayed(row.text(at)))
            || optional(row, self.cancelled, Row::flag)? == Some(true)
        {
            draft.skip = Some(Skip::Unplayed);
            return Ok(());
        }
        match (draft.played.time, self.when.read(row)) {
            (Some(known), Ok(Some(said))) if known != said => {
                let help = "give each match one time and an id of its own, or repeat --column match=HEADING for each column that tells matches apart";
                return Err(again(draft, ", at another time").help(help));
            }
            (known, Ok(said)) => draft.played.time = known.or(said),
            // A fixture may have no date yet.
            (_, Err(_))
                if self.when.columns().iter().any(|at| outcome::is_unplayed(row.text(*at))) => {}
            (_, Err(error)) => return Err(error),
        }
        match &mut self.body {
            Body::Seats(seats) => seats.add(row, &mut self.names, draft),
            Body::Sides(sides) => sides.read(row, &mut self.names, draft),
        }
    }

    /// Checks a match whose rows are all in, and ranks its teams if their scores decide.
    /// False if it is passed over.
    #[inline]
    pub(super) fn finish(
        &self,
        draft: &mut Draft,
        table: &Table,
        tally: &mut Tally,
    ) -> Result<bool, ReadError> {
        if let Some(why) = draft.skip.or((!draft.is_decided()).then_some(Skip::Unplayed)) {
            tally.skip(why, draft.line);
            return Ok(false);
        }
        let Draft { played, line, lack, .. } = draft;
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
            if played.time.is_none() && !matches!(self.key, Key::Cells(_)) {
                played.time = tally.repeat_time(*line);
            }
            tally.last_time = Some(played.time.ok_or_else(|| fault("has no time"))?);
        }
        if let Body::Seats(seats) = &self.body {
            seats.rank_losers(result);
            // A row that holds a whole match is checked as it is read.
            result.check().map_err(|wrong| fault(&format!("is not valid: {}", wrong.message)))?;
        }
        let unranked = result.teams.iter().filter(|team| team.rank == UNRANKED).count();
        let goes_by_score = unranked == result.teams.len() && !draft.names_winner;
        if unranked > 0 && !(goes_by_score && rank_by_score(result, self.lower_wins)) {
            return Err(lack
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
    let is_repeated = matches!(columns.find("match"), Ok(Some(at)) if columns.sample.repeats(at) && !Key::is_vague(columns, at));
    let is_chosen = columns.is_mapped("player") && family != Family::Opposed;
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
