//! Random line-ups, put both to the judge and to the real matcher on the converted rules.

use std::collections::BTreeSet;

use evenmatch_config::Config;
use evenmatch_matcher::{Match, Player, Queue, Rules, Ticket, WinChance};
use evenmatch_terms::{Span, TicketId, Time};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::judge::{Judge, items, number, party_of, text};

const WAITS: [f64; 10] = [0.0, 4.0, 5.0, 10.0, 14.0, 15.0, 25.0, 35.0, 65.0, 125.0];

/// Every match that the matcher forms must be legal, and where the judge admits the line-up as it
/// was dealt, the matcher must form one. Gives how many line-ups were admitted and refused.
pub(super) fn agree(name: &str, rule_set: &str, config: &Config, trials: u64) -> (u32, u32) {
    let judge = Judge::of(rule_set);
    let (mut admitted, mut refused) = (0, 0);
    for seed in 0..trials {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        let waited = *pick(&WAITS, &mut dice);
        let dealt = deal(&judge, waited, &mut dice);
        let players = dealt.concat();
        let tickets = (1..)
            .zip(players.chunk_by(|a, b| party_of(a) == party_of(b)))
            .map(|(n, party)| Ticket::new(TicketId::numbered("t", n), party.to_vec()));
        let formed = matches(config, &tickets.collect::<Vec<_>>(), waited);
        for one in &formed {
            let seated = |team: &evenmatch_matcher::Team| {
                players.iter().filter(|p| team.players.iter().any(|seat| seat.id == p.id)).collect()
            };
            let teams: Vec<Vec<&Player>> = one.teams.iter().map(seated).collect();
            assert!(
                judge.admits(&teams, waited),
                "{name}, seed {seed}: illegal after {waited} s: {}",
                json!(teams)
            );
        }
        let is_legal = judge
            .admits(&dealt.iter().map(|team| team.iter().collect()).collect::<Vec<_>>(), waited);
        assert!(
            !is_legal || !formed.is_empty(),
            "{name}, seed {seed}: missed after {waited} s: {}",
            json!(dealt)
        );
        admitted += u32::from(is_legal);
        refused += u32::from(formed.is_empty());
    }
    (admitted, refused)
}

/// What each queue forms from tickets that have all waited this long.
pub(super) fn matches(config: &Config, tickets: &[Ticket], waited: f64) -> Vec<Match> {
    let each = config.queues.values().flat_map(|settings| {
        let mut queue = Queue::new(
            Rules::new(settings).expect("a parsed queue is sound"),
            WinChance::default(),
        );
        // A ticket that the queue refuses at the door is in no match, which the judge then weighs.
        tickets.iter().for_each(|ticket| drop(queue.join(ticket.clone(), Time::ZERO)));
        queue.tick(Time::ZERO + Span::from_secs_f64(waited)).matches
    });
    each.collect()
}

/// Teams near their bounds in size, of players who are more or less alike. In half of the line-ups,
/// some are in parties, whose players share a latency, as the guide's mean does not carry over.
fn deal(judge: &Judge, waited: f64, dice: &mut ChaCha8Rng) -> Vec<Vec<Player>> {
    let attributes = items(&judge.0["playerAttributes"]);
    let moods: Vec<Mood> = attributes.iter().map(|_| Mood::new(judge, dice)).collect();
    let (slowest, share, wobble) =
        (*pick(&[40, 40, 90, 130, 210], dice), dice.random_range(-0.1..1.2), dice.random_bool(0.3));
    let (mut count, joining) = (0, *pick(&[0.0, 0.5], dice));
    let (mut ticket, mut latency) = (0, 0);
    let team = |(place, team): (usize, &Value)| {
        let (min, max) = (number(&team["minPlayers"]), number(&team["maxPlayers"]));
        let size = (min + share * (max - min)).floor().min(max)
            - f64::from(wobble && dice.random_bool(0.4));
        let player = |seat| {
            count += 1;
            if seat == 0 || !dice.random_bool(joining) {
                (ticket, latency) = (count, dice.random_range(10..=slowest));
            }
            let mut player = json!({ "id": format!("p{count}"), "latency": { "seoul": latency }, "attributes": { "ticket": ticket } });
            for (attribute, mood) in attributes.iter().zip(&moods) {
                let (name, value) =
                    (text(&attribute["name"]), mood.value(attribute, place, count, dice));
                match name {
                    "skill" => player["rating"] = value.clone(),
                    "BlockList" => player["avoid"] = value.clone(),
                    _ => {}
                }
                if !value.is_null() {
                    player["attributes"][name] = value;
                }
            }
            serde_json::from_value(player).expect("a player")
        };
        (0..size.max(1.0) as u32).map(player).collect()
    };
    judge.teams(waited).iter().enumerate().map(team).collect()
}

/// How one attribute varies in one line-up.
struct Mood {
    base: u32,
    range: u32,
    by_team: bool,
    words: Vec<(String, f64)>,
}

impl Mood {
    fn new(judge: &Judge, dice: &mut ChaCha8Rng) -> Self {
        let named = items(&judge.0["rules"])
            .iter()
            .flat_map(|rule| items(&rule["referenceValue"]))
            .filter_map(Value::as_str);
        let words: BTreeSet<_> =
            named.filter(|word| !word.contains('[')).chain(["a", "any", "b"]).collect();
        Self {
            words: words
                .into_iter()
                .map(|word| (word.into(), *pick(&[0.0, 0.4, 0.9, 1.0], dice)))
                .collect(),
            base: *pick(&[0, 10, 20], dice),
            range: *pick(&[0, 2, 8, 30, 150, 1500], dice),
            by_team: dice.random_bool(0.4),
        }
    }

    fn value(&self, attribute: &Value, team: usize, player: u32, dice: &mut ChaCha8Rng) -> Value {
        let mut held = self
            .words
            .iter()
            .filter(|(_, chance)| dice.random_bool(*chance))
            .map(|(word, _)| word.as_str());
        match text(&attribute["type"]) {
            _ if attribute["name"] == "BlockList" => {
                json!([format!("p{}", player + 1 + self.range / 2)])
            }
            "string_list" => held.collect(),
            "string" => held.next().unwrap_or("c").into(),
            "number" if self.by_team => team.into(),
            "number" => (self.base + dice.random_range(0..=self.range)).into(),
            _ => Value::Null,
        }
    }
}

fn pick<'a, T>(choices: &'a [T], dice: &mut ChaCha8Rng) -> &'a T {
    choices.choose(dice).expect("there is a choice")
}
