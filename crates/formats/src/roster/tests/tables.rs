use super::{good_players, players, problems, roster, roster_with};
use crate::roster::{Roster, SplitOptions};

#[test]
fn an_empty_role_rating_means_the_rating() {
    let read = roster(
        "name,rating,roles,rating_top,rating_mid\nAna,1700,top|mid,1400,\nBo,,,,골드2\nCy,n/a,,,",
    );
    assert_eq!(players(&read), ["Ana=1700 mid top top:1400", "Bo=1600 mid:1600", "Cy=~1600"]);
}

#[test]
fn korean_headings_and_tiers_are_read_below_a_title() {
    let read = roster(
        "금요일 내전\n\n닉네임\t티어\t주 포지션\t부 포지션\t메모\n민수\t골드 2\t미드\t탑\t늦음",
    );
    assert_eq!(players(&read), ["민수=1600 mid top"]);
    assert_eq!(read.notes[1], "these columns are not read: `메모`");
}

#[test]
fn rules_come_from_their_columns() {
    let read =
        roster("name,rating,party,apart,avoid,team,pinned role\nAna,1,p,x|y,Bo,red,jg\nBo,2,-,,,,");
    let request = read.request(&mut Vec::new()).unwrap();
    let [ana, bo] = &request.players[..] else { panic!("expected two players") };
    assert_eq!((ana.party.as_deref(), ana.apart.len(), ana.team), (Some("p"), 2, Some(2)));
    assert_eq!((ana.role.as_deref(), bo.party.as_deref()), (Some("jungle"), None));
    assert_eq!(request.apart, [[ana.name.clone(), bo.name.clone()]]);
}

#[test]
fn every_bad_row_is_named_and_the_rest_are_kept() {
    let read = roster(
        "name,rating,roles\nAna,1500\nBo,15oo\n,1400\nCy,1e300\nDi,1,top,extra\nEd,1,tpo\nFy,1600",
    );
    assert_eq!(good_players(&read), ["Ana=1500", "Fy=1600"]);
    let lines: Vec<u64> = read.problems.iter().map(|problem| problem.line).collect();
    assert_eq!(lines, [3, 4, 5, 6, 7]);
    assert_eq!(problems(&read)[1], "4: the name is missing");
}

#[test]
fn a_skill_under_an_unknown_heading_is_asked_for_not_ignored() {
    let table = "name,power\nAna,7\nBo,3";
    let error = Roster::paste(table, SplitOptions::default()).unwrap_err().to_string();
    assert!(error.contains("no column holds a rating or a tier; not read: `power`"), "{error}");
    assert_eq!(
        players(&roster_with(table, r#"{"columns":{"rating":"power"}}"#)),
        ["Ana=7", "Bo=3"]
    );
}

#[test]
fn roles_keep_the_names_that_the_user_gave_them() {
    let table =
        "name,rating,roles,rating_jungle,rating_Left Wing\nAna,1500,정글|left wing,1400,1300";
    let read = roster_with(table, r#"{"roles":["jg","Left Wing"]}"#);
    assert_eq!(players(&read), ["Ana=1500 Left Wing jg Left Wing:1300 jg:1400"]);
}

#[test]
fn a_roster_over_the_limit_is_refused_whole() {
    let rows: String = (0..1001).map(|number| format!("p{number},1500\n")).collect();
    let error =
        Roster::paste(&format!("name,rating\n{rows}"), SplitOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "roster: a roster has at most 1000 players");
}

#[test]
fn totals_below_the_players_are_noted_and_left_out() {
    let read = roster("name,rating\nSum,1400\nAna,1600\nTotal,3000\n평균,1500");
    assert_eq!(players(&read), ["Sum=1400", "Ana=1600"]);
    assert!(read.notes.concat().contains("line 4, `Total`, is taken for a summary"));
}

#[test]
fn a_table_without_names_says_so() {
    let refusal =
        Roster::paste("rating,roles\n1500,mid\n1400,top", SplitOptions::default()).unwrap_err();
    assert!(refusal.to_string().contains("no column holds the names"), "{refusal}");
}
