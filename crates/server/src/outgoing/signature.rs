//! Signatures to the Standard Webhooks specification 1.0.0: HMAC-SHA256 of `id.timestamp.body`.

use std::ops::RangeInclusive;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use evenmatch_terms::Fault;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const SECRET_BYTES: RangeInclusive<usize> = 24..=64;

/// Signs with one secret, or with several while one replaces another. It cannot be printed.
#[derive(Clone)]
pub(crate) struct WebhookSigner(Vec<Hmac<Sha256>>);

impl WebhookSigner {
    /// Reads the variable that a `secret_env` key names.
    pub(crate) fn from_environment(variable: &str) -> Result<Self, Fault> {
        let secrets = std::env::var(variable).unwrap_or_default();
        Self::new(&secrets).map_err(|cause| {
            Fault::at("secret_env", format!("the environment variable {variable} {cause}"))
                .help(format!("try: export {variable}=whsec_$(openssl rand -base64 32)"))
        })
    }

    fn new(secrets: &str) -> Result<Self, &'static str> {
        let keyed = |secret: &str| {
            let key = secret.strip_prefix("whsec_").ok_or("must start with whsec_")?;
            let key = BASE64_STANDARD_NO_PAD.decode(key.trim_end_matches('=')).ok();
            key.filter(|key| SECRET_BYTES.contains(&key.len()))
                .and_then(|key| Hmac::new_from_slice(&key).ok())
                .ok_or("must hold 24 to 64 bytes, in base64, after whsec_")
        };
        let keys = secrets.split_whitespace().map(keyed).collect::<Result<Vec<_>, _>>()?;
        if keys.is_empty() { Err("is not set") } else { Ok(Self(keys)) }
    }

    /// The value of the `webhook-signature` header.
    pub(super) fn sign(&self, id: &str, timestamp: i64, body: &[u8]) -> String {
        let signature = |key: &Hmac<Sha256>| {
            let signed = key.clone().chain_update(format!("{id}.{timestamp}.")).chain_update(body);
            format!("v1,{}", BASE64_STANDARD.encode(signed.finalize().into_bytes()))
        };
        self.0.iter().map(signature).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vector of the specification's reference libraries.
    const KEY: &str = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    const SIGNATURE: &str = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";

    fn sign(secrets: &str) -> String {
        let (id, body) = ("msg_p5jXN8AQM9LWM0D4loKWxJek", br#"{"test": 2432232314}"#);
        WebhookSigner::new(secrets).unwrap().sign(id, 1_614_265_330, body)
    }

    #[test]
    fn it_signs_as_the_reference_libraries_do() {
        assert_eq!(sign(&format!("whsec_{KEY}")), SIGNATURE);
    }

    #[test]
    fn two_secrets_give_two_signatures() {
        let new = format!("whsec_{}", BASE64_STANDARD.encode([7; 32]));
        assert_eq!(sign(&format!("{new} whsec_{KEY}\n")), format!("{} {SIGNATURE}", sign(&new)));
    }

    #[test]
    fn a_weak_or_mangled_secret_is_refused() {
        for secret in ["", KEY, "whsec_", "whsec_c2hvcnQ=", &format!("whsec_{KEY}!")] {
            assert!(WebhookSigner::new(secret).is_err(), "{secret}");
        }
    }
}
