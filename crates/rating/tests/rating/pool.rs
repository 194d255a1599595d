//! Synthetic players with known skills, whose games follow Elo's curve on the teams' means.

use evenmatch_rating::standard::elo_expected;
use evenmatch_rating::{Change, FlagKind, Learned, Model, ModelKind, Options, RatingConfig, Skill};
use evenmatch_terms::{MatchResult, Name, PlayerId, PlayerResult, Points, TeamResult};
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const REGULARS: usize = 600;
const WARM_UP_GAMES: usize = 60;

/// The game that a pool plays.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) team_size: usize,
    /// How far one game's stat strays from skill. `None` for results that hold only ranks.
    pub(crate) stat_noise: Option<Points>,
    /// Whether players meet those of like rating in balanced teams, or anyone.
    pub(crate) matchmade: bool,
}

#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) truth: Points,
    pub(crate) skill: Skill,
}

/// Settled regulars, whom other accounts visit.
pub(crate) struct Pool {
    model: Model,
    rules: Rules,
    learned: Learned,
    accounts: Vec<Account>,
    random: ChaCha8Rng,
    smurf_flags: usize,
}

/// What became of many new accounts.
pub(crate) struct Arrivals {
    /// The median games until the rating was first within 150 of the truth.
    pub(crate) games_to_arrive: usize,
    pub(crate) flagged_in_10: f64,
    pub(crate) flagged_ever: f64,
}

impl Pool {
    pub(crate) fn new(kind: ModelKind, rules: Rules, seed: u64) -> Self {
        let model = Model::new(kind, &RatingConfig::default());
        let random = ChaCha8Rng::seed_from_u64(seed);
        let mut pool = Self {
            model,
            rules,
            learned: Learned::default(),
            accounts: Vec::new(),
            random,
            smurf_flags: 0,
        };
        pool.accounts = (0..REGULARS).map(|_| pool.newcomer(None)).collect();
        for _ in 0..REGULARS * WARM_UP_GAMES / (2 * rules.team_size) {
            let host = pool.random.random_range(0..REGULARS);
            let seats = pool.seats_for(host);
            let flags = pool.play(&seats, true).into_iter().filter_map(|change| change.flag);
            pool.smurf_flags += flags.filter(|flag| flag.kind == FlagKind::Smurf).count();
        }
        pool
    }

    /// Gives every regular their true skill as a rating, so that only a visitor's is in question.
    pub(crate) fn reveal(&mut self) {
        for account in &mut self.accounts {
            account.skill = self.model.imported(account.truth, Some(60.0), 100);
        }
    }

    /// The share of the regulars, all honest, who were called smurfs while everyone was new.
    pub(crate) fn founders_flagged(&self) -> f64 {
        self.smurf_flags as f64 / REGULARS as f64
    }

    /// A new account of this skill, or else an honest one of 1500 ± 300.
    pub(crate) fn newcomer(&mut self, truth: Option<Points>) -> Account {
        Account {
            truth: truth.unwrap_or_else(|| 1500.0 + self.noise(300.0)),
            skill: self.model.newcomer(),
        }
    }

    pub(crate) fn regular(&mut self) -> Account {
        self.accounts[self.random.random_range(0..REGULARS)].clone()
    }

    /// Plays one game among regulars, whose own ratings are left as they were.
    pub(crate) fn visit(&mut self, visitor: &mut Account) -> Change {
        self.accounts.push(visitor.clone());
        let seats = self.seats_for(REGULARS);
        let mut changes = self.play(&seats, false);
        *visitor = self.accounts.swap_remove(REGULARS);
        changes
            .swap_remove(seats.iter().position(|account| *account == REGULARS).unwrap_or_default())
    }

    /// The game, counted from 1, that first raises this flag.
    pub(crate) fn games_to_flag(
        &mut self,
        account: &mut Account,
        kind: FlagKind,
        most: usize,
    ) -> Option<usize> {
        (1..=most).find(|_| self.visit(account).flag.is_some_and(|flag| flag.kind == kind))
    }

    pub(crate) fn arrivals(
        &mut self,
        count: usize,
        truth: Option<Points>,
        games: usize,
    ) -> Arrivals {
        let (mut arrived, mut flagged) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let (mut account, mut near) = (self.newcomer(truth), None);
            for game in 1..=games {
                if self.visit(&mut account).flag.is_some_and(|flag| flag.kind == FlagKind::Smurf) {
                    flagged.push(game);
                }
                near = near
                    .or(((account.skill.rating() - account.truth).abs() <= 150.0).then_some(game));
            }
            arrived.push(near.unwrap_or(usize::MAX));
        }
        Arrivals {
            games_to_arrive: median(arrived),
            flagged_in_10: flagged.iter().filter(|game| **game <= 10).count() as f64 / count as f64,
            flagged_ever: flagged.len() as f64 / count as f64,
        }
    }

    fn noise(&mut self, size: Points) -> Points {
        size * self.random.sample::<f64, _>(StandardNormal)
    }

    /// The accounts of a game, team by team.
    fn seats_for(&mut self, host: usize) -> Vec<usize> {
        const WAITING: usize = 10;
        let heads = 2 * self.rules.team_size;
        let rating = |account: &usize| self.accounts[*account].skill.rating();
        let waiting = index::sample(&mut self.random, REGULARS, WAITING * heads).into_iter();
        let mut seats: Vec<usize> = waiting.filter(|account| *account != host).collect();
        if self.rules.matchmade {
            seats.sort_by_cached_key(|account| (rating(account) - rating(&host)).abs() as u64);
        }
        seats.truncate(heads - 1);
        seats.push(host);
        seats.shuffle(&mut self.random);
        if self.rules.matchmade {
            seats.sort_by(|a, b| rating(a).total_cmp(&rating(b)));
            let (first, second): (Vec<usize>, Vec<usize>) =
                (0..heads).partition(|pick| matches!(pick % 4, 0 | 3));
            seats = first.iter().chain(&second).map(|pick| seats[*pick]).collect();
        }
        seats
    }

    fn play(&mut self, seats: &[usize], regulars_learn: bool) -> Vec<Change> {
        let (first, second) = seats.split_at(self.rules.team_size);
        let mean = |team: &[usize]| {
            team.iter().map(|at| self.accounts[*at].truth).sum::<f64>() / team.len() as f64
        };
        let first_won = self.random.random_bool(elo_expected(mean(first), mean(second)));
        let teams = [(first, first_won), (second, !first_won)].map(|(team, won)| {
            TeamResult::new(
                if won { 1 } else { 2 },
                team.iter().map(|at| self.line_of(*at)).collect(),
            )
        });
        let mut skills: Vec<Skill> =
            seats.iter().map(|at| self.accounts[*at].skill.clone()).collect();
        let (result, mut changes) = (MatchResult::new(teams.into()), Vec::new());
        let learned = if regulars_learn { &mut self.learned } else { &mut self.learned.clone() };
        self.model.update(learned, &mut skills, &result, None, &Options::default(), &mut changes);
        for (at, skill) in
            seats.iter().zip(skills).filter(|(at, _)| regulars_learn || **at == REGULARS)
        {
            self.accounts[*at].skill = skill;
        }
        changes
    }

    fn line_of(&mut self, account: usize) -> PlayerResult {
        let mut player = PlayerResult::new(PlayerId::numbered("p", account as u64));
        if let Some(noise) = self.rules.stat_noise {
            // On a scale of its own, which the model has to find.
            let kills = (self.accounts[account].truth + self.noise(noise)) / 100.0;
            player.stats.insert(Name::literal("kills"), kills);
        }
        player
    }
}

fn median(mut games: Vec<usize>) -> usize {
    games.sort_unstable();
    games[games.len() / 2]
}
