//! What a split costs.
//!
//! Each team has a *profile*: its mean, and whatever else the request weighs. The cost is the
//! weighted range of each figure over the teams, plus a price for players off their first choice.
//! Another team can only widen a range, so the cost of some teams is a bound on the cost of all.
//!
//! A team that is a player short has its empty seat in its mean, so it gets stronger players.

use evenmatch_terms::Points;

use crate::Request;
use crate::post::{Post, roles_in};

/// A profile's places. The spread and then the lanes follow, if they have weight.
pub(crate) const MEAN: usize = 0;
const OFF_ROLE: usize = 1;
const RANGES: usize = 2;

#[derive(Debug)]
pub(crate) struct Objective {
    roles: usize,
    ratings: Vec<Points>,
    reluctance: Vec<u32>,
    /// The players in the largest team.
    size: usize,
    /// The rating that an empty seat counts as.
    pub(crate) empty_seat: Points,
    /// The weight of each place of a profile.
    weights: Vec<f64>,
    weighs_spread: bool,
    pub(crate) weighs_lanes: bool,
    /// Any two ratings differ by a whole multiple of this, if there is such a number.
    pub(crate) grain: Option<Points>,
    /// Any two costs differ by a whole multiple of this. Zero if there is no such number.
    pub(crate) step: Points,
    /// Differences under this are rounding.
    pub(crate) noise: Points,
    /// The standard deviation of the roster's ratings.
    pub(crate) deviation: Points,
}

/// The lowest and highest of each figure over some teams. The off-role place holds their sum.
#[derive(Clone, Debug)]
pub(crate) struct Extent(Vec<(f64, f64)>);

impl Objective {
    pub(crate) fn new(request: &Request, accepts: &[u32]) -> Self {
        let names = request.distinct_roles();
        let roles = names.len().max(1);
        let posts = || request.players.iter().flat_map(|p| (0..roles).map(move |role| (p, role)));
        let ratings: Vec<Points> =
            posts().map(|(p, r)| names.get(r).map_or(p.rating, |role| p.rating_in(role))).collect();
        let reluctance: Vec<u32> =
            posts().map(|(p, r)| names.get(r).map_or(0, |role| p.reluctance(role))).collect();
        let in_use: Vec<Points> = (accepts.iter().zip(ratings.chunks(roles)))
            .flat_map(|(&accepted, ratings)| roles_in(accepted).map(|role| ratings[role]))
            .collect();

        let asked = request.weights;
        let (weighs_spread, weighs_lanes) =
            (asked.spread > 0.0, asked.lanes > 0.0 && !names.is_empty());
        let anyone_minds = reluctance.iter().any(|&reluctance| reluctance > 0);
        let mut weights = vec![1.0, if anyone_minds { asked.first_choice } else { 0.0 }];
        weights.extend(weighs_spread.then_some(asked.spread));
        weights.extend((0..roles).filter(|_| weighs_lanes).map(|_| asked.lanes / roles as f64));

        let least = if request.playing().is_multiple_of(request.teams) {
            1.0
        } else {
            1.0 + request.empty_seat
        };
        let noise = 1e-12 * in_use.iter().fold(least, |most, rating| rating.abs().max(most));
        let grain = grain_of(&in_use);
        let size = request.playing().div_ceil(request.teams);
        let total: Points = request.players.iter().map(|player| player.rating).sum();
        let empty_seat = (total / request.players.len() as f64 - request.empty_seat).round();
        let is_even = request.playing().is_multiple_of(request.teams);
        let step = if is_even { grain } else { grain_of(&[&in_use[..], &[empty_seat]].concat()) };
        let step = step
            .map(|grain| grain / size as f64)
            .filter(|step| *step > 100.0 * noise && weights[OFF_ROLE..] == [0.0])
            .unwrap_or(0.0);
        Self {
            roles,
            ratings,
            reluctance,
            size,
            empty_seat,
            weights,
            weighs_spread,
            weighs_lanes,
            grain,
            step,
            noise,
            deviation: deviation(request.players.iter().map(|player| player.rating)),
        }
    }

    #[inline]
    pub(crate) fn rating(&self, post: Post) -> Points {
        self.ratings[post.player * self.roles + post.role]
    }

    #[inline]
    pub(crate) fn reluctance(&self, post: Post) -> u32 {
        self.reluctance[post.player * self.roles + post.role]
    }

    /// The mean over all of a team's seats, filled or not.
    pub(crate) fn mean(&self, team: &[Post]) -> Points {
        let sum: Points = team.iter().map(|&post| self.rating(post)).sum();
        (sum + self.empty_seats(team.len())) / team.len().max(self.size) as f64
    }

    /// What the empty seats of a team of so many add to its sum.
    pub(crate) fn empty_seats(&self, players: usize) -> Points {
        self.size.saturating_sub(players) as f64 * self.empty_seat
    }

    pub(crate) fn spread(&self, team: &[Post]) -> Points {
        deviation(team.iter().map(|&post| self.rating(post)))
    }

    /// A team's mean in one role. NaN if nobody has it, which [`range`] and [`Extent`] pass over.
    pub(crate) fn lane(&self, team: &[Post], role: usize) -> Points {
        let holders = team.iter().filter(|post| post.role == role);
        let (sum, count) = holders.fold((0.0, 0.0), |(s, n), &p| (s + self.rating(p), n + 1.0));
        sum / count
    }

    pub(crate) fn lane_gaps(&self, teams: &[Vec<Post>]) -> impl Iterator<Item = Points> {
        (0..self.roles).map(move |role| range(teams.iter().map(|team| self.lane(team, role))))
    }

    pub(crate) fn off_role(&self, team: &[Post]) -> u32 {
        team.iter().map(|&post| self.reluctance(post)).sum()
    }

    /// How many figures a profile has.
    pub(crate) fn width(&self) -> usize {
        self.weights.len()
    }

    pub(crate) fn is_gap_alone(&self) -> bool {
        self.weights[OFF_ROLE..] == [0.0]
    }

    /// Appends the team's profile.
    pub(crate) fn profile(&self, team: &[Post], figures: &mut Vec<f64>) {
        figures.extend([self.mean(team), f64::from(self.off_role(team))]);
        if self.weighs_spread {
            figures.push(self.spread(team));
        }
        if self.weighs_lanes {
            figures.extend((0..self.roles).map(|role| self.lane(team, role)));
        }
    }

    /// Whether two profiles of the same players cost the same, but for first choices.
    pub(crate) fn looks_alike(a: &[f64], b: &[f64]) -> bool {
        a[MEAN] == b[MEAN] && a[RANGES..] == b[RANGES..]
    }

    /// Orders profiles so that those which look alike meet, with the most first choices in front.
    pub(crate) fn by_looks(a: &[f64], b: &[f64]) -> std::cmp::Ordering {
        a[MEAN].total_cmp(&b[MEAN]).then(a[OFF_ROLE].total_cmp(&b[OFF_ROLE]))
    }

    pub(crate) fn extent<'a>(&self, teams: impl IntoIterator<Item = &'a Vec<Post>>) -> Extent {
        let mut extent = Extent::empty(self.width());
        let mut profile = Vec::with_capacity(self.width());
        for team in teams {
            profile.clear();
            self.profile(team, &mut profile);
            extent.add(&profile);
        }
        extent
    }

    pub(crate) fn cost(&self, teams: &[Vec<Post>]) -> Points {
        self.price(&self.extent(teams))
    }

    #[inline]
    pub(crate) fn price(&self, extent: &Extent) -> Points {
        let priced = |(weight, (low, high)): (&f64, &(f64, f64))| weight * (high - low).max(0.0);
        self.weights.iter().zip(&extent.0).map(priced).sum()
    }

    /// The highest cost that is a real gain on `cost`.
    pub(crate) fn below(&self, cost: Points) -> Points {
        if self.step > 0.0 { cost - self.step + self.noise } else { cost - self.noise }
    }

    /// The lowest cost that is not under `cost`.
    pub(crate) fn round_up(&self, cost: Points) -> Points {
        if self.step > 0.0 { ((cost - self.noise) / self.step).ceil() * self.step } else { cost }
    }
}

impl Extent {
    pub(crate) fn empty(width: usize) -> Self {
        let mut extent = Self(vec![(0.0, 0.0); width]);
        extent.clear();
        extent
    }

    pub(crate) fn clear(&mut self) {
        self.0.fill((f64::INFINITY, f64::NEG_INFINITY));
        self.0[OFF_ROLE] = (0.0, 0.0);
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    #[inline]
    pub(crate) fn add(&mut self, profile: &[f64]) {
        let off_role = self.0[OFF_ROLE].1 + profile[OFF_ROLE];
        for ((low, high), &figure) in self.0.iter_mut().zip(profile) {
            (*low, *high) = (low.min(figure), high.max(figure));
        }
        self.0[OFF_ROLE] = (0.0, off_role);
    }

    /// The lowest and the highest mean.
    pub(crate) fn means(&self) -> (Points, Points) {
        self.0[MEAN]
    }

    pub(crate) fn set_means(&mut self, low: Points, high: Points) {
        self.0[MEAN] = (low, high);
    }

    pub(crate) fn gap(&self) -> Points {
        (self.0[MEAN].1 - self.0[MEAN].0).max(0.0)
    }
}

/// The highest figure minus the lowest.
pub(crate) fn range(figures: impl Iterator<Item = f64>) -> f64 {
    let ends = (f64::INFINITY, f64::NEG_INFINITY);
    let (low, high) = figures.fold(ends, |(low, high), x| (low.min(x), high.max(x)));
    (high - low).max(0.0)
}

/// The population standard deviation.
pub(crate) fn deviation(figures: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let count = figures.len() as f64;
    let mean = figures.clone().sum::<f64>() / count;
    (figures.map(|x| (x - mean) * (x - mean)).sum::<f64>() / count).sqrt()
}

/// The greatest common divisor of the ratings' differences, if they have at most four decimals.
fn grain_of(ratings: &[Points]) -> Option<Points> {
    let is_whole = |scale: &f64| ratings.iter().all(|r| (r * scale).round() / scale == *r);
    let scale = [1.0, 10.0, 100.0, 1e3, 1e4].into_iter().find(is_whole)?;
    let first = ratings.first()?;
    let divisor = ratings.iter().fold(0, |mut a, rating| {
        let mut b = ((rating - first) * scale).round().abs() as u64;
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    });
    Some(divisor.max(1) as f64 / scale)
}
