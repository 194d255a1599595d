//! How far each webhook has got through the stream of events, and what it failed to deliver.
//!
//! Nothing is queued for a webhook that works: it has only a cursor. An event gets a row when an
//! attempt fails, and the row goes when the event is delivered or removed.

use evenmatch_config::Config;
use evenmatch_engine::{Recorded, Rulebook};
use evenmatch_terms::{Name, Span, Time};
use schemars::JsonSchema;
use serde::Serialize;

use crate::sql::{Db, Row, params};
use crate::{Error, Page, Result, Tx, events};

/// How much longer than other events an undelivered one is kept.
const GRACE: Span = Span::from_days(3);

/// Where one webhook stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "WebhookStatus")]
#[non_exhaustive]
pub struct Status {
    /// Its name in the config.
    pub name: Name,
    /// Every event up to this position has had its first attempt, if it is for this webhook.
    pub position: u64,
    /// Events of any type after that position.
    pub behind: u64,
    /// Events that wait for another attempt.
    pub retrying: u64,
    /// Events that were given up on, and can be sent again.
    pub failed: u64,
    /// Events of any type that retention removed before their first attempt.
    pub missed: u64,
    /// Whether it answered 410. It is then sent nothing until a resend, or a new `url`.
    pub disabled: bool,
}

/// An event that has not been delivered.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "WebhookFailure")]
#[non_exhaustive]
pub struct Failure {
    /// The event.
    pub event: Recorded,
    /// How many attempts have failed since it was first sent, or last sent again by hand.
    pub attempts: u32,
    /// When the last one failed.
    pub failed_at: Time,
    /// Why it failed.
    pub cause: String,
    /// When the next one is made. Absent once it has been given up on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_attempt: Option<Time>,
}

/// What came of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The event was delivered.
    Delivered,
    /// It was not.
    Failed {
        /// How many attempts have now failed.
        attempts: u32,
        /// Why.
        cause: String,
        /// How long to wait before the next. `None` gives up.
        pause: Option<Span>,
    },
}

/// Starts each new webhook of a config at the present. One that was there before carries on.
pub(crate) fn adopt(tx: &mut Tx<'_>, config: &Config) -> Result<()> {
    let head = events::head(tx)?;
    config.webhooks.iter().try_for_each(|(webhook, settings)| {
        tx.execute(
            "INSERT INTO webhook_cursors (webhook, position, missed) VALUES ($1, $2, 0)
             ON CONFLICT (webhook) DO NOTHING",
            params![webhook, head],
        )?;
        let sql =
            "UPDATE webhook_cursors SET gone_from = NULL WHERE webhook = $1 AND gone_from <> $2";
        tx.execute(sql, params![webhook, settings.url])
    })
}

/// Stops a webhook that has answered 410 at this address. Its events wait in the stream.
pub fn disable(tx: &mut Tx<'_>, webhook: &Name, url: &str) -> Result<()> {
    tx.execute(
        "UPDATE webhook_cursors SET gone_from = $2 WHERE webhook = $1",
        params![webhook, url],
    )
}

/// Whether a webhook has been stopped by [`disable`].
pub fn is_disabled(db: &mut Db, webhook: &Name) -> Result<bool> {
    let sql = "SELECT webhook FROM webhook_cursors WHERE webhook = $1 AND gone_from IS NOT NULL";
    Ok(db.one(sql, params![webhook], |_| Ok(()))?.is_some())
}

/// The position after which a webhook's events have yet to have their first attempt.
pub fn cursor(db: &mut Db, webhook: &Name) -> Result<u64> {
    cursor_and_missed(db, webhook).map(|(position, _)| position)
}

fn cursor_and_missed(db: &mut Db, webhook: &Name) -> Result<(u64, u64)> {
    let sql = "SELECT position, missed FROM webhook_cursors WHERE webhook = $1";
    db.one(sql, params![webhook], |row| Ok((row.get(0)?, row.get(1)?)))?
        .ok_or_else(|| Error::NotFound(format!("there is no webhook `{webhook}`")))
}

/// Where a webhook stands.
pub fn status(db: &mut Db, webhook: &Name) -> Result<Status> {
    let (position, missed) = cursor_and_missed(db, webhook)?;
    let sql = "SELECT COUNT(*), COUNT(due) FROM webhook_retries WHERE webhook = $1";
    let counts = db.one(sql, params![webhook], |row| Ok((row.get::<u64>(0)?, row.get(1)?)))?;
    let (undelivered, retrying) = counts.unwrap_or_default();
    let (name, behind) = (webhook.clone(), events::head(db)?.saturating_sub(position));
    let (failed, disabled) = (undelivered - retrying, is_disabled(db, webhook)?);
    Ok(Status { name, position, behind, retrying, failed, missed, disabled })
}

/// Notes what came of some attempts, by position, and moves the cursor on.
pub fn record(
    tx: &mut Tx<'_>,
    webhook: &Name,
    cursor: u64,
    outcomes: &[(u64, Outcome)],
) -> Result<()> {
    let now = tx.now();
    for (position, outcome) in outcomes {
        match outcome {
            Outcome::Delivered => tx.execute(
                "DELETE FROM webhook_retries WHERE webhook = $1 AND position = $2",
                params![webhook, position],
            ),
            Outcome::Failed { attempts, cause, pause } => tx.execute(
                "INSERT INTO webhook_retries (webhook, position, attempts, failed_at, cause, due)
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (webhook, position) DO UPDATE
                 SET attempts = $3, failed_at = $4, cause = $5, due = $6",
                params![webhook, position, attempts, now, cause, pause.map(|pause| now + pause)],
            ),
        }?;
    }
    let sql = "UPDATE webhook_cursors SET position = $2 WHERE webhook = $1 AND position < $2";
    tx.execute(sql, params![webhook, cursor])
}

/// Up to `most` events whose next attempt is due, the longest overdue first.
pub fn due(db: &mut Db, webhook: &Name, most: usize) -> Result<Vec<Failure>> {
    db.all(
        "SELECT position, at, body, attempts, failed_at, cause, due
         FROM webhook_retries JOIN events USING (position)
         WHERE webhook = $1 AND due <= $2 ORDER BY due, position LIMIT $3",
        params![webhook, db.now(), most],
        read,
    )
}

/// Up to `most` undelivered events after a position: those given up on, or else those retrying.
pub fn failures(
    db: &mut Db,
    webhook: &Name,
    given_up: bool,
    after: u64,
    most: usize,
) -> Result<Page<Failure>> {
    cursor(db, webhook)?;
    db.page(
        "SELECT position, at, body, attempts, failed_at, cause, due
         FROM webhook_retries JOIN events USING (position)
         WHERE webhook = $1 AND position > $2 AND (due IS NULL) = (CAST($3 AS BIGINT) = 1)
         ORDER BY position LIMIT $4",
        params![webhook, after, given_up, most + 1],
        most,
        read,
    )
}

fn read(row: Row<'_>) -> Result<Failure> {
    Ok(Failure {
        event: Recorded::new(row.get(0)?, row.get(1)?, row.json(2)?),
        attempts: row.get(3)?,
        failed_at: row.get(4)?,
        cause: row.get(5)?,
        next_attempt: row.get(6)?,
    })
}

/// Makes the undelivered events from one position to another due now, with all their retries
/// before them again, and enables the webhook. Gives how many there were.
pub fn resend(tx: &mut Tx<'_>, webhook: &Name, from: u64, to: u64) -> Result<u64> {
    cursor(tx, webhook)?;
    tx.execute("UPDATE webhook_cursors SET gone_from = NULL WHERE webhook = $1", params![webhook])?;
    let now = tx.now();
    tx.changed(
        "UPDATE webhook_retries SET attempts = 0, due = $4
         WHERE webhook = $1 AND position BETWEEN $2 AND $3",
        params![webhook, from, to, now],
    )
}

/// Forgets the events from one position to another that were given up on. Gives how many there were.
pub fn dismiss(tx: &mut Tx<'_>, webhook: &Name, from: u64, to: u64) -> Result<u64> {
    cursor(tx, webhook)?;
    tx.changed(
        "DELETE FROM webhook_retries WHERE webhook = $1 AND position BETWEEN $2 AND $3 AND due IS NULL",
        params![webhook, from, to],
    )
}

/// The position after which retention must keep events, although they are older than `cutoff`.
///
/// A webhook holds events back for three days at most, so a dead one cannot fill the disk.
pub fn keep_after(db: &mut Db, book: &Rulebook, cutoff: Time) -> Result<u64> {
    let mut needed = u64::MAX;
    for webhook in book.config().webhooks.keys() {
        let sql =
            "SELECT position - 1 FROM webhook_retries WHERE webhook = $1 ORDER BY position LIMIT 1";
        let undelivered = db.one(sql, params![webhook], |row| row.get(0))?;
        needed = needed.min(cursor(db, webhook)?).min(undelivered.unwrap_or(u64::MAX));
    }
    Ok(needed.max(events::position_before(db, cutoff - GRACE)?))
}

/// Follows retention: forgets the failures whose events are gone, and counts the events missed.
pub fn prune(tx: &mut Tx<'_>, book: &Rulebook) -> Result<()> {
    let horizon = events::horizon(tx)?;
    let sql = "SELECT webhook, position FROM webhook_cursors";
    for (webhook, position) in
        tx.all(sql, params![], |row| Ok((row.get::<Name>(0)?, row.get::<u64>(1)?)))?
    {
        let sql = "DELETE FROM webhook_retries WHERE webhook = $1 AND position <= $2";
        tx.execute(sql, params![webhook, horizon])?;
        if position >= horizon {
            continue;
        }
        if book.config().webhooks.contains_key(&webhook) {
            tracing::warn!(%webhook, events = horizon - position, "a webhook fell behind retention");
            tx.execute(
                "UPDATE webhook_cursors SET missed = missed + $2 - position, position = $2
                 WHERE webhook = $1",
                params![webhook, horizon],
            )?;
        } else {
            tx.execute("DELETE FROM webhook_cursors WHERE webhook = $1", params![webhook])?;
        }
    }
    Ok(())
}
