//! What a player's own device may state, so that it cannot choose its opponent.

use evenmatch_engine::commands::Sender::{self, Backend, Token};
use evenmatch_engine::{Refusal, TicketRecord};
use serde_json::{Value, json};

use crate::world::{World, refusal};

const CONFIG: &str = r#"
    [server]
    regions = ["seoul"]
    platforms = ["pc"]
    attribute_values = { mode = ["classic"] }
    [queues.duel]
    [queues.modes]
    attributes = [{ name = "mode", rule = "equal" }]
"#;

fn submit(world: &mut World, sender: Sender, player: Value) -> Result<TicketRecord, Refusal> {
    let queue = if player["attributes"].is_null() { "duel" } else { "modes" };
    world.submit(sender, json!({ "queue": queue, "players": [player] }))
}

#[test]
fn a_made_up_region_is_dropped_beside_a_real_one() {
    let player = json!({ "id": "ana", "latency": { "seoul": 90, "ours": 1 } });
    let ticket = submit(&mut World::new(CONFIG), Token, player).unwrap();
    assert_eq!(json!(ticket.players[0].latency), json!({ "seoul": 90.0 }));
}

#[test]
fn a_made_up_value_is_refused_with_the_key_to_list_it_in_until_a_backend_names_it() {
    for (mut player, key) in [
        (json!({ "latency": { "ours": 1 } }), "`server.regions`"),
        (json!({ "platform": "ours", "crossplay": false }), "`server.platforms`"),
        (json!({ "attributes": { "mode": "ours" } }), "`server.attribute_values.mode`"),
    ] {
        let mut world = World::new(CONFIG);
        player["id"] = json!("ana");
        let refused = refusal(submit(&mut world, Token, player.clone()));
        assert!(refused.contains(key), "{refused}");
        submit(&mut world, Backend, player.clone()).unwrap();
        player["id"] = json!("bo");
        submit(&mut world, Token, player).unwrap();
    }
}

#[test]
fn a_range_that_holds_one_opponent_is_for_backends_alone() {
    let mut world = World::new(CONFIG);
    let player = json!({ "id": "ana", "rating_range": { "below": 1, "above": 1 } });
    assert!(refusal(submit(&mut world, Token, player.clone())).contains("at least 50 points"));
    submit(&mut world, Backend, player).unwrap();
}

#[test]
fn a_tokens_ticket_is_smaller_than_a_backends_may_be() {
    let mut world = World::new(CONFIG);
    let avoid: Vec<String> = (0..100).map(|number| format!("{number:0>100}")).collect();
    let player = json!({ "id": "ana", "avoid": avoid });
    assert!(refusal(submit(&mut world, Token, player.clone())).contains("may take 8192"));
    submit(&mut world, Backend, player).unwrap();
}
