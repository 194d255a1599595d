//! Invents the players, those who will join later included.

use std::ops::Range;

use evenmatch_matcher::QueueConfig;
use evenmatch_terms::{Name, PlayerId, Points};

use crate::population::Population;
use crate::random::{Purpose, Random};
use crate::scenario::Scenario;

/// The share of the variance of skill that friends have in common.
const FRIENDS_ALIKE: f64 = 0.8;
const PLAY_CHANCE_SPREAD: f64 = 0.5;
const SMURF_SPREAD: Points = 100.0;

#[derive(Default)]
pub(super) struct People {
    pub(super) all: Vec<Person>,
    /// In the order in which they join.
    pub(super) friend_groups: Vec<FriendGroup>,
    pub(super) roles: Vec<Name>,
}

/// Friends who may queue together, or one person alone.
pub(super) struct FriendGroup {
    pub(super) members: Range<usize>,
    pub(super) first_day: u32,
    /// The chance that they play on a given day.
    pub(super) play_chance: f64,
}

#[derive(Clone, Default)]
pub(super) struct Person {
    /// Their true skill once they have learned the game.
    pub(super) talent: Points,
    pub(super) handicap: Points,
    /// The rating that they have on the first day, if any.
    pub(super) first_rating: Option<f32>,
    pub(super) region: u8,
    /// Milliseconds added to every route.
    pub(super) last_mile: u8,
    /// Places in [`People::roles`], best liked first.
    pub(super) roles: [Option<u8>; 2],
    pub(super) takes_any_role: bool,
    /// Picks their attributes. Friends share it.
    pub(super) attribute_seed: u16,
    /// The recorded ticket of their region that they copy, and their place on it.
    pub(super) recorded: Option<(u16, u8)>,
    /// Whether they live outside the region that the report is about.
    pub(super) is_elsewhere: bool,

    pub(super) presence: Presence,
    pub(super) games: u32,
    pub(super) lopsided_run: u8,
    pub(super) had_bad_run_today: bool,
    /// Empty but for the first member of a party, or a solo player.
    pub(super) session: Session,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Presence {
    #[default]
    Away,
    Online,
    Gone,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Session {
    pub(super) size: u16,
    pub(super) games_left: u16,
}

impl Person {
    pub(super) fn skill(&self) -> Points {
        self.talent - self.handicap
    }
}

pub(super) fn id_of(person: usize) -> PlayerId {
    PlayerId::numbered("p", person as u64)
}

/// The place that the id of a player stands for.
pub(super) fn place_of(id: &str) -> Option<usize> {
    id.strip_prefix('p')?.parse().ok()
}

impl People {
    pub(super) fn generate(scenario: &Scenario) -> Self {
        let (population, queue) = (&scenario.population, scenario.rules.config());
        let mut generator = Generator::new(population, queue, scenario.seed);
        let mut people =
            Self { all: Vec::new(), friend_groups: Vec::new(), roles: queue.role_names() };
        for day in 0..=scenario.days() {
            while people.all.len() < scenario.accounts_after(day) {
                generator.add_group(&mut people, day.checked_sub(1));
            }
        }
        people
    }
}

struct Generator<'a> {
    population: &'a Population,
    random: Random,
    group_sizes: Vec<f64>,
    regions: Vec<f64>,
    roles: Vec<f64>,
}

impl<'a> Generator<'a> {
    fn new(population: &'a Population, queue: &QueueConfig, seed: u64) -> Self {
        let shape = queue.shape();
        let demand = |role: &Name| {
            let seats = shape.iter().map(|side| side.teams * side.roles.get(role).unwrap_or(&0));
            f64::from(seats.sum::<u32>()) * population.roles.popularity.get(role).unwrap_or(&1.0)
        };
        Self {
            population,
            random: Random::new(seed, Purpose::People),
            group_sizes: population.parties.sizes.clone().unwrap_or_default(),
            regions: population.regions.iter().map(|region| region.share).collect(),
            roles: queue.role_names().iter().map(demand).collect(),
        }
    }

    /// `joins_on` is `None` for those who are there from the start.
    fn add_group(&mut self, people: &mut People, joins_on: Option<u32>) {
        let Population { skill, habits, .. } = self.population;
        let size = self.random.pick(&self.group_sizes) + 1;
        let shared = Person {
            talent: skill.mean + self.random.normal(skill.spread * FRIENDS_ALIKE.sqrt()),
            region: self.random.pick(&self.regions) as u8,
            attribute_seed: (self.random.uniform() * f64::from(u16::MAX)) as u16,
            ..Person::default()
        };
        let first = people.all.len();
        people.all.extend((0..size).map(|_| self.person(&shared, joins_on.is_some())));
        // Days off are what varies, by a factor that keeps the chance of playing below 1.
        let days_off = 1.0 - habits.days_per_week / 7.0;
        let play_chance = 1.0 - libm::pow(days_off, self.random.log_normal(PLAY_CHANCE_SPREAD));
        let first_day = joins_on.unwrap_or(0);
        people.friend_groups.push(FriendGroup {
            members: first..first + size,
            first_day,
            play_chance,
        });
    }

    fn person(&mut self, shared: &Person, is_new: bool) -> Person {
        let Population { skill, newcomers, .. } = self.population;
        let own = self.random.normal(skill.spread * (1.0 - FRIENDS_ALIKE).sqrt());
        let mut person = Person { talent: shared.talent + own, ..shared.clone() };
        person.last_mile = (5.0 * self.random.log_normal(0.7)) as u8;
        self.choose_roles(&mut person);
        if !is_new {
            let rating = self.estimate_of(person.talent) as f32;
            person.first_rating = self.random.chance(skill.rated).then_some(rating);
        } else if self.random.chance(newcomers.smurfs) {
            person.talent = newcomers.smurf_skill + self.random.normal(SMURF_SPREAD);
        } else {
            person.handicap = newcomers.handicap;
        }
        person
    }

    /// A rating that is as likely too high as too low, whatever its value, as a good model's is.
    fn estimate_of(&mut self, talent: Points) -> Points {
        let skill = &self.population.skill;
        let noise = (skill.rating_error / skill.spread.max(1.0)).powi(2).min(1.0);
        let error = self.random.normal(skill.rating_error * (1.0 - noise).sqrt());
        skill.mean + (talent - skill.mean) * (1.0 - noise) + error
    }

    fn choose_roles(&mut self, person: &mut Person) {
        if self.roles.len() < 2 {
            return;
        }
        let first = self.random.pick(&self.roles);
        let demand = std::mem::take(&mut self.roles[first]);
        let second = self.random.pick(&self.roles);
        self.roles[first] = demand;
        let has_second = self.random.chance(self.population.roles.second) && second != first;
        person.roles = [Some(first as u8), has_second.then_some(second as u8)];
        person.takes_any_role = self.random.chance(self.population.roles.any);
    }
}
