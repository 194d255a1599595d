//! The routes under `/v1/split`.

use evenmatch_testkit::Node;
use serde_json::{Value, json};

use crate::{BINARY, items, split, teammates};

pub(crate) const CONFIG: &str = "[ladders.ranked]";
pub(crate) const FOUR: &str = "Ana 1600\nBo 1550\nCy 1450\nDi 1400";

pub(crate) fn teams(first: [&str; 2], second: [&str; 2]) -> Value {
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
    let key = &node.post("/v1/split/groups", json!({})).expect(201)["key"];
    for (route, schema) in
        [("", "Roster"), ("/roster", "Roster"), ("/assess", "Teams"), ("/results", "CustomResult")]
    {
        let path = format!("/v1/split{route}");
        let mut body =
            document["components"]["schemas"][format!("{schema}Request")]["examples"][0].clone();
        body["options"]["group"] = key.clone();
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
fn a_ladders_ratings_stand_in_for_typed_ones() {
    let node = Node::start(BINARY, CONFIG);
    let team = |rank, id| json!({ "rank": rank, "players": [{ "id": id }] });
    node.post("/v1/ladders/ranked/results", json!({ "teams": [team(1, "Di"), team(2, "Ana")] }))
        .expect(200);
    let answer = node
        .post("/v1/split", json!({ "roster": FOUR, "options": { "ladder": "ranked" } }))
        .expect(200);
    assert_eq!(teammates(&answer), [["Ana", "Di"], ["Bo", "Cy"]]);
    assert!(answer["notes"].to_string().contains("2 of 4 players have a rating"), "{answer}");

    let stored =
        format!("- --json --database {} --ladder", node.folder().join("evenmatch.db").display());
    assert_eq!(split(&format!("{stored} ranked"), FOUR).json()["gap"], answer["gap"]);
    assert_eq!(split(&format!("{stored} rnked"), FOUR).status, 1);
}

#[test]
fn no_answer_gives_advice_for_the_command_line() {
    let node = Node::start(BINARY, CONFIG);
    let korean_excel = "wMy4pyzGvL7uDQq5zrz2LLDxteUyDQpBbmEsRzENCg==";
    let utf_16_without_a_mark = "QQAgADEANQAwADAACgBCACAAMQA0ADAAMAA=";
    let files = [korean_excel, utf_16_without_a_mark].map(|file| json!({ "file": file }));
    let rosters =
        ["name,power\nAna,7\nBo,3", "mmr,roles\n1,mid\n2,top", "name;mmr\nAna;1.500\nBo;1,400"];
    for body in files.into_iter().chain(rosters.map(|roster| json!({ "roster": roster }))) {
        for path in ["/v1/split/roster", "/v1/split"] {
            let text = node.post(path, body.clone()).text;
            assert!(!text.contains("--"), "{text}");
        }
    }
}
