use super::{good_players, players, problems, roster, roster_with};
use crate::roster::{Hooks, Roster, SplitOptions};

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
    assert_eq!(read.notes[2], "these columns are not read: `메모`");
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
    let error = refusal(table);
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
    assert!(read.notes.concat().contains("these lines are not players: 4 `Total`, 5 `평균`"));
}

#[test]
fn a_table_without_names_says_so() {
    assert!(refusal("rating,roles\n1500,mid\n1400,top").contains("no column holds the names"));
}

fn refusal(table: &str) -> String {
    roster(table).split(Hooks::default()).unwrap_err().to_string()
}

/// Each team's `name` or `name:role`, with both the teams and their players in order.
fn teams(table: &str) -> Vec<String> {
    let describe = |team: &evenmatch_balance::Team| {
        let mut names: Vec<&str> = team.players.iter().map(|seat| seat.name.as_str()).collect();
        names.sort_unstable();
        names.join(" ")
    };
    let mut teams: Vec<String> =
        roster(table).split(Hooks::default()).unwrap().split.teams.iter().map(describe).collect();
    teams.sort();
    teams
}

#[test]
fn a_sheet_is_read_under_the_headings_that_people_give_it() {
    let sheets = [
        "Full name,Gender,Rank\nAsh Oak,M,Gold 1\nBo Elm,M,Silver 1",
        "First Name,Last Name,Tier,Division\nAsh,Oak,Gold,1\nBo,Elm,Silver,I",
        "summonerName,tier,rank,leaguePoints\nAsh Oak,GOLD,II,100\nBo Elm,SILVER,I,0",
        "name,tier,LP\nAsh Oak,Gold 2,100\nBo Elm,Silver 1,",
        "Timestamp,Summoner Name,What is your rank?\n2026-01-15 10:00,Ash Oak,Gold 1\n2026-01-15 10:05,Bo Elm,Silver 1",
        "Timestamp,Discord username,What's your in-game name?,Peak rank,Current rank\n1/2/2026 9:00,a1,Ash Oak,Plat 1,Gold 1\n1/2/2026 9:00,b2,Bo Elm,Gold 1,Silver 1",
        "타임스탬프,롤 닉네임을 적어주세요,현재 티어는?\n1,Ash Oak,브1\n2,Ash Oak,골1 (전시즌 플1)\n3,Bo Elm,실1입니다",
        "No,Nombre,Nivel\n1,Ash Oak,Gold 1\n2,Bo Elm,Silver 1",
        "name,mmr,attending\nAsh Oak,1640,yes\nCy,1500,no\nBo Elm,1480,Y",
        "name,tier,age\nAsh Oak,Gold 1,31\nBo Elm,Silver 1,44",
        r#"{"players": [{"name":"Ash Oak","rating":1640}, {"name":"Bo Elm","rating":1480}]}"#,
        "| Name | Rank |\n|---|---|\n| Ash Oak | Gold 1 |\n| Bo Elm | Silver 1 |",
    ];
    for sheet in sheets {
        assert_eq!(players(&roster(sheet)), ["Ash Oak=1640", "Bo Elm=1480"], "{sheet}");
    }
    let marks = roster("Full name,Skill (1-10),Team name\nAsh,8,Owls\nBo,4 - Casual,Owls");
    assert_eq!(players(&marks), ["Ash=8", "Bo=4"]);
    assert_eq!(
        marks.notes[0],
        "read 2 players from a table: name = `Full name`, rating = `Skill (1-10)`"
    );
}

#[test]
fn a_sheet_with_no_header_is_read_by_its_cells() {
    let read = roster(
        "1,Ash,ash@example.com,Gold 1,mid\n2,Bo,bo@example.com,Silver 1,top\n3,Cy,cy@example.com,Gold 2,jg",
    );
    assert_eq!(players(&read), ["Ash=1640 mid", "Bo=1480 top", "Cy=1600 jungle"]);
    assert_eq!(read.notes[1], "these columns are not read: `1`, `3`");
}

#[test]
fn small_marks_under_roles_are_liking_and_the_tier_is_the_skill() {
    let read = roster("name,tier,top,jungle,mid\nAsh,Diamond 1,5,1,1\nFern,Silver 1,0,2,5");
    assert_eq!(players(&read), ["Ash=2120 jungle mid top", "Fern=1480 jungle mid"]);
    assert_eq!(read.rated_players().unwrap()[1].preferred, ["mid"]);
}

#[test]
fn a_partners_name_keeps_the_two_together() {
    for (ash, birch) in
        [("Birch", "Ash"), ("birch", ""), ("Ash & Birch", "Ash & Birch"), ("x1", "x1")]
    {
        let sheet = format!(
            "name,tier,duo\nAsh,Diamond 2,{ash}\nBirch,Diamond 3,{birch}\nCedar,Gold 1,no\nDale,Gold 2,no"
        );
        assert_eq!(teams(&sheet), ["Ash Birch", "Cedar Dale"], "{ash}");
    }
    assert_eq!(
        teams("name,mmr,apart\nAsh,1900,Dale\nBirch,1600,\nCedar,1500,\nDale,1200,"),
        ["Ash Cedar", "Birch Dale"]
    );
    assert!(
        refusal("name,mmr,duo\nAsh,1900,Brich\nBirch,1600,")
            .contains("line 2, `Ash`: the partner `Brich` is not in the roster")
    );
}

#[test]
fn positions_of_any_sport_are_shared_out() {
    for positions in [
        "1 2 3 4 5 1 2 3 4 5",
        "GK GK DF DF DF DF MF MF FW FW",
        "Setter Setter Libero Libero Hitter Hitter Hitter Hitter Blocker Blocker",
    ] {
        let rows = (0..)
            .zip(positions.split(' '))
            .map(|(at, role)| format!("p{at},{},{role}\n", 3000 + 31 * at * at));
        let answer = roster(&format!("name,mmr,position\n{}", rows.collect::<String>()))
            .split(Hooks::default())
            .unwrap();
        let roles = |team: usize| {
            answer.split.teams[team]
                .players
                .iter()
                .map(|seat| seat.role.clone().unwrap())
                .collect::<Vec<_>>()
        };
        assert_eq!(roles(0), roles(1), "{positions}");
        assert!(
            roles(0).len() == 5 && roles(0).iter().all(|role| positions.contains(role.as_str()))
        );
    }
    assert_eq!(teams("name,skill,pos\nA,9,GK\nB,2,GK\nC,5,DF\nD,6,DF\nE,5,DF\nF,6,FW").len(), 2);
}

#[test]
fn a_column_that_could_change_the_teams_stops_them_until_it_is_explained() {
    let doubts = [
        ("name,rank\nAsh,1\nBo,2", "1 may be the best", r#"{"columns":{"ranking_from_1":"rank"}}"#),
        (
            "name,tier,mmr\nAsh,Gold 1,900\nBo,Iron 1,2000",
            "in `tier` or in `mmr`",
            r#"{"columns":{"tier":"tier"}}"#,
        ),
        (
            "name,Attack skill 1,Serve skill 1\nAsh,9,1\nBo,2,4",
            "the skill may be in",
            r#"{"columns":{"rating":"2"}}"#,
        ),
        (
            "name,mmr,wish\nAsh,1600,Bo\nBo,1500,",
            "together or apart",
            r#"{"ignore_columns":["wish"]}"#,
        ),
        (
            "name,tier,step\nAsh,Gold,1\nBo,Gold,4",
            "the tier's division",
            r#"{"columns":{"division":"step"}}"#,
        ),
        (
            "player 1,player 2,mmr\nAsh,Cy,1600\nBo,Di,1500",
            "more players",
            r#"{"ignore_columns":["player 2"]}"#,
        ),
    ];
    for (sheet, doubt, answer) in doubts {
        assert!(refusal(sheet).contains(doubt), "{}", refusal(sheet));
        assert_eq!(players(&roster_with(sheet, answer)).len(), 2);
        let players = roster_with(sheet, answer).rated_players().unwrap();
        assert!(players[0].rating > players[1].rating, "{sheet}");
    }
}

#[test]
fn a_heading_may_say_which_end_of_its_scale_is_the_best() {
    let headings = [
        ("Skill (1 = best)", ["Ana=5", "Bo=1"]),
        ("Rate yourself: skill (1-5; 1 is the highest)", ["Ana=5", "Bo=1"]),
        ("Skill (1 = lowest; 5 = highest)", ["Ana=1", "Bo=5"]),
        ("Skill (1-10; 10 = best)", ["Ana=1", "Bo=5"]),
    ];
    for (heading, expected) in headings {
        assert_eq!(
            players(&roster(&format!("Name,{heading}\nAna,1\nBo,5"))),
            expected,
            "{heading}"
        );
    }
}

#[test]
fn those_who_are_out_are_left_out_however_the_sheet_marks_them() {
    let marks = [
        ("Status", "IN", "OUT"),
        ("playing", "", "no"),
        ("Are you coming?", "Yes", "Not this week"),
    ];
    for (heading, yes, no) in marks {
        let read =
            roster(&format!("name,rating,{heading}\nAna,1500,{yes}\nBo,1400,{no}\nCy,1300,{yes}"));
        assert_eq!(players(&read), ["Ana=1500", "Cy=1300"], "{heading}");
    }
}

#[test]
fn skills_may_be_letter_grades_or_the_values_of_a_map() {
    let sheets = [
        "name,level\nAna,A\nBo,C+",
        "name,club,team,rating\nAna,x,Owls,1650\nBo,y,Elks,1400",
        r#"{"Ana": 1650, "Bo": 1400}"#,
        r#"{"Ana": {"mmr": 1650, "wins": 2}, "Bo": {"mmr": 1400, "wins": 1}}"#,
    ];
    for sheet in sheets {
        assert_eq!(players(&roster(sheet)), ["Ana=1650", "Bo=1400"], "{sheet}");
    }
    assert_eq!(players(&roster("name,your tier,what div\nAna,gold,1")), ["Ana=1640"]);
    assert_eq!(players(&roster("이름,실력\n민수,중상\n지우,하")), ["민수=1650", "지우=1200"]);
}

#[test]
fn a_stored_rating_that_is_far_from_the_typed_skill_is_pointed_out() {
    let (mut read, mut notes) = (roster("Ana Plat 3\nBo 1500"), Vec::new());
    read.use_ratings(read.names().into_iter().zip([1497.0, 1520.0]));
    read.request(&mut notes).unwrap();
    assert!(notes.iter().any(|note| note.ends_with("typed: Ana (1720 → 1497)")), "{notes:?}");
}
