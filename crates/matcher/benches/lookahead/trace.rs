//! A trace of tickets, and what it costs its players: the figure that `bench/uncertain.py` gives,
//! which without deviations is that of `bench/referee.py`.

use std::collections::{BTreeMap, HashMap};

use evenmatch_matcher::{
    Match, Queue, QueueConfig, Rules, Seat, Ticket, TraceRun, Weights, WinChance,
};
use evenmatch_terms::{PlayerId, Time};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use serde::{Deserialize, Serialize};

use crate::Result;

const QUEUES: &str = include_str!("../../../../bench/queues.toml");
const DURATION_SECS: f64 = 3600.0;
const UNMATCHED_COST: f64 = 2000.0;
/// Each player's true skill is drawn this often, and each draw is also used mirrored.
const DRAWS: usize = 8;

pub(crate) struct Trace {
    path: String,
    rules: Rules,
    arrivals: Vec<(Time, Ticket)>,
    /// How far each player's true skill is from their rating, in deviations.
    errors: HashMap<PlayerId, [f64; DRAWS]>,
}

#[derive(Default, Serialize)]
pub(crate) struct Score<'a> {
    trace: &'a str,
    pub(crate) cost: f64,
    wait: f64,
    unmatched: f64,
    steps: u64,
}

#[derive(Deserialize)]
struct Line {
    at: f64,
    id: evenmatch_terms::TicketId,
    queue: String,
    players: Vec<evenmatch_matcher::Player>,
}

impl Trace {
    pub(crate) fn read(path: &str) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
        let lines = text.lines().map(|line| Ok(serde_json::from_str(line)?));
        let lines: Vec<Line> = lines.collect::<Result<_>>()?;
        let tables: BTreeMap<String, BTreeMap<String, QueueConfig>> = toml::from_str(QUEUES)?;
        let queue = lines.first().and_then(|line| tables["queues"].get(&line.queue));
        let rules = Rules::new(queue.ok_or(format!("{path} is of no known queue"))?);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let uncertain =
            lines.iter().flat_map(|line| &line.players).filter(|p| p.deviation.is_some());
        let draws = |id| (id, [(); DRAWS].map(|()| StandardNormal.sample(&mut random)));
        let errors = uncertain.map(|player| player.id.clone()).map(draws).collect();
        let arrivals = lines.into_iter().map(|line| {
            (
                Time::from_millis((line.at * 1000.0).round() as i64),
                Ticket::new(line.id, line.players),
            )
        });
        let rules = rules.map_err(|faults| format!("{faults:?}"))?;
        Ok(Self { path: path.to_owned(), rules, arrivals: arrivals.collect(), errors })
    }

    pub(crate) fn replay(&self, weights: &Weights) -> TraceRun {
        let rules = self.rules.clone().with_weights(weights.clone());
        TraceRun::new(Queue::new(rules, WinChance::default()), self.arrivals.clone())
    }

    pub(crate) fn score(&self, weights: &Weights) -> Score<'_> {
        let (config, mut replay) = (self.rules.config(), self.replay(weights));
        // The last tickets of a trace have nobody coming after them, so they are not scored.
        let last = DURATION_SECS - config.timeout.secs_f64();
        let (costs, mut cost, mut waits, mut seated) = (&config.costs, 0.0, 0.0, 0.0);
        for step in &mut replay {
            for formed in &step.tick.matches {
                let (spread, team_gap) = self.true_gaps(formed);
                for seat in formed.seats().filter(|seat| step.at.secs_f64() - seat.wait <= last) {
                    cost += costs.wait * seat.wait
                        + costs.spread * spread
                        + costs.team_gap * team_gap
                        + costs.latency * seat.latency.unwrap_or(0.0)
                        + costs.off_role * f64::from(seat.off_role);
                    (waits, seated) = (waits + seat.wait, seated + 1.0);
                }
            }
        }
        let scored = self.arrivals.iter().filter(|(at, _)| at.secs_f64() <= last);
        let players = scored.map(|(_, ticket)| ticket.players.len() as f64).sum::<f64>();
        Score {
            trace: &self.path,
            cost: (cost + UNMATCHED_COST * (players - seated)) / players,
            wait: waits / seated,
            unmatched: 1.0 - seated / players,
            steps: replay.queue().steps(),
        }
    }

    /// The mean spread and team gap of the players' true skills.
    fn true_gaps(&self, formed: &Match) -> (f64, f64) {
        if self.errors.is_empty() {
            return (formed.measures.spread, formed.measures.team_gap);
        }
        let mean_skills = |seats: &[Seat]| {
            let mut means = [0.0; 2 * DRAWS];
            for seat in seats {
                let errors = self.errors.get(&seat.id).unwrap_or(&[0.0; DRAWS]);
                for (mean, error) in means.iter_mut().zip(errors.iter().flat_map(|z| [*z, -z])) {
                    *mean +=
                        (seat.rating + error * seat.deviation.unwrap_or(0.0)) / seats.len() as f64;
                }
            }
            means
        };
        let teams = formed.teams.iter().map(|team| &team.players[..]);
        let parties = teams.clone().flat_map(|team| team.chunk_by(|a, b| a.ticket == b.ticket));
        (mean_range(parties.map(mean_skills)), mean_range(teams.map(mean_skills)))
    }
}

fn mean_range<const N: usize>(groups: impl Iterator<Item = [f64; N]>) -> f64 {
    let mut ends = [(f64::MAX, f64::MIN); N];
    for means in groups {
        ends.iter_mut().zip(means).for_each(|(end, x)| *end = (end.0.min(x), end.1.max(x)));
    }
    ends.iter().map(|(lowest, highest)| highest - lowest).sum::<f64>() / N as f64
}
