//! The part of a player's Glicko-2 rating that is still open.

use evenmatch_terms::Points;
use serde::{Deserialize, Serialize};

use crate::standard::glicko2::PeriodSums;

/// A Glicko-2 rating period that is still taking games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OpenPeriod {
    /// Periods are counted from 1970.
    pub(crate) number: i64,
    /// The deviation at its start.
    pub(crate) deviation: Points,
    /// The volatility at its start.
    pub(crate) volatility: f64,
    /// What its games have added to the rating so far.
    pub(crate) gained: Points,
    pub(crate) tally: PeriodSums,
}
