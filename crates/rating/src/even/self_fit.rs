//! Fits `even` to its ladder while it runs.
//!
//! This is the recursive prediction-error method of system identification. Each rating carries its
//! derivative in every parameter (`sensitivity`), so each prediction has one too, and results give
//! Gauss-Newton steps towards the parameters that would have predicted best. A step changes how
//! later games are rated, and never a rating itself.
//!
//! Parameters are measured from the config's values, in units of how far games are expected to
//! differ, and have a unit normal prior: a young ladder moves them little.

use serde::{Deserialize, Serialize};

use super::EvenConfig;
use crate::field::Gradient;

/// What is fitted. The first [`VARIANCES`] change deviations, and the first [`REMEMBERED`] ratings.
/// The rest only inform a prediction.
#[derive(Clone, Copy)]
pub(super) enum Parameter {
    /// The log of what `noise` is multiplied by.
    Noise,
    /// The same for `drift`.
    Drift,
    /// The same for `daily_drift`.
    DailyDrift,
    /// Points that newcomers start lower by, and gain at the pace of `growth_games`.
    Growth,
    /// The same, at the pace of a career.
    LateGrowth,
    /// Points by which those who join a running ladder differ for good from its first players.
    Start,
    /// How much more the margin counts.
    Margin,
    /// How much more stats count.
    Stats,
    /// The log of what `sharpness` is multiplied by.
    Sharpness,
    /// The weight of the last hours' surprises.
    Session,
    /// The weight of the last weeks' surprises, beyond what `form` gives them.
    Form,
    /// Points that a long absence adds to a player's next games.
    Comeback,
}

pub(super) const VARIANCES: usize = 3;
pub(super) const REMEMBERED: usize = 8;
pub(super) const PARAMETERS: usize = 12;
const CELLS: usize = PARAMETERS * (PARAMETERS + 1) / 2;

/// No parameter moves further from the config than this many units.
const FURTHEST: f64 = 3.0;
const LONGEST_STEP: f64 = 0.5;
/// A ladder's first matches say little about its later ones, so a fit remembers about as many
/// matches as it has seen and this many more, up to [`LONGEST_MEMORY`].
const SHORTEST_MEMORY: u64 = 100;
const LONGEST_MEMORY: u64 = 20_000;
/// After its first thousand matches, a fit takes one step for this many.
const MATCHES_A_STEP: u64 = 16;

/// One number for each parameter.
pub(super) type PerParameter = [f64; PARAMETERS];

/// How far results may move each parameter from the config.
#[derive(Clone, Debug)]
pub(super) struct Prior {
    /// The size of each parameter's unit.
    pub(super) units: PerParameter,
    /// The lowest value of each, in units.
    least: PerParameter,
}

impl Prior {
    pub(super) fn new(config: &EvenConfig) -> Self {
        let mut prior = Self { units: [0.0; PARAMETERS], least: [-FURTHEST; PARAMETERS] };
        let form = if config.form > 0.0 { (0.2 * config.deviation).powi(2) } else { 0.0 };
        // A config that turns growth off, as one that turns form off, is taken at its word.
        let growth = if config.growth == 0.0 { 0.0 } else { config.deviation / 3.0 };
        for (parameter, unit) in [
            (Parameter::Noise, 0.4),
            (Parameter::Drift, config.drift_doubt),
            (Parameter::DailyDrift, config.drift_doubt),
            (Parameter::Growth, growth),
            (Parameter::LateGrowth, growth),
            (Parameter::Start, config.deviation / 4.0),
            (Parameter::Margin, 0.3),
            (Parameter::Stats, 0.3),
            (Parameter::Sharpness, 0.15),
            (Parameter::Session, form),
            (Parameter::Form, form),
            (Parameter::Comeback, config.deviation / 7.0),
        ] {
            prior.units[parameter as usize] = config.self_fit * unit;
        }
        // Form that counted against a player would feed on the surprises that it caused.
        prior.least[Parameter::Session as usize] = 0.0;
        let no_form = -config.form.powi(2) / prior.unit(Parameter::Form).max(f64::MIN_POSITIVE);
        prior.least[Parameter::Form as usize] = no_form.max(-FURTHEST);
        prior
    }

    pub(super) fn unit(&self, parameter: Parameter) -> f64 {
        self.units[parameter as usize]
    }
}

/// The fit so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SelfFit {
    /// In units.
    point: PerParameter,
    /// The lower half of the information that results have given, row by row. Empty at first.
    information: Vec<f64>,
    /// Of the results since the last step.
    gradient: PerParameter,
    matches: u64,
}

impl SelfFit {
    /// How far results have moved each parameter from the config's value.
    pub(super) fn corrections(&self, prior: &Prior) -> PerParameter {
        std::array::from_fn(|at| prior.units[at] * self.point[at])
    }

    /// Takes in one match: for each team, the derivatives of its lead and the gradient of that lead.
    pub(super) fn learn<'a>(
        &mut self,
        prior: &Prior,
        teams: impl Iterator<Item = (&'a PerParameter, Gradient)>,
    ) {
        self.information.resize(CELLS, 0.0);
        for (lead, gradient) in teams {
            let mut cells = &mut self.information[..];
            for (row, own) in lead.iter().enumerate() {
                let in_row;
                (in_row, cells) = cells.split_at_mut(row + 1);
                self.gradient[row] += gradient.slope * own;
                let weight = gradient.curvature * own;
                in_row.iter_mut().zip(lead).for_each(|(cell, other)| *cell += weight * other);
            }
        }
        self.matches = self.matches.saturating_add(1);
        let every = if self.matches < 1000 { 1 } else { MATCHES_A_STEP };
        if self.matches.is_multiple_of(every) {
            let memory = self.matches.saturating_add(SHORTEST_MEMORY).min(LONGEST_MEMORY);
            self.step(prior, every as f64 / memory as f64);
        }
    }

    /// Forgets a share of the past, which hands that much back to the prior, and takes a step.
    fn step(&mut self, prior: &Prior, forgotten: f64) {
        const HELD: f64 = 1e12;
        self.information.iter_mut().for_each(|cell| *cell *= 1.0 - forgotten);
        let mut gradient = std::mem::take(&mut self.gradient);
        gradient.iter_mut().zip(self.point).for_each(|(own, at)| *own -= forgotten * at);

        let mut step = solve(&self.information, &[1.0; PARAMETERS], gradient);
        // The others must not count on a move that a parameter at its bound cannot make.
        let ridge: PerParameter = std::array::from_fn(|at| {
            let is_held = self.point[at] <= prior.least[at] && step[at] < 0.0
                || self.point[at] >= FURTHEST && step[at] > 0.0;
            if is_held { HELD } else { 1.0 }
        });
        if ridge.contains(&HELD) {
            step = solve(&self.information, &ridge, gradient);
        }
        if step.iter().all(|step| step.is_finite()) {
            for ((at, step), least) in self.point.iter_mut().zip(step).zip(prior.least) {
                *at = (*at + step.clamp(-LONGEST_STEP, LONGEST_STEP)).clamp(least, FURTHEST);
            }
        }
    }
}

/// Divides `vector` by the information with `ridge` added to its diagonal, by Cholesky's method.
fn solve(information: &[f64], ridge: &PerParameter, mut vector: PerParameter) -> PerParameter {
    let mut factor = [[0.0; PARAMETERS]; PARAMETERS];
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut cells = information.iter();
    for row in 0..PARAMETERS {
        for (column, cell) in (0..=row).zip(&mut cells) {
            let rest = cell - dot(&factor[row][..column], &factor[column][..column]);
            // The diagonal holds its reciprocal.
            factor[row][column] = if column < row {
                rest * factor[column][column]
            } else {
                1.0 / (rest + ridge[row]).max(1.0).sqrt()
            };
        }
        vector[row] = (vector[row] - dot(&factor[row][..row], &vector[..row])) * factor[row][row];
    }
    for row in (0..PARAMETERS).rev() {
        vector[row] *= factor[row][row];
        for column in 0..row {
            vector[column] -= factor[row][column] * vector[row];
        }
    }
    vector
}
