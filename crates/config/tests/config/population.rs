//! Seeded players for any queue: in parties and alone, settled and new, near and far.

use evenmatch_matcher::{Player, QueueConfig, Ticket, Value};
use evenmatch_terms::{Name, PlayerId, TicketId, Time};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp, Normal};

/// Each size, and its share of the tickets.
const PARTIES: [(usize, u32); 5] = [(1, 66), (2, 20), (3, 7), (4, 2), (5, 5)];
static MAPS: [Name; 3] = [Name::literal("ice"), Name::literal("sand"), Name::literal("sea")];

pub(crate) struct Population<'a> {
    queue: &'a QueueConfig,
    random: ChaCha8Rng,
    players: u64,
}

impl<'a> Population<'a> {
    pub(crate) fn new(queue: &'a QueueConfig, seed: u64) -> Self {
        Self { queue, random: ChaCha8Rng::seed_from_u64(seed), players: 0 }
    }

    pub(crate) fn arrivals(mut self, players_per_minute: f64, secs: f64) -> Vec<(Time, Ticket)> {
        let pause = Exp::new(players_per_minute / 60.0).unwrap();
        let (mut at, mut arrivals) = (0.0, Vec::new());
        while at < secs {
            let ticket = Ticket::new(TicketId::numbered("t", self.players), self.party());
            let pause = ticket.players.len() as f64 * pause.sample(&mut self.random);
            arrivals.push((Time::from_millis((at * 1000.0) as i64), ticket));
            at += pause;
        }
        arrivals
    }

    fn party(&mut self) -> Vec<Player> {
        let fitting = &PARTIES[..self.queue.largest_team().min(PARTIES.len())];
        let size = fitting.choose_weighted(&mut self.random, |party| party.1).unwrap().0;
        let (middle, is_east) = (self.normal(1500.0, 280.0), self.random.random_bool(0.3));
        let roles = self.roles(size);
        let maps = self.random.random_bool(0.5).then(|| MAPS.sample(&mut self.random, 2));
        let maps = maps.map(|maps| Value::List(maps.cloned().collect()));
        let mut party = Vec::from_iter((0..size).map(|_| self.player(middle)));
        for (player, roles) in party.iter_mut().zip(roles) {
            player.roles = roles;
            player.latency.insert(Name::literal("east"), if is_east { 15.0 } else { 75.0 });
            player.latency.insert(Name::literal("west"), if is_east { 75.0 } else { 15.0 });
            for list in [Name::literal("dungeons"), Name::literal("tracks")] {
                maps.iter().for_each(|maps| player.attributes.insert(list.clone(), maps.clone()));
            }
        }
        party
    }

    /// One in eight is new, and has what a ladder gives a player in placement.
    fn player(&mut self, middle: f64) -> Player {
        self.players += 1;
        let mut player = Player::new(PlayerId::numbered("p", self.players));
        (player.rating, player.deviation, player.games, player.extra_window) =
            match self.random.random_bool(0.125) {
                true => (Some(1500.0), Some(300.0), Some(0), Some(400.0)),
                false => (Some(self.normal(middle, 110.0)), Some(60.0), Some(200), None),
            };
        player
    }

    /// Friends share out one team's seats. Each has a first choice, and most would take any other.
    fn roles(&mut self, size: usize) -> Vec<Vec<Name>> {
        let sides = self.queue.shape();
        let fitting = sides.iter().filter(|side| side.team_size as usize >= size);
        let seats = fitting.flat_map(|side| &side.roles);
        let mut seats = Vec::from_iter(seats.flat_map(|(role, n)| vec![role; *n as usize]));
        seats.shuffle(&mut self.random);
        let wishes = (0..size).map(|place| {
            let flexible = self.random.random_bool(0.6).then_some(Name::literal("any"));
            let first = seats.get(place).map(|role| (*role).clone());
            first.map_or_else(Vec::new, |first| [first].into_iter().chain(flexible).collect())
        });
        wishes.collect()
    }

    fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        Normal::new(mean, deviation).unwrap().sample(&mut self.random).round()
    }
}
