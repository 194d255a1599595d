//! Wins against accounts that were made to lose.
//!
//! A new account is taken to be average, so beating a hundred of them would prove a champion. A
//! matcher stops pairing a rising player with newcomers, and in open play they are a few opponents
//! among many. So a long run of such wins counts less and less, and is flagged.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use crate::field::SeatedMatch;
use crate::{Flag, FlagKind};

/// An account with fewer games than this may be a throwaway.
const FEWEST_GAMES: u32 = 3;
/// A win is easy when the winners were this far above every other team.
const EASY_LEAD: Points = 200.0;
/// A run this long still counts in full.
const FREE_WINS: f32 = 4.0;
/// A run this long counts for nothing, and is flagged.
const MOST_WINS: f32 = 14.0;
/// The share of a run that outlasts any other game.
const KEPT: f32 = 0.85;

/// One player's recent easy wins against new accounts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EasyWins {
    /// Their number, faded by other games.
    run: f32,
    wins: u32,
    gained: f32,
    pub(crate) flagged: bool,
}

/// The team, if any, that finished first against only new accounts far below it. `games_if_new`
/// gives a seat's games, unless its account was imported, reviewed or long in play.
pub(crate) fn easy_winner(
    field: &SeatedMatch,
    games_if_new: impl Fn(usize) -> Option<u32>,
) -> Option<usize> {
    let winner = field.sides.iter().position(|side| side.actual > 1.0 - 1e-9)?;
    let most = field.sides[winner].totals.mean() - EASY_LEAD;
    let is_new = |seat: usize| {
        games_if_new(seat).is_some_and(|games| games < FEWEST_GAMES)
            && field.seats[seat].player.fixed_rating.is_none()
    };
    let mut others = field.sides.iter().enumerate().filter(|(at, _)| *at != winner);
    others
        .all(|(_, side)| side.seats.clone().all(is_new) && side.totals.mean() <= most)
        .then_some(winner)
}

impl EasyWins {
    /// The share of one more easy win that counts.
    pub(crate) fn stake(self) -> f64 {
        f64::from(((MOST_WINS - self.run) / (MOST_WINS - FREE_WINS)).clamp(0.0, 1.0))
    }

    /// Takes in a game that added so many points. Gives a flag if one is due.
    pub(crate) fn count(&mut self, is_easy_win: bool, points: Points) -> Option<Flag> {
        if !is_easy_win {
            self.run *= KEPT;
            if self.run < 0.5 {
                *self = Self::default();
            }
            return None;
        }
        self.run = (self.run + 1.0).min(2.0 * MOST_WINS);
        self.wins = self.wins.saturating_add(1);
        self.gained += points as f32;
        let Self { wins, gained, .. } = *self;
        (self.run >= MOST_WINS && !self.flagged).then(|| {
            let evidence = format!(
                "gained {gained:.0} points in {wins} recent wins against accounts with under {FEWEST_GAMES} games"
            );
            Flag::new(FlagKind::WinTrading, wins, gained.into(), evidence)
        })
    }
}
