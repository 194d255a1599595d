//! Histories: past matches, from a table with a row for each player or for each match.

mod columns;
mod draft;
mod headerless;
mod heading;
mod key;
mod leftovers;
mod line_up;
mod look_alikes;
mod mirror;
mod names;
mod options;
mod order;
mod outcome;
mod relay;
mod sample;
mod score;
mod seats;
mod shape;
mod sides;
mod tally;
mod verdict;
mod when;

use std::collections::BTreeSet;

use draft::Draft;
use evenmatch_terms::{MatchId, PlayedMatch};
use foldhash::HashMap;
use key::Key;
pub use look_alikes::look_alikes;
pub use options::HistoryOptions;
use order::{Watch, Way};
use relay::Relay;
use shape::Shape;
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
    shape: Shape,
    way: Way,
    is_at_start: bool,
    skip_bad: bool,
    year: Option<i16>,
    tally: Tally,
    notes: Vec<String>,
    skipped: Vec<ReadError>,
    was_reordered: bool,
}

impl History {
    /// Reads the header, and works out the history's shape.
    pub fn open(source: &Source, options: &HistoryOptions) -> Result<Self, ReadError> {
        let table = Table::open(source, &options.table, columns::known(&options.columns))?;
        let numbered = || Table::open(source, &options.table, |_| false)?.without_header();
        if headerless::is_asked(&table, &options.columns) {
            return Self::of(numbered()?, options);
        }
        Self::of(table, options).or_else(|error| {
            let Some(table) = numbered().ok().filter(|_| options.columns.is_empty()) else {
                return Err(error);
            };
            let columns = headerless::fields(&table).ok_or(error)?;
            Self::of(table, &HistoryOptions { columns, ..options.clone() })
        })
    }

    fn of(table: Table, options: &HistoryOptions) -> Result<Self, ReadError> {
        let mut notes = Vec::new();
        let shape = Shape::of(&table, options, &mut notes)?;
        let must_load = options.skip_bad || matches!(shape.key, Key::Cells(_));
        Ok(Self {
            table,
            shape,
            way: if must_load { Way::Sorting } else { Way::Counting },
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
        while self.way != Way::Sorting {
            let mut state = start()?;
            match relay::run(|relay| self.stream(relay), |played| step(&mut state, played))?? {
                Ok(()) => return Ok(state),
                Err(way) => self.way = way,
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
        let (drafts, scattered) = self.gather()?;
        let mut matches = Vec::with_capacity(drafts.len());
        for mut draft in drafts.into_iter().flatten() {
            match self.shape.finish(&mut draft, &self.table, &mut self.tally) {
                Ok(is_played) => matches.extend(is_played.then_some(draft.played)),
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
        if self.shape.when.lacks_years() {
            when::add_years(&mut matches, self.year.unwrap_or(ANY_YEAR));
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
        matches!(self.shape.key, Key::Id(_))
    }

    /// One line that says which columns are read as what. Show it to the user first.
    pub fn reading(&self) -> &str {
        &self.shape.reading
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
        self.shape.when.lacks_years() && self.year.is_none()
    }

    fn rewind(&mut self) -> Result<(), ReadError> {
        self.tally = Tally::default();
        self.skipped.clear();
        if std::mem::take(&mut self.is_at_start) { Ok(()) } else { self.table.rewind() }
    }

    /// One pass. The inner error is the way to try next.
    fn stream(&mut self, relay: &mut Relay) -> Result<Result<(), Way>, ReadError> {
        self.rewind()?;
        let mut watch = Watch::new(self.way, self.has_ids());
        let mut draft = Draft::new(MatchId::literal("none yet"), 0);
        for rows_before in 0.. {
            let has_row = self.table.next_row()?.is_some();
            let row = has_row.then(|| self.table.row());
            if rows_before == 0 || !row.is_some_and(|row| self.shape.continues(row, &draft)) {
                if rows_before > 0 || row.is_none() {
                    // What the match lacks may be further down, so only a full load can judge it.
                    let finished = self.shape.finish(&mut draft, &self.table, &mut self.tally);
                    if finished != Ok(true) || self.shape.when.lacks_years() {
                        return Ok(Err(Way::Sorting));
                    }
                    if let Err(way) = watch.check(&draft.played) {
                        return Ok(Err(way));
                    }
                    if !relay.pass(&mut draft.played) {
                        break;
                    }
                }
                let Some(row) = row else { break };
                let id = self.shape.id(row, rows_before)?;
                self.shape.restart(&mut draft, id, row.line());
            }
            row.map_or(Ok(()), |row| self.shape.add(row, &mut draft))?;
        }
        self.tally.check(&self.table).map(Ok)
    }

    /// The matches as they first appear, `None` for one that is left out, and whether any match's
    /// rows were apart.
    fn gather(&mut self) -> Result<(Vec<Option<Draft>>, bool), ReadError> {
        let (mut drafts, mut scattered) = (Vec::<Option<Draft>>::new(), false);
        let mut places: HashMap<Box<str>, usize> = HashMap::default();
        // Matches that only a player's second row told from an earlier one, each with that one.
        let mut rematches = Vec::new();
        let mut key = String::new();
        while let Some(row) = self.table.next_row()? {
            self.shape.key.write(row, &mut key);
            let mut known = places.get(key.as_str()).copied();
            if let (Some(place), Key::Cells(_)) = (known, &self.shape.key)
                && drafts[place].as_ref().is_some_and(|draft| self.shape.is_seated(row, draft))
            {
                rematches.push((place, drafts.len()));
                known = None;
            }
            let place = match known {
                Some(place) => Ok(place),
                None => self.shape.id(row, drafts.len() as u64).map(|id| {
                    places.extend((!key.is_empty()).then(|| (key.as_str().into(), drafts.len())));
                    drafts.push(Some(Draft::new(id, row.line())));
                    drafts.len() - 1
                }),
            };
            let added = place.and_then(|place| {
                scattered |= place + 1 < drafts.len();
                let Some(draft) = &mut drafts[place] else { return Ok(()) };
                self.shape.add(row, draft).inspect_err(|_| drafts[place] = None)
            });
            added.or_else(|error| self.skip(error))?;
        }
        for (earlier, later) in rematches {
            self.check_rematch(drafts[earlier].as_ref(), drafts[later].as_ref())?;
        }
        Ok((drafts, scattered))
    }

    /// With the same players it is a rematch. With others, where the first match ended is a guess.
    fn check_rematch(
        &self,
        earlier: Option<&Draft>,
        later: Option<&Draft>,
    ) -> Result<(), ReadError> {
        fn players(draft: &Draft) -> BTreeSet<&str> {
            draft.played.result.players().map(|player| player.id.as_str()).collect()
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
