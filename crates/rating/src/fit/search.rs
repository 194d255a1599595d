//! Finds the likeliest parameters under normal priors, by damped Gauss-Newton steps.
//!
//! A prediction's log odds are nearly linear in the parameters, so a handful of steps is enough,
//! and the last step's curvature gives the intervals.

use crate::curve::logistic;

/// The most steps in one search.
pub(super) const MOST_STEPS: usize = 10;
/// A step that gains less log likelihood than this ends the search.
const WORTHWHILE: f64 = 0.3;
pub(super) const DAMPINGS: [f64; 5] = [0.0, 3.0, 20.0, 150.0, 1500.0];
const STEP: f64 = 0.01;

/// A point is measured in prior deviations from the prior's centre, so the prior is a unit normal.
pub(super) struct Optimum {
    pub(super) point: Vec<f64>,
    /// The Cholesky factor of the precision around it.
    factor: Vec<Vec<f64>>,
}

impl Optimum {
    /// The standard error of a function of the point that has these slopes.
    pub(super) fn error(&self, slopes: &[f64]) -> f64 {
        dot(slopes, &solve(&self.factor, slopes)).sqrt()
    }
}

/// `log_odds` gives those of each observed outcome at a point; `weights` says what each counts.
pub(super) fn search(
    size: usize,
    weights: &[f64],
    mut log_odds: impl FnMut(&[f64]) -> Vec<f64>,
) -> Optimum {
    let cost = |point: &[f64], odds: &[f64]| {
        let losses = odds.iter().zip(weights).map(|(odds, weight)| weight * (-odds).exp().ln_1p());
        losses.sum::<f64>() + dot(point, point) / 2.0
    };
    let mut found = Optimum { point: vec![0.0; size], factor: Vec::new() };
    let mut odds = log_odds(&found.point);
    for _ in 0..MOST_STEPS {
        let slopes: Vec<Vec<f64>> = (0..size)
            .map(|axis| {
                let mut stepped = found.point.clone();
                stepped[axis] += STEP;
                log_odds(&stepped)
                    .iter()
                    .zip(&odds)
                    .map(|(there, here)| (there - here) / STEP)
                    .collect()
            })
            .collect();
        let (downhill, precision) = linearise(&found.point, &odds, weights, &slopes);
        found.factor = cholesky(&precision, 0.0);
        if dot(&downhill, &solve(&found.factor, &downhill)) / 2.0 < WORTHWHILE {
            break;
        }
        let before = cost(&found.point, &odds);
        // A try costs one replay and a step costs dozens, so each step tries a range of dampings.
        let tries = DAMPINGS.iter().map(|damping| {
            let step = solve(&cholesky(&precision, *damping), &downhill);
            let point: Vec<f64> =
                found.point.iter().zip(step).map(|(from, step)| from + step).collect();
            let odds = log_odds(&point);
            (before - cost(&point, &odds), point, odds)
        });
        let best = tries.filter(|(gain, ..)| *gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((gain, point, better_odds)) = best else { break };
        (found.point, odds) = (point, better_odds);
        if gain < WORTHWHILE {
            break;
        }
    }
    found
}

/// The cost's downhill slope, and the lower half of its expected curvature.
fn linearise(
    point: &[f64],
    odds: &[f64],
    weights: &[f64],
    slopes: &[Vec<f64>],
) -> (Vec<f64>, Vec<Vec<f64>>) {
    let misses: Vec<f64> = odds.iter().map(|odds| logistic(-odds)).collect();
    let pulls: Vec<f64> = misses.iter().zip(weights).map(|(miss, weight)| miss * weight).collect();
    let downhill = slopes.iter().zip(point).map(|(slope, at)| dot(slope, &pulls) - at).collect();
    let rows = slopes.iter().enumerate().map(|(row, slope)| {
        let bends = slope.iter().zip(&pulls).zip(&misses);
        let bends: Vec<f64> =
            bends.map(|((slope, pull), miss)| slope * pull * (1.0 - miss)).collect();
        (0..=row).map(|column| dot(&bends, &slopes[column]) + f64::from(row == column)).collect()
    });
    (downhill, rows.collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The lower Cholesky factor of a matrix, given by its lower half, with `ridge` on its diagonal.
fn cholesky(matrix: &[Vec<f64>], ridge: f64) -> Vec<Vec<f64>> {
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for given in matrix {
        let mut row = forward(&factor, given);
        row.push((given[row.len()] + ridge - dot(&row, &row)).max(1e-9).sqrt());
        factor.push(row);
    }
    factor
}

fn forward(factor: &[Vec<f64>], given: &[f64]) -> Vec<f64> {
    let mut solved = Vec::new();
    for (row, given) in factor.iter().zip(given) {
        solved.push((given - dot(row, &solved)) / row[solved.len()]);
    }
    solved
}

fn solve(factor: &[Vec<f64>], given: &[f64]) -> Vec<f64> {
    let mut solved = forward(factor, given);
    for row in (0..solved.len()).rev() {
        solved[row] /= factor[row][row];
        for column in 0..row {
            solved[column] -= factor[row][column] * solved[row];
        }
    }
    solved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_a_coins_bias_and_its_error() {
        // 7,500 heads and 2,500 tails are log odds of ln 3, with an error of 1/√(n·p·q).
        let found = search(1, &[7500.0, 2500.0], |point| vec![point[0], -point[0]]);
        let error = 1.0 / 1875f64.sqrt();
        // A search stops once it is well within the error.
        assert!((found.point[0] - 3f64.ln()).abs() < (2.0 * WORTHWHILE).sqrt() * error);
        assert!((found.error(&[1.0]) - error).abs() < 0.001);
    }
}
