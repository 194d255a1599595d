//! Scores every model on one history, and recommends one.

use std::f64::consts::LN_2;

use evenmatch_terms::{Fault, PlayedMatch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fit::CERTAINTY;
use crate::replay::{NumberedHistory, decided_pairs};
use crate::{Estimate, Model, ModelKind, RatingConfig, fit};

/// Fewer decided matches than this in the second half rank the models by luck alone.
const FEWEST_SCORED: usize = 5;
const BANDS: usize = 10;

/// How well each model predicts the second half of a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// How many matches the history has. Parameters are fitted to the first half.
    pub matches: usize,
    /// How many matches of the second half had a winner, and so were scored.
    pub scored: usize,
    /// Every model, best first by its fitted log loss.
    pub models: Vec<ModelScores>,
    /// The model to use.
    pub recommended: ModelKind,
    /// Why, in a sentence or two.
    pub reason: String,
}

/// One model in a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelScores {
    /// Which model.
    pub model: ModelKind,
    /// With parameters fitted to the first half.
    pub fitted: Score,
    /// With the parameters as given.
    pub unfitted: Score,
    /// How much higher its fitted log loss is than the best model's, match by match.
    pub behind: Estimate,
}

/// How good some predictions were. Each match counts once, as the mean over its decided pairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Score {
    /// Lower is better, and a coin gets 0.6931.
    pub log_loss: f64,
    /// How often the favourite finished ahead.
    pub accuracy: f64,
    /// The mean distance between predicted and observed, over the bands.
    pub calibration_error: f64,
    /// Predictions grouped by the favourite's chance, in steps of 5%. Empty bands are left out.
    pub calibration: Vec<Band>,
}

/// Predictions that gave the favourite about the same chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Band {
    /// The favourite's mean chance.
    pub predicted: f64,
    /// How often the favourite finished ahead.
    pub observed: f64,
    /// How many matches' worth of predictions it holds.
    pub matches: f64,
}

/// Fits each model to the first half of a history in time order, and scores it on the second,
/// predicting each match before learning from it. `progress` is told the share done.
pub fn compare(
    config: &RatingConfig,
    history: &[PlayedMatch],
    progress: &mut dyn FnMut(f64),
) -> Result<Comparison, Fault> {
    let (first, second) = history.split_at(history.len() / 2);
    let is_decided = |played: &&PlayedMatch| decided_pairs(&played.result.teams).next().is_some();
    let scored = second.iter().filter(is_decided).count();
    if scored < FEWEST_SCORED {
        let cause =
            format!("too few matches to compare models: {scored} in the second half had a winner");
        return Err(Fault::new(cause)
            .help(format!("it takes {FEWEST_SCORED}, and hundreds to tell models apart")));
    }
    let replay = NumberedHistory::new(history);
    let mut done = 0.0;
    let trials = ModelKind::ALL.iter().map(|kind| {
        // `even` has the most parameters, and takes most of the time.
        let share = if *kind == ModelKind::Even { 0.75 } else { 0.05 };
        let fitted =
            fit(*kind, config, first, &mut |part| progress((done + share * part).min(1.0))).config;
        done += share;
        let (fitted, losses) = score(&replay, &Model::new(*kind, &fitted));
        (*kind, fitted, score(&replay, &Model::new(*kind, config)).0, losses)
    });
    let mut trials: Vec<_> = trials.collect();
    trials.sort_by(|a, b| a.1.log_loss.total_cmp(&b.1.log_loss));
    let best = trials[0].3.clone();
    let entries = trials.into_iter().map(|(model, fitted, unfitted, losses)| ModelScores {
        model,
        fitted,
        unfitted,
        behind: excess(losses.into_iter(), &best),
    });
    let models: Vec<ModelScores> = entries.collect();
    let (recommended, reason) = recommend(&models, excess(std::iter::repeat(LN_2), &best));
    Ok(Comparison { matches: history.len(), scored, models, recommended, reason })
}

/// The score on the second half, and each scored match's loss.
fn score(replay: &NumberedHistory, model: &Model) -> (Score, Vec<f64>) {
    let (mut losses, mut bands) = (Vec::new(), [Band::default(); BANDS]);
    replay.run(model, |index, teams, forecast| {
        let pairs = decided_pairs(teams).count();
        if index < replay.matches.len() / 2 || pairs == 0 {
            return;
        }
        let (share, mut loss) = (1.0 / pairs as f64, 0.0);
        for chance in decided_pairs(teams).map(|(ahead, behind)| forecast.chance(ahead, behind)) {
            loss -= share * chance.max(CERTAINTY).ln();
            let favourite = chance.max(1.0 - chance);
            let band =
                &mut bands[(((favourite - 0.5) * 2.0 * BANDS as f64) as usize).min(BANDS - 1)];
            band.predicted += share * favourite;
            band.observed += share * if chance == 0.5 { 0.5 } else { f64::from(chance > 0.5) };
            band.matches += share;
        }
        losses.push(loss);
    });
    let count = losses.len() as f64;
    let mean = |of: fn(&Band) -> f64| bands.iter().map(of).sum::<f64>() / count;
    let calibration = bands.iter().filter(|band| band.matches > 0.0).map(|band| Band {
        predicted: band.predicted / band.matches,
        observed: band.observed / band.matches,
        matches: band.matches,
    });
    let score = Score {
        log_loss: losses.iter().sum::<f64>() / count,
        accuracy: mean(|band| band.observed),
        calibration_error: mean(|band| (band.predicted - band.observed).abs()),
        calibration: calibration.collect(),
    };
    (score, losses)
}

/// The mean by which some losses exceed the best model's on the same matches.
fn excess(losses: impl Iterator<Item = f64>, best: &[f64]) -> Estimate {
    let gaps: Vec<f64> = losses.zip(best).map(|(own, best)| own - best).collect();
    let count = gaps.len() as f64;
    let mean = gaps.iter().sum::<f64>() / count;
    let variance = gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Estimate::new(mean, (variance / count).sqrt())
}

fn recommend(models: &[ModelScores], coin: Estimate) -> (ModelKind, String) {
    let (best, next) = (&models[0], &models[1]);
    if coin.low <= 0.0 {
        let reason = "No model clearly beats a coin: the history is too short, the game is mostly luck, or \
                      its matches were already even. Keep the default.";
        return (ModelKind::default(), reason.to_owned());
    }
    let lead = 100.0 * next.behind.value / next.fitted.log_loss;
    let certainty =
        if next.behind.low > 0.0 { "more than luck explains" } else { "which could be luck" };
    (
        best.model,
        format!("Its log loss is {lead:.1}% lower than that of {}, {certainty}.", next.model),
    )
}
