//! Histories: past matches, from a table with a row for each player or for each match.

mod columns;
mod look_alikes;
mod order;
mod outcome;
mod relay;
mod seats;
mod shape;
mod sides;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use evenmatch_terms::{MatchId, PlayedMatch};
use foldhash::HashMap;
pub use look_alikes::look_alikes;
use order::{Watch, Way};
use relay::Relay;
use shape::{Draft, Shape};

use crate::{ReadError, Source, Table, TableOptions};

/// How to read a history whose columns or conventions are its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HistoryOptions {
    /// The heading of a field's column, by field: `match`, `player`, `stat_kills` and so on.
    /// An empty heading leaves the field out.
    pub columns: BTreeMap<String, String>,
    /// Where scores decide the ranks, whether the lowest wins.
    pub lower_wins: bool,
    /// With one row for each match, what stands between teammates in a cell.
    pub teammates_by: Option<String>,
    /// Leave out a match that cannot be read, with a note, and do not stop at it.
    pub skip_bad: bool,
    /// Sheet, decimal mark and date order.
    pub table: TableOptions,
}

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
    notes: Vec<String>,
    skipped: Vec<ReadError>,
    was_reordered: bool,
}

impl History {
    /// Reads the header, and works out the history's shape.
    pub fn open(source: &Source, options: &HistoryOptions) -> Result<Self, ReadError> {
        let table = Table::open(source, &options.table, columns::known(&options.columns))?;
        let mut notes = Vec::new();
        let shape = Shape::of(&table, options, &mut notes)?;
        Ok(Self {
            table,
            shape,
            way: if options.skip_bad { Way::Sorting } else { Way::Counting },
            is_at_start: true,
            skip_bad: options.skip_bad,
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
        for Draft { mut played, line } in drafts.into_iter().flatten() {
            match self.shape.finish(&mut played) {
                Ok(()) => matches.push(played),
                Err(fault) => self.skip(self.table.fault(fault).at_line(line))?,
            }
        }
        if matches.is_empty() {
            let nothing = self.table.error("there are no matches below the header");
            return Err(self.skipped.first().cloned().unwrap_or(nothing));
        }
        self.was_reordered = !matches.is_sorted_by_key(|played| played.time);
        order::sort(&mut matches, self.has_ids(), scattered);
        Ok(matches)
    }

    /// Whether the matches' ids are the file's own. If not they count its rows from 1, and so say
    /// nothing about the matches of another file.
    pub fn has_ids(&self) -> bool {
        self.shape.has_ids()
    }

    /// What was guessed, passed over or left out in reading. Show these to the user afterwards.
    pub fn notes(&self) -> Vec<String> {
        const MOST_NAMED: usize = 10;
        let mut notes = [self.table.notes(), self.notes.clone()].concat();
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

    fn rewind(&mut self) -> Result<(), ReadError> {
        self.skipped.clear();
        if std::mem::take(&mut self.is_at_start) { Ok(()) } else { self.table.rewind() }
    }

    /// One pass. The inner error is the way to try next.
    fn stream(&mut self, relay: &mut Relay) -> Result<Result<(), Way>, ReadError> {
        self.rewind()?;
        let mut watch = Watch::new(self.way);
        let mut draft = Draft::new(MatchId::literal("none yet"), 0);
        for rows_before in 0.. {
            let row = self.table.next_row()?;
            if rows_before == 0 || !row.is_some_and(|row| self.shape.continues(row, &draft)) {
                if rows_before > 0 || row.is_none() {
                    // What the match lacks may be further down, so only a full load can judge it.
                    let is_whole = self.shape.finish(&mut draft.played).map_err(|_| Way::Sorting);
                    if let Err(way) = is_whole.and_then(|()| watch.check(&draft.played)) {
                        return Ok(Err(way));
                    }
                    if !relay.pass(&mut draft.played) {
                        break;
                    }
                }
                let Some(row) = row else { break };
                let id = self.shape.id(row, rows_before)?;
                self.shape.reuse(&mut draft, id, row.line());
            }
            row.map_or(Ok(()), |row| self.shape.add(row, &mut draft))?;
        }
        Ok(Ok(()))
    }

    /// The matches as they first appear, `None` for one that is left out, and whether any match's
    /// rows were apart.
    fn gather(&mut self) -> Result<(Vec<Option<Draft>>, bool), ReadError> {
        let (mut drafts, mut scattered) = (Vec::new(), false);
        let mut places: HashMap<MatchId, usize> = HashMap::default();
        for rows_before in 0.. {
            let Some(row) = self.table.next_row()? else { break };
            let added = self.shape.id(row, rows_before).and_then(|id| {
                let place = match places.entry(id) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        drafts.push(Some(Draft::new(new.key().clone(), row.line())));
                        *new.insert(drafts.len() - 1)
                    }
                };
                scattered |= place + 1 < drafts.len();
                let Some(draft) = &mut drafts[place] else { return Ok(()) };
                self.shape.add(row, draft).inspect_err(|_| drafts[place] = None)
            });
            added.or_else(|error| self.skip(error))?;
        }
        Ok((drafts, scattered))
    }

    fn skip(&mut self, error: ReadError) -> Result<(), ReadError> {
        if !self.skip_bad {
            return Err(error);
        }
        self.skipped.push(error);
        Ok(())
    }
}
