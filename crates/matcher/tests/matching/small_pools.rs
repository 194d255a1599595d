//! A game with a handful of players, under the default costs.

use crate::story::{Story, line_up};

fn longest_wait(queue: &mut Story, player: &str) -> f64 {
    queue.match_of(player).measures.wait
}

#[test]
fn a_fine_pair_among_two_to_four_players_meets_within_seconds() {
    for others in ["", " C:2300", " C:2300 D:700", " C:1900 D:2000"] {
        let mut queue = Story::new("");
        queue.solos(&format!("A:1500 B:1600{others}"));
        assert_eq!(line_up(queue.match_of("A")), "A v B");
        assert!(longest_wait(&mut queue, "A") <= 10.0, "{others}: {:?}", queue.times());
    }
}

#[test]
fn a_player_who_has_waited_alone_meets_the_first_to_come() {
    assert_eq!(Story::new("").join("A:1500").at(30).join("B:1700").times(), [30]);
}

#[test]
fn a_pair_that_plays_again_does_not_wait_for_more_of_itself() {
    for game_secs in [15, 120, 1200, 7200] {
        let mut queue = Story::new("");
        for game in 0..6 {
            queue.at(game * game_secs).solos("A:1500 B:1600");
            let waited = longest_wait(&mut queue, "A");
            assert!(waited <= if game == 0 { 10.0 } else { 0.0 }, "{game_secs} s: {waited}");
        }
    }
}

#[test]
fn a_pair_does_not_wait_for_players_who_would_be_no_better() {
    let mut queue = Story::new("");
    for game in 0..6 {
        queue.at(game * 120).solos("C:2000 D:2010").at(game * 120 + 60).solos("A:1500 B:1600");
        assert_eq!(longest_wait(&mut queue, "A"), 0.0);
    }
}

#[test]
fn a_poor_pair_still_waits_for_better_players_who_keep_coming_back() {
    let mut queue = Story::new("");
    for game in 0..6 {
        queue.at(game * 20).solos("C:1500 D:1500").at(game * 20 + 10).solos("E:1900 F:1900");
    }
    queue.at(115).solos("A:1500 B:1900").at(120).join("C:1500").at(130).join("E:1900");
    assert_eq!(line_up(queue.match_of("A")), "A v C");
}

#[test]
fn ten_friends_get_their_team_game_soon() {
    let mut queue = Story::new("team_size = 5");
    for number in 0..10 {
        queue.join(format!("p{number}:{}", 1300 + 45 * number));
    }
    assert!(longest_wait(&mut queue, "p0") <= 20.0, "{:?}", queue.times());
}
