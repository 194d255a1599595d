//! An issuer's public keys, fetched again when they are old or a token names a new one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use evenmatch_config::{IssuerLogin, secure_address};
use foldhash::HashMap;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Header};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::{Answer, Problem};
use crate::outgoing::{self, Client, RequestError};

/// A key that the issuer withdraws stops working within this long.
const FRESH_FOR: Duration = Duration::from_secs(600);
/// While the issuer cannot be reached, its last keys work for this long.
const USABLE_FOR: Duration = Duration::from_secs(24 * 3600);
const RETRY_AFTER: Duration = Duration::from_secs(60);
/// Tokens with made-up key ids cause no more fetches than this allows.
const PAUSE_BETWEEN_FETCHES: Duration = Duration::from_secs(1);
const MAX_KEYS: usize = 32;

/// Each issuer's keys, by the provider's name.
#[derive(Default)]
pub(super) struct KeySets(Mutex<HashMap<String, Arc<KeySet>>>);

pub(super) struct KeySet {
    pub(super) issuer: IssuerLogin,
    known: Mutex<Option<CachedKeys>>,
    /// When the last fetch began, and whether it worked. It is locked during a fetch.
    last_fetch: tokio::sync::Mutex<Option<(Instant, bool)>>,
}

struct CachedKeys {
    keys: Vec<Jwk>,
    fetched_at: Instant,
    fetch_again_at: Instant,
}

impl KeySets {
    /// A change of the issuer's settings starts its keys afresh.
    pub(super) fn of(&self, provider: &str, issuer: &IssuerLogin) -> Arc<KeySet> {
        let mut all = self.0.lock();
        if all.get(provider).is_none_or(|keys| keys.issuer != *issuer) {
            let (known, last_fetch) = Default::default();
            all.insert(
                provider.into(),
                Arc::new(KeySet { issuer: issuer.clone(), known, last_fetch }),
            );
        }
        Arc::clone(&all[provider])
    }
}

impl KeySet {
    /// The keys that may have signed a token with this header.
    pub(super) async fn find(&self, client: &Client, header: &Header) -> Answer<Vec<DecodingKey>> {
        let asked_at = Instant::now();
        let is_fresh = self.known.lock().as_ref().is_some_and(|it| asked_at < it.fetch_again_at);
        let found = self.known_keys(header);
        if is_fresh && !found.is_empty() {
            return Ok(found);
        }
        let has_answered = self.refresh(client, asked_at).await;
        let found = self.known_keys(header);
        if found.is_empty() && !has_answered {
            return Err(Problem::unavailable("the issuer's keys could not be fetched: try again"));
        }
        Ok(found)
    }

    fn known_keys(&self, header: &Header) -> Vec<DecodingKey> {
        let fits = |key: &&Jwk| {
            let about = &key.common;
            (header.kid.is_none() || header.kid == about.key_id)
                && about.key_algorithm.is_none_or(|algorithm| json!(algorithm) == json!(header.alg))
                && about.public_key_use.as_ref().is_none_or(|it| *it == PublicKeyUse::Signature)
        };
        let known = self.known.lock();
        let usable = known.iter().filter(|known| known.fetched_at.elapsed() < USABLE_FOR);
        let keys = usable.flat_map(|known| &known.keys).filter(fits);
        keys.filter_map(|key| DecodingKey::from_jwk(key).ok()).collect()
    }

    /// Fetches the keys, unless a fetch has begun since they were asked for. Gives whether it worked.
    async fn refresh(&self, client: &Client, asked_at: Instant) -> bool {
        let mut last_fetch = self.last_fetch.lock().await;
        match *last_fetch {
            Some((began, has_worked)) if began >= asked_at => return has_worked,
            Some((began, _)) => {
                tokio::time::sleep_until((began + PAUSE_BETWEEN_FETCHES).into()).await
            }
            None => {}
        }
        let began = Instant::now();
        // Noted first, since a caller who hangs up drops this future.
        *last_fetch = Some((began, false));
        match self.fetch(client).await {
            Ok(keys) => {
                let fetch_again_at = began + FRESH_FOR;
                *self.known.lock() = Some(CachedKeys { keys, fetched_at: began, fetch_again_at });
                *last_fetch = Some((began, true));
                true
            }
            Err(error) => {
                tracing::warn!(issuer = self.issuer.issuer, %error, "could not fetch an issuer's keys");
                if let Some(known) = &mut *self.known.lock() {
                    known.fetch_again_at = known.fetch_again_at.max(Instant::now() + RETRY_AFTER);
                }
                false
            }
        }
    }

    async fn fetch(&self, client: &Client) -> Result<Vec<Jwk>, RequestError> {
        #[derive(Deserialize)]
        struct Discovery {
            jwks_uri: String,
        }
        #[derive(Deserialize)]
        struct Published {
            keys: Vec<Value>,
        }
        let address = |url: &str| {
            let url = secure_address("url", url).map_or_else(|| outgoing::address("url", url), Err);
            url.map_err(|fault| RequestError::Unusable(fault.to_string()))
        };
        let url = match &self.issuer.jwks_url {
            Some(url) => url.clone(),
            None => {
                let base = self.issuer.issuer.trim_end_matches('/');
                let url = address(&format!("{base}/.well-known/openid-configuration"))?;
                client.fetch::<Discovery>(&url).await?.jwks_uri
            }
        };
        let Published { keys } = client.fetch(&address(&url)?).await?;
        // RFC 7517 says to pass over a key that cannot be read.
        Ok(keys
            .into_iter()
            .filter_map(|key| serde_json::from_value(key).ok())
            .take(MAX_KEYS)
            .collect())
    }
}
