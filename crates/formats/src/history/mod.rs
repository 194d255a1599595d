//! Histories: past matches, from a table with a row for each player or for each match.

mod columns;
mod free_for_all;
mod heading;
mod inferred;
mod look_alikes;
mod match_key;
mod match_rows;
mod mirror;
mod names;
mod options;
mod order;
mod outcome;
mod partial_match;
mod pipeline;
mod player_rows;
mod reader;
mod sample;
mod score;
mod sets;
mod side_columns;
mod tally;
mod time_columns;
mod unread_columns;
mod verdict;

use std::collections::BTreeSet;

use evenmatch_terms::{MatchId, PlayedMatch};
use foldhash::HashMap;
pub use look_alikes::look_alikes;
use match_key::MatchKey;
pub use options::HistoryOptions;
use order::{OrderCheck, Strategy};
use partial_match::PartialMatch;
use pipeline::Pipeline;
use reader::MatchReader;
use tally::Tally;

use crate::{ReadError, Source, Table};

/// Dates with no year are put in order as if from this leap year on.
const ANY_YEAR: i16 = 2000;

/// Past matches, oldest first. Each has at least two teams, and passes its result's `check`.
///
/// ```
/// use evenmatch_formats::{History, HistoryOptions, Source};
///
/// let source = Source::bytes("club.csv", "date,winner,loser\n2026-03-02,bo,cy\n2026-03-01,ana,bo\n");
/// let matches = History::open(&source, &HistoryOptions::default())?.load()?;
/// assert_eq!(matches[0].result.teams[0].players[0].id, "ana");
/// # Ok::<(), evenmatch_formats::ReadError>(())
/// ```
pub struct History {
    table: Table,
    reader: MatchReader,
    strategy: Strategy,
    is_at_start: bool,
    skip_bad: bool,
    year: Option<i16>,
    tally: Tally,
    notes: Vec<String>,
    skipped: Vec<ReadError>,
    was_reordered: bool,
}

impl History {
    /// Reads the header, and works out what each row and column holds.
    pub fn open(source: &Source, options: &HistoryOptions) -> Result<Self, ReadError> {
        let open = || Table::open(source, &options.table, columns::known(&options.columns));
        let numbered = || Table::open(source, &options.table, |_| false)?.without_header();
        let mut table = open()?;
        if inferred::are_numbered(&table, &options.columns) {
            return Self::of(numbered()?, options);
        }
        if let Some((table, reading)) = free_for_all::rewrite(&mut table, options)? {
            let mut history = Self::of(table, options)?;
            history.reader.row_meaning = reading;
            return Ok(history);
        }
        // Where the headings give no reading, the cells may leave only one.
        Self::of(table, options).or_else(|error| {
            let by_winner = |table| Some((inferred::around_winner(&table)?, table));
            let by_cells = |table| Some((inferred::without_header(&table)?, table));
            let found = by_winner(open()?).or_else(|| by_cells(numbered().ok()?));
            let found = found.filter(|_| options.columns.is_empty());
            let (columns, table) = found.ok_or_else(|| error.clone())?;
            Self::of(table, &HistoryOptions { columns, ..options.clone() }).map_err(|_| error)
        })
    }

    fn of(table: Table, options: &HistoryOptions) -> Result<Self, ReadError> {
        let mut notes = Vec::new();
        let reader = MatchReader::of(&table, options, &mut notes)?;
        let must_load = options.skip_bad || matches!(reader.key, MatchKey::Cells(_));
        Ok(Self {
            table,
            reader,
            strategy: if must_load { Strategy::Sorting } else { Strategy::Streaming },
            is_at_start: true,
            skip_bad: options.skip_bad,
            year: options.year,
            tally: Tally::default(),
            notes,
            skipped: Vec::new(),
            was_reordered: false,
        })
    }

    /// Hands each match to `step`, oldest first, and gives back the state that `start` made.
    ///
    /// A history in time order is streamed. When one turns out not to be, the state is dropped and
    /// all begins again from `start`. So keep every effect of `step` in the state.
    pub fn fold<S, E: From<ReadError>>(
        &mut self,
        mut start: impl FnMut() -> Result<S, E>,
        mut step: impl FnMut(&mut S, &PlayedMatch) -> Result<(), E>,
    ) -> Result<S, E> {
        while self.strategy != Strategy::Sorting {
            let mut state = start()?;
            match pipeline::run(
                |pipeline| self.stream(pipeline),
                |played| step(&mut state, played),
            )?? {
                Ok(()) => return Ok(state),
                Err(strategy) => self.strategy = strategy,
            }
        }
        let matches = self.load()?;
        let mut state = start()?;
        matches.iter().try_for_each(|played| step(&mut state, played))?;
        Ok(state)
    }

    /// Every match, oldest first.
    pub fn load(&mut self) -> Result<Vec<PlayedMatch>, ReadError> {
        self.rewind()?;
        let (partials, scattered) = self.gather()?;
        let mut matches = Vec::with_capacity(partials.len());
        for mut partial in partials.into_iter().flatten() {
            match self.reader.finish(&mut partial, &self.table, &mut self.tally) {
                Ok(is_played) => matches.extend(is_played.then_some(partial.played)),
                Err(error) => self.skip(error)?,
            }
        }
        if matches.is_empty() {
            let mut nothing = self.table.error("there are no matches below the header");
            if let Some(note) = self.tally.notes().into_iter().next() {
                nothing = nothing.help(note);
            }
            return Err(self.skipped.first().cloned().unwrap_or(nothing));
        }
        self.tally.check(&self.table)?;
        if self.reader.when.lacks_years() {
            time_columns::add_years(&mut matches, self.year.unwrap_or(ANY_YEAR));
        }
        self.was_reordered = !matches.is_sorted_by_key(|played| played.time);
        order::sort(&mut matches, self.has_ids(), scattered);
        if self.has_only_an_order() {
            matches.iter_mut().for_each(|played| played.time = None);
        }
        Ok(matches)
    }

    /// Whether the matches' ids are the file's own. If not they count its rows from 1, and so say
    /// nothing about the matches of another file.
    pub fn has_ids(&self) -> bool {
        matches!(self.reader.key, MatchKey::Id(_))
    }

    /// One line that says which columns are read as what. Show it to the user first.
    pub fn reading(&self) -> String {
        let MatchReader { row_meaning, fields, .. } = &self.reader;
        let numbered = if self.table.has_header() { "" } else { "with no header, " };
        let with = if fields.is_empty() { "" } else { "; with " };
        format!("{numbered}{row_meaning}{with}{fields}")
    }

    /// What was guessed, passed over or left out in reading. Show these to the user afterwards.
    pub fn notes(&self) -> Vec<String> {
        const MOST_NAMED: usize = 10;
        let mut notes = [self.table.notes(), self.notes.clone(), self.tally.notes()].concat();
        if self.has_only_an_order() {
            notes.push("the dates have no year, so they only put the matches in order (--year gives the first one's)".into());
        }
        if self.was_reordered {
            notes.push("the matches were not in time order, so they were sorted".into());
        }
        notes
            .extend(self.skipped.iter().take(MOST_NAMED).map(|error| format!("left out: {error}")));
        if self.skipped.len() > MOST_NAMED {
            notes.push(format!("left out: {} more", self.skipped.len() - MOST_NAMED));
        }
        notes
    }

    fn has_only_an_order(&self) -> bool {
        self.reader.when.lacks_years() && self.year.is_none()
    }

    fn rewind(&mut self) -> Result<(), ReadError> {
        self.tally = Tally::default();
        self.skipped.clear();
        if std::mem::take(&mut self.is_at_start) { Ok(()) } else { self.table.rewind() }
    }

    /// One pass. The inner error is the strategy to try next.
    fn stream(&mut self, pipeline: &mut Pipeline) -> Result<Result<(), Strategy>, ReadError> {
        self.rewind()?;
        let mut order_check = OrderCheck::new(self.strategy, self.has_ids());
        let mut partial = PartialMatch::new(MatchId::literal("none yet"), 0);
        for rows_before in 0.. {
            let has_row = self.table.next_row()?.is_some();
            let row = has_row.then(|| self.table.row());
            if rows_before == 0 || !row.is_some_and(|row| self.reader.continues(row, &partial)) {
                if rows_before > 0 || row.is_none() {
                    // What the match lacks may be further down, so only a full load can judge it.
                    let finished = self.reader.finish(&mut partial, &self.table, &mut self.tally);
                    if finished != Ok(true) || self.reader.when.lacks_years() {
                        return Ok(Err(Strategy::Sorting));
                    }
                    if let Err(strategy) = order_check.check(&partial.played) {
                        return Ok(Err(strategy));
                    }
                    if !pipeline.pass(&mut partial.played) {
                        break;
                    }
                }
                let Some(row) = row else { break };
                let id = self.reader.id(row, rows_before)?;
                self.reader.restart(&mut partial, id, row.line());
            }
            row.map_or(Ok(()), |row| self.reader.add(row, &mut partial))?;
        }
        self.tally.check(&self.table).map(Ok)
    }

    /// The matches as they first appear, `None` for one that is left out, and whether any match's
    /// rows were apart.
    fn gather(&mut self) -> Result<(Vec<Option<PartialMatch>>, bool), ReadError> {
        let (mut partials, mut scattered) = (Vec::<Option<PartialMatch>>::new(), false);
        let mut places: HashMap<Box<str>, usize> = HashMap::default();
        // Matches that only a player's second row told from an earlier one, each with that one.
        let mut rematches = Vec::new();
        let mut key = String::new();
        while let Some(row) = self.table.next_row()? {
            self.reader.key.write(row, &mut key);
            let mut known = places.get(key.as_str()).copied();
            if let (Some(place), MatchKey::Cells(_)) = (known, &self.reader.key)
                && partials[place]
                    .as_ref()
                    .is_some_and(|partial| self.reader.is_seated(row, partial))
            {
                rematches.push((place, partials.len()));
                known = None;
            }
            let place = match known {
                Some(place) => Ok(place),
                None => self.reader.id(row, partials.len() as u64).map(|id| {
                    places.extend((!key.is_empty()).then(|| (key.as_str().into(), partials.len())));
                    partials.push(Some(PartialMatch::new(id, row.line())));
                    partials.len() - 1
                }),
            };
            let added = place.and_then(|place| {
                scattered |= place + 1 < partials.len();
                let Some(partial) = &mut partials[place] else { return Ok(()) };
                self.reader.add(row, partial).inspect_err(|_| partials[place] = None)
            });
            added.or_else(|error| self.skip(error))?;
        }
        for (earlier, later) in rematches {
            self.check_rematch(partials[earlier].as_ref(), partials[later].as_ref())?;
        }
        Ok((partials, scattered))
    }

    /// With the same players it is a rematch. With others, where the first match ended is a guess.
    fn check_rematch(
        &self,
        earlier: Option<&PartialMatch>,
        later: Option<&PartialMatch>,
    ) -> Result<(), ReadError> {
        fn players(partial: &PartialMatch) -> BTreeSet<&str> {
            partial.played.result.players().map(|player| player.id.as_str()).collect()
        }
        match earlier.zip(later) {
            Some((earlier, later)) if players(earlier) != players(later) => Err(self
                .table
                .error(format!("nothing tells this match from the one on line {}", earlier.line))
                .at_line(later.line)
                .help("add a `match` column, or repeat --column match=HEADING for each column that tells matches apart")),
            _ => Ok(()),
        }
    }

    fn skip(&mut self, error: ReadError) -> Result<(), ReadError> {
        if !self.skip_bad {
            return Err(error);
        }
        self.skipped.push(error);
        Ok(())
    }
}
