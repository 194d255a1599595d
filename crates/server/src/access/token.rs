//! Player tokens: signed claims, which any node can check without asking the store.

use std::sync::Arc;

use base64::Engine;
use evenmatch_store::tokens::{Revoked, Signing};
use evenmatch_store::wall_clock;
use evenmatch_terms::{PlayerId, Time};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::BASE64;
use crate::http::Problem;
use crate::join_tokens::JoinKey;

/// What a token is for. Its prefix is signed with it, so it cannot be passed off as the other.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Calling the API as a player.
    Play,
    /// Getting a new token to play with.
    Refresh,
}

impl Purpose {
    pub(super) const ALL: [Self; 2] = [Self::Play, Self::Refresh];

    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Play => "emp_",
            Self::Refresh => "emr_",
        }
    }
}

/// Signs and checks claims.
///
/// The key is made from the store's secret and the node's own API key. So whoever has only the
/// store's files, or runs a copy of them under another key, can sign nothing for this service.
#[derive(Default)]
pub(super) struct Signer {
    /// One for each API key that the node has. The first signs.
    keys: Vec<Hmac<Sha256>>,
}

impl Signer {
    pub(super) fn new(secret: &[u8], root_digests: &[Vec<u8>]) -> Self {
        let keyless = [Vec::new()];
        let digests = if root_digests.is_empty() { &keyless } else { root_digests };
        let key = |digest: &Vec<u8>| Hmac::new_from_slice(&[secret, digest].concat()).ok();
        Self { keys: digests.iter().filter_map(key).collect() }
    }

    pub(super) fn sign(&self, claim: &str) -> String {
        let sign = |key: &Hmac<Sha256>| key.clone().chain_update(claim).finalize().into_bytes();
        self.keys.first().map(|key| BASE64.encode(sign(key))).unwrap_or_default()
    }

    /// For each API key, 32 secret bytes for another use. No claim that is signed may equal `label`.
    pub(super) fn derive(&self, label: &str) -> impl Iterator<Item = Vec<u8>> {
        let derive = move |key: &Hmac<Sha256>| key.clone().chain_update(label).finalize();
        self.keys.iter().map(move |key| derive(key).into_bytes().to_vec())
    }

    pub(super) fn has_signed(&self, claim: &str, signature: &str) -> bool {
        BASE64.decode(signature).is_ok_and(|signature| {
            self.keys
                .iter()
                .any(|key| key.clone().chain_update(claim).verify_slice(&signature).is_ok())
        })
    }
}

/// All that it takes to issue and check tokens, as the store last had it.
#[derive(Default)]
pub(super) struct Tokens {
    pub(super) signing: Option<Signing>,
    pub(super) signer: Signer,
    pub(super) revoked: Revoked,
    /// One for each API key that the node has. The first signs.
    pub(super) join_keys: Arc<[JoinKey]>,
}

impl Tokens {
    pub(super) fn issue(&self, purpose: Purpose, player: &PlayerId, expires: Time) -> String {
        let revocation = self.signing.as_ref().map_or(0, |signing| signing.revocation);
        let claim = BASE64.encode(format!("{}.{revocation}.{player}", expires.millis()));
        let signed = [purpose.prefix(), &claim].concat();
        format!("{signed}.{}", self.signer.sign(&signed))
    }

    /// Whose token this is, and when it expires.
    pub(super) fn read(&self, purpose: Purpose, token: &str) -> Result<(PlayerId, Time), Problem> {
        let name = match purpose {
            Purpose::Play => "the player token",
            Purpose::Refresh => "the refresh token",
        };
        let Some((expires, revocation, player)) = self.claim(purpose, token) else {
            return Err(Problem::unauthorized(format!("{name} is not valid")));
        };
        if wall_clock() >= expires {
            return Err(
                Problem::unauthorized(format!("{name} has expired")).of_type("token-expired")
            );
        }
        if self.revoked.ends(&player, revocation) {
            return Err(Problem::unauthorized(format!("{name} has been revoked")));
        }
        Ok((player, expires))
    }

    fn claim(&self, purpose: Purpose, token: &str) -> Option<(Time, u64, PlayerId)> {
        let (signed, signature) = token.split_once('.')?;
        self.signer.has_signed(signed, signature).then_some(())?;
        let claim = BASE64.decode(signed.strip_prefix(purpose.prefix())?).ok()?;
        let claim = String::from_utf8(claim).ok()?;
        let (expires, rest) = claim.split_once('.')?;
        let (revocation, player) = rest.split_once('.')?;
        Some((
            Time::from_millis(expires.parse().ok()?),
            revocation.parse().ok()?,
            player.parse().ok()?,
        ))
    }
}
