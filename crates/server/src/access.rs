//! Who is calling, what they may do, and how often.

mod quota;
mod session;
mod token;
mod turns;

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use evenmatch_config::ServerConfig;
use evenmatch_store::keys::{self, Key, Scope};
use evenmatch_store::ladders::Signature;
use evenmatch_store::{Error, Store, tokens, wall_clock};
use evenmatch_terms::{Name, PlayerId, Time};
use foldhash::HashMap;
use parking_lot::RwLock;
use sha2::{Digest, Sha256};
use tokio::sync::watch;

pub(crate) use self::quota::{Allowance, Bucket, PLAYER_BODY_BYTES, Permit, Quotas, Usage};
pub(crate) use self::token::Purpose;
use self::token::{Signer, Tokens};
use crate::http::Problem;
use crate::join_tokens::JoinKey;

const KEY_PREFIX: &str = "emk_";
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
    /// Whether a page of one of `server.allowed_origins` may call it with no secret.
    pub(crate) is_login: bool,
    /// Which of a player's allowances it draws on.
    pub(crate) usage: Usage,
}

impl Access {
    pub(crate) const PUBLIC: Self =
        Self { scope: None, players: true, is_login: false, usage: Usage::Read };
    pub(crate) const LOGIN: Self = Self { is_login: true, ..Self::PUBLIC };
    pub(crate) const READ: Self =
        Self { scope: Some(Scope::ReadOnly), players: false, ..Self::PUBLIC };
    pub(crate) const BACKEND: Self =
        Self { scope: Some(Scope::Backend), usage: Usage::Write, ..Self::READ };
    pub(crate) const ADMIN: Self = Self { scope: Some(Scope::Admin), ..Self::BACKEND };

    /// Also lets player tokens in. The handler must then check that a token acts only for its player.
    pub(crate) const fn or_player(self) -> Self {
        Self { players: true, ..self }
    }

    /// Lets a player call it with no allowance of bytes left. It is only for a request that ends or
    /// answers something, and that stores nothing more when it is sent again.
    pub(crate) const fn unmetered(self) -> Self {
        Self { usage: Usage::Unmetered, ..self }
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

    /// Who is calling, for the record of what a key did.
    pub(crate) fn name(&self) -> Name {
        if let Self::Key(id, _) = self { id.clone() } else { Name::literal("unknown") }
    }

    /// Who acts and why, for the audit log.
    pub(crate) fn sign(&self, reason: Option<String>) -> Signature {
        Signature::new(self.name().as_str(), reason)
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

/// Whether a secret is meant to be a player token, whether or not it is valid.
pub(crate) fn is_player_token(secret: &str) -> bool {
    secret.starts_with(Purpose::Play.prefix())
}

/// Checks keys, tokens and rates.
pub(crate) struct Gate {
    root_digests: Vec<Vec<u8>>,
    keys: RwLock<HashMap<Vec<u8>, Key>>,
    loading: tokio::sync::Mutex<()>,
    tokens: RwLock<Tokens>,
    changes: watch::Sender<()>,
    pub(crate) quotas: Arc<Quotas>,
}

impl Gate {
    /// It knows no stored key, and no token, until [`Gate::load_keys`].
    pub(crate) fn new(root_keys: &[String]) -> Self {
        Self {
            root_digests: root_keys.iter().map(|key| digest(key)).collect(),
            keys: RwLock::default(),
            loading: Default::default(),
            tokens: RwLock::default(),
            changes: watch::Sender::new(()),
            quotas: Arc::default(),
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
        if Purpose::ALL.iter().any(|purpose| secret.starts_with(purpose.prefix())) {
            let read = self.tokens.read().read(Purpose::Play, secret);
            return read.map(|(player, _)| Caller::Player(player));
        }
        match self.keys.read().get(&digest) {
            Some(key) if key.expires_at.is_none_or(|at| wall_clock() < at) => {
                Ok(Caller::Key(key.id.clone(), key.scope))
            }
            None if !self.is_locked() && !secret.starts_with(KEY_PREFIX) => Ok(root),
            _ => Err(Problem::unauthorized("the key is unknown, revoked or rotated out")),
        }
    }

    /// Tokens for one player, each for a purpose and until a time.
    pub(crate) async fn issue_tokens<const N: usize>(
        &self,
        store: &Store,
        player: &PlayerId,
        wanted: [(Purpose, Time); N],
    ) -> Result<[String; N], Error> {
        self.catch_up(store).await?;
        let tokens = self.tokens.read();
        Ok(wanted.map(|(purpose, expires)| tokens.issue(purpose, player, expires)))
    }

    /// Whose refresh token this is, and when it expires.
    pub(crate) async fn read_refresh_token(
        &self,
        store: &Store,
        token: &str,
    ) -> Result<(PlayerId, Time), Problem> {
        self.catch_up(store).await?;
        self.tokens.read().read(Purpose::Refresh, token)
    }

    /// The keys that check join tokens. The first signs them.
    pub(crate) async fn join_keys(&self, store: &Store) -> Result<Arc<[JoinKey]>, Error> {
        self.catch_up(store).await?;
        Ok(Arc::clone(&self.tokens.read().join_keys))
    }

    /// Takes in another node's revocation or rotation, which a new token must not miss.
    async fn catch_up(&self, store: &Store) -> Result<(), Error> {
        let signing = store.read(tokens::signing).await?;
        if self.tokens.read().signing != Some(signing) {
            self.load_keys(store).await?;
        }
        Ok(())
    }

    /// Reads the keys, the signing secret and the revocations from the store. Loads take turns, so
    /// an older one never replaces a newer.
    pub(crate) async fn load_keys(&self, store: &Store) -> Result<(), Error> {
        let _turn = self.loading.lock().await;
        let known = self.tokens.read().signing.clone();
        let read = store.read(move |db| {
            let signing = Some(tokens::signing(db)?).filter(|new| Some(new) != known.as_ref());
            let revoked = signing.as_ref().map(|_| tokens::revoked(db)).transpose()?;
            Ok((keys::all(db)?, signing.zip(revoked)))
        });
        let (keys, changed) = read.await?;
        let keys: HashMap<_, _> = keys.into_iter().map(|(key, digest)| (digest, key)).collect();
        let has_changed = changed.is_some() || *self.keys.read() != keys;
        *self.keys.write() = keys;
        if let Some((signing, revoked)) = changed {
            let signer = Signer::new(&signing.secret, &self.root_digests);
            let seeds = signer.derive("join token key");
            let join_keys =
                seeds.map(|seed| JoinKey::from_seed(&seed)).collect::<Result<_, _>>()?;
            *self.tokens.write() = Tokens { signing: Some(signing), signer, revoked, join_keys };
        }
        if has_changed {
            self.changes.send_replace(());
        }
        Ok(())
    }

    /// Tells of each change that may have revoked a key or a token.
    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Counts bytes that were read from the store on a player's behalf, whether or not they are sent.
    pub(crate) fn charge_read(&self, caller: &Caller, bytes: usize, server: &ServerConfig) {
        if let Some(player) = caller.player().filter(|_| bytes > 0) {
            // Reading costs about a quarter of reading and sending.
            self.quotas.charge_read(player, bytes / 4, server.player_requests_per_second.into());
        }
    }

    /// Reads for a caller outside a route's handler, as a stream does. A heavy user takes turns.
    pub(crate) async fn read_for<T>(
        &self,
        caller: &Caller,
        server: &ServerConfig,
        work: impl Future<Output = T>,
    ) -> T {
        let rate = server.player_requests_per_second.into();
        match caller.player() {
            Some(player) => self.quotas.read_for(player, rate, work).await,
            None => work.await,
        }
    }

    /// Forgets the callers who have gone quiet.
    pub(crate) fn forget_idle(&self) {
        self.quotas.forget_idle();
    }
}

/// What the store keeps of a key's secret. Secrets are long and random, so a plain hash is enough.
pub(crate) fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

pub(crate) fn new_key_secret() -> Result<String, Error> {
    Ok([KEY_PREFIX, &random_text(32)?].concat())
}

pub(crate) fn random_text(bytes: usize) -> Result<String, Error> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| Error::Broken(format!("no randomness: {error}")))?;
    Ok(BASE64.encode(random))
}
