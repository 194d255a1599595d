//! Suspensions that have outlived their player's erasure. Each is kept under a keyed digest of the id.

use evenmatch_terms::{Name, PlayerId, Time};
use foldhash::HashMap;

use crate::sql::{Db, Query, Value, params};
use crate::{Result, Tx, tokens};

/// Bars an id from a ladder's queues, until a time or until it is reinstated.
pub(crate) fn keep(
    tx: &mut Tx<'_>,
    ladder: &Name,
    player: &PlayerId,
    until: Option<Time>,
) -> Result<()> {
    let (player, now) = (tokens::player_digest(tx, player)?, tx.confirmed_now());
    tx.execute("DELETE FROM erased_suspensions WHERE until < $1", params![now])?;
    tx.execute(
        "INSERT INTO erased_suspensions (player, ladder, until) VALUES ($1, $2, $3)
         ON CONFLICT (player, ladder) DO UPDATE SET until = excluded.until",
        params![player, ladder, until],
    )
}

/// Lifts one. False if there was none.
pub(crate) fn lift(tx: &mut Tx<'_>, ladder: &Name, player: &PlayerId) -> Result<bool> {
    let Some(player) = tokens::known_digest(tx, player)? else { return Ok(false) };
    let sql = "DELETE FROM erased_suspensions WHERE player = $1 AND ladder = $2";
    Ok(tx.changed(sql, params![player, ladder])? > 0)
}

/// The ladders that bar this id now.
pub(crate) fn ladders_of(db: &mut Db, player: &PlayerId) -> Result<Vec<Name>> {
    let barred = Lookup::begin(db)?.among(db, std::iter::once(player))?;
    Ok(barred.into_iter().map(|(ladder, _)| ladder).collect())
}

/// A look-up that has been begun. While the table is empty, it takes no round trip of its own.
pub(crate) struct Lookup(Query);

impl Lookup {
    pub(crate) fn begin(db: &mut Db) -> Result<Self> {
        let sql = "SELECT body FROM notes
            WHERE name = $1 AND EXISTS (SELECT 1 FROM erased_suspensions)";
        db.ask(sql, params![tokens::DIGEST_KEY]).map(Self)
    }

    /// Each ladder that bars one of these players now, with that player.
    pub(crate) fn among<'a>(
        self,
        db: &mut Db,
        players: impl Iterator<Item = &'a PlayerId>,
    ) -> Result<Vec<(Name, &'a PlayerId)>> {
        let Some(key) = db.single(self.0, |row| row.json::<Vec<u8>>(0))? else {
            return Ok(Vec::new());
        };
        let ids: HashMap<Vec<u8>, &PlayerId> =
            players.map(|id| (tokens::digest(&key, id), id)).collect();
        let query = db.ask_keys(
            "SELECT ladder, player FROM erased_suspensions
             WHERE (until IS NULL OR until > $1) AND player = ANY($2)",
            params![db.now()],
            ids.keys().map(Value::of),
        )?;
        db.collect(query, |row| Ok((row.get(0)?, ids[row.get::<&[u8]>(1)?])))
    }
}
