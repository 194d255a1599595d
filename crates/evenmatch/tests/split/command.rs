//! What the command prints, and how it refuses.

use std::collections::BTreeSet;

use crate::{items, split, teammates};

const FIVE: &str = "Ana 1900\nBo 1600\nCy 1500\nDi 1100\nEd 1400";

#[test]
fn korean_names_line_up_in_a_terminal() {
    let paste = "달빛토끼 골드2 탑\nBo 950 미드\nAna, Gold 4, top/mid\n민수 1000 미드";
    let expected = "\
Team 1 (mean 1275, win chance 52.2%)
  top  달빛토끼  1600
  mid  Bo         950

Team 2 (mean 1260, win chance 47.8%)
  top  Ana       1520
  mid  민수      1000

Gap: 15, proven the smallest
Lane gaps: top 80, mid 50
A captains' snake draft: gap 15, favourite's win chance 52.2%
";
    let run = split("- --roles top,mid --pin Bo=1", paste);
    assert_eq!(run.out, expected);
    assert!(run.err.starts_with("note: read 4 players from a list"), "{}", run.err);
    assert!(run.err.contains("note: tiers are read as in League of Legends"), "{}", run.err);
}

#[test]
fn a_file_saved_by_korean_excel_is_read() {
    let cp949 =
        b"\xc0\xcc\xb8\xa7,\xc6\xbc\xbe\xee\r\n\xb9\xce\xbc\xf6,\xb0\xf1\xb5\xe52\r\nAna,G1\r\n";
    let answer = split("- --json", cp949).json();
    assert_eq!(
        (teammates(&answer), answer["gap"].as_f64()),
        (vec![vec!["Ana"], vec!["민수"]], Some(40.0))
    );
}

#[test]
fn a_workbook_is_read_below_its_title() {
    let answer = split("sign_up.xlsx --json", "").json();
    assert_eq!(teammates(&answer), [["Ana", "지우"], ["Bo", "민수"]]);
    assert_eq!(answer["gap"], 15.0);
}

#[test]
fn marks_out_of_ten_give_win_chances_on_their_own_scale() {
    let chance =
        |roster| split("- --json --pin Ana=1", roster).json()["teams"][0]["win_chance"].clone();
    assert_eq!(chance("Ana 8\nCy Young 6"), chance("Ana 1950\nCy Young 1650"));
    assert!(chance("Ana 8/10\nBo 6/10").as_f64() > Some(0.8));
}

#[test]
fn rules_can_be_given_as_flags() {
    let answer = split("- --json --together Ana,Bo --apart Ana,Di", FIVE).json();
    assert_eq!(teammates(&answer), [vec!["Ana", "Bo"], vec!["Cy", "Di", "Ed"]]);
    let run = split("- --together Ana,Bob", FIVE);
    assert_eq!(run.status, 1);
    assert!(run.err.contains("`Bob` is not in the roster (did you mean `Bo`?)"), "{}", run.err);
}

#[test]
fn earlier_answers_rotate_the_bench() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut played) = (folder.path().join("played.jsonl"), String::new());
    let mut sitters = BTreeSet::new();
    for _ in 0..5 {
        std::fs::write(&path, &played).unwrap();
        let run = split(&format!("- --bench --json --after {}", path.display()), FIVE);
        sitters.extend(items(&run.json()["bench"]).map(ToString::to_string));
        played += &run.out;
    }
    assert_eq!(sitters.len(), 5);
}

#[test]
fn a_reroll_has_other_teammates() {
    let answers = ["", " --reroll", " --reroll 2"]
        .map(|flag| split(&format!("01_10p_2t_plain.csv --json{flag}"), "").json());
    assert_eq!(answers.iter().map(teammates).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn a_plan_is_one_row_a_player_a_round() {
    let run = split("- --bench --rounds 3 --format csv", FIVE);
    assert!(run.out.starts_with("round,team,name,"));
    assert_eq!((run.out.lines().count(), run.out.matches(",bench,").count()), (16, 3));
}

#[test]
fn wrong_input_and_a_wrong_call_end_differently() {
    let run = split("-", format!("{FIVE}\nFy Gold 9"));
    assert_eq!((run.status, run.out.as_str()), (1, ""));
    assert!(run.err.contains("line 6, `Fy Gold 9`: gold has no division 9"), "{}", run.err);
    for (arguments, status) in
        [("missing.csv", 1), ("- --teams 6", 1), ("- --teams 1", 2), ("- --lane-weight nan", 2)]
    {
        assert_eq!(split(arguments, FIVE).status, status, "{arguments}");
    }
}
