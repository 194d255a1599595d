//! What format 2 works out from the JSON of format 1.

use evenmatch_engine::{MatchRecord, MatchStatus, PlayerRecord};
use evenmatch_terms::PlayerId;
use foldhash::HashMap;

use crate::sql::{Db, params};
use crate::{Result, events, mentions};

const EVENTS_AT_ONCE: usize = 2000;

pub(super) fn fill_in(db: &mut Db) -> Result<()> {
    note_live_matches(db)?;
    index_events(db)
}

fn note_live_matches(db: &mut Db) -> Result<()> {
    let mut players = HashMap::<PlayerId, PlayerRecord>::default();
    db.each("SELECT body FROM matches WHERE due IS NOT NULL ORDER BY number", params![], |row| {
        let record: MatchRecord = row.json(0)?;
        for seat in record.people() {
            let player = players.entry(seat.id.clone()).or_default();
            player.enter_match(&record.id);
            player.is_queued |= record.status != MatchStatus::Ready;
        }
        Ok(())
    })?;
    for (id, player) in players {
        let matches = serde_json::to_string(&player.matches)?;
        let sql = "UPDATE players SET matches = $2, unlisted_matches = $3 WHERE id = $1";
        db.execute(sql, params![id, matches, player.unlisted_matches])?;
        if player.is_queued {
            db.execute("UPDATE players SET is_queued = 1 WHERE id = $1", params![id])?;
        }
    }
    Ok(())
}

fn index_events(db: &mut Db) -> Result<()> {
    let mut after = 0;
    loop {
        let page = events::after(db, after, EVENTS_AT_ONCE)?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.position;
        mentions::write(db, page.iter().map(|recorded| (recorded.position, &recorded.event)))?;
    }
}
