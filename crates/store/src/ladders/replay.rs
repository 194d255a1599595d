//! Reading a journal in the order, and the form, in which a rebuild counts it.
//!
//! Entries come in the order in which they were written, but for a result that was reported late:
//! it comes just before the first result of its season that was played after it.

use evenmatch_ladder::{Act, Amendments, JournalEntry};
use evenmatch_terms::Time;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::sql::{Db, Value, params};
use crate::{Error, Result};

/// A result's season, time and position, which order it among the others.
type PlayOrder = (u32, Time, u64);

/// How far a replay of one journal has come.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct JournalReader {
    ladder: u64,
    /// The first entry. What came before it is in the checkpoint.
    pub(super) start: u64,
    /// The journal's length when the replay began. Later entries keep their order.
    end: u64,
    /// Results count as they stood at this position. Later voids, corrections and merges are
    /// applied as they were at the time, so that they move nobody else.
    pub(super) recounted: u64,
    /// The next entry in the journal's own order.
    pub(super) position: u64,
    last_played: Option<PlayOrder>,
}

/// One entry of a replay.
pub(super) struct ReplayStep {
    pub(super) position: u64,
    /// For a late result, the entry that it was moved ahead of.
    pub(super) ahead_of: Option<u64>,
    /// `None` if there is nothing to apply.
    pub(super) entry: Option<JournalEntry>,
    /// The replay, once this step is taken.
    pub(super) then: JournalReader,
}

impl JournalReader {
    pub(super) fn new(ladder: u64, (start, end): (u64, u64), recounted: u64) -> Self {
        Self { ladder, start, end, recounted, position: start, last_played: None }
    }

    /// The next steps: at most twice `most`. `also` are amendments that are not stored beside their
    /// results.
    pub(super) fn read(
        self,
        db: &mut Db,
        most: usize,
        also: &Amendments,
    ) -> Result<Vec<ReplayStep>> {
        let (mut steps, wanted) = self.order(db, most)?;
        let query = db.ask_keys(
            "SELECT position, body, amended, voided, amended_at, counted FROM ladder_journal
             WHERE ladder = $1 AND position = ANY($2)",
            params![self.ladder],
            wanted.keys().map(Value::of),
        )?;
        db.visit(query, |row| {
            let (position, mut entry): (u64, JournalEntry) = (row.get(0)?, row.json(1)?);
            match &mut entry.act {
                Act::Result { result, .. } if !also.amends(position) => {
                    if row.get::<Option<u64>>(3)?.is_some_and(|voided| voided < self.recounted) {
                        return Ok(());
                    }
                    if row.get::<Option<u64>>(4)?.is_some_and(|at| at >= self.recounted) {
                        let Some(counted) = row.json(5)? else { return Ok(()) };
                        *result = counted;
                    } else if let Some(amended) = row.json(2)? {
                        *result = amended;
                    }
                }
                Act::Revise(own) if own.result >= self.start && position < self.recounted => {
                    own.drop_refunds();
                }
                _ => {}
            }
            steps[wanted[&position]].entry = also.amend(position, entry);
            Ok(())
        })?;
        Ok(steps)
    }

    /// The next steps without their entries, and which step each entry that is wanted belongs to.
    fn order(mut self, db: &mut Db, most: usize) -> Result<(Vec<ReplayStep>, HashMap<u64, usize>)> {
        let written: Vec<(u64, Option<u32>, Option<Time>)> = db.all(
            "SELECT position, season, played FROM ladder_journal
             WHERE ladder = $1 AND position >= $2 ORDER BY position LIMIT $3",
            params![self.ladder, self.position, most],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )?;
        let by_time = self.by_time(db, most)?;
        let (is_all, mut by_time) = (by_time.len() < most, by_time.into_iter());
        let (mut steps, mut wanted) = (Vec::new(), HashMap::default());
        for (position, season, time) in written {
            let own = season.zip(time).filter(|_| position < self.end);
            let own = own.map(|(season, time)| (season, time, position));
            let is_due = own.is_none() || own > self.last_played;
            while own > self.last_played {
                self.last_played = match by_time.next() {
                    None if is_all => {
                        return Err(Error::Broken("a journal's index is short".into()));
                    }
                    None => return Ok((steps, wanted)),
                    next => next,
                };
                if let Some((.., late)) = self.last_played.filter(|played| played.2 != position) {
                    wanted.insert(late, steps.len());
                    let ahead_of = Some(position);
                    steps.push(ReplayStep { position: late, ahead_of, entry: None, then: self });
                }
            }
            if is_due {
                wanted.insert(position, steps.len());
            }
            self.position = position + 1;
            steps.push(ReplayStep { position, ahead_of: None, entry: None, then: self });
        }
        Ok((steps, wanted))
    }

    /// The next results in the order in which they were played.
    fn by_time(self, db: &mut Db, most: usize) -> Result<Vec<PlayOrder>> {
        if self.position >= self.end {
            return Ok(Vec::new());
        }
        let (season, time, position) = self.last_played.unwrap_or((0, Time::ZERO, 0));
        // The sum keeps both engines on the index by time.
        db.all(
            "SELECT season, played, position FROM ladder_journal
             WHERE ladder = $1 AND played IS NOT NULL AND (season, played, position) > ($2, $3, $4)
               AND position + 0 >= $5 AND position + 0 < $6
             ORDER BY season, played, position LIMIT $7",
            params![self.ladder, season, time, position, self.start, self.end, most],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )
    }
}
