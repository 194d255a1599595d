//! Applying entries to stored standings: load those concerned, apply, write back what moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use evenmatch_engine::Event;
use evenmatch_ladder::{
    Act, Announcement, Applied, Change, ChangeKind, JournalEntry, Ladder, LadderEvent,
};
use evenmatch_terms::{PlayerId, Time};
use foldhash::HashMap;

use super::generation::{self, Generation, StandingsSweep};
use super::journal::{self, Label};
use super::keys::{self, Keys, alias, key_of};
use super::levels::Levels;
use super::rows::{self, Replacement, Standings};
use super::{flags, list};
use crate::sql::params;
use crate::{Result, Tx, tickets};

/// The standings that one step of a sweep takes: a few milliseconds' work.
const SWEPT_AT_ONCE: usize = 128;

/// Which side effects applying an entry has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ApplyMode {
    /// It is happening now: events go out, and flags are raised.
    Live,
    /// It happened long ago: flags are raised, but nobody is rewarded.
    Import,
    /// It is being replayed: no events and no flags.
    Rebuild,
}

pub(super) struct LadderBatch<'a> {
    pub(super) generation: &'a mut Generation,
    pub(super) ladder: Ladder,
    mode: ApplyMode,
    pub(super) players: Vec<u64>,
    /// The players' rows on the current board, as they were loaded.
    stored: Standings,
    effects: Effects,
}

/// What entries leave behind, gathered to be written together.
#[derive(Default)]
struct Effects {
    journal: Vec<journal::JournalRow>,
    /// The player, number, time and text of each change.
    changes: Vec<(u64, u64, Time, String)>,
    news: Vec<(Option<u64>, Announcement)>,
}

impl<'a> LadderBatch<'a> {
    /// Loads the standings of the players whom the coming entries name.
    pub(super) fn open(
        tx: &mut Tx<'_>,
        generation: &'a mut Generation,
        players: impl IntoIterator<Item = u64>,
        mode: ApplyMode,
    ) -> Result<Self> {
        let players: Vec<u64> =
            players.into_iter().collect::<BTreeSet<u64>>().into_iter().collect();
        let stored = rows::load(tx, generation.board(), &players)?;
        let mut loaded = rows::left_behind(tx, generation, &players, &stored)?;
        loaded.extend(stored.clone());
        let (ladder, sweep) = (generation.resume(), generation.sweep);
        let mut batch =
            Self { generation, ladder, mode, players, stored, effects: Effects::default() };
        for (key, row) in loaded {
            let report = batch.ladder.restore(&alias(key), row);
            if let Some(sweep) = sweep {
                // The batch that first loads a row during a sweep emits the sweep's events for it.
                let mode = if mode == ApplyMode::Import { ApplyMode::Live } else { mode };
                batch.effects.add(
                    tx,
                    batch.generation,
                    (sweep.position, sweep.at),
                    report,
                    mode,
                )?;
            }
        }
        Ok(batch)
    }

    /// Whether this player has a rating on the ladder.
    pub(super) fn is_rated(&self, alias: &PlayerId) -> bool {
        self.ladder.standing(alias).is_some_and(|row| row.is_rated())
    }

    /// Adds an entry to the journal, and applies it.
    pub(super) fn append(
        &mut self,
        tx: &mut Tx<'_>,
        entry: &JournalEntry,
        label: Option<Label<'_>>,
    ) -> Result<&[Change]> {
        self.effects.journal.push(journal::JournalRow::new(self.generation, entry, label)?);
        self.apply(tx, entry)
    }

    /// Applies the entry at the generation's position. It must not be ladder-wide.
    pub(super) fn apply(&mut self, tx: &mut Tx<'_>, entry: &JournalEntry) -> Result<&[Change]> {
        if let Act::Erase { player } = &entry.act {
            let erased = key_of(player)?;
            self.effects.changes.retain(|change| change.0 != erased);
            forget_past(tx, self.generation, erased)?;
        }
        let report = self.ladder.apply(entry);
        self.effects.add(
            tx,
            self.generation,
            (self.generation.position, entry.at),
            report,
            self.mode,
        )?;
        self.generation.position += 1;
        Ok(&report.changes)
    }

    /// Writes the standings that moved, their changes, the generation, and the news.
    pub(super) fn close(self, tx: &mut Tx<'_>) -> Result<()> {
        self.close_knowing(tx, &Keys::default())
    }

    /// The same, with no need to look up the ids of these players.
    pub(super) fn close_knowing(self, tx: &mut Tx<'_>, known: &Keys) -> Result<()> {
        let Self { generation, ladder, mode, players, stored, effects } = self;
        let (now, seat_floor) = (tx.now(), generation.rules.seats().map(|(_, floor)| floor));
        let mut moved = Vec::new();
        for player in players {
            let (old, new) = (stored.get(&player), ladder.standing(&alias(player)));
            if old != new {
                moved.push(Replacement { player, old, new });
                generation.wake_by(new.and_then(|row| row.due()));
                let highest = old.and_then(|row| row.total()).max(new.and_then(|row| row.total()));
                generation.wake_by(seat_floor.filter(|floor| highest >= Some(*floor)).map(|_| now));
            }
        }
        generation.wake_by((!moved.is_empty()).then_some(now + list::MERGED_AFTER));
        rows::replace(tx, generation.board(), &moved)?;
        if mode != ApplyMode::Rebuild {
            tickets::mark_for_rerating(tx, moved.iter().map(|row| row.player))?;
        }
        journal::write(tx, generation.ladder, &effects.journal)?;
        let season = generation.state.season();
        tx.insert_rows(
            "INSERT INTO ladder_changes (generation, player, number, at, season, body)",
            // A sweep that a checkpoint caught halfway comes to rows that were copied already.
            "ON CONFLICT DO NOTHING",
            effects.changes.iter().map(|(player, number, at, body)| {
                *params![generation.id, *player, *number, *at, season, *body]
            }),
        )?;
        generation.state = Arc::new(ladder.state().clone());
        generation.wake_by(generation.state.cuts_due(generation.config(), now).then_some(now));
        generation.save(tx)?;
        announce(tx, generation, effects.news, known)
    }
}

/// Journals and applies one act of the present moment. Gives the entry's position.
pub(super) fn enact(tx: &mut Tx<'_>, generation: &mut Generation, act: Act) -> Result<u64> {
    enact_at(tx, generation, &JournalEntry::new(tx.now(), act))
}

pub(super) fn enact_at(
    tx: &mut Tx<'_>,
    generation: &mut Generation,
    entry: &JournalEntry,
) -> Result<u64> {
    let position = generation.position;
    if entry.act.is_ladder_wide() {
        generation.must_be_settled()?;
        journal::write(
            tx,
            generation.ladder,
            &[journal::JournalRow::new(generation, entry, None)?],
        )?;
        apply_to_all(tx, generation, entry, ApplyMode::Live)?;
    } else {
        let mut batch = LadderBatch::open(tx, generation, keys::in_entry(entry)?, ApplyMode::Live)?;
        batch.append(tx, entry, None)?;
        batch.close(tx)?;
    }
    Ok(position)
}

/// Applies a ladder-wide entry to a generation that has no sweep, and starts the sweep that it needs.
pub(super) fn apply_to_all(
    tx: &mut Tx<'_>,
    generation: &mut Generation,
    entry: &JournalEntry,
    mode: ApplyMode,
) -> Result<()> {
    let (mut ladder, board) = (generation.resume(), generation.board());
    let news = ladder.apply(entry).news.iter().map(|(_, news)| (None, news.clone())).collect();
    if ladder.state().season() != generation.state.season() {
        tx.execute(
            "INSERT INTO ladder_seasons (board, ended, settings, state) VALUES ($1, $2, $3, $4)",
            params![
                board,
                entry.at,
                generation.settings,
                serde_json::to_string(&generation.state)?
            ],
        )?;
    }
    if ladder.state().turn() != generation.state.turn() {
        generation.sweep =
            Some(StandingsSweep { position: generation.position, at: entry.at, board, after: 0 });
    }
    if let Act::Settings(config) = &entry.act {
        generation.settings = generation::keep_settings(tx, config)?;
    }
    (generation.rules, generation.state) =
        (Arc::clone(ladder.rules()), Arc::new(ladder.state().clone()));
    generation.position += 1;
    generation.wake_by(Some(Time::ZERO));
    if mode == ApplyMode::Live {
        tickets::mark_all_for_rerating(tx)?;
        announce(tx, generation, news, &Keys::default())?;
    }
    sweep(tx, generation, mode)
}

/// Takes one step of the generation's sweep, if it has one, and saves the generation.
pub(super) fn sweep(tx: &mut Tx<'_>, generation: &mut Generation, mode: ApplyMode) -> Result<()> {
    if let Some(sweep) = generation.sweep {
        let players: Vec<u64> = tx.all(
            "SELECT player FROM ladder_standings WHERE board = $1 AND player > $2 ORDER BY player LIMIT $3",
            params![sweep.board, sweep.after, SWEPT_AT_ONCE],
            |row| row.get(0),
        )?;
        let last = players.last().copied().filter(|_| players.len() == SWEPT_AT_ONCE);
        LadderBatch::open(tx, generation, players, mode)?.close(tx)?;
        generation.sweep = last.map(|after| StandingsSweep { after, ..sweep });
    }
    generation.save(tx)
}

impl Effects {
    /// Takes the report of the entry at a position and time, and raises its flags.
    fn add(
        &mut self,
        tx: &mut Tx<'_>,
        generation: &Generation,
        (position, at): (u64, Time),
        report: &Applied,
        mode: ApplyMode,
    ) -> Result<()> {
        for change in &report.changes {
            let number = 2 * position + u64::from(change.kind != ChangeKind::Decay);
            let player = key_of(&change.id)?;
            self.changes.push((player, number, at, serde_json::to_string(change)?));
            if let Some(flag) = change.rating.flag.as_ref().filter(|_| mode != ApplyMode::Rebuild) {
                flags::raise(tx, generation, player, at, flag)?;
            }
        }
        for (player, news) in report.news.iter().filter(|_| mode == ApplyMode::Live) {
            self.news.push((player.as_ref().map(key_of).transpose()?, news.clone()));
        }
        Ok(())
    }
}

/// Sends news out, but for that of erased players.
pub(super) fn announce(
    tx: &mut Tx<'_>,
    generation: &Generation,
    mut news: Vec<(Option<u64>, Announcement)>,
    known: &Keys,
) -> Result<()> {
    if news.iter().any(|(_, news)| matches!(news, Announcement::SeasonEnded { .. })) {
        let ended = Levels::load(tx, generation.board_of(generation.state.season() - 1))?;
        for (_, news) in &mut news {
            if let Announcement::SeasonEnded { rank, position, .. } = news {
                *position = Some(ended.above(rank.total) + 1);
            }
        }
    }
    let mut ids: HashMap<u64, PlayerId> =
        known.iter().map(|(id, key)| (*key, id.clone())).collect();
    let unknown: Vec<u64> =
        news.iter().filter_map(|(key, _)| key.filter(|key| !ids.contains_key(key))).collect();
    ids.extend(keys::ids(tx, &unknown)?);
    for (key, news) in news {
        let player = key.and_then(|key| ids.get(&key).cloned());
        if key.is_none() || player.is_some() {
            tx.emit(Event::Ladder(LadderEvent::new(generation.name.clone(), player, news)))?;
        }
    }
    Ok(())
}

/// Deletes a player's history, and their rows in ended seasons.
fn forget_past(tx: &mut Tx<'_>, generation: &Generation, key: u64) -> Result<()> {
    for board in (1..generation.state.season()).map(|season| generation.board_of(season)) {
        let stored = rows::load(tx, board, &[key])?;
        rows::replace(tx, board, &[Replacement { player: key, old: stored.get(&key), new: None }])?;
    }
    let sql = "DELETE FROM ladder_changes WHERE generation = $1 AND player = $2";
    tx.execute(sql, params![generation.id, key])
}

/// Moves a player's history to another, and their rows of ended seasons in which `into` has none.
pub(super) fn move_past(
    tx: &mut Tx<'_>,
    generation: &Generation,
    from: u64,
    into: u64,
) -> Result<()> {
    tx.execute(
        "UPDATE ladder_changes SET player = $3 WHERE generation = $1 AND player = $2 AND number NOT IN (
             SELECT number FROM ladder_changes WHERE generation = $1 AND player = $3)",
        params![generation.id, from, into],
    )?;
    for board in (1..generation.state.season()).map(|season| generation.board_of(season)) {
        let stored = rows::load(tx, board, &[from, into])?;
        if let Some(row) = stored.get(&from).filter(|_| !stored.contains_key(&into)) {
            let gone = Replacement { player: from, old: Some(row), new: None };
            rows::replace(
                tx,
                board,
                &[gone, Replacement { player: into, old: None, new: Some(row) }],
            )?;
        }
    }
    Ok(())
}
