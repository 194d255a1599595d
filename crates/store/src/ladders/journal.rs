//! Writing and reading a ladder's journal.

use evenmatch_ladder::{Amendment, Amendments, Entry};
use evenmatch_terms::{MatchId, MatchResult};

use super::fold::Fold;
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

/// The id that a result is filed under, and whether one of our queues made its match.
pub type Label<'a> = (&'a MatchId, bool);

/// An entry, ready to be written.
pub(super) struct Line {
    position: u64,
    match_id: Option<MatchId>,
    queued: bool,
    body: String,
}

impl Line {
    /// An entry at the live fold's position. The caller applies it, and moves the position on.
    pub(super) fn new(fold: &Fold, entry: &Entry, label: Option<Label<'_>>) -> Result<Self> {
        let (match_id, queued) = (label.map(|(id, _)| id.clone()), label.is_some_and(|it| it.1));
        Ok(Self { position: fold.position, match_id, queued, body: serde_json::to_string(entry)? })
    }
}

pub(super) fn write(tx: &mut Tx<'_>, ladder: u64, lines: &[Line]) -> Result<()> {
    tx.execute_rows(
        "INSERT INTO ladder_journal (ladder, position, match_id, queued, body)
         VALUES ($1, $2, $3, $4, $5)",
        lines
            .iter()
            .map(|line| *params![ladder, line.position, line.match_id, line.queued, line.body]),
    )
}

/// One entry as it was written.
pub(super) fn get(db: &mut Db, ladder: u64, position: u64) -> Result<Entry> {
    let sql = "SELECT body FROM ladder_journal WHERE ladder = $1 AND position = $2";
    let entry = db.one(sql, params![ladder, position], |row| row.json(0))?;
    entry.ok_or_else(|| Error::Broken(format!("a journal has no entry {position}")))
}

/// Up to `most` entries from a position, as they now count: `None` for a void one. `also` are
/// amendments beyond those of single results, which are stored beside their entries.
pub(super) fn read(
    db: &mut Db,
    ladder: u64,
    from: u64,
    most: usize,
    also: &Amendments,
) -> Result<Vec<Option<Entry>>> {
    db.all(
        "SELECT position, amended, body FROM ladder_journal
         WHERE ladder = $1 AND position >= $2 ORDER BY position LIMIT $3",
        params![ladder, from, most],
        |row| {
            let (position, mut own) = (row.get(0)?, Amendments::default());
            if row.get::<Option<&str>>(1)?.is_some() && !also.amends(position) {
                own.add(position, amendment(position, row.json(1)?));
            }
            Ok(own.amend(position, row.json(2)?).and_then(|entry| also.amend(position, entry)))
        },
    )
}

/// What makes the result at a position this one, or void.
pub(super) fn amendment(entry: u64, result: Option<MatchResult>) -> Amendment {
    result
        .map_or_else(|| Amendment::Void(vec![entry]), |result| Amendment::Correct { entry, result })
}

/// Keeps a result findable by its players, though it may leave no change in their histories.
pub(super) fn note_unrated(
    tx: &mut Tx<'_>,
    ladder: u64,
    position: u64,
    result: &MatchResult,
) -> Result<()> {
    super::keys::people(result).try_for_each(|alias| {
        tx.execute(
            "INSERT INTO ladder_unrated (player, ladder, position) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            params![super::keys::key_of(alias)?, ladder, position],
        )
    })
}
