//! The bots: who they are, who their friends are, and how well they really play.

use std::collections::BTreeMap;

use evenmatch_terms::Points;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::StandardNormal;
use serde_json::{Value, json};

use super::Dice;

const ROLES: [&str; 5] = ["top", "jungle", "mid", "adc", "support"];
const REGIONS: [&str; 3] = ["seoul", "tokyo", "singapore"];
/// Milliseconds from a home in each region to a server in each.
const LATENCIES: [[u32; 3]; 3] = [[8, 32, 70], [32, 8, 66], [70, 66, 8]];

const SMURFS: usize = 3;
const SMURF_SKILL: Points = 2600.0;
const NEWCOMER_SHARE: f64 = 0.06;
/// How far one player's form on the day strays from their skill.
const FORM: Points = 170.0;

/// One of the queues, and the bots that it gets.
pub(super) struct Mode {
    pub(super) queue: &'static str,
    has_roles: bool,
    share: f64,
    /// The sizes of party, each as often as it occurs.
    parties: &'static [usize],
}

const FRIENDS: &[usize] = &[1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3];
pub(super) static MODES: [Mode; 3] = [
    Mode { queue: "duel", has_roles: false, share: 0.2, parties: &[1] },
    Mode { queue: "squads", has_roles: false, share: 0.35, parties: FRIENDS },
    Mode { queue: "moba", has_roles: true, share: 0.45, parties: FRIENDS },
];

pub(super) struct Bot {
    pub(super) name: String,
    /// Known to the game alone. The server has to find it out.
    pub(super) skill: Points,
    roles: Vec<&'static str>,
    latencies: [u32; 3],
}

/// One bot, or friends who always queue together.
pub(super) struct Party {
    pub(super) mode: &'static Mode,
    pub(super) bots: Vec<Bot>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Brings a rating from the game's old system.
    Veteran,
    Newcomer,
    /// A duellist on a new account, who is better than anyone.
    Smurf,
}

pub(super) struct Crowd {
    pub(super) parties: Vec<Party>,
    /// Each bot's party, and their place in it.
    places: BTreeMap<String, (usize, usize)>,
}

/// How one team fared.
pub(super) struct Showing {
    pub(super) rank: u32,
    /// Kills and deaths, for each player.
    pub(super) stats: Vec<Value>,
}

impl Crowd {
    pub(super) fn gather(players: usize, dice: &mut Dice) -> Self {
        let (mut names, mut parties) = (names(dice), Vec::new());
        for mode in &MODES {
            let mut room = (mode.share * players as f64).round() as usize;
            while room > 0 {
                let size = mode.parties.choose(dice).map_or(1, |size| room.min(*size));
                parties.push(Party::new(mode, names.by_ref().take(size), dice));
                room -= size;
            }
        }
        for party in &mut parties[..SMURFS] {
            (party.bots[0].skill, party.origin) = (SMURF_SKILL, Origin::Smurf);
        }
        let mut places = BTreeMap::new();
        for (number, party) in parties.iter().enumerate() {
            let bots = party.bots.iter().enumerate();
            places.extend(bots.map(|(place, bot)| (bot.name.clone(), (number, place))));
        }
        Self { parties, places }
    }

    pub(super) fn bots(&self, queue: &str, origin: Origin) -> impl Iterator<Item = &Bot> {
        let is_wanted = move |party: &&Party| party.mode.queue == queue && party.origin == origin;
        self.parties.iter().filter(is_wanted).flat_map(|party| &party.bots)
    }

    /// `None` for a player whom a visitor has queued.
    pub(super) fn party_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).map(|(party, _)| *party)
    }

    pub(super) fn skill_of(&self, name: &str) -> Option<Points> {
        self.places.get(name).map(|(party, place)| self.parties[*party].bots[*place].skill)
    }
}

impl Party {
    fn new(mode: &'static Mode, names: impl Iterator<Item = String>, dice: &mut Dice) -> Self {
        let level = 1500.0 + 280.0 * noise(dice).clamp(-2.4, 2.4);
        let home = LATENCIES[[0, 0, 0, 1, 1, 2][dice.random_range(0..6)]];
        let mut roles = ROLES;
        roles.shuffle(dice);
        let bot = |(place, name): (usize, String)| Bot {
            name,
            skill: level + 70.0 * noise(dice),
            roles: roles.iter().copied().cycle().skip(place).take(3).collect(),
            latencies: home.map(|millis| millis + dice.random_range(0..15)),
        };
        let bots = names.enumerate().map(bot).collect();
        let is_new = dice.random_bool(NEWCOMER_SHARE);
        Self { mode, bots, origin: if is_new { Origin::Newcomer } else { Origin::Veteran } }
    }

    /// It states no rating, so the stored one is used.
    pub(super) fn ticket(&self) -> Value {
        let player = |bot: &Bot| {
            let roles: &[&str] = if self.mode.has_roles { &bot.roles } else { &[] };
            let latency: BTreeMap<_, _> = REGIONS.into_iter().zip(bot.latencies).collect();
            json!({"id": bot.name, "roles": roles, "latency": latency})
        };
        json!({"queue": self.mode.queue, "players": Vec::from_iter(self.bots.iter().map(player))})
    }
}

/// Plays a match between teams of these skills.
pub(super) fn play(teams: &[Vec<Points>], dice: &mut Dice) -> Vec<Showing> {
    let mut on_the_day = |skill: &Points| skill + FORM * noise(dice);
    let forms: Vec<Vec<Points>> =
        teams.iter().map(|team| team.iter().map(&mut on_the_day).collect()).collect();
    let strengths: Vec<Points> = forms.iter().map(|team| mean(team)).collect();
    let par = mean(&strengths);
    let stats = |form: &Points| {
        let lead = ((form - par) / 700.0).exp();
        json!({"kills": (8.0 * lead).round(), "deaths": (8.0 / lead).round()})
    };
    let showing = |(team, own): (&Vec<Points>, &Points)| Showing {
        rank: 1 + strengths.iter().filter(|other| *other > own).count() as u32,
        stats: team.iter().map(stats).collect(),
    };
    forms.iter().zip(&strengths).map(showing).collect()
}

pub(super) fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len().max(1) as f64
}

pub(super) fn noise(dice: &mut Dice) -> f64 {
    dice.sample(StandardNormal)
}

/// Names without end, and none twice.
fn names(dice: &mut Dice) -> impl Iterator<Item = String> + use<> {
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
    plain.shuffle(dice);
    (0..).map(move |number| match (&plain[number % plain.len()], number / plain.len()) {
        (name, 0) => name.clone(),
        (name, lap) => format!("{name}{}", lap + 1),
    })
}
