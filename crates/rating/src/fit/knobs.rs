//! Which parameters are fitted for each model, and what is believed of them beforehand.

use evenmatch_terms::Name;

use super::features::HistoryFeatures;
use crate::curve::logistic;
use crate::{EvenConfig, ModelKind, RatingConfig, WengLinConfig};

/// Moves one parameter from the centre of its prior, by so many of the prior's deviations.
pub(super) type Knob = Box<dyn Fn(&mut RatingConfig, f64)>;

type FieldOf = fn(&mut RatingConfig) -> &mut f64;

/// A positive parameter, give or take a factor of `factor`.
fn scaled(factor: f64, place: impl Fn(&mut RatingConfig) -> &mut f64 + 'static) -> Knob {
    within(factor, 0.1, 10_000.0, place)
}

fn within(
    factor: f64,
    least: f64,
    most: f64,
    place: impl Fn(&mut RatingConfig) -> &mut f64 + 'static,
) -> Knob {
    Box::new(move |config, turn| {
        let value = place(config);
        // A parameter that was set to zero stays off.
        if *value != 0.0 {
            *value = (*value * factor.powf(turn)).clamp(least, most);
        }
    })
}

fn days(factor: f64, place: FieldOf) -> Knob {
    within(factor, 0.001, 100_000.0, place)
}

fn sharpness(factor: f64, place: impl Fn(&mut RatingConfig) -> &mut f64 + 'static) -> Knob {
    within(factor, 0.01, 100.0, place)
}

/// A parameter in points, give or take `doubt`.
fn shifted(doubt: f64, place: FieldOf) -> Knob {
    Box::new(move |config, turn| {
        *place(config) = (*place(config) + doubt * turn).clamp(-5000.0, 5000.0)
    })
}

/// A parameter from 0 to 1, give or take `doubt` in log odds.
fn share(doubt: f64, place: FieldOf) -> Knob {
    Box::new(move |config, turn| {
        let value = place(config);
        *value = logistic((*value / (1.0 - value.min(1.0))).ln() + doubt * turn);
    })
}

/// The model's own knobs. It also moves `centre` to where this history suggests looking.
pub(super) fn of_model(
    kind: ModelKind,
    features: &HistoryFeatures,
    centre: &mut RatingConfig,
) -> Vec<Knob> {
    // A handful of matches can be fitted well by luck, so the priors are narrower for them.
    let reach = features.length.sqrt();
    let narrowed =
        |knob: Knob| -> Knob { Box::new(move |config, turn| knob(config, reach * turn)) };
    let knobs = match kind {
        ModelKind::Elo => {
            vec![Box::new(scale_k), sharpness(2.0, |config| &mut config.elo.sharpness)]
        }
        ModelKind::Glicko2 => vec![
            within(3.0, 0.001, 1.0, |config| &mut config.glicko2.volatility),
            within(1.5, centre.glicko2.min_deviation.max(1.0), 10_000.0, |config| {
                &mut config.glicko2.deviation
            }),
            sharpness(2.0, |config| &mut config.glicko2.sharpness),
        ],
        ModelKind::FactorGraph => {
            centre.factor_graph.draw_probability = features.draws.clamp(0.001, 0.9);
            vec![
                scaled(3.0, |config| &mut config.factor_graph.noise),
                scaled(4.0, |config| &mut config.factor_graph.drift),
                sharpness(2.0, |config| &mut config.factor_graph.sharpness),
            ]
        }
        ModelKind::PlackettLuce => weng_lin(|config| &mut config.plackett_luce),
        ModelKind::BradleyTerry => weng_lin(|config| &mut config.bradley_terry),
        ModelKind::Even => even(features, centre),
    };
    knobs.into_iter().map(narrowed).collect()
}

fn scale_k(config: &mut RatingConfig, turn: f64) {
    let steps = config.elo.k_by_games.iter_mut().map(|step| &mut step.k);
    for k in steps.chain(&mut config.elo.k) {
        *k = (*k * 3f64.powf(turn)).min(10_000.0);
    }
}

fn weng_lin(own: fn(&mut RatingConfig) -> &mut WengLinConfig) -> Vec<Knob> {
    vec![
        scaled(4.0, move |config| &mut own(config).noise),
        scaled(4.0, move |config| &mut own(config).drift),
        sharpness(2.0, move |config| &mut own(config).sharpness),
    ]
}

/// Over a long history skill moves more than the cautious defaults allow, so the priors lean
/// higher. Those of time are measured in the history's own gap between a player's games.
fn even(features: &HistoryFeatures, centre: &mut RatingConfig) -> Vec<Knob> {
    let even = &mut centre.even;
    let lean = |given: &mut f64, usual: f64| *given += features.length * (usual - *given);
    lean(&mut even.drift, 8.0);
    lean(&mut even.company, 0.05);
    lean(&mut even.flukes, 0.08);
    let form_days = (15.0 * features.gap_days.unwrap_or(1.0)).clamp(0.01, 10_000.0);
    even.form_days *= (form_days / even.form_days).powf(features.length.sqrt());
    let mut knobs = vec![
        scaled(2.0, |config| &mut config.even.noise),
        share(1.0, |config| &mut config.even.flukes),
        scaled(2.5, |config| &mut config.even.drift),
        scaled(1.8, |config| &mut config.even.form),
        days(3.0, |config| &mut config.even.form_days),
        Box::new(grow_from_lower),
        scaled(2.5, |config| &mut config.even.growth_games),
        share(1.5, |config| &mut config.even.company),
        sharpness(1.2, |config| &mut config.even.sharpness),
    ];
    if let Some(gap) = features.gap_days {
        lean(&mut even.daily_drift, 8.0 / gap.sqrt());
        even.rust = even.rust.max(0.0);
        lean(&mut even.rust, 30.0);
        even.rust_days = even.form_days;
        knobs.extend([
            scaled(2.5, |config| &mut config.even.daily_drift),
            scaled(3.0, |config| &mut config.even.rust),
            days(2.5, |config| &mut config.even.rust_days),
        ]);
    }
    let if_held = [
        (features.has_scores, share(1.2, |config| &mut config.even.margin)),
        (features.has_scores, within(2.5, 0.01, 100.0, |config| &mut config.even.margin_damping)),
        (features.has_scores, share(1.5, |config| &mut config.even.margin_relative)),
        (features.has_roles, scaled(2.0, |config| &mut config.even.role_spread)),
        (features.has_uneven_teams, shifted(200.0, |config| &mut config.even.outnumbering)),
        (features.has_home, shifted(60.0, |config| &mut config.even.home)),
        (features.has_home, scaled(2.0, |config| &mut config.even.home_spread)),
        (features.has_teams, share(1.0, |config| &mut config.even.team_averaging)),
    ];
    knobs.extend(if_held.into_iter().filter(|(is_held, _)| *is_held).map(|(_, knob)| knob));
    if features.has_stats && !even.stats.is_empty() {
        knobs.extend(stats(even));
    }
    knobs
}

fn grow_from_lower(config: &mut RatingConfig, turn: f64) {
    let more = (200.0 * turn).clamp(-2000.0, 2000.0);
    config.even.growth += more;
    config.even.start -= more;
}

fn stats(centre: &mut EvenConfig) -> Vec<Knob> {
    (centre.stats_relative, centre.team_stat_noise) = (0.3, 200.0);
    centre.style = centre.style.max(0.2 * centre.stat_noise);
    let squares: f64 = centre.stats.values().map(|points| points * points).sum();
    let doubt = (squares / centre.stats.len() as f64).sqrt();
    let own = |stat: &Name| -> Knob {
        let stat = stat.clone();
        Box::new(move |config, turn| {
            config.even.stats.entry(stat.clone()).and_modify(|points| *points += doubt * turn);
        })
    };
    // A lone stat needs no weight beside the scale of them all.
    let mut knobs: Vec<Knob> =
        centre.stats.keys().filter(|_| centre.stats.len() > 1).map(own).collect();
    knobs.extend([
        scaled(2.0, |config| &mut config.even.stat_noise),
        scaled(2.5, |config| &mut config.even.style),
        scaled(3.0, |config| &mut config.even.team_stat_noise),
        share(2.0, |config| &mut config.even.stats_relative),
        Box::new(scale_stats),
    ]);
    knobs
}

fn scale_stats(config: &mut RatingConfig, turn: f64) {
    let (even, scale) = (&mut config.even, turn.exp2());
    even.stats
        .values_mut()
        .for_each(|points| *points = (*points * scale).clamp(-10_000.0, 10_000.0));
    even.style = (even.style * scale).min(10_000.0);
    even.stat_noise = (even.stat_noise * scale).clamp(1.0, 10_000.0);
}

/// A knob for the bonus of each size of party seen, which also serves the unseen sizes above it.
pub(super) fn of_parties(features: &HistoryFeatures, centre: &mut RatingConfig) -> Vec<Knob> {
    const DOUBT: f64 = 100.0;
    let Some(largest) = features.parties.keys().max() else { return Vec::new() };
    centre.party_bonus = vec![0.0; *largest];
    let knob = |size: usize| -> Knob {
        Box::new(move |config, turn| {
            config.party_bonus[size - 1..].fill((DOUBT * turn).clamp(-5000.0, 5000.0))
        })
    };
    features.parties.keys().copied().map(knob).collect()
}

/// A knob for each role's weight. Only their ratios matter, so the last rescales them to average 1.
pub(super) fn of_roles(features: &HistoryFeatures, centre: &mut RatingConfig) -> Vec<Knob> {
    const FACTOR: f64 = 1.5;
    if features.roles.is_empty() {
        return Vec::new();
    }
    centre.role_weights = features.roles.iter().map(|(role, _)| (role.clone(), 1.0)).collect();
    let knob = |(index, (role, _)): (usize, &(Name, usize))| -> Knob {
        let (role, is_last) = (role.clone(), index + 1 == features.roles.len());
        Box::new(move |config, turn| {
            let weights = &mut config.role_weights;
            weights.insert(role.clone(), FACTOR.powf(turn.clamp(-5.0, 5.0)));
            if is_last {
                let mean = weights.values().sum::<f64>() / weights.len() as f64;
                weights.values_mut().for_each(|weight| *weight /= mean);
            }
        })
    };
    features.roles.iter().enumerate().map(knob).collect()
}
