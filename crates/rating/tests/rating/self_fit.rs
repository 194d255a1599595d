//! What a ladder learns of its own parameters.

use evenmatch_rating::standard::elo_expected;
use evenmatch_rating::{ModelKind, Skill};
use evenmatch_terms::Points;
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::club::{Club, assert_near, result};

/// Plays duels among 100 players, one of whom makes way for a newcomer every 30 matches. Everyone
/// gains `growth` by practice. Gives the club, and the log loss on the second half.
fn with_turnover(config: &str, growth: Points) -> (Club, f64) {
    const MATCHES: u32 = 12_000;
    let (mut club, mut random) =
        (Club::with(ModelKind::Even, config), ChaCha8Rng::seed_from_u64(1));
    let join = |name: u32, random: &mut ChaCha8Rng| {
        (name.to_string(), 250.0 * random.sample::<f64, _>(StandardNormal))
    };
    let mut players: Vec<_> = (0..100).map(|name| join(name, &mut random)).collect();
    let mut loss = 0.0;
    for number in 0..MATCHES {
        if number % 30 == 0 {
            let place = random.random_range(0..players.len());
            players[place] = join(100 + number, &mut random);
        }
        let pair = index::sample(&mut random, players.len(), 2);
        let [(a, own), (b, other)] = [0, 1].map(|seat| {
            let (name, talent) = &players[pair.index(seat)];
            let games = f64::from(club.skill(name).games());
            (name, talent + growth * games / (games + 15.0))
        });
        let (winner, loser) =
            if random.random_bool(elo_expected(own, other)) { (a, b) } else { (b, a) };
        let game = result(&format!("{winner} > {loser}"));
        loss -= if number < MATCHES / 2 { 0.0 } else { club.chance(&game).ln() };
        club.play(&game);
    }
    (club, loss / f64::from(MATCHES / 2))
}

fn start(club: &Club) -> Points {
    club.model.newcomer_on(&club.learned).rating()
}

#[test]
fn a_ladder_learns_where_newcomers_start_and_how_they_grow() {
    let (mut club, loss) = with_turnover("", 400.0);
    assert_near(start(&club), 1100.0, 150.0);
    let (held, held_loss) = with_turnover("even.self_fit = 0", 400.0);
    assert_eq!(start(&held), 1500.0);
    assert!(loss < held_loss - 0.003, "{loss} against {held_loss}");

    let shown = start(&club);
    assert_eq!(club.play(&result("first > second"))[0].before, shown);
}

#[test]
fn a_ladder_whose_first_guesses_are_right_keeps_them() {
    let (club, loss) = with_turnover("", 0.0);
    assert_near(start(&club), 1500.0, 100.0);
    assert!(loss < with_turnover("even.self_fit = 0", 0.0).1 + 0.002);
}

#[test]
fn a_state_from_the_first_release_keeps_its_rating() {
    let stored = r#"{"rating":1712.5,"deviation":80.25,"games":40,
        "form":{"mean":12.0,"known":0.2,"overlap":-90.0,"trend":7.0}}"#;
    let skill: Skill = serde_json::from_str(stored).unwrap();
    assert_eq!((skill.rating(), skill.deviation(), skill.games()), (1712.5, 80.25, 40));

    let mut club = Club::new(ModelKind::Even).settled("b", 1712.5);
    club.learned =
        serde_json::from_str(r#"{"log_pace":{"correction":0.4,"information":9}}"#).unwrap();
    club.skills.insert("a".into(), skill);
    assert_near(club.play(&result("a = b"))[0].after, 1712.5, 0.1);
}
