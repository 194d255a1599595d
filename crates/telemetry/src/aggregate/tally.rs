//! The running sums behind one set of [`Figures`].

use evenmatch_terms::{Span, is_sane};

use super::histogram::Histogram;
use super::timeline::Merge;
use crate::report::{rounded, share};
use crate::{Figures, Finisher, Formed, Quality, Unmatched, Waits, WinRate};

/// A match is even if its favourite has at most this chance.
const EVEN: f64 = 0.55;
/// A match is lopsided if its favourite has more than this chance.
pub(super) const LOPSIDED: f64 = 0.70;
/// Quality is kept as its shortfall from 1 in these steps, which is finest where matches are good.
const QUALITY_STEPS: f64 = 10_000.0;

/// Numbers each fact from 1, so that a tally can tell when several players come from the same one.
pub(super) type Serial = u64;

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    latest: Serial,
    matches: u64,
    contested: u64,
    even: u64,
    lopsided: u64,
    expected_even: f64,
    expected_lopsided: f64,
    spreads: f64,
    expired: u64,
    cancelled: u64,
    unmatched_players: u64,
    waits_ms: Histogram,
    longest_wait: Span,
    shortfalls: Histogram,
    wins: WinTally,
    after_placement: WinTally,
    in_party: WinTally,
}

impl Tally {
    pub(super) fn add_matched(&mut self, serial: Serial, formed: &Formed, waited: Span) {
        if std::mem::replace(&mut self.latest, serial) != serial {
            self.matches += 1;
            self.spreads += if is_sane(formed.spread) { formed.spread } else { 0.0 };
            if let Some(evenness) = formed.evenness {
                self.expected_even += clamp_chance(evenness.even);
                self.expected_lopsided += clamp_chance(evenness.lopsided);
            }
            if let Some(favourite) = formed.favourite {
                self.contested += 1;
                self.even += u64::from(favourite <= EVEN);
                self.lopsided += u64::from(favourite > LOPSIDED);
            }
        }
        self.add_wait(waited);
        let shortfall = (1.0 - formed.quality.clamp(0.0, 1.0)) * QUALITY_STEPS;
        self.shortfalls.add((shortfall + 0.5) as u32, 1);
    }

    pub(super) fn add_unmatched(&mut self, serial: Serial, ticket: &Unmatched, waited: Span) {
        if std::mem::replace(&mut self.latest, serial) != serial {
            *if ticket.cancelled { &mut self.cancelled } else { &mut self.expired } += 1;
        }
        self.unmatched_players += 1;
        self.add_wait(waited);
    }

    pub(super) fn add_result(&mut self, serial: Serial, player: &Finisher, just_placed: bool) {
        self.wins.add(serial, player);
        if just_placed {
            self.after_placement.add(serial, player);
        }
        if player.party_size > 1 {
            self.in_party.add(serial, player);
        }
    }

    pub(super) fn figures(&self) -> Figures {
        let mean = |sum: f64, count: u64| (count > 0).then(|| rounded(sum / count as f64));
        Figures {
            matches: self.matches,
            expired: self.expired,
            cancelled: self.cancelled,
            wait: self.waits(),
            quality: self.quality(),
            even_share: share(self.even, self.contested),
            lopsided_share: share(self.lopsided, self.contested),
            expected_even_share: mean(self.expected_even, self.contested),
            expected_lopsided_share: mean(self.expected_lopsided, self.contested),
            spread_mean: mean(self.spreads, self.matches),
            wins: self.wins.rate(),
            wins_after_placement: self.after_placement.rate(),
            wins_in_party: self.in_party.rate(),
        }
    }

    pub(super) fn share_waiting_over(&self, limit: Span) -> Option<f64> {
        share(self.waits_ms.count_above(limit.millis() as f64), self.waits_ms.count())
    }

    pub(super) fn add_wait(&mut self, waited: Span) {
        self.longest_wait = self.longest_wait.max(waited);
        self.waits_ms.add(waited.millis().clamp(0, u32::MAX.into()) as u32, 1);
    }

    pub(super) fn waits(&self) -> Option<Waits> {
        let secs = |share| Some(rounded(self.waits_ms.quantile(share)? / 1000.0));
        let count = self.waits_ms.count();
        Some(Waits {
            count,
            unmatched_share: share(self.unmatched_players, count)?,
            mean: rounded(self.waits_ms.mean()? / 1000.0),
            p50: secs(0.5)?,
            p90: secs(0.9)?,
            p99: secs(0.99)?,
            longest: self.longest_wait.secs_f64(),
        })
    }

    fn quality(&self) -> Option<Quality> {
        let quality = |shortfall: f64| rounded(1.0 - shortfall / QUALITY_STEPS);
        Some(Quality {
            mean: quality(self.shortfalls.mean()?),
            p50: quality(self.shortfalls.quantile(0.5)?),
            p10: quality(self.shortfalls.quantile(0.9)?),
        })
    }
}

impl Merge for Tally {
    fn merge(&mut self, later: Self) {
        self.matches += later.matches;
        self.contested += later.contested;
        self.even += later.even;
        self.lopsided += later.lopsided;
        self.expected_even += later.expected_even;
        self.expected_lopsided += later.expected_lopsided;
        self.spreads += later.spreads;
        self.longest_wait = self.longest_wait.max(later.longest_wait);
        self.expired += later.expired;
        self.cancelled += later.cancelled;
        self.unmatched_players += later.unmatched_players;
        self.waits_ms.merge(&later.waits_ms);
        self.shortfalls.merge(&later.shortfalls);
        self.wins.merge(later.wins);
        self.after_placement.merge(later.after_placement);
        self.in_party.merge(later.in_party);
    }
}

/// Teammates win together and opponents cancel out, so the error is summed match by match.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WinTally {
    games: u64,
    won: f64,
    predicted: f64,
    latest: Serial,
    /// The latest match's wins above par.
    surplus: f64,
    /// The squares of the earlier matches' surpluses.
    squares: f64,
}

impl WinTally {
    pub(super) fn add(&mut self, serial: Serial, player: &Finisher) {
        if std::mem::replace(&mut self.latest, serial) != serial {
            self.squares = self.all_squares();
            self.surplus = 0.0;
        }
        let score = clamp_chance(player.score);
        self.games += 1;
        self.won += score;
        self.predicted += clamp_chance(player.predicted);
        self.surplus += score - 0.5;
    }

    pub(super) fn rate(&self) -> Option<WinRate> {
        let per_game = |sum: f64| rounded(sum / self.games as f64);
        (self.games > 0).then(|| WinRate {
            games: self.games,
            actual: per_game(self.won),
            predicted: per_game(self.predicted),
            standard_error: per_game(self.all_squares().sqrt()),
        })
    }

    fn all_squares(&self) -> f64 {
        self.squares + self.surplus * self.surplus
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.won += other.won;
        self.predicted += other.predicted;
        self.squares += other.all_squares();
    }
}

/// Forces a number into the range of a chance, so that one bad fact cannot poison a sum.
pub(super) fn clamp_chance(number: f64) -> f64 {
    if number.is_nan() { 0.5 } else { number.clamp(0.0, 1.0) }
}
