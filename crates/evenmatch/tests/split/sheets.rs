//! Sign-up sheets in the shapes that people keep them in.

use serde_json::Value;

use crate::{items, split, teammates};

fn seat<'a>(answer: &'a Value, name: &str) -> &'a Value {
    let mut seats = items(&answer["teams"]).flat_map(|team| items(&team["players"]));
    seats.find(|seat| seat["name"] == name).unwrap()
}

#[test]
fn the_tier_is_the_skill_and_marks_under_roles_are_liking() {
    let run = split("liking_for_roles.csv --json", "");
    let answer = run.json();
    assert_eq!(
        [&seat(&answer, "Ash")["rating"], &seat(&answer, "Juniper")["rating"]],
        [2120.0, 1280.0]
    );
    assert!(run.err.contains("tier = `tier`, likes_top = `top`"), "{}", run.err);
}

#[test]
fn a_partners_name_keeps_the_two_together() {
    let answer = split("partner_by_name.csv --json", "").json();
    assert_eq!(teammates(&answer), [["Ash", "Birch"], ["Cedar", "Dale"]]);
}

#[test]
fn a_division_in_its_own_column_counts() {
    let answer = split("division_column.csv --json", "").json();
    let ratings = ["Ash", "Birch", "Cedar", "Dale"].map(|name| &seat(&answer, name)["rating"]);
    assert_eq!(ratings, [1640.0, 1640.0, 1520.0, 1520.0]);
}

#[test]
fn the_smaller_team_gets_the_stronger_players() {
    let answer = split("five_players.txt --json", "").json();
    let team = |size| items(&answer["teams"]).find(|team| items(&team["players"]).count() == size);
    let [two, three] = [2, 3].map(|size| team(size).unwrap());
    assert!(two["mean"].as_f64().unwrap() > three["mean"].as_f64().unwrap() + 100.0, "{answer}");
    assert_ne!(two["win_chance"], 0.5);
}

#[test]
fn a_json_object_that_holds_the_players_is_read() {
    let answer = split("wrapped_list.json --json", "").json();
    assert_eq!(teammates(&answer), [["Ash", "Dale"], ["Birch", "Cedar"]]);
}

#[test]
fn positions_from_1_to_5_are_roles() {
    let answer = split("positions_1_to_5.csv --json", "").json();
    for team in items(&answer["teams"]) {
        let roles: Vec<&Value> = items(&team["players"]).map(|seat| &seat["role"]).collect();
        assert_eq!(roles, ["1", "2", "3", "4", "5"]);
    }
    assert_eq!(seat(&answer, "Ivy")["role"], "4");
}

#[test]
fn a_forms_export_is_read_and_its_header_is_no_player() {
    let answer = split("form_export.csv --json", "").json();
    assert_eq!(teammates(&answer), [["Ash", "Dale"], ["Birch", "Cedar"]]);
    assert_eq!(seat(&answer, "Ash")["rating"], 1600.0);
}

#[test]
fn an_unclear_column_stops_the_command_until_a_flag_explains_it() {
    let sheet = "name,mmr,wish\nAsh,1900,Bo\nBo,1800,\nCy,1300,\nDi,1200,";
    split("-", sheet).fails(1, "--ignore-column");
    let together = split("- --json --column party=wish", sheet).json();
    assert_eq!(teammates(&together), [["Ash", "Bo"], ["Cy", "Di"]]);
    assert_eq!(split("- --json --ignore-column wish", sheet).json()["gap"], 0.0);
}
