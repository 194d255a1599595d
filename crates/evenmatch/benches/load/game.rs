//! A game's backend: it queues players, hears of their matches, and reports each one's result.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use evenmatch_testkit::Client;
use parking_lot::Mutex;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Normal};
use serde::Deserialize;

use crate::wire::Connection;

const MATCHES: &str = "/v1/events?types=match.ready";

pub(crate) struct Game {
    queue: String,
    state: Mutex<State>,
}

struct State {
    /// The hidden skill of each player so far.
    skills: Vec<f64>,
    population: usize,
    /// Those whose last match has been reported.
    free: VecDeque<usize>,
    to_report: VecDeque<Match>,
    dice: ChaCha8Rng,
    tally: Tally,
}

/// What has been acknowledged.
#[derive(Default)]
pub(crate) struct Tally {
    /// How long each ticket took to be acknowledged.
    pub(crate) queued: Vec<Duration>,
    /// The tickets that have been announced in a match.
    pub(crate) matched: usize,
    pub(crate) results: usize,
    /// Requests that got 503.
    pub(crate) refused: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, later: Self) {
        self.queued.extend(later.queued);
        self.matched += later.matched;
        self.results += later.results;
        self.refused += later.refused;
    }
}

#[derive(Deserialize)]
struct Ready {
    r#match: Match,
}

#[derive(Deserialize)]
struct Match {
    id: String,
    teams: [Team; 2],
}

#[derive(Deserialize)]
struct Team {
    players: Vec<Seat>,
}

#[derive(Deserialize)]
struct Seat {
    id: String,
}

impl Game {
    /// Follows the server's matches from now on.
    pub(crate) fn start(
        server: &Client,
        queue: &str,
        population: usize,
        reports_results: bool,
    ) -> Arc<Self> {
        let (skills, free, to_report, tally) = Default::default();
        let dice = ChaCha8Rng::seed_from_u64(1);
        let state = Mutex::new(State { skills, population, free, to_report, dice, tally });
        let game = Arc::new(Self { queue: queue.into(), state });
        let (listener, mut server) = (Arc::clone(&game), server.clone());
        let mut stream = server.lines(MATCHES);
        // A stream that ends is resumed, until the server is gone.
        std::thread::spawn(move || {
            while let Ok(lines) = stream {
                let mut last_id = None;
                for line in lines.lines().map_while(Result::ok) {
                    match line.split_once(": ") {
                        Some(("id", _)) => last_id = Some(line),
                        Some(("data", data)) => {
                            let Ready { r#match } = serde_json::from_str(data).unwrap();
                            let mut state = listener.state.lock();
                            state.tally.matched +=
                                r#match.teams.iter().flat_map(Team::numbers).count();
                            state.to_report.extend(reports_results.then_some(r#match));
                        }
                        _ => {}
                    }
                }
                if let Some(line) = last_id {
                    server = server.with_header("last-event-id", &line["id: ".len()..]);
                }
                stream = server.lines(MATCHES);
            }
        });
        game
    }

    /// Makes one call. A result goes before a ticket, so that results never fall behind.
    pub(crate) async fn step(&self, connection: &mut Connection) {
        let finished = self.state.lock().to_report.pop_front();
        let Some(finished) = finished else { return self.queue_one(connection).await };
        let ranks = if self.state.lock().first_team_wins(&finished) { "[1,2]" } else { "[2,1]" };
        let line = format!("POST /v1/matches/{}/result", finished.id);
        while connection.call(&line, &format!(r#"{{"ranks":{ranks}}}"#), 200).await.is_none() {
            self.state.lock().tally.refused += 1;
        }
        let mut state = self.state.lock();
        state.free.extend(finished.teams.iter().flat_map(Team::numbers));
        state.tally.results += 1;
    }

    /// Queues a player by id alone, so that their stored rating is looked up.
    async fn queue_one(&self, connection: &mut Connection) {
        let (queue, player) = (&self.queue, self.state.lock().next_player());
        let ticket = format!(r#"{{"queue":"{queue}","players":[{{"id":"p{player}"}}]}}"#);
        let took = connection.call("POST /v1/tickets", &ticket, 201).await;
        let mut state = self.state.lock();
        state.tally.queued.extend(took);
        if took.is_none() {
            state.tally.refused += 1;
            state.free.push_front(player);
        }
    }

    /// What has happened since this was last called.
    pub(crate) fn take_tally(&self) -> Tally {
        std::mem::take(&mut self.state.lock().tally)
    }
}

impl State {
    /// A newcomer while the population grows or nobody is free, and then whoever has rested longest.
    fn next_player(&mut self) -> usize {
        let is_grown = self.skills.len() >= self.population;
        self.free.pop_front_if(|_| is_grown).unwrap_or_else(|| {
            self.skills.push(Normal::new(1500.0, 300.0).unwrap().sample(&mut self.dice));
            self.skills.len() - 1
        })
    }

    fn first_team_wins(&mut self, game: &Match) -> bool {
        let [first, second] = game.teams.each_ref().map(|team| {
            team.numbers().map(|player| self.skills[player]).sum::<f64>()
                / team.players.len() as f64
        });
        self.dice.random_bool(1.0 / (1.0 + 10f64.powf((second - first) / 400.0)))
    }
}

impl Team {
    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.players.iter().map(|seat| seat.id[1..].parse().unwrap())
    }
}
