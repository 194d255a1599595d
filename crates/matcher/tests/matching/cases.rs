//! Faults that users of other matchmakers have reported.

use serde_json::json;

use crate::story::{Story, line_up};

#[test]
fn an_old_ticket_still_matches() {
    Story::under_both_policies("timeout = '300s'", |queue| {
        assert_eq!(queue.join("A:1500").at(250).join("B:1500").line_ups(), ["A v B"]);
    });
}

#[test]
fn three_of_two_to_four_play_together_once_the_wait_for_a_fourth_ends() {
    Story::under_both_policies("teams = 4\nmin_teams = 2\nstart_short_after = '20s'", |queue| {
        assert_eq!(queue.solos("A:1500 B:1500 C:1500").line_ups(), ["A v B v C"]);
        assert_eq!(queue.times(), [20]);
    });
}

#[test]
fn parties_never_overflow_a_team() {
    Story::under_both_policies("teams = 1\nteam_size = 4", |queue| {
        queue.join("A:1500 B:1500 C:1500").join("D:1500 E:1500").at(50);
        assert!(queue.matches.is_empty());
        assert_eq!(queue.join("F:1500").line_ups(), ["A B C F"]);
    });
}

#[test]
fn waiting_alone_widens_the_limit() {
    for (widen_by, legal_at) in [("oldest", 60), ("newest", 90)] {
        let limit = "limits.spread = { start = 100, per_second = 10 }";
        let mut queue = Story::eager(&format!("widen_by = '{widen_by}'\n{limit}"));
        assert_eq!(queue.join("A:1500").at(60).join("B:1900").times(), [legal_at]);
    }
}

#[test]
fn uncertainty_alone_never_forbids_a_match() {
    Story::under_both_policies("min_quality = 0.9", |queue| {
        queue.join(json!({"id": "A", "rating": 1500, "deviation": 350}));
        queue.join(json!({"id": "B", "rating": 1500, "deviation": 60}));
        assert_eq!(queue.line_ups(), ["A v B"]);
    });
}

#[test]
fn a_crowd_does_not_change_whom_the_top_meets() {
    for (crowd, head_start) in [(0, 0), (200, 0), (0, 100), (200, 100)] {
        let mut queue = Story::new("limits.spread = 400\ncosts = { wait = 3, spread = 1 }");
        queue.at(head_start).solos("G:2700 H:2500");
        for number in 0..crowd {
            queue.join(format!("c{number}:{}", 1400 + number));
        }
        queue.at(head_start + 3).join("K:2690");
        assert_eq!(line_up(queue.match_of("G")), "G v K");
    }
}

#[test]
fn a_players_own_range_holds_in_any_order_of_arrival() {
    let a = json!({"id": "A", "rating": 1529, "rating_range": {"below": 50, "above": 0}});
    for (other, meets) in [("B:1469", false), ("C:1479", true), ("D:1530", false)] {
        for [first, later] in [[a.clone(), other.into()], [other.into(), a.clone()]] {
            Story::under_both_policies("", |queue| {
                queue.join(first.clone()).at(5).join(later.clone());
                assert_eq!(queue.line_ups().len(), usize::from(meets));
            });
        }
    }
}

#[test]
fn a_party_may_not_make_a_match_lopsided() {
    let config = "team_size = 2\nlimits.win_chance = 0.7";
    Story::under_both_policies(config, |queue| {
        assert!(queue.join("A:2000 B:2000").solos("C:1400 D:1400").line_ups().is_empty());
    });
    Story::under_both_policies(config, |queue| {
        let formed = queue.solos("A:2000 B:2000 C:1400 D:1400").match_of("A");
        assert!(formed.teams.iter().all(|team| team.rating == 1700.0));
    });
}

#[test]
fn flexible_roles_never_block_a_group() {
    let config = "teams = 1\nteam_size = 5\nroles = { tank = 1, healer = 1, damage = 3 }";
    for (a, b) in [("tank/damage", "healer/damage"), ("damage/tank", "damage/healer")] {
        for turn in 0..4 {
            let mut party = [("A", a), ("B", b), ("C", "damage"), ("D", "damage")]
                .map(|(id, roles)| format!("{id}:1500:{roles}"));
            party.rotate_left(turn);
            Story::under_both_policies(config, |queue| {
                queue.join(party.join(" ")).join("E:1500:damage");
                assert_eq!(queue.role_of("A"), "tank");
                assert_eq!(queue.role_of("B"), "healer");
            });
        }
    }
}

#[test]
fn a_missing_latency_is_not_zero() {
    Story::under_both_policies("limits.latency = 100", |queue| {
        queue.join(json!({"id": "A", "latency": {"eu": 30}}));
        queue.join(json!({"id": "B", "latency": {"us": 20}}));
        assert!(queue.line_ups().is_empty());
    });
}

#[test]
fn the_better_region_wins() {
    for config in ["", "costs = { wait = 3 }"] {
        Story::under_both_policies(config, |queue| {
            queue.join(json!({"id": "A", "latency": {"sg": 45, "hk": 100}}));
            queue.join(json!({"id": "B", "latency": {"sg": 40, "hk": 70}}));
            let formed = queue.match_of("A");
            assert_eq!(formed.region.as_deref(), Some("sg"));
            assert_eq!(formed.other_regions, ["hk"]);
        });
    }
}

#[test]
fn the_split_keeps_an_avoid_list() {
    Story::under_both_policies("team_size = 2\nmax_avoid = 2", |queue| {
        queue.join(json!({"id": "A", "rating": 2000, "avoid_as_teammate": ["B"]}));
        let line_ups = queue.solos("B:1000 C:1500 D:1500").line_ups();
        assert!(line_ups == ["A C v B D"] || line_ups == ["A D v B C"], "{line_ups:?}");
        let fault = queue.try_join(json!({"id": "E", "avoid": ["A", "B", "C"]})).unwrap_err();
        assert!(fault.message.contains("the most allowed is 2"), "{fault}");
    });
}

#[test]
fn no_instant_rematch() {
    Story::under_both_policies("limits.rematch = 0\nrematch.within = '20s'", |queue| {
        assert_eq!(queue.solos("A:1500 B:1500").end().solos("A:1500 B:1500").times(), [0, 20]);
    });
}
