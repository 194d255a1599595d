//! The ordered lists of a board, which leaderboards are read from.
//!
//! A result moves its players in every list. A write only appends its moves to a log, which upkeep
//! merges into the lists once it is long. A read lays the log over the list, and so always sees the
//! latest scores.
//!
//! A move finds its entry by the old score. So a release that changes what a stored standing scores
//! must list every board again, as the migration to format 2 does.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};
use evenmatch_terms::{Name, Span};
use foldhash::HashMap;

use super::chunks::{Chunks, ListKey, compare};
use crate::Result;
use crate::sql::{Db, Row, params};

/// How soon after a write upkeep looks at the log.
pub(super) const MERGED_AFTER: Span = Span::from_secs(2);
/// The log is merged at either length. Longer writes fewer chunks, and makes each read slower.
const LONG_LOG_ROWS: usize = 300;
const LONG_LOG_MOVES: usize = 12_000;
/// One merge takes up to so many long logs.
const LOGS_AT_ONCE: usize = 8;
const MOVE_BYTES: usize = 24;
const ORDERS: [(Order, &str); 3] =
    [(Order::Rank, "rank"), (Order::Rating, "rating"), (Order::Conservative, "conservative")];

/// A player's sort key in one list, before and after. Without one they are not on it.
#[derive(Clone, Copy)]
struct Move {
    player: u64,
    old: Option<f64>,
    new: Option<f64>,
}

pub(super) const BEFORE_ALL: ListKey = (f64::MIN, 0);

/// One list of one board, as of one moment.
pub(super) struct List<'a> {
    chunks: Chunks,
    order: Order,
    role: Option<&'a Name>,
    moved: HashMap<u64, Option<f64>>,
}

/// The moves that one write makes on one board, by list.
#[derive(Default)]
pub(super) struct ListMoves {
    orders: [Vec<Move>; ORDERS.len()],
    roles: BTreeMap<Name, Vec<Move>>,
}

impl<'a> List<'a> {
    /// [`Order::Points`] is the head of the list by rank, and needs a ladder that has points.
    pub(super) fn open(
        db: &mut Db,
        board: u64,
        order: Order,
        role: Option<&'a Name>,
    ) -> Result<Self> {
        let own = ORDERS.iter().find(|own| own.0 == order).unwrap_or(&ORDERS[0]);
        let name = role.map_or_else(|| own.1.to_owned(), role_list);
        let mut moved = HashMap::default();
        let sql = "SELECT body FROM ladder_moves WHERE board = $1 AND list = $2 ORDER BY number";
        db.each(sql, params![board, name], |row| {
            decode(row).map(|moves| moved.extend(moves.map(|own| (own.player, own.new))))
        })?;
        Ok(Self { chunks: Chunks { board, list: name }, order, role, moved })
    }

    /// The places of those of these players who are listed, in order.
    pub(super) fn places_of(&self, standings: &BTreeMap<u64, Standing>) -> Vec<ListKey> {
        let score = |standing: &Standing| match self.role {
            Some(role) => role_score(standing, role),
            None => standing.score(self.order),
        };
        let mut places: Vec<ListKey> =
            standings.iter().filter_map(|(key, row)| Some((sort_key(score(row)?), *key))).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places
    }

    /// Up to `most` places behind this one, nearest first.
    pub(super) fn after(&self, db: &mut Db, place: ListKey, most: usize) -> Result<Vec<ListKey>> {
        let mut places = self.unmoved(db, Chunks::after, place, most)?;
        places.extend(self.moved().filter(|own| *own > place));
        places.retain(|own| self.order != Order::Points || own.0 <= 0.0);
        places.sort_unstable_by(compare);
        places.truncate(most);
        Ok(places)
    }

    /// Up to `most` places ahead of this one, nearest first.
    pub(super) fn before(&self, db: &mut Db, place: ListKey, most: usize) -> Result<Vec<ListKey>> {
        let mut places = self.unmoved(db, Chunks::before, place, most)?;
        places.extend(self.moved().filter(|own| *own < place));
        places.sort_unstable_by(|a, b| compare(b, a));
        places.truncate(most);
        Ok(places)
    }

    fn moved(&self) -> impl Iterator<Item = ListKey> {
        self.moved.iter().filter_map(|(player, score)| Some(((*score)?, *player)))
    }

    /// The `most` nearest stored places of players who have not moved, and perhaps some more.
    fn unmoved(
        &self,
        db: &mut Db,
        read: fn(&Chunks, &mut Db, ListKey, usize) -> Result<Vec<ListKey>>,
        mut from: ListKey,
        most: usize,
    ) -> Result<Vec<ListKey>> {
        let (mut places, mut limit) = (Vec::new(), most.saturating_add(self.moved.len().min(16)));
        loop {
            let found = read(&self.chunks, db, from, limit)?;
            places.extend(found.iter().filter(|own| !self.moved.contains_key(&own.1)));
            match found.last() {
                Some(last) if found.len() >= limit && places.len() < most => from = *last,
                _ => return Ok(places),
            }
            limit = limit.saturating_mul(4);
        }
    }
}

impl ListMoves {
    /// Notes how a player's scores differ between two rows.
    pub(super) fn add(&mut self, player: u64, old: Option<&Standing>, new: Option<&Standing>) {
        let between = |score: &dyn Fn(&Standing) -> Option<f64>| {
            let [old, new] = [old, new].map(|row| row.and_then(score).map(sort_key));
            (old != new).then_some(Move { player, old, new })
        };
        for ((order, _), moves) in ORDERS.iter().zip(&mut self.orders) {
            moves.extend(between(&|row| row.score(*order)));
        }
        let gone = old.iter().flat_map(|row| row.role_scores());
        let gone = gone.filter(|(role, _)| new.and_then(|row| role_score(row, role)).is_none());
        for (role, _) in gone.chain(new.iter().flat_map(|row| row.role_scores())) {
            if let Some(moved) = between(&|row| role_score(row, role)) {
                self.roles.entry(role.clone()).or_default().push(moved);
            }
        }
    }

    pub(super) fn write(&self, db: &mut Db, board: u64) -> Result<()> {
        let orders = ORDERS.iter().map(|own| own.1.to_owned()).zip(&self.orders);
        let lists = orders.chain(self.roles.iter().map(|(role, moves)| (role_list(role), moves)));
        let lists = lists.filter(|(_, moves)| !moves.is_empty());
        let rows: Vec<_> = lists.map(|(list, moves)| (list, encode(moves))).collect();
        db.execute_rows(
            "INSERT INTO ladder_moves (board, list, body, number) VALUES ($1, $2, $3,
                 1 + COALESCE((SELECT MAX(number) FROM ladder_moves WHERE board = $4), 0))",
            rows.iter().map(|(list, body)| *params![board, *list, *body, board]),
        )
    }
}

/// Merges the oldest moves of a range of boards into their lists, if their log is long. Says
/// whether it may still be.
pub(super) fn merge_moves(db: &mut Db, (first, last): (u64, u64)) -> Result<bool> {
    let mut log: Vec<(u64, u64, String, usize)> = db.all(
        "SELECT board, number, list, length(body) FROM ladder_moves WHERE board BETWEEN $1 AND $2
         ORDER BY board, number, list LIMIT $3",
        params![first, last, LONG_LOG_ROWS * LOGS_AT_ONCE],
        |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?)),
    )?;
    let (rows, mut moves) = (log.len(), 0);
    log.retain(|(.., bytes)| {
        let has_room = moves < LONG_LOG_MOVES * LOGS_AT_ONCE;
        moves += bytes / MOVE_BYTES;
        has_room
    });
    if rows < LONG_LOG_ROWS && moves < LONG_LOG_MOVES {
        return Ok(false);
    }
    let query = db.ask_rows(
        "DELETE FROM ladder_moves WHERE board = $1 AND number = $2 AND list = $3
         RETURNING body, board, list, number",
        log.iter().map(|(board, number, list, _)| *params![*board, *number, *list]),
    )?;
    let mut lists = BTreeMap::<(u64, String), BTreeMap<u64, Vec<Move>>>::new();
    db.visit(query, |row| {
        let list = lists.entry((row.get(1)?, row.get(2)?)).or_default();
        list.insert(row.get(3)?, decode(row)?.collect());
        Ok(())
    })?;
    for ((board, list), in_order) in lists {
        let mut net = HashMap::<u64, Move>::default();
        for moved in in_order.into_values().flatten() {
            net.entry(moved.player).or_insert(moved).new = moved.new;
        }
        let removed = net.values().filter_map(|own| Some((own.old?, own.player))).collect();
        let added = net.values().filter_map(|own| Some((own.new?, own.player))).collect();
        Chunks { board, list }.edit(db, removed, added)?;
    }
    Ok(log.len() < rows || rows == LONG_LOG_ROWS * LOGS_AT_ONCE)
}

/// A score that is not there is written as NaN.
fn encode(moves: &[Move]) -> Vec<u8> {
    let bits = |score: Option<f64>| score.unwrap_or(f64::NAN).to_bits();
    let words = moves.iter().flat_map(|own| [own.player, bits(own.old), bits(own.new)]);
    words.flat_map(u64::to_le_bytes).collect()
}

fn decode(row: Row<'_>) -> Result<impl Iterator<Item = Move>> {
    let score = |bytes| Some(f64::from_le_bytes(bytes)).filter(|score| !score.is_nan());
    let words = row.get::<&[u8]>(0)?.as_chunks::<8>().0;
    Ok(words.as_chunks().0.iter().map(move |&[player, old, new]| Move {
        player: u64::from_le_bytes(player),
        old: score(old),
        new: score(new),
    }))
}

fn role_list(role: &Name) -> String {
    format!("role:{role}")
}

fn role_score(standing: &Standing, role: &Name) -> Option<f64> {
    standing.role_scores().find(|own| own.0 == role).map(|own| own.1)
}

/// What a list or a `by_` column holds for a score.
pub(super) fn sort_key(score: f64) -> f64 {
    0.0 - score
}
