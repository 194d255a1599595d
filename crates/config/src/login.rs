//! The `[login]` table: the identities that players can trade for a token.

use std::collections::BTreeMap;
use std::net::IpAddr;

use evenmatch_terms::{Fault, Name, Span, message};
use ipnet::IpNet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::service::{between, not_zero, variable_name, web_address};
use crate::translations::MESSAGES;

const MAX_ISSUERS: usize = 16;
const MAX_PROVIDER_CHARS: usize = 32;

/// How players log in without a backend. No way is on by default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct LoginConfig {
    /// Guests, who log in with a secret that their device keeps.
    pub guest: GuestLogin,
    /// Steam users, who log in with a session ticket.
    pub steam: Option<SteamLogin>,
    /// OpenID Connect providers and other issuers of JWTs, by the name that begins their players' ids.
    pub issuers: BTreeMap<Name, IssuerLogin>,
    /// How long a login can be refreshed before the player must log in again.
    pub refresh_lifetime: Span,
    /// Logins, refreshes and links in a minute from one address, on one node. More get 429.
    pub attempts_per_minute: u32,
    /// Logins in an hour from one address by guests who have never played, on one node. More get 429.
    pub new_guests_per_hour: u32,
    /// The addresses or ranges of your proxies, such as "10.0.0.0/8". Only their `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<String>,
}

impl Default for LoginConfig {
    fn default() -> Self {
        Self {
            guest: GuestLogin::default(),
            steam: None,
            issuers: BTreeMap::new(),
            refresh_lifetime: Span::from_days(30),
            attempts_per_minute: 300,
            new_guests_per_hour: 200,
            trusted_proxies: Vec::new(),
        }
    }
}

/// Login with a secret that the device made up and keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct GuestLogin {
    /// Whether guests may log in.
    pub enabled: bool,
}

/// Login with a ticket from Steam's `GetAuthTicketForWebApi`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct SteamLogin {
    /// The game's App ID.
    pub app_id: u32,
    /// The environment variable that holds the publisher's Web API key.
    pub key_env: String,
    /// The identity that the game asks its tickets for. A ticket for another service is refused.
    pub identity: String,
    /// The address of Steam's Web API.
    pub url: String,
}

impl Default for SteamLogin {
    fn default() -> Self {
        Self {
            app_id: 0,
            key_env: "EVENMATCH_STEAM_KEY".into(),
            identity: "evenmatch".into(),
            url: "https://partner.steam-api.com".into(),
        }
    }
}

/// Login with a JWT that this issuer has signed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct IssuerLogin {
    /// What a token's `iss` must be.
    pub issuer: String,
    /// What a token's `aud` must be, or hold.
    pub audience: String,
    /// Where its public keys are. By default, OpenID Connect discovery finds them from `issuer`.
    pub jwks_url: Option<String>,
    /// Further claims that a token must have, with these values.
    pub claims: BTreeMap<String, String>,
}

impl LoginConfig {
    /// The name of each way to log in that is on.
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        let built_in =
            [self.guest.enabled.then_some("guest"), self.steam.as_ref().map(|_| "steam")];
        built_in.into_iter().flatten().chain(self.issuers.keys().map(Name::as_str))
    }

    /// Whether a request from this address comes through one of the studio's proxies.
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().filter_map(|text| range(text)).any(|net| net.contains(&address))
    }

    /// Everything that is wrong with this table.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = vec![
            not_zero("refresh_lifetime", self.refresh_lifetime),
            between("attempts_per_minute", self.attempts_per_minute, 1, 10_000_000),
            between("new_guests_per_hour", self.new_guests_per_hour, 1, 10_000_000),
            (self.issuers.len() > MAX_ISSUERS).then(|| {
                Fault::at("issuers", message!("too-many-issuers", max_issuers = MAX_ISSUERS))
            }),
        ];
        for (place, text) in self.trusted_proxies.iter().enumerate() {
            let fault = || Fault::at(place, message!("not-an-ip-range"));
            faults.push(range(text).is_none().then(|| fault().within("trusted_proxies")));
        }
        let steam = self.steam.iter().flat_map(SteamLogin::check);
        faults.extend(steam.map(|fault| Some(fault.within("steam"))));
        for (name, issuer) in &self.issuers {
            let own = check_provider_name(name).into_iter().chain(issuer.check());
            faults.extend(own.map(|fault| Some(fault.within(name).within("issuers"))));
        }
        faults.into_iter().flatten().collect()
    }
}

impl SteamLogin {
    fn check(&self) -> impl Iterator<Item = Fault> + use<> {
        let faults = [
            (self.app_id == 0).then(|| Fault::at("app_id", message!("steam-app-id"))),
            required("identity", &self.identity),
            variable_name("key_env", &self.key_env),
            secure_address("url", &self.url),
        ];
        faults.into_iter().flatten()
    }
}

impl IssuerLogin {
    fn check(&self) -> impl Iterator<Item = Fault> + use<> {
        let keys = match &self.jwks_url {
            Some(url) => secure_address("jwks_url", url),
            None => {
                secure_address("issuer", &self.issuer).map(|it| it.help(message!("issuer-fix")))
            }
        };
        [required("issuer", &self.issuer).or(keys), required("audience", &self.audience)]
            .into_iter()
            .flatten()
    }
}

/// A player's id is the provider's name, a colon and the provider's own id, so no two can clash.
fn check_provider_name(name: &str) -> Option<Fault> {
    let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    if ["guest", "steam"].contains(&name) {
        Some(Fault::new(message!("provider-name-taken")))
    } else if !is_plain || name.len() > MAX_PROVIDER_CHARS {
        Some(Fault::new(message!(
            "provider-name-spelling",
            max_provider_chars = MAX_PROVIDER_CHARS
        )))
    } else {
        None
    }
}

/// Whoever can change an answer from this address can log in as anyone, so it needs TLS unless it
/// is on this machine.
pub fn secure_address(key: &str, url: &str) -> Option<Fault> {
    let is_local = |rest: &str| {
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host = authority.trim_end_matches(|c: char| c.is_ascii_digit());
        let host = host.strip_suffix(':').unwrap_or(authority);
        ["localhost", "127.0.0.1", "[::1]"].contains(&host)
    };
    let is_secure = url.strip_prefix("http://").is_none_or(is_local);
    web_address(key, url).or_else(|| (!is_secure).then(|| Fault::at(key, message!("not-https"))))
}

fn required(key: &str, text: &str) -> Option<Fault> {
    text.is_empty().then(|| Fault::at(key, message!("must-be-given")))
}

fn range(text: &str) -> Option<IpNet> {
    text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))
}
