//! One queue, one population and one seed.

use evenmatch_config::Config;
use evenmatch_engine::QueueRules;
use evenmatch_matcher::QueueConfig;
use evenmatch_terms::{Fault, Name, Span, Time};

use crate::population::{MOST_PLAYERS, Population, USUAL_PARTY_SIZES};

/// Monday 2026-01-05, 00:00 UTC.
const USUAL_START: Time = Time::from_millis(1_767_571_200_000);
const MOST_ACCOUNTS: usize = 2 * MOST_PLAYERS as usize;

/// Told each share of the work as it is done. The shares add up to at most 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// One queue, one population and one seed, checked and ready to run.
#[derive(Clone)]
pub struct Scenario {
    pub(crate) config: Config,
    pub(crate) rules: QueueRules,
    /// With `players`, `days`, `start` and `parties.sizes` filled in.
    pub(crate) population: Population,
    pub(crate) stated_days: Option<u32>,
    pub(crate) stated_party_sizes: Option<Vec<f64>>,
    pub(crate) region: Option<Name>,
    pub(crate) seed: u64,
}

impl Scenario {
    /// Refuses an unknown queue, and a population that [`Population::check`] finds fault with.
    pub fn new(
        config: &Config,
        queue: &str,
        population: &Population,
        seed: u64,
    ) -> Result<Self, Fault> {
        if let Some(fault) = population.check().into_iter().next() {
            return Err(fault);
        }
        let queue = Name::new(queue).map_err(|cause| Fault::at("queue", cause.to_string()))?;
        let rules = QueueRules::new(config, &queue)?;
        let (players, days) = usual_size(rules.config().match_size());
        let (stated_days, stated_party_sizes) = (population.days, population.parties.sizes.clone());
        let mut population = population.clone();
        let observed = population.observed.as_ref().map(|observed| observed.players);
        population.players.get_or_insert(observed.unwrap_or(players));
        population.days.get_or_insert(days);
        population
            .start
            .get_or_insert(config.ladder(&rules.ladder).season.starts.unwrap_or(USUAL_START));
        population.parties.sizes =
            Some(party_sizes(stated_party_sizes.as_deref(), &[rules.config()]));
        let config = config.clone();
        let scenario =
            Self { config, rules, population, stated_days, stated_party_sizes, region: None, seed };
        scenario.check_size().map(|()| scenario)
    }

    /// Keeps the figures to the players whose nearest region is this one. All the others still play.
    pub fn in_region(self, region: &str) -> Result<Self, Fault> {
        let known = self.population.home_regions();
        match known.iter().find(|known| ***known == region) {
            Some(&known) => Ok(Self { region: Some(known.clone()), ..self.clone() }),
            None => {
                let fault = Fault::at("region", format!("no player is nearest to `{region}`"));
                Err(fault.suggest(region, known.iter().map(|name| name.as_str())))
            }
        }
    }

    /// The same queue, region and seed with another config or population.
    pub(crate) fn with(&self, config: &Config, population: &Population) -> Result<Self, Fault> {
        let scenario = Self::new(config, &self.rules.name, population, self.seed)?;
        Ok(Self { region: self.region.clone(), ..scenario })
    }

    pub(crate) fn players(&self) -> u32 {
        self.population.players.unwrap_or_default()
    }

    pub(crate) fn days(&self) -> u32 {
        self.population.days.unwrap_or_default()
    }

    pub(crate) fn day_starts(&self, day: u32) -> Time {
        self.population.start.unwrap_or_default() + Span::from_days(day.into())
    }

    pub(crate) fn end(&self) -> Time {
        self.day_starts(0) + self.population.duration()
    }

    pub(crate) fn accounts_after(&self, days: u32) -> usize {
        let growth = self.population.newcomers.per_week * f64::from(days) / 7.0;
        (f64::from(self.players()) * (1.0 + growth)) as usize
    }

    pub(crate) fn takes_party_of(&self, size: usize) -> bool {
        takes_party_of(self.rules.config(), size)
    }

    pub(crate) fn asks_for_backfill(&self) -> bool {
        let is_casual = !self.config.ladder(&self.rules.ladder).ranked;
        self.population
            .conduct
            .backfill
            .unwrap_or(is_casual && self.rules.config().largest_team() > 1)
    }

    fn check_size(&self) -> Result<(), Fault> {
        let Some(observed) = &self.population.observed else {
            let fault = Fault::new(format!("with newcomers, over {MOST_ACCOUNTS} players"));
            let fault = fault.help("lower `players`, `days` or `newcomers.per_week`");
            return if self.accounts_after(self.days()) > MOST_ACCOUNTS {
                Err(fault)
            } else {
                Ok(())
            };
        };
        let hours = self.population.duration().secs_f64() / 3600.0;
        let scale = f64::from(self.players()) / f64::from(observed.players);
        if observed.tickets_per_hour() * hours * scale > MOST_ACCOUNTS as f64 {
            let fault = Fault::new(format!("at the recorded rate, over {MOST_ACCOUNTS} tickets"));
            return Err(fault.help("lower `players`, `days` or `length`"));
        }
        Ok(())
    }
}

/// Players enough to keep a queue of this match size healthy, for days that take a few seconds.
fn usual_size(match_size: usize) -> (u32, u32) {
    match match_size {
        ..=2 => (10_000, 14),
        3..=12 => (30_000, 3),
        _ => (100_000, 1),
    }
}

/// How common groups of each size from 1 are, up to the largest team of these queues. Unless the
/// sizes are stated, there are none that every one of the queues refuses.
pub(crate) fn party_sizes(stated: Option<&[f64]>, queues: &[&QueueConfig]) -> Vec<f64> {
    let sizes = 1..=queues.iter().map(|queue| queue.largest_team()).max().unwrap_or(1);
    let if_taken = |size, share: f64| {
        if queues.iter().any(|queue| takes_party_of(queue, size)) { share } else { 0.0 }
    };
    let share = |size: usize| match stated {
        Some(shares) => shares.get(size - 1).copied().unwrap_or(0.0),
        None => if_taken(size, USUAL_PARTY_SIZES.get(size - 1).copied().unwrap_or(0.0)),
    };
    match sizes.clone().map(share).sum::<f64>() > 0.0 {
        true => sizes.map(share).collect(),
        false => sizes.map(|size| if_taken(size, 1.0)).collect(),
    }
}

fn takes_party_of(queue: &QueueConfig, size: usize) -> bool {
    size <= queue.largest_team()
        && (queue.party_sizes.is_empty() || queue.party_sizes.contains(&(size as u32)))
}
