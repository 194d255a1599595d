//! Which ladders there are, and keeping their settings in step with the config.

use evenmatch_ladder::{Act, JournalEntry, Ladder, LadderConfig};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::generation::{self, Generation, LIVE};
use super::plan::Plan;
use super::{RebuildProgress, batch, journal, rebuild};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

const MOST_LADDERS: i64 = 10_000;

/// A ladder at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Ladder")]
#[non_exhaustive]
pub struct LadderSummary {
    /// Its name.
    pub name: Name,
    /// Whether players get a visible rank.
    pub ranked: bool,
    /// The rating model that made the standings.
    pub model: ModelKind,
    /// That model's version.
    pub model_version: u32,
    /// The current season.
    pub season: u32,
    /// When it opened.
    pub opened: Time,
    /// When the schedule ends it.
    pub ends: Option<Time>,
    /// How many entries the journal holds.
    pub entries: u64,
    /// Whether players are still being taken into a new season or new settings. Until that is
    /// done, a leaderboard may lack some of them.
    pub settling: bool,
    /// Whether a rebuild is waiting, for imported results that are older than others or for an
    /// earlier release's corrections.
    pub needs_rebuild: bool,
    /// How far a rebuild has come, while one runs.
    pub rebuild: Option<RebuildProgress>,
}

/// Every ladder's name, in order.
pub fn names(db: &mut Db) -> Result<Vec<Name>> {
    db.all("SELECT name FROM ladders ORDER BY name", params![], |row| row.get(0))
}

/// The settings that a ladder runs with.
pub fn config(db: &mut Db, name: &Name) -> Result<LadderConfig> {
    Ok(Generation::live(db, name)?.config().clone())
}

/// A ladder at a glance.
pub fn summary(db: &mut Db, name: &Name) -> Result<LadderSummary> {
    let generation = Generation::live(db, name)?;
    let plan = Plan::load(db, name)?;
    Ok(LadderSummary {
        name: name.clone(),
        ranked: generation.config().ranked,
        model: generation.config().model,
        model_version: generation.state.model_version(),
        season: generation.state.season(),
        opened: generation.state.opened(),
        ends: generation.state.ends(),
        entries: generation.position,
        settling: generation.sweep.is_some(),
        needs_rebuild: plan.amended || plan.out_of_order,
        rebuild: rebuild::progress(db, &generation)?,
    })
}

/// Opens a ladder with these settings, unless it exists. Says whether it was new.
pub fn create(tx: &mut Tx<'_>, name: &Name, config: &LadderConfig) -> Result<bool> {
    if Generation::find(tx, name, LIVE)?.is_some() {
        return Ok(false);
    }
    if tx.add("ladders", 1)? > MOST_LADDERS {
        return Err(Error::Conflict(format!("a store holds at most {MOST_LADDERS} ladders")));
    }
    let now = tx.now();
    let generation = Generation::insert(tx, name, None, &Ladder::new(config, now))?;
    let first = JournalEntry::new(now, Act::Settings(Box::new(config.clone())));
    let line =
        journal::JournalRow::new(&Generation { position: 0, ..generation.clone() }, &first, None)?;
    journal::write(tx, generation.ladder, &[line])?;
    Plan { adopted: (generation.settings, config.model), ..Plan::default() }
        .save(tx, name)
        .map(|()| true)
}

/// Gives a ladder the settings that the config has for it. They count from now on, but for a new
/// model, with which the whole journal is rated again.
pub fn adopt(tx: &mut Tx<'_>, name: &Name, config: &LadderConfig) -> Result<()> {
    if create(tx, name, config)? {
        return Ok(());
    }
    let (mut generation, mut plan) = (Generation::live(tx, name)?, Plan::load(tx, name)?);
    let digest = generation::keep_settings(tx, config)?;
    if plan.adopted.0 == digest {
        return Ok(());
    }
    let mut wanted = config.clone();
    if plan.adopted.1 == config.model {
        wanted.model = plan.model(&generation);
    }
    (plan.adopted, plan.pending) = ((digest, config.model), Some(wanted));
    plan.save(tx, name)?;
    apply_pending(tx, &mut generation)
}

/// Puts waiting settings in force, unless a sweep runs. A rebuild may then have replaced `generation`.
pub(super) fn apply_pending(tx: &mut Tx<'_>, generation: &mut Generation) -> Result<()> {
    let mut plan = Plan::load(tx, &generation.name)?;
    let Some(wanted) = plan.pending.take().filter(|_| generation.sweep.is_none()) else {
        return Ok(());
    };
    plan.save(tx, &generation.name)?;
    // The old model serves on until the new one's standings are ready.
    let mut meanwhile = wanted.clone();
    meanwhile.model = generation.config().model;
    let rerates = wanted.model != meanwhile.model || wanted.model != plan.model(generation);
    if meanwhile != *generation.config() {
        batch::enact(tx, generation, Act::Settings(Box::new(meanwhile)))?;
    }
    if rerates {
        rebuild::rerate(tx, generation, wanted.model)?;
        rebuild::start_in_full(tx, generation)?;
    }
    Ok(())
}
