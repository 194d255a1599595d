//! Ways to cheat, played against every preset's ranked ladder.
//!
//! One player has the same honest games, with the same luck, in each career of a seed, and cheats
//! on top of them. Run with `--nocapture` to see what each way gains.

use evenmatch_config::{Config, Genre};
use evenmatch_ladder::{Imported, Ladder, LadderConfig, QueueBonuses};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Span, TeamResult, Time};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const SEEDS: u64 = 8;
const GAMES: u64 = 60;
const SKILL: f64 = 1550.0;
const ANA: PlayerId = PlayerId::literal("ana");

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cheat {
    None,
    /// After each game, a win over the same weak accounts.
    FarmWeak,
    /// After each game, a win over accounts that were made for it.
    FarmThrowaways,
    /// After each game, a win and a loss against the same equals.
    TakeTurns,
    /// After each game, a win that the same equals throw.
    BuyWins,
    /// Leaves each game that is being lost.
    Leave,
    /// A party mate leaves each game that is being lost.
    FriendLeaves,
    /// Knows everyone's true skill, and dodges the worst quarter or so of games.
    Dodge,
}

struct Career<'a> {
    ladder: Ladder,
    /// The teams' sizes. Ana has the first seat of the first.
    sizes: &'a [usize],
    now: Time,
    accounts: u64,
}

#[test]
fn no_way_of_cheating_ends_above_honest_play() {
    use Cheat::*;
    let mut gains = Vec::new();
    for genre in Genre::ALL {
        let config = Config::parse(genre.text, genre.name).unwrap();
        for (name, queue) in &config.queues {
            let ladder = config.ladder(config.ladder_of(name).unwrap());
            let teams =
                |side: evenmatch_matcher::Side| vec![side.team_size as usize; side.teams as usize];
            let sizes: Vec<usize> = queue.shape().into_iter().rev().flat_map(teams).collect();
            if !ladder.ranked {
                continue;
            }
            let mean = |cheat| {
                let total = |seed| Career::new(ladder, &sizes).play(cheat, seed);
                f64::from((0..SEEDS).map(total).sum::<i32>()) / SEEDS as f64
            };
            let honest = mean(Cheat::None);
            for cheat in [FarmWeak, FarmThrowaways, TakeTurns, BuyWins, Leave, FriendLeaves, Dodge]
            {
                if cheat != FriendLeaves || sizes[0] > 1 {
                    let gain = mean(cheat) - honest;
                    println!("{} {name} {cheat:?}: {gain:+.0}", genre.name);
                    gains.push((genre.name, cheat, gain));
                }
            }
        }
    }
    assert!(gains.len() > 40);
    gains.retain(|(_, _, gain)| *gain > 0.0);
    assert_eq!(gains, []);
}

impl<'a> Career<'a> {
    fn new(config: &LadderConfig, sizes: &'a [usize]) -> Self {
        let ladder = Ladder::new(config, Time::ZERO).quiet(true);
        Self { ladder, sizes, now: Time::ZERO, accounts: 0 }
    }

    /// Gives the points that Ana ends with.
    fn play(mut self, cheat: Cheat, seed: u64) -> i32 {
        self.settle(&ANA, SKILL);
        let accomplices = self.line_up(|_, number| PlayerId::numbered("accomplice", number));
        for (team, own) in accomplices.teams.iter().enumerate() {
            let rating = if cheat == Cheat::FarmWeak && team > 0 { 1000.0 } else { SKILL };
            own.players.iter().for_each(|seat| self.settle(&seat.id, rating));
        }
        for game in 0..GAMES {
            // Every other seed mirrors the one before, so that a cheat gains nothing from the luck.
            let sign = if seed.is_multiple_of(2) { 1.0 } else { -1.0 };
            self.honest_game(cheat, sign, &mut ChaCha8Rng::seed_from_u64(seed / 2 * GAMES + game));
            let mut rigged = accomplices.clone();
            if cheat == Cheat::FarmThrowaways {
                let others = rigged.teams[1..].iter_mut().flat_map(|team| &mut team.players);
                others.for_each(|seat| seat.id = self.new_account());
            }
            if matches!(
                cheat,
                Cheat::FarmWeak | Cheat::FarmThrowaways | Cheat::TakeTurns | Cheat::BuyWins
            ) {
                self.record(&rigged);
            }
            if cheat == Cheat::TakeTurns {
                rigged.teams.iter_mut().rev().zip(1..).for_each(|(team, rank)| team.rank = rank);
                self.record(&rigged);
            }
        }
        self.ladder.standing(&ANA).unwrap().total().unwrap()
    }

    /// A game against strangers who are matched by Ana's rating.
    fn honest_game(&mut self, cheat: Cheat, sign: f64, luck: &mut ChaCha8Rng) {
        let mut normal = |spread: f64| sign * spread * luck.sample::<f64, _>(StandardNormal);
        let rating = self.ladder.standing(&ANA).unwrap().skill().rating();
        let mut result = self.line_up(|career, _| career.new_account());
        let noise: Vec<f64> = self.sizes.iter().map(|_| normal(200.0)).collect();
        let skills = loop {
            let mut skills = vec![0.0; self.sizes.len()];
            for (team, skill) in result.teams.iter().zip(&mut skills) {
                for seat in team.players.iter().filter(|seat| seat.id != ANA) {
                    let own = rating + normal(40.0);
                    self.settle(&seat.id, own);
                    *skill += (own + normal(60.0)) / team.players.len() as f64;
                }
            }
            let others = skills[1..].iter().sum::<f64>() / (skills.len() - 1) as f64;
            let edge = skills[0] + rating / self.sizes[0] as f64 - others;
            skills[0] += SKILL / self.sizes[0] as f64;
            if cheat != Cheat::Dodge || edge > -30.0 {
                break skills;
            }
            self.ladder.dodge(&ANA, self.now);
        };
        let form = |team: usize| skills[team] + noise[team];
        for (place, team) in result.teams.iter_mut().enumerate() {
            team.rank =
                1 + (0..skills.len()).filter(|other| form(*other) > form(place)).count() as u32;
        }
        let is_losing = result.outcome(&result.teams[0]).is_lt();
        let own = &mut result.teams[0].players;
        own.iter_mut().take(2).for_each(|seat| seat.party = "duo".parse().ok());
        if is_losing && matches!(cheat, Cheat::Leave | Cheat::FriendLeaves) {
            let leaver = &mut own[usize::from(cheat == Cheat::FriendLeaves)];
            (leaver.left, leaver.played) = (true, 0.3);
        }
        self.record(&result);
    }

    /// Ana's team first, and the others behind it in order.
    fn line_up(&mut self, mut name: impl FnMut(&mut Self, u64) -> PlayerId) -> MatchResult {
        let (mut teams, mut numbers) = (Vec::new(), 0..);
        for (rank, size) in (1..).zip(self.sizes) {
            let seats =
                numbers.by_ref().take(*size).map(|number| PlayerResult::new(name(self, number)));
            teams.push(TeamResult::new(rank, seats.collect()));
        }
        teams[0].players[0].id = ANA;
        MatchResult::new(teams)
    }

    fn new_account(&mut self) -> PlayerId {
        self.accounts += 1;
        PlayerId::numbered("p", self.accounts)
    }

    /// Gives an account a rating that is well known.
    fn settle(&mut self, id: &PlayerId, rating: f64) {
        self.ladder.import(Imported::new(id.clone(), rating, Some(60.0), Some(200)), self.now);
    }

    fn record(&mut self, result: &MatchResult) {
        self.now += Span::from_secs(1200);
        self.ladder.record(result, self.now, &QueueBonuses::default());
    }
}
