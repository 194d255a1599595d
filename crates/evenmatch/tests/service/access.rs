//! Keys, scopes, player tokens, and pages of other origins.

use std::process::Command;

use evenmatch_testkit::Client;
use serde_json::{Value, json};

use crate::story::{BINARY, CONFIG, KEY, Play, locked_node, open_node, path_of, problem};

const SCOPES: [&str; 3] = ["read-only", "backend", "admin"];

fn new_key(node: &Client, scope: &str) -> Value {
    node.post("/v1/keys", json!({ "name": "test", "scope": scope })).expect(201)
}

fn holder_of(node: &Client, key: &Value) -> Client {
    node.with_key(key["secret"].as_str().unwrap())
}

/// Each operation of the OpenAPI document, as its method, its path and its description.
fn operations(node: &Client) -> Vec<(String, String, Value)> {
    let document = node.get("/openapi.json").expect(200);
    let paths = document["paths"].as_object().unwrap().iter();
    let operations = paths.flat_map(|(path, methods)| {
        let methods = methods.as_object().unwrap().iter();
        methods.map(move |(method, operation)| {
            (method.to_uppercase(), path.clone(), operation.clone())
        })
    });
    operations.collect()
}

fn filled(path: &str, value_of: impl Fn(&str) -> String) -> String {
    let segments: Vec<&str> = path.split('/').collect();
    let fill =
        |pair: &[&str]| if pair[1].starts_with('{') { value_of(pair[0]) } else { pair[1].into() };
    segments.windows(2).map(|pair| format!("/{}", fill(pair))).collect()
}

#[test]
fn every_route_refuses_a_missing_key_and_one_of_too_small_a_scope() {
    let node = locked_node(CONFIG);
    let keys = SCOPES.map(|scope| holder_of(&node, &new_key(&node, scope)));
    let nobody = Client::new(node.url(), None);
    let mut public = Vec::new();
    for (method, path, operation) in operations(&node) {
        let status = |client: &Client| {
            client.send(&method, &filled(&path, |_| "1".into()), "").unwrap().status
        };
        let Some(needed) = SCOPES.iter().position(|scope| operation["x-scope"] == *scope) else {
            public.push(path);
            continue;
        };
        assert_eq!(
            [status(&nobody), status(&nobody.with_key("wrong"))],
            [401, 401],
            "{method} {path}"
        );
        for (scope, key) in keys.iter().enumerate() {
            assert_eq!(
                status(key) == 403,
                scope < needed,
                "{method} {path} with {}",
                SCOPES[scope]
            );
        }
        if operation["x-player-token"] == false {
            // A new token each time, since one of the routes ends them all.
            assert_eq!(status(&node.as_player("ana")), 403, "{method} {path}");
        }
        let questions = ["/split", "/split/roster", "/split/assess", "/leaderboard/friends"];
        let only_asks = method == "GET" || questions.iter().any(|end| path.ends_with(end));
        assert!(only_asks || needed > 0, "{method} {path}");
    }
    assert_eq!(
        public,
        [
            "/healthz",
            "/openapi.json",
            "/readyz",
            "/v1/login",
            "/v1/login/refresh",
            "/v1/split/groups/{key}"
        ]
    );
}

#[test]
fn no_route_lets_a_player_act_for_another_or_see_a_rating() {
    let node = locked_node(&format!("{CONFIG}\n[server]\nplayer_requests_per_second = 1000"));
    let played = node.duel("ana", "bo");
    node.report_win(&played, "ana").expect(200);
    let again = |player| json!({ "id": format!("t-{player}2"), "queue": "checked", "players": [{ "id": player, "avoid": ["zed"] }] });
    node.post("/v1/tickets", again("ana")).expect(201);
    node.post("/v1/tickets", again("bo")).expect(201);
    let proposed = node.match_of("ana2");
    let post = json!({ "activity": "raid", "size": 4, "leader": { "id": "ana" } });
    let group = node.post("/v1/groups", post.clone()).expect(201);
    let (ana, mallory) = (node.as_player("ana"), node.as_player("mallory"));
    let open = |kind: &str, query: &str, body| {
        let room = node.post(&format!("/v1/{kind}?as={query}"), body).expect(201);
        room["id"].as_str().unwrap().to_owned()
    };
    let party = open("parties", "ana", json!({}));
    let lobby = open("lobbies", "ana", json!({ "queue": "duel" }));
    let challenge = open("challenges", "cy", json!({ "queue": "duel", "player": "ana" }));
    let anas = |kind: &str| match kind {
        "parties" => party.clone(),
        "lobbies" => lobby.clone(),
        "challenges" => challenge.clone(),
        "tickets" => "t-ana2".into(),
        "matches" => proposed["id"].as_str().unwrap().into(),
        "groups" => group["id"].as_str().unwrap().into(),
        "ladders" => "duel".into(),
        "seasons" => "1".into(),
        _ => "ana".to_owned(),
    };

    let mut open_to_all = Vec::new();
    for (method, template, operation) in operations(&node) {
        if operation["x-player-token"] != true {
            continue;
        }
        let path =
            filled(&template, anas) + if template == "/v1/events" { "?player=ana" } else { "" };
        let body =
            match (method.as_str(), template.strip_prefix("/v1/groups/{id}/").unwrap_or(&template))
            {
                ("POST", "/v1/tickets") => again("ana"),
                ("POST", "/v1/groups") => post.clone(),
                (_, "apply") => json!({ "player": { "id": "ana" } }),
                (_, "invite" | "accept" | "refuse" | "remove" | "hand-over" | "leave") => {
                    json!({ "player": "ana" })
                }
                (_, "/v1/players/{id}/links") => json!({ "provider": "steam", "ticket": "00" }),
                (_, "ticket") => json!({ "queue": "crowd" }),
                _ => json!({}),
            };
        let is_for_a_room =
            ["parties", "lobbies", "challenges"].iter().any(|kind| template.contains(kind));
        let (path, body) = match template.rsplit('/').next().unwrap() {
            "host" => (path, json!({ "address": "192.0.2.1" })),
            _ if !is_for_a_room => (path, body),
            "parties" => (path + "?as=ana", body),
            "lobbies" => (path + "?as=ana", json!({ "queue": "duel" })),
            "challenges" => (path + "?as=ana", json!({ "queue": "duel", "player": "bo" })),
            "join" => (path + "?as=ana", json!({ "code": "ANY" })),
            "invite" | "remove" | "hand-over" => (path, json!({ "player": "ana" })),
            _ => (path, body),
        };
        let body = if method == "GET" { String::new() } else { body.to_string() };
        if mallory.send(&method, &path, &body).unwrap().status != 403 {
            open_to_all.push(format!("{method} {template}"));
        }
        if method == "GET" {
            let seen = ana.get(&path).text;
            for secret in ["\"rating\"", "deviation", "win_chance", "flag", "zed"] {
                assert!(!seen.contains(secret), "{path} shows {secret}: {seen}");
            }
        }
    }
    let shown_to_everyone = [
        "GET /v1/groups",
        "GET /v1/groups/{id}",
        "GET /v1/join-keys",
        "GET /v1/ladders",
        "GET /v1/ladders/{ladder}",
        "GET /v1/ladders/{ladder}/leaderboard",
        "POST /v1/ladders/{ladder}/leaderboard/friends",
        "GET /v1/ladders/{ladder}/seasons",
        "GET /v1/queues",
    ];
    assert_eq!(open_to_all, shown_to_everyone);
    assert_eq!(node.get(&path_of(&proposed)).expect(200), proposed);
}

#[test]
fn a_player_queues_and_accepts_for_themselves_but_states_no_rating() {
    let node = locked_node(CONFIG);
    let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
    for boast in [json!({ "rating": 1 }), json!({ "games": 0 }), json!({ "extra_window": 900 })] {
        let mut player = boast;
        player["id"] = "ana".into();
        let detail =
            problem(ana.post("/v1/tickets", json!({ "queue": "duel", "players": [player] })), 403);
        assert!(detail.contains("cannot state a rating"));
    }
    ana.join("checked", "ana").expect(201);
    bo.join("checked", "bo").expect(201);
    let accept = format!("{}/accept", path_of(&ana.match_of("ana")));
    problem(ana.post(&accept, json!({ "players": ["bo"] })), 403);
    ana.post(&accept, json!({})).expect(200);
    assert_eq!(bo.post(&accept, json!({})).expect(200)["status"], "ready");
}

#[test]
fn a_token_that_has_expired_or_been_altered_is_refused() {
    let node = locked_node(CONFIG);
    let token = |request| {
        node.post("/v1/tokens", request).expect(201)["token"].as_str().unwrap().to_owned()
    };
    let (anas, bos) = (token(json!({ "player": "ana" })), token(json!({ "player": "bo" })));
    let spliced = [bos.split_once('.').unwrap().0, anas.split_once('.').unwrap().1].join(".");
    assert!(problem(node.with_key(&spliced).get("/v1/players/bo"), 401).contains("not valid"));
    let expired = token(json!({ "player": "ana", "lifetime": "0s" }));
    assert!(problem(node.with_key(&expired).get("/v1/players/ana"), 401).contains("expired"));
    problem(node.post("/v1/tokens", json!({ "player": "ana", "lifetime": "2h" })), 422);
}

#[test]
fn a_rotated_key_works_through_its_grace_and_no_secret_is_logged_or_stored() {
    let variables = [("EVENMATCH_API_KEY", KEY), ("EVENMATCH_LOG", "debug")];
    let mut node = evenmatch_testkit::Node::start_with(BINARY, CONFIG, &variables);
    let rotate = |key: &Value, grace| {
        node.post(
            &format!("/v1/keys/{}/rotate", key["id"].as_str().unwrap()),
            json!({ "grace": grace }),
        )
        .expect(201)
    };
    let first = new_key(&node, "backend");
    let second = rotate(&first, "1h");
    let third = rotate(&second, "0s");
    let statuses =
        || [&first, &second, &third].map(|key| holder_of(&node, key).get("/v1/queues").status);
    assert_eq!(statuses(), [200, 401, 200]);
    node.delete(&format!("/v1/keys/{}", first["id"].as_str().unwrap())).expect(204);
    assert_eq!(statuses(), [401, 401, 200]);

    assert!(node.stop().success());
    let stored = std::fs::read(node.folder().join("evenmatch.db")).unwrap();
    let kept = node.log() + &String::from_utf8_lossy(&stored);
    assert!(kept.contains("/v1/keys/{id}/rotate"));
    for secret in [KEY, third["secret"].as_str().unwrap()] {
        assert!(!kept.contains(secret));
    }
}

#[test]
fn without_a_key_no_web_page_can_drive_it() {
    let node =
        open_node(&format!("{CONFIG}\n[server]\nallowed_origins = [\"https://play.example\"]"));
    for origin in
        ["https://elsewhere.example", "null", "http://127.0.0.1:1", "https://play.example"]
    {
        problem(node.with_header("origin", origin).join("duel", "ana"), 403);
        problem(node.with_header("origin", origin).with_key("anything").join("duel", "ana"), 403);
    }
    for host in ["rebound.example", "localhost.example", "127.0.0.1.example:7700"] {
        problem(node.with_header("host", host).get("/v1/queues"), 403);
    }
    node.with_header("origin", node.url()).join("duel", "ana").expect(201);

    let page = node.as_player("bo").with_header("origin", "https://play.example");
    let preflight = page.send("OPTIONS", "/v1/tickets", "").unwrap();
    assert_eq!(
        (preflight.status, preflight.header("access-control-allow-origin")),
        (200, "https://play.example")
    );
    assert!(preflight.header("access-control-allow-headers").contains("authorization"));
    let stranger = page.with_header("origin", "https://elsewhere.example");
    let preflight = stranger.send("OPTIONS", "/v1/tickets", "").unwrap();
    assert_eq!(preflight.header("access-control-allow-origin"), "");
    assert_eq!(
        page.join("duel", "bo").header("access-control-allow-origin"),
        "https://play.example"
    );
}

#[test]
fn without_a_key_it_refuses_to_listen_beyond_this_machine() {
    let folder = tempfile::tempdir().unwrap();
    let mut serve = Command::new(BINARY);
    serve
        .args(["serve", "--listen", "0.0.0.0:0"])
        .env("EVENMATCH_API_KEY", "")
        .current_dir(&folder);
    let output = serve.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("set EVENMATCH_API_KEY"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
