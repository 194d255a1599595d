//! Runs of straight wins. They show a cheat whom the other tests miss: one who meets only weaker
//! players, or whose rating is too uncertain to be judged, as in team games with ranks alone.

use serde::{Deserialize, Serialize};

use crate::{Flag, FlagKind};

/// So many straight wins make a new account a smurf, whoever it met.
const SMURF_WINS: u16 = 25;
/// A run is found by searching a whole career, so it must be this much rarer than `odds`.
const RUNS_SEARCHED: f64 = 100.0;
/// A shorter run is never flagged, however unlikely its wins were.
const FEWEST_WINS: u16 = 15;
/// The log odds against a run are stored in hundredths, which are short in JSON.
const STEPS: f64 = 100.0;

/// The wins in a row, and the log of the odds that the ratings gave against all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct WinStreak(u16, u16);

impl WinStreak {
    /// Counts a game: a win that had this chance, or `None` for any other result.
    pub(super) fn count(&mut self, won_at: Option<f64>) {
        *self = won_at.map_or(Self::default(), |chance| {
            Self(self.0.saturating_add(1), self.1.saturating_add((-STEPS * chance.ln()) as u16))
        });
    }

    /// The flag that the run calls for, if any. The count then starts again.
    pub(super) fn flag(&mut self, is_new: bool, odds: f64) -> Option<Flag> {
        let Self(wins, log_odds) = *self;
        let log_odds = f64::from(log_odds) / STEPS;
        let is_unlikely = wins >= FEWEST_WINS && log_odds >= (RUNS_SEARCHED * odds).ln();
        if !(is_unlikely || is_new && wins >= SMURF_WINS) {
            return None;
        }
        *self = Self::default();
        let (kind, evidence) = if is_new {
            (FlagKind::Smurf, format!("won {wins} games in a row as a new account"))
        } else {
            let against = format!("odds of 1 in {:.0}", log_odds.exp().min(1e12));
            (FlagKind::Boosting, format!("won {wins} games in a row, at {against} by the ratings"))
        };
        Some(Flag::new(kind, wins.into(), 0.0, evidence))
    }
}
