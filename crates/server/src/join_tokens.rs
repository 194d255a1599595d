//! Join tokens: JSON Web Tokens, signed with Ed25519 (RFC 8037), that say who has which seat.
//!
//! The key that checks them is public, so a game server or a hosting player can forge none.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use evenmatch_engine::MatchRecord;
use evenmatch_matcher::Seat;
use evenmatch_store::Error;
use evenmatch_terms::{Span, Time};
use ring::signature::{Ed25519KeyPair, KeyPair};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

/// A player asks for a new one to reconnect.
pub(crate) const LIFETIME: Span = Span::from_secs(600);

/// A key that signs join tokens. It is derived from the same secrets as player tokens are signed
/// with, so it is the same on every node, changes when they do, and is in no copy of the store.
pub(crate) struct JoinKey {
    pair: Ed25519KeyPair,
    pub(crate) public: Jwk,
}

/// A public key, as RFC 7517 writes it.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Jwk {
    kty: &'static str,
    crv: &'static str,
    alg: &'static str,
    r#use: &'static str,
    kid: String,
    /// The key's 32 bytes, in base64url.
    x: String,
}

impl JoinKey {
    /// The key pair that 32 secret bytes stand for.
    pub(crate) fn from_seed(seed: &[u8]) -> Result<Self, Error> {
        let pair = Ed25519KeyPair::from_seed_unchecked(seed);
        let pair = pair.map_err(|error| Error::Broken(error.to_string()))?;
        let kid = BASE64.encode(&Sha256::digest(pair.public_key())[..9]);
        let x = BASE64.encode(pair.public_key());
        let public = Jwk { kty: "OKP", crv: "Ed25519", alg: "EdDSA", r#use: "sig", kid, x };
        Ok(Self { pair, public })
    }

    /// The token for one seat. Its audience is the match, so a JWT library checks that too.
    pub(crate) fn sign(
        &self,
        record: &MatchRecord,
        team: usize,
        seat: &Seat,
        expires: Time,
    ) -> String {
        let header = json!({ "alg": "EdDSA", "typ": "JWT", "kid": self.public.kid });
        let claims = json!({
            "iss": "evenmatch",
            "sub": seat.id,
            "aud": record.id,
            "exp": expires.millis() / 1000,
            "queue": record.queue,
            "team": team,
            "role": seat.role,
            "address": record.server.as_ref().map(|server| &server.address),
        });
        let signed = [header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
        format!("{signed}.{}", BASE64.encode(self.pair.sign(signed.as_bytes())))
    }
}
