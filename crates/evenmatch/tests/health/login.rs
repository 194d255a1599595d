//! Who may open the console.

use evenmatch_testkit::{Client, Node, Reply};
use serde_json::json;

use crate::BINARY;

const KEY: &str = "the-admin-key-of-the-tests";
const PAGES: [&str; 9] = [
    "",
    "/health",
    "/alerts",
    "/matches",
    "/match?id=m1",
    "/leaderboard",
    "/player?id=ana",
    "/flags",
    "/board",
];

fn locked() -> (Node, Client) {
    let node = Node::start_with(BINARY, "[queues.hidden]", &[("EVENMATCH_API_KEY", KEY)]);
    let visitor = Client::new(node.url(), None);
    (node, visitor)
}

fn log_in(visitor: &Client, form: &str) -> Reply {
    visitor.send("POST", "/console/login", form).unwrap()
}

fn session_of(visitor: &Client, key: &str) -> Client {
    let reply = log_in(visitor, &format!("key={key}"));
    assert_eq!(reply.status, 303);
    let cookie = reply.header("set-cookie");
    assert!(cookie.contains("HttpOnly") && !cookie.contains(key), "{cookie}");
    visitor.with_header("cookie", cookie.split(';').next().unwrap())
}

#[test]
fn every_page_asks_for_a_key_and_tells_nothing() {
    let (_node, visitor) = locked();
    let made_up = visitor.with_header("cookie", "evenmatch_session=99999999999999.AAAA");
    for page in PAGES {
        for reply in [&visitor, &made_up].map(|who| who.get(&format!("/console{page}"))) {
            assert_eq!(reply.status, 401, "{page}");
            assert!(reply.text.contains("type=\"password\"") && !reply.text.contains(">hidden<"));
        }
    }
}

#[test]
fn a_session_opens_the_pages_but_not_the_api_and_dies_with_its_key() {
    let (node, visitor) = locked();
    let key = node.post("/v1/keys", json!({ "name": "viewer", "scope": "read-only" })).expect(201);
    let session = session_of(&visitor, key["secret"].as_str().unwrap());
    assert!(session.get("/console").text.contains(">hidden<"));
    assert_eq!(session.get("/v1/queues").status, 401);
    node.delete(&format!("/v1/keys/{}", key["id"].as_str().unwrap()));
    assert_eq!(session.get("/console").status, 401);
}

#[test]
fn a_wrong_key_or_a_player_token_opens_nothing() {
    let (node, visitor) = locked();
    let token = node.post("/v1/tokens", json!({ "player": "ana" })).expect(201);
    let token = token["token"].as_str().unwrap();
    for key in ["", "wrong", token] {
        let reply = log_in(&visitor, &format!("key={key}"));
        assert_eq!((reply.status, reply.header("set-cookie")), (401, ""));
    }
    assert_eq!(visitor.with_key(token).get("/console").status, 401);
}

#[test]
fn a_login_leads_only_to_the_console() {
    let (_node, visitor) = locked();
    let leads_to =
        |next| log_in(&visitor, &format!("key={KEY}&next={next}")).header("location").to_owned();
    assert_eq!(leads_to("/console/flags"), "/console/flags");
    for elsewhere in ["//elsewhere.invalid", "/v1/keys", "/console%0d%0aX:1"] {
        assert_eq!(leads_to(elsewhere), "/console");
    }
}
