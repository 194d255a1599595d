//! What a synthetic player does next, and when. The simulator and the demo both ask this.

use evenmatch_engine::MatchRecord;
use evenmatch_terms::{PlayerId, Span, Time};

use crate::population::{Conduct, Habits, Population};
use crate::random::{Purpose, Random};

/// The pause between two games is up to this share of a match's length, and at most two minutes.
const PAUSE_SHARE: f64 = 0.2;
const LONGEST_PAUSE_SECS: f64 = 120.0;
/// The deviation of the logarithm of the time that a player takes to answer a ready check.
const ANSWER_SPREAD: f64 = 0.7;

/// Draws from a population's habits and conduct. The same seed and calls give the same draws.
pub struct Behaviour {
    habits: Habits,
    conduct: Conduct,
    pub(crate) random: Random,
}

/// How a match's players answer its ready check.
#[derive(Clone, Debug, PartialEq)]
pub enum ReadyAnswer {
    /// These accept. Any others never answer.
    Accept(Vec<PlayerId>),
    /// This player is the first to decline.
    Decline(PlayerId),
}

impl Behaviour {
    /// The behaviour of this population's players.
    pub fn new(population: &Population, seed: u64) -> Self {
        let (habits, conduct) = (population.habits.clone(), population.conduct.clone());
        Self { habits, conduct, random: Random::new(seed, Purpose::Conduct) }
    }

    /// How long a ticket's players will wait before they cancel it.
    pub fn patience(&mut self) -> Span {
        let factor = self.random.log_normal(self.habits.patience_spread);
        Span::from_secs_f64(self.habits.patience.secs_f64() * factor)
    }

    /// How long a match lasts.
    pub fn match_length(&mut self) -> Span {
        Span::from_secs_f64(self.habits.match_length.secs_f64() * (0.5 + self.random.uniform()))
    }

    /// How long players rest before they queue again.
    pub fn pause(&mut self) -> Span {
        let longest = PAUSE_SHARE * self.habits.match_length.secs_f64();
        Span::from_secs_f64(longest.min(LONGEST_PAUSE_SECS) * self.random.uniform())
    }

    /// The answer to a ready check that begins `now`, and how long it takes. Only the first player
    /// to decline, or else the last to accept, matters.
    pub fn ready_answer(&mut self, record: &MatchRecord, now: Time) -> (Span, ReadyAnswer) {
        let (mut accepting, mut last_accepts, mut first_declines) = (Vec::new(), Span::ZERO, None);
        for seat in record.people() {
            let secs = self.conduct.answer_time.secs_f64() * self.random.log_normal(ANSWER_SPREAD);
            let (delay, roll) = (Span::from_secs_f64(secs), self.random.uniform());
            let is_too_late = record.deadline.is_some_and(|deadline| now + delay >= deadline);
            if roll < self.conduct.away || is_too_late {
                continue;
            }
            if roll < self.conduct.away + self.conduct.dodges {
                first_declines = first_declines.into_iter().chain([(delay, &seat.id)]).min();
            } else {
                accepting.push(seat.id.clone());
                last_accepts = last_accepts.max(delay);
            }
        }
        match first_declines {
            Some((delay, player)) => (delay, ReadyAnswer::Decline(player.clone())),
            None => (last_accepts, ReadyAnswer::Accept(accepting)),
        }
    }

    /// How far into a match of this length a player walks out, if they do.
    pub(crate) fn leaves_after(&mut self, length: Span) -> Option<Span> {
        let leaves = self.random.chance(self.conduct.leavers);
        leaves.then(|| Span::from_secs_f64(length.secs_f64() * self.random.uniform()))
    }
}
