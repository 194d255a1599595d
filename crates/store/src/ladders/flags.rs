//! Suspicions that the rating model raised, kept for a person to review.

use evenmatch_rating::Flag;
use evenmatch_terms::{Name, PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generation::Generation;
use super::keys;
use crate::sql::{Db, Row, params};
use crate::{Result, Tx};

/// A suspicion of one account.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FlagRecord {
    /// Names it. Pass the last one as `before` to read on.
    pub number: u64,
    /// The account.
    pub player: PlayerId,
    /// When it was raised.
    pub at: Time,
    /// What a review made of it.
    pub status: FlagStatus,
    /// The suspicion and its evidence.
    #[serde(flatten)]
    pub flag: Flag,
}

/// What a review made of a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlagStatus {
    /// Nobody has looked yet.
    Open,
    /// The suspicion stands. That alone punishes nobody.
    Confirmed,
    /// The account is honest. A suspected smurf goes back to the usual pool.
    Cleared,
}

impl FlagStatus {
    const ALL: [Self; 3] = [Self::Open, Self::Confirmed, Self::Cleared];

    fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Confirmed => "confirmed",
            Self::Cleared => "cleared",
        }
    }
}

/// Up to `most` flags of a ladder, newest first, from under `before`: all, or those of one status
/// or player.
pub fn flags(
    db: &mut Db,
    ladder: &Name,
    (status, player): (Option<FlagStatus>, Option<&PlayerId>),
    before: Option<u64>,
    most: usize,
) -> Result<Vec<FlagRecord>> {
    let generation = Generation::live(db, ladder)?;
    let key = player.map(|id| keys::known(db, id)).transpose()?;
    db.all(
        "SELECT f.number, p.id, f.at, f.status, f.body FROM ladder_flags f JOIN players p ON p.key = f.player
         WHERE f.ladder = $1 AND f.number < $2
           AND (f.status = $3 OR $3 IS NULL) AND (f.player = $4 OR $4 IS NULL)
         ORDER BY f.number DESC LIMIT $5",
        params![generation.ladder, before.unwrap_or(u64::MAX), status.map(FlagStatus::name), key, most],
        read,
    )
}

/// Which flags to list, of all ladders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhichFlags {
    /// Those that nobody has reviewed.
    Open,
    /// Those of any status.
    All,
    /// One player's.
    Of(PlayerId),
}

/// Up to `most` flags of all ladders, newest first, from under `before`, each with its ladder.
pub fn flags_on_any(
    db: &mut Db,
    which: &WhichFlags,
    before: Option<u64>,
    most: usize,
) -> Result<Vec<(Name, FlagRecord)>> {
    let (filter, key) = match which {
        WhichFlags::Open => ("f.status = 'open' AND $3 = 0", 0),
        WhichFlags::All => ("$3 = 0", 0),
        WhichFlags::Of(id) => ("f.player = $3", keys::known(db, id)?),
    };
    // CROSS JOIN has SQLite start from the flags, whose indexes give them in order.
    let sql = format!(
        "SELECT f.number, p.id, f.at, f.status, f.body, g.name
         FROM ladder_flags f CROSS JOIN players p CROSS JOIN ladder_folds g
         WHERE p.key = f.player AND g.ladder = f.ladder AND g.stage = 'live'
           AND f.number < $1 AND {filter} ORDER BY f.number DESC LIMIT $2"
    );
    db.all(&sql, params![before.unwrap_or(u64::MAX), most, key], |row| {
        Ok((row.get(5)?, read(row)?))
    })
}

fn read(row: Row<'_>) -> Result<FlagRecord> {
    let name: &str = row.get(3)?;
    let status = FlagStatus::ALL.into_iter().find(|status| status.name() == name);
    let (number, player, at) = (row.get(0)?, row.get(1)?, row.get(2)?);
    Ok(FlagRecord {
        number,
        player,
        at,
        status: status.unwrap_or(FlagStatus::Open),
        flag: row.json(4)?,
    })
}

/// Keeps a suspicion that did not come from the rating model.
pub(crate) fn raise_flag(tx: &mut Tx<'_>, ladder: &Name, player: u64, flag: &Flag) -> Result<()> {
    let (generation, now) = (Generation::live(tx, ladder)?, tx.now());
    raise(tx, &generation, player, now, flag)
}

pub(super) fn raise(
    tx: &mut Tx<'_>,
    generation: &Generation,
    player: u64,
    at: Time,
    flag: &Flag,
) -> Result<()> {
    let (number, body) = (tx.next("ladder_flags")?, serde_json::to_string(flag)?);
    tx.execute(
        "INSERT INTO ladder_flags (number, ladder, player, at, status, body) VALUES ($1, $2, $3, $4, $5, $6)",
        params![number, generation.ladder, player, at, FlagStatus::Open.name(), body],
    )
}

pub(super) fn set_status(tx: &mut Tx<'_>, number: u64, status: FlagStatus) -> Result<()> {
    let sql = "UPDATE ladder_flags SET status = $2 WHERE number = $1";
    tx.execute(sql, params![number, status.name()])
}
