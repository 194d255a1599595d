//! The audit log: who did what, and why, on the ladders and to the service.

use evenmatch_engine::{Erasure, QueueState};
use evenmatch_terms::{MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ladders::AdminAction;
use crate::signature::{AUDIT_COUNTER, Signature};
use crate::sql::{Db, params};
use crate::text_mentions::{self, AUDIT};
use crate::{Result, Tx, players};

/// Something that an admin did, other than to a ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "snake_case")]
pub enum ServiceAction {
    /// Ended a player's cooldown.
    LiftCooldown {},
    /// Exported a player.
    Export {},
    /// Erased a player.
    Erase {},
    /// Gave a disputed match its result.
    SettleDispute {
        /// The match.
        match_id: MatchId,
    },
    /// Ended a disputed match unrated.
    DismissDispute {
        /// The match.
        match_id: MatchId,
    },
    /// Aborted a live match from the console.
    AbortMatch {
        /// The match.
        match_id: MatchId,
    },
    /// Paused, drained or opened a queue.
    SetQueueState {
        /// The queue.
        queue: Name,
        /// Its new state.
        state: QueueState,
    },
    /// Closed or opened a region.
    SetRegion {
        /// The region.
        region: Name,
        /// Whether it was closed.
        closed: bool,
    },
    /// Put a config in force, which is also how an experiment starts and ends.
    ChangeConfig {
        /// Its version.
        version: u64,
    },
}

/// What an admin did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "AuditedAction")]
pub enum Action {
    /// To a ladder.
    Ladder(AdminAction),
    /// To anything else.
    Service(ServiceAction),
}

/// One entry of the audit log.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "AuditEntry")]
pub struct Entry {
    /// Its place in the log. Pass the last one as `before` to read on.
    pub number: u64,
    /// When it was done.
    pub at: Time,
    /// The key that did it, or the name of the command line.
    pub by: String,
    /// Why.
    pub reason: Option<String>,
    /// The player that it was done to, unless they have been erased.
    pub player: Option<PlayerId>,
    /// The ladder that it was done on.
    pub ladder: Option<Name>,
    /// What was done.
    pub action: Action,
}

/// Up to `most` entries, newest first, from under `before`: all, or those about one player.
pub fn entries(
    db: &mut Db,
    player: Option<&PlayerId>,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<Entry>> {
    let (about, key) = match player {
        Some(id) => ("l.player = $3", players::key(db, id)?.unwrap_or(0)),
        None => ("$3 = 0", 0),
    };
    let sql = format!(
        "SELECT l.number, l.at, COALESCE(l.actor, a.actor), COALESCE(l.reason, a.reason), p.id,
                f.name, COALESCE(l.body, a.body), m.id
         FROM audit_log l
         LEFT JOIN ladder_acts a ON a.ladder = l.ladder AND a.position = l.position
         LEFT JOIN ladder_folds f ON f.ladder = l.ladder AND f.stage = 'live'
         LEFT JOIN players p ON p.key = l.player
         LEFT JOIN players m ON m.key = a.merged
         WHERE l.number < $1 AND {about} ORDER BY l.number DESC LIMIT $2"
    );
    db.all(&sql, params![before.unwrap_or(u64::MAX), most, key], |row| {
        let (number, at, by, reason) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
        let (player, ladder, mut action) = (row.get(4)?, row.get(5)?, row.json::<Action>(6)?);
        if let Action::Ladder(action) = &mut action {
            action.name_merged(row.get(7)?);
        }
        Ok(Entry { number, at, by, reason, player, ladder, action })
    })
}

/// Adds an entry. Call it in the transaction that does the thing.
pub fn record(
    tx: &mut Tx<'_>,
    player: Option<&PlayerId>,
    action: &ServiceAction,
    signature: &Signature,
) -> Result<()> {
    signature.check()?;
    // The lock keeps an erasure from passing between the look-up and the entry.
    let key = players::lock(tx, player)?.into_values().next().map(|(key, _)| key);
    let (number, now, body) = (tx.next(AUDIT_COUNTER)?, tx.now(), serde_json::to_string(action)?);
    text_mentions::set(tx, AUDIT, (0, number), signature.reason.as_deref())?;
    tx.execute(
        "INSERT INTO audit_log (number, at, player, actor, reason, body)
         VALUES ($1, $2, $3, $4, $5, $6)",
        params![number, now, key, signature.by, signature.reason, body],
    )
}

/// What admins did to a player other than on the ladders, which export their own acts.
pub(crate) fn export(db: &mut Db, id: &PlayerId) -> Result<Vec<Entry>> {
    let mut entries = entries(db, Some(id), None, usize::MAX)?;
    entries.retain(|entry| matches!(entry.action, Action::Service(_)));
    Ok(entries)
}

/// Leaves, of the entries about a player, only who did what and when.
pub(crate) fn erase(db: &mut Db, key: u64) -> Result<()> {
    let sql = "SELECT number FROM audit_log WHERE player = $1";
    for number in db.all(sql, params![key], |row| row.get::<u64>(0))? {
        text_mentions::set(db, AUDIT, (0, number), [])?;
    }
    db.execute("UPDATE audit_log SET player = NULL, reason = NULL WHERE player = $1", params![key])
}

/// Takes a player out of the reasons of the other entries.
pub(crate) fn erase_from_reasons(db: &mut Db, erasure: &Erasure) -> Result<()> {
    for (_, number) in text_mentions::find(db, AUDIT, erasure.player())? {
        let sql = "SELECT reason FROM audit_log WHERE number = $1 FOR UPDATE";
        let reason = db.one(sql, params![number], |row| row.get::<Option<String>>(0))?;
        let reason = reason.flatten().map(|reason| erasure.of_text(&reason));
        db.execute("UPDATE audit_log SET reason = $2 WHERE number = $1", params![number, reason])?;
        text_mentions::set(db, AUDIT, (0, number), reason.as_deref())?;
    }
    Ok(())
}
