//! The commands that work on a stored ladder.

use evenmatch_testkit::{Folder, Node};
use serde_json::json;

use crate::desk::{BINARY, CONFIG, Club, club, column, folder, node};

const GAMES: &str = "match,team,player,rank\n1,a,ana,1\n1,b,bo,2\n2,a,cy,1\n2,b,di,2\n";

#[test]
fn a_real_history_is_stored_as_it_is_rated_and_only_once() {
    let Some(history) = evenmatch_testkit::shared("histories/halo2_teams.csv.gz") else { return };
    for database in
        [Some("club.db".into()), evenmatch_testkit::postgres_url()].into_iter().flatten()
    {
        let here = folder(&[]);
        std::fs::copy(&history, here.path().join("halo.csv.gz")).unwrap();
        let on_store = |call: &str| {
            here.run(&format!("{call} --ladder club --database {database} --json")).json()
        };
        assert_eq!(on_store("import halo.csv.gz")["imported"], 972);
        let stored = on_store("leaderboard --order rating");
        let rated = here.run("rate halo.csv.gz --order rating --json").json();
        assert_eq!(column(&stored, "rating"), column(&rated, "rating"));

        let again = on_store("import halo.csv.gz");
        assert_eq!([&again["imported"], &again["repeated"]], [0, 972]);
        assert!(on_store("leaderboard --order rating") == stored);
    }
}

/// Games among twelve players, one a day in January, February and so on, that lower numbers mostly win.
fn club_games(days: std::ops::Range<u32>) -> String {
    let game = |day: u32| {
        let (a, b) = (day * 5 % 12, (day * 5 + 1 + day * 7 % 11) % 12);
        let (winner, loser) = if (a < b) == day.is_multiple_of(5) { (b, a) } else { (a, b) };
        format!("2025-{:02}-{:02},p{winner},p{loser}\n", 1 + day / 28, 1 + day % 28)
    };
    days.map(game).fold("date,winner,loser\n".to_owned(), |text, row| text + &row)
}

/// Twelve players in changing pairs, so that each often meets one of the last opponents again.
fn club_doubles() -> String {
    let game = |day: u32| {
        let first = day / 9 % 12;
        let [a, b, c, d] = [0, 1 + day % 2, 3 + day % 3, 6 + day % 5].map(|by| (first + by) % 12);
        format!("2025-{:02}-{:02},p{a};p{b},p{c};p{d}\n", 1 + day / 28, 1 + day % 28)
    };
    (0..300).map(game).fold("date,winners,losers\n".to_owned(), |text, row| text + &row)
}

#[test]
fn an_import_gives_the_ranks_that_rate_does() {
    let (singles, doubles) = (club_games(0..300), club_doubles());
    for (style, games) in [("points", &singles), ("rating", &singles), ("points", &doubles)] {
        let config = format!("[ladders.club]\npromotion.style = '{style}'");
        let here = folder(&[("games.csv", games), ("style.toml", &config)]);
        here.run("import games.csv --ladder club --config style.toml").done();
        let stored = here.run("leaderboard --ladder club --order rating --json").json();
        let rated = here.run("rate games.csv --config style.toml --order rating --json").json();
        for field in ["id", "total", "position", "peak"] {
            assert_eq!(column(&stored, field), column(&rated, field), "{style}: {field}");
        }
    }
}

#[test]
fn ratings_that_come_in_sorted_parts_are_ranked_as_if_they_had_come_together() {
    let ranks = |part: usize| {
        let node = Node::start(BINARY, "[ladders.club]");
        let players: Vec<_> = (0..300).rev().map(|n| (format!("p{n}"), 1000 + 3 * n)).collect();
        players.chunks(part).for_each(|part| node.seed(part.iter().cloned()));
        assert!(node.events("ladder.promoted").is_empty());
        let board = node.get(&club("/leaderboard?limit=300")).expect(200);
        ["id", "total", "peak"].map(|field| column(&board, field))
    };
    assert_eq!(ranks(100), ranks(300));
}

#[test]
fn older_results_that_are_imported_later_count_in_the_order_of_their_dates() {
    let [old, new, all] = [0..100, 100..200, 0..200].map(club_games);
    let here = folder(&[("old.csv", &old), ("new.csv", &new), ("all.csv", &all)]);
    here.run("import new.csv --ladder club").done();
    here.run("import old.csv --ladder club").done();
    let stored = here.run("leaderboard --ladder club --order rating --json").json();
    let rated = here.run("rate all.csv --order rating --json").json();
    for field in ["id", "rating", "streak"] {
        assert_eq!(column(&stored, field), column(&rated, field), "{field}");
    }
}

#[test]
fn a_longer_file_adds_what_is_new_even_without_ids() {
    let short = "winner,loser\nana,bo\nana,bo\n";
    let here = folder(&[("short.csv", short), ("long.csv", &format!("{short}ana,bo\n"))]);
    let imported =
        |file| here.run(&format!("import {file} --ladder club --json")).json()["imported"].clone();
    assert_eq!(["short.csv", "long.csv", "short.csv"].map(imported), [2, 1, 0]);
}

#[test]
fn a_file_that_clashes_or_is_wrong_imports_nothing() {
    let clash = "match,team,player,rank\n9,a,ed,1\n9,b,bo,2\n1,a,ana,2\n1,b,bo,1\n";
    let wrong = format!("{GAMES}3,a,ed,first-ish\n3,b,bo,2\n");
    let here = folder(&[("games.csv", GAMES), ("clash.csv", clash), ("wrong.csv", &wrong)]);
    here.run("import wrong.csv --ladder club").fails(1, "first-ish");
    here.run(&format!("import games.csv --ladder club --prefix {}", "x".repeat(300)))
        .fails(1, "--prefix");
    here.run("leaderboard --ladder club").fails(1, "evenmatch.db");
    assert!(!here.path().join("evenmatch.db").exists());

    here.run("import games.csv --ladder club").done();
    let before = here.run("leaderboard --ladder club --json").json();
    here.run("import clash.csv --ladder club").fails(1, "--prefix");
    here.run("leaderboard --ladder clbu").fails(1, "`club`");
    assert_eq!(
        column(&here.run("leaderboard --ladder club --json").json(), "rating"),
        column(&before, "rating")
    );
    assert_eq!(here.run("import clash.csv --ladder club --prefix b- --json").json()["imported"], 2);
}

#[test]
fn the_decay_of_an_old_history_falls_in_its_first_import() {
    let config = format!("{CONFIG}placement.games = 1\ndecay.after = '14d'");
    let here =
        folder(&[("old.csv", "date,winner,loser\n2001-01-01,ana,bo\n"), ("decay.toml", &config)]);
    here.run("import old.csv --ladder club --config decay.toml").done();
    assert_eq!(
        column(&here.run("leaderboard --ladder club --json").json(), "total"),
        json!([0, 0])
    );
}

#[test]
fn ratings_of_another_scale_are_brought_onto_ours() {
    let here = folder(&[("mu.csv", "name,mu,sigma\nana,31,2\nbo,22,2\n")]);
    let import = "import-ratings mu.csv --ladder club --config club.toml";
    here.run(import).fails(1, "--mean");
    let imported =
        || here.run(&format!("{import} --mean 25 --spread 6 --json")).json()["imported"].clone();
    assert_eq!([imported(), imported()], [2, 0]);
    let board = here.run("leaderboard --ladder club --json").json();
    assert_eq!(
        [column(&board, "rating"), column(&board, "tier")],
        [json!([1800.0, 1350.0]), json!(["Platinum", "Silver"])]
    );
}

#[test]
fn a_season_is_previewed_ended_once_and_archived() {
    let here = folder(&[("elo.csv", "player,rating\nana,2200\nbo,800\n")]);
    here.run("import-ratings elo.csv --ladder club --config club.toml").done();
    let ratings = |flags| {
        column(&here.run(&format!("leaderboard --ladder club{flags} --json")).json(), "rating")
    };
    assert!(here.run("season --ladder club").done().out.contains("2025"));
    assert_eq!(ratings(""), json!([2200.0, 800.0]));
    let end = || here.run("season --ladder club --end 1 --json").json()["ended_now"].clone();
    assert_eq!([end(), end()], [true, false]);
    assert_eq!(
        [ratings(""), ratings(" --season 1")],
        [json!([2025.0, 975.0]), json!([2200.0, 800.0])]
    );
    here.run("season --ladder club --end 7").fails(1, "no season 7");
}

#[test]
fn a_rebuild_is_previewed_and_then_done() {
    let here = folder(&[("games.csv", GAMES)]);
    here.run("import games.csv --ladder club --config club.toml").done();
    let listed = || column(&here.run("leaderboard --ladder club --json").json(), "id");
    assert!(
        here.run("rebuild --ladder club --void-player ana --preview")
            .done()
            .out
            .contains("would change 2 of 4")
    );
    here.run("rebuild --ladder club --void 1 --void 7").fails(1, "no result `7`");
    assert_eq!(listed(), json!(["ana", "cy", "bo", "di"]));
    here.run("rebuild --ladder club --void 1 --recount").done();
    assert_eq!(listed(), json!(["cy", "di"]));
}

const IMPORTS: [&str; 2] = ["import games.csv", "import-ratings elo.csv"];

fn with_files_to_import() -> Folder {
    folder(&[
        ("games.csv", GAMES),
        ("elo.csv", "player,rating\ned,1800\n"),
        ("other.toml", "[queues.club]"),
        ("new.toml", "[ladders.clubs]"),
    ])
}

#[test]
fn an_import_changes_no_settings_and_adds_no_stray_ladder_under_a_config_in_force() {
    let (here, mut served) = (with_files_to_import(), node(""));
    assert!(served.stop().success());
    std::fs::copy(served.folder().join("evenmatch.db"), here.path().join("evenmatch.db")).unwrap();
    for import in IMPORTS {
        let run = |flags| here.run(&format!("{import} --ladder {flags}"));
        run("club --config other.toml")
            .fails(1, r#"ladders.club.model is "even" there and "elo" in the store"#);
        run("clbu").fails(1, "did you mean `club`");
        run("ranked").fails(1, "[ladders.ranked]");
        run("ranked --config club.toml").fails(1, "[ladders.ranked]");
        for flags in ["club", "club --config club.toml", "clubs --config new.toml"] {
            run(flags).done();
        }
    }
    assert_eq!(here.run("import games.csv --ladder club --json").json()["model"], "elo");
    here.run("leaderboard --ladder ranked").fails(1, "no ladder `ranked`");
}

#[test]
fn in_a_store_without_a_config_an_import_sets_ladders_up_but_not_for_a_typo() {
    for import in IMPORTS {
        let here = with_files_to_import();
        let run = |flags| here.run(&format!("{import} --ladder {flags}"));
        run("clbu --config club.toml").fails(1, "did you mean `club`");
        run("club").done();
        run("clbu").fails(1, "did you mean `club`");
        for flags in ["ranked", "clubs --config new.toml", "club --config club.toml"] {
            run(flags).done();
        }
        assert_eq!(here.run("import games.csv --ladder club --json").json()["model"], "elo");
    }
}
