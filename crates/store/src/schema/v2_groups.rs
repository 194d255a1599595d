//! Format 1 kept each group of custom games as a ladder. This makes a group of each such ladder.
//! It reads the ladders' tables as format 1 has them, so it runs before they change.

use std::collections::BTreeMap;

use evenmatch_ladder::{GroupAction, GroupGame, GroupRatings, GroupRecord, Imported};
use evenmatch_terms::{MatchId, MatchResult, Name, PlayerId, Points, Time};
use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::sql::{Db, params};

/// A generation's boards are numbered from the generation times this.
const BOARDS: u64 = 1 << 32;

struct OldLadder {
    number: u64,
    generation: u64,
    name: Name,
}

#[derive(Deserialize)]
struct OldEntry {
    at: Time,
    act: Value,
}

pub(super) fn move_groups(db: &mut Db) -> Result<()> {
    let sql = "SELECT ladder, generation, name FROM ladder_folds WHERE stage = 'live' ORDER BY 1";
    let ladders = db.all(sql, params![], |row| {
        Ok(OldLadder { number: row.get(0)?, generation: row.get(1)?, name: row.get(2)? })
    })?;
    let mut groups = 0_u64;
    for ladder in ladders {
        if !was_opened_by_a_group(db, &ladder)? {
            continue;
        }
        groups += 1;
        let records = records(db, &ladder)?;
        let sql = "INSERT INTO custom_groups (number, name, records) VALUES ($1, $2, $3)";
        db.execute(sql, params![groups, ladder.name, records.len()])?;
        for (number, record) in (1_u64..).zip(&records) {
            crate::custom_games::groups::insert(db, groups, number, record)?;
        }
        if !is_also_the_games(db, &ladder)? {
            remove(db, &ladder)?;
        }
    }
    let sql = "INSERT INTO counters (name, value) VALUES ($1, $2)";
    let mut counters = ["custom groups", "custom groups made"].into_iter().filter(|_| groups > 0);
    counters.try_for_each(|name| db.execute(sql, params![name, groups]))
}

/// Only a custom game opened a ladder, imported ratings and reported a result at one instant.
fn was_opened_by_a_group(db: &mut Db, ladder: &OldLadder) -> Result<bool> {
    let sql = "SELECT body FROM ladder_journal WHERE ladder = $1 AND position <= 1001
               ORDER BY position";
    let entries: Vec<OldEntry> = db.all(sql, params![ladder.number], |row| row.json(0))?;
    let opened = entries.first().map(|first| first.at);
    let at_once = || entries.iter().take_while(|entry| Some(entry.at) == opened);
    let has = |act: &str| at_once().any(|entry| entry.act.get(act).is_some());
    Ok(has("import") && has("result"))
}

/// Whether a queue has used the ladder since, or the config in force may name it.
fn is_also_the_games(db: &mut Db, ladder: &OldLadder) -> Result<bool> {
    let sql = "SELECT position FROM ladder_journal WHERE ladder = $1 AND queued = 1 LIMIT 1";
    let queued: Option<u64> = db.one(sql, params![ladder.number], |row| row.get(0))?;
    let sql = "SELECT source FROM configs ORDER BY version DESC LIMIT 1";
    let config: Option<String> = db.one(sql, params![], |row| row.get(0))?;
    Ok(queued.is_some() || config.is_some_and(|source| source.contains(ladder.name.as_str())))
}

/// The games that were not voided, under their players' names.
fn records(db: &mut Db, ladder: &OldLadder) -> Result<Vec<GroupRecord>> {
    let (mut typed, mut games) = (BTreeMap::<PlayerId, Imported>::new(), Vec::new());
    let sql = "SELECT match_id, amended, body FROM ladder_journal WHERE ladder = $1 AND queued = 0
               ORDER BY position";
    db.each(sql, params![ladder.number], |row| {
        let entry: OldEntry = row.json(2)?;
        if let Some(imported) = entry.act.get("import") {
            let imported = Imported::deserialize(imported)?;
            typed.insert(imported.player.clone(), imported);
        } else if let Some(id) = row.get::<Option<MatchId>>(0)? {
            let result: Option<MatchResult> = match row.get::<Option<&str>>(1)? {
                Some(amended) => serde_json::from_str(amended)?,
                None => Deserialize::deserialize(&entry.act["result"]["result"])?,
            };
            games.extend(result.map(|result| (id, entry.at, result)));
        }
        Ok(())
    })?;

    let (mut records, mut names) = (Vec::new(), BTreeMap::new());
    for (id, at, mut result) in games {
        let mut starts = Vec::new();
        for seat in result.teams.iter_mut().flat_map(|team| &mut team.players) {
            let start = typed.get(&seat.id).cloned();
            if let Ok(key) = seat.id.parse::<u64>() {
                if let std::collections::btree_map::Entry::Vacant(name) = names.entry(key) {
                    let sql = "SELECT id FROM players WHERE key = $1";
                    let known = db.one(sql, params![key], |row| row.get(0))?;
                    name.insert(known.unwrap_or_else(|| PlayerId::numbered("erased-", key)));
                }
                seat.id.clone_from(&names[&key]);
            }
            let named =
                |it: Imported| Imported::new(seat.id.clone(), it.rating, it.deviation, None);
            starts.extend(start.map(named));
        }
        let game =
            GroupGame { result, typed: starts, marks_out_of: None, corrections: BTreeMap::new() };
        records.push(GroupRecord { id, at, action: GroupAction::Game(game) });
    }
    keep_ratings(&mut records, stored_ratings(db, ladder, &names)?);
    Ok(records)
}

/// Each player's rating in the last season that has them.
fn stored_ratings(
    db: &mut Db,
    ladder: &OldLadder,
    names: &BTreeMap<u64, PlayerId>,
) -> Result<BTreeMap<PlayerId, Points>> {
    let sql = "SELECT player, body FROM ladder_standings WHERE board >= $1 AND board < $2
               ORDER BY board";
    let (first, mut ratings) = (ladder.generation * BOARDS, BTreeMap::new());
    db.each(sql, params![first, first + BOARDS], |row| {
        let rating = row.json::<Value>(1)?["skill"]["rating"].as_f64();
        ratings.extend(names.get(&row.get::<u64>(0)?).cloned().zip(rating));
        Ok(())
    })?;
    Ok(ratings)
}

/// Today's model rates the games a little differently, so each player's last game makes up for it.
fn keep_ratings(records: &mut [GroupRecord], mut stored: BTreeMap<PlayerId, Points>) {
    let rated = GroupRatings::after(records).members;
    for record in records.iter_mut().rev() {
        let GroupAction::Game(game) = &mut record.action else { continue };
        for seat in game.result.players() {
            if let Some((rating, now)) = stored.remove(&seat.id).zip(rated.get(&seat.id)) {
                game.corrections.insert(seat.id.clone(), rating - now.skill.rating());
            }
        }
    }
}

fn remove(db: &mut Db, ladder: &OldLadder) -> Result<()> {
    let sql = "SELECT generation FROM ladder_folds WHERE ladder = $1";
    for generation in db.all(sql, params![ladder.number], |row| row.get::<u64>(0))? {
        for table in ["ladder_seasons", "ladder_standings", "ladder_roles", "ladder_counts"] {
            let sql = format!("DELETE FROM {table} WHERE board >= $1 AND board < $2");
            db.execute(&sql, params![generation * BOARDS, (generation + 1) * BOARDS])?;
        }
        db.execute("DELETE FROM ladder_changes WHERE generation = $1", params![generation])?;
    }
    for table in ["ladder_journal", "ladder_folds", "ladder_unrated", "ladder_flags", "ladder_acts"]
    {
        db.execute(&format!("DELETE FROM {table} WHERE ladder = $1"), params![ladder.number])?;
    }
    db.execute("DELETE FROM ladders WHERE name = $1", params![ladder.name])?;
    db.execute("UPDATE counters SET value = value - 1 WHERE name = 'ladders'", params![])
}
