//! The console's login. Its cookie holds no key, works on every node, and dies with the key.

use base64::Engine;
use evenmatch_store::wall_clock;
use evenmatch_terms::Time;

use super::{BASE64, Caller, Gate, digest};
use crate::http::Problem;

impl Gate {
    /// A session for the holder of a key of any scope.
    pub(crate) fn open_session(&self, secret: &str, expires: Time) -> Result<String, Problem> {
        let Caller::Key(..) = self.identify(Some(secret))? else {
            return Err(Problem::forbidden("a player token cannot open the console"));
        };
        let signature = self.tokens.read().signer.sign(&claim(expires, &digest(secret)));
        Ok(format!("{}.{signature}", expires.millis()))
    }

    /// Whether a session is still open, and the key that opened it still works.
    pub(crate) fn knows_session(&self, session: &str) -> bool {
        let read = || {
            let (expires, signature) = session.split_once('.')?;
            Some((Time::from_millis(expires.parse().ok()?), signature))
        };
        let (now, keys) = (wall_clock(), self.keys.read());
        let Some((expires, signature)) = read().filter(|(expires, _)| now < *expires) else {
            return false;
        };
        let working = keys.iter().filter(|(_, key)| key.expires_at.is_none_or(|at| now < at));
        self.root_digests
            .iter()
            .chain(working.map(|(digest, _)| digest))
            .any(|digest| self.tokens.read().signer.has_signed(&claim(expires, digest), signature))
    }
}

/// The spaces keep it from being the claim of a player token, which is base64.
fn claim(expires: Time, key_digest: &[u8]) -> String {
    format!("console {} {}", expires.millis(), BASE64.encode(key_digest))
}
