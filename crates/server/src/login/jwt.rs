//! Checking a JWT's signature, issuer, audience and time.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Validation, decode, decode_header};
use serde_json::{Map, Value};

use super::key_set::KeySet;
use super::signatures;
use crate::http::{Answer, Problem};
use crate::outgoing::Client;

/// How far the issuer's clock may be from ours.
const LEEWAY_SECONDS: u64 = 5;

/// The `sub` of a token that the issuer has signed for this game, and that is still good.
pub(super) async fn subject(client: &Client, keys: &KeySet, token: &str) -> Answer<String> {
    let refuse = |cause: &str| Problem::login_refused(format!("the token {cause}"));
    let header = decode_header(token).map_err(|_| refuse("is not a signed JWT"))?;
    if !signatures::install_for(header.alg) {
        return Err(refuse(&format!("is signed with {:?}, which has no public key", header.alg)));
    }
    let candidates = keys.find(client, &header).await?;
    let issuer = &keys.issuer;
    let mut validation = Validation::new(header.alg);
    validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
    validation.set_issuer(&[&issuer.issuer]);
    validation.set_audience(&[&issuer.audience]);
    (validation.leeway, validation.validate_nbf) = (LEEWAY_SECONDS, true);

    let mut outcomes =
        candidates.iter().map(|key| decode::<Map<String, Value>>(token, key, &validation));
    let signed = outcomes.find(|outcome| {
        !outcome.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::InvalidSignature))
    });
    let claims = match signed.ok_or_else(|| refuse("is not signed by any of the issuer's keys"))? {
        Ok(token) => token.claims,
        Err(error) => return Err(refuse(&cause_of(error.kind()))),
    };
    let has = |name: &str, value: &str| match claims.get(name) {
        Some(Value::String(text)) => text == value,
        other => other.is_some_and(|other| other.to_string().as_str() == value),
    };
    if let Some((name, _)) = issuer.claims.iter().find(|(name, value)| !has(name, value)) {
        return Err(refuse(&format!("does not have the `{name}` that this game needs")));
    }
    let subject = claims.get("sub").and_then(Value::as_str).filter(|text| !text.is_empty());
    subject.map(str::to_owned).ok_or_else(|| refuse("has no `sub`"))
}

fn cause_of(error: &ErrorKind) -> String {
    match error {
        ErrorKind::ExpiredSignature => "has expired".into(),
        ErrorKind::ImmatureSignature => "is not valid yet".into(),
        ErrorKind::InvalidIssuer => "is from another issuer".into(),
        ErrorKind::InvalidAudience => "is for another audience".into(),
        ErrorKind::MissingRequiredClaim(name) => format!("has no `{name}`"),
        _ => "cannot be read".into(),
    }
}
