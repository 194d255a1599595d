//! The routes under `/v1/split`.

use evenmatch_testkit::Node;
use serde_json::{Value, json};

use crate::{BINARY, items, split, teammates};

const CONFIG: &str = "[ladders.ranked]";
const FOUR: &str = "Ana 1600\nBo 1550\nCy 1450\nDi 1400";

fn teams(first: [&str; 2], second: [&str; 2]) -> Value {
    json!([first, second].map(|team| team.map(|name| json!({ "name": name }))))
}

#[test]
fn a_roster_comes_as_text_as_a_file_or_in_fields() {
    let node = Node::start(BINARY, CONFIG);
    let bodies = [
        json!({ "roster": "A 골드2\nB 1500" }),
        json!({ "file": "bmFtZSxyYXRpbmcKQSwxNjAwCkIsMTUwMAo=" }),
        json!({ "players": [{ "name": "A", "rating": "Gold II" }, { "name": "B", "rating": 1500 }] }),
    ];
    for body in bodies {
        assert_eq!(node.post("/v1/split", body).expect(200)["gap"], 100.0);
    }
    node.post("/v1/split", json!({})).expect(422);
    node.post("/v1/split", json!({ "roster": FOUR, "options": { "time": "1h" } })).expect(422);
    node.post("/v1/split", json!({ "roster": FOUR, "options": { "taems": 2 } })).expect(400);
}

#[test]
fn each_routes_example_works_but_not_with_a_count_out_of_range() {
    let node = Node::start(BINARY, CONFIG);
    let document = node.get("/openapi.json").expect(200);
    for (route, schema) in
        [("", "Roster"), ("/roster", "Roster"), ("/assess", "Teams"), ("/results", "CustomResult")]
    {
        let path = format!("/v1/split{route}");
        let mut body =
            document["components"]["schemas"][format!("{schema}Request")]["examples"][0].clone();
        node.post(&path, body.clone()).expect(200);
        body["options"]["teams"] = json!(1);
        assert_eq!(node.post(&path, body).expect(422)["field"], "options.teams");
    }
}

#[test]
fn teams_come_as_csv_on_request() {
    let node = Node::start(BINARY, CONFIG);
    let reply = node.post("/v1/split?format=csv", json!({ "roster": FOUR }));
    assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
    assert!(reply.text.contains(",Ana,,1600,1500,0.5\n"), "{}", reply.text);
}

#[test]
fn a_bad_line_is_named_and_the_others_are_kept() {
    let node = Node::start(BINARY, CONFIG);
    let body = json!({ "roster": format!("{FOUR}\nEd Gold 9") });
    let read = node.post("/v1/split/roster", body.clone()).expect(200);
    assert_eq!((items(&read["players"]).count(), &read["problems"][0]["line"]), (4, &json!(5)));
    let refused = node.post("/v1/split", body).expect(422);
    assert!(refused["detail"].as_str().unwrap().contains("line 5, `Ed Gold 9`"));
}

#[test]
fn teams_made_by_hand_are_weighed() {
    let node = Node::start(BINARY, CONFIG);
    let body = json!({ "roster": FOUR, "teams": teams(["Ana", "Bo"], ["Cy", "Di"]) });
    let answer = node.post("/v1/split/assess", body).expect(200);
    assert_eq!(
        (&answer["gap"], &answer["warnings"][0]["kind"]),
        (&json!(150.0), &json!("one_sided"))
    );
}

#[test]
fn a_groups_results_change_its_next_teams() {
    let node = Node::start(BINARY, CONFIG);
    let request = json!({ "roster": FOUR, "options": { "ladder": "friday" } });
    let first = node.post("/v1/split", request.clone()).expect(200);
    assert_eq!(teammates(&first), [["Ana", "Di"], ["Bo", "Cy"]]);

    let mut result = request.clone();
    (result["teams"], result["ranks"]) = (teams(["Ana", "Di"], ["Bo", "Cy"]), json!([1, 2]));
    for (id, is_repeat) in
        [("g1", false), ("g1", true), ("g2", false), ("g3", false), ("g4", false)]
    {
        result["id"] = json!(id);
        assert_eq!(
            node.post("/v1/split/results", result.clone()).expect(200)["repeated"],
            is_repeat
        );
    }
    let ana = node.get("/v1/ladders/friday/players/Ana").expect(200);
    assert!(ana["games"] == 4 && ana["rating"].as_f64().unwrap() > 1600.0, "{ana}");
    let next = node.post("/v1/split", request).expect(200);
    assert_eq!(teammates(&next), [["Ana", "Cy"], ["Bo", "Di"]]);

    let stored =
        format!("- --json --database {} --ladder", node.folder().join("evenmatch.db").display());
    assert_eq!(split(&format!("{stored} friday"), "Ana\nBo\nCy\nDi").json()["gap"], next["gap"]);
    assert_eq!(split(&format!("{stored} fryday"), FOUR).status, 1);
}

#[test]
fn a_result_that_does_not_fit_its_roster_leaves_no_trace() {
    let node = Node::start(BINARY, CONFIG);
    let wrong = [
        (FOUR, teams(["Ana", "Di"], ["Bo", "Zed"]), json!([1, 2])),
        (FOUR, teams(["Ana", "Di"], ["Bo", "Cy"]), json!([1])),
        ("Ana 9\nBo 7\nCy 5\nDi 3", teams(["Ana", "Di"], ["Bo", "Cy"]), json!([1, 2])),
    ];
    for (roster, teams, ranks) in wrong {
        let body = json!({ "roster": roster, "teams": teams, "ranks": ranks, "options": { "ladder": "friday" } });
        node.post("/v1/split/results", body).expect(422);
    }
    node.get("/v1/ladders/friday/leaderboard").expect(404);
}
