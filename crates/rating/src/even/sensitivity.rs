//! How a belief would differ under other parameters: the derivative of every step of its update.

use serde::{Deserialize, Serialize};

use super::self_fit::{PARAMETERS, Parameter, PerParameter, Prior, REMEMBERED, VARIANCES};
use crate::field::{Gradient, SeatedMatch};
use crate::standard::PerTeam;

/// Stored derivatives are whole numbers, which are short in JSON: sixteenths of a point.
const MEAN_STEPS: f64 = 16.0;
const LOG_VARIANCE_STEPS: f64 = 4096.0;

/// A belief's derivatives as they are stored between games: its mean's, and its log variance's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sensitivity([i16; REMEMBERED], [i16; VARIANCES]);

/// A belief's derivatives in the course of a match.
#[derive(Clone, Copy, Default)]
pub(super) struct Derivatives {
    pub(super) mean: [f64; REMEMBERED],
    pub(super) variance: [f64; VARIANCES],
}

/// The derivatives of one match's prediction.
pub(super) struct Leads {
    /// Of each team's lead over the others, in points. A wider spread counts as a smaller lead.
    pub(super) teams: PerTeam<PerParameter>,
    /// Of the log of the variance of a lead.
    log_variance: [f64; VARIANCES],
}

impl Sensitivity {
    pub(super) fn open(&self, variance: f64) -> Derivatives {
        Derivatives {
            mean: self.0.map(|own| f64::from(own) / MEAN_STEPS),
            variance: self.1.map(|own| f64::from(own) / LOG_VARIANCE_STEPS * variance),
        }
    }
}

impl Derivatives {
    /// The mean derivatives of a match's players.
    pub(super) fn usual(seats: &[Self]) -> [f64; REMEMBERED] {
        let share = 1.0 / seats.len() as f64;
        std::array::from_fn(|at| share * seats.iter().map(|own| own.mean[at]).sum::<f64>())
    }

    /// Notes that the mean has gained `amount` times a parameter.
    pub(super) fn add(&mut self, prior: &Prior, parameter: Parameter, amount: f64) {
        self.mean[parameter as usize] += prior.unit(parameter) * amount;
    }

    /// Follows a belief of this variance through a result, in which it was `share` of a team.
    pub(super) fn follow_result(
        &mut self,
        variance: f64,
        (gradient, share): (Gradient, f64),
        (leads, team): (&Leads, usize),
    ) {
        for (own, lead) in self.mean.iter_mut().zip(&leads.teams[team]) {
            *own -= variance * share * gradient.curvature * lead;
        }
        let gradient = gradient.of_part(share);
        let removed = 1.0 - gradient.kept(variance);
        for ((mean, own), all) in
            self.mean.iter_mut().zip(&mut self.variance).zip(leads.log_variance)
        {
            *mean += gradient.slope * (*own - variance * all / 2.0);
            *own += removed * (variance * all - 2.0 * *own);
        }
    }

    /// Follows it through stats, which compare it with players whose mean derivatives are `usual`.
    pub(super) fn follow_stats(
        &mut self,
        variance: f64,
        gradient: Gradient,
        usual: &[f64; REMEMBERED],
    ) {
        let kept = gradient.kept(variance);
        for (own, usual) in self.mean.iter_mut().zip(usual) {
            *own -= (1.0 - kept) * (*own - usual);
        }
        for (mean, own) in self.mean.iter_mut().zip(&mut self.variance) {
            *mean += gradient.slope * kept * *own;
            *own *= kept * kept;
        }
    }

    /// The casts saturate, which bounds every derivative.
    pub(super) fn store(&self, variance: f64) -> Sensitivity {
        let nearest = |own: f64| (own + 0.5f64.copysign(own)) as i16;
        Sensitivity(
            self.mean.map(|own| nearest(own * MEAN_STEPS)),
            self.variance.map(|own| nearest(own / variance * LOG_VARIANCE_STEPS)),
        )
    }
}

impl Leads {
    /// From each team's derivatives of its mean, and the sum of those of their variances.
    pub(super) fn new(
        prior: &Prior,
        field: &SeatedMatch,
        mut teams: PerTeam<PerParameter>,
        variance: [f64; VARIANCES],
    ) -> Self {
        let total: f64 = field.sides.iter().map(|side| side.strength.variance).sum();
        let log_variance = variance.map(|own| own / total);
        let (count, mut mean) = (teams.len() as f64, [0.0; PARAMETERS]);
        for (team, side) in teams.iter_mut().zip(&field.sides) {
            let strength = side.strength.mean - field.sides[0].strength.mean;
            team.iter_mut().zip(log_variance).for_each(|(own, all)| *own -= strength * all / 2.0);
            team[Parameter::Sharpness as usize] = prior.unit(Parameter::Sharpness) * strength;
            mean.iter_mut().zip(&*team).for_each(|(mean, own)| *mean += own / count);
        }
        for (own, mean) in teams.iter_mut().flat_map(|team| team.iter_mut().zip(&mean)) {
            *own = (*own - mean) * count / (count - 1.0);
        }
        Self { teams, log_variance }
    }
}
