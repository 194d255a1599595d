//! Who is calling, what they may do, and how often.

mod session;

use std::num::NonZeroU32;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use evenmatch_config::ServerConfig;
use evenmatch_store::keys::{self, Key, Scope};
use evenmatch_store::{Error, Store, Tx, notes, wall_clock};
use evenmatch_terms::{Name, PlayerId, Time};
use foldhash::HashMap;
use governor::{DefaultKeyedRateLimiter, Quota};
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::RwLock;
use sha2::{Digest, Sha256};

use crate::http::Problem;

const KEY_PREFIX: &str = "emk_";
const TOKEN_PREFIX: &str = "emp_";
const ROOT: Name = Name::literal("root");

/// Who is calling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Caller {
    /// Anyone, on a route that asks for no key.
    Anonymous,
    /// A key, by its id. On a node without keys, any local caller is the key `root`.
    Key(Name, Scope),
    /// A player's own device.
    Player(PlayerId),
}

/// Who may call a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub(crate) scope: Option<Scope>,
    pub(crate) players: bool,
}

impl Access {
    pub(crate) const PUBLIC: Self = Self { scope: None, players: true };
    pub(crate) const READ: Self = Self { scope: Some(Scope::ReadOnly), players: false };
    pub(crate) const BACKEND: Self = Self { scope: Some(Scope::Backend), players: false };
    pub(crate) const ADMIN: Self = Self { scope: Some(Scope::Admin), players: false };

    /// Also lets player tokens in. The route must then keep each to their own affairs.
    pub(crate) const fn or_player(self) -> Self {
        Self { players: true, ..self }
    }

    pub(crate) fn admit(self, caller: &Caller) -> Result<(), Problem> {
        match (self.scope, caller) {
            (None, _) => Ok(()),
            (Some(needed), Caller::Key(_, scope)) if *scope >= needed => Ok(()),
            (_, Caller::Player(_)) if self.players => Ok(()),
            (_, Caller::Player(_)) => Err(Problem::forbidden("a player token cannot do this")),
            (Some(needed), _) => {
                Err(Problem::forbidden(format!("this needs a key of scope {}", scope_name(needed))))
            }
        }
    }
}

pub(crate) fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::ReadOnly => "read-only",
        Scope::Backend => "backend",
        Scope::Admin => "admin",
    }
}

impl Caller {
    /// The player whose token this is.
    pub(crate) fn player(&self) -> Option<&PlayerId> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    /// Refuses a player token, unless it is this player's.
    pub(crate) fn must_be(&self, player: &PlayerId) -> Result<(), Problem> {
        self.must_pass(|own| own == player)
    }

    /// Refuses a player token, unless its player passes the test.
    pub(crate) fn must_pass(&self, test: impl FnOnce(&PlayerId) -> bool) -> Result<(), Problem> {
        if self.player().is_none_or(test) {
            return Ok(());
        }
        Err(Problem::forbidden("a player token acts only for its own player"))
    }

    /// Whether hidden ratings may be shown to this caller.
    pub(crate) fn sees_ratings(&self, server: &ServerConfig) -> bool {
        self.player().is_none() || server.players_see_ratings
    }
}

/// Checks keys, tokens and rates.
pub(crate) struct Gate {
    root_digests: Vec<Vec<u8>>,
    keys: RwLock<HashMap<Vec<u8>, Key>>,
    loading: tokio::sync::Mutex<()>,
    token_secret: String,
    rates: RwLock<Arc<Rates>>,
}

struct Rates {
    keys: DefaultKeyedRateLimiter<Name>,
    players: DefaultKeyedRateLimiter<PlayerId>,
}

impl Gate {
    pub(crate) fn new(root_keys: &[String], token_secret: String, server: &ServerConfig) -> Self {
        Self {
            root_digests: root_keys.iter().map(|key| digest(key)).collect(),
            keys: RwLock::default(),
            loading: Default::default(),
            token_secret,
            rates: RwLock::new(Rates::new(server)),
        }
    }

    /// Whether callers need a key at all.
    pub(crate) fn is_locked(&self) -> bool {
        !self.root_digests.is_empty()
    }

    /// Whose secret this is. Without one, the caller is an admin only if no key is set.
    pub(crate) fn identify(&self, secret: Option<&str>) -> Result<Caller, Problem> {
        let root = Caller::Key(ROOT, Scope::Admin);
        let Some(secret) = secret else {
            let refusal = || Problem::unauthorized("send a key, as `Authorization: Bearer KEY`");
            return if self.is_locked() { Err(refusal()) } else { Ok(root) };
        };
        // Digests are compared, so the time that this takes says nothing of the secrets.
        let digest = digest(secret);
        if self.root_digests.contains(&digest) {
            return Ok(root);
        }
        if let Some(token) = secret.strip_prefix(TOKEN_PREFIX) {
            return self.read_token(token).map(Caller::Player);
        }
        match self.keys.read().get(&digest) {
            Some(key) if key.expires_at.is_none_or(|at| wall_clock() < at) => {
                Ok(Caller::Key(key.id.clone(), key.scope))
            }
            None if !self.is_locked() && !secret.starts_with(KEY_PREFIX) => Ok(root),
            _ => Err(Problem::unauthorized("the key is unknown, revoked or rotated out")),
        }
    }

    /// Counts a request against its caller's rate.
    pub(crate) fn count(&self, caller: &Caller) -> Result<(), Problem> {
        let rates = self.rates.read();
        let is_within = match caller {
            Caller::Anonymous => true,
            Caller::Key(id, _) => rates.keys.check_key(id).is_ok(),
            Caller::Player(player) => rates.players.check_key(player).is_ok(),
        };
        if is_within { Ok(()) } else { Err(Problem::too_many_requests()) }
    }

    /// A token that acts for one player until a time.
    pub(crate) fn issue_token(&self, player: &PlayerId, expires: Time) -> Result<String, Problem> {
        let claim = BASE64.encode(format!("{}.{player}", expires.millis()));
        let signature = BASE64.encode(self.signer(&claim)?.finalize().into_bytes());
        Ok(format!("{TOKEN_PREFIX}{claim}.{signature}"))
    }

    fn read_token(&self, token: &str) -> Result<PlayerId, Problem> {
        let read = || {
            let (claim, signature) = token.split_once('.')?;
            self.signer(claim).ok()?.verify_slice(&BASE64.decode(signature).ok()?).ok()?;
            let claim = String::from_utf8(BASE64.decode(claim).ok()?).ok()?;
            let (expires, player) = claim.split_once('.')?;
            Some((Time::from_millis(expires.parse().ok()?), player.parse().ok()?))
        };
        match read() {
            Some((expires, player)) if wall_clock() < expires => Ok(player),
            Some(_) => Err(Problem::unauthorized("the player token has expired")),
            None => Err(Problem::unauthorized("the player token is not valid")),
        }
    }

    fn signer(&self, claim: &str) -> Result<Hmac<Sha256>, Problem> {
        let signer = Hmac::<Sha256>::new_from_slice(self.token_secret.as_bytes());
        Ok(signer.map_err(Problem::internal)?.chain_update(claim))
    }

    /// Reads the keys from the store. Loads take turns, so an older list never replaces a newer.
    pub(crate) async fn load_keys(&self, store: &Store) -> Result<(), Error> {
        let _turn = self.loading.lock().await;
        let keys = store.read(keys::all).await?;
        *self.keys.write() = keys.into_iter().map(|(key, digest)| (digest, key)).collect();
        Ok(())
    }

    pub(crate) fn set_rates(&self, server: &ServerConfig) {
        *self.rates.write() = Rates::new(server);
    }

    /// Forgets the callers who have gone quiet.
    pub(crate) fn tidy(&self) {
        let rates = Arc::clone(&self.rates.read());
        rates.keys.retain_recent();
        rates.players.retain_recent();
        rates.players.shrink_to_fit();
    }
}

impl Rates {
    fn new(server: &ServerConfig) -> Arc<Self> {
        let quota = |rate| Quota::per_second(NonZeroU32::new(rate).unwrap_or(NonZeroU32::MIN));
        Arc::new(Self {
            keys: DefaultKeyedRateLimiter::keyed(quota(server.key_requests_per_second)),
            players: DefaultKeyedRateLimiter::keyed(quota(server.player_requests_per_second)),
        })
    }
}

/// What the store keeps of a key's secret. Secrets are long and random, so a plain hash is enough.
pub(crate) fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

pub(crate) fn new_key_secret() -> Result<String, Error> {
    Ok([KEY_PREFIX, &random_text(32)?].concat())
}

/// The secret with which every node signs player tokens. The first node makes it.
pub(crate) fn token_secret(tx: &mut Tx<'_>) -> Result<String, Error> {
    const NOTE: &str = "token secret";
    if let Some(secret) = notes::get(tx, NOTE)? {
        return Ok(secret);
    }
    let secret = random_text(32)?;
    notes::put(tx, NOTE, &secret).map(|()| secret)
}

pub(crate) fn random_text(bytes: usize) -> Result<String, Error> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| Error::Broken(format!("no randomness: {error}")))?;
    Ok(BASE64.encode(random))
}
