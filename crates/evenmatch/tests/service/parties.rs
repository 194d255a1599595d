//! Parties, challenges, results from players and join tokens, on both databases.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use evenmatch_testkit::{Client, Node, eventually, postgres_url, with_enough_time};
use serde_json::{Value, json};

use crate::story::{BINARY, KEY, Play, locked_node, path_of, problem};

const CONFIG: &str = r#"
[queues.duel]
tick = "50ms"
policy = "eager"
results_from = "players"

[queues.duo]
tick = "50ms"
policy = "eager"
team_size = 2
hosted_by = "player"

[server]
player_requests_per_second = 1000
"#;

fn on_both(story: impl Fn(&Node)) {
    story(&locked_node(CONFIG));
    if let Some(database) = postgres_url() {
        let variables = [("EVENMATCH_API_KEY", KEY), ("EVENMATCH_DATABASE", database.as_str())];
        story(&Node::start_with(BINARY, CONFIG, &variables));
    }
}

fn path(kind: &str, room: &Value) -> String {
    format!("/v1/{kind}/{}", room["id"].as_str().unwrap())
}

fn match_path(holder: &Value) -> String {
    format!("/v1/matches/{}", holder["match_id"].as_str().unwrap())
}

fn changes(player: &Client, types: &str) -> Vec<Value> {
    let page = player.get(&format!("/v1/events?types={types}")).expect(200);
    page["events"].as_array().unwrap().iter().map(|event| event["change"].clone()).collect()
}

#[test]
fn a_party_plays_twice_and_its_server_learns_what_it_needs() {
    on_both(|node| {
        let [ana, bo, cy] = ["ana", "bo", "cy"].map(|player| node.as_player(player));
        let party = ana.post("/v1/parties", json!({})).expect(201);
        let (at, typed) = (path("parties", &party), party["code"].as_str().unwrap().to_lowercase());
        let wishes = json!({ "platform": "pc", "character": "ryu", "attributes": { "skin": "red" }, "avoid": ["zed"] });
        bo.post("/v1/parties/join", json!({ "code": format!(" {typed} "), "wishes": wishes }))
            .expect(200);
        problem(cy.get(&at), 403);
        problem(cy.post("/v1/parties/join", json!({ "code": "WRONG" })), 404);
        problem(cy.post("/v1/lobbies/join", json!({ "code": typed })), 404);
        assert!(!ana.get(&at).text.contains("zed"));

        let ticket = ana.post(&format!("{at}/ticket"), json!({ "queue": "duo" })).expect(201);
        ["cy", "di"].iter().for_each(|player| drop(node.join("duo", player).expect(201)));
        let game = node.match_of("cy");
        let seats = game["teams"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|team| team["players"].as_array().unwrap());
        let seat = seats.clone().find(|seat| seat["id"] == "bo").unwrap();
        assert_eq!(
            [&seat["platform"], &seat["character"], &seat["attributes"]],
            [&wishes["platform"], &wishes["character"], &wishes["attributes"]]
        );

        let (game_at, host) =
            (path_of(&game), node.as_player(game["host"]["player"].as_str().unwrap()));
        host.put(&format!("{game_at}/host"), json!({ "address": "192.0.2.1:7777" })).expect(200);
        assert_eq!(bo.get(&game_at).expect(200)["host"]["address"], "192.0.2.1:7777");

        let tokens = bo.get(&format!("{game_at}/join-tokens")).expect(200)["tokens"].clone();
        assert_eq!(tokens.as_array().unwrap().len(), 1);
        let (signed, _) = tokens[0]["token"].as_str().unwrap().rsplit_once('.').unwrap();
        assert!(node.vouches_for(tokens[0]["token"].as_str().unwrap()));
        let claims = BASE64.decode(signed.split_once('.').unwrap().1).unwrap();
        let claims: Value = serde_json::from_slice(&claims).unwrap();
        assert_eq!([&claims["sub"], &claims["aud"]], [&seat["id"], &game["id"]]);

        problem(ana.post(&format!("{game_at}/result"), json!({ "ranks": [1, 2] })), 403);
        node.post(&format!("{game_at}/result"), json!({ "ranks": [1, 2] })).expect(200);
        let again = ana.post(&format!("{at}/ticket"), json!({ "queue": "duo" })).expect(201);
        assert_ne!(again["id"], ticket["id"]);
        bo.post(&format!("{at}/leave"), json!({})).expect(200);
        assert_eq!(ana.get(&path("tickets", &again)).expect(200)["reason_code"], "party_changed");
        assert_eq!(changes(&bo, "party.*"), ["joined", "queued", "queued", "left"]);
    });
}

#[test]
fn players_report_take_a_rematch_and_are_flagged_for_disputes() {
    on_both(|node| {
        let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
        let game = node.duel("ana", "bo");
        let result = |game: &str, player: &Client, ranks: [u32; 2]| {
            player.post(&format!("{game}/result"), json!({ "ranks": ranks }))
        };
        let is_first = node.get(&game).expect(200)["teams"][0]["players"][0]["id"] == "ana";
        let ana_won = if is_first { [1, 2] } else { [2, 1] };
        assert_eq!(result(&game, &ana, ana_won).expect(200)["status"], "pending");
        let agreed = result(&game, &bo, ana_won);
        assert_eq!(agreed.expect(200)["changes"][0]["id"], "bo");
        assert!(
            !agreed.text.contains("\"rating\"") && !agreed.text.contains("ana"),
            "{}",
            agreed.text
        );
        assert_eq!(result(&game, &ana, ana_won).expect(200)["changes"][0]["id"], "ana");

        ana.post(&format!("{game}/rematch"), json!({ "best_of": 3 })).expect(201);
        assert_eq!(
            bo.get("/v1/players/bo/rooms").expect(200)["invitations"][0]["kind"],
            "challenge"
        );
        bo.post(&format!("{game}/rematch"), json!({})).expect(200);
        for _ in 0..2 {
            let next = path_of(&bo.get("/v1/players/bo").expect(200)["match"]);
            assert_eq!(result(&next, &bo, ana_won).expect(200)["changes"], json!([]));
        }
        assert!(bo.get("/v1/players/bo").expect(200)["match"].is_null());
        assert_eq!(node.get("/v1/ladders/duel/players/ana").expect(200)["games"], 1);

        for _ in 0..4 {
            let teams = json!([{ "players": [{ "id": "ana" }] }, { "players": [{ "id": "bo" }] }]);
            let made =
                node.post("/v1/matches", json!({ "queue": "duel", "teams": teams, "rated": true }));
            let game = path_of(&made.expect(201));
            result(&game, &ana, [1, 2]).expect(200);
            assert_eq!(result(&game, &bo, [2, 1]).expect(200)["status"], "disputed");
            assert_eq!(path_of(&node.get("/v1/disputes").expect(200)["matches"][0]), game);
            result(&game, node, [1, 2]).expect(200);
        }
        let flags = node.get("/v1/ladders/duel/flags").expect(200)["flags"].clone();
        let flags = flags.as_array().unwrap().iter().filter(|flag| flag["kind"] == "disputing");
        assert_eq!(flags.map(|flag| &flag["player"]).collect::<Vec<_>>(), ["bo"]);
    });
}

#[test]
fn export_and_erasure_cover_rooms_reports_and_a_hosts_address() {
    on_both(|node| {
        let (gone, bo, cy) = (node.as_player("gone-1"), node.as_player("bo"), node.as_player("cy"));
        let wishes = json!({ "attributes": { "motto": "my-own-words" } });
        for queue in ["duel", "duo"] {
            let offer = json!({ "queue": queue, "player": "bo", "wishes": wishes });
            let challenge = path("challenges", &gone.post("/v1/challenges", offer).expect(201));
            let game = match_path(&bo.post(&format!("{challenge}/accept"), json!({})).expect(200));
            if queue == "duo" {
                gone.put(&format!("{game}/host"), json!({ "address": "192.0.2.77" })).expect(200);
            } else {
                gone.post(&format!("{game}/result"), json!({ "ranks": [1, 2] })).expect(200);
            }
            node.post(&format!("{game}/result"), json!({ "ranks": [1, 2] })).expect(200);
        }
        let party = gone.post("/v1/parties", json!({ "wishes": wishes })).expect(201);
        bo.post("/v1/parties/join", json!({ "code": party["code"] })).expect(200);
        let taunt = json!({ "taunt": ["better than gone-1"] });
        let strangers =
            node.post("/v1/parties?as=di", json!({ "wishes": { "attributes": taunt } }));
        let strangers = path("parties", &strangers.expect(201));
        let lobby =
            json!({ "queue": "duo", "attributes": taunt, "wishes": { "avoid": ["gone-1"] } });
        let lobby = path("lobbies", &cy.post("/v1/lobbies", lobby).expect(201));
        cy.post(&format!("{lobby}/invite"), json!({ "player": "gone-1" })).expect(200);

        let export = node.get("/v1/players/gone-1/export").expect(200);
        assert_eq!(export["rooms"].as_array().unwrap().len(), 4, "{export}");
        assert!(export["rooms"].to_string().contains("my-own-words"));
        node.delete("/v1/players/gone-1").expect(204);
        assert_eq!(bo.get(&path("parties", &party)).expect(200)["leader"], "bo");
        let stated = node.get(&strangers).expect(200)["members"][0]["wishes"].take();
        assert_eq!(stated["attributes"]["taunt"][0], "better than erased-1");
        for at in ["/v1/events", "/v1/matches", &lobby, &path("parties", &party)] {
            let kept = node.get(at).expect(200).to_string();
            for trace in ["gone-1", "my-own-words", "192.0.2.77"] {
                assert!(!kept.contains(trace), "{at} has {trace}: {kept}");
            }
        }
    });
}

#[test]
fn a_lobby_is_joined_by_code_and_a_silent_member_drops_out() {
    // If the test stalls for the whole timeout, Ana is silent too, and rightly drops out.
    let told = with_enough_time("Ana to keep her place", |seconds| {
        let node = locked_node(CONFIG);
        let (ana, bo) = (node.as_player("ana"), node.as_player("bo"));
        let lobby = ana.post("/v1/lobbies", json!({ "queue": "duo" })).expect(201);
        let at = path("lobbies", &lobby);
        assert!(
            problem(node.post("/v1/lobbies/join", json!({ "code": lobby["code"] })), 422)
                .contains("?as=")
        );
        node.post("/v1/lobbies/join?as=bo", json!({ "code": lobby["code"] })).expect(200);
        ana.post(&format!("{at}/balance"), json!({})).expect(200);
        let source = format!("{CONFIG}member_timeout = '{seconds}s'");
        node.put("/v1/config", json!({ "source": source })).expect(200);
        // Following her events keeps Ana's place.
        eventually("the silent member drops out", || {
            changes(&ana, "lobby.changed").contains(&json!("dropped")).then_some(())
        });
        let told = changes(&bo, "lobby.changed");
        (ana.get(&at).json()["members"][0]["id"] == "ana").then_some(told)
    });
    assert_eq!(told, ["joined", "balanced", "dropped"]);
}

#[test]
fn a_token_names_its_character_on_a_ticket_and_in_a_challenge() {
    let node = locked_node(CONFIG);
    let [ana, bo, cy] = ["ana", "bo", "cy"].map(|player| node.as_player(player));
    let ticket = json!({ "queue": "duo", "players": [{ "id": "cy", "character": "ken" }] });
    let ticket = path("tickets", &cy.post("/v1/tickets", ticket).expect(201));
    assert_eq!(node.get(&ticket).expect(200)["players"][0]["character"], "ken");

    let offer = json!({ "queue": "duel", "player": "bo", "wishes": { "character": "ryu" } });
    let challenge = path("challenges", &ana.post("/v1/challenges", offer).expect(201));
    let game = match_path(&bo.post(&format!("{challenge}/accept"), json!({})).expect(200));
    assert_eq!(node.get(&game).expect(200)["teams"][0]["players"][0]["character"], "ryu");
}

#[test]
fn a_game_server_passes_its_own_data_to_the_players() {
    let node = locked_node(&format!("{CONFIG}\n[allocator]\nkind = \"poll\""));
    let teams = json!([{ "players": [{ "id": "ana" }] }, { "players": [{ "id": "bo" }] }]);
    let game = node.post("/v1/matches", json!({ "queue": "duel", "teams": teams })).expect(201);
    let claim = |data| node.post("/v1/claims", json!({ "address": "192.0.2.1:1", "data": data }));
    problem(claim(json!({ "essay": "x".repeat(5000) })), 422);
    claim(json!({ "voice": 7778 })).expect(200);
    assert_eq!(
        node.as_player("bo").get(&path_of(&game)).expect(200)["server"]["data"]["voice"],
        7778
    );
}
