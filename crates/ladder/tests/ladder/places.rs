//! Points in matches of many teams.

use evenmatch_ladder::{Cause, Change, ChangeKind, LadderConfig};
use evenmatch_terms::MatchResult;

use crate::club::{Club, finish, settings};

const FORMULA: &str = "
    promotion.pull = 0
    [scoring]
    places = [50, 30, 10]
    stats.kills = { each = 4, max = 10 }
    entry = { Silver = 5, Master = 40 }
";

/// Players of one rating finish in the order of their numbers.
fn lobby(club: &mut Club, teams: usize, edit: impl Fn(&mut Club, &mut MatchResult)) -> Vec<Change> {
    let names: Vec<String> = (0..teams).map(|n| format!("p{n}")).collect();
    let seats: Vec<[&str; 1]> = names.iter().map(|name| [name.as_str()]).collect();
    for name in &names {
        club.seed(name, 1450.5);
    }
    let mut result = finish(&seats.iter().map(|seat| &seat[..]).collect::<Vec<_>>());
    edit(club, &mut result);
    club.play(result)
}

fn points(changes: &[Change]) -> Vec<i32> {
    changes.iter().map(|change| change.rank.points).collect()
}

#[test]
fn points_fall_smoothly_with_the_place() {
    let points =
        points(&lobby(&mut Club::new(settings("promotion.protection = 0")), 20, |_, _| ()));
    assert!(points.windows(2).all(|pair| (1..=9).contains(&(pair[0] - pair[1]))), "{points:?}");
    assert!(points[0] >= 35 && points[9] - points[10] <= 5 && points[19] <= -30, "{points:?}");
}

#[test]
fn a_first_place_over_its_rating_earns_more_than_a_tenth_far_under_it() {
    let changes = lobby(&mut Club::new(LadderConfig::default()), 20, |club, _| {
        club.adjust("p0", 100).adjust("p9", -700);
    });
    assert!(changes[0].rank.points >= 16 && changes[9].rank.points <= 4, "{:?}", points(&changes));
}

#[test]
fn a_place_that_is_called_a_win_never_lowers_the_rating() {
    let changes = lobby(&mut Club::new(LadderConfig::default()), 20, |club, _| {
        club.seed("p1", 2600.0).seed("p8", 2600.0);
    });
    let wins = changes.iter().filter(|change| change.kind == ChangeKind::Win);
    assert_eq!(wins.filter(|change| change.rating.points() >= 0.0).count(), 10);
}

#[test]
fn a_formula_adds_place_and_capped_stats_less_the_tiers_entry_cost() {
    let changes = lobby(&mut Club::with(FORMULA), 5, |_, result| {
        for (team, kills) in [(0, 9.0), (4, 2.0)] {
            result.teams[team].players[0].stats.insert("kills".parse().unwrap(), kills);
        }
        result.teams[2].rank = 2;
    });
    assert_eq!(points(&changes), [55, 15, 15, -5, 3]);
    let parts: Vec<_> =
        changes[0].rank.reasons.iter().map(|part| (part.cause, part.points)).collect();
    assert_eq!(parts, [(Cause::Place, 50), (Cause::Stats, 10), (Cause::Entry, -5)]);
}

#[test]
fn a_leaver_earns_nothing_by_the_formula() {
    let changes = lobby(&mut Club::with(FORMULA), 3, |_, result| {
        result.teams[0].players[0].stats.insert("kills".parse().unwrap(), 9.0);
        result.teams[0].players[0].left = true;
    });
    assert_eq!(changes[0].rank.points, -5 - 20);
}

#[test]
fn a_wrong_formula_is_refused_by_its_place() {
    let config: LadderConfig =
        toml::from_str("scoring = { places = [1, 5], entry = { Glod = 5 } }").unwrap();
    let faults: Vec<String> = config.check().iter().map(ToString::to_string).collect();
    assert!(faults[0].starts_with("scoring.places: a place earns more"), "{faults:?}");
    assert!(faults[1].starts_with("scoring.entry.Glod: no tier"), "{faults:?}");
}
