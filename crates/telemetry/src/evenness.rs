//! How likely a match is to be even by true skill, given that each rating may be off.

use std::f64::consts::SQRT_2;

use evenmatch_terms::Points;

/// The true gaps at which the favourite has a chance of 55% and of 70%, on a scale where 400 points
/// win ten to one.
const EVEN_GAP: Points = 34.9;
const LOPSIDED_GAP: Points = 147.2;

/// The chances that a match is truly even, and that it is truly lopsided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evenness {
    /// The chance that its strongest team beats its weakest at most 55% of the time.
    pub even: f64,
    /// The chance that it does so over 70% of the time.
    pub lopsided: f64,
}

impl Evenness {
    /// From each team's mean rating and the deviation of that mean. `None` with one team.
    ///
    /// ```
    /// use evenmatch_telemetry::Evenness;
    ///
    /// let even = |deviation| Evenness::of(&[(1500.0, deviation); 2]).map(|odds| odds.even);
    /// assert!(even(0.0) > Some(0.99) && even(150.0) < Some(0.15));
    /// ```
    pub fn of(teams: &[(Points, Points)]) -> Option<Self> {
        (teams.len() > 1).then(|| Self {
            even: chance_within(teams, EVEN_GAP),
            lopsided: 1.0 - chance_within(teams, LOPSIDED_GAP),
        })
    }
}

/// The chance that the true strengths of all the teams lie within `gap` of one another.
fn chance_within(teams: &[(Points, Points)], gap: Points) -> f64 {
    const STEPS: u32 = 32;
    if let [(one, one_deviation), (other, other_deviation)] = *teams {
        let difference = (one - other, libm::hypot(one_deviation, other_deviation));
        return below(gap, difference) - below(-gap, difference);
    }
    // Sums, over the places where the weakest team may lie, the chance that the others are near.
    let edge = |deviations: f64| {
        let edges = teams.iter().map(|(mean, deviation)| mean + deviations * deviation.max(1.0));
        edges.fold(f64::INFINITY, f64::min)
    };
    let (lowest, step) = (edge(-4.0), (edge(4.0) - edge(-4.0)) / f64::from(STEPS));
    let all_between = |low: Points, high: Points| -> f64 {
        teams.iter().map(|team| (below(high, *team) - below(low, *team)).max(0.0)).product()
    };
    let with_weakest_in = |place: u32| {
        let low = lowest + f64::from(place) * step;
        let high = low + step / 2.0 + gap;
        all_between(low, high) - all_between(low + step, high)
    };
    (0..STEPS).map(with_weakest_in).sum()
}

fn below(bound: Points, (mean, deviation): (Points, Points)) -> f64 {
    0.5 * libm::erfc((mean - bound) / (deviation.max(1.0) * SQRT_2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_teams_follow_the_tables_of_the_normal_range() {
        // The median range of 3 and of 10 standard normal values.
        for (teams, median) in [(3, 1.588), (10, 3.024)] {
            let chance = chance_within(&vec![(1500.0, 100.0); teams], 100.0 * median);
            assert!((chance - 0.5).abs() < 0.01, "{teams} teams: {chance}");
        }
    }
}
