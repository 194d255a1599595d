//! Match logs as clubs, offices and games keep them.

use super::*;

/// Reads a file under `--column` choices, given as `field=heading;field=heading`.
fn with(text: &str, choices: &str) -> Result<Vec<PlayedMatch>, ReadError> {
    let mut options = HistoryOptions::default();
    let choices = choices.split(';').filter_map(|choice| choice.split_once('='));
    options.columns = choices.map(|(field, heading)| (field.into(), heading.into())).collect();
    read_with(&source(text), &options)
}

fn all_told(matches: &[PlayedMatch]) -> String {
    matches.iter().map(told).collect::<Vec<_>>().join(", ")
}

/// Each file gives these matches. A `¶` ends a line.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, expected)| {
        let found = with(&text.replace('¶', "\n"), "");
        let found = found.map_or_else(|error| format!("refused: {error}"), |all| all_told(&all));
        let is_right = match expected.strip_prefix("refused: ") {
            Some(cause) => found.starts_with("refused") && found.contains(cause),
            None => found == *expected,
        };
        (!is_right).then(|| format!("{text}\n  gave {found}\n  not {expected}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn noted(text: &str) -> String {
    notes(&source(text), &Default::default()).join("\n")
}

fn scores(played: &PlayedMatch) -> Vec<f64> {
    played.result.teams.iter().filter_map(|team| team.score).collect()
}

#[test]
fn a_row_may_have_any_number_of_players() {
    check(&[
        (
            "date,player1,score1,player2,score2,player3,score3,player4,score4¶\
             2026-02-14,Ash,21000,Birch,18000,Cedar,16000,Dale,45000¶\
             2026-02-21,Birch,24000,Ash,9000,Dale,41000,,",
            "2:Ash 3:Birch 4:Cedar 1:Dale, 2:Birch 3:Ash 1:Dale",
        ),
        ("p1,p2,p3,p1_place,p2_place,p3_place¶ann,bo,cy,3,1,2", "3:ann 1:bo 2:cy"),
        ("Player1,Player2,Player3,Winner¶ann,bo,cy,CY", "2:ann 2:bo 1:cy"),
        ("p1,p2,p3,score1,score2,score3,winner¶ann,bo,cy,1,5,5,cy", "3:ann 2:bo 1:cy"),
        ("1st,2nd,3rd¶ann,bo,cy¶cy,ann,", "1:ann 2:bo 3:cy, 1:cy 2:ann"),
        ("1위,2위,3위¶가람,나래,다온", "1:가람 2:나래 3:다온"),
        ("winner,second,third¶ann,bo,cy", "1:ann 2:bo 3:cy"),
        ("place1,place2,place3¶ann,bo,cy", "1:ann 2:bo 3:cy"),
        ("east,east_score,south,south_score,west,west_score¶ann,-5,bo,9,cy,-4", "3:ann 1:bo 2:cy"),
        (
            r#"[{"players":[{"name":"ann","score":1},{"name":"bo","score":2},{"name":"cy","score":3}]}]"#,
            "3:ann 2:bo 1:cy",
        ),
    ]);
}

#[test]
fn partners_may_have_columns_of_their_own() {
    const DOUBLES: &str = "1:ann+bo 2:cy+di";
    check(&[
        ("Date,Winner 1,Winner 2,Loser 1,Loser 2¶2026-04-13,ann,bo,cy,di", DOUBLES),
        ("winner,winner_partner,loser,loser_partner¶ann,bo,cy,di", DOUBLES),
        ("winner,winner2,loser,loser2¶ann,bo,cy,di¶ann,,cy,", "1:ann+bo 2:cy+di, 1:ann 2:cy"),
        ("w1,w2,l1,l2¶ann,bo,cy,di", DOUBLES),
        ("승자1,승자2,패자1,패자2¶ann,bo,cy,di", DOUBLES),
        ("t1p1,t1p2,t2p1,t2p2,score1,score2¶ann,bo,cy,di,10,4", DOUBLES),
        (
            "player1_team1,player2_team1,player1_team2,player2_team2,winner¶ann,bo,cy,di,Team 1",
            DOUBLES,
        ),
        ("a1,a2,b1,b2,score¶ann,bo,cy,di,21-15", DOUBLES),
        ("player1,partner1,player2,partner2,winner¶ann,bo,cy,di,bo", DOUBLES),
        ("player,partner,opponent1,opponent2,result¶ann,bo,cy,di,W", DOUBLES),
        ("player1,player2,opponent1,opponent2,won¶ann,bo,cy,di,yes", DOUBLES),
        (
            "red_offense,red_defense,blue_offense,blue_defense,red_score,blue_score¶ann,bo,cy,di,5,3",
            DOUBLES,
        ),
        (
            "team1,team1_player1,team1_player2,team2,team2_player1,team2_player2,winner¶Owls,ann,bo,Elks,cy,di,owls",
            DOUBLES,
        ),
        (
            "player1,player2,player3,player4,winner1,winner2,loser1,loser2¶ann,cy,bo,di,ann,bo,cy,di",
            DOUBLES,
        ),
        (r#"[{"winners":["ann","bo"],"losers":["cy","di"]}]"#, DOUBLES),
        (
            r#"[{"teams":[{"players":["ann","bo"],"score":2},{"players":["cy","di"],"score":0}]}]"#,
            DOUBLES,
        ),
    ]);
    let own = "G1,G2,V1,V2\nann,bo,cy,di";
    assert_eq!(all_told(&with(own, "winner=G1;winner=G2;loser=V1;loser=V2").unwrap()), DOUBLES);
    let usual = "Winner 1,Winner 2,Loser 1,Loser 2\nann,bo,cy,di";
    assert_eq!(all_told(&with(usual, "winner=Winner 1;winner=Winner 2").unwrap()), DOUBLES);
    let four = "p1,p2,p3,p4,score1,score2\nann,cy,bo,di,6,2";
    let sides = "player_a=p1;player_a=p3;player_b=p2;player_b=p4";
    assert_eq!(all_told(&with(four, sides).unwrap()), DOUBLES);
}

#[test]
fn teammates_in_one_cell_are_found_or_pointed_out() {
    check(&[(
        "winner,loser¶Ash & Birch,Cedar & Dale¶Birch & Ash,Cedar & Elm",
        "1:Ash+Birch 2:Cedar+Dale, 1:Birch+Ash 2:Cedar+Elm",
    )]);
    let nations = "winner,loser\nTrinidad & Tobago,Cuba\nCuba,Haiti";
    assert_eq!(told(&read(nations)[0]), "1:Trinidad & Tobago 2:Cuba");
    assert!(noted(nations).contains("--teammates-by '&'"));
    let family = "white,black,result\n\"Ash, Pat\",\"Ash, Sam\",1-0\n\"Elm, Pat\",\"Elm, Sam\",1-0";
    assert_eq!(told(&read(family)[0]), "1:Ash, Pat 2:Ash, Sam");
}

#[test]
fn a_score_may_be_in_one_cell() {
    check(&[
        (
            "player1,player2,result¶Ash,Birch,3-1¶Ash,Cedar,0-0¶Birch,Ash,9-11",
            "1:Ash 2:Birch, 1:Ash 1:Cedar, 2:Birch 1:Ash",
        ),
        ("home,score,away¶ann,1 : 2,bo¶ann,2–1 (0–1),bo", "2:ann 1:bo, 1:ann 2:bo"),
        ("p1,p2,score¶ann,bo,6-0 6-7(5) 6-7(3)", "2:ann 1:bo"),
        ("p1,p2,winner,score¶ann,bo,bo,6-4 6-2¶ann,bo,ann,6-4 0-1 RET", "2:ann 1:bo, 1:ann 2:bo"),
        ("player,opponent,result¶ann,bo,L 3-1", "2:ann 1:bo"),
        (
            "p1,p2,score¶ann,bo,3-1¶ann,bo,2-0¶ann,bo,three",
            "refused: line 4, column `score`: `three` is not a score",
        ),
    ]);
    assert_eq!(scores(&read("p1,p2,result\nann,bo,9-11")[0]), [9.0, 11.0]);
    assert_eq!(scores(&read("winner,loser,score\nann,bo,\"3-11, 8-11\"")[0]), [2.0, 0.0]);
    assert_eq!(scores(&read("p1,p2,winner,score\nann,bo,bo,11-3")[0]), [3.0, 11.0]);
    assert_eq!(scores(&read("white,black,result\nann,bo,1-0")[0]), [0.0; 0]);
}

#[test]
fn a_winner_may_be_a_name_a_side_or_a_number() {
    check(&[
        ("p1,p2,winner¶Ann,Bo,bo¶Ann,Bo,ANN¶Ann,Bo,Draw", "2:Ann 1:Bo, 1:Ann 2:Bo, 1:Ann 1:Bo"),
        ("p1,p2,winner¶ann,bo,2¶ann,bo,1¶ann,bo,0", "2:ann 1:bo, 1:ann 2:bo, 1:ann 1:bo"),
        ("p1,p2,result¶ann,bo,2¶ann,bo,X¶ann,bo,1", "2:ann 1:bo, 1:ann 1:bo, 1:ann 2:bo"),
        ("p1,p2,result¶ann,bo,-1¶ann,bo,0", "2:ann 1:bo, 1:ann 1:bo"),
        ("p1,p2,winner¶7,2,2¶2,7,2¶1,7,7", "2:7 1:2, 1:2 2:7, 2:1 1:7"),
        ("p1,p2,winner¶7,1,1¶2,7,2¶8,7,2", "1:7 2:1, 2:2 1:7, 2:8 1:7"),
        ("team_a,team_b,winner¶ann,bo,B¶ann,bo,player 1", "2:ann 1:bo, 1:ann 2:bo"),
        ("R,B,red,blue,winner¶1,2,ann,bo,Blue", "2:ann 1:bo"),
        ("HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HC,AC¶ann,bo,0,2,A,0,3,4", "2:ann 1:bo"),
        ("radiant,dire,radiant_win¶ann,bo,False¶ann,bo,True", "2:ann 1:bo, 1:ann 2:bo"),
        (
            "team1,team2,toss_winner,winner,result¶ann,bo,ann,bo,runs¶ann,bo,bo,,tie",
            "2:ann 1:bo, 1:ann 1:bo",
        ),
        ("winner,loser,result¶ann,bo,0-1¶ann,bo,½-½", "1:ann 2:bo, 1:ann 1:bo"),
        ("winner,loser,result¶ann,bo,KO¶ann,bo,draw", "1:ann 2:bo, 1:ann 1:bo"),
        ("Winner,Loser,WRank,LRank,W1,L1,Wsets,Lsets¶ann,bo,2,1,4,6,2,1", "1:ann 2:bo"),
        ("p1,p2,rank1,rank2,winner¶ann,bo,40,3,ann", "1:ann 2:bo"),
        ("p1,p2,who won,score1,score2¶ann,bo,0,3,0¶ann,bo,1,1,3", "1:ann 2:bo, 2:ann 1:bo"),
        ("p1,p2,winner¶ann,bo,cy", "refused: `cy` does not say who won"),
        ("match,player,winner¶1,ann,Bo¶1,bo,Bo", "2:ann 1:bo"),
        ("match,player,winner¶1,ann,cy¶1,bo,cy", "refused: `cy` is nobody in this match"),
        ("match,player,winner¶1,ann,¶1,bo,x", "2:ann 1:bo"),
    ]);
    let from_zero = with("p1,p2,winner\nann,bo,0\nann,bo,1", "player_b_won=winner");
    assert_eq!(all_told(&from_zero.unwrap()), "1:ann 2:bo, 2:ann 1:bo");
}

#[test]
fn a_victory_of_1_beats_one_of_0() {
    let text = "match,team,player,victory\n1,1,가람,1\n1,1,나래,1\n1,2,다온,0\n1,2,라온,0";
    for choice in ["", "rank=victory"] {
        assert_eq!(all_told(&with(text, choice).unwrap()), "1:가람+나래 2:다온+라온");
    }
    assert!(noted(&text.replace("victory", "rank")).contains("a place of 0 is read as the best"));
    check(&[(
        "match,player,rank¶1,a,1¶1,b,2¶2,a,1¶2,b,0¶3,a,2¶3,b,1",
        "refused: line 4: a place of 0 would beat 1",
    )]);
}

#[test]
fn results_that_oppose_their_scores_are_refused() {
    let text = "p1,p2,who won,score1,score2\nAsh,Birch,0,3,0\nCedar,Ash,1,1,3\nBirch,Cedar,0,3,2";
    let refusal = with(text, "result=who won").unwrap_err().to_string();
    assert!(refusal.contains("line 2: this result opposes its scores, as 3 of 3 do"), "{refusal}");

    let golf = "match,player,rank,score\n1,a,1,70\n1,b,2,72";
    assert!(with(golf, "").unwrap_err().to_string().contains("--lower-wins"));
    assert_eq!(all_told(&with(golf, "score=").unwrap()), "1:a 2:b");

    let forfeit =
        format!("winner,loser,winner_score,loser_score\n{}a,b,0,1", "a,b,2,1\n".repeat(4));
    assert!(noted(&forfeit).contains("opposes the scores, in 1 match, on line 6"));
}

#[test]
fn a_column_that_could_change_the_answer_is_named() {
    const UNKNOWN_TEAMS: &str = "refused: nothing says who played together";
    check(&[
        ("p1,p2,p3,p4,score1,score2¶ann,bo,cy,di,6,2", UNKNOWN_TEAMS),
        ("p1,p2,p3,p4,score¶ann,bo,cy,di,6-2", UNKNOWN_TEAMS),
        ("p1,p2,p3,p4,winner¶ann,bo,cy,di,2¶ann,bo,cy,di,1", UNKNOWN_TEAMS),
        ("p1,p2,p3,p4,team1_score,team2_score¶ann,bo,cy,di,6,2", UNKNOWN_TEAMS),
        ("winner,mit,loser¶ann,bo,cy¶bo,cy,ann", "refused: column `mit`: this column is not read"),
        ("who,player2,player3,winner¶ann,bo,cy,bo", "refused: there is no `player1` column"),
        ("winner,loser,partner¶ann,bo,cy", "refused: column `partner`"),
        ("winner,loser,player3¶ann,bo,cy", "refused: column `player3`"),
        ("winner,loser,kind¶ann,bo,¶ann,bo,Draw", "refused: column `kind`"),
        ("p1,p2,winner,result¶ann,bo,ann,loss", "refused: opposes the row's winner"),
        ("match,player,partner,rank¶1,ann,bo,1¶1,cy,di,2", "refused: column `partner`"),
        (
            "match,player,colour,won¶1,a,r,1¶1,b,r,1¶1,c,g,0¶1,d,g,0",
            "refused: --column 'team=colour'",
        ),
        ("match,player,rank,result¶1,ann,9,win¶1,bo,4,loss", "refused: --column 'result=result'"),
        ("winner,loser,referee¶ann,bo,cy¶bo,cy,ann", "1:ann 2:bo, 1:bo 2:cy"),
        ("winner,loser,served¶ann,bo,bo", "1:ann 2:bo"),
    ]);
    let ignored = with("winner,mit,loser\nann,bo,cy\nbo,cy,ann", "ignore=mit");
    assert_eq!(all_told(&ignored.unwrap()), "1:ann 2:cy, 1:bo 2:ann");
    let unused = with("winner,loser,k\nann,bo,3", "stat_kills=k").unwrap_err();
    assert!(unused.to_string().contains("cannot be read as `stat_kills`"));
}

#[test]
fn byes_and_fixtures_are_passed_over_with_a_note() {
    const ONE: &str = "1:ann 2:bo";
    check(&[
        ("home,away,home_score,away_score¶ann,bo,3,1¶bo,ann,,¶bo,cy,-,-", ONE),
        ("date,home,away,score¶2026-01-15,ann,bo,3-1¶TBD,bo,ann,vs¶,TBD,TBD,", ONE),
        ("white,black,result¶ann,bo,1-0¶cy,BYE,1-0¶di,,1-0¶bo,cy,*", ONE),
        ("winner,loser¶ann,bo¶cy,bye", ONE),
        ("home,away,home_score,away_score,status¶ann,bo,3,1,FT¶bo,ann,0,0,Scheduled", ONE),
        ("winner,loser,cancelled¶ann,bo,0¶bo,ann,1", ONE),
        ("match,player,rank¶1,ann,1¶1,bo,2¶2,ann,¶2,bo,¶3,cy,1¶3,Bye,2", ONE),
        (
            "home,away,home_score,away_score¶ann,bo,3,",
            "refused: column `away_score`: the cell has no value",
        ),
        (
            "home,away,home_score,away_score¶ann,,3,1",
            "refused: column `away`: the cell has no value",
        ),
        ("home,away,home_score,away_score¶ann,bo,,", "refused: there are no matches"),
    ]);
    let notes = noted("home,away,home_score,away_score\nann,bo,3,1\nbo,ann,,\ncy,bye,,");
    assert!(
        notes.contains("1 bye, on line 4")
            && notes.contains("not yet played, or has no result, on line 3")
    );
}

#[test]
fn a_match_told_from_both_sides_counts_once() {
    check(&[
        ("date,team,opponent,result¶2026-01-15,ann,bo,W¶2026-01-15,bo,ann,L", "1:ann 2:bo"),
        (
            "date,team,opponent,result¶2026-01-15,ann,bo,W¶2026-01-15,bo,ann,W",
            "1:ann 2:bo, 1:bo 2:ann",
        ),
        ("match,player,opponent,result¶1,ann,bo,W¶1,bo,ann,L", "1:ann 2:bo"),
    ]);
}

#[test]
fn a_game_may_be_a_title_and_not_an_id() {
    let night = |rows: &str| format!("date,game,player,score¶{}", rows.replace('@', "2026-01-15"));
    check(&[
        (
            &night("@,Azul,Ash,71¶@,azul,Birch,58¶2026-01-22,Azul,Ash,49¶2026-01-22,Azul,Birch,66"),
            "1:Ash 2:Birch, 2:Ash 1:Birch",
        ),
        (
            &night("@,Azul,a,2¶@,Azul,b,1¶@,Azul,b,2¶@,Azul,a,1¶@,Go,c,1¶@,Go,a,0"),
            "1:a 2:b, 1:b 2:a, 1:c 2:a",
        ),
        (&night("@,1,a,2¶@,1,b,1¶2026-01-22,1,a,1¶2026-01-22,1,b,2"), "1:a 2:b, 2:a 1:b"),
        (
            &night("@,Azul,a,2¶@,Azul,b,1¶@,Azul,c,2¶@,Azul,a,1¶@,Azul,d,1"),
            "refused: nothing tells this match",
        ),
        ("game,winner,loser¶Go,ann,bo¶Go,bo,ann", "1:ann 2:bo, 1:bo 2:ann"),
        ("id,game,player,score¶1,Go,a,1¶1,Go,b,0¶2,Go,a,0¶2,Go,b,1", "1:a 2:b, 2:a 1:b"),
    ]);
    let two_parts = with(
        "week,board,player,rank\n1,1,a,1\n1,1,b,2\n2,1,a,2\n2,1,b,1",
        "match=week;match=board",
    );
    assert_eq!(all_told(&two_parts.unwrap()), "1:a 2:b, 2:a 1:b");
}

#[test]
fn pgn_is_a_history() {
    let game = |date, white, black, result| {
        format!(
            "[Event \"Winter\"]\n[Date \"{date}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 {{0-1}} e5 {result}\n\n"
        )
    };
    let games = [
        game("2026.01.15", "Ash, Pat", "Birch, Sam", "1-0"),
        game("2026.02.??", "Birch, Sam", "Ash, Pat", "1/2-1/2"),
        game("2026.03.01", "Birch, Sam", "Ash, Pat", "*"),
    ];
    assert_eq!(all_told(&read(games.concat())), "1:Ash, Pat 2:Birch, Sam, 1:Birch, Sam 1:Ash, Pat");
}

#[test]
fn dates_with_no_year_give_the_order_and_the_year_gives_times() {
    let rows = ["Nov 20,a,b", "Dec 30,b,c", "Jan 4,c,d", "Sep 1,d,e"];
    let newest_first: Vec<&str> = rows.into_iter().rev().collect();
    for rows in [&rows[..], &newest_first] {
        let text = format!("date,winner,loser\n{}", rows.join("\n"));
        assert_eq!(all_told(&read(text.clone())), "1:a 2:b, 1:b 2:c, 1:c 2:d, 1:d 2:e");
        assert!(read(text.clone())[0].time.is_none() && noted(&text).contains("--year"));
        let mut options = HistoryOptions::default();
        options.year = Some(2025);
        let dated = read_with(&source(text), &options).unwrap();
        assert_eq!(dated[2].time.unwrap().to_string(), "2026-01-04T00:00:00Z");
    }
    check(&[(
        "date,winner,loser¶Jan 4,a,b¶2026-01-05,a,b",
        "refused: some of the dates have a year",
    )]);
}

#[test]
fn names_that_look_alike_can_be_merged() {
    let mut options = HistoryOptions::default();
    options.merge_alike = true;
    let merged = read_with(&source("winner,loser\nAsh,birch\nash,birch"), &options).unwrap();
    assert_eq!(all_told(&merged), "1:Ash 2:birch, 1:Ash 2:birch");
}

#[test]
fn characters_and_late_joiners_are_read() {
    let played = read("match,player,rank,hero,joined\n1,a,1,Ana,\n1,b,2,Mei,yes");
    let seats = played[0].result.players().map(|seat| (seat.character.as_deref(), seat.joined));
    assert_eq!(Vec::from_iter(seats), [(Some("Ana"), false), (Some("Mei"), true)]);
    let played = read("winner,winner_deck,loser,loser_deck\na,Elves,b,Burn");
    assert_eq!(played[0].result.teams[1].players[0].character.as_deref(), Some("Burn"));
    assert!(
        noted("match,player,rank,joined\n1,a,1,2020-01-01\n1,b,2,2021-01-01")
            .contains("not read: `joined`")
    );
}

#[test]
fn the_reading_is_told_in_a_line() {
    let reading = |text| History::open(&source(text), &Default::default()).unwrap().reading();
    assert_eq!(
        reading("Date,Winner 1,Winner 2,Loser 1,Loser 2\n2026-04-13,a,b,c,d"),
        "each row is a match: `Winner 1` + `Winner 2` beat `Loser 1` + `Loser 2`; with date"
    );
    assert_eq!(
        reading("game_id,side,name,victory\n1,x,a,1\n1,y,b,0"),
        "each row is a player; with match from `game_id`, team from `side`, player from `name`, result from `victory`"
    );
}

#[test]
fn a_file_with_no_header_is_read_if_its_cells_leave_one_reading() {
    const TWO: &str = "2:ann 1:bo, 1:bo 2:cy";
    check(&[
        ("ann,4,bo,5¶bo,5,cy,2", TWO),
        ("20-Oct,11:30am,ann,bo,2,11¶,,bo,cy,11,6", TWO),
        ("2026-01-15,ann,bo,9-11¶2026-01-16,bo,cy,11-0", TWO),
        ("ann,bo,bo¶bo,cy,bo", TWO),
        ("ann,bo¶ann,cy", "refused: name the columns by their numbers"),
        ("ann,bo,1510,1490¶bo,cy,1480,1500", "refused: name the columns by their numbers"),
        ("ann,Owls,4,5¶bo,Elks,5,2", "refused: there is no"),
        ("Eins,Zwei,Tore,Gegentore¶ann,bo,4,5¶bo,cy,5,2", "refused: there is no"),
    ]);
    let by_number = with("ann,bo\nbo,cy", "winner=2;loser=1");
    assert_eq!(all_told(&by_number.unwrap()), "1:bo 2:ann, 1:cy 2:bo");
}

#[test]
fn each_set_may_have_a_column() {
    check(&[
        (
            "p1,p2,Set 1,Set 2,Set 3¶ann,bo,11-2,9-11,8-11¶ann,bo,11-9,11-9,",
            "2:ann 1:bo, 1:ann 2:bo",
        ),
        ("PLAYER A; PLAYER B; GAME¶ann;bo;0-1¶ann;bo;0-0", "2:ann 1:bo, 1:ann 1:bo"),
        ("p1,p2,season¶ann,bo,2023-24", "refused: there is no `result` column"),
    ]);
}

#[test]
fn a_side_that_its_opponents_spell_otherwise_is_one_side() {
    let text = "date,team,opponent,result¶\
        2026-01-01,Owls,Elks,W¶2026-01-08,Owls,Ash Utd,L¶2026-01-15,Owls,Yews,W¶\
        2026-01-01,Elks,Owls,L¶2026-01-15,Elks,Ash Utd,D¶\
        2026-01-08,Ash United,Owls,W¶2026-01-15,Ash United,Elks,D";
    check(&[(text, "1:Owls 2:Elks, 2:Owls 1:Ash United, 1:Owls 2:Yews, 1:Elks 1:Ash United")]);
    assert!(noted(&text.replace('¶', "\n")).contains("`Ash Utd` is read as `Ash United`"));
}

#[test]
fn a_date_that_is_given_once_holds_for_the_matches_below_it() {
    let text = "date,winner,loser\n2026-01-15,ann,bo\n,bo,cy\n2026-01-16,cy,di";
    assert_eq!(read(text)[1].time, read(text)[0].time);
    assert!(noted(text).contains("where none is given, in 1 match, on line 3"));
    check(&[
        ("date,winner,loser¶,ann,bo¶2026-01-15,bo,cy", "refused: has no time"),
        ("date,player,rank¶2026-01-15,a,1¶2026-01-15,b,2¶,c,1¶,d,2", "refused: has no time"),
    ]);
}

#[test]
fn a_time_that_is_no_time_of_day_is_not_read() {
    for text in ["date,time,winner,loser\n2026-01-15,45:10,a,b", "time,winner,loser\n12:10,a,b"] {
        assert!(noted(text).contains("not read: `time`"), "{text}");
    }
}

#[test]
fn players_may_have_scores_of_their_own_and_may_not_finish() {
    check(&[
        ("match,team,player,won,score¶1,x,a,1,9¶1,x,b,1,4¶1,y,c,0,12¶1,y,d,0,0", "1:a+b 2:c+d"),
        ("race,driver,position¶1,a,DNF¶1,b,1¶1,c,2¶1,d,DSQ", "3:a 1:b 2:c 3:d"),
    ]);
}

#[test]
fn nothing_of_one_row_stays_in_a_later_match() {
    let rows = "ann,bo,cy,di,3,1,Elves\nann,,cy,,0,2,\ned,fi,ann,,1,1,Burn\n".repeat(2000);
    let text =
        format!("home,home_partner,away,away_partner,home_score,away_score,home_deck\n{rows}");
    assert_eq!(all_told(&read(text)[5997..]), "1:ann+bo 2:cy+di, 2:ann 1:cy, 1:ed+fi 1:ann");
    check(&[
        (
            "winner,loser¶ann,bo¶ann,ann",
            "refused: line 3, column `loser`: `ann` is in this match twice",
        ),
        ("home,away,score¶ann,bo,1-0¶?,?,", "1:ann 2:bo"),
    ]);
}

#[test]
fn several_players_with_one_winner_each_play_alone() {
    const THREE: &str = "1:Ann 2:Bo 2:Cy, 1:Bo 2:Ann";
    check(&[
        ("Winner,Losers¶Ann,\"Bo, Cy\"¶Bo,Ann", THREE),
        ("Winner,Other players¶Ann,\"Bo, Cy\"¶Bo,Ann", THREE),
        ("Winner,Loser 1,Loser 2¶Ann,Bo,Cy¶Bo,Ann,", THREE),
        ("Game,Players,Winner¶Go,\"Ann, Bo, Cy\",Ann¶Go,Bo; Ann,bo", THREE),
        (
            "Game,Winner,Ann,Bo,Cy,Total¶1,Ann,10,6,7,23¶2,Bo,8,10,,18",
            "1:Ann 3:Bo 2:Cy, 2:Ann 1:Bo",
        ),
        ("Players,Winner¶Ann/Bo,Ann¶Ann/Bo,Cy", "refused: line 3, column `Winner`: `Cy` does not"),
        ("Winners,Losers¶Ann/Bo,Cy/Di¶Ann/Cy,Bo/Di", "1:Ann+Bo 2:Cy+Di, 1:Ann+Cy 2:Bo+Di"),
    ]);
}

#[test]
fn each_player_may_have_a_column_of_scores_or_places() {
    const TWO: &str = "1:Ann 3:Bo 2:Cy, 2:Ann 1:Bo";
    check(&[
        ("Date,Game,Ann,Bo,Cy¶2026-12-01,Go,10,6,7¶2026-12-02,Azul,8,10,", TWO),
        ("Date,Ann,Bo,Cy¶2026-12-01,1,3,2¶2026-12-02,2,1,", TWO),
        ("Date,Rain,Wind¶2026-12-01,10,6¶2026-12-02,8,10", "refused: "),
    ]);
}

#[test]
fn ties_and_scores_beside_names_are_no_part_of_them() {
    check(&[
        ("1st,2nd,3rd¶Ann,Bo,Cy¶Bo & Cy (tie),Ann,", "1:Ann 2:Bo 3:Cy, 1:Bo 1:Cy 3:Ann"),
        ("1st,2nd,3rd¶Ann,Bo,Cy¶Ann,\"Bo, Cy\",", "1:Ann 2:Bo 3:Cy, 1:Ann 2:Bo 2:Cy"),
        ("1st,2nd¶Ann (10),Bo (8)¶Bo (66),Ann (50)", "1:Ann 2:Bo, 1:Bo 2:Ann"),
        ("1st,2nd¶Ann (1),Ann (2)¶Ann (2),Ann (1)", "1:Ann (1) 2:Ann (2), 1:Ann (2) 2:Ann (1)"),
    ]);
}

#[test]
fn one_file_may_mark_teammates_in_several_ways() {
    check(&[(
        "winner,loser¶a & b,c & d¶a & c,b & d¶a/d,b and c",
        "1:a+b 2:c+d, 1:a+c 2:b+d, 1:a+d 2:b+c",
    )]);
}

#[test]
fn a_score_that_a_spreadsheet_made_a_date_of_is_named() {
    check(&[("home,away,score¶ann,bo,1-Mar", "refused: `1-Mar` in `score` is not a score")]);
}

#[test]
fn sides_are_found_under_questions_repeats_and_unknown_words() {
    const ONE: &str = "2:ann 1:bo";
    check(&[
        ("Who won?,Who lost?,Winner's score,Loser's score¶bo,ann,11,4", "1:bo 2:ann"),
        ("Your name,Opponent's name,Your score,Opponent's score¶ann,bo,4,11", ONE),
        ("winner,opponent,winner_goals,opponent_goals¶bo,ann,4,2", "1:bo 2:ann"),
        ("Player,Score,Player,Score¶ann,4,bo,11", ONE),
        ("Visitor/Neutral,PTS,Home/Neutral,PTS¶bo,117,ann,99", ONE),
        (
            "p1,p2,P1 Game 1,P2 Game 1,P1 Game 2,P2 Game 2,P1 Game 3,P2 Game 3¶ann,bo,11,0,9,11,9,11",
            ONE,
        ),
        ("X,O,Winner¶ann,bo,bo¶cy,bo,cy", "2:ann 1:bo, 1:cy 2:bo"),
        ("p1_id,p2_id,winner¶1,2,2¶1,2,0", "2:1 1:2, 1:1 1:2"),
    ]);
}

#[test]
fn teammates_may_be_a_printed_list_or_stand_between_spaces() {
    const TWO: &str = "1:ann+bo 2:cy+di, 2:ann+cy 1:bo+di";
    check(&[
        (
            "team1,team2,winner¶\"['ann', 'bo']\",\"['cy', 'di']\",1¶\"['ann', 'cy']\",\"['bo', 'di']\",2",
            TWO,
        ),
        ("team1,team2,winner¶ann bo,cy di,1¶ann cy,bo di,2", TWO),
        (
            "team1,team2,winner¶Ash City,Ash United,1¶Elm United,Yew City,2",
            "1:Ash City 2:Ash United, 2:Elm United 1:Yew City",
        ),
    ]);
}

#[test]
fn the_times_of_one_day_are_the_same_together_as_alone() {
    let clocks =
        ["12:05 AM", "9:30", "12:05:09 pm", "18:05", "18:06 +00:00", "19:00:01.5", "23:59"];
    for (header, between) in [("date", ' '), ("date,time", ',')] {
        let rows = ["3/14/2026", "3/15/2026"]
            .map(|day| clocks.map(|at| format!("{day}{between}{at},a,b")));
        let file = |rows: &[String]| read(format!("{header},winner,loser\n{}", rows.join("\n")));
        let together = file(rows.as_flattened()).into_iter().map(|played| played.time);
        let alone = rows.as_flattened().chunks(1).map(|row| file(row)[0].time);
        assert_eq!(Vec::from_iter(together), Vec::from_iter(alone));
    }
}
