//! The parameters of `even`.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name, Points, START_RATING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::range::{BONUSES, RATINGS, SCALES, SHARES, SIZES, SPREADS, outside, within};

/// The parameters of `even`. They are first guesses, which a ladder corrects from its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct EvenConfig {
    /// How readily results correct where newcomers start, their growth, the noise, the drifts, form,
    /// and the weight of margins and stats: from 0, for never, to 1.
    pub self_fit: f64,
    /// A newcomer's rating, until results correct it.
    pub start: Points,
    /// How far honest newcomers' skills spread. It sets the scale of the ratings.
    pub deviation: Points,
    /// How far one game's performance strays from skill. 200 gives Elo's curve.
    pub noise: Points,
    /// How far luck cancels out in a team: 0 not at all, 1 as if each player's were independent.
    pub team_averaging: f64,
    /// The share of results that chance alone decides, as a crash does. Upsets then count for less.
    pub flukes: f64,
    /// What a rating gap is multiplied by in predictions, until results correct it.
    pub sharpness: f64,
    /// How far skill drifts in one game, until results correct it.
    pub drift: Points,
    /// How readily results correct `drift` and `daily_drift`, from 0, for never, to 1.
    pub drift_doubt: f64,
    /// How far skill drifts in one day. In 100 days it drifts ten times as far.
    pub daily_drift: Points,
    /// How far passing form strays from lasting skill. It informs predictions, and is not part of
    /// the rating.
    pub form: Points,
    /// The days in which form fades by half. With no times, each game counts as a day.
    pub form_days: f64,
    /// What a newcomer gains over a career by practice alone. It adds points to the pool, so lower
    /// `start` by as much.
    /// With 0, none is learned either.
    pub growth: Points,
    /// The games in which half of that growth comes.
    pub growth_games: f64,
    /// What a long absence costs. Time away never raises a rating: a value below 0 only informs
    /// predictions.
    pub rust: Points,
    /// The days away that cost half of `rust`.
    pub rust_days: f64,
    /// How far a newcomer is taken to be like the known players of their first match, from 0 to 1.
    pub company: f64,
    /// How far a player's skill in one role strays from their skill overall.
    pub role_spread: Points,
    /// How far a player's skill with a character or deck that is new to them strays from their
    /// skill overall.
    pub character_spread: Points,
    /// The home side's advantage, until results correct it.
    pub home: Points,
    /// How far one player's home advantage strays from that.
    pub home_spread: Points,
    /// The advantage of twice as many players, until results correct it.
    pub outnumbering: Points,
    /// How much the margin of the score counts, against the bare result, from 0 to 1.
    pub margin: f64,
    /// How fast further margin stops counting. Near 0, twice the margin counts twice.
    pub margin_damping: f64,
    /// Whether a margin is read as a difference (0), as a share of the score (1), or between.
    pub margin_relative: f64,
    /// The points of skill that one standard deviation of each stat shows, within a role. Left
    /// empty, they are learned from results. Otherwise a stat that is not named is ignored.
    pub stats: BTreeMap<Name, Points>,
    /// How far one game's stats stray from skill. When `stats` is empty this is a first guess,
    /// which holds until the games clearly disagree.
    pub stat_noise: Points,
    /// How far every player's stats stray from their skill for good, by their style of play. Stats
    /// that a player's results keep contradicting are discounted even at 0.
    pub style: Points,
    /// How far a whole team's stats stray together, as when winners all look good.
    pub team_stat_noise: Points,
    /// Whether a stat is measured against its usual spread (0), its spread in that match (1), or
    /// between. Raise it when modes or match lengths differ widely.
    pub stats_relative: f64,
    /// Whether a win never lowers a rating and a loss never raises it, whatever the score and
    /// stats. What is held back is carried to later games.
    pub result_first: bool,
    /// The share of newcomers who are taken to be smurfs. 0 turns off their fast climb.
    pub smurf_share: f64,
    /// The share of the result's cost that those who finish behind a flagged smurf are spared.
    pub victim_relief: f64,
    /// How closely skill on another ladder follows skill on this one, when a first rating is
    /// borrowed from it. It serves every model.
    pub mode_correlation: f64,
}

impl Default for EvenConfig {
    fn default() -> Self {
        Self {
            self_fit: 1.0,
            start: START_RATING,
            deviation: 292.0,
            noise: 200.0,
            team_averaging: 0.5,
            flukes: 0.0,
            sharpness: 1.0,
            drift: 5.0,
            drift_doubt: 0.6,
            daily_drift: 2.5,
            form: 40.0,
            form_days: 60.0,
            growth: 10.0,
            growth_games: 20.0,
            rust: 0.0,
            rust_days: 180.0,
            company: 0.0,
            role_spread: 70.0,
            character_spread: 200.0,
            home: 40.0,
            home_spread: 40.0,
            outnumbering: 400.0,
            margin: 0.7,
            margin_damping: 0.45,
            margin_relative: 0.5,
            stats: BTreeMap::new(),
            stat_noise: 300.0,
            style: 0.0,
            team_stat_noise: 100.0,
            stats_relative: 0.0,
            result_first: true,
            smurf_share: 0.015,
            victim_relief: 0.5,
            mode_correlation: 0.7,
        }
    }
}

impl EvenConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        const LENGTHS: std::ops::RangeInclusive<f64> = 0.001..=100_000.0;
        let mut faults = outside([
            ("self_fit", self.self_fit, SHARES),
            ("start", self.start, RATINGS),
            ("deviation", self.deviation, SPREADS),
            ("noise", self.noise, SPREADS),
            ("team_averaging", self.team_averaging, 0.0..=2.0),
            ("flukes", self.flukes, SHARES),
            ("sharpness", self.sharpness, SCALES),
            ("drift", self.drift, SIZES),
            ("drift_doubt", self.drift_doubt, SHARES),
            ("daily_drift", self.daily_drift, SIZES),
            ("form", self.form, SIZES),
            ("form_days", self.form_days, LENGTHS),
            ("growth", self.growth, BONUSES),
            ("growth_games", self.growth_games, LENGTHS),
            ("rust", self.rust, BONUSES),
            ("rust_days", self.rust_days, LENGTHS),
            ("company", self.company, SHARES),
            ("role_spread", self.role_spread, SIZES),
            ("character_spread", self.character_spread, SIZES),
            ("home", self.home, BONUSES),
            ("home_spread", self.home_spread, SIZES),
            ("outnumbering", self.outnumbering, BONUSES),
            ("margin", self.margin, SHARES),
            ("margin_damping", self.margin_damping, SCALES),
            ("margin_relative", self.margin_relative, SHARES),
            ("stat_noise", self.stat_noise, SPREADS),
            ("style", self.style, SIZES),
            ("team_stat_noise", self.team_stat_noise, SIZES),
            ("stats_relative", self.stats_relative, SHARES),
            ("smurf_share", self.smurf_share, 0.0..=0.5),
            ("victim_relief", self.victim_relief, SHARES),
            ("mode_correlation", self.mode_correlation, SHARES),
        ]);
        let stats = self.stats.iter().map(|(stat, points)| (stat, *points, BONUSES));
        faults.extend(within("stats", outside(stats)));
        faults
    }

    /// What practice is taken to add in a player's first so many games.
    pub(crate) fn grown(&self, games: u32) -> Points {
        self.growth * f64::from(games) / (f64::from(games) + self.growth_games)
    }

    /// The same model on a scale with `factor` times the points, on which `from` becomes `to`.
    pub(crate) fn rescale(&mut self, factor: f64, from: Points, to: Points) {
        self.start = to + factor * (self.start - from);
        let sizes = [
            &mut self.deviation,
            &mut self.noise,
            &mut self.drift,
            &mut self.daily_drift,
            &mut self.form,
            &mut self.growth,
            &mut self.rust,
            &mut self.role_spread,
            &mut self.character_spread,
            &mut self.home,
            &mut self.home_spread,
            &mut self.outnumbering,
        ];
        sizes.into_iter().for_each(|points| *points *= factor);
        if !self.stats.is_empty() {
            let noises = [&mut self.stat_noise, &mut self.style, &mut self.team_stat_noise];
            self.stats.values_mut().chain(noises).for_each(|points| *points *= factor);
        }
    }
}
