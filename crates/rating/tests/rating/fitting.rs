//! Fitting a model to a history, and comparing models on one.

use std::f64::consts::LN_2;

use evenmatch_rating::{Estimate, Fit, Model, ModelKind, RatingConfig, compare, fit};
use evenmatch_terms::PlayedMatch;

use crate::club::{Club, seats};
use crate::season::{DUELS, Season};

const TEAMS: Season = Season { team_size: 2, has_scores_and_stats: true, ..DUELS };

fn fitted(kind: ModelKind, history: &[PlayedMatch]) -> Fit {
    let fit = fit(kind, &RatingConfig::default(), history, &mut |_| {});
    assert_eq!(fit.config.check(), []);
    fit
}

/// Each match's chance that its first team finishes ahead of its second.
fn predictions(kind: ModelKind, config: &RatingConfig, history: &[PlayedMatch]) -> Vec<f64> {
    let mut club = Club::of(Model::new(kind, config));
    let predict = |played: &PlayedMatch| {
        club.time = played.time;
        let chance = club.chance(&played.result);
        club.play(&played.result);
        chance
    };
    history.iter().map(predict).collect()
}

/// The log loss of `even` on the second half.
fn later_loss(config: &RatingConfig, history: &[PlayedMatch]) -> f64 {
    let chances = predictions(ModelKind::Even, config, history).into_iter().zip(history);
    let losses = chances.skip(history.len() / 2).filter_map(|(chance, played)| {
        let [first, second] = [0, 1].map(|team| played.result.teams[team].rank);
        (first != second).then(|| -(if first < second { chance } else { 1.0 - chance }).ln())
    });
    let losses: Vec<f64> = losses.collect();
    losses.iter().sum::<f64>() / losses.len() as f64
}

#[track_caller]
fn assert_holds(estimate: Estimate, truth: f64, widest: f64) {
    assert!((estimate.low..estimate.high).contains(&truth), "{truth} is outside {estimate:?}");
    assert!(estimate.high - estimate.low < widest, "{estimate:?}");
}

#[test]
fn a_result_never_changes_its_own_prediction_or_an_earlier_one() {
    let history = Season { matches: 200, players: 12, ..TEAMS }.played(1);
    let edits: [fn(&mut PlayedMatch); 4] = [
        |played| played.result.teams.iter_mut().for_each(|team| team.rank = 20_000 - team.rank),
        |played| played.result.teams[0].score = Some(0.0),
        |played| played.result.teams[0].players[0].stats.values_mut().for_each(|own| *own += 9.0),
        |played| seats(&mut played.result).take(1).for_each(|player| player.left = true),
    ];
    for kind in ModelKind::ALL {
        let config = fitted(*kind, &history[..100]).config;
        let honest = predictions(*kind, &config, &history);
        for (edit, at) in edits.iter().flat_map(|edit| [100, 150].map(|at| (edit, at))) {
            let mut edited = history.clone();
            edit(&mut edited[at]);
            let after = predictions(*kind, &config, &edited);
            assert_eq!(after[..=at], honest[..=at], "{kind}");
            assert!(*kind != ModelKind::Even || after != honest, "the edit was never learned from");
        }
    }
}

#[test]
fn a_fit_measures_the_party_bonus() {
    let history = Season { matches: 3000, party_bonus: Some(120.0), ..TEAMS }.played(2);
    assert_holds(fitted(ModelKind::Even, &history).party_bonus[&2], 120.0, 130.0);
}

#[test]
fn a_fit_measures_role_weights() {
    let history = Season { matches: 3000, role_weights: Some([1.4, 0.6]), ..TEAMS }.played(3);
    let weights = fitted(ModelKind::Even, &history).role_weights;
    assert_holds(weights["carry"], 1.4, 0.4);
    assert_holds(weights["support"], 0.6, 0.4);
}

#[test]
fn a_fit_is_no_worse_than_the_defaults_in_any_shape() {
    let shapes = [
        Season { teams: 12, matches: 300, ..DUELS },
        Season { grain: 900.0, ..DUELS },
        Season { has_times: false, ..DUELS },
        Season { matches: 30, players: 6, ..DUELS },
        Season { players: 1500, ..DUELS },
    ];
    for shape in shapes {
        let excess = |seed| {
            let history = shape.played(seed);
            let config = fitted(ModelKind::Even, &history[..history.len() / 2]).config;
            later_loss(&config, &history) - later_loss(&RatingConfig::default(), &history)
        };
        let excess = (0..4).map(excess).sum::<f64>() / 4.0;
        assert!(excess < 0.003, "{excess} in {shape:?}");
    }
}

#[test]
fn a_fit_invents_no_skill() {
    let history = Season { spread: 0.0, ..TEAMS }.played(4);
    let config = fitted(ModelKind::Even, &history[..500]).config;
    assert!(later_loss(&config, &history) < LN_2 + 0.007);
}

#[test]
fn a_history_with_no_winner_changes_nothing() {
    for history in [Vec::new(), Season { grain: 1e6, matches: 20, ..DUELS }.played(5)] {
        let fit = fitted(ModelKind::Even, &history);
        assert_eq!((fit.config, fit.log_loss_after), (RatingConfig::default(), None));
    }
}

#[test]
fn the_printed_config_is_the_fitted_one() {
    let history = Season { matches: 200, party_bonus: Some(50.0), ..TEAMS }.played(6);
    for kind in ModelKind::ALL {
        let fit = fitted(*kind, &history);
        let printed: toml::Table = fit.to_toml("ranked").parse().unwrap();
        assert_eq!(printed["ladders"]["ranked"]["rating"].clone().try_into(), Ok(fit.config));
    }
}

#[test]
fn a_comparison_recommends_the_model_that_predicts_best() {
    let history = Season { players: 300, ..TEAMS }.played(7);
    let comparison = compare(&RatingConfig::default(), &history, &mut |_| {}).unwrap();
    assert_eq!(comparison.recommended, ModelKind::Even);
    assert!(comparison.models[1].behind.low > 0.0);
    assert!(compare(&RatingConfig::default(), &history[..6], &mut |_| {}).is_err());
}
