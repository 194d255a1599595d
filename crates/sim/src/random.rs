//! Seeded random numbers. Each purpose has its own stream, so two configs meet the same players.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Open01, StandardNormal};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    People,
    /// One group's plans for one day.
    Plans {
        group: usize,
        day: u32,
    },
    Conduct,
    Results,
}

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64, purpose: Purpose) -> Self {
        let stream = match purpose {
            Purpose::People => 0,
            Purpose::Conduct => 1,
            Purpose::Results => 2,
            Purpose::Plans { group, day } => (u64::from(day) + 1) << 32 | group as u64,
        };
        let mixed: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
        Self(Xoshiro256PlusPlus::seed_from_u64(mixed ^ stream))
    }

    /// Above 0 and below 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0.sample(Open01)
    }

    pub(crate) fn chance(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }

    pub(crate) fn normal(&mut self, deviation: f64) -> f64 {
        deviation * self.0.sample::<f64, _>(StandardNormal)
    }

    /// A factor whose median is 1.
    pub(crate) fn log_normal(&mut self, deviation: f64) -> f64 {
        libm::exp(self.normal(deviation))
    }

    /// 1 or more, with this mean.
    pub(crate) fn geometric(&mut self, mean: f64) -> u32 {
        1 + (libm::log(self.uniform()) / libm::log(1.0 - 1.0 / mean)) as u32
    }

    /// A place in the list, as likely as its weight. The first, if all weigh nothing.
    pub(crate) fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.uniform() * weights.iter().sum::<f64>();
        let picked = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        picked.unwrap_or(0)
    }
}
