//! A sorted list of players, stored as chunks of neighbours.
//!
//! With a row for each player, a busy ladder would spend more on its leaderboards than on rating.
//! A chunk is keyed by its first entry, and holds every entry up to the next chunk's.

use std::cmp::Ordering;

use crate::Result;
use crate::sql::{Db, Row, Value, params};

/// A full chunk is just small enough for PostgreSQL to keep it inside its row.
const CHUNK_ENTRIES: usize = 120;
const ENTRY_BYTES: usize = 16;

/// A sort key, and the player who has it. The lower is ahead.
pub(super) type ListKey = (f64, u64);

/// The stored chunks of one list of one board.
pub(super) struct Chunks {
    pub(super) board: u64,
    pub(super) list: String,
}

pub(super) fn compare(a: &ListKey, b: &ListKey) -> Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

impl Chunks {
    /// The entries behind a key, nearest first: at least `least`, if there are so many.
    pub(super) fn after(&self, db: &mut Db, key: ListKey, least: usize) -> Result<Vec<ListKey>> {
        let own = "(score, player) <= ($3, $4) ORDER BY score DESC, player DESC";
        let mut entries = self.read(db, own, key, 1)?.concat();
        entries.retain(|entry| *entry > key);
        while entries.len() < least {
            let (from, count) = (entries.last().unwrap_or(&key), enough_for(least - entries.len()));
            let next =
                self.read(db, "(score, player) > ($3, $4) ORDER BY score, player", *from, count)?;
            entries.extend(next.iter().flatten());
            if next.len() < count {
                break;
            }
        }
        Ok(entries)
    }

    /// The same for the entries ahead of a key.
    pub(super) fn before(&self, db: &mut Db, key: ListKey, least: usize) -> Result<Vec<ListKey>> {
        let (mut entries, ahead) =
            (Vec::new(), "(score, player) < ($3, $4) ORDER BY score DESC, player DESC");
        while entries.len() < least {
            let (from, count) = (entries.last().unwrap_or(&key), enough_for(least - entries.len()));
            let next = self.read(db, ahead, *from, count)?;
            let nearest_first = next.iter().flat_map(|chunk| chunk.iter().rev());
            entries.extend(nearest_first.filter(|entry| **entry < key));
            if next.len() < count {
                break;
            }
        }
        Ok(entries)
    }

    /// Takes some entries out and puts others in. It rewrites only the chunks that they fall in.
    pub(super) fn edit(
        &self,
        db: &mut Db,
        mut removed: Vec<ListKey>,
        mut added: Vec<ListKey>,
    ) -> Result<()> {
        removed.sort_unstable_by(compare);
        added.sort_unstable_by(compare);
        let firsts: Vec<ListKey> = db.all(
            "SELECT score, player FROM ladder_lists WHERE board = $1 AND list = $2
             ORDER BY score, player",
            params![self.board, self.list],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        let chunk_of = |key: &ListKey| firsts.partition_point(|first| first <= key).max(1) - 1;
        let mut is_touched = vec![false; firsts.len().max(1)];
        removed.iter().chain(&added).for_each(|key| is_touched[chunk_of(key)] = true);

        let touched = || firsts.iter().zip(&is_touched).filter(|(_, is_touched)| **is_touched);
        let query = db.ask_rows(
            "DELETE FROM ladder_lists WHERE board = $1 AND list = $2 AND score = $3 AND player = $4
             RETURNING body",
            touched().map(|(first, _)| *params![self.board, self.list, first.0, first.1]),
        )?;
        let mut entries = db.collect(query, decode)?.concat();
        entries.retain(|entry| removed.binary_search_by(|gone| compare(gone, entry)).is_err());
        entries.extend(added);
        entries.sort_by(compare);

        // Chunks that lie side by side are cut afresh, which also joins those that have thinned.
        let kept = firsts.iter().zip(&is_touched).filter(|(_, is_touched)| !**is_touched);
        let (mut rest, mut chunks) = (&entries[..], Vec::new());
        for end in kept.map(|(first, _)| Some(first)).chain([None]) {
            let length = end.map_or(rest.len(), |end| rest.partition_point(|entry| entry < end));
            let run;
            (run, rest) = rest.split_at(length);
            let size = length.div_ceil(length.div_ceil(CHUNK_ENTRIES).max(1)).max(1);
            chunks.extend(run.chunks(size).map(|chunk| (chunk[0], encode(chunk))));
        }
        db.execute_rows(
            "INSERT INTO ladder_lists (board, list, score, player, body) VALUES ($1, $2, $3, $4, $5)",
            chunks.iter().map(|(first, body)| {
                let [board, list] = [Value::of(&self.board), Value::of(&self.list)];
                [board, list, Value::Real(first.0), Value::of(&first.1), Value::of(body)]
            }),
        )
    }

    fn read(
        &self,
        db: &mut Db,
        which: &str,
        key: ListKey,
        most: usize,
    ) -> Result<Vec<Vec<ListKey>>> {
        let sql = format!(
            "SELECT body FROM ladder_lists WHERE board = $1 AND list = $2 AND {which} LIMIT $5"
        );
        db.all(&sql, params![self.board, self.list, key.0, key.1, most], decode)
    }
}

/// How many chunks, if half full, hold so many entries.
fn enough_for(entries: usize) -> usize {
    entries / (CHUNK_ENTRIES / 2) + 2
}

fn encode(entries: &[ListKey]) -> Vec<u8> {
    let words = entries.iter().flat_map(|(score, player)| [score.to_bits(), *player]);
    words.flat_map(u64::to_le_bytes).collect()
}

fn decode(row: Row<'_>) -> Result<Vec<ListKey>> {
    let entries = row.get::<&[u8]>(0)?.as_chunks::<ENTRY_BYTES>().0.iter();
    let entries = entries.map(|bytes| u128::from_le_bytes(*bytes));
    Ok(entries.map(|both| (f64::from_bits(both as u64), (both >> 64) as u64)).collect())
}

#[cfg(test)]
mod tests {
    #![allow(clippy::unwrap_used)]

    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::sql::tests::on_both_engines;

    #[test]
    fn a_list_reads_as_a_sorted_one_would_after_any_edits() {
        on_both_engines(|db| {
            crate::schema::define_up_to(db, crate::schema::latest()).unwrap();
            let (chunks, mut dice) =
                (Chunks { board: 1, list: "rank".into() }, ChaCha8Rng::seed_from_u64(1));
            let mut scores = BTreeMap::<u64, f64>::new();
            for (moves, stay) in
                [(1, 1.0), (3000, 1.0), (5, 0.9), (40, 0.5), (700, 0.9), (9000, 0.0), (9, 1.0)]
            {
                let before = scores.clone();
                for _ in 0..moves {
                    let player = dice.random_range(1..2000);
                    match dice.random_bool(stay) {
                        true => scores.insert(player, dice.random_range(-40..40).into()),
                        false => scores.remove(&player),
                    };
                }
                let only_in = |these: &BTreeMap<u64, f64>, those: &BTreeMap<u64, f64>| {
                    let differ =
                        these.iter().filter(|(player, score)| those.get(player) != Some(score));
                    differ.map(|(player, score)| (*score, *player)).collect::<Vec<_>>()
                };
                chunks.edit(db, only_in(&before, &scores), only_in(&scores, &before)).unwrap();
                let mut sorted = only_in(&scores, &BTreeMap::new());
                sorted.sort_by(compare);
                for key in
                    sorted.iter().step_by(97).copied().chain([(-99.0, 0), (0.5, 0), (99.0, 0)])
                {
                    let behind: Vec<_> = sorted.iter().copied().filter(|it| *it > key).collect();
                    let ahead: Vec<_> =
                        sorted.iter().copied().rev().filter(|it| *it < key).collect();
                    for least in [1, 130, 5000] {
                        let found = [chunks.after(db, key, least), chunks.before(db, key, least)];
                        for (found, all) in found.map(Result::unwrap).iter().zip([&behind, &ahead])
                        {
                            assert!(all.starts_with(found) && found.len() >= least.min(all.len()));
                        }
                    }
                }
            }
        });
    }
}
