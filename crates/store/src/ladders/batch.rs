//! Applying entries to stored standings: load those concerned, apply, write back what moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use evenmatch_engine::Event;
use evenmatch_ladder::{Act, Change, ChangeKind, Entry, Ladder, LadderEvent, News, Report};
use evenmatch_terms::{PlayerId, Time};
use foldhash::HashMap;

use super::fold::{self, Fold, Sweep};
use super::journal::{self, Label};
use super::keys::{self, Keys, alias, key_of};
use super::rows::{self, Replacement, Rows};
use super::{flags, privacy};
use crate::sql::params;
use crate::{Result, Tx, tickets};

/// The standings that one step of a sweep takes: a few milliseconds' work.
const SWEPT_AT_ONCE: usize = 128;

/// Who is told of what entries do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    /// It is happening now: events go out, and flags are raised.
    Live,
    /// It happened long ago: flags are raised, but nobody is rewarded.
    Import,
    /// It has all been told before.
    Rebuild,
}

pub(super) struct Batch<'a> {
    pub(super) fold: &'a mut Fold,
    pub(super) ladder: Ladder,
    voice: Voice,
    players: Vec<u64>,
    /// The players' rows on the current board, as they were loaded.
    stored: Rows,
    trail: Trail,
}

/// What entries leave behind, gathered to be written together.
#[derive(Default)]
struct Trail {
    journal: Vec<journal::Line>,
    /// The player, number, time and text of each change.
    changes: Vec<(u64, u64, Time, String)>,
    news: Vec<(Option<u64>, News)>,
}

impl<'a> Batch<'a> {
    /// Loads the standings of the players whom the coming entries name.
    pub(super) fn open(
        tx: &mut Tx<'_>,
        fold: &'a mut Fold,
        players: impl IntoIterator<Item = u64>,
        voice: Voice,
    ) -> Result<Self> {
        let players: Vec<u64> =
            players.into_iter().collect::<BTreeSet<u64>>().into_iter().collect();
        let stored = rows::load(tx, fold.board(), &players)?;
        let mut loaded = rows::left_behind(tx, fold, &players, &stored)?;
        loaded.extend(stored.clone());
        let (ladder, sweep) = (fold.resume(), fold.sweep);
        let mut batch = Self { fold, ladder, voice, players, stored, trail: Trail::default() };
        for (key, row) in loaded {
            let report = batch.ladder.restore(&alias(key), row);
            if let Some(sweep) = sweep {
                // What a sweep has to tell is news whoever comes across the row first.
                let voice = if voice == Voice::Import { Voice::Live } else { voice };
                batch.trail.add(tx, batch.fold, (sweep.position, sweep.at), report, voice)?;
            }
        }
        Ok(batch)
    }

    /// Adds an entry to the journal, and applies it.
    pub(super) fn append(
        &mut self,
        tx: &mut Tx<'_>,
        entry: &Entry,
        label: Option<Label<'_>>,
    ) -> Result<&[Change]> {
        self.trail.journal.push(journal::Line::new(self.fold, entry, label)?);
        self.apply(tx, entry)
    }

    /// Applies the entry at the fold's position. It must not be ladder-wide.
    pub(super) fn apply(&mut self, tx: &mut Tx<'_>, entry: &Entry) -> Result<&[Change]> {
        if let Act::Erase { player } = &entry.act {
            let erased = key_of(player)?;
            self.trail.changes.retain(|change| change.0 != erased);
            privacy::forget_past(tx, self.fold, erased)?;
        }
        let report = self.ladder.apply(entry);
        self.trail.add(tx, self.fold, (self.fold.position, entry.at), report, self.voice)?;
        self.fold.position += 1;
        Ok(&report.changes)
    }

    /// Writes the standings that moved, their changes, the fold, and the news.
    pub(super) fn close(self, tx: &mut Tx<'_>) -> Result<()> {
        self.close_knowing(tx, &Keys::default())
    }

    /// The same, with no need to look up the ids of these players.
    pub(super) fn close_knowing(self, tx: &mut Tx<'_>, known: &Keys) -> Result<()> {
        let Self { fold, ladder, voice, players, stored, trail } = self;
        let (now, seat_floor) = (tx.now(), fold.rules.seats().map(|(_, floor)| floor));
        let mut moved = Vec::new();
        for player in players {
            let (old, new) = (stored.get(&player), ladder.standing(&alias(player)));
            if old != new {
                moved.push(Replacement { player, old, new });
                fold.wake_by(new.and_then(|row| row.due()));
                let highest = old.and_then(|row| row.total()).max(new.and_then(|row| row.total()));
                fold.wake_by(seat_floor.filter(|floor| highest >= Some(*floor)).map(|_| now));
            }
        }
        rows::replace(tx, fold.board(), &moved)?;
        if voice != Voice::Rebuild {
            tickets::mark_for_rerating(tx, moved.iter().map(|row| row.player))?;
        }
        journal::write(tx, fold.ladder, &trail.journal)?;
        let season = fold.state.season();
        tx.insert_rows(
            "INSERT INTO ladder_changes (generation, player, number, at, season, body)",
            "",
            trail.changes.iter().map(|(player, number, at, body)| {
                *params![fold.generation, *player, *number, *at, season, *body]
            }),
        )?;
        fold.state = Arc::new(ladder.state().clone());
        fold.wake_by(fold.state.cuts_due(fold.config(), now).then_some(now));
        fold.save(tx)?;
        announce(tx, fold, trail.news, known)
    }
}

/// Journals and applies one act of the present moment. Gives the entry's position.
pub(super) fn enact(tx: &mut Tx<'_>, fold: &mut Fold, act: Act) -> Result<u64> {
    enact_at(tx, fold, &Entry::new(tx.now(), act))
}

pub(super) fn enact_at(tx: &mut Tx<'_>, fold: &mut Fold, entry: &Entry) -> Result<u64> {
    let position = fold.position;
    if entry.act.is_ladder_wide() {
        fold.must_be_settled()?;
        journal::write(tx, fold.ladder, &[journal::Line::new(fold, entry, None)?])?;
        apply_to_all(tx, fold, entry, Voice::Live)?;
    } else {
        let mut batch = Batch::open(tx, fold, players_of(entry)?, Voice::Live)?;
        batch.append(tx, entry, None)?;
        batch.close(tx)?;
    }
    Ok(position)
}

pub(super) fn players_of(entry: &Entry) -> Result<Vec<u64>> {
    entry.act.players().into_iter().map(key_of).collect()
}

/// Applies a ladder-wide entry to a fold that has no sweep, and starts the sweep that it needs.
pub(super) fn apply_to_all(
    tx: &mut Tx<'_>,
    fold: &mut Fold,
    entry: &Entry,
    voice: Voice,
) -> Result<()> {
    let (mut ladder, board) = (fold.resume(), fold.board());
    let news = ladder.apply(entry).news.iter().map(|(_, news)| (None, news.clone())).collect();
    if ladder.state().season() != fold.state.season() {
        tx.execute(
            "INSERT INTO ladder_seasons (board, ended, settings, state) VALUES ($1, $2, $3, $4)",
            params![board, entry.at, fold.settings, serde_json::to_string(&fold.state)?],
        )?;
    }
    if ladder.state().turn() != fold.state.turn() {
        fold.sweep = Some(Sweep { position: fold.position, at: entry.at, board, after: 0 });
    }
    if let Act::Settings(config) = &entry.act {
        fold.settings = fold::keep_settings(tx, config)?;
    }
    (fold.rules, fold.state) = (Arc::clone(ladder.rules()), Arc::new(ladder.state().clone()));
    fold.position += 1;
    fold.wake_by(Some(Time::ZERO));
    if voice == Voice::Live {
        tickets::mark_all_for_rerating(tx)?;
        announce(tx, fold, news, &Keys::default())?;
    }
    sweep(tx, fold, voice)
}

/// Takes one step of the fold's sweep, if it has one, and saves the fold.
pub(super) fn sweep(tx: &mut Tx<'_>, fold: &mut Fold, voice: Voice) -> Result<()> {
    if let Some(sweep) = fold.sweep {
        let players: Vec<u64> = tx.all(
            "SELECT player FROM ladder_standings WHERE board = $1 AND player > $2 ORDER BY player LIMIT $3",
            params![sweep.board, sweep.after, SWEPT_AT_ONCE],
            |row| row.get(0),
        )?;
        let last = players.last().copied().filter(|_| players.len() == SWEPT_AT_ONCE);
        Batch::open(tx, fold, players, voice)?.close(tx)?;
        fold.sweep = last.map(|after| Sweep { after, ..sweep });
    }
    fold.save(tx)
}

impl Trail {
    /// Takes the report of the entry at a position and time, and raises its flags.
    fn add(
        &mut self,
        tx: &mut Tx<'_>,
        fold: &Fold,
        (position, at): (u64, Time),
        report: &Report,
        voice: Voice,
    ) -> Result<()> {
        for change in &report.changes {
            let number = 2 * position + u64::from(change.kind != ChangeKind::Decay);
            let player = key_of(&change.id)?;
            self.changes.push((player, number, at, serde_json::to_string(change)?));
            if let Some(flag) = change.rating.flag.as_ref().filter(|_| voice != Voice::Rebuild) {
                flags::raise(tx, fold, player, at, flag)?;
            }
        }
        for (player, news) in report.news.iter().filter(|_| voice == Voice::Live) {
            self.news.push((player.as_ref().map(key_of).transpose()?, news.clone()));
        }
        Ok(())
    }
}

/// Sends news out, but for that of erased players.
pub(super) fn announce(
    tx: &mut Tx<'_>,
    fold: &Fold,
    news: Vec<(Option<u64>, News)>,
    known: &Keys,
) -> Result<()> {
    let mut ids: HashMap<u64, PlayerId> =
        known.iter().map(|(id, key)| (*key, id.clone())).collect();
    let unknown: Vec<u64> =
        news.iter().filter_map(|(key, _)| key.filter(|key| !ids.contains_key(key))).collect();
    ids.extend(keys::ids(tx, &unknown)?);
    for (key, news) in news {
        let player = key.and_then(|key| ids.get(&key).cloned());
        if key.is_none() || player.is_some() {
            tx.emit(Event::Ladder(LadderEvent::new(fold.name.clone(), player, news)))?;
        }
    }
    Ok(())
}
