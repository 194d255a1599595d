//! Fits a model's parameters to a history.
//!
//! The history is replayed, and the parameters are moved to make its one-step-ahead predictions
//! likeliest. Each has a prior, so a short history moves them little.

mod features;
mod knobs;
mod report;
mod scale;
mod search;
mod written;

use std::collections::BTreeMap;

use evenmatch_terms::{PlayedMatch, TeamResult};

use crate::replay::{FinalRatings, NumberedHistory, decided_pairs};
use crate::{Learned, Model, ModelKind, RatingConfig};
use features::HistoryFeatures;
use knobs::Knob;
pub use report::{Estimate, Fit};
use scale::Rescaling;
use search::{DAMPINGS, MOST_STEPS, Optimum, search};

/// A fit replays only as many of the first matches as make this much work: about 200,000 games of
/// one against one, or 40,000 of five against five.
const MOST_WORK: usize = 600_000;
/// A large field is scored on a spread of this many of its pairs.
const MOST_PAIRS: usize = 256;
/// Keeps a confident miss from costing without limit.
pub(crate) const CERTAINTY: f64 = 1e-6;

/// Fits a model's parameters to a history in time order. `progress` is told the share done.
///
/// A history in which no match has a winner leaves the parameters as they were given.
pub fn fit(
    kind: ModelKind,
    config: &RatingConfig,
    history: &[PlayedMatch],
    progress: &mut dyn FnMut(f64),
) -> Fit {
    let trial = Objective::new(kind, affordable(history));
    let (odds, ending) = trial.run(config);
    let mut fit = Fit {
        model: kind,
        config: config.clone(),
        matches: trial.replay.matches.len(),
        log_loss_before: trial.log_loss(&odds),
        log_loss_after: None,
        party_bonus: BTreeMap::new(),
        role_weights: BTreeMap::new(),
    };
    if fit.log_loss_before.is_some() {
        let features = HistoryFeatures::of(&trial.replay);
        let mut space = Space::new(kind, &features, config, &ending.learned);
        let (mut runs, most_runs) =
            (0.0, (MOST_STEPS * (space.knobs.len() + DAMPINGS.len())) as f64);
        let found = search(space.knobs.len(), &trial.weights, |point| {
            runs += 1.0;
            progress((runs / most_runs).min(1.0));
            trial.run(&space.at(point)).0
        });
        if kind == ModelKind::Even && !features.has_fixed_ratings {
            space.scale = Some(Rescaling::of(
                &trial.replay,
                &features,
                &trial.run(&space.at(&found.point)).1,
            ));
        }
        fit.config = space.at(&found.point);
        for size in features.parties.keys() {
            fit.party_bonus.insert(*size, space.measure(&found, |at| at.party_bonus[size - 1]));
        }
        for (role, _) in &features.roles {
            let log = space.measure(&found, |at| at.role_weights[role].ln());
            let weight =
                Estimate { value: log.value.exp(), low: log.low.exp(), high: log.high.exp() };
            fit.role_weights.insert(role.clone(), weight);
        }
        written::round(kind, &mut fit.config);
        fit.log_loss_after = trial.log_loss(&trial.run(&fit.config).0);
    }
    progress(1.0);
    fit
}

fn affordable(history: &[PlayedMatch]) -> &[PlayedMatch] {
    let mut work = 0;
    let too_much = history.iter().position(|played| {
        let seats: usize = played.result.players().map(|player| 1 + player.stats.len() / 4).sum();
        work += 1 + seats + played.result.teams.len().pow(2) / 8;
        work > MOST_WORK
    });
    &history[..too_much.map_or(history.len(), |index| index + 1)]
}

/// The parameters that a fit may choose from.
struct Space {
    centre: RatingConfig,
    knobs: Vec<Knob>,
    scale: Option<Rescaling>,
}

impl Space {
    fn new(
        kind: ModelKind,
        features: &HistoryFeatures,
        given: &RatingConfig,
        learned: &Learned,
    ) -> Self {
        let mut centre = given.clone();
        if kind == ModelKind::Even && features.has_stats && given.even.stats.is_empty() {
            (centre.even.stats, centre.even.stat_noise) = learned.stat_worth(&given.even);
        }
        let mut knobs = knobs::of_model(kind, features, &mut centre);
        knobs.extend(knobs::of_parties(features, &mut centre));
        knobs.extend(knobs::of_roles(features, &mut centre));
        Self { centre, knobs, scale: None }
    }

    fn at(&self, point: &[f64]) -> RatingConfig {
        let mut config = self.centre.clone();
        self.knobs.iter().zip(point).for_each(|(knob, turn)| knob(&mut config, *turn));
        if let Some(scale) = &self.scale {
            scale.apply(&mut config);
        }
        config
    }

    /// Any function of the parameters, with its interval by the delta method.
    fn measure(&self, found: &Optimum, read: impl Fn(&RatingConfig) -> f64) -> Estimate {
        const STEP: f64 = 1e-4;
        let value = read(&self.at(&found.point));
        let slope = |axis: usize| {
            let mut stepped = found.point.clone();
            stepped[axis] += STEP;
            (read(&self.at(&stepped)) - value) / STEP
        };
        Estimate::new(value, found.error(&(0..self.knobs.len()).map(slope).collect::<Vec<_>>()))
    }
}

/// A history on which parameters are tried.
struct Objective<'a> {
    kind: ModelKind,
    replay: NumberedHistory<'a>,
    /// How many independent outcomes each scored pair is worth.
    weights: Vec<f64>,
    /// Each scored pair's share of its match.
    shares: Vec<f64>,
}

fn scored_pairs(teams: &[TeamResult]) -> impl Iterator<Item = (usize, usize)> {
    let pairs = teams.len() * teams.len().saturating_sub(1) / 2;
    decided_pairs(teams).step_by(pairs.div_ceil(MOST_PAIRS).max(1))
}

impl<'a> Objective<'a> {
    fn new(kind: ModelKind, history: &'a [PlayedMatch]) -> Self {
        let (mut weights, mut shares) = (Vec::new(), Vec::new());
        for (teams, place) in history.iter().map(|played| &played.result.teams).zip(1..) {
            // At first everyone is a stranger, which is unlike what follows. The mean weight is 1.
            let lateness = 1.5 * (f64::from(place) / history.len() as f64).sqrt();
            let (decided, scored) = (decided_pairs(teams).count(), scored_pairs(teams).count());
            let outcomes = lateness * decided as f64 * 3.0 / (teams.len() + 1) as f64;
            weights.extend(std::iter::repeat_n(outcomes / scored as f64, scored));
            shares.extend(std::iter::repeat_n(1.0 / scored as f64, scored));
        }
        Self { kind, replay: NumberedHistory::new(history), weights, shares }
    }

    /// The log odds that these parameters gave to each scored pair's outcome.
    fn run(&self, config: &RatingConfig) -> (Vec<f64>, FinalRatings) {
        let mut config = config.clone();
        // Flags are all or nothing, which would put steps in the slope that the search follows.
        config.flags.enabled = false;
        let mut odds = Vec::with_capacity(self.weights.len());
        let ending = self.replay.run(&Model::new(self.kind, &config), |_, teams, forecast| {
            odds.extend(scored_pairs(teams).map(|(ahead, behind)| {
                let chance = forecast.chance(ahead, behind).clamp(CERTAINTY, 1.0 - CERTAINTY);
                (chance / (1.0 - chance)).ln()
            }));
        });
        (odds, ending)
    }

    fn log_loss(&self, odds: &[f64]) -> Option<f64> {
        let losses =
            odds.iter().zip(&self.shares).map(|(odds, share)| share * (-odds).exp().ln_1p());
        (!odds.is_empty()).then(|| losses.sum::<f64>() / self.shares.iter().sum::<f64>())
    }
}
