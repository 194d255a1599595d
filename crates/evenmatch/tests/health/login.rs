//! Who may open the console.

use evenmatch_testkit::{Client, Node, Reply};
use serde_json::json;

use crate::BINARY;

const KEY: &str = "the-admin-key-of-the-tests";
const PAGES: [&str; 16] = [
    "",
    "/health",
    "/alerts",
    "/matches",
    "/match?id=m1",
    "/leaderboard",
    "/player?id=ana",
    "/flags",
    "/board",
    "/players?search=a",
    "/queue?name=duel",
    "/config",
    "/config/edit",
    "/experiments",
    "/audit",
    "/nope",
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

/// The token in a form of this session.
fn form_token(session: &Client) -> String {
    let page = session.get("/console/queue/state?name=hidden").text;
    page.split("name=\"token\" value=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
}

#[test]
fn a_form_counts_only_from_an_admin_on_our_own_page() {
    let (node, visitor) = locked();
    let key_of = |scope| {
        let key = node.post("/v1/keys", json!({ "name": "mina", "scope": scope })).expect(201);
        session_of(&visitor, key["secret"].as_str().unwrap())
    };
    let (admin, reader, backend) = (key_of("admin"), key_of("read-only"), key_of("backend"));
    let (own, roots) = (form_token(&admin), form_token(&session_of(&visitor, KEY)));
    let pause = |client: &Client, token: &str, reason: &str| {
        let form = format!("token={token}&state=paused&reason={reason}");
        client.send("POST", "/console/queue/state?name=hidden", &form).unwrap().status
    };
    let elsewhere = admin.with_header("origin", "https://elsewhere.invalid");
    assert_eq!(pause(&visitor, &own, "x"), 401);
    for refused in [&reader, &backend, &elsewhere] {
        assert_eq!(pause(refused, &own, "x"), 403);
    }
    assert_eq!([pause(&admin, "", "x"), pause(&admin, &roots, "x")], [403, 403]);
    assert_eq!(pause(&admin, &own, "+"), 422);
    assert_eq!(node.get("/v1/queues").expect(200)["queues"][0]["state"], "open");
    assert_eq!(node.get("/v1/audit").expect(200)["entries"], json!([]));

    assert_eq!(pause(&admin, &own, "a+patch"), 303);
    assert_eq!(node.get("/v1/queues").expect(200)["queues"][0]["state"], "paused");
    let entry = &node.get("/v1/audit").expect(200)["entries"][0];
    assert!(entry["by"].as_str().unwrap().starts_with("mina ("), "{entry}");
    assert_eq!(
        (&entry["reason"], &entry["action"]["state"]),
        (&json!("a patch"), &json!("paused"))
    );
}
