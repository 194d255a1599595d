//! A newcomer may be a smurf: a second, much higher first guess, weighed against the usual one.
//!
//! The two guesses lead to the same updates but for a shift of the mean, so one filter serves
//! both. It only has to track how much of the first guess is still in the rating.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use super::EvenConfig;
use crate::curve::logistic;
use crate::field::Gradient;

/// How far above other newcomers a smurf is first taken to be, in their deviations.
const SMURF_LEAD: f64 = 3.0;
/// Under this chance of a smurf there is no lift, so ordinary newcomers are rated plainly.
const LEAST_SUSPICION: f64 = 0.1;
/// With this little of the first guess left, the question no longer matters.
const FORGOTTEN: f32 = 0.01;

/// What is left of the question whether an account began as a smurf. All zero once it is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SmurfHypothesis {
    /// The share of the first guess that is still in the rating.
    first_guess: f32,
    /// The log of how much likelier the games so far are from a smurf.
    evidence: f32,
    /// The points that the rating holds on that account.
    lift: f32,
}

impl SmurfHypothesis {
    pub(crate) const NEW: Self = Self { first_guess: 1.0, evidence: 0.0, lift: 0.0 };

    pub(crate) fn lift(self) -> Points {
        self.lift.into()
    }

    pub(crate) fn is_lifted(self) -> bool {
        self.lift > 0.0
    }

    /// Takes in a game's gradient of a belief with this variance. Gives the points to add.
    pub(super) fn weigh(
        &mut self,
        config: &EvenConfig,
        gradient: Gradient,
        variance: f64,
    ) -> Points {
        if self.first_guess < FORGOTTEN || config.smurf_share == 0.0 {
            *self = Self::default();
            return 0.0;
        }
        let (lift, kept) = (f64::from(self.lift), gradient.kept(variance));
        let lead = SMURF_LEAD * config.deviation * f64::from(self.first_guess);
        let evidence = f64::from(self.evidence)
            + lead * (gradient.slope + gradient.curvature * (lift - lead / 2.0));
        let chance = logistic(evidence + (config.smurf_share / (1.0 - config.smurf_share)).ln());
        let suspicion = (chance - LEAST_SUSPICION).max(0.0) / (1.0 - LEAST_SUSPICION);
        // Only a newcomer has all of the first guess, even after a game that said nothing.
        self.first_guess = (self.first_guess * kept as f32).min(1.0 - f32::EPSILON);
        self.evidence = evidence.clamp(-100.0, 100.0) as f32;
        self.lift = (suspicion * lead * kept) as f32;
        f64::from(self.lift) - lift * kept
    }
}
