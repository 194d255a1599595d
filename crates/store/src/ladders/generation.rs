//! One generation of a ladder's standings, and how far through the journal it has come.

use std::cell::RefCell;
use std::sync::Arc;

use evenmatch_ladder::{Ladder, LadderConfig, Rules, State};
use evenmatch_terms::{Name, Time};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::sql::{Db, Lock, params};
use crate::{Error, Result, Tx};

pub(super) const LIVE: &str = "live";
pub(super) const NEXT: &str = "next";
const MOST_RULES_KEPT: usize = 64;

thread_local! {
    static COMPILED: RefCell<HashMap<i64, Arc<Rules>>> = RefCell::default();
}

#[derive(Clone)]
pub(super) struct Generation {
    pub(super) id: u64,
    pub(super) ladder: u64,
    pub(super) name: Name,
    /// Of the next entry. For the live generation, that is the journal's length.
    pub(super) position: u64,
    pub(super) settings: i64,
    pub(super) wake: Option<Time>,
    pub(super) sweep: Option<StandingsSweep>,
    pub(super) rules: Arc<Rules>,
    pub(super) state: Arc<State>,
}

/// The live generations that a transaction has read, by name. Every ticket and result needs one.
type LiveGenerations = HashMap<Name, Generation>;

/// The ladders that a transaction has locked.
#[derive(Default)]
struct Locked(Vec<Name>);

/// A walk through every standing, after an entry that touches them all. A standing that is needed
/// before the walk reaches it catches up on the spot, so nothing waits but the next such entry.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StandingsSweep {
    /// The entry, and its time.
    pub(super) position: u64,
    pub(super) at: Time,
    /// The board that is walked: after a rollover, the ended season's.
    pub(super) board: u64,
    /// The last player done.
    pub(super) after: u64,
}

impl Generation {
    /// The standings that are served. A write locks the ladder by reading this.
    pub(super) fn live(db: &mut Db, name: &Name) -> Result<Self> {
        lock(db, name)?;
        Self::unlocked(db, name)
    }

    /// The same, for one who will not change the ladder.
    pub(super) fn unlocked(db: &mut Db, name: &Name) -> Result<Self> {
        if let Some(generation) = db.memo::<LiveGenerations>().get(name) {
            return Ok(generation.clone());
        }
        let missing = || Error::NotFound(format!("there is no ladder `{name}`"));
        let generation = Self::read(db, name, LIVE)?.ok_or_else(missing)?;
        db.memo::<LiveGenerations>().insert(name.clone(), generation.clone());
        Ok(generation)
    }

    /// A ladder's generation in this stage. A write locks the ladder by reading this.
    pub(super) fn find(db: &mut Db, name: &Name, stage: &str) -> Result<Option<Self>> {
        lock(db, name)?;
        Self::read(db, name, stage)
    }

    pub(super) fn read(db: &mut Db, name: &Name, stage: &str) -> Result<Option<Self>> {
        let found = db.one(
            "SELECT generation, ladder, position, settings, wake, sweep, state
             FROM ladder_folds WHERE name = $1 AND stage = $2",
            params![name, stage],
            |row| {
                Ok((
                    row.get(0)?,
                    row.get(1)?,
                    row.get(2)?,
                    row.get(3)?,
                    row.get(4)?,
                    row.json(5)?,
                    row.json(6)?,
                ))
            },
        )?;
        let Some((id, ladder, position, settings, wake, sweep, state)) = found else {
            return Ok(None);
        };
        let (name, rules) = (name.clone(), rules(db, settings)?);
        Ok(Some(Self { id, ladder, name, position, settings, wake, sweep, rules, state }))
    }

    /// A new generation that has read the journal's first entry. Without `ladder`, a new ladder's.
    pub(super) fn insert(
        tx: &mut Tx<'_>,
        name: &Name,
        ladder: Option<u64>,
        opened: &Ladder,
    ) -> Result<Self> {
        let id = tx.next("ladder_generations")?;
        let generation = Self {
            id,
            ladder: ladder.unwrap_or(id),
            name: name.clone(),
            position: 1,
            settings: keep_settings(tx, opened.rules().config())?,
            wake: Some(Time::ZERO),
            sweep: None,
            rules: Arc::clone(opened.rules()),
            state: Arc::new(opened.state().clone()),
        };
        let stage = if ladder.is_some() { NEXT } else { LIVE };
        tx.execute(
            "INSERT INTO ladder_folds (generation, ladder, name, stage, position, settings, state)
             VALUES ($1, $2, $3, $4, 0, 0, '')",
            params![id, generation.ladder, name, stage],
        )?;
        generation.save(tx).map(|()| generation)
    }

    pub(super) fn save(&self, tx: &mut Tx<'_>) -> Result<()> {
        let read = tx.memo::<LiveGenerations>().get_mut(&self.name);
        if let Some(read) = read.filter(|read| read.id == self.id) {
            read.clone_from(self);
        }
        let sweep = self.sweep.as_ref().map(serde_json::to_string).transpose()?;
        let state = serde_json::to_string(&self.state)?;
        tx.execute(
            "UPDATE ladder_folds SET position = $2, settings = $3, wake = $4, sweep = $5, state = $6
             WHERE generation = $1",
            params![self.id, self.position, self.settings, self.wake, sweep, state],
        )
    }

    /// Makes this generation the one that is served, in place of `live`.
    pub(super) fn take_over(&self, tx: &mut Tx<'_>, live: &Self) -> Result<()> {
        tx.memo::<LiveGenerations>().remove(&self.name);
        crate::tickets::mark_all_for_rerating(tx)?;
        let sql = "UPDATE ladder_folds SET stage = $2, wake = $3 WHERE generation = $1";
        tx.execute(sql, params![live.id, "old", Time::ZERO])?;
        tx.execute(sql, params![self.id, LIVE, Time::ZERO])
    }

    pub(super) fn config(&self) -> &LadderConfig {
        self.rules.config()
    }

    /// The board of the current season.
    pub(super) fn board(&self) -> u64 {
        self.board_of(self.state.season())
    }

    pub(super) fn board_of(&self, season: u32) -> u64 {
        board(self.id, season)
    }

    /// An in-memory ladder at this point of the journal, with no players in it.
    pub(super) fn resume(&self) -> Ladder {
        Ladder::resume(Arc::clone(&self.rules), State::clone(&self.state))
    }

    /// Asks for upkeep no later than this.
    pub(super) fn wake_by(&mut self, due: Option<Time>) {
        self.wake = self.wake.into_iter().chain(due).min();
    }

    /// Refuses what must wait for the sweep.
    pub(super) fn must_be_settled(&self) -> Result<()> {
        let cause = || {
            format!("`{}` is still taking its players into a new season or new settings", self.name)
        };
        self.sweep.map_or(Ok(()), |_| Err(Error::Conflict(cause())))
    }
}

/// In a write, makes every other write to this ladder wait for the commit.
pub(super) fn lock(db: &mut Db, name: &Name) -> Result<()> {
    if db.is_writing() && !db.memo::<Locked>().0.contains(name) {
        db.lock(&format!("ladder {name}"), Lock::Exclusive)?;
        db.memo::<Locked>().0.push(name.clone());
        db.memo::<LiveGenerations>().remove(name);
    }
    Ok(())
}

pub(super) fn board(generation: u64, season: u32) -> u64 {
    generation << 32 | u64::from(season)
}

/// The first and the last board that a generation can have.
pub(super) fn boards(generation: u64) -> (u64, u64) {
    (board(generation, 0), board(generation, u32::MAX))
}

/// Stores settings, and gives the digest that finds them.
pub(super) fn keep_settings(tx: &mut Tx<'_>, config: &LadderConfig) -> Result<i64> {
    let body = serde_json::to_string(config)?;
    let digest = Sha256::digest(&body).iter().take(8).fold(0, |n, byte| n << 8 | i64::from(*byte));
    let sql = "INSERT INTO ladder_settings (digest, body) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    tx.execute(sql, params![digest, body]).map(|()| digest)
}

pub(super) fn rules(db: &mut Db, digest: i64) -> Result<Arc<Rules>> {
    if let Some(rules) = COMPILED.with_borrow(|compiled| compiled.get(&digest).cloned()) {
        return Ok(rules);
    }
    let sql = "SELECT body FROM ladder_settings WHERE digest = $1";
    let config = db.one(sql, params![digest], |row| row.json(0))?;
    let config = config.ok_or_else(|| Error::Broken("a ladder's settings are missing".into()))?;
    let rules = Arc::new(Rules::new(&config));
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() == MOST_RULES_KEPT {
            compiled.clear();
        }
        compiled.insert(digest, Arc::clone(&rules));
    });
    Ok(rules)
}
