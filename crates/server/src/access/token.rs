//! Player tokens: signed claims, which any node can check without asking the store.

use base64::Engine;
use evenmatch_store::tokens::{Revoked, Signing};
use evenmatch_store::wall_clock;
use evenmatch_terms::{PlayerId, Time};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::BASE64;
use crate::http::Problem;

pub(super) const PREFIX: &str = "emp_";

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
}

impl Tokens {
    pub(super) fn issue(&self, player: &PlayerId, expires: Time) -> String {
        let revocation = self.signing.as_ref().map_or(0, |signing| signing.revocation);
        let claim = BASE64.encode(format!("{}.{revocation}.{player}", expires.millis()));
        format!("{PREFIX}{claim}.{}", self.signer.sign(&claim))
    }

    /// Whose token this is. It is given without its prefix.
    pub(super) fn read(&self, token: &str) -> Result<PlayerId, Problem> {
        let Some((expires, revocation, player)) = self.claim(token) else {
            return Err(Problem::unauthorized("the player token is not valid"));
        };
        if wall_clock() >= expires {
            return Err(Problem::unauthorized("the player token has expired"));
        }
        if self.revoked.ends(&player, revocation) {
            return Err(Problem::unauthorized("the player token has been revoked"));
        }
        Ok(player)
    }

    fn claim(&self, token: &str) -> Option<(Time, u64, PlayerId)> {
        let (claim, signature) = token.split_once('.')?;
        self.signer.has_signed(claim, signature).then_some(())?;
        let claim = String::from_utf8(BASE64.decode(claim).ok()?).ok()?;
        let (expires, rest) = claim.split_once('.')?;
        let (revocation, player) = rest.split_once('.')?;
        Some((
            Time::from_millis(expires.parse().ok()?),
            revocation.parse().ok()?,
            player.parse().ok()?,
        ))
    }
}
