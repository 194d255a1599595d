//! The tables that only the running service reads: `[server]`, `[webhooks.*]` and `[allocator]`.
//!
//! A config is stored and shown, so it holds no secret, only the names of environment variables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use evenmatch_matcher::Value;
use evenmatch_terms::{Fault, Name, Span, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::translations::MESSAGES;

/// Limits, retention and what players may see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct ServerConfig {
    /// The largest request body, in bytes. A larger one gets 413.
    pub max_body_bytes: u32,
    /// Open connections on one node. One more closes an idle one, or else gets 503.
    pub max_connections: u32,
    /// Requests a second from one key, on one node. More get 429.
    pub key_requests_per_second: u32,
    /// Requests a second from one player's tokens, on one node. More get 429. The bytes that they
    /// may read and write grow with it.
    pub player_requests_per_second: u32,
    /// How long ended tickets, matches, posts and events are kept. Results are kept for ever.
    pub retention: Span,
    /// The longest that a player token may live.
    pub player_token_lifetime: Span,
    /// Whether player tokens see hidden ratings as well as visible ranks.
    pub players_see_ratings: bool,
    /// Web origins, such as "https://play.example.com", whose pages may log in and call with a player token.
    pub allowed_origins: Vec<String>,
    /// The regions that player tokens may name, besides those that a backend's tickets have named.
    pub regions: Vec<Name>,
    /// The platforms that player tokens may keep to on a ranked ladder, besides a backend's.
    pub platforms: Vec<Name>,
    /// For each attribute, the values that player tokens may state on a ranked ladder, besides a backend's.
    pub attribute_values: BTreeMap<Name, Vec<Value>>,
    /// How long after a player's last dodge their cooldown starts again from the shortest.
    pub forgive_dodges_after: Span,
    /// A member of a party or a lobby drops out after this much silence, unless they are queued or playing.
    pub member_timeout: Span,
    /// How long a challenge or the offer of a rematch waits for its answer.
    pub challenge_timeout: Span,
    /// A disputed match that no moderator has settled after this long ends unrated.
    pub dispute_timeout: Span,
    /// The longest that a post stays on the looking-for-group board.
    pub post_lifetime: Span,
    /// Open posts on the looking-for-group board. One more gets 503.
    pub max_posts: u32,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            max_body_bytes: 1 << 20,
            max_connections: 10_000,
            key_requests_per_second: 100_000,
            player_requests_per_second: 20,
            retention: Span::from_days(30),
            player_token_lifetime: Span::from_hours(1),
            players_see_ratings: false,
            allowed_origins: Vec::new(),
            regions: Vec::new(),
            platforms: Vec::new(),
            attribute_values: BTreeMap::new(),
            forgive_dodges_after: Span::from_days(1),
            member_timeout: Span::from_secs(300),
            challenge_timeout: Span::from_secs(60),
            dispute_timeout: Span::from_days(7),
            post_lifetime: Span::from_days(7),
            max_posts: 10_000,
        }
    }
}

/// An address that is sent events, signed to the Standard Webhooks specification.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct WebhookConfig {
    /// Where events are posted.
    pub url: String,
    /// The environment variable that holds the signing secret: "whsec_" and then base64.
    pub secret_env: String,
    /// The event types to send, such as "match.ready" or "ladder.*". Empty means all.
    pub events: Vec<String>,
    /// How long to wait for an answer.
    pub timeout: Span,
    /// The pauses between attempts. After the last, the event joins the list of failures.
    pub retry_after: Vec<Span>,
}

impl Default for WebhookConfig {
    fn default() -> Self {
        Self {
            url: String::new(),
            secret_env: "EVENMATCH_WEBHOOK_SECRET".into(),
            events: Vec::new(),
            timeout: Span::from_secs(15),
            retry_after: [1, 5, 30, 300, 1800, 7200, 18_000, 36_000].map(Span::from_secs).into(),
        }
    }
}

/// Where a match's game server comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AllocatorKind {
    /// Matches are ready at once, without an address.
    #[default]
    None,
    /// The studio's own endpoint is posted the match, and answers with an address.
    Webhook,
    /// An Agones allocator service, over REST.
    Agones,
    /// Game servers ask for matches themselves.
    Poll,
}

/// How a match gets the address of its game server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct AllocatorConfig {
    /// Where addresses come from.
    pub kind: AllocatorKind,
    /// The queues whose matches need a server. Empty means all.
    pub queues: Vec<Name>,
    /// The webhook's address, or the base address of the Agones allocator service.
    pub url: Option<String>,
    /// An address for each region that does not use `url`.
    pub region_urls: BTreeMap<Name, String>,
    /// Attempts in one region, before the next legal region is tried.
    pub attempts: u32,
    /// How long one attempt may take. With `poll`, how long a match waits in one region.
    pub timeout: Span,
    /// The pause after a failed attempt. It doubles with each further one in that region.
    pub backoff: Span,
    /// The environment variable that holds the secret which signs webhook requests, if any.
    pub secret_env: Option<String>,
    /// The Kubernetes namespace of the Agones fleet.
    pub namespace: String,
    /// Labels that an Agones game server must have. "{queue}" and "{region}" are filled in.
    pub labels: BTreeMap<String, String>,
    /// A PEM file with the authority that signed the allocator's certificate.
    pub ca_file: Option<PathBuf>,
    /// A PEM file with the client certificate and its private key, for mutual TLS.
    pub identity_file: Option<PathBuf>,
}

impl Default for AllocatorConfig {
    fn default() -> Self {
        Self {
            kind: AllocatorKind::None,
            queues: Vec::new(),
            url: None,
            region_urls: BTreeMap::new(),
            attempts: 3,
            timeout: Span::from_secs(10),
            backoff: Span::from_millis(500),
            secret_env: None,
            namespace: "default".into(),
            labels: BTreeMap::new(),
            ca_file: None,
            identity_file: None,
        }
    }
}

impl ServerConfig {
    /// Everything that is wrong with this table.
    pub fn check(&self) -> Vec<Fault> {
        let counts = [
            ("max_body_bytes", self.max_body_bytes, 1024, 1 << 28),
            ("max_connections", self.max_connections, 1, 1_000_000),
            ("key_requests_per_second", self.key_requests_per_second, 1, 10_000_000),
            ("player_requests_per_second", self.player_requests_per_second, 1, 10_000_000),
            ("max_posts", self.max_posts, 1, 100_000),
        ];
        let spans = [
            ("retention", self.retention),
            ("player_token_lifetime", self.player_token_lifetime),
            ("member_timeout", self.member_timeout),
            ("challenge_timeout", self.challenge_timeout),
            ("dispute_timeout", self.dispute_timeout),
            ("post_lifetime", self.post_lifetime),
        ];
        let counts = counts.into_iter().map(|(key, n, least, most)| between(key, n, least, most));
        let spans = spans.into_iter().map(|(key, span)| not_zero(key, span));
        let origins = self.allowed_origins.iter().enumerate().map(|(place, origin)| {
            let is_bare = host_and_path(origin).is_some_and(|rest| !rest.contains('/'));
            (!is_bare).then(|| {
                Fault::at(place, message!("origin-has-path"))
                    .within("allowed_origins")
                    .help(message!("origin-has-path-fix"))
            })
        });
        counts.chain(spans).chain(origins).flatten().collect()
    }
}

impl WebhookConfig {
    /// Everything that is wrong with this table.
    pub fn check(&self) -> Vec<Fault> {
        let retries = u32::try_from(self.retry_after.len()).unwrap_or(u32::MAX);
        [
            web_address("url", &self.url),
            variable_name("secret_env", &self.secret_env),
            request_timeout(self.timeout),
            (retries > 50).then(|| Fault::at("retry_after", message!("too-many-retries"))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl AllocatorConfig {
    /// Whether a match of `queue` waits for a game server.
    pub fn serves(&self, queue: &Name) -> bool {
        self.kind != AllocatorKind::None && (self.queues.is_empty() || self.queues.contains(queue))
    }

    /// Everything that is wrong with this table, given the config's queues and regions.
    pub fn check<'a>(
        &self,
        queues: impl Iterator<Item = &'a Name> + Clone,
        regions: &[Name],
    ) -> Vec<Fault> {
        let calls_out = matches!(self.kind, AllocatorKind::Webhook | AllocatorKind::Agones);
        let mut faults = vec![
            between("attempts", self.attempts, 1, 10),
            request_timeout(self.timeout),
            self.url.as_ref().and_then(|url| web_address("url", url)),
            self.secret_env.as_ref().and_then(|name| variable_name("secret_env", name)),
        ];
        if calls_out && self.url.is_none() && self.region_urls.is_empty() {
            faults.push(Some(
                Fault::at("kind", message!("allocator-no-address"))
                    .help(message!("allocator-no-address-fix")),
            ));
        }
        if self.kind == AllocatorKind::None && self.url.is_some() {
            let fault = Fault::at("url", message!("allocator-unused-address"));
            faults.push(Some(fault.help(message!("allocator-unused-address-fix"))));
        }
        for (region, url) in &self.region_urls {
            faults.push(web_address(region, url).map(|fault| fault.within("region_urls")));
        }
        for (place, queue) in self.queues.iter().enumerate() {
            if !queues.clone().any(|known| known == queue) {
                let fault = Fault::at(place, message!("no-such-queue", queue));
                let known = queues.clone().map(Name::as_str);
                faults.push(Some(fault.suggest(queue, known).within("queues")));
            }
        }
        if self.kind == AllocatorKind::Agones {
            let regions = self.region_urls.keys().chain(regions);
            faults.extend(self.check_labels(queues, regions).into_iter().map(Some));
        }
        faults.into_iter().flatten().collect()
    }
}

pub(crate) fn between(key: &str, number: u32, least: u32, most: u32) -> Option<Fault> {
    (!(least..=most).contains(&number))
        .then(|| Fault::at(key, message!("must-be-from", least, most)))
}

pub(crate) fn not_zero(key: &str, span: Span) -> Option<Fault> {
    (span == Span::ZERO).then(|| Fault::at(key, message!("must-not-be-zero")))
}

fn request_timeout(timeout: Span) -> Option<Fault> {
    not_zero("timeout", timeout).or_else(|| {
        (timeout > Span::from_secs(600)).then(|| Fault::at("timeout", message!("timeout-too-long")))
    })
}

fn host_and_path(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    (!rest.is_empty() && !rest.starts_with('/') && !rest.contains(char::is_whitespace))
        .then_some(rest)
}

pub(crate) fn web_address(key: &str, url: &str) -> Option<Fault> {
    let Some(rest) = host_and_path(url) else {
        return Some(Fault::at(key, message!("not-a-web-address")));
    };
    rest.split('/').next().is_some_and(|host| host.contains('@')).then(|| {
        Fault::at(key, message!("address-has-password")).help(message!("address-has-password-fix"))
    })
}

pub(crate) fn variable_name(key: &str, name: &str) -> Option<Fault> {
    let is_name = !name.is_empty()
        && !name.starts_with("whsec_")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (!is_name)
        .then(|| Fault::at(key, message!("not-a-variable")).help(message!("not-a-variable-fix")))
}
