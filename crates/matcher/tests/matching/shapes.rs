//! Co-op, uneven sides, many teams, and what a thin queue makes do with.

use evenmatch_matcher::StandIn;
use evenmatch_terms::PlayerId;
use serde_json::json;

use crate::story::{Story, line_up, ticket};

#[test]
fn a_raid_of_25_fills_its_roles() {
    let config = "teams = 1\nteam_size = 25\nroles = { tank = 2, healer = 5, damage = 18 }";
    Story::under_both_policies(config, |queue| {
        for number in 0..25 {
            let roles = if number < 7 { "damage/healer/tank" } else { "damage" };
            queue.join(format!("p{number}:{}:{roles}", 1400 + 9 * number));
        }
        let formed = queue.match_of("p0");
        let count = |role| formed.seats().filter(|s| s.role.as_deref() == Some(role)).count();
        assert_eq!(["tank", "healer", "damage"].map(count), [2, 5, 18]);
        assert_eq!(formed.win_chance, None);
    });
}

#[test]
fn one_plays_four_and_each_side_has_its_own_rating() {
    let sides = "[{ name = 'killer', team_size = 1 }, { name = 'survivor', team_size = 4 }]";
    Story::under_both_policies(&format!("sides = {sides}\nlimits.team_gap = 50"), |queue| {
        queue.join(json!({"id": "K", "rating": 900, "role_ratings": {"killer": 1820}}));
        queue
            .solos("L:1500:killer A:1800:survivor B:1800:survivor C:1800:survivor D:1800:survivor");
        let formed = queue.match_of("A");
        assert_eq!(line_up(formed), "A B C D v K");
        assert_eq!(formed.teams[0].side.as_deref(), Some("killer"));
        assert_eq!(formed.measures.team_gap, 20.0);
    });
}

#[test]
fn two_hundred_play_alone_or_in_squads() {
    for (teams, size) in [(200, 1), (50, 4), (2, 100)] {
        Story::under_both_policies(&format!("teams = {teams}\nteam_size = {size}"), |queue| {
            for number in 0..200 {
                queue.join(format!("p{number}:{}", 1300 + 2 * number));
            }
            let formed = queue.match_of("p0");
            assert_eq!(formed.teams.len(), teams);
            assert!(formed.teams.iter().all(|team| team.players.len() == size));
            assert!(size == 1 || formed.measures.team_gap <= 2.0, "{:?}", formed.measures);
        });
    }
}

#[test]
fn teams_start_short_and_level_after_a_wait() {
    let config = "team_size = 5\nmin_team_size = 3\nstart_short_after = '40s'\nlimits.size_gap = 0";
    Story::under_both_policies(config, |queue| {
        queue.solos("A:1500 B:1500 C:1500 D:1500 E:1500 F:1500 G:1500");
        assert_eq!(queue.times(), [40]);
        assert!(queue.matches[0].1.teams.iter().all(|team| team.players.len() == 3));
    });
}

#[test]
fn a_minimum_can_fall_in_steps() {
    let config = "teams = 6\nmin_teams = [{ after = '10s', min = 4 }, { after = '50s', min = 2 }]";
    assert_eq!(Story::new(config).solos("A:1500 B:1500 C:1500 D:1500").times(), [10]);
    assert_eq!(Story::new(config).solos("A:1500 B:1500 C:1500").times(), [50]);
}

#[test]
fn bots_fill_a_thin_queue_at_ratings_that_level_the_teams() {
    Story::under_both_policies("team_size = 2\nbots.after = '25s'", |queue| {
        assert_eq!(queue.join("A:1600 B:1600").join("C:1500").times(), [25]);
        assert_eq!(queue.match_of("A").measures.team_gap, 0.0);
        let bot = queue.seat_of("bot-1");
        assert_eq!((bot.rating, bot.stand_in, &bot.ticket), (1700.0, Some(StandIn::Bot), &None));
    });
}

#[test]
fn bots_are_bounded_in_number_and_rating() {
    let config = "team_size = 2\nbots = { after = '5s', max = 2, max_rating = 1800 }";
    assert!(Story::new(config).join("A:2000").times().is_empty());
    assert_eq!(Story::new(config).join("A:2000 B:2000").seat_of("bot-2").rating, 1800.0);
}

#[test]
fn a_ticket_meets_the_nearest_stored_opponent_who_stays_for_the_next() {
    Story::under_both_policies("asynchronous.after = '10s'", |queue| {
        for opponent in ["S:1000", "T:1480", "U:2000"] {
            queue.queue.store_opponent(ticket(opponent)).unwrap();
        }
        queue.join("A:1500").at(20).join("B:1470");
        assert_eq!(queue.line_ups(), ["A v T", "B v T"]);
        assert_eq!(queue.times(), [10, 30]);
        assert_eq!(queue.seat_of("T").stand_in, Some(StandIn::Stored));
    });
}

#[test]
fn earlier_tickets_become_opponents_but_not_of_themselves() {
    let mut queue = Story::new("timeout = '5s'\nasynchronous = {}");
    assert!(queue.join("A:1500").end().join("A:1500").line_ups().is_empty());
    assert_eq!(queue.join("B:1500").line_ups(), ["A v B"]);
    assert!(queue.queue.forget_opponent(&PlayerId::literal("B")));
    assert_eq!(queue.join("A:1500").line_ups().len(), 1);
}

#[test]
fn a_match_that_may_start_short_waits_while_it_is_filling_fast() {
    let cases = [("", 38, 20), ("costs.empty_seats = 0", 20, 11), ("policy = 'eager'", 20, 11)];
    for (setting, starts_at, players) in cases {
        let shape = "teams = 20\nmin_teams = 10\nstart_short_after = '20s'";
        let mut queue = Story::new(&format!("{shape}\n{setting}"));
        for number in 0..20 {
            queue.at(2 * number).join(format!("p{number}:1500"));
        }
        assert_eq!((queue.times()[0], queue.match_of("p0").teams.len()), (starts_at, players));
    }
}

#[test]
fn leave_to_start_short_does_not_hurry_a_busy_queue_into_wide_matches() {
    let [plain, may_start_short] = ["", "min_teams = 10\nstart_short_after = '20s'"].map(|keys| {
        let mut queue =
            Story::new(&format!("teams = 20\ncosts = {{ wait = 3, spread = 1 }}\n{keys}"));
        for number in 0..400 {
            queue.at(number).join(format!("p{number}:{}", 1000 + number * 377 % 1000));
        }
        let spreads = queue.matches.iter().map(|(_, formed)| formed.measures.spread);
        spreads.sum::<f64>() / queue.matches.len() as f64
    });
    assert!(may_start_short < 1.3 * plain, "{may_start_short} against {plain}");
}

#[test]
fn a_match_that_has_stopped_filling_starts_short() {
    let mut queue = Story::new("teams = 20\nmin_teams = 10\nstart_short_after = '20s'");
    for number in 0..12 {
        queue.at(2 * number).join(format!("p{number}:1500"));
    }
    assert!((23..80).contains(&queue.times()[0]), "{:?}", queue.times());
}

#[test]
fn the_quality_of_many_teams_is_the_mean_over_their_pairs() {
    for (floor, matches) in [(0.5, 1), (0.51, 0)] {
        let mut queue = Story::eager(&format!("teams = 4\nmin_quality = {floor}"));
        queue.solos("A:1300 B:1500 C:1500 D:1700").end();
        assert_eq!(Vec::from_iter(queue.matches.iter().map(|m| m.1.quality)), vec![0.5; matches]);
    }
}
