//! A match as the models see it: seats with beliefs and weights, summed into sides.

use std::collections::BTreeMap;
use std::ops::Range;

use evenmatch_terms::{MatchResult, Name, PlayerResult, Points, TeamResult, Time};
use smallvec::SmallVec;

use crate::{Cause, Options};

/// Keeps a team in which nobody played from dividing by zero.
const LEAST_WEIGHT: f64 = 1e-9;

/// One match, with everything that its caller said about it.
#[derive(Clone, Copy)]
pub(crate) struct MatchInput<'a> {
    pub(crate) result: &'a MatchResult,
    pub(crate) time: Option<Time>,
    pub(crate) options: &'a Options<'a>,
}

/// How the shares of a match that its players played are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TimeShares {
    /// It has yet to be played, so everyone counts in full.
    Before,
    After,
    /// As it was played, except that leavers count in full.
    AsIfStayed,
}

/// A team, as the matcher and the splitter see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TeamSummary {
    /// The mean rating, with any party bonus and role weights already counted.
    pub mean: Points,
    /// The sum of the players' squared deviations.
    pub variance: f64,
    /// How many players it has.
    pub heads: usize,
}

/// The seats of a match, team by team, and its sides.
#[derive(Default)]
pub(crate) struct SeatedMatch<'a> {
    pub(crate) seats: SmallVec<[RatedSeat<'a>; 12]>,
    pub(crate) sides: SmallVec<[RatedTeam; 8]>,
}

#[derive(Clone, Copy)]
pub(crate) struct RatedSeat<'a> {
    pub(crate) player: &'a PlayerResult,
    /// The skill in this role at this time, without the party's bonus.
    pub(crate) rating: Points,
    pub(crate) variance: f64,
    pub(crate) party_size: usize,
    pub(crate) bonus: Points,
    /// The share of the match played, or 1 in a prediction.
    pub(crate) played: f64,
    /// The share played times the role's weight, which averages 1 over the team.
    pub(crate) weight: f64,
    /// The share of the match that counts for this seat, and why it is not all.
    pub(crate) stake: (f64, Cause),
    /// What the match said of this seat's skill.
    pub(crate) gradient: Gradient,
}

#[derive(Clone, Default)]
pub(crate) struct RatedTeam {
    pub(crate) seats: Range<usize>,
    pub(crate) totals: TeamTotals,
    pub(crate) strength: Strength,
    pub(crate) expected: f64,
    pub(crate) actual: f64,
}

/// Weighted sums over a team's seats.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TeamTotals {
    pub(crate) points: Points,
    pub(crate) variance: f64,
    pub(crate) weight: f64,
    pub(crate) squared_weights: f64,
    pub(crate) heads: usize,
}

/// A team's performance in one match, luck included, in its model's own terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    pub(crate) mean: Points,
    pub(crate) variance: f64,
    pub(crate) heads: usize,
}

/// What an observation says: the slope of its log chance in some mean, and how sharply it bends.
///
/// For a normal belief that is the whole update: the mean moves by `variance × slope`, and the
/// variance loses `variance² × curvature`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gradient {
    pub(crate) slope: f64,
    pub(crate) curvature: f64,
}

/// What a designer, a queue or a fit says that parties and roles are worth.
#[derive(Clone, Copy)]
pub(crate) struct TeamBonuses<'a> {
    pub(crate) party_bonus: &'a [Points],
    pub(crate) role_weights: &'a BTreeMap<Name, f64>,
}

impl Gradient {
    /// The same gradient, of something that makes up `share` of the mean.
    pub(crate) fn of_part(self, share: f64) -> Self {
        Self { slope: share * self.slope, curvature: share * share * self.curvature }
    }

    /// The same gradient, counting for this share of an observation.
    pub(crate) fn trusted(self, trust: f64) -> Self {
        Self { slope: trust * self.slope, curvature: trust * self.curvature }
    }

    pub(crate) fn add(&mut self, other: Self, trust: f64) {
        self.slope += trust * other.slope;
        self.curvature += trust * other.curvature;
    }

    /// The share of a variance that is left after this gradient.
    pub(crate) fn kept(self, variance: f64) -> f64 {
        (1.0 - variance * self.curvature).max(0.001)
    }
}

impl TeamTotals {
    pub(crate) fn mean(&self) -> Points {
        self.points / self.weight
    }
}

impl From<TeamSummary> for TeamTotals {
    fn from(team: TeamSummary) -> Self {
        let heads = team.heads.max(1);
        let weight = heads as f64;
        Self {
            points: team.mean * weight,
            variance: team.variance,
            weight,
            squared_weights: weight,
            heads,
        }
    }
}

impl TeamBonuses<'_> {
    fn bonus(&self, party_size: usize) -> Points {
        let listed = self.party_bonus.get(party_size.saturating_sub(1));
        listed.or(self.party_bonus.last()).copied().unwrap_or_default()
    }

    fn weight(&self, player: &PlayerResult) -> f64 {
        let weight = player.role.as_ref().and_then(|role| self.role_weights.get(role));
        weight.map_or(1.0, |weight| weight.max(LEAST_WEIGHT))
    }
}

impl<'a> SeatedMatch<'a> {
    /// Seats a team that has so many seats. `believe` gives a player's rating and variance, and the
    /// share of the match that they played.
    pub(crate) fn seat(
        &mut self,
        (team, seats): (&'a TeamResult, usize),
        worth: TeamBonuses,
        believe: impl Fn(usize, &PlayerResult) -> (Points, f64, f64),
    ) {
        let first = self.seats.len();
        let heads = team.players.len();
        let per_weight = if worth.role_weights.is_empty() {
            1.0
        } else {
            heads as f64 / team.players.iter().map(|player| worth.weight(player)).sum::<f64>()
        };
        let mut totals = TeamTotals { heads: seats, ..TeamTotals::default() };
        for (seat, player) in (first..).zip(&team.players) {
            let (rating, variance, played) = believe(seat, player);
            let party_size = team.party_size(player);
            let bonus = worth.bonus(party_size);
            let weight = (played * worth.weight(player) * per_weight).max(LEAST_WEIGHT);
            totals.points += weight * (rating + bonus);
            totals.variance += weight * weight * variance;
            totals.weight += weight;
            totals.squared_weights += weight * weight;
            let gradient = Gradient::default();
            self.seats.push(RatedSeat {
                player,
                rating,
                variance,
                party_size,
                bonus,
                played,
                weight,
                stake: (1.0, Cause::Repeat),
                gradient,
            });
        }
        if heads == 0 {
            totals = TeamSummary { mean: 0.0, variance: 0.0, heads }.into();
        }
        self.sides.push(RatedTeam { seats: first..first + heads, totals, ..RatedTeam::default() });
    }
}

/// Every pair of places in a list of this length, each once.
pub(crate) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// How many times one player must be doubled to make a team of this size.
pub(crate) fn doublings(heads: f64) -> f64 {
    if heads == 1.0 { 0.0 } else { heads.max(0.1).log2() }
}
