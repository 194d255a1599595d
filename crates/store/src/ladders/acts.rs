//! The record of what admins did.

use evenmatch_rating::ModelKind;
use evenmatch_terms::{Fault, MatchId, Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generation::Generation;
use super::{FlagStatus, keys};
use crate::sql::{Db, params};
use crate::text_mentions::{self, ACTS};
use crate::{Result, Tx};

/// Who does something to a ladder, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// The name of an API key, or of the command line.
    pub by: String,
    /// Why, in at most 1,000 characters.
    pub reason: Option<String>,
}

/// What an admin did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "snake_case")]
#[non_exhaustive]
pub enum AdminAction {
    /// Confirmed or cleared a flag.
    Review {
        /// The flag's number.
        flag: u64,
        /// The verdict.
        status: FlagStatus,
    },
    /// Suspended a player.
    Suspend {
        /// When that ends, if it does by itself.
        until: Option<Time>,
    },
    /// Lifted a suspension.
    Reinstate {},
    /// Gave or took points.
    Adjust {
        /// The points given.
        points: i32,
    },
    /// Voided one result.
    Void {
        /// The match.
        match_id: MatchId,
    },
    /// Voided a player's results together.
    VoidPlayer {
        /// How many.
        results: usize,
    },
    /// Corrected a result.
    Correct {
        /// The match.
        match_id: MatchId,
    },
    /// Merged another id into the player.
    Merge {},
    /// Started a rebuild.
    Rebuild {
        /// The model that every result was to be rated by.
        model: Option<ModelKind>,
    },
    /// Ended a season.
    EndSeason {
        /// The season.
        season: u32,
    },
}

/// One act of an admin.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "AdminAct")]
#[non_exhaustive]
pub struct ActRecord {
    /// Its position in the journal. Pass the last one as `before` to read on.
    pub number: u64,
    /// When it was done.
    pub at: Time,
    /// Who did it.
    pub by: String,
    /// Why.
    pub reason: Option<String>,
    /// The player that it was done to, unless they have been erased.
    pub player: Option<PlayerId>,
    /// What was done.
    #[serde(flatten)]
    pub action: AdminAction,
}

impl Signature {
    /// The most characters in a reason.
    pub const LONGEST_REASON: usize = 1000;

    /// Who acts, and why.
    pub fn new(by: impl Into<String>, reason: Option<String>) -> Self {
        Self { by: by.into(), reason }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let reason = self.reason.as_deref().unwrap_or_default();
        if reason.chars().count() > Self::LONGEST_REASON || reason.contains('\0') {
            return Err(Fault::at(
                "reason",
                format!("at most {} characters, and no NUL", Self::LONGEST_REASON),
            ));
        }
        Ok(())
    }
}

/// Up to `most` acts on a ladder or on one of its players, newest first, from under `before`.
pub fn acts(
    db: &mut Db,
    ladder: &Name,
    player: Option<&PlayerId>,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<ActRecord>> {
    let generation = Generation::live(db, ladder)?;
    let key = player.map(|id| keys::known(db, id)).transpose()?;
    db.all(
        "SELECT a.position, a.at, a.actor, a.reason, p.id, a.body
         FROM ladder_acts a LEFT JOIN players p ON p.key = a.player
         WHERE a.ladder = $1 AND a.position < $2 AND (a.player = $3 OR $3 IS NULL)
         ORDER BY a.position DESC LIMIT $4",
        params![generation.ladder, before.unwrap_or(u64::MAX), key, most],
        |row| {
            let (number, at, by, reason) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
            Ok(ActRecord { number, at, by, reason, player: row.get(4)?, action: row.json(5)? })
        },
    )
}

/// Records who made the entry at a position, and why.
pub(super) fn record(
    tx: &mut Tx<'_>,
    generation: &Generation,
    position: u64,
    player: Option<u64>,
    action: &AdminAction,
    signature: &Signature,
) -> Result<()> {
    signature.check()?;
    text_mentions::set(tx, ACTS, (generation.ladder, position), signature.reason.as_deref())?;
    let (now, body) = (tx.now(), serde_json::to_string(action)?);
    tx.execute(
        "INSERT INTO ladder_acts (ladder, position, player, at, actor, reason, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
        params![generation.ladder, position, player, now, signature.by, signature.reason, body],
    )
}
