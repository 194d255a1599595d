//! Indexes the free text that format 1 holds outside its events.

use crate::sql::{Db, params};
use crate::text_mentions::{self, ACTS};
use crate::{Result, board};

pub(super) fn index_texts(db: &mut Db) -> Result<()> {
    let reasons: Vec<(u64, u64, String)> = db.all(
        "SELECT ladder, position, reason FROM ladder_acts WHERE reason IS NOT NULL",
        params![],
        |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
    )?;
    for (ladder, position, reason) in reasons {
        text_mentions::set(db, ACTS, (ladder, position), [reason.as_str()])?;
    }
    board::index_texts(db)
}
