//! Work for the console's visitor: a stuck queue, a dispute and an experiment.

use serde_json::json;

use super::api::Api;
use crate::failure::Outcome;

const RAIDERS: usize = 24;
/// Each one's id, display name and report.
const RIVALS: [(&str, &str, [u32; 2]); 2] =
    [("rival-1", "SoreLoser", [1, 2]), ("rival-2", "억울한승자", [2, 1])];

pub(super) fn stage(api: &Api) -> Outcome {
    queue_without_a_tank(api)?;
    dispute(api)?;
    let experiment = json!({
        "queue": "squads",
        "rules": {"costs": {"wait": 90}},
        "decides": "wait",
        "length": "1h",
        "slice": "20s",
    });
    api.insist("POST", "/v1/experiments", &experiment).map(drop)
}

fn queue_without_a_tank(api: &Api) -> Outcome {
    for number in 1..=RAIDERS {
        let role = if number % 4 == 0 { "healer" } else { "damage" };
        let player = json!({"id": format!("raider-{number}"), "roles": [role]});
        api.insist("POST", "/v1/tickets", &json!({"queue": "raid", "players": [player]}))?;
    }
    Ok(())
}

fn dispute(api: &Api) -> Outcome {
    let teams = RIVALS.map(|(id, ..)| json!({"players": [{"id": id}]}));
    let plan = json!({"queue": "friendly", "teams": teams, "rated": true});
    let made = api.insist("POST", "/v1/matches", &plan)?;
    let result = format!("/v1/matches/{}/result", made["id"].as_str().unwrap_or_default());
    for (id, name, ranks) in RIVALS {
        let device = api.as_player(id)?;
        device.insist("PUT", &format!("/v1/players/{id}/name"), &json!({"display_name": name}))?;
        device.insist("POST", &result, &json!({"ranks": ranks}))?;
    }
    Ok(())
}
