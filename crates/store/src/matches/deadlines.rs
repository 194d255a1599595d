//! What happens to matches and backfills whose time is up.

use evenmatch_config::AllocatorKind;
use evenmatch_engine::{MatchRecord, MatchStatus, Rulebook};
use evenmatch_terms::{PlayerId, Span, Time};

use super::ending::{Others, break_up, close_unrated};
use super::{advance, allocation, backfill, read, save};
use crate::sql::{Db, params};
use crate::{Result, Tx};

/// How long after an outage a game server has to report a result that fell due meanwhile.
const TIME_TO_REPORT_AGAIN: Span = Span::from_secs(300);

/// Matches that are past their deadline, less those that are the allocator's to try again.
fn overdue(db: &mut Db, book: &Rulebook, most: usize) -> Result<Vec<MatchRecord>> {
    let calls_out =
        matches!(book.config().allocator.kind, AllocatorKind::Webhook | AllocatorKind::Agones);
    db.all(
        "SELECT body FROM matches WHERE due <= $1 AND status <> $2 ORDER BY due LIMIT $3",
        params![db.now(), if calls_out { MatchStatus::Allocating.as_str() } else { "" }, most],
        read,
    )
}

/// Whether [`sweep`] has anything to do.
pub fn any_due(db: &mut Db, book: &Rulebook) -> Result<bool> {
    Ok(!overdue(db, book, 1)?.is_empty() || !backfill::overdue(db, 1)?.is_empty())
}

/// Deals with up to `most` matches, and as many backfills, whose time is up.
///
/// Nobody is blamed for a silence before `up_since`, when the service may have been out of reach.
pub fn sweep(tx: &mut Tx<'_>, book: &Rulebook, up_since: Time, most: usize) -> Result<()> {
    for mut record in overdue(tx, book, most)? {
        match record.status {
            MatchStatus::Proposed if record.at < up_since => {
                let reason = "the service was interrupted during the ready check";
                break_up(tx, book, &mut record, reason, &[], Others::Return)?;
            }
            MatchStatus::Proposed => {
                let silent: Vec<PlayerId> = record.silent().cloned().collect();
                let reason = "a player did not accept in time";
                break_up(tx, book, &mut record, reason, &silent, Others::Return)?;
            }
            MatchStatus::Allocating if book.config().allocator.serves(&record.queue) => {
                allocation::try_again(tx, book, &mut record, "none asked for the match")?;
            }
            MatchStatus::Allocating => {
                record.start(None, book, tx.now());
                advance(tx, book, &record)?;
            }
            _ => {
                let patience = book.queue_config(&record.queue).result_timeout;
                record.deadline = Some(up_since + patience.min(TIME_TO_REPORT_AGAIN));
                if record.deadline > Some(tx.now()) {
                    save(tx, &record)?;
                } else {
                    close_unrated(tx, &mut record, "no result was reported in time")?;
                }
            }
        }
    }
    for record in backfill::overdue(tx, most)? {
        backfill::close(tx, &record, "it expired")?;
    }
    Ok(())
}
