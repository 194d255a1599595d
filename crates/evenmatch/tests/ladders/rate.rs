//! `evenmatch rate`.

use serde_json::json;

use crate::desk::{column, folder};

const GAMES: &str = "match,team,player,rank\n1,a,ana,1\n1,b,bo,2\n2,a,ana,1\n2,b,=cy,2\n";

#[test]
fn the_leaderboard_is_best_first_with_no_tier_before_placement() {
    let here = folder(&[("games.csv", GAMES)]);
    for model in ["elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry", "even"] {
        let board = here.run(&format!("rate games.csv --model {model} --json")).json();
        let ana = &board["players"][0];
        assert_eq!(
            (&ana["id"], &ana["games"], ana.get("tier")),
            (&json!("ana"), &json!(2), Some(&json!(null)))
        );
        assert!(
            ana["deviation"].is_number()
                && ana["rating"].as_f64() > board["players"][1]["rating"].as_f64()
        );
    }
}

#[test]
fn a_config_gives_the_model_and_the_tiers() {
    let config = format!("{}placement.games = 2", crate::desk::CONFIG);
    let here = folder(&[("games.csv", GAMES), ("short.toml", &config)]);
    let table = here.run("rate games.csv --config short.toml").done().out;
    let rows: Vec<Vec<&str>> =
        table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!([&rows[1][..3], &rows[1][5..7]], [&["1", "ana", "1531"][..], &["Gold", "4"]]);
    assert_eq!(
        column(&here.run("rate games.csv --config short.toml --order points --json").json(), "id"),
        json!(["ana"])
    );
}

#[test]
fn a_name_is_never_a_formula_in_csv() {
    let csv =
        folder(&[("games.csv", GAMES)]).run("rate games.csv --config club.toml --csv").done().out;
    assert!(csv.lines().nth(2).unwrap().starts_with(",'=cy,,,,1484.7,"), "{csv}");
}

#[test]
fn a_prediction_uses_only_the_matches_before_it() {
    let here = folder(&[("games.csv", GAMES)]);
    here.run("rate games.csv --config club.toml --predictions p.csv").done();
    let written = here.read("p.csv");
    assert!(written.starts_with("match,team_a,team_b,p\n1,a,b,0.5\n2,a,b,0.523"), "{written}");
}

#[test]
fn bad_input_is_named_and_leaves_every_file_as_it_was() {
    let twice = format!("{GAMES}3,a,bo,1\n3,b,bo,2\n");
    let here = folder(&[("games.csv", GAMES), ("twice.csv", &twice), ("p.csv", "kept")]);
    here.run("rate twice.csv --predictions p.csv").fails(1, "`bo`");
    here.run("rate missing.csv").fails(1, "missing.csv");
    here.run("rate games.csv --config club.toml --ladder clbu").fails(1, "club");
    here.run("rate games.csv --model magic").fails(2, "glicko2");
    here.run("rate games.csv --fit-on 2").fails(2, "at most 1");
    here.run("rate games.csv --predictions games.csv").fails(2, "the history itself");
    assert_eq!([here.read("p.csv"), here.read("games.csv")], ["kept", GAMES]);
}
