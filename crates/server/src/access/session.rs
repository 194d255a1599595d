//! The console's login. Its cookie holds no key, works on every node, and dies with the key.

use base64::Engine;
use evenmatch_store::keys::Scope;
use evenmatch_store::{Error, Store, tokens, wall_clock};
use evenmatch_terms::Time;

use super::{BASE64, Caller, Gate, ROOT, digest};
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

    /// The key that opened a session, if the session is still open and the key still works.
    pub(crate) fn session_holder(&self, session: &str) -> Option<Caller> {
        let (expires, signature) = parse(session)?;
        let (now, keys) = (wall_clock(), self.keys.read());
        if now >= expires || self.tokens.read().revoked.ends_session(signature) {
            return None;
        }
        let opened = |digest: &Vec<u8>| {
            self.tokens.read().signer.has_signed(&claim(expires, digest), signature)
        };
        if self.root_digests.iter().any(opened) {
            return Some(Caller::Key(ROOT, Scope::Admin));
        }
        let mut working = keys.iter().filter(|(_, key)| key.expires_at.is_none_or(|at| now < at));
        let (_, key) = working.find(|(digest, _)| opened(digest))?;
        Some(Caller::Key(key.id.clone(), key.scope))
    }

    /// Ends a session on every node, so that a copy of its cookie is of no use.
    pub(crate) async fn end_session(&self, store: &Store, session: &str) -> Result<(), Error> {
        let Some((expires, signature)) = self.session_holder(session).and(parse(session)) else {
            return Ok(());
        };
        let signature = signature.to_owned();
        store.write(move |tx| tokens::end_session(tx, &signature, expires)).await?;
        self.load_keys(store).await
    }

    /// A key's name and id. The audit log keeps both, since it outlasts the key.
    pub(crate) fn describe(&self, caller: &Caller) -> String {
        const LONGEST_NAME: usize = 64;
        let (id, keys) = (caller.name(), self.keys.read());
        match keys.values().find(|key| key.id == id) {
            Some(key) => format!("{:.LONGEST_NAME$} ({id})", key.name),
            None => id.to_string(),
        }
    }

    /// What the console's forms carry for this caller, which a page of another site cannot know.
    pub(crate) fn form_token(&self, caller: &Caller) -> String {
        self.tokens.read().signer.sign(&form_claim(caller))
    }

    pub(crate) fn is_form_token(&self, caller: &Caller, token: &str) -> bool {
        self.tokens.read().signer.has_signed(&form_claim(caller), token)
    }
}

/// When a session expires, and its signature.
fn parse(session: &str) -> Option<(Time, &str)> {
    let (expires, signature) = session.split_once('.')?;
    Some((Time::from_millis(expires.parse().ok()?), signature))
}

fn form_claim(caller: &Caller) -> String {
    format!("console form {}", caller.name())
}

/// The spaces keep it from being the claim of a player token, which is base64.
fn claim(expires: Time, key_digest: &[u8]) -> String {
    format!("console {} {}", expires.millis(), BASE64.encode(key_digest))
}
