//! Players for matches that are already running.

use evenmatch_matcher::{Backfill, RegionState, Vacancy};
use evenmatch_terms::{MatchId, Name};
use serde_json::json;

use crate::story::{Story, second, ticket};

/// A request for the seat that this player has left, open until 100 s.
fn replacing(queue: &mut Story, player: &str) -> Backfill {
    let mut running = queue.match_of(player).clone();
    let role = queue.seat_of(player).role.clone();
    let team = running.teams.iter().position(|t| t.players.iter().any(|s| s.id == player)).unwrap();
    running.teams[team].players.retain(|seat| seat.id != player);
    Backfill::new(MatchId::new(player).unwrap(), running, vec![Vacancy { team, role }], second(100))
}

fn joined(queue: &mut Story) -> Vec<String> {
    let fills = queue.end().fills.iter();
    fills.flat_map(|fill| fill.tickets().map(|id| format!("{id} for {}", fill.match_id))).collect()
}

#[test]
fn the_seat_goes_to_the_right_role_at_the_rating_that_evens_the_match() {
    Story::under_both_policies("team_size = 2\nroles = { mid = 1, top = 1 }", |queue| {
        let request = replacing(queue.solos("A:1500:mid B:1500:top C:1500:mid D:1500:top"), "D");
        let team = request.wanted[0].team;
        queue.queue.open_backfill(request).unwrap();
        assert_eq!(joined(queue.solos("E:1500:mid F:1700:top G:1520:top")), ["G for D"]);
        assert_eq!(queue.fills[0].seats[0].team, team);
        assert!(queue.fills[0].still_wanted.is_empty());
    });
}

#[test]
fn limits_regions_attributes_and_avoid_lists_hold_for_those_who_join() {
    let config = "limits = { spread = 100, latency = 50 }\nattributes = [{ name = 'mode' }]";
    let player = |id, rating, ms, mode| json!({"id": id, "rating": rating, "latency": {"eu": ms, "us": 40}, "attributes": {"mode": mode}});
    let mut queue = Story::eager(config);
    queue.join(player("A", 1500, 10, "ctf")).join(player("B", 1500, 10, "ctf"));
    let mut request = replacing(&mut queue, "B");
    request.tickets = vec![ticket(player("A", 1500, 10, "ctf"))];
    request.tickets[0].players[0].avoid = vec!["foe".parse().unwrap()];
    queue.queue.open_backfill(request).unwrap();
    // The match has its server already.
    queue.queue.set_region(Name::literal("eu"), RegionState::Closed);
    queue.queue.set_region(Name::literal("us"), RegionState::Closed);
    queue.join(player("strong", 1601, 10, "ctf")).join(player("far", 1500, 51, "ctf"));
    queue.join(player("elsewhere", 1500, 10, "koth")).join(player("foe", 1500, 10, "ctf"));
    assert_eq!(joined(queue.at(50).join(player("C", 1410, 50, "ctf"))), ["C for B"]);
}

#[test]
fn a_party_joins_whole_or_not_at_all() {
    let mut queue = Story::eager("teams = 1\nteam_size = 4");
    let mut request = replacing(queue.solos("A:1500 B:1500 C:1500 D:1500"), "A");
    request.running.teams[0].players.pop();
    request.wanted.push(Vacancy { team: 0, role: None });
    queue.queue.open_backfill(request).unwrap();
    queue.join("E:1500 F:1500 G:1500").at(9).join("H:1500 I:1500");
    assert_eq!(joined(&mut queue), ["H for A"]);
}

#[test]
fn an_expired_or_withdrawn_request_spoils_nothing() {
    let mut queue = Story::eager("");
    queue.solos("A:1500 X:1500").end().solos("B:1500 Y:1500").end().solos("C:1500 Z:1500");
    for (player, expires) in [("X", 10), ("Y", 100), ("Z", 100)] {
        let mut request = replacing(&mut queue, player);
        request.expires = second(expires);
        queue.queue.open_backfill(request).unwrap();
    }
    assert!(queue.queue.withdraw_backfill(&MatchId::literal("Z")));
    assert_eq!(joined(queue.at(10).solos("D:1500 E:1600 F:1600")), ["D for Y"]);
    assert_eq!(queue.line_ups()[3], "E v F");
}

#[test]
fn a_request_for_a_seat_that_does_not_exist_is_refused() {
    let mut queue = Story::eager("");
    let request = replacing(queue.solos("A:1500 B:1500"), "A");
    let empty = request.wanted[0].team;
    for (team, role) in [(2, None), (1 - empty, None), (empty, Some(Name::literal("mid")))] {
        let mut request = request.clone();
        request.wanted = vec![Vacancy { team, role }];
        assert_eq!(queue.queue.open_backfill(request).unwrap_err().path[..2], ["wanted", "0"]);
    }
}

/// A request for every seat that this player's match lacks.
fn completing(queue: &mut Story, player: &str) -> Backfill {
    let running = queue.match_of(player).clone();
    let wanted = queue.queue.rules().vacancies(&running);
    Backfill::new(MatchId::new(player).unwrap(), running, wanted, second(200))
}

#[test]
fn a_short_match_lacks_seats_in_its_teams_and_then_whole_teams() {
    let mut queue = Story::eager("teams = 3\nmin_teams = 2\nteam_size = 2\nmin_team_size = 1");
    let request = completing(queue.join("A:1500 B:1500").join("C:1500"), "A");
    let short = request.running.teams.iter().position(|team| team.players.len() == 1).unwrap();
    assert_eq!(Vec::from_iter(request.wanted.iter().map(|seat| seat.team)), [short, 2, 2]);

    let mut request = completing(Story::eager("teams = 4\nmin_teams = 2").solos("A:1 B:1"), "A");
    request.wanted.remove(0);
    let fault = crate::story::rules("teams = 4").check_backfill(&request).unwrap_err();
    assert_eq!(fault.message, "teams join in order, so ask for team 2 too");
}

#[test]
fn a_team_joins_a_running_match_only_at_full_strength() {
    let mut queue = Story::eager("teams = 5\nmin_teams = 2\nteam_size = 2\nlimits.spread = 200");
    let request = completing(queue.solos("A:1500 B:1500 C:1500 D:1500"), "A");
    let mut running = request.running.clone();
    queue.queue.open_backfill(request).unwrap();
    assert!(queue.solos("E:1500 far:1800").at(40).fills.is_empty());
    queue.join("F:1600 G:1600").at(50).join("H:1540").at(60);
    for filled in queue.fills.iter().flat_map(|fill| &fill.seats) {
        assert!(filled.add_to(&mut running));
    }
    let ratings =
        Vec::from_iter(running.teams.iter().map(|team| (team.players.len(), team.rating)));
    assert_eq!(ratings, [(2, 1500.0), (2, 1500.0), (2, 1600.0), (2, 1520.0)]);
    assert_eq!(queue.fills[1].still_wanted, vec![Vacancy { team: 4, role: None }; 2]);
}
