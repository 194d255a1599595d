//! The standard models against updates computed by their reference packages.

use evenmatch_rating::standard::{
    Belief, FactorGraph, Glicko2, Glicko2Rating, Outcome, Team, WengLin,
};
use evenmatch_rating::{ModelKind, Options};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, TeamResult};
use serde::Deserialize;
use serde_json::Value;

use crate::club::{Club, seats};

#[derive(Deserialize)]
struct TeamCase {
    id: String,
    beta: f64,
    tau: f64,
    #[serde(default)]
    kappa: f64,
    #[serde(default)]
    draw_probability: f64,
    teams: Vec<Vec<(f64, f64)>>,
    ranks: Vec<u32>,
    #[serde(default)]
    weights: Vec<Vec<f64>>,
    expected: Vec<Vec<(f64, f64)>>,
    quality: Option<f64>,
    win_probability: Option<Value>,
    tolerance: f64,
}

#[derive(Deserialize)]
struct PeriodCase {
    id: String,
    tau: f64,
    player: (f64, f64, f64),
    games: Vec<(f64, f64, f64)>,
    expected: (f64, f64, f64),
    tolerance: f64,
    volatility_tolerance: f64,
}

fn cases<T: for<'a> Deserialize<'a>>(model: &str) -> Vec<T> {
    let vectors: Value = serde_json::from_str(include_str!("vectors.json")).unwrap();
    let own = vectors["cases"].as_array().unwrap().iter().filter(|case| case["model"] == model);
    let cases: Vec<T> = own.map(|case| T::deserialize(case).unwrap()).collect();
    assert!(cases.len() > 10);
    cases
}

#[track_caller]
fn check(id: &str, found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{id}: {found}, but the reference has {wanted}");
}

impl TeamCase {
    fn before(&self) -> (Vec<Belief>, Vec<Team>) {
        let mut players: Vec<Belief> =
            self.teams.iter().flatten().map(|(mu, sigma)| Belief::new(*mu, *sigma)).collect();
        for (player, weight) in players.iter_mut().zip(self.weights.iter().flatten()) {
            player.weight = *weight;
        }
        let teams = self.teams.iter().zip(&self.ranks);
        (players, teams.map(|(team, rank)| Team { heads: team.len(), rank: *rank }).collect())
    }

    fn check_after(&self, after: impl IntoIterator<Item = Belief>) {
        let mut after = after.into_iter();
        for (mu, sigma) in self.expected.iter().flatten() {
            let found = after.next().unwrap();
            check(&self.id, found.rating, *mu, self.tolerance);
            check(&self.id, found.deviation, *sigma, self.tolerance);
        }
    }

    fn check_bare(
        &self,
        rate: impl Fn(&mut [Belief], &[Team]),
        duel: impl Fn(Belief, Belief, Outcome) -> (Belief, Belief),
    ) {
        let (mut players, teams) = self.before();
        if let [first, second] = players[..] {
            let outcome = Outcome::of_ranks(teams[0].rank, teams[1].rank);
            self.check_after(<[Belief; 2]>::from(duel(first, second, outcome)));
        }
        rate(&mut players, &teams);
        self.check_after(players);
    }

    /// The same case through a ladder's model, configured to the papers' scale.
    fn check_on_a_ladder(&self, kind: ModelKind, own_setting: &str) {
        let (table, Self { beta, tau, .. }) = (kind.name().replace('-', "_"), self);
        let scale = format!("start = 24\ndeviation = 8\nnoise = {beta:?}\ndrift = {tau:?}");
        let mut club = Club::with(kind, &format!("[{table}]\n{scale}\n{own_setting}"));
        let (players, teams) = self.before();
        let mut ids = (0..).map(|seat| PlayerResult::new(PlayerId::numbered("p", seat)));
        let team =
            |team: &Team| TeamResult::new(team.rank, ids.by_ref().take(team.heads).collect());
        let mut result = MatchResult::new(teams.iter().map(team).collect());
        for (seat, belief) in seats(&mut result).zip(&players) {
            seat.played = belief.weight;
            let skill = club.model.imported(belief.rating, Some(belief.deviation), 0);
            club.skills.insert(seat.id.to_string(), skill);
        }
        if let Some(chances) = &self.win_probability {
            let first = chances.as_f64().or(chances[0].as_f64()).unwrap();
            check(&self.id, club.chance(&result), first, self.tolerance);
        }
        if let Some(quality) = self.quality.filter(|_| self.weights.is_empty()) {
            let skills: Vec<_> = result.players().map(|seat| club.skill(&seat.id)).collect();
            let found = club.model.quality(&skills, &result, &Options::default()).unwrap();
            check(&self.id, found, quality, self.tolerance);
        }
        let changes = club.play(&result).into_iter();
        self.check_after(changes.map(|change| Belief::new(change.after, change.deviation_after)));
    }
}

#[test]
fn the_factor_graph_agrees_with_the_reference() {
    for case in cases::<TeamCase>("trueskill") {
        let model = FactorGraph::new(case.beta, case.tau, case.draw_probability);
        case.check_bare(|players, teams| model.rate(players, teams), |a, b, c| model.duel(a, b, c));
        if let Some(quality) = case.quality {
            let (players, teams) = case.before();
            check(&case.id, model.quality(&players, &teams), quality, case.tolerance);
        }
        let draws = format!("draw_probability = {:?}", case.draw_probability);
        case.check_on_a_ladder(ModelKind::FactorGraph, &draws);
    }
}

#[test]
fn both_weng_lin_models_agree_with_the_reference() {
    type Rate = fn(&WengLin, &mut [Belief], &[Team]);
    let models: [(_, _, Rate); 2] = [
        ("plackett_luce", ModelKind::PlackettLuce, WengLin::plackett_luce),
        ("bradley_terry_full", ModelKind::BradleyTerry, WengLin::bradley_terry),
    ];
    for (name, kind, rate) in models {
        for case in cases::<TeamCase>(name) {
            let model = WengLin::new(case.beta, case.tau, case.kappa);
            case.check_bare(
                |seats, teams| rate(&model, seats, teams),
                |a, b, c| model.duel(a, b, c),
            );
            case.check_on_a_ladder(kind, &format!("kappa = {:?}", case.kappa));
        }
    }
}

#[test]
fn glicko2_agrees_with_the_reference() {
    let player = |(rating, deviation, volatility)| Glicko2Rating { rating, deviation, volatility };
    for case in cases::<PeriodCase>("glicko2") {
        let game = |&(rating, deviation, score): &(f64, f64, f64)| {
            let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][(2.0 * score) as usize];
            (player((rating, deviation, 0.06)), outcome)
        };
        let games: Vec<_> = case.games.iter().map(game).collect();
        let after = Glicko2::new(case.tau).period(player(case.player), &games);
        check(&case.id, after.rating, case.expected.0, case.tolerance);
        check(&case.id, after.deviation, case.expected.1, case.tolerance);
        check(&case.id, after.volatility, case.expected.2, case.volatility_tolerance);
    }
}
