//! The bots: who they are, who their friends are, and how well they really play.

use std::collections::BTreeMap;

use evenmatch_config::Config;
use evenmatch_matcher::Player;
use evenmatch_sim::{Population, Scenario, SyntheticPlayer};
use evenmatch_terms::{Fault, PlayerId, Points, Span};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const SMURFS: usize = 3;

/// Each queue, with its share of the bots. The smurfs are in the first.
pub(super) const QUEUES: [(&str, f64); 3] = [("duel", 0.2), ("squads", 0.35), ("moba", 0.45)];

/// The simulator's players, changed where a small crowd that never logs off needs it.
pub(super) fn population() -> Population {
    let mut population = Population::default();
    (population.days, population.newcomers.per_week) = (Some(1), 0.0);
    // The server has that much to learn of the ratings from the game's old system.
    (population.skill.rated, population.skill.rating_error) = (0.94, 150.0);
    population.parties.sizes = Some(vec![9.0, 2.0, 1.0]);
    // With a scarce role, the same few bots would wait for ever.
    population.roles.popularity.clear();
    (population.roles.second, population.roles.any) = (1.0, 0.5);
    population.newcomers.smurf_skill = 2600.0;
    // Everything is quick, so that there is always something to see.
    let (habits, conduct) = (&mut population.habits, &mut population.conduct);
    habits.match_length = Span::from_secs(10);
    (habits.patience, habits.patience_spread) = (Span::from_secs(90), 0.3);
    (conduct.answer_time, conduct.dodges, conduct.away) = (Span::from_millis(400), 0.003, 0.0);
    population
}

pub(super) struct Bot {
    pub(super) player: Player,
    /// Known to the game alone. The server has to find it out.
    pub(super) skill: Points,
    pub(super) origin: Origin,
}

/// One bot, or friends who always queue together.
pub(super) struct Party {
    pub(super) queue: &'static str,
    pub(super) bots: Vec<Bot>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// Brings this rating from the game's old system.
    Veteran(Points),
    Newcomer,
    /// A duellist on a new account, who is better than anyone.
    Smurf,
}

pub(super) struct Crowd {
    pub(super) parties: Vec<Party>,
    /// Each bot's party, and their place in it.
    places: BTreeMap<PlayerId, (usize, usize)>,
}

impl Crowd {
    pub(super) fn gather(config: &Config, players: u32, seed: u64) -> Result<Self, Fault> {
        let (mut names, mut parties) = (names(&mut ChaCha8Rng::seed_from_u64(seed)), Vec::new());
        for (number, (queue, share)) in (0..).zip(QUEUES) {
            let mut population = population();
            population.players = Some((share * f64::from(players)).round() as u32);
            for friends in Scenario::new(config, queue, &population, seed.wrapping_add(number))?
                .friend_groups()
            {
                let bots = friends.into_iter().zip(&mut names).map(Bot::new).collect();
                parties.push(Party { queue, bots });
            }
        }
        for party in &mut parties[..SMURFS] {
            (party.bots[0].skill, party.bots[0].origin) =
                (population().newcomers.smurf_skill, Origin::Smurf);
        }
        let mut places = BTreeMap::new();
        for (number, party) in parties.iter().enumerate() {
            let bots = party.bots.iter().enumerate();
            places.extend(bots.map(|(place, bot)| (bot.player.id.clone(), (number, place))));
        }
        Ok(Self { parties, places })
    }

    pub(super) fn bots(&self, queue: &str) -> impl Iterator<Item = &Bot> {
        self.parties.iter().filter(move |party| party.queue == queue).flat_map(|party| &party.bots)
    }

    /// `None` for a player whom a visitor has queued.
    pub(super) fn party_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).map(|(party, _)| *party)
    }

    pub(super) fn bot(&self, name: &str) -> Option<&Bot> {
        self.places.get(name).map(|(party, place)| &self.parties[*party].bots[*place])
    }
}

impl Bot {
    fn new(
        (SyntheticPlayer { mut player, skill, rating }, name): (SyntheticPlayer, String),
    ) -> Self {
        player.id = PlayerId::new(&name).unwrap_or(player.id);
        Self { player, skill, origin: rating.map_or(Origin::Newcomer, Origin::Veteran) }
    }
}

impl Party {
    /// It states no rating, so the stored one is used.
    pub(super) fn ticket(&self) -> Value {
        json!({"queue": self.queue, "players": Vec::from_iter(self.bots.iter().map(|bot| &bot.player))})
    }
}

pub(super) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len().max(1) as f64
}

/// Names without end, and none twice.
fn names(random: &mut ChaCha8Rng) -> impl Iterator<Item = String> + use<> {
    const WORDS: [(&str, &str); 2] = [
        (
            "Amber Arctic Bold Brisk Cobalt Cosmic Crimson Dusky Electric Fancy Frosty Gentle \
             Grumpy Hasty Hidden Jade Lucky Lunar Mellow Misty Neon Nimble Quiet Rapid Rusty \
             Salty Silver Sleepy Solar Stormy Velvet Wild",
            "Badger Bison Cobra Comet Crane Dingo Falcon Ferret Gecko Heron Ibex Jackal Koala \
             Lemur Lynx Magpie Mantis Moth Narwhal Orca Otter Panda Puffin Raven Tapir Tiger \
             Viper Walrus",
        ),
        (
            "날쌘 졸린 용감한 배고픈 푸른 조용한 신난 느긋한",
            "호랑이 까치 수달 여우 고래 너구리 두루미 다람쥐",
        ),
    ];
    let pairs = |(firsts, lasts): (&'static str, &'static str)| {
        firsts
            .split(' ')
            .flat_map(move |first| lasts.split(' ').map(move |last| [first, last].concat()))
    };
    let mut plain: Vec<String> = WORDS.into_iter().flat_map(pairs).collect();
    plain.shuffle(random);
    (0..).map(move |number| match (&plain[number % plain.len()], number / plain.len()) {
        (name, 0) => name.clone(),
        (name, lap) => format!("{name}{}", lap + 1),
    })
}
