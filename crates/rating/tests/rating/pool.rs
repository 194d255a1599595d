//! Synthetic players with known skills, whose games follow Elo's curve on the teams' means.

use std::collections::BTreeSet;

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
    pub(crate) stats: Stats,
    /// Whether players meet those of like rating in balanced teams, or anyone.
    pub(crate) matchmade: bool,
}

/// What results hold beside ranks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stats {
    None,
    /// One stat, which strays from skill by 300 points whoever wins.
    Independent,
    /// Kills and deaths from the same form on the day that decides the match, as in the demo.
    Deciding,
}

#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) truth: Points,
    pub(crate) skill: Skill,
    /// How far their stats overstate their skill.
    pub(crate) padding: Points,
}

/// Settled regulars, whom other accounts visit.
pub(crate) struct Pool {
    model: Model,
    rules: Rules,
    learned: Learned,
    accounts: Vec<Account>,
    random: ChaCha8Rng,
    /// The regulars who have been flagged for anything.
    flagged: BTreeSet<usize>,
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
        Self::unplayed(kind, rules, seed).after(WARM_UP_GAMES)
    }

    /// A ladder on its first day, when every regular is a newcomer.
    pub(crate) fn unplayed(kind: ModelKind, rules: Rules, seed: u64) -> Self {
        let mut pool = Self {
            model: Model::new(kind, &RatingConfig::default()),
            rules,
            learned: Learned::default(),
            accounts: Vec::new(),
            random: ChaCha8Rng::seed_from_u64(seed),
            flagged: BTreeSet::new(),
        };
        pool.accounts = (0..REGULARS).map(|_| pool.newcomer(None)).collect();
        pool
    }

    /// Gives every regular a rating from an older system, which is off by about 150 points.
    pub(crate) fn imported(mut self) -> Self {
        for at in 0..REGULARS {
            let rating = self.accounts[at].truth + self.noise(150.0);
            self.accounts[at].skill = self.model.imported(rating, None, 40);
        }
        self
    }

    /// The pool once its regulars have played so many more games each, on average.
    pub(crate) fn after(mut self, games: usize) -> Self {
        for _ in 0..REGULARS * games / (2 * self.rules.team_size) {
            let host = self.random.random_range(0..REGULARS);
            let seats = self.seats_for(host);
            let changes = self.play(&seats, true);
            let flagged = seats.iter().zip(changes).filter(|(_, change)| change.flag.is_some());
            self.flagged.extend(flagged.map(|(account, _)| *account));
        }
        self
    }

    /// The standard deviation of the regulars' ratings from their true skills.
    pub(crate) fn error(&self) -> Points {
        let errors = || self.accounts.iter().map(|account| account.skill.rating() - account.truth);
        let mean = errors().sum::<f64>() / REGULARS as f64;
        (errors().map(|error| (error - mean).powi(2)).sum::<f64>() / REGULARS as f64).sqrt()
    }

    /// Gives every regular their true skill as a rating, so that only a visitor's is in question.
    pub(crate) fn reveal(&mut self) {
        for account in &mut self.accounts {
            account.skill = self.model.imported(account.truth, Some(60.0), 100);
        }
    }

    /// The share of the regulars, all honest, who have been flagged for anything.
    pub(crate) fn share_flagged(&self) -> f64 {
        self.flagged.len() as f64 / REGULARS as f64
    }

    /// A new account of this skill, or else an honest one of 1500 ± 300.
    pub(crate) fn newcomer(&mut self, truth: Option<Points>) -> Account {
        Account {
            truth: truth.unwrap_or_else(|| 1500.0 + self.noise(300.0)),
            skill: self.model.newcomer(),
            padding: 0.0,
        }
    }

    pub(crate) fn regular(&mut self) -> Account {
        self.accounts[self.random.random_range(0..REGULARS)].clone()
    }

    /// How far newcomers who pad their stats by so much are overrated after so many games, on average.
    pub(crate) fn overrating(&mut self, padding: Points, games: usize) -> Points {
        const ACCOUNTS: usize = 40;
        let overrating = |_| {
            let mut account = Account { padding, ..self.newcomer(Some(1400.0)) };
            (0..games).for_each(|_| drop(self.visit(&mut account)));
            account.skill.rating() - account.truth
        };
        (0..ACCOUNTS).map(overrating).sum::<f64>() / ACCOUNTS as f64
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
        let (is_deciding, size) = (self.rules.stats == Stats::Deciding, self.rules.team_size);
        let mut forms: Vec<Points> = seats.iter().map(|at| self.accounts[*at].truth).collect();
        if is_deciding {
            forms.iter_mut().for_each(|form| *form += self.noise(170.0));
        }
        let [first, second] =
            [&forms[..size], &forms[size..]].map(|team| team.iter().sum::<f64>() / size as f64);
        let first_won = if is_deciding {
            first > second
        } else {
            self.random.random_bool(elo_expected(first, second))
        };
        let teams = [(0..size, first_won), (size..2 * size, !first_won)].map(|(team, won)| {
            let line = |seat: usize| self.line_of(seats[seat], forms[seat], (first + second) / 2.0);
            TeamResult::new(if won { 1 } else { 2 }, team.map(line).collect())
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

    fn line_of(&mut self, account: usize, form: Points, par: Points) -> PlayerResult {
        let mut player = PlayerResult::new(PlayerId::numbered("p", account as u64));
        let form = form + self.accounts[account].padding;
        let (kills, deaths) = (Name::literal("kills"), Name::literal("deaths"));
        match self.rules.stats {
            Stats::None => {}
            // On a scale of its own, which the model has to find.
            Stats::Independent => {
                player.stats.extend([(kills, (form + self.noise(300.0)) / 100.0)])
            }
            Stats::Deciding => {
                let lead = ((form - par) / 700.0).exp();
                player
                    .stats
                    .extend([(kills, (8.0 * lead).round()), (deaths, (8.0 / lead).round())]);
            }
        }
        player
    }
}

fn median(mut games: Vec<usize>) -> usize {
    games.sort_unstable();
    games[games.len() / 2]
}
