//! Random configs and tickets, as the JSON that a user would write.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const ROLES: [&str; 3] = ["tank", "healer", "damage"];
const REGIONS: [&str; 3] = ["eu", "us", "kr"];
pub(crate) const TIMEOUT: u32 = 20;

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A queue whose matches have from 2 to about `most` players.
    pub(crate) fn config(&mut self, most: u32) -> Value {
        let teams = self.up_to(1, most.min(4));
        let size = self.up_to(if teams == 1 { 2 } else { 1 }, (most / teams).max(1));
        let mut config = json!({
            "teams": teams,
            "team_size": size,
            "timeout": format!("{TIMEOUT}s"),
            "policy": self.one_of(&["lookahead", "eager"]),
            "widen_by": self.one_of(&["oldest", "oldest", "newest"]),
            "estimate": self.one_of(&["mean", "conservative"]),
            "uncertainty_window": self.one_of(&[0, 0, 1]),
            "party_bonus": {"2": self.one_of(&[0, 60]), "3": 110},
            "party_pull": self.one_of(&[0.0, 0.5]),
            "bad_runs": {"matches": 0},
            "limits": {},
            "costs": {"wait": self.one_of(&[0, 3, 30])},
            "attributes": self.attribute_rules(),
        });
        self.add_measures(&mut config);
        self.add_options(&mut config, teams, size);
        config
    }

    fn add_measures(&mut self, config: &mut Value) {
        let measures = [
            ("spread", 100.0, 600.0),
            ("team_gap", 20.0, 200.0),
            ("team_distance", 20.0, 150.0),
            ("win_chance", 0.55, 0.75),
            ("variance_gap", 30.0, 150.0),
            ("role_gap", 100.0, 400.0),
            ("latency", 40.0, 120.0),
            ("off_role", 0.0, 3.0),
            ("party_mismatch", 0.0, 2.0),
            ("rematch", 0.0, 2.0),
            ("size_gap", 0.0, 1.0),
        ];
        for (measure, low, high) in measures {
            let middle = (low + high) / 2.0;
            if self.one_in(4) {
                config["limits"][measure] = self.one_of(&[
                    json!(middle),
                    json!({"start": low, "per_second": (high - low) / 16.0, "max": high}),
                    json!([{"after": "0s", "max": low}, {"after": "7s", "max": high}]),
                ]);
            }
            if self.one_in(3) {
                config["costs"][measure] = self.one_of(&[1, 20]).into();
            }
        }
    }

    fn add_options(&mut self, config: &mut Value, teams: u32, size: u32) {
        if size > 1 && self.one_in(2) {
            for seat in 0..size as usize {
                let seats = &mut config["roles"][ROLES[seat.min(2)]];
                *seats = (seats.as_u64().unwrap_or(0) + 1).into();
            }
            config["role_weights"] = json!({"tank": self.one_of(&[1, 2])});
            if self.one_in(3) {
                config["autofill"] = json!({"after": "9s", "protect": false});
            }
        }
        let options = [
            ("min_teams", json!(self.up_to(1, teams))),
            ("min_team_size", json!(self.up_to(1, size))),
            ("bots", json!({"after": "12s", "max": self.up_to(1, 3)})),
            ("min_quality", json!(0.6)),
            ("pools", json!({"newcomers_until": "6s", "smurfs_until": "11s"})),
            ("rating_range_until", json!("8s")),
            ("crossplay_opt_out_until", json!("5s")),
        ];
        for (key, value) in options {
            if self.one_in(6) {
                config[key] = value;
            }
        }
    }

    fn attribute_rules(&mut self) -> Vec<Value> {
        let mut rules = vec![
            json!({"name": "mode", "rule": "equal"}),
            json!({"name": "maps", "rule": "overlap"}),
            json!({"name": "level", "rule": "within", "distance": {"start": 4, "per_second": 0.2}}),
        ];
        rules.retain(|_| self.one_in(5));
        for rule in &mut rules {
            rule["per"] = self.one_of(&["match", "match", "team"]).into();
            rule["until"] = self.one_of(&[None, Some("10s")]).into();
        }
        rules
    }

    /// Tickets with `at` in seconds. Their players come from a small town, so they meet again.
    pub(crate) fn tickets(&mut self, config: &Value, count: u32, secs: u32) -> Vec<Value> {
        let mut town = Vec::from_iter((0..count).map(|number| format!("p{number}")));
        let largest = config["team_size"].as_u64().unwrap().min(3) as u32;
        let tickets = (0..count).map(|number| {
            let size = if self.one_in(3) { self.up_to(1, largest) } else { 1 };
            town.shuffle(&mut self.0);
            let (party, others) = town.split_at(size as usize);
            let players = Vec::from_iter(party.iter().map(|id| self.player(config, id, others)));
            let at = f64::from(self.up_to(0, 4 * secs)) / 4.0;
            json!({"at": at, "id": format!("t{number}"), "players": players})
        });
        tickets.collect()
    }

    fn player(&mut self, config: &Value, id: &str, others: &[String]) -> Value {
        let (roles, ping) = (config["roles"].as_object(), self.up_to(10, 100));
        let mut roles = Vec::from_iter(roles.into_iter().flat_map(|roles| roles.keys()));
        roles.shuffle(&mut self.0);
        roles.truncate(self.up_to(0, 3) as usize);
        let attributes = json!({
            "mode": self.one_of(&["ctf", "ctf", "ctf", "koth"]),
            "maps": Vec::from_iter(["ice", "sea", "sand"].sample(&mut self.0, 2)),
            "level": self.up_to(1, 8),
        });
        let rating = self.up_to(1300, 1700);
        let mut player =
            json!({"id": id, "rating": rating, "roles": roles, "attributes": attributes});
        let foes = Vec::from_iter(others.sample(&mut self.0, 3));
        let extras = [
            (3, json!({"deviation": self.up_to(0, 90)})),
            (4, json!({"role_ratings": {"tank": self.up_to(1300, 1700)}})),
            (2, json!({"latency": {"eu": ping, self.one_of(&REGIONS): 110 - ping}})),
            (8, json!({"games": 2})),
            (12, json!({"suspected_smurf": true})),
            (12, json!({"platform": "ps", "crossplay": self.one_in(2)})),
            (12, json!({"rating_range": {"below": 250, "above": 150}})),
            (8, json!({self.one_of(&["avoid", "avoid_as_teammate"]): foes})),
        ];
        for (rarity, extra) in extras {
            if self.one_in(rarity) {
                player.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
            }
        }
        player
    }

    fn up_to(&mut self, low: u32, high: u32) -> u32 {
        self.0.random_range(low..=high)
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.up_to(1, times) == 1
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.0).unwrap().clone()
    }
}
