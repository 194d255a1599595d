//! Bots who look for a group by hand.

use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::api::Api;
use super::crowd::Crowd;
use crate::failure::Outcome;

const OPEN_POSTS: usize = 10;
const PAUSE: Duration = Duration::from_millis(700);
const LANGUAGES: [&str; 2] = ["en", "ko"];

/// Activities and titles.
const POSTS: [(&str, &str); OPEN_POSTS] = [
    ("raid", "Weekly clear, no rush"),
    ("squads", "Evening ranked, voice on"),
    ("moba", "즐겜 자유 랭크 같이 해요"),
    ("raid", "First try at the last boss"),
    ("squads", "Warm-up games, all welcome"),
    ("moba", "Five for the weekend cup"),
    ("raid", "초보 환영, 천천히 갑니다"),
    ("squads", "오늘 밤 다섯 판만"),
    ("moba", "Practising a new line-up"),
    ("raid", "Speed run, know the route"),
];

pub(super) struct Board<'a> {
    api: &'a Api,
    crowd: &'a Crowd,
    random: ChaCha8Rng,
    /// The path of the group that each of [`POSTS`] has open.
    groups: [Option<String>; OPEN_POSTS],
    next_step: Instant,
}

impl<'a> Board<'a> {
    pub(super) fn new(api: &'a Api, crowd: &'a Crowd, seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        Self { api, crowd, random, groups: Default::default(), next_step: Instant::now() }
    }

    /// Keeps the board stocked, and now and then sends one group an applicant.
    pub(super) fn step(&mut self) -> Outcome {
        if Instant::now() < self.next_step {
            return Ok(());
        }
        self.next_step = Instant::now() + PAUSE;
        for (place, (activity, title)) in POSTS.into_iter().enumerate() {
            if self.groups[place].is_none() {
                self.groups[place] = self.post(activity, title)?;
            }
        }
        let place = self.random.random_range(0..OPEN_POSTS);
        if let Some(path) = self.groups[place].take() {
            self.groups[place] = self.recruit(&path)?.then_some(path);
        }
        Ok(())
    }

    fn post(&mut self, activity: &str, title: &str) -> Outcome<Option<String>> {
        let (roles, conditions) = match activity {
            "raid" => (
                json!({"tank": 1, "healer": 1, "damage": 3}),
                json!({"stats": {"level": {"min": 30}}}),
            ),
            "moba" => (
                json!({"top": 1, "jungle": 1, "mid": 1, "adc": 1, "support": 1}),
                json!({"tier": {"min": "Silver"}}),
            ),
            _ => (json!({}), json!({"languages": [LANGUAGES[usize::from(!title.is_ascii())]]})),
        };
        let post = json!({
            "activity": activity, "title": title, "leader": self.somebody(activity),
            "size": 5, "roles": roles, "conditions": conditions,
        });
        let group = self.api.ask("POST", "/v1/groups", &post)?;
        Ok(group.and_then(|group| Some(format!("/v1/groups/{}", group["id"].as_str()?))))
    }

    /// The leader takes in whoever applied last, and another applies. False once the group is over.
    fn recruit(&mut self, path: &str) -> Outcome<bool> {
        let group = self.api.ask("GET", path, &Value::Null)?.unwrap_or_default();
        if group["status"] != "open" {
            return self.api.ask("DELETE", path, &Value::Null).map(|_| false);
        }
        if let Some(applicant) = group["applicants"].get(0) {
            let answer = json!({"player": applicant["player"]["id"]});
            self.api.ask("POST", &format!("{path}/accept"), &answer)?;
        }
        let applicant = self.somebody(group["activity"].as_str().unwrap_or_default());
        self.api.ask("POST", &format!("{path}/apply"), &json!({"player": applicant}))?;
        Ok(true)
    }

    /// The profile of a bot who plays this activity. Anyone raids.
    fn somebody(&mut self, activity: &str) -> Value {
        let parties = self.crowd.parties.iter();
        let keen: Vec<_> =
            parties.filter(|party| activity == "raid" || party.queue == activity).collect();
        let bot = &keen[self.random.random_range(0..keen.len())].bots[0];
        json!({
            "id": bot.player.id,
            "languages": LANGUAGES,
            "stats": {"level": (bot.skill / 35.0).round()},
        })
    }
}
