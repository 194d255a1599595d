//! Each standard model's update, against the `skillratings` crate's in the same run.
//!
//!     cargo bench -p evenmatch-rating --bench updates
//!
//! Both sides get the same varied inputs. Rounds alternate, and each side's fastest counts.

use std::hint::black_box;
use std::time::Instant;

use evenmatch_rating::standard::{
    Belief, FactorGraph, Glicko2, Glicko2Rating, Outcome, Team, WengLin, elo_duel,
};
use evenmatch_rating::{Learned, Model, ModelKind, Options, RatingConfig};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, TeamResult};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use skillratings::{MultiTeamOutcome, Outcomes, elo, glicko2, trueskill, weng_lin};

const GAMES: usize = 1000;
const ROUNDS: usize = 60;
const BETA: f64 = 25.0 / 6.0;
const TAU: f64 = 25.0 / 300.0;

/// Ten players' means and deviations on the papers' scale, and whether the first side won.
struct Game {
    players: [(f64, f64); 10],
    won: bool,
}

impl Game {
    fn each<T>(&self, make: impl Fn((f64, f64)) -> T) -> [T; 10] {
        self.players.map(make)
    }

    fn ours(&self) -> Outcome {
        if self.won { Outcome::Win } else { Outcome::Loss }
    }

    fn theirs(&self) -> Outcomes {
        if self.won { Outcomes::WIN } else { Outcomes::LOSS }
    }

    fn beliefs(&self) -> [Belief; 10] {
        self.each(belief)
    }

    fn fives(&self) -> [Team; 2] {
        [!self.won, self.won].map(|lost| Team { heads: 5, rank: lost.into() })
    }

    fn in_points(&self, seat: usize) -> (f64, f64, f64) {
        (60.0 * self.players[seat].0, 40.0 * self.players[seat].1, 0.06)
    }
}

fn belief((rating, deviation): (f64, f64)) -> Belief {
    Belief::new(rating, deviation)
}

fn main() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let game = |_| Game {
        players: std::array::from_fn(|_| {
            (random.random_range(18.0..32.0), random.random_range(1.0..8.0))
        }),
        won: random.random(),
    };
    let games: Vec<Game> = (0..GAMES).map(game).collect();
    println!("| update | evenmatch, ns | skillratings, ns | times as fast |");
    single_numbers(&games);
    factor_graph(&games);
    logistic_models(&games);
    println!("\n| whole update, with explanations and flags | 1v1, ns | 5v5, ns |");
    for kind in ModelKind::ALL {
        println!("| `{kind}` | {:.0} | {:.0} |", whole(&games, *kind, 1), whole(&games, *kind, 5));
    }
}

fn round<T>(games: &[Game], mut update: impl FnMut(&Game) -> T) -> f64 {
    let start = Instant::now();
    games.iter().for_each(|game| drop(black_box(update(black_box(game)))));
    start.elapsed().as_secs_f64() * 1e9 / games.len() as f64
}

fn race<A, B>(name: &str, games: &[Game], ours: impl Fn(&Game) -> A, theirs: impl Fn(&Game) -> B) {
    let times = (0..ROUNDS).map(|_| (round(games, &ours), round(games, &theirs)));
    let (ours, theirs) =
        times.fold((f64::MAX, f64::MAX), |best, time| (best.0.min(time.0), best.1.min(time.1)));
    println!("| {name} | {ours:.0} | {theirs:.0} | {:.1} |", theirs / ours);
}

fn single_numbers(games: &[Game]) {
    let config = black_box(elo::EloConfig::new());
    let player = |game: &Game, seat| elo::EloRating { rating: game.in_points(seat).0 };
    race(
        "`elo`, 1v1",
        games,
        |game| elo_duel(game.in_points(0).0, game.in_points(1).0, game.ours(), config.k),
        |game| elo::elo(&player(game, 0), &player(game, 1), &game.theirs(), &config),
    );
    let config = black_box(glicko2::Glicko2Config::new());
    let model = Glicko2::new(config.tau);
    let player = |(rating, deviation, volatility)| Glicko2Rating { rating, deviation, volatility };
    race(
        "`glicko2`, 1v1",
        games,
        |game| model.duel(player(game.in_points(0)), player(game.in_points(1)), game.ours()),
        |game| {
            glicko2::glicko2(
                &game.in_points(0).into(),
                &game.in_points(1).into(),
                &game.theirs(),
                &config,
            )
        },
    );
}

/// Ten solo teams that finish in the order given.
fn solos<T>(players: &[T; 10]) -> [(&[T], MultiTeamOutcome); 10] {
    std::array::from_fn(|seat| (&players[seat..=seat], MultiTeamOutcome::new(seat)))
}

fn rated(game: &Game, rate: impl Fn(&mut [Belief])) -> [Belief; 10] {
    let mut players = game.beliefs();
    rate(&mut players);
    players
}

fn ten_teams() -> [Team; 10] {
    std::array::from_fn(|seat| Team { heads: 1, rank: seat as u32 })
}

fn factor_graph(games: &[Game]) {
    let config = black_box(trueskill::TrueSkillConfig::new());
    let model = FactorGraph::new(BETA, TAU, config.draw_probability);
    let theirs = |game: &Game| game.each(trueskill::TrueSkillRating::from);
    race(
        "`factor-graph`, 1v1",
        games,
        |game| model.duel(belief(game.players[0]), belief(game.players[1]), game.ours()),
        |game| {
            trueskill::trueskill(
                &game.players[0].into(),
                &game.players[1].into(),
                &game.theirs(),
                &config,
            )
        },
    );
    race(
        "`factor-graph`, 5v5",
        games,
        |game| rated(game, |players| model.rate(players, &game.fives())),
        |game| {
            let players = theirs(game);
            trueskill::trueskill_two_teams(&players[..5], &players[5..], &game.theirs(), &config)
        },
    );
    race(
        "`factor-graph`, 10 solo",
        &games[..GAMES / 10],
        |game| rated(game, |players| model.rate(players, &ten_teams())),
        |game| trueskill::trueskill_multi_team(&solos(&theirs(game)), &config, None),
    );
}

/// `skillratings` has one Weng-Lin model, Bradley-Terry, so both of ours race against it.
fn logistic_models(games: &[Game]) {
    let config = black_box(weng_lin::WengLinConfig::new());
    let model = WengLin::new(config.beta, TAU, config.uncertainty_tolerance);
    let theirs = |game: &Game| game.each(weng_lin::WengLinRating::from);
    race(
        "both Weng-Lin models, 1v1",
        games,
        |game| model.duel(belief(game.players[0]), belief(game.players[1]), game.ours()),
        |game| {
            weng_lin::weng_lin(
                &game.players[0].into(),
                &game.players[1].into(),
                &game.theirs(),
                &config,
            )
        },
    );
    race(
        "both Weng-Lin models, 5v5",
        games,
        |game| rated(game, |players| model.plackett_luce(players, &game.fives())),
        |game| {
            let players = theirs(game);
            weng_lin::weng_lin_two_teams(&players[..5], &players[5..], &game.theirs(), &config)
        },
    );
    let multi_team = |game: &Game| weng_lin::weng_lin_multi_team(&solos(&theirs(game)), &config);
    let teams = ten_teams();
    race(
        "`plackett-luce`, 10 solo",
        games,
        |game| rated(game, |players| model.plackett_luce(players, &teams)),
        multi_team,
    );
    race(
        "`bradley-terry`, 10 solo",
        games,
        |game| rated(game, |players| model.bradley_terry(players, &teams)),
        multi_team,
    );
}

fn whole(games: &[Game], kind: ModelKind, team_size: u64) -> f64 {
    let model = Model::new(kind, &RatingConfig::default());
    let team = |side: u64, rank| {
        let ids = (0..team_size).map(|seat| PlayerId::numbered("p", side * team_size + seat));
        TeamResult::new(rank, ids.map(PlayerResult::new).collect())
    };
    let results =
        [(2, 1), (1, 2)].map(|ranks| MatchResult::new(vec![team(0, ranks.0), team(1, ranks.1)]));
    let mut skills = vec![model.newcomer(); 2 * team_size as usize];
    let (mut learned, mut changes, options) = (Learned::default(), Vec::new(), Options::default());
    let mut update = |game: &Game| {
        model.update(
            &mut learned,
            &mut skills,
            &results[usize::from(game.won)],
            None,
            &options,
            &mut changes,
        );
    };
    (0..ROUNDS).map(|_| round(games, &mut update)).fold(f64::MAX, f64::min)
}
