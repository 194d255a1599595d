//! How widely a queue's ratings are spread, and whether its limit on spread suits that.

use evenmatch_terms::{Points, is_sane};

use crate::{Fit, LimitFit, SpreadLimit, Waiter};

const FEWEST_PLAYERS: f64 = 100.0;
/// A limit under this share of a random match's spread leaves the best and the worst players with
/// almost nobody: in a duel, one who is two deviations out can then meet about 5% of the others.
const TIGHTEST: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RatingSums {
    count: f64,
    sum: f64,
    squares: f64,
    variances: f64,
}

impl RatingSums {
    pub(super) fn add(&mut self, player: &Waiter) {
        if is_sane(player.rating) && is_sane(player.deviation) {
            self.count += 1.0;
            self.sum += player.rating;
            self.squares += player.rating * player.rating;
            self.variances += player.deviation * player.deviation;
        }
    }

    /// Their standard deviation. `None` for a few players, and at a launch, when ratings are
    /// closer to one another than to the truth and have yet to spread out.
    pub(super) fn spread(&self) -> Option<Points> {
        let variance = self.squares / self.count - (self.sum / self.count).powi(2);
        let is_settled = variance > (self.variances / self.count).max(1.0);
        (self.count >= FEWEST_PLAYERS && is_settled).then(|| variance.sqrt().round())
    }

    pub(super) fn fit(&self, limit: &SpreadLimit) -> Option<LimitFit> {
        // Nineteen in twenty matches of randomly drawn players span no more deviations than this:
        // a close fit to the tabled range of normal values, which is 2.77 for two and 4.47 for ten.
        let deviations = 2.0 * (2.0 * libm::log(limit.match_size.max(2) as f64)).sqrt() + 0.3;
        let random = deviations * self.spread()?;
        let (least, most) = ((TIGHTEST * random).round(), random.round());
        let (verdict, limit) = match *limit {
            SpreadLimit { max, .. } if max < least => (Fit::TooTight, max),
            SpreadLimit { start, .. } if start > most => (Fit::TooLoose, start),
            SpreadLimit { max, .. } => (Fit::Suits, max),
        };
        Some(LimitFit { verdict, limit, least, most })
    }
}
