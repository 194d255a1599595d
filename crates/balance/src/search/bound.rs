//! Gaps that no split can beat, from arithmetic alone.

use evenmatch_terms::Points;

use crate::puzzle::Puzzle;

/// The most words that the table of reachable sums may touch.
const MAX_TABLE_WORK: usize = 20_000_000;

pub(super) fn lowest_gap(puzzle: &Puzzle) -> Points {
    if puzzle.sitters > 0 {
        return 0.0;
    }
    let from_extremes =
        if puzzle.smallest_team() == puzzle.largest_team() { extremes(puzzle) } else { 0.0 };
    let from_remainder = Grains::of(puzzle).map_or(0.0, |grains| grains.remainder(puzzle));
    puzzle.objective.round_up(from_extremes.max(from_remainder)).max(0.0)
}

/// A dearer bound, for ratings that leave holes among the sums that a team can have.
pub(super) fn nearest_sums(puzzle: &Puzzle) -> Points {
    let is_plain = puzzle.sitters == 0 && puzzle.smallest_team() == puzzle.largest_team();
    let grains = Grains::of(puzzle).filter(|_| is_plain);
    grains.and_then(|grains| grains.nearest_sums(puzzle)).unwrap_or(0.0)
}

/// A very strong player or party lifts its team even with the weakest teammates, and so leaves less
/// for the others. A very weak one does the opposite.
fn extremes(puzzle: &Puzzle) -> Points {
    let ranges = |sign: f64| -> Vec<(usize, Points, Points)> {
        let players = puzzle.blocks.iter().flat_map(|block| &block.players);
        let signed = |&player: &usize| {
            let (low, high) = puzzle.rating_range(player);
            (player, (sign * low).min(sign * high), (sign * low).max(sign * high))
        };
        players.map(signed).collect()
    };
    let (top, bottom) = lifted(puzzle, ranges(1.0));
    let (negated_bottom, negated_top) = lifted(puzzle, ranges(-1.0));
    top.max(-negated_top) - bottom.min(-negated_bottom)
}

/// A mean that some team reaches, and one that some team stays within, given each player's lowest and
/// highest rating.
fn lifted(puzzle: &Puzzle, mut by_low: Vec<(usize, Points, Points)>) -> (Points, Points) {
    by_low.sort_by(|a, b| a.1.total_cmp(&b.1));
    let lows: Vec<(usize, Points)> = by_low.iter().map(|&(player, low, _)| (player, low)).collect();
    let mut highs: Vec<(usize, Points)> = by_low.iter().map(|&(p, _, high)| (p, high)).collect();
    highs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let total: Points = highs.iter().map(|(_, high)| high).sum();

    let strongest: Vec<usize> = lows.iter().rev().map(|(player, _)| *player).collect();
    let stars = (1..puzzle.teams).map(|count| (&strongest[..count], count));
    let parties = puzzle.blocks.iter().filter(|block| block.players.len() > 1);
    let (mut top, mut bottom) = (last_pick(puzzle, &lows), f64::INFINITY);
    for (core, teams) in stars.chain(parties.map(|party| (&party.players[..], 1))) {
        let seats = teams * puzzle.largest_team();
        let mut is_core = vec![false; puzzle.accepts.len()];
        core.iter().for_each(|&player| is_core[player] = true);
        let least_sum = |ascending: &[(usize, Points)]| -> Points {
            let fillers = ascending.iter().filter(|(player, _)| !is_core[*player]);
            let core = ascending.iter().filter(|(player, _)| is_core[*player]);
            core.chain(fillers).take(seats).map(|(_, rating)| rating).sum()
        };
        top = top.max(least_sum(&lows) / seats as f64);
        bottom = bottom.min((total - least_sum(&highs)) / (puzzle.playing - seats) as f64);
    }
    (top, bottom)
}

/// The few strongest players cannot all have the very weakest teammates: one of them gets the best of
/// those who are needed. For teams of two, this is the exact answer.
fn last_pick(puzzle: &Puzzle, ascending: &[(usize, Points)]) -> Points {
    let size = puzzle.largest_team();
    let Some(others) = size.checked_sub(2) else { return f64::NEG_INFINITY };
    let rating = |place: usize| ascending[place].1;
    let weakest: Points = (0..others).map(rating).sum();
    let pair = |stars: usize| rating(ascending.len() - stars) + rating(stars * (size - 1) - 1);
    ((1..=puzzle.teams).map(pair).fold(f64::NEG_INFINITY, f64::max) + weakest) / size as f64
}

/// Ratings as whole grains above the lowest. They exist if roles change nobody's rating.
struct Grains {
    grain: Points,
    /// Each block's size and sum.
    blocks: Vec<(usize, u64)>,
    total: u64,
    /// The rating of an empty seat, in grains that need not be whole.
    empty_seat: f64,
}

impl Grains {
    fn of(puzzle: &Puzzle) -> Option<Self> {
        let grain = puzzle.objective.grain?;
        let ranges = puzzle.blocks.iter().flat_map(|b| &b.players).map(|&p| puzzle.rating_range(p));
        if ranges.clone().any(|(low, high)| low != high) {
            return None;
        }
        let lowest = ranges.fold(f64::INFINITY, |lowest, (low, _)| lowest.min(low));
        let grains =
            |&player: &usize| ((puzzle.rating_range(player).0 - lowest) / grain).round() as u64;
        let blocks: Vec<(usize, u64)> = puzzle
            .blocks
            .iter()
            .map(|b| (b.players.len(), b.players.iter().map(grains).sum()))
            .collect();
        let empty_seat = (puzzle.objective.empty_seat - lowest) / grain;
        Some(Self { grain, total: blocks.iter().map(|(_, sum)| sum).sum(), blocks, empty_seat })
    }

    /// The gap that is left when the total is shared out as evenly as whole grains allow.
    fn remainder(&self, puzzle: &Puzzle) -> Points {
        let (teams, size) = (puzzle.teams as u64, puzzle.smallest_team() as f64);
        let larger = (puzzle.playing % puzzle.teams) as u64;
        if larger == 0 {
            return if self.total.is_multiple_of(teams) { 0.0 } else { self.grain / size };
        }
        let ends = |sum: u64, teams: u64, empty: f64| {
            ((sum / teams) as f64 + empty, sum.div_ceil(teams) as f64 + empty)
        };
        let gap = |in_larger: u64| {
            let (a, b) = (
                ends(in_larger, larger, 0.0),
                ends(self.total - in_larger, teams - larger, self.empty_seat),
            );
            a.1.max(b.1) - a.0.min(b.0)
        };
        // Further from their fair share than this, the two sizes' averages alone differ by more.
        let all = self.total as f64 + self.empty_seat * (teams - larger) as f64;
        let share = ((all * larger as f64 / teams as f64) as u64).min(self.total);
        let shares = share.saturating_sub(4 * teams)..=(share + 4 * teams).min(self.total);
        shares.map(gap).fold(f64::INFINITY, f64::min) * self.grain / (size + 1.0)
    }

    /// The distance between the sums nearest to the average, above and below, that any team can have.
    fn nearest_sums(&self, puzzle: &Puzzle) -> Option<Points> {
        let (size, teams) = (puzzle.largest_team(), puzzle.teams as u64);
        let words = usize::try_from(self.total / 64 + 1).ok()?;
        if words.checked_mul(size * self.blocks.len())? > MAX_TABLE_WORK {
            return None;
        }
        // Bit `sum` of row `count` is set if that many players can have that sum.
        let mut rows = vec![vec![0u64; words]; size + 1];
        rows[0][0] = 1;
        for &(players, sum) in &self.blocks {
            let (skip, shift) = ((sum / 64) as usize, sum % 64);
            for count in (players..=size).rev() {
                let (fewer, row) = rows.split_at_mut(count);
                let mut carry = 0;
                for (word, &source) in row[0][skip..].iter_mut().zip(&fewer[count - players]) {
                    let shifted = u128::from(source) << shift;
                    *word |= shifted as u64 | carry;
                    carry = (shifted >> 64) as u64;
                }
            }
        }
        let is_reachable = |sum: &u64| rows[size][(sum / 64) as usize] >> (sum % 64) & 1 == 1;
        let above = (self.total.div_ceil(teams)..=self.total).find(is_reachable)?;
        let below = (0..=self.total / teams).rev().find(is_reachable)?;
        Some((above - below) as f64 * self.grain / size as f64)
    }
}
