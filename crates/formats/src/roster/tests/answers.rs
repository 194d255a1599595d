use super::{players, roster, roster_with};
use crate::roster::{Hooks, Roster, SplitAnswer};

const TEN: &str = "민수 골드2 미드/탑\nAna, Plat IV, jg\n지우 실버1 서폿\n도윤 다이아4 탑\n하준 에메3 원딜\n\
                   Bo G4 top\n서연 플1 미드\n감자 언랭 정글\n구름 골드1 원딜/서폿\n바람 실버3 올";

fn answer(roster: &Roster) -> SplitAnswer {
    roster.split(Hooks::default()).unwrap()
}

#[test]
fn what_was_assumed_is_stated() {
    let expected = [
        "read 10 players from a list with a player on each line",
        "tiers are read as in League of Legends, where division 1 is the highest",
        "unranked players count as 1640, the median of the others: 감자",
        "each team's roles are top, jungle, mid, adc, support",
    ];
    assert_eq!(answer(&roster(TEN)).notes, expected);
    let stated = answer(&roster_with(TEN, r#"{"unranked":"실버2","roles":[]}"#));
    assert_eq!(stated.notes[2..], ["unranked players count as 1440: 감자"]);
}

#[test]
fn the_chat_text_is_in_korean_when_asked() {
    let options = r#"{"language":"ko","roles":["top","mid"]}"#;
    let mut read =
        roster_with("민수 1600 탑\n지우 1500 미드\n@everyone 1550 탑\nBo 1540 미드", options);
    read.pin("민수", "1팀").unwrap();
    let expected = "1팀 (평균 1550, 승률 50.7%)\n- 탑: 민수\n- 미드: 지우\n\n\
                    2팀 (평균 1545, 승률 49.3%)\n- 탑: @\u{200B}everyone\n- 미드: Bo\n\n평균 차이: 5";
    assert_eq!(answer(&read).text, expected);
}

#[test]
fn a_bad_line_stops_the_split_unless_it_may_be_left_out() {
    let paste = "Ana 1500\nBo 1400\nCy Gold 7";
    let error = roster(paste).split(Hooks::default()).unwrap_err().to_string();
    assert!(
        error.starts_with("a line cannot be read:\n  line 3, `Cy Gold 7`: gold has no division 7")
    );
    assert!(
        answer(&roster_with(paste, r#"{"skip_bad":true}"#)).notes[1]
            .starts_with("left out: line 3")
    );
}

#[test]
fn a_stratified_split_shares_out_each_grade() {
    let table = "name,rating,class\nA,1,x\nB,4,x\nC,2,y\nD,3,y";
    assert_eq!(answer(&roster(table)).split.gap, 0.0);
    assert_eq!(answer(&roster_with(table, r#"{"stratify":"class"}"#)).split.gap, 1.0);
    let tiers = "A 골드1\nB 골드4\nC 실버1\nD 플래4";
    assert_eq!(answer(&roster(tiers)).split.gap, 0.0);
    assert_eq!(answer(&roster_with(tiers, r#"{"stratify":"tier"}"#)).split.gap, 40.0);
}

#[test]
fn a_reroll_is_the_next_alternative() {
    let offered = answer(&roster_with(TEN, r#"{"alternatives":2}"#)).split;
    assert_eq!(answer(&roster_with(TEN, r#"{"reroll":2}"#)).split, offered.alternatives[1]);
}

#[test]
fn a_stored_rating_replaces_the_typed_one_and_moves_the_roles_with_it() {
    let mut read = roster("name,rating,rating_top\nAna,1500,1400\nBo,,\nCy,1300,");
    read.use_ratings(read.names().into_iter().zip([1620.0, 1710.0]));
    assert_eq!(players(&read), ["Ana=1620 top:1520", "Bo=1710", "Cy=1300"]);
}

#[test]
fn no_name_runs_as_a_formula_in_the_csv() {
    let mut read = roster_with("=cmd() 1600\n@SUM(A1) 1600\nBo 900", r#"{"bench":true}"#);
    read.pin("=cmd()", "1").unwrap();
    let mut csv = Vec::new();
    answer(&read).write_csv(&mut csv).unwrap();
    let expected = "option,team,name,role,rating,team_mean,win_chance\n\
                    1,1,'=cmd(),,1600,1600,0.5\n1,2,'@SUM(A1),,1600,1600,0.5\n1,bench,Bo,,,,\n";
    assert_eq!(String::from_utf8(csv).unwrap(), expected);
}

#[test]
fn the_usual_refusals_come_in_korean_when_asked() {
    let refusals = [
        ("A 1500", "2팀을 만들려면 2명 이상이 필요합니다"),
        ("name,rating,avoid\nA,1,Z\nB,2,", "`Z`: 명단에 없는 이름입니다"),
        ("name,rating,team\nA,1,3\nB,2,", "A: 3팀에 고정했지만 팀은 2개입니다"),
        ("A 1500 정글\nB 1500", "A: 정글 자리가 없습니다"),
        (
            "A 1500 탑\nB 1500 탑\nC 1500 탑\nD 1500",
            "탑만 가능한 사람이 3명인데, 자리는 2개입니다:\n  - A: 탑만 가능",
        ),
    ];
    for (text, cause) in refusals {
        let roster = roster_with(text, r#"{"language":"ko","roles":["top","mid"]}"#);
        let refusal = roster.split(Hooks::default()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn marks_give_the_win_chances_of_the_points_that_they_stand_for() {
    let chance = |text: &str| answer(&roster(text)).split.win_chance;
    let of_points = chance("Ana 1950\nBo 1650");
    assert!(of_points > 0.8);
    for marks in ["Ana 8\nBo 6", "Ana 8/10\nBo 6/10", "Ana 4\nBo 3", "Ana 80\nBo 60"] {
        assert_eq!(chance(marks), of_points, "{marks}");
    }
    let mut read = roster("Ana 8\nBo 6");
    read.use_ratings([(read.names()[0].clone(), 2025.0)]);
    assert_eq!(players(&read), ["Ana=8.5", "Bo=6"]);
}

#[test]
fn the_smaller_team_gets_the_stronger_players() {
    for text in [
        "Ash 2000\nBirch 1700\nCedar 1500\nDale 1300\nElm 1000",
        "Ash 9\nBirch 7\nCedar 6\nDale 5\nElm 2",
    ] {
        let mut teams = answer(&roster(text)).split.teams;
        teams.sort_by_key(|team| team.players.len());
        assert_eq!(teams[0].players[0].name, "Ash");
        assert!(teams[0].mean > 1.2 * teams[1].mean && teams[0].win_chance != 0.5, "{teams:?}");
    }
}

#[test]
fn a_bench_makes_teams_of_the_games_size_though_nobody_names_a_lane() {
    let twelve: String =
        (0..12).map(|number| format!("p{number}x 골{}\n", number % 4 + 1)).collect();
    assert_eq!(answer(&roster(&twelve)).split.bench.len(), 0);
    assert_eq!(answer(&roster_with(&twelve, r#"{"bench":true}"#)).split.bench.len(), 2);
}
