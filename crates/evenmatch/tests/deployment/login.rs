//! Logging in as a guest, through an issuer of JWTs and through Steam, all on the loopback address.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use evenmatch_testkit::{Client, Node, Reply};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as P256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};

use crate::endpoint::{Answer, Endpoint};
use crate::service::{join, match_of, start};

const KEY: &str = "the-admin-key-of-the-login-tests";
const GUESTS: &str = "[login.guest]\nenabled = true\n";
const ISSUER: &str = "https://issuer.test";

/// A node, and a device that has no key.
fn serve(tables: &str) -> (Node, Client) {
    let node =
        start(tables, &[("EVENMATCH_API_KEY", KEY), ("EVENMATCH_STEAM_KEY", "publisher-key")]);
    let device = Client::new(node.url(), None);
    (node, device)
}

fn as_guest(device: &Client, name: &str) -> Reply {
    device.post("/v1/login", json!({"provider": "guest", "secret": format!("{name:->20}")}))
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

#[track_caller]
fn assert_refused(reply: Reply, status: u16, cause: &str) {
    assert!(text(&reply.expect(status), "detail").contains(cause), "{}", reply.text);
}

struct SigningKey(&'static str, EcdsaKeyPair);

impl SigningKey {
    fn new(id: &'static str) -> Self {
        let pkcs8 = EcdsaKeyPair::generate_pkcs8(&P256, &SystemRandom::new()).unwrap();
        Self(id, EcdsaKeyPair::from_pkcs8(&P256, pkcs8.as_ref(), &SystemRandom::new()).unwrap())
    }

    fn public(&self) -> Value {
        let (x, y) = self.1.public_key().as_ref()[1..].split_at(32);
        json!({"kty": "EC", "crv": "P-256", "kid": self.0, "x": BASE64.encode(x), "y": BASE64.encode(y)})
    }

    fn sign(&self, changes: Value) -> String {
        let message = unsigned(json!({"alg": "ES256", "kid": self.0}), changes);
        let signature = self.1.sign(&SystemRandom::new(), message.as_bytes()).unwrap();
        format!("{message}.{}", BASE64.encode(signature))
    }
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

/// A good token's header and claims, with these changes. A null takes a claim out.
fn unsigned(header: Value, changes: Value) -> String {
    let mut claims = json!({"iss": ISSUER, "aud": "game", "sub": "ana", "exp": now() + 3600});
    let fields = claims.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    [header, claims].map(|part| BASE64.encode(part.to_string())).join(".")
}

fn publish(issuer: &Endpoint, keys: &[Value]) {
    let discovery = json!({"jwks_uri": format!("{}/keys", issuer.url)}).to_string();
    let keys = json!({"keys": keys}).to_string();
    issuer.switch_to(move |request| {
        let is_discovery = request.line.starts_with("GET /.well-known/openid-configuration ");
        Answer::Body(200, if is_discovery { discovery.clone() } else { keys.clone() })
    });
}

/// An issuer with these keys, and the config's table for it.
fn issuer(name: &str, keys: &[Value]) -> (Endpoint, String) {
    let endpoint = Endpoint::start(|_| Answer::Status(500));
    publish(&endpoint, keys);
    let keys = format!("jwks_url = '{}/keys'", endpoint.url);
    (endpoint, format!("[login.issuers.{name}]\nissuer = '{ISSUER}'\naudience = 'game'\n{keys}\n"))
}

fn with_token(device: &Client, provider: &str, token: &str) -> Reply {
    device.post("/v1/login", json!({"provider": provider, "token": token}))
}

#[test]
fn no_login_is_on_by_default() {
    assert_refused(as_guest(&serve("").1, "ana"), 422, "not turned on");
}

#[test]
fn a_guest_is_the_same_player_at_every_login_and_after_a_restart() {
    let (mut node, device) = serve(GUESTS);
    let [ana, bo] = ["ana", "bo"].map(|name| as_guest(&device, name).expect(200));
    assert_ne!(ana["player"], bo["player"]);
    let ticket = |player: &Value| json!({"queue": "duel", "players": [{"id": player["player"]}]});
    device.with_key(text(&ana, "token")).post("/v1/tickets", ticket(&bo)).expect(403);
    device.with_key(text(&ana, "token")).post("/v1/tickets", ticket(&ana)).expect(201);
    let short = json!({"provider": "guest", "secret": "1234"});
    assert_refused(device.post("/v1/login", short), 422, "at least 16");
    assert!(!node.log().contains("---ana"));

    node.stop();
    node.resume();
    assert_eq!(
        as_guest(&Client::new(node.url(), None), "ana").expect(200)["player"],
        ana["player"]
    );
}

#[test]
fn a_refresh_token_only_refreshes_and_ends_with_a_revocation() {
    let (node, device) = serve(GUESTS);
    let login = as_guest(&device, "ana").expect(200);
    let refresh = |token: &str| device.post("/v1/login/refresh", json!({"refresh_token": token}));
    let renewed = refresh(text(&login, "refresh_token")).expect(200);
    assert_eq!(renewed["refresh_expires_at"], login["refresh_expires_at"]);
    device.with_key(text(&renewed, "token")).get("/v1/queues").expect(200);

    refresh(text(&login, "token")).expect(401);
    refresh(&text(&login, "token").replacen("emp_", "emr_", 1)).expect(401);
    device.with_key(text(&login, "refresh_token")).get("/v1/queues").expect(401);
    node.delete(&format!("/v1/players/{}/tokens", text(&login, "player"))).expect(204);
    assert_refused(refresh(text(&renewed, "refresh_token")), 401, "revoked");
}

#[test]
fn only_a_good_token_of_the_issuer_logs_in() {
    let (key, forged) = (SigningKey::new("one"), SigningKey::new("one"));
    let rsa: Value = serde_json::from_str(include_str!("rs256.json")).unwrap();
    let shared = json!({"kty": "oct", "kid": "shared", "k": "c2VjcmV0"});
    let keys = [json!({"kty": "unheard of"}), key.public(), rsa["key"].clone(), shared];
    let (_issuer, table) = issuer("studio", &keys);
    let (_node, device) = serve(&table);
    let log_in = |token: &str| with_token(&device, "studio", token);
    assert_eq!(log_in(&key.sign(json!({}))).expect(200)["player"], "studio:ana");
    assert_eq!(log_in(text(&rsa, "token")).expect(200)["player"], "studio:rsa-user");
    let long = log_in(&key.sign(json!({"sub": "a".repeat(255)}))).expect(200);
    assert!(text(&long, "player").starts_with("studio:#"));

    for (token, cause) in [
        (key.sign(json!({"exp": now() - 30})), "has expired"),
        (key.sign(json!({"nbf": now() + 600})), "not valid yet"),
        (key.sign(json!({"iss": "https://other.test"})), "another issuer"),
        (key.sign(json!({"aud": "other"})), "another audience"),
        (key.sign(json!({"aud": null})), "has no `aud`"),
        (key.sign(json!({"exp": null})), "has no `exp`"),
        (key.sign(json!({"sub": ""})), "has no `sub`"),
        (forged.sign(json!({})), "not signed by any"),
        (unsigned(json!({"alg": "ES256", "kid": "one"}), json!({})) + ".", "not signed by any"),
        (unsigned(json!({"alg": "none"}), json!({})) + ".", "not a signed JWT"),
        (unsigned(json!({"alg": "HS256", "kid": "shared"}), json!({})) + ".AAAA", "HS256"),
        ("nonsense".into(), "not a signed JWT"),
    ] {
        assert_refused(log_in(&token), 401, cause);
    }
}

#[test]
fn keys_are_discovered_and_followed_through_a_rotation_and_an_outage() {
    let (old, new) = (SigningKey::new("old"), SigningKey::new("new"));
    let (issuer, _) = issuer("studio", &[old.public()]);
    let table = format!("[login.issuers.studio]\nissuer = '{}'\naudience = 'game'\n", issuer.url);
    let (_node, device) = serve(&format!("{table}claims = {{ env = 'live' }}"));
    let log_in = |key: &SigningKey, env| {
        with_token(&device, "studio", &key.sign(json!({"iss": issuer.url, "env": env})))
    };
    log_in(&old, "live").expect(200);
    assert_refused(log_in(&old, "staging"), 401, "`env`");
    assert_eq!(issuer.requests().len(), 2);

    publish(&issuer, &[new.public()]);
    log_in(&new, "live").expect(200);
    log_in(&old, "live").expect(401);
    issuer.switch_to(|_| Answer::Status(500));
    log_in(&SigningKey::new("newer"), "live").expect(503);
    log_in(&new, "live").expect(200);
}

#[test]
fn a_guest_who_links_an_identity_keeps_their_rank_and_hides_no_other_player() {
    let key = SigningKey::new("one");
    let ((_first, studio), (_second, other)) =
        (issuer("studio", &[key.public()]), issuer("other", &[key.public()]));
    let (node, device) = serve(&format!("{GUESTS}{studio}{other}"));
    let guest = as_guest(&device, "ana").expect(200);
    let player = text(&guest, "player");
    [player, "studio:bo"].iter().for_each(|player| join(&node, player));
    let result = format!("/v1/matches/{}/result", text(&match_of(&node, player), "id"));
    node.post(&result, json!({"ranks": [1, 2]})).expect(200);
    let link = |subject| {
        let body = json!({"provider": "studio", "token": key.sign(json!({"sub": subject}))});
        device.with_key(text(&guest, "token")).post(&format!("/v1/players/{player}/links"), body)
    };
    assert_refused(link("bo"), 409, "a player of its own");
    assert_eq!(link("ana").expect(200)["identities"], json!(["studio:ana"]));

    let who = |provider| with_token(&device, provider, &key.sign(json!({}))).expect(200);
    assert_eq!([&who("studio")["player"], &who("other")["player"]], [player, "other:ana"]);
    let linked = device.with_key(text(&who("studio"), "token"));
    assert_eq!(linked.get(&format!("/v1/ladders/duel/players/{player}")).expect(200)["games"], 1);

    let export = node.get(&format!("/v1/players/{player}/export")).expect(200);
    assert_eq!(export["linked_identities"], json!(["studio:ana"]));
    node.delete(&format!("/v1/players/{player}")).expect(204);
    assert_eq!(who("studio")["player"], "studio:ana");
}

#[test]
fn steam_is_asked_about_each_ticket_and_its_key_is_never_logged() {
    let steam = Endpoint::start(|request| {
        let user = |is_banned| json!({"params": {"result": "OK", "steamid": "76561197960265729", "publisherbanned": is_banned}});
        let response = match request.line.split("ticket=").nth(1).map(|rest| &rest[..2]) {
            Some("aa") => user(false),
            Some("bb") => user(true),
            Some("cc") => json!({"error": {"errorcode": 101, "errordesc": "Invalid ticket"}}),
            _ => return Answer::Status(403),
        };
        Answer::Body(200, json!({"response": response}).to_string())
    });
    let (node, device) = serve(&format!("[login.steam]\napp_id = 480\nurl = '{}'", steam.url));
    let log_in = |ticket| device.post("/v1/login", json!({"provider": "steam", "ticket": ticket}));
    assert_eq!(log_in("aa").expect(200)["player"], "steam:76561197960265729");
    let query = "key=publisher-key&appid=480&ticket=aa&identity=evenmatch";
    let asked = format!("GET /ISteamUserAuth/AuthenticateUserTicket/v1/?{query} HTTP/1.1");
    assert_eq!(steam.requests()[0].line, asked);
    assert_refused(log_in("bb"), 403, "banned");
    assert_refused(log_in("cc"), 401, "Invalid ticket");
    assert_refused(log_in("dd"), 503, "try again");
    assert_refused(log_in("aa&appid=1"), 422, "hexadecimal");
    assert!(!node.log().contains("publisher-key"));
}

#[test]
fn new_guests_are_limited_by_address_and_only_a_listed_proxy_can_name_another() {
    for (proxies, from_elsewhere) in [("[]", 429), ("['127.0.0.0/8', '10.0.0.1']", 200)] {
        let limits = format!("[login]\nnew_guests_per_hour = 2\ntrusted_proxies = {proxies}\n");
        let (node, device) = serve(&(limits + GUESTS));
        let from = |hops| device.with_header("x-forwarded-for", hops);
        let ana = as_guest(&from("192.0.2.1"), "ana").expect(200);
        join(&node, text(&ana, "player"));
        as_guest(&from("192.0.2.1, 10.0.0.1"), "bo").expect(200);
        assert_ne!(as_guest(&from("192.0.2.9, 192.0.2.1"), "cy").header("retry-after"), "");
        as_guest(&from("192.0.2.1"), "ana").expect(200);
        as_guest(&from("192.0.2.2"), "di").expect(from_elsewhere);
    }
}

#[test]
fn failed_logins_count_against_their_address() {
    let (_node, device) = serve(&format!("[login]\nattempts_per_minute = 1\n{GUESTS}"));
    device.post("/v1/login/refresh", json!({"refresh_token": "wrong"})).expect(401);
    assert_refused(as_guest(&device, "ana"), 429, "too many logins");
}

#[test]
fn a_page_of_an_allowed_origin_logs_in_and_opens_an_event_source() {
    let (node, device) =
        serve(&format!("[server]\nallowed_origins = ['https://game.test']\n{GUESTS}"));
    as_guest(&device.with_header("origin", "https://other.test"), "ana").expect(403);
    let page = device.with_header("origin", "https://game.test");
    let reply = as_guest(&page, "ana");
    assert_eq!(reply.header("access-control-allow-origin"), "https://game.test");
    let login = reply.expect(200);

    let mut events =
        page.stream(&format!("/v1/events?access_token={}", text(&login, "token"))).unwrap();
    join(&node, text(&login, "player"));
    assert_eq!(events.next().unwrap()["type"], "ticket.queued");
    page.get(&format!("/v1/events?access_token={KEY}")).expect(401);
}
