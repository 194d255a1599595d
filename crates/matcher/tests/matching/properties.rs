//! What holds for every config and every stream of tickets. A failure names its seed.

use std::collections::BTreeSet;

use evenmatch_matcher::{Match, Queue, Rules, Ticket, TraceRun, TraceStep};
use evenmatch_terms::Time;
use serde_json::{Value, json};

use crate::checker::{CheckedPlayer, CheckedTeam, Checker, list, win_chance};
use crate::random_queue::{Dice, TIMEOUT};

struct Scene {
    config: Value,
    tickets: Vec<Value>,
}

impl Scene {
    fn new(seed: u64, most_players: u32, tickets: u32, secs: u32) -> Self {
        let mut dice = Dice::new(seed);
        let config = dice.config(most_players);
        Self { tickets: dice.tickets(&config, tickets, secs), config }
    }

    fn play(&self) -> Vec<TraceStep> {
        let rules = Rules::new(&serde_json::from_value(self.config.clone()).unwrap()).unwrap();
        let arrivals = self.tickets.iter().map(|line| {
            let ticket = json!({"id": line["id"], "players": line["players"]});
            let at = Time::from_millis((line["at"].as_f64().unwrap() * 1000.0) as i64);
            (at, serde_json::from_value::<Ticket>(ticket).unwrap())
        });
        TraceRun::new(Queue::new(rules, win_chance()), arrivals.collect()).collect()
    }

    fn ticket(&self, id: &str) -> &Value {
        self.tickets.iter().find(|ticket| ticket["id"] == id).unwrap()
    }

    fn benches<'a>(&'a self, formed: &'a Match) -> Vec<CheckedTeam<'a>> {
        let mut benches = vec![CheckedTeam::default(); formed.teams.len()];
        for (bench, team) in benches.iter_mut().zip(&formed.teams) {
            for seat in &team.players {
                let role = seat.role.as_deref();
                let Some(ticket) = seat.ticket.as_ref().map(|id| self.ticket(id)) else {
                    bench.bots.push((role, seat.rating));
                    continue;
                };
                let player = list(&ticket["players"]).iter().find(|p| p["id"] == *seat.id).unwrap();
                bench.guests.push(CheckedPlayer { ticket, player, role });
            }
        }
        benches
    }

    /// Checks every match, and shows `after_tick` the tickets that each tick left unmatched.
    /// Returns the number of matches.
    fn referee(&self, seed: u64, mut after_tick: impl FnMut(&Checker, &[&Value])) -> usize {
        let mut checker = Checker { config: &self.config, earlier: Vec::new(), now: 0.0 };
        let mut ended = BTreeSet::new();
        for step in self.play() {
            checker.now = step.at.secs_f64();
            let mut seated = BTreeSet::new();
            let gone = step.tick.matches.iter().flat_map(Match::tickets);
            for id in gone.chain(step.refused.iter().map(|(id, _)| id)) {
                assert!(ended.insert(id.to_string()), "seed {seed}: {id} ends twice");
            }
            for formed in &step.tick.matches {
                let verdict = checker.check(&self.benches(formed), formed.region.as_deref());
                assert_eq!(verdict, Ok(()), "seed {seed}: {}\n{}", self.config, json!(formed));
                let people = formed.seats().filter(|seat| seat.ticket.is_some());
                checker.earlier.push(people.clone().map(|seat| seat.id.to_string()).collect());
                assert!(people.into_iter().all(|seat| seated.insert(&seat.id)), "seed {seed}");
            }
            let left = self.tickets.iter().filter(|ticket| {
                ticket["at"].as_f64() <= Some(checker.now)
                    && !ended.contains(ticket["id"].as_str().unwrap())
            });
            after_tick(&checker, &Vec::from_iter(left));
            assert!(step.tick.expired.iter().all(|id| ended.insert(id.to_string())), "seed {seed}");
        }
        assert_eq!(ended.len(), self.tickets.len(), "seed {seed}: a ticket was lost");
        checker.earlier.len()
    }
}

#[test]
fn no_limit_is_broken_no_party_split_and_no_player_seated_twice() {
    let scenes =
        (0..120).map(|seed| (seed, Scene::new(seed, [4, 10, 24][seed as usize % 3], 80, 50)));
    let matches: usize = scenes.map(|(seed, scene)| scene.referee(seed, |_, _| ())).sum();
    assert!(matches > 600, "only {matches} matches were checked");
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for seed in 0..40 {
        let scene = Scene::new(seed, 10, 80, 50);
        let [first, second] = [(); 2].map(|()| format!("{:?}", scene.play()));
        assert!(first == second, "seed {seed}");
    }
}

/// Whether any way of seating some of `others` beside those already seated is legal.
fn can_complete<'a>(
    checker: &Checker<'a>,
    teams: &mut [CheckedTeam<'a>],
    others: &[&'a Value],
) -> bool {
    let regions = [None, Some("eu"), Some("us"), Some("kr")];
    let is_full = |team: &CheckedTeam| checker.config["team_size"] == team.guests.len();
    if teams.iter().all(is_full) {
        return regions.into_iter().any(|region| checker.check(teams, region).is_ok());
    }
    (0..others.len()).any(|next| can_seat(checker, teams, others[next], &others[next + 1..]))
}

fn can_seat<'a>(
    checker: &Checker<'a>,
    teams: &mut [CheckedTeam<'a>],
    ticket: &'a Value,
    others: &[&'a Value],
) -> bool {
    let roles = match checker.config["roles"].as_object() {
        Some(roles) => roles.keys().map(|role| Some(role.as_str())).collect(),
        None => vec![None],
    };
    let (party, size) = (list(&ticket["players"]), checker.config["team_size"].as_u64().unwrap());
    let ways = 0..roles.len().pow(party.len() as u32);
    (0..teams.len()).flat_map(|team| ways.clone().map(move |way| (team, way))).any(|(team, way)| {
        let before = teams[team].guests.len();
        teams[team].guests.extend(party.iter().zip(0..).map(|(player, place)| CheckedPlayer {
            ticket,
            player,
            role: roles[way / roles.len().pow(place) % roles.len()],
        }));
        let done = before + party.len() <= size as usize && can_complete(checker, teams, others);
        teams[team].guests.truncate(before);
        done
    })
}

#[test]
fn no_ticket_expires_while_brute_force_finds_it_a_match() {
    let mut examined = 0;
    for seed in 0..300 {
        let scene = Scene::new(seed, 4, 16, TIMEOUT);
        let teams = scene.config["teams"].as_u64().unwrap() as usize;
        scene.referee(seed, |checker, left| {
            let last_tick =
                |ticket: &Value| ticket["at"].as_f64().unwrap().floor() + f64::from(TIMEOUT);
            for starved in left.iter().filter(|ticket| last_tick(ticket) == checker.now) {
                let mut others = left.to_vec();
                others.retain(|other| other["id"] != starved["id"]);
                let found =
                    can_seat(checker, &mut vec![CheckedTeam::default(); teams], starved, &others);
                assert!(!found, "seed {seed}: {starved} starved under {}", scene.config);
                examined += usize::from(others.len() > 3);
            }
        });
    }
    assert!(examined > 50, "only {examined} tickets expired in company");
}
