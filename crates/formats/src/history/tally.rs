//! A count of what one pass met, by which the reading is checked against itself.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use evenmatch_terms::{MatchResult, Time};

use super::partial_match::Skip;
use crate::{ReadError, Table};

/// Forfeits and shoot-outs oppose a score now and then. More than one result in this many is a
/// misreading.
const RARE: u64 = 4;

#[derive(Default)]
pub(super) struct Tally {
    matches: u64,
    agreeing: u64,
    opposing: Count,
    /// Matches with a winner, and level scores.
    level: Count,
    with_place_zero: Count,
    skipped: BTreeMap<Skip, Count>,
    without_time: Count,
    /// The time of the last match.
    pub(super) last_time: Option<Time>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    times: u64,
    first_line: u64,
}

impl Count {
    fn add(&mut self, line: u64) {
        if self.times == 0 {
            self.first_line = line;
        }
        self.times += 1;
    }

    fn describe(self, one: &str, several: &str) -> String {
        match self {
            Self { times: 1, first_line } => format!("1 {one}, on line {first_line}"),
            Self { times, first_line } => {
                format!("{times} {several}, the first on line {first_line}")
            }
        }
    }
}

impl Tally {
    pub(super) fn skip(&mut self, why: Skip, line: u64) {
        self.skipped.entry(why).or_default().add(line);
    }

    /// Counts a match with no time, and gives that of the match above it.
    pub(super) fn repeat_time(&mut self, line: u64) -> Option<Time> {
        self.last_time.inspect(|_| self.without_time.add(line))
    }

    /// Counts a match that its scores ranked.
    pub(super) fn add_scored(&mut self) {
        self.matches += 1;
    }

    /// Counts a match with ranks of its own, and checks that its first team outscored its last.
    #[inline]
    pub(super) fn add_ranked(&mut self, result: &MatchResult, lower_wins: bool, line: u64) {
        self.matches += 1;
        let Some((mut first, rest)) = result.teams.split_first() else { return };
        let mut last = first;
        for team in rest {
            if team.rank < first.rank {
                first = team;
            }
            if team.rank >= last.rank {
                last = team;
            }
        }
        if first.rank == 0 {
            self.with_place_zero.add(line);
        }
        let Some((own, other)) = first.score.zip(last.score) else { return };
        let lead = if lower_wins { other.total_cmp(&own) } else { own.total_cmp(&other) };
        match (first.rank == last.rank, lead) {
            (true, Ordering::Equal) | (false, Ordering::Greater) => self.agreeing += 1,
            (false, Ordering::Equal) => self.level.add(line),
            _ => self.opposing.add(line),
        }
    }

    /// Refuses a reading that the file itself contradicts.
    pub(super) fn check(&self, table: &Table) -> Result<(), ReadError> {
        let Count { times, first_line } = self.opposing;
        let scored = times + self.agreeing;
        if times * RARE > scored {
            let cause = format!("this result opposes its scores, as {times} of {scored} do");
            let help = "check which side the result speaks of; if the lowest score wins, pass --lower-wins; \
                to go by the results alone, pass --column score=";
            return Err(table.error(cause).at_line(first_line).help(help));
        }
        let Count { times, first_line } = self.with_place_zero;
        if times > 0 && times * 2 < self.matches {
            let cause = "a place of 0 would beat 1 here, though most matches count from 1";
            let help = "give a player who did not finish the last place";
            return Err(table.error(cause).at_line(first_line).help(help));
        }
        Ok(())
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let skipped = self.skipped.iter().map(|(why, count)| {
            let skipped = match why {
                Skip::Bye => count.describe("bye", "byes"),
                Skip::Unplayed => count.describe(
                    "match that is not yet played, or has no result",
                    "matches that are not yet played, or have no result",
                ),
                Skip::Mirrored => count.describe(
                    "row that repeats a match from the opponent's side",
                    "rows that repeat a match from the opponent's side",
                ),
            };
            format!("passed over: {skipped}")
        });
        let opposing = (self.opposing.times > 0).then(|| {
            format!(
                "the result counts, though it opposes the scores, in {}",
                self.opposing.describe("match", "matches")
            )
        });
        let level = (self.level.times > 0).then(|| {
            format!(
                "the winner counts, though the scores are level, in {}",
                self.level.describe("match", "matches")
            )
        });
        let zero = (self.with_place_zero.times > 0).then(|| {
            "a place of 0 is read as the best, ahead of 1 (if 1 means a win, pass --column result=HEADING)".into()
        });
        let undated = (self.without_time.times > 0).then(|| {
            let count = self.without_time.describe("match", "matches");
            format!("the time of the match above is used where none is given, in {count}")
        });
        skipped.chain(undated).chain(opposing).chain(level).chain(zero).collect()
    }
}
