//! Simultaneous perturbation (Spall's SPSA) on the logarithms of the weights.
//!
//! A replay's cost is noisy in its weights, since one changed match changes all later ones. Moving
//! every weight at once, up or down at random, learns about all of them from each two replays.

use evenmatch_matcher::Weights;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::trace::Trace;

const SEED: u64 = 1;
/// How far each logarithm is moved for a trial.
const PROBE: f64 = 0.2;
/// How far it then moves for good, for each unit by which the costs' logarithms differed.
const STEP: f64 = 0.6;
/// One lucky pair of replays moves the weights no more than this difference would.
const MOST_DIFFERENCE: f64 = 0.04;

/// Each round tries every trace once. The result is the mean over the later half of the steps.
pub(crate) fn fit(start: Weights, traces: &[Trace], rounds: usize) -> Weights {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut logs = vec![0.0; start.clone().named().len()];
    let (mut sums, mut summed) = (logs.clone(), 0.0);
    let mut order = Vec::from_iter(traces);
    for round in 0..rounds {
        order.shuffle(&mut random);
        for trace in &order {
            let signs = logs.iter().map(|_| if random.random_bool(0.5) { 1.0 } else { -1.0 });
            let signs: Vec<f64> = signs.collect();
            let [up, down] = [PROBE, -PROBE].map(|probe| {
                let tried = logs.iter().zip(&signs).map(|(log, sign)| log + probe * sign);
                trace.score(&scaled(&start, tried)).cost
            });
            let worse = libm::log(up / down).clamp(-MOST_DIFFERENCE, MOST_DIFFERENCE);
            logs.iter_mut().zip(signs).for_each(|(log, sign)| *log -= STEP * worse * sign);
            if round >= rounds / 2 {
                sums.iter_mut().zip(&logs).for_each(|(sum, log)| *sum += log);
                summed += 1.0;
            }
        }
        eprintln!("round {} of {rounds}", round + 1);
    }
    scaled(&start, sums.iter().map(|sum| sum / f64::max(summed, 1.0)))
}

fn scaled(weights: &Weights, logs: impl Iterator<Item = f64>) -> Weights {
    let mut weights = weights.clone();
    weights.named().into_iter().zip(logs).for_each(|((_, value), log)| *value *= libm::exp(log));
    weights
}
