//! A ticket that is malformed, or can never match, is refused at once with the reason.

use evenmatch_matcher::QueueConfig;
use serde_json::{Value, json};

use crate::story::{Story, rules, ticket};

#[track_caller]
fn refuses(config: &str, players: impl Into<Value>, reason: &str) {
    let mut queue = Story::new(config);
    let fault = queue.try_join(players).unwrap_err().to_string();
    assert!(fault.contains(reason), "{fault}");
    assert!(queue.queue.is_empty());
}

#[test]
fn a_ticket_that_can_never_match() {
    let lanes = "team_size = 2\nroles = { mid = 1, top = 1 }";
    refuses("", "A:1 B:1", "a party of 2 is too large for a team of 1");
    refuses("team_size = 3\nparty_sizes = [1, 3]", "A:1 B:1", "takes no party of 2");
    refuses("team_size = 4\nparty_sizes = [2, 3]", "A:1 B:1 C:1", "complete this party's team");
    refuses("team_size = 2\nmax_party_gap = 300", "A:1000 B:1301", "more than 300 apart");
    refuses(lanes, "A:1:mid B:1:mid", "no team has a seat for each player");
    refuses(&format!("{lanes}\nlimits.off_role = 0"), "A:1:mid B:1:mid/top", "off their first");
    refuses("limits.latency = 80", json!({"id": "A", "latency": {"eu": 81}}), "limit of 80 ms");
    let apart = json!([{"id": "A", "region": "eu"}, {"id": "B", "region": "us"}]);
    refuses("team_size = 2", apart, "no region in common");
    let levels = "attributes = [{ name = 'level', rule = 'range', min = 30 }]";
    refuses(levels, json!({"id": "A", "attributes": {"level": 29}}), "the rule on `level`");
}

#[test]
fn a_malformed_ticket() {
    refuses("team_size = 2", "A:1 A:1", "`A` is on the ticket twice");
    refuses("roles.mid = 1", "A:1:mdi", "players.0.roles: this queue has no role `mdi`");
    refuses("", "A:1e10", "players.0.rating: must be a finite number");
    refuses("", json!({"id": "A", "latency": {"eu": -1}}), "players.0.latency.eu");
    refuses("", json!({"id": "A", "crossplay": false}), "players.0.platform");
    refuses("require_latency = true", "A:1", "needs each player's latencies");
    refuses("attributes = [{ name = 'mode' }]", "A:1", "needs the attribute `mode`");
    let mut not_a_number = ticket("A:1");
    not_a_number.players[0].rating = Some(f64::NAN);
    assert!(rules("").check(&not_a_number).is_err());
}

#[test]
fn every_list_in_a_ticket_has_a_bound() {
    let words = |count: usize| (0..count).map(|number| format!("w{number}"));
    let named = |count| Value::from_iter(words(count).map(|word| (word, 1)));
    type ListOf<'a> = &'a dyn Fn(usize) -> Value;
    let lists: [(&str, usize, ListOf); 8] = [
        ("roles", 16, &|count| vec!["any"; count].into()),
        ("latency", 64, &named),
        ("role_ratings", 64, &named),
        ("role_games", 64, &named),
        ("attributes", 64, &named),
        ("attributes", 100, &|count| json!({"maps": Value::from_iter(words(count))})),
        ("avoid", 100, &|count| words(count).collect()),
        ("avoid_as_teammate", 100, &|count| words(count).collect()),
    ];
    for (key, most, list) in lists {
        Story::new("").join(json!({"id": "A", key: list(most)}));
        refuses("", json!({"id": "A", key: list(most + 1)}), &most.to_string());
    }
    let mut shared = ticket("A:1");
    shared.attributes = serde_json::from_value(named(65)).unwrap();
    assert!(rules("").check(&shared).is_err());
}

#[test]
fn a_player_waits_once_and_a_queue_fills_up() {
    let mut queue = Story::new("team_size = 2\nmax_tickets = 2");
    let twice = queue.join("A:1").try_join("B:1 A:1").unwrap_err();
    assert_eq!(twice.message, "player `A` is already waiting, on ticket `A`");
    assert!(queue.join("B:1").try_join("C:1").unwrap_err().message.contains("full"));
}

#[test]
fn an_impossible_queue_is_refused_at_its_key() {
    let configs = [
        ("teams = 0", "teams"),
        ("teams = 67\nteam_size = 3", "teams"),
        ("team_size = 3\nroles = { tank = 1 }", "roles"),
        ("team_size = 5\nparty_sizes = [2]", "party_sizes"),
        ("min_teams = 3", "min_teams"),
        ("tick = '0s'", "tick"),
        ("limits.win_chance = 55", "limits.win_chance"),
        ("limits.spread = [{ after = '5s', max = 9 }]", "limits.spread"),
        ("costs.wait = nan", "costs.wait"),
        ("bots.after = '1h'", "bots.after"),
        ("role_weights.mid = 2", "role_weights.mid"),
        ("attributes = [{ name = 'x', rule = 'within' }]", "attributes.0.rule"),
    ];
    for (config, key) in configs {
        let faults = toml::from_str::<QueueConfig>(config).unwrap().check();
        assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.path.join("."))), [key]);
    }
}
