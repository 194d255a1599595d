use super::folder;

const CLEAN: &str = "date,winner,loser\n2026-02-01,ana,bo\n2026-02-03,bo,cy\n2026-03-02,cy,ana\n";

#[test]
fn a_clubs_own_sheet_gives_the_clean_files_result() {
    let own = "Spring league\n\nTag;Sieger;Verlierer;Notiz\n02.03.2026;cy;ana;\n01.02.2026;ana;bo;\n;;;\n03.02.2026;bo;cy;gut\n";
    let folder = folder(&[("clean.csv", CLEAN), ("own.csv", own)]);
    let rate =
        "rate own.csv --json --column date=Tag --column winner=Sieger --column loser=Verlierer";
    folder.run(rate).fails(1, "line 4, column `Tag`: `02.03.2026` could be more than one date");

    let run = folder.run(&format!("{rate} --dates dmy"));
    assert_eq!(run.json(), folder.run("rate clean.csv --json").json());
    for note in ["the header is on line 3", "columns not read: `Notiz`", "not in time order"] {
        assert!(run.err.contains(note), "{}", run.err);
    }
}

#[test]
fn a_bad_row_stops_the_run_unless_it_may_be_skipped() {
    let folder = folder(&[("h.csv", &format!("{CLEAN}2026-03-04,ana,\n"))]);
    folder.run("rate h.csv").fails(1, "h.csv, line 5, column `loser`");
    let run = folder.run("rate h.csv --skip-bad --json");
    assert!(run.json()["matches"] == 3 && run.err.contains("left out: h.csv, line 5"));
}

#[test]
fn a_name_typed_in_two_ways_is_pointed_out() {
    let folder = folder(&[("h.csv", &format!("{CLEAN}2026-03-04,Ana,bo\n"))]);
    for command in ["rate h.csv", "import h.csv --ladder club"] {
        assert!(folder.run(command).done().err.contains("different players: `Ana`, `ana`"));
    }
}

#[test]
fn an_option_that_cannot_be_meant_is_a_wrong_call() {
    let folder = folder(&[("h.csv", CLEAN)]);
    folder.run("rate h.csv --encoding klingon").fails(2, "`klingon` is not an encoding");
    folder.run("rate h.csv --column winner").fails(2, "FIELD=HEADING");
}

#[test]
fn the_flag_that_a_note_names_merges_two_spellings() {
    let folder =
        folder(&[("h.csv", "date,winner,loser\n2026-03-16,Ash,birch\n2026-03-17,ash,birch\n")]);
    assert!(folder.run("rate h.csv").done().err.contains("(--merge-alike makes them one)"));
    let players = &folder.run("rate h.csv --merge-alike --json").json()["players"];
    assert!(players[0]["id"] == "Ash" && players[0]["games"] == 2, "{players}");
}

#[test]
fn a_side_may_be_given_twice_and_the_reading_is_shown() {
    let folder = folder(&[("h.csv", "G1,G2,V1,V2\nann,bo,cy,di\n")]);
    let run = folder.run(
        "rate h.csv --json --column winner=G1 --column winner=G2 --column loser=V1 --column loser=V2",
    );
    assert!(run.err.starts_with("note: each row is a match: `G1` + `G2` beat `V1` + `V2`"));
    assert_eq!(run.json()["players"].as_array().map(Vec::len), Some(4));
}
