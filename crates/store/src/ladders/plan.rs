//! The work that has been asked of a ladder, and that upkeep has yet to do.

use evenmatch_ladder::{Amendment, Amendments, LadderConfig};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{Name, Time};
use serde::{Deserialize, Serialize};

use super::checkpoint::CopyProgress;
use super::generation::{self, Generation};
use super::replay::JournalReader;
use crate::sql::{Db, params};
use crate::{Result, Tx};

/// What is asked of a ladder and not yet done.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    /// The digest of the settings last seen in the config, and their model. A model that an admin
    /// chose stays until the config's own changes.
    pub(super) adopted: (i64, ModelKind),
    /// Settings that wait for a sweep to end.
    pub(super) pending: Option<LadderConfig>,
    /// The latest change of model, and its position.
    pub(super) rerated: Option<(u64, Amendment)>,
    /// Whether an earlier release amended the past, and no rebuild has taken that in.
    pub(super) amended: bool,
    /// Whether that was before the checkpoint, so that the next rebuild must be a full recount.
    pub(super) needs_recount: bool,
    /// Where an admin last asked for a rebuild. A replay takes the voids, corrections and merges
    /// before it into the results themselves.
    pub(super) recounted: u64,
    /// The same for the standings that are served. It is behind while that rebuild runs.
    pub(super) live_recounted: u64,
    pub(super) running: Option<RunningRebuild>,
    /// Whether another rebuild must follow the one that runs.
    pub(super) again: bool,
    /// While old matches are coming in, their players only look idle. Decay waits until then.
    pub(super) importing_until: Time,
    /// Whether an import brought results from before others, which a rebuild must put in order.
    pub(super) out_of_order: bool,
}

/// A rebuild that is under way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RunningRebuild {
    pub(super) replay: JournalReader,
    pub(super) copying: Option<CopyProgress>,
}

impl Plan {
    pub(super) fn load(db: &mut Db, name: &Name) -> Result<Self> {
        let plan =
            db.one("SELECT plan FROM ladders WHERE name = $1", params![name], |row| row.json(0))?;
        Ok(plan.unwrap_or_default())
    }

    pub(super) fn save(&self, tx: &mut Tx<'_>, name: &Name) -> Result<()> {
        tx.execute(
            "INSERT INTO ladders (name, plan) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET plan = $2",
            params![name, serde_json::to_string(self)?],
        )
    }

    /// Changes a ladder's plan.
    pub(super) fn edit(tx: &mut Tx<'_>, name: &Name, change: impl FnOnce(&mut Self)) -> Result<()> {
        generation::lock(tx, name)?;
        let mut plan = Self::load(tx, name)?;
        change(&mut plan);
        plan.save(tx, name)
    }

    pub(super) fn amendments(&self) -> Amendments {
        let mut amendments = Amendments::default();
        if let Some((position, amendment)) = &self.rerated {
            amendments.add(*position, amendment.clone());
        }
        amendments
    }

    /// The model that the ladder has, or is being rebuilt with.
    pub(super) fn model(&self, live: &Generation) -> ModelKind {
        match (&self.pending, &self.rerated) {
            (Some(pending), _) => pending.model,
            (None, Some((_, Amendment::Rerate { model, .. }))) => *model,
            _ => live.config().model,
        }
    }
}
