//! Rosters whose smallest gap a constraint solver proved, or came near. Each answer is checked
//! against the file itself.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{ROSTERS, items, split};

const ROLES: &str = "top,jungle,mid,adc,support";

type Row = BTreeMap<String, String>;

#[test]
fn every_roster_gets_its_optimum_or_better_than_the_best_known() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(format!("{ROSTERS}/expected.json")).unwrap())
            .unwrap();
    for case in items(&expected).filter(|case| case["gap"].is_number()) {
        let file = case["file"].as_str().unwrap();
        let roles = if case["roles"] == true { format!(" --roles {ROLES}") } else { String::new() };
        // An unoptimised build on a busy machine must not meet the clock.
        let answer =
            split(&format!("{file} --teams {} --json --time 5m{roles}", case["teams"]), "").json();
        let (gap, known) = (checked_gap(file, &answer), case["gap"].as_f64().unwrap());
        assert!((gap - answer["gap"].as_f64().unwrap()).abs() < 1e-6, "{file}");
        assert!(
            gap < known + 1e-6 && (case["proven"] == false || gap > known - 1e-6),
            "{file}: {gap}"
        );
        assert_eq!(answer["optimal"], true, "{file}");
    }
}

#[test]
fn parties_that_cannot_fill_the_teams_are_named() {
    let run = split("13_10p_2t_infeasible_party.csv --teams 2 --json", "");
    assert_eq!((run.status, run.out.as_str()), (1, ""));
    assert!(run.err.contains("parties of 4, 3 and 3 do not fit in 2 teams of 5"), "{}", run.err);
    assert!(run.err.contains("Comet05, Comet06 and Comet08 are kept together (p2)"), "{}", run.err);
}

#[test]
fn players_who_crowd_two_roles_are_named() {
    let run = split(&format!("14_10p_2t_infeasible_roles.csv --teams 2 --roles {ROLES}"), "");
    assert_eq!(run.status, 1);
    assert!(run.err.contains("5 players accept only mid or adc, with 4 seats"), "{}", run.err);
    for name in ["Maple04", "바람05", "Otter06", "Maple08", "Comet10"] {
        assert!(run.err.contains(&format!("{name} plays only")), "{}", run.err);
    }
}

/// The gap of the answer's teams, once they are seen to keep every rule of the file.
fn checked_gap(file: &str, answer: &Value) -> f64 {
    let mut reader = csv::Reader::from_path(format!("{ROSTERS}/{file}")).unwrap();
    let rows = reader.deserialize::<Row>().map(Result::unwrap);
    let mut unseated: BTreeMap<String, Row> = rows.map(|row| (row["name"].clone(), row)).collect();
    let size = unseated.len() / items(&answer["teams"]).count();
    let (mut team_of_party, mut means) = (BTreeMap::new(), Vec::new());
    for (number, team) in items(&answer["teams"]).enumerate() {
        let (mut roles, mut rivals, mut sum) = (BTreeSet::new(), BTreeSet::new(), 0.0);
        for seat in items(&team["players"]) {
            let row = unseated.remove(seat["name"].as_str().unwrap()).unwrap();
            let cell = |heading: &str| row.get(heading).filter(|cell| !cell.is_empty()).cloned();
            assert!(
                cell("party")
                    .is_none_or(|party| *team_of_party.entry(party).or_insert(number) == number)
            );
            assert!(cell("apart").is_none_or(|label| rivals.insert(label)));
            let role = seat["role"].as_str();
            assert!(role.is_none_or(|role| roles.insert(role) && ROLES.contains(role)));
            assert!(cell("roles").is_none_or(|accepted| accepted.contains(role.unwrap())));
            let rating = role.and_then(|role| cell(&format!("rating_{role}"))).or(cell("rating"));
            sum += rating.unwrap().parse::<f64>().unwrap();
        }
        assert_eq!(items(&team["players"]).count(), size);
        means.push(sum / size as f64);
    }
    means.sort_by(f64::total_cmp);
    means[means.len() - 1] - means[0]
}
