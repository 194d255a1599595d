use super::*;

fn all_told(text: &str) -> Vec<String> {
    read(text).iter().map(told).collect()
}

#[test]
fn every_column_of_a_players_row_is_kept() {
    let matches = read(
        "match,team,player,rank,score,home,role,party,played,left,fixed_rating,stat_kills
         m,red,a,2,1,yes,Mid,p,50%,1,,7
         m,blue,b,1,3,no,mid,,,,1400,
         m,Red,c,2,,,,p,,,,0",
    );
    let expected = r#"{"teams":[
        {"name":"red","rank":2,"score":1,"home":true,"players":[
            {"id":"a","role":"Mid","party":"p","played":0.5,"left":true,"stats":{"kills":7}},
            {"id":"c","party":"p","stats":{"kills":0}}]},
        {"name":"blue","rank":1,"score":3,"players":[{"id":"b","role":"Mid","fixed_rating":1400}]}]}"#;
    assert_eq!(matches[0].result, serde_json::from_str(expected).unwrap());
}

#[test]
fn a_result_may_be_a_word_a_flag_or_a_score() {
    for (heading, first, second) in [
        ("rank", "2nd", "1위"),
        ("결과", "패", "승"),
        ("win", "0", "1"),
        ("won", "FALSE", "True"),
        ("score", "3", "10"),
    ] {
        assert_eq!(
            all_told(&format!("match,team,player,{heading}\n1,x,a,{first}\n1,y,b,{second}")),
            ["2:a 1:b"],
            "{heading}"
        );
    }
    let roles = read("game,side,player,position,result\n1,x,a,top,1\n1,y,b,top,0");
    assert_eq!(roles[0].result.teams[0].players[0].role.as_deref(), Some("top"));
    assert!(
        refusal("match,team,player,result\n1,x,a,1\n1,y,b,2")
            .contains("pass --column rank=HEADING")
    );
}

#[test]
fn one_row_may_be_a_whole_match() {
    assert_eq!(all_told("winner,loser,draw\na,b,\nb,c,yes"), ["1:a 2:b", "1:b 1:c"]);
    assert_eq!(
        all_told("White,Black,Result\na,b,0-1\na,b,1/2-1/2\na,b,white"),
        ["2:a 1:b", "1:a 1:b", "1:a 2:b"]
    );
    assert_eq!(all_told("player1,player2,winner\na,b,b"), ["2:a 1:b"]);
    let football =
        read("home_team,away_team,home_score,away_score,neutral\na,b,0,2,FALSE\na,b,1,1,TRUE");
    assert_eq!(football.iter().map(told).collect::<Vec<_>>(), ["2:a 1:b", "1:a 1:b"]);
    assert_eq!([0, 1].map(|at| football[at].result.teams[0].home), [true, false]);
}

#[test]
fn a_winner_given_as_a_number_is_not_guessed_at() {
    assert!(refusal("player1,player2,winner\na,b,0\na,b,1").contains("`0` does not say who won"));
}

#[test]
fn options_map_other_columns_and_conventions() {
    let mut options = HistoryOptions::default();
    let columns =
        [("player_a", "Us"), ("player_b", "Them"), ("score_a", "ours"), ("score_b", "theirs")];
    options.columns = columns.map(|(field, heading)| (field.into(), heading.into())).into();
    (options.lower_wins, options.teammates_by) = (true, Some("+".into()));
    let golf = source("us,them,ours,theirs\na + b,c+d,70,72");
    assert_eq!(told(&read_with(&golf, &options).unwrap()[0]), "1:a+b 2:c+d");
    options.columns.push(("tiem".into(), "us".into()));
    assert!(
        read_with(&golf, &options)
            .unwrap_err()
            .to_string()
            .ends_with("no field `tiem` (did you mean `time`?)")
    );
}

#[test]
fn rows_that_contradict_each_other_are_refused() {
    let cases = [
        ("1,x,a,1\n1,y,a,2", "line 3, column `player`: `a` is in this match twice"),
        ("1,x,a,1\n1,x,b,2", "line 3, column `rank`: a teammate's row has another rank"),
        ("1,x,a,1\n1,y,b,2\n2,x,a,1", "line 4: match `2` has only one team"),
        ("1,x,a,1\n1,y,b,", "line 3, column `rank`: the cell has no value"),
        ("1,x,a,1\n1,y,b,1.5", "line 3, column `rank`: `1.5` is not a rank"),
    ];
    for (rows, expected) in cases {
        let refusal = refusal(format!("match,team,player,rank\n{rows}"));
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert!(
        refusal("match,winner,loser\n1,a,b\n2,a,b\n1,c,d")
            .contains("line 4, column `match`: match `1` is also on line 2")
    );
    assert!(
        refusal("date,winner,loser\n,a,b\n2026-03-01,a,b")
            .contains("line 2: match `1` has no time")
    );
}

#[test]
fn skipping_leaves_out_whole_matches_and_names_them() {
    let text = source("match,team,player,rank\n1,x,a,1\n1,y,b,oops\n1,z,c,2\n2,x,a,1\n2,y,b,2");
    let mut options = HistoryOptions::default();
    options.skip_bad = true;
    assert_eq!(
        read_with(&text, &options).unwrap().iter().map(told).collect::<Vec<_>>(),
        ["1:a 2:b"]
    );
    assert!(
        notes(&text, &options)[0]
            .starts_with("left out: h.csv, line 3, column `rank`: `oops` is not a rank")
    );
}

#[test]
fn a_role_is_one_however_it_is_typed() {
    let played = read("match,player,rank,role\n1,a,1,ｍｉｄ\n1,b,2,MID.\n1,c,3,mid\n1,d,4,mid+");
    let roles: Vec<_> =
        played[0].result.players().filter_map(|player| player.role.as_deref()).collect();
    assert_eq!(roles, ["mid", "mid", "mid", "mid+"]);
}

#[test]
fn a_team_and_a_party_are_one_however_they_are_typed() {
    let played = read(
        "match,team,player,rank,party\n1,red.,a,1,x.\n1,ｒｅｄ,b,1,ｘ\n1,RED,c,1,x\n1,blue,d,2,",
    );
    let teams = &played[0].result.teams;
    assert_eq!(Vec::from_iter(teams.iter().map(|team| team.players.len())), [3, 1]);
    assert!(teams[0].players.iter().all(|player| player.party.as_deref() == Some("x")));
}

#[test]
fn names_that_look_alike_are_pointed_out() {
    let note = |names: &[&'static str]| evenmatch_formats::look_alikes(names.iter().copied());
    assert_eq!(note(&["p1-2", "p12", "Ana", "Ana", "감자"]), None);
    let note = note(&["O'Neil", "bo", "O’Neil", "ｂｏ", "cy"]).unwrap();
    assert!(note.contains("players: `bo`, `ｂｏ`; `O'Neil`, `O’Neil` (--merge-alike"), "{note}");
}
