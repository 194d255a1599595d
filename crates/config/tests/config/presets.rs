//! Each preset, played on a thin and a busy population, and judged by what its players would mind.

use std::collections::BTreeMap;

use evenmatch_config::{BUILT_IN, Config, Genre};
use evenmatch_matcher::{
    Limit, Match, Player, Queue, QueueConfig, Rules, StandIn, Team, Ticket, TraceRun, Value,
    WinChance,
};
use evenmatch_terms::{Span, TicketId, Time};

use crate::population::Population;

/// What a queue did with a stream of tickets, up to the last arrival.
struct Play {
    tickets: BTreeMap<TicketId, Ticket>,
    matches: Vec<Match>,
    expired: Vec<TicketId>,
    refused: usize,
}

impl Play {
    fn new(queue: &QueueConfig, players_per_minute: f64, minutes: f64) -> Self {
        let arrivals = Population::new(queue, 1).arrivals(players_per_minute, 60.0 * minutes);
        let end: Time = arrivals.last().unwrap().0;
        let tickets = arrivals.iter().map(|(_, t)| (t.id.clone(), t.clone())).collect();
        let mut play = Self { tickets, matches: Vec::new(), expired: Vec::new(), refused: 0 };
        let matcher = Queue::new(Rules::new(queue).unwrap(), WinChance::default());
        for step in TraceRun::new(matcher, arrivals).take_while(|step| step.at <= end) {
            play.matches.extend(step.tick.matches);
            play.expired.extend(step.tick.expired);
            play.refused += step.refused.len();
        }
        play
    }

    fn tickets_of<'a>(&'a self, formed: &'a Match) -> impl Iterator<Item = &'a Ticket> + Clone {
        Vec::from_iter(formed.tickets().map(|id| &self.tickets[id])).into_iter()
    }

    fn share(&self, holds: impl Fn(&Match) -> bool) -> f64 {
        self.matches.iter().filter(|formed| holds(formed)).count() as f64
            / self.matches.len() as f64
    }

    fn share_full(&self, queue: &QueueConfig) -> f64 {
        self.share(|formed| people(formed) == queue.match_size())
    }

    /// The limits at their widest, against measures that are taken anew from the tickets.
    fn assert_limits_held(&self, queue: &QueueConfig, name: &str) {
        let cap = |limit: &Option<Limit>| limit.as_ref().map_or(f64::MAX, |l| l.at(queue.timeout));
        for formed in &self.matches {
            let (tickets, limits) = (self.tickets_of(formed), &queue.limits);
            let matched_at = |t: &Ticket| mean(ratings(t)) + queue.bonus(t.players.len());
            let stand_ins = formed.seats().filter(|s| s.stand_in.is_some()).map(|s| s.rating);
            let spread = range(tickets.clone().map(matched_at).chain(stand_ins));
            let means = formed.teams.iter().map(|team| mean(team.players.iter().map(|s| s.rating)));
            let players = tickets.clone().flat_map(|ticket| &ticket.players);
            let ping = |p: &Player| *p.latency.get(formed.region.as_ref().unwrap()).unwrap();
            assert!(spread <= cap(&limits.spread) + 1e-6, "{name}: a spread of {spread}");
            assert!(range(means) <= cap(&limits.team_gap) + 1e-6, "{name}: {formed:?}");
            assert!(players.map(ping).all(|ms| ms <= cap(&limits.latency)), "{name}: {formed:?}");
        }
    }

    fn assert_parties_fairly_met(&self, queue: &QueueConfig, name: &str) {
        let largest = |team: &Team| team.players.iter().map(|seat| seat.party_size).max().unwrap();
        let has = |formed: &Match, size| formed.teams.iter().any(|team| largest(team) == size);
        for formed in &self.matches {
            assert!(self.tickets_of(formed).all(|t| range(ratings(t)) <= 500.0), "{name}");
            assert!(!(has(formed, 5) && has(formed, 1)), "{name}: five friends met five solos");
        }
        assert!(queue.largest_team() < 5 || self.share(|m| has(m, 5)) > 0.1, "{name}: no fives");
    }

    /// Few tickets are turned away, and of those in the middle of the ratings hardly any.
    fn assert_nobody_starved(&self, most: f64, name: &str) {
        let share = |tickets: usize| tickets as f64 / self.tickets.len() as f64;
        let expired = self.expired.iter().map(|id| &self.tickets[id]);
        let ordinary = expired.filter(|ticket| (mean(ratings(ticket)) - 1500.0).abs() < 300.0);
        let ordinary = share(ordinary.count());
        assert!(share(self.expired.len()) <= most, "{name}: {}", share(self.expired.len()));
        assert!(
            ordinary <= most / 4.0,
            "{name}: {ordinary} of the tickets were ordinary and expired"
        );
        assert!(share(self.refused) < 0.04, "{name}: {} refused", self.refused);
    }
}

fn people(formed: &Match) -> usize {
    formed.seats().filter(|seat| seat.stand_in != Some(StandIn::Bot)).count()
}

fn ratings(ticket: &Ticket) -> impl Iterator<Item = f64> + Clone {
    ticket.players.iter().map(|player| player.rating.unwrap())
}

fn mean(numbers: impl Iterator<Item = f64> + Clone) -> f64 {
    numbers.clone().sum::<f64>() / numbers.count() as f64
}

fn range(numbers: impl Iterator<Item = f64> + Clone) -> f64 {
    numbers.clone().fold(f64::MIN, f64::max) - numbers.fold(f64::MAX, f64::min)
}

fn preset(genre: &str, queue: &str) -> QueueConfig {
    let genre = Genre::ALL.iter().find(|known| known.name == genre).unwrap();
    Config::parse(genre.text, "f").unwrap().queue(queue).unwrap().clone()
}

#[test]
fn every_preset_holds_up_when_thin_and_when_busy() {
    let genres = Genre::ALL.iter().map(|genre| (genre.name, genre.text));
    for (genre, text) in genres.chain([("built-in", BUILT_IN)]) {
        let config = Config::parse(text, "f").unwrap();
        for (queue_name, queue) in &config.queues {
            let ranked = config.ladder(queue.ladder.as_ref().unwrap_or(queue_name)).ranked;
            let seats = queue.match_size() as f64;
            // Players a minute, minutes, and the shares that may expire and that must be full.
            let thin = (10.0 + seats, 30.0, 0.08, 0.25);
            let busy = (100.0 + 4.0 * seats, 10.0, 0.02, 0.9);
            for (rate, minutes, may_expire, full) in [thin, busy] {
                let name = format!("{genre} {queue_name}, {rate} players a minute");
                let play = Play::new(queue, rate, minutes);
                play.assert_limits_held(queue, &name);
                play.assert_nobody_starved(may_expire, &name);
                assert!(play.share_full(queue) >= full, "{name}: {}", play.share_full(queue));
                if ranked {
                    play.assert_parties_fairly_met(queue, &name);
                }
            }
        }
    }
}

#[test]
fn a_ranked_queue_refuses_an_expert_who_brings_a_beginner() {
    let rated = |id: &str, rating| Player::rated(id.parse().unwrap(), rating);
    let duo = Ticket::new("t".parse().unwrap(), vec![rated("ash", 2400.0), rated("bo", 600.0)]);
    let queues = [
        ("shooter", "ranked"),
        ("moba", "ranked"),
        ("battle-royale", "squads"),
        ("asymmetric", "hunt"),
    ];
    for (genre, queue) in queues {
        let fault = Rules::new(&preset(genre, queue)).unwrap().check(&duo).unwrap_err();
        assert!(fault.message.contains("more than 500 apart"), "{genre}: {fault}");
    }
}

#[test]
fn battle_royale_lobbies_fill_and_their_quality_tells_them_apart() {
    for queue in ["solo", "squads"].map(|name| preset("battle-royale", name)) {
        for (players_per_minute, full) in [(55.0, 0.5), (110.0, 0.7)] {
            let play = Play::new(&queue, players_per_minute, 30.0);
            assert!(play.share_full(&queue) >= full, "{}", play.share_full(&queue));
            assert!(play.share(|formed| people(formed) <= 30) < 0.25);
            let qualities = play.matches.iter().map(|formed| formed.quality);
            assert!(qualities.clone().all(|quality| quality > 0.2) && range(qualities) > 0.1);
        }
    }
}

#[test]
fn players_who_take_any_dungeon_or_track_join_those_who_chose() {
    for (genre, name, list) in [("co-op", "dungeon", "dungeons"), ("racing", "race", "tracks")] {
        let play = Play::new(&preset(genre, name), 120.0, 5.0);
        let chose = |ticket: &Ticket| ticket.players[0].attributes.get(list).is_some();
        let is_mixed = |formed: &Match| {
            play.tickets_of(formed).any(chose)
                && !play.tickets_of(formed).all(chose)
                && Span::from_secs_f64(formed.measures.wait) < Span::from_secs(45)
        };
        assert!(play.share(is_mixed) > 0.5, "{genre}: {}", play.share(is_mixed));
        for map in ["ice", "sand", "sea"].map(|map| Value::Text(map.parse().unwrap())) {
            assert!(
                play.share(|formed| formed.attributes.get(list) == Some(&map)) > 0.15,
                "{genre}"
            );
        }
    }
}

#[test]
fn a_preset_that_minds_latency_lists_regions_for_player_tokens() {
    for genre in Genre::ALL {
        let config = Config::parse(genre.text, "f").unwrap();
        let minds_latency = config.queues.values().any(|queue| queue.costs.latency > 0.0);
        assert_eq!(!config.server.regions.is_empty(), minds_latency, "{}", genre.name);
    }
}
