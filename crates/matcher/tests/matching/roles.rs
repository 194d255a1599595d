//! Wishes, scarce roles and autofill.

use serde_json::json;

use crate::story::{Story, line_up};

const TRIO: &str = "teams = 1\nteam_size = 3\nroles = { tank = 1, healer = 1, damage = 1 }";
const PAIR: &str = "teams = 1\nteam_size = 2\nroles = { tank = 1, damage = 1 }";

#[test]
fn a_second_wish_comes_before_a_third() {
    Story::under_both_policies(TRIO, |queue| {
        queue.solos("A:1500:damage B:1500:damage/healer/tank C:1500");
        assert_eq!(queue.role_of("B"), "healer");
        assert!(queue.seat_of("B").off_role && !queue.seat_of("C").off_role);
    });
}

#[test]
fn any_stands_for_the_other_roles() {
    let mut queue = Story::new(TRIO);
    assert_eq!(queue.solos("A:1500:damage B:1500:tank C:1500:damage/any").role_of("C"), "healer");
}

#[test]
fn a_history_stands_in_for_wishes_but_excludes_nothing() {
    let veteran = json!({"id": "A", "role_games": {"healer": 40, "tank": 5}});
    for (others, role) in [
        ("B:1500 C:1500", "healer"),
        ("B:1500:healer C:1500", "tank"),
        ("B:1500:healer C:1500:tank", "damage"),
    ] {
        assert_eq!(Story::new(TRIO).join(veteran.clone()).solos(others).role_of("A"), role);
    }
}

#[test]
fn a_scarce_role_is_served_first() {
    Story::under_both_policies(PAIR, |queue| {
        for number in 0..30 {
            queue.at(number).join(format!("d{number}:{}:damage", 1400 + 7 * number));
        }
        assert_eq!(queue.at(40).join("T:1500:tank").seat_of("T").wait, 0.0);
    });
}

#[test]
fn a_flexible_player_takes_the_scarce_role() {
    let mut queue = Story::new(PAIR);
    assert_eq!(queue.solos("A:1500:damage B:1500:damage/tank").role_of("B"), "tank");
}

#[test]
fn autofill_comes_after_a_wait_and_spares_the_player_next_time() {
    let mut queue = Story::eager(&format!("{PAIR}\nautofill.after = '40s'"));
    assert_eq!(queue.join("A:1500:damage").at(5).join("B:1500:damage").times(), [40]);
    assert!(queue.seat_of("A").autofilled);

    queue.at(100).join("A:1500:damage").at(105).join("C:1500:damage");
    assert_eq!(queue.times(), [40, 145]);
    assert_eq!(queue.role_of("A"), "damage");

    queue.at(200).join("A:1500:damage").at(205).join("D:1500:damage");
    assert_eq!(line_up(queue.match_of("D")), "A D");
    assert!(queue.seat_of("A").autofilled);
}

#[test]
fn without_autofill_nobody_gets_a_role_that_they_did_not_ask_for() {
    assert!(Story::new(PAIR).solos("A:1500:damage B:1500:damage").line_ups().is_empty());
}
