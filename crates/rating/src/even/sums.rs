//! Running sums, from which means, spreads and slopes are read.

use serde::{Deserialize, Serialize};

/// A sum of more observations than this is halved, so that it follows a changing game.
pub(super) const LONGEST_MEMORY: f64 = 50_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Moments {
    pub(super) count: f64,
    sum: f64,
    squares: f64,
}

/// Sums over pairs of centred numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Products {
    pub(super) count: f64,
    pub(super) xx: f64,
    pub(super) xy: f64,
    pub(super) yy: f64,
}

impl Moments {
    pub(super) fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// Fades the sums until they are worth no more than so many observations.
    pub(super) fn forget_beyond(&mut self, most: f64) {
        if self.count > most {
            let kept = most / self.count;
            *self = Self { count: most, sum: kept * self.sum, squares: kept * self.squares };
        }
    }

    pub(super) fn mean(self) -> f64 {
        if self.count > 0.0 { self.sum / self.count } else { 0.0 }
    }

    pub(super) fn variance(self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0)
    }

    /// The mean, and one over the spread. A role seen seldom borrows its spread from all roles.
    pub(super) fn scale(self, all_roles: Option<Self>) -> (f64, f64) {
        const BORROWED: f64 = 2.0;
        let variance = all_roles.map_or(self.variance(), |all| {
            (self.count * self.variance() + BORROWED * all.variance()) / (self.count + BORROWED)
        });
        // A stat that never varies has only rounding for a spread.
        let varies = variance > 1e-12 * self.mean().powi(2) && variance > 1e-200;
        (self.mean(), if varies { 1.0 / variance.sqrt() } else { 0.0 })
    }
}

impl Products {
    pub(super) fn add(&mut self, x: f64, y: f64, count: f64) {
        self.count += count;
        self.xx += x * x;
        self.xy += x * y;
        self.yy += y * y;
    }

    pub(super) fn halve(&mut self) {
        *self = Self {
            count: self.count / 2.0,
            xx: self.xx / 2.0,
            xy: self.xy / 2.0,
            yy: self.yy / 2.0,
        };
    }
}
