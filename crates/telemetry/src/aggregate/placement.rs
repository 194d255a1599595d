//! Follows players through their first ten games after placement.

use foldhash::HashMap;

use super::players::key_of;
use super::tally::clamp_chance;
use crate::report::{rounded, share};
use crate::{AfterPlacement, Finisher};

const GAMES: usize = 10;
/// Totals are kept in tenths of a win, since draws and many-team games score fractions.
const TENTHS: usize = GAMES * 10;
/// Many stop playing before their tenth game. When this many are open, the older half is let go.
const MOST_FOLLOWED: usize = 250_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    open: HashMap<u64, PlacementRun>,
    started: u64,
    /// Players by their total, in tenths of a win.
    totals: Vec<u64>,
    wins: f64,
    /// The variance that luck alone gives each finished run, summed.
    variance: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct PlacementRun {
    started: u64,
    games: u8,
    wins: f32,
    variance: f32,
}

impl Placements {
    /// Counts a game, and says whether it was one of the ten.
    pub(super) fn follow(&mut self, player: &Finisher, teams: usize) -> bool {
        let key = key_of(&player.id);
        if player.placed {
            self.start(key);
            return false;
        }
        let Some(run) = self.open.get_mut(&key).filter(|_| teams > 1) else { return false };
        run.games += 1;
        run.wins += clamp_chance(player.score) as f32;
        // The variance of the share of teams beaten, when every finishing place is as likely.
        run.variance += (teams as f32 + 1.0) / (12.0 * (teams as f32 - 1.0));
        if usize::from(run.games) == GAMES {
            self.totals.resize(TENTHS + 1, 0);
            self.totals[(run.wins * 10.0 + 1e-3) as usize] += 1;
            self.wins += f64::from(run.wins);
            self.variance += f64::from(run.variance);
            self.open.remove(&key);
        }
        true
    }

    pub(super) fn report(&self, struggling_below: f64) -> Option<AfterPlacement> {
        let players: u64 = self.totals.iter().sum();
        let bar = struggling_below * GAMES as f64;
        let struggling = self.totals.iter().take((bar * 10.0 - 1e-9).ceil() as usize).sum();
        Some(AfterPlacement {
            players,
            struggling_share: share(struggling, players)?,
            win_rate: rounded(self.wins / (players as f64 * GAMES as f64)),
            by_wins: self.totals.chunks(10).map(|tenths| tenths.iter().sum()).collect(),
            struggling_below,
            chance_share: rounded(chance_of_under(bar, self.variance / players as f64)),
        })
    }

    fn start(&mut self, key: u64) {
        self.started += 1;
        self.open.insert(key, PlacementRun { started: self.started, ..PlacementRun::default() });
        if self.open.len() > MOST_FOLLOWED {
            let oldest_kept = self.started - MOST_FOLLOWED as u64 / 2;
            self.open.retain(|_, run| run.started > oldest_kept);
        }
    }
}

/// The chance of fewer than `bar` wins in ten even games: binomial for duels, else normal.
fn chance_of_under(bar: f64, variance: f64) -> f64 {
    let games = GAMES as f64;
    if variance < 0.99 * games / 4.0 {
        return 0.5 * libm::erfc((games / 2.0 - bar) / (2.0 * variance).sqrt());
    }
    let (mut ways, mut total) = (1.0, 0.0);
    for wins in (0..=GAMES).map(|wins| wins as f64).take_while(|wins| *wins < bar - 1e-9) {
        total += ways;
        ways *= (games - wins) / (wins + 1.0);
    }
    total / f64::from(1 << GAMES)
}
