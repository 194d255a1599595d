use evenmatch_telemetry::{Depth, Fact, Finisher, Formed, Unmatched};
use evenmatch_terms::{Name, Span, Time};

use crate::play::{DUEL, census, finisher, formed, rated, report_of, waiter};

#[test]
fn those_who_gave_up_count_in_the_wait() {
    let matched = (1..=8).map(|id| Fact::Formed(formed(Time::ZERO, vec![waiter(id, 1500.0, 10)])));
    let unmatched = [(true, 60), (false, 300)].map(|(cancelled, secs)| {
        let players = vec![waiter(9, 1500.0, secs)];
        Fact::Unmatched(Unmatched { at: Time::ZERO, queue: DUEL, region: None, cancelled, players })
    });
    let overall = report_of(matched.chain(unmatched)).queues.remove(0).overall;
    let wait = overall.wait.unwrap();
    assert_eq!((wait.p50, wait.p90, wait.p99, wait.unmatched_share), (10.0, 60.0, 300.0, 0.2));
    assert_eq!((overall.matches, overall.cancelled, overall.expired), (8, 1, 1));
}

#[test]
fn a_player_counts_in_their_band_region_role_and_hour() {
    let mut tank = waiter(1, 1799.9, 5);
    tank.role = Some(Name::literal("tank"));
    let game = formed(Time::ZERO + Span::from_hours(45), vec![tank, waiter(2, 2200.0, 7)]);
    let game = Formed { region: Some(Name::literal("seoul")), quality: 0.75, ..game };
    let queue = report_of([Fact::Formed(game)]).queues.remove(0);
    let cuts = [queue.by_band, queue.by_region, queue.by_role, queue.by_hour].concat();
    let waits: Vec<_> = cuts.iter().map(|s| (&*s.name, s.figures.wait.unwrap().mean)).collect();
    assert_eq!(
        waits,
        [("1600–1799", 5.0), ("2200+", 7.0), ("seoul", 6.0), ("tank", 5.0), ("21", 6.0)]
    );
    assert!(cuts.iter().all(|s| s.figures.matches == 1 && s.figures.quality.unwrap().p10 == 0.75));
}

#[test]
fn only_three_lopsided_matches_in_a_row_make_a_run() {
    let runs = [(1, [0.8, 0.8, 0.8, 0.5]), (2, [0.8, 0.8, 0.6, 0.8])];
    let games = runs.into_iter().flat_map(|(id, chances)| {
        let game = formed(Time::ZERO, vec![waiter(id, 1500.0, 1)]);
        chances.map(|chance| Fact::Formed(Formed { favourite: Some(chance), ..game.clone() }))
    });
    let queue = report_of(games).queues.remove(0);
    assert_eq!(queue.lopsided_run_players, 1);
    assert_eq!((queue.overall.even_share, queue.overall.lopsided_share), (Some(0.125), Some(0.75)));
}

#[test]
fn pool_depth_counts_each_neighbour_once_an_hour() {
    let crowd = (0..2400).map(|visit| waiter(visit % 1200, 1400.0 + (visit % 150) as f64, 1));
    let players = crowd.chain([waiter(5000, 2300.0, 1), waiter(5001, 2450.0, 1)]);
    let report = report_of(players.map(|player| Fact::Formed(formed(Time::ZERO, vec![player]))));
    let pool = report.queues[0].pool.as_ref().unwrap();
    assert_eq!((pool.median, pool.verdict), (1199.0, Depth::Ample));
    assert_eq!(pool.by_band.last(), Some(&("2200+".into(), 1.0)));
}

#[test]
fn a_party_is_measured_against_solo_players_alone() {
    let duo =
        |team, won| [1, 2].map(|id| Finisher { party_size: 2, ..finisher(id, team, 1500.0, won) });
    let solos = [3, 4].map(|id| finisher(id, 1, 1500.0, false));
    let games =
        [rated([duo(0, true), solos].concat()), rated([duo(0, false), duo(1, true)].concat())];
    let duos = report_of(games).queues.remove(0).parties.remove(1);
    assert_eq!((duos.size, duos.wins.games, duos.wins.actual), (2, 6, 0.6667));
    assert_eq!(duos.against_solos.map(|wins| (wins.games, wins.actual)), Some((2, 1.0)));
}

#[test]
fn exactly_ten_games_count_after_placement() {
    let placing = Finisher { placed: true, ..finisher(1, 0, 1500.0, true) };
    let after = (0..15).map(|game| finisher(1, 0, 1500.0, game >= 7));
    let report = report_of([placing].into_iter().chain(after).map(|player| rated(vec![player])));
    let after = report.ladders[0].after_placement.as_ref().unwrap();
    assert_eq!((after.win_rate, after.by_wins[3], after.struggling_share), (0.3, 1, 1.0));
    assert_eq!(after.chance_share, 0.1719, "176 of the 1024 runs of ten have under four wins");
    assert_eq!(report.queues[0].overall.wins_after_placement.unwrap().games, 10);
}

#[test]
fn drift_is_the_last_mean_less_the_first() {
    let report = report_of((0..300).map(|day| {
        let mut census = census(day, 1000, 50);
        census.mean_rating += day as f64;
        Fact::Census(census)
    }));
    assert_eq!(report.ladders[0].drift.as_ref().unwrap().change, 299.0);
}

#[test]
fn a_long_period_is_cut_into_longer_steps_and_loses_nothing() {
    let game = |hour| formed(Time::ZERO + Span::from_hours(hour), vec![waiter(1, 1500.0, 1)]);
    let queue = report_of((0..56 * 24).map(game).map(Fact::Formed)).queues.remove(0);
    assert_eq!((queue.period, queue.by_period.len()), (Span::from_days(1), 56));
    assert!(queue.by_period.iter().all(|day| day.figures.matches == 24));
}

#[test]
fn too_many_players_and_regions_are_estimated_rather_than_kept() {
    let report = report_of((0..300).map(|game| {
        let players = (0..1000).map(|seat| waiter(game * 1000 + seat, 1500.0, 1)).collect();
        let region = Some(Name::numbered("r", game));
        Fact::Formed(Formed { region, ..formed(Time::ZERO, players) })
    }));
    let queue = &report.queues[0];
    assert!(queue.players.abs_diff(300_000) < 3000, "{}", queue.players);
    assert_eq!(queue.by_region.len(), 65);
    assert_eq!(queue.by_region.iter().map(|slice| slice.figures.matches).sum::<u64>(), 300);
}

#[test]
fn absurd_facts_give_a_report_that_can_be_read_back() {
    let odd = [f64::NAN, f64::INFINITY, -1e300].into_iter().zip([i64::MIN, i64::MAX, -1]);
    let report = report_of(odd.flat_map(|(number, whole)| {
        let game = formed(Time::from_millis(whole), vec![waiter(1, number, whole)]);
        let player = Finisher { score: number, predicted: number, ..finisher(1, 9, number, true) };
        [
            Fact::Formed(Formed { quality: number, favourite: Some(number), ..game }),
            rated(vec![player]),
        ]
    }));
    let json = serde_json::to_string(&report).unwrap();
    let read: evenmatch_telemetry::Report = serde_json::from_str(&json).unwrap();
    assert_eq!(read.queues[0].overall, report.queues[0].overall);
}
