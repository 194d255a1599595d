//! Finding a result in a journal by its match's id.

use evenmatch_engine::erased_match_id;
use evenmatch_terms::MatchId;
use schemars::JsonSchema;
use serde::Deserialize;

use super::generation::Generation;
use super::journal::Label;
use crate::sql::{Db, params};
use crate::{Error, Result};

/// Names a stored result.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResultRef {
    /// The match's id.
    pub id: MatchId,
    /// Needed only if one of our queues and an outside source both used the id: true for ours.
    #[serde(default)]
    pub queued: Option<bool>,
}

impl ResultRef {
    /// The result with this id, from one of our queues or not.
    pub fn new(id: MatchId, queued: Option<bool>) -> Self {
        Self { id, queued }
    }

    /// Its position in the journal.
    pub(super) fn locate(&self, db: &mut Db, generation: &Generation) -> Result<u64> {
        let mut found = Vec::new();
        for queued in [true, false].into_iter().filter(|queued| self.queued != Some(!queued)) {
            found.extend(position_of(db, generation, (&self.id, queued))?);
        }
        match found[..] {
            [position] => Ok(position),
            [] => {
                Err(Error::NotFound(format!("`{}` has no result `{}`", generation.name, self.id)))
            }
            _ => Err(Error::Conflict(format!(
                "a queue's match and an outside one are both `{}`: set `queued` to true or false",
                self.id
            ))),
        }
    }
}

fn position_of(
    db: &mut Db,
    generation: &Generation,
    (id, queued): Label<'_>,
) -> Result<Option<u64>> {
    let sql =
        "SELECT position FROM ladder_journal WHERE ladder = $1 AND match_id = $2 AND queued = $3";
    let mut find =
        |id: &MatchId| db.one(sql, params![generation.ladder, *id, queued], |row| row.get(0));
    match find(id)? {
        None if !queued => find(&erased_match_id(id)),
        found => Ok(found),
    }
}
