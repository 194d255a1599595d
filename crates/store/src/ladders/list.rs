//! The ordered lists of a board, which leaderboards are read from.
//!
//! A result moves its players in every list, and each move would dirty two pages of an index. So a
//! write only appends its moves to a log, which upkeep merges into the lists many at a time. A
//! read lays the log over the list, and so always sees the latest scores.

use std::collections::BTreeMap;

use evenmatch_ladder::{Order, Standing};
use evenmatch_terms::{Name, Span};
use foldhash::HashMap;

use crate::sql::{Db, params};
use crate::{Result, Tx};

/// How long moves gather. Longer writes fewer pages, and leaves more for each read to go through.
pub(super) const MERGED_AFTER: Span = Span::from_secs(2);
const LOG_ROWS_AT_ONCE: usize = 768;
const MOVES_AT_ONCE: usize = 30_000;
const ORDERS: [(Order, &str); 3] =
    [(Order::Rank, "rank"), (Order::Rating, "rating"), (Order::Conservative, "conservative")];

/// A sort key, and the player who has it. The lower is ahead.
pub(super) type ListKey = (f64, u64);
/// A player's new sort key in one list. `None` takes them off it.
type Move = (u64, Option<f64>);

pub(super) const BEFORE_ALL: ListKey = (f64::MIN, 0);

/// One list of one board, as of one moment.
pub(super) struct List<'a> {
    board: u64,
    order: Order,
    role: Option<&'a Name>,
    name: String,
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
            row.json(0).map(|own: Vec<Move>| moved.extend(own))
        })?;
        Ok(Self { board, order, role, name, moved })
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
        let sql = "SELECT score, player FROM ladder_lists
             WHERE board = $1 AND list = $2 AND (score, player) > ($3, $4)
             ORDER BY score, player LIMIT $5";
        let mut places = self.unmoved(db, sql, place, most)?;
        places.extend(self.moved().filter(|own| *own > place));
        places.retain(|own| self.order != Order::Points || own.0 <= 0.0);
        places.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        places.truncate(most);
        Ok(places)
    }

    /// Up to `most` places ahead of this one, nearest first.
    pub(super) fn before(&self, db: &mut Db, place: ListKey, most: usize) -> Result<Vec<ListKey>> {
        let sql = "SELECT score, player FROM ladder_lists
             WHERE board = $1 AND list = $2 AND (score, player) < ($3, $4)
             ORDER BY score DESC, player DESC LIMIT $5";
        let mut places = self.unmoved(db, sql, place, most)?;
        places.extend(self.moved().filter(|own| *own < place));
        places.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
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
        sql: &str,
        mut from: ListKey,
        most: usize,
    ) -> Result<Vec<ListKey>> {
        let (mut places, mut limit) = (Vec::new(), most.saturating_add(self.moved.len().min(16)));
        loop {
            let params = params![self.board, self.name, from.0, from.1, limit];
            let found: Vec<ListKey> = db.all(sql, params, |row| Ok((row.get(0)?, row.get(1)?)))?;
            places.extend(found.iter().filter(|own| !self.moved.contains_key(&own.1)));
            match found.last() {
                Some(last) if found.len() == limit && places.len() < most => from = *last,
                _ => return Ok(places),
            }
            limit = limit.saturating_mul(4);
        }
    }
}

impl ListMoves {
    /// Notes how a player's scores differ between two rows.
    pub(super) fn add(&mut self, player: u64, old: Option<&Standing>, new: Option<&Standing>) {
        for ((order, _), moves) in ORDERS.iter().zip(&mut self.orders) {
            let [old, new] = [old, new].map(|row| row.and_then(|row| row.score(*order)));
            if old != new {
                moves.push((player, new.map(sort_key)));
            }
        }
        let gone = old.iter().flat_map(|row| row.role_scores());
        let gone = gone.filter(|(role, _)| new.and_then(|row| role_score(row, role)).is_none());
        let kept = new.iter().flat_map(|row| row.role_scores());
        let kept = kept.map(|(role, score)| (role, Some(sort_key(score))));
        for (role, score) in gone.map(|(role, _)| (role, None)).chain(kept) {
            self.roles.entry(role.clone()).or_default().push((player, score));
        }
    }

    pub(super) fn write(&self, tx: &mut Tx<'_>, board: u64) -> Result<()> {
        let orders = ORDERS.iter().map(|own| own.1.to_owned()).zip(&self.orders);
        let lists = orders.chain(self.roles.iter().map(|(role, moves)| (role_list(role), moves)));
        let mut rows = Vec::new();
        for (list, moves) in lists.filter(|(_, moves)| !moves.is_empty()) {
            rows.push((list, serde_json::to_string(moves)?));
        }
        tx.execute_rows(
            "INSERT INTO ladder_moves (board, list, body, number) VALUES ($1, $2, $3,
                 1 + COALESCE((SELECT MAX(number) FROM ladder_moves WHERE board = $4), 0))",
            rows.iter().map(|(list, body)| *params![board, *list, *body, board]),
        )
    }
}

/// Merges the oldest moves of a range of boards into their lists, and says whether more may wait.
pub(super) fn merge_moves(tx: &mut Tx<'_>, (first, last): (u64, u64)) -> Result<bool> {
    let mut lists: BTreeMap<(u64, String), BTreeMap<u64, Option<f64>>> = BTreeMap::new();
    let (mut logged, mut taken) = (Vec::<(u64, u64, String)>::new(), 0);
    tx.each(
        "SELECT board, number, list, body FROM ladder_moves WHERE board BETWEEN $1 AND $2
         ORDER BY board, number, list LIMIT $3",
        params![first, last, LOG_ROWS_AT_ONCE],
        |row| {
            if taken < MOVES_AT_ONCE {
                let moves: Vec<Move> = row.json(3)?;
                taken += moves.len();
                lists.entry((row.get(0)?, row.get(2)?)).or_default().extend(moves);
                logged.push((row.get(0)?, row.get(1)?, row.get(2)?));
            }
            Ok(())
        },
    )?;
    let moves = || lists.iter().flat_map(|(list, moves)| moves.iter().map(move |own| (list, own)));
    tx.execute_rows(
        "INSERT INTO ladder_lists (board, list, player, score) VALUES ($1, $2, $3, $4)
         ON CONFLICT (board, list, player) DO UPDATE SET score = excluded.score",
        moves()
            .filter(|(_, (_, score))| score.is_some())
            .map(|((board, list), (player, score))| *params![*board, *list, *player, *score]),
    )?;
    tx.execute_rows(
        "DELETE FROM ladder_lists WHERE board = $1 AND list = $2 AND player = $3",
        moves()
            .filter(|(_, (_, score))| score.is_none())
            .map(|((board, list), (player, _))| *params![*board, *list, *player]),
    )?;
    tx.execute_rows(
        "DELETE FROM ladder_moves WHERE board = $1 AND number = $2 AND list = $3",
        logged.iter().map(|(board, number, list)| *params![*board, *number, *list]),
    )?;
    Ok(logged.len() == LOG_ROWS_AT_ONCE || taken >= MOVES_AT_ONCE)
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
