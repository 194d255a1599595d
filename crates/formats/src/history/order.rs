//! Whether matches come in time order, and that order when they don't.

use std::hash::BuildHasher;

use evenmatch_terms::{MatchId, PlayedMatch, Time};
use foldhash::HashSet;

/// How a history is read. Each strategy costs more than the one before, and copes with more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    /// Streamed. Ids that count up cannot come back, so none is kept.
    Streaming,
    /// Streamed, with a hash of each id kept to notice one that comes back.
    StreamingWithIds,
    /// Loaded whole and sorted.
    Sorting,
}

/// Watches a stream of matches for a sign that its strategy cannot read them.
pub(super) struct OrderCheck {
    strategy: Strategy,
    /// False if the ids only number the rows, and so cannot come back.
    has_ids: bool,
    last_id: Option<MatchId>,
    last_time: Option<Time>,
    seen: HashSet<u64>,
}

impl OrderCheck {
    pub(super) fn new(strategy: Strategy, has_ids: bool) -> Self {
        Self { strategy, has_ids, last_id: None, last_time: None, seen: HashSet::default() }
    }

    /// The strategy to start over with, if this match is out of place.
    #[inline]
    pub(super) fn check(&mut self, played: &PlayedMatch) -> Result<(), Strategy> {
        if played.time < std::mem::replace(&mut self.last_time, played.time) {
            return Err(Strategy::Sorting);
        }
        if self.has_ids
            && self.strategy == Strategy::Streaming
            && let Some(last) = self.last_id.replace(played.id.clone())
            && counted(&played.id) <= counted(&last)
        {
            return Err(Strategy::StreamingWithIds);
        }
        if self.strategy == Strategy::StreamingWithIds
            && !self.seen.insert(self.seen.hasher().hash_one(&played.id))
        {
            return Err(Strategy::Sorting);
        }
        Ok(())
    }
}

/// Sorts by time. Matches of one time go by their ids, if those count up with time; or else as
/// the file has them, from the bottom if it runs from newest to oldest.
pub(super) fn sort(matches: &mut [PlayedMatch], has_ids: bool, scattered: bool) {
    if scattered {
        // The rows' order says nothing now, so teams go by their labels.
        for played in matches.iter_mut() {
            played.result.teams.sort_by(|a, b| {
                a.name.as_deref().map(counted).cmp(&b.name.as_deref().map(counted))
            });
        }
    } else if matches.is_sorted_by_key(|played| played.time) {
        return;
    }
    if has_ids && ids_count_up_with_time(matches) {
        return matches.sort_by(|a, b| counted(&a.id).cmp(&counted(&b.id)));
    }
    let runs_back = matches.first().map(|first| first.time) > matches.last().map(|last| last.time);
    if runs_back && matches.iter().rev().is_sorted_by_key(|played| played.time) {
        matches.reverse();
    }
    matches.sort_by_key(|played| played.time);
}

fn ids_count_up_with_time(matches: &[PlayedMatch]) -> bool {
    fn letters(played: &PlayedMatch) -> impl Iterator<Item = char> {
        played.id.chars().filter(|letter| letter.is_alphabetic())
    }
    let mut by_id: Vec<_> =
        matches.iter().map(|played| (counted(&played.id), played.time)).collect();
    by_id.sort_unstable();
    matches.windows(2).all(|pair| letters(&pair[0]).eq(letters(&pair[1])))
        && by_id.is_sorted_by_key(|(_, time)| *time)
}

/// A key by which `m9` comes before `m10`.
fn counted(id: &str) -> (usize, &str) {
    (id.len(), id)
}
