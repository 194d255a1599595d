//! What a player's stats say about their skill.
//!
//! 1. Each stat is standardised within its role.
//! 2. They are summed into one reading in points, by weights that are configured or learned.
//! 3. Readings are compared within each team, and team means more loosely across the match. So
//!    stats move points between players, and a match rich in kills gives nobody anything.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, Points};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::EvenConfig;
use super::stat_scale::StatScale;
use super::sums::{LONGEST_MEMORY, Moments, Products};
use crate::field::{Gradient, RatedSeat, SeatedMatch};
use crate::standard::PerTeam;

/// Further stats are ignored, and further roles are judged against all roles together.
const MOST_STATS: usize = 32;
const MOST_ROLES: usize = 16;
/// A stat counts for at most this many standard deviations.
const WILDEST_STAT: f64 = 4.0;
/// A role's norm is that of about its last so many seats, so that it keeps up with patches.
const NORM_MEMORY: f64 = 300.0;
/// Under this share of a match, stats say too little.
const LEAST_PLAYED: f64 = 0.25;

pub(super) type PerSeat<T> = SmallVec<[T; 12]>;

/// What a ladder has learned about its stats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stats {
    roles: Vec<Name>,
    stats: Vec<Stat>,
    gauge: StatScale,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stat {
    name: Name,
    #[serde(default)]
    overall: Moments,
    /// In the order of [`Stats::roles`].
    #[serde(default)]
    by_role: Vec<Moments>,
    /// Of a team's mean in this stat against its result.
    #[serde(default)]
    with_result: Products,
}

/// One player's value of one stat.
#[derive(Clone, Copy)]
struct StatValue {
    seat: u16,
    stat: u8,
    role: Option<u8>,
    value: f64,
}

fn has_stats(seat: &RatedSeat) -> bool {
    let player = seat.player;
    !player.stats.is_empty() && !player.left && seat.played >= LEAST_PLAYED
}

impl Stats {
    /// Gives each seat the gradient of its stats, against the mean and variance `foretold` of them.
    pub(super) fn read(
        &mut self,
        config: &EvenConfig,
        field: &SeatedMatch,
        foretold: &[(Points, f64)],
        gradient: &mut [Gradient],
    ) {
        if field.seats.iter().filter(|seat| has_stats(seat)).nth(1).is_none() {
            return;
        }
        let mut cells = SmallVec::<[StatValue; 64]>::new();
        self.gather(config, field, &mut cells);
        self.standardise(config, &mut cells);
        let weights = if config.stats.is_empty() {
            self.learned_weights()
        } else {
            self.stats
                .iter()
                .map(|stat| config.stats.get(&stat.name).copied().unwrap_or_default())
                .collect()
        };
        let mut readings: PerSeat<Option<f64>> = smallvec![None; field.seats.len()];
        for cell in &cells {
            *readings[usize::from(cell.seat)].get_or_insert_default() +=
                weights[usize::from(cell.stat)] * cell.value;
        }
        let (points, noise) = if config.stats.is_empty() {
            self.gauge.scale(config)
        } else {
            (1.0, config.stat_noise)
        };
        compare(field, foretold, &readings, points, (noise, config.team_stat_noise), gradient);
        if config.stats.is_empty() {
            self.gauge.learn(config, field, &readings);
            self.learn_weights(field, &cells);
        }
    }

    pub(super) fn worth(&self, config: &EvenConfig) -> (BTreeMap<Name, Points>, Points) {
        let (points, noise) = self.gauge.scale(config);
        let weights = self.stats.iter().zip(self.learned_weights());
        (weights.map(|(stat, weight)| (stat.name.clone(), weight * points)).collect(), noise)
    }

    fn gather(
        &mut self,
        config: &EvenConfig,
        field: &SeatedMatch,
        cells: &mut SmallVec<[StatValue; 64]>,
    ) {
        for (index, seat) in (0..).zip(&field.seats).filter(|(_, seat)| has_stats(seat)) {
            let role = seat.player.role.as_ref().and_then(|role| self.place_of_role(role));
            for (guess, (name, value)) in seat.player.stats.iter().enumerate() {
                let Some(place) = self.place_of_stat(config, name, guess) else { continue };
                let (stat, value) = (&mut self.stats[place], value / seat.played);
                stat.overall.add(value);
                if let Some(role) = role {
                    stat.by_role.resize(stat.by_role.len().max(role + 1), Moments::default());
                    stat.by_role[role].add(value);
                }
                cells.push(StatValue {
                    seat: index,
                    stat: place as u8,
                    role: role.map(|role| role as u8),
                    value,
                });
            }
        }
    }

    fn place_of_role(&mut self, role: &Name) -> Option<usize> {
        self.roles.iter().position(|known| known == role).or_else(|| {
            (self.roles.len() < MOST_ROLES).then(|| self.roles.push(role.clone()))?;
            Some(self.roles.len() - 1)
        })
    }

    fn place_of_stat(&mut self, config: &EvenConfig, name: &Name, guess: usize) -> Option<usize> {
        if self.stats.get(guess).is_some_and(|stat| stat.name == *name) {
            return Some(guess);
        }
        self.stats.iter().position(|stat| stat.name == *name).or_else(|| {
            let is_wanted = config.stats.is_empty() || config.stats.contains_key(name);
            let stat = Stat {
                name: name.clone(),
                overall: Moments::default(),
                by_role: Vec::new(),
                with_result: Products::default(),
            };
            (is_wanted && self.stats.len() < MOST_STATS).then(|| self.stats.push(stat))?;
            Some(self.stats.len() - 1)
        })
    }

    fn standardise(&mut self, config: &EvenConfig, cells: &mut [StatValue]) {
        let overall: SmallVec<[_; 8]> =
            self.stats.iter().map(|stat| stat.overall.scale(None)).collect();
        let mut in_match: SmallVec<[Moments; 8]> = smallvec![Moments::default(); self.stats.len()];
        for cell in cells.iter_mut() {
            let (place, stat) = (usize::from(cell.stat), &self.stats[usize::from(cell.stat)]);
            let in_role =
                cell.role.map(|role| stat.by_role[usize::from(role)].scale(Some(stat.overall)));
            let (mean, per_spread) = in_role.unwrap_or(overall[place]);
            cell.value = (cell.value - mean) * per_spread;
            in_match[place].add(cell.value);
        }
        let stretch = |own: &Moments| {
            (own.mean(), (own.variance() + 1e-4).powf(-config.stats_relative / 2.0))
        };
        let in_match: SmallVec<[_; 8]> = in_match.iter().map(stretch).collect();
        for cell in cells {
            let (mean, stretch) = in_match[usize::from(cell.stat)];
            cell.value = ((cell.value - mean) * stretch).clamp(-WILDEST_STAT, WILDEST_STAT);
        }
        for stat in &mut self.stats {
            stat.overall.forget_beyond(NORM_MEMORY * MOST_ROLES as f64);
            stat.by_role.iter_mut().for_each(|own| own.forget_beyond(NORM_MEMORY));
        }
    }

    /// Each stat counts by how it goes with winning. The weights have a length of one.
    fn learned_weights(&self) -> SmallVec<[f64; 8]> {
        const GUESSED_MATCHES: f64 = 20.0;
        let weight = |stat: &Stat| {
            let Products { count, xx, xy, yy } = stat.with_result;
            let correlation = xy / (xx * yy).sqrt().max(1e-12);
            (count * correlation + GUESSED_MATCHES * guess_from_name(&stat.name))
                / (count + GUESSED_MATCHES)
        };
        let weights: SmallVec<[f64; 8]> = self.stats.iter().map(weight).collect();
        let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt().max(1e-12);
        weights.iter().map(|weight| weight / length).collect()
    }

    fn learn_weights(&mut self, field: &SeatedMatch, mut cells: &[StatValue]) {
        let mut means: SmallVec<[Moments; 8]> = smallvec![Moments::default(); self.stats.len()];
        for side in &field.sides {
            let own;
            (own, cells) = cells
                .split_at(cells.partition_point(|cell| usize::from(cell.seat) < side.seats.end));
            means.fill(Moments::default());
            own.iter().for_each(|cell| means[usize::from(cell.stat)].add(cell.value));
            for (stat, mean) in
                self.stats.iter_mut().zip(&means).filter(|(_, mean)| mean.count > 0.0)
            {
                stat.with_result.add(mean.mean(), side.actual - 0.5, 0.5);
            }
        }
        for stat in self.stats.iter_mut().filter(|stat| stat.with_result.count > LONGEST_MEMORY) {
            stat.with_result.halve();
        }
    }
}

/// How a stat is taken to go with winning until results show it.
fn guess_from_name(name: &str) -> f64 {
    const BAD: [&str; 7] = ["death", "error", "foul", "turnover", "fault", "penalt", "conceded"];
    let starts = |word: &str| {
        name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    if BAD.into_iter().any(starts) { -0.3 } else { 0.3 }
}

/// The Kalman update for readings that share an unknown offset in each team, where the teams'
/// offsets share an unknown one in the match.
fn compare(
    field: &SeatedMatch,
    foretold: &[(Points, f64)],
    readings: &[Option<f64>],
    points: Points,
    (noise, team_noise): (Points, Points),
    gradient: &mut [Gradient],
) {
    // Each seat's and each team's gradient first holds its surprise and precision.
    let mut teams = PerTeam::new();
    for side in &field.sides {
        let mut team = Gradient::default();
        for index in side.seats.clone() {
            let (seat, Some(reading)) = (&field.seats[index], readings[index]) else { continue };
            let (rating, variance) = foretold[index];
            let precision = 1.0 / (variance + noise * noise / seat.played);
            gradient[index] = Gradient { slope: reading * points - rating, curvature: precision };
            team.add(Gradient { slope: gradient[index].slope, curvature: 1.0 }, precision);
        }
        teams.push(team);
    }
    let precision_of =
        |team: &Gradient| team.curvature / (1.0 + team.curvature * team_noise * team_noise);
    let total: f64 = teams.iter().map(precision_of).sum();
    let read = || field.sides.iter().zip(&teams).filter(|(_, team)| team.curvature > 0.0);
    let offset =
        read().map(|(_, team)| precision_of(team) * team.slope / team.curvature).sum::<f64>()
            / total;
    for (side, team) in read() {
        let (mean, precision) = (team.slope / team.curvature, precision_of(team));
        let between = against(mean - offset, precision, total);
        for own in gradient[side.seats.clone()].iter_mut().filter(|own| own.curvature > 0.0) {
            let share = own.curvature / team.curvature;
            *own = against(own.slope - mean, own.curvature, team.curvature);
            own.add(between.of_part(share), 1.0);
        }
    }
}

/// The gradient of a surprise against a weighted mean that it is itself part of.
fn against(surprise: Points, precision: f64, total_precision: f64) -> Gradient {
    let surprise =
        surprise.clamp(-WILDEST_STAT / precision.sqrt(), WILDEST_STAT / precision.sqrt());
    Gradient {
        slope: precision * surprise,
        curvature: precision * (1.0 - precision / total_precision),
    }
}
