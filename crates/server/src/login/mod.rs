//! Checking a player's proof of who they are.
//!
//! An identity is a provider's name, a colon and that provider's id, so none can be taken for
//! another provider's.

mod jwt;
mod key_set;
mod limits;
mod signatures;
mod steam;

use std::fmt::Write;

use evenmatch_config::{Config, LoginConfig};
use evenmatch_store::{Store, tokens};
use evenmatch_terms::{Fault, PlayerId, Span};
use sha2::{Digest, Sha256};

use self::key_set::KeySets;
pub(crate) use self::limits::{LoginLimits, client_address};
use crate::http::{Answer, Problem};
use crate::outgoing::{Client, TlsFiles};

pub(crate) const GUEST: &str = "guest";
/// A guest's secret is all that guards the account, so one that could be guessed is refused.
pub(crate) const MIN_SECRET_CHARS: usize = 16;
pub(crate) const MAX_PROOF_BYTES: usize = 16 << 10;
const PROVIDER_TIMEOUT: Span = Span::from_secs(10);
/// 80 bits of a digest, so that no two ids will ever be the same.
const DIGEST_BYTES_IN_AN_ID: usize = 10;

/// What one node keeps between logins.
#[derive(Default)]
pub(crate) struct Logins {
    pub(crate) limits: LoginLimits,
    key_sets: KeySets,
    client: std::sync::OnceLock<Result<Client, Fault>>,
}

/// Refuses a config that names a secret which this node does not have.
pub(crate) fn check(config: &Config) -> Result<(), Fault> {
    let key = config.login.steam.as_ref().map(steam::publisher_key).transpose();
    key.map(drop).map_err(|fault| fault.within("steam").within("login"))
}

impl Logins {
    /// The identity that a provider vouches for.
    pub(crate) async fn identify(
        &self,
        (config, store): (&LoginConfig, &Store),
        provider: &str,
        proof: &str,
    ) -> Answer<PlayerId> {
        let subject = match (provider, &config.steam, config.issuers.get(provider)) {
            (GUEST, ..) if config.guest.enabled => {
                let secret = format!("guest secret {proof}");
                hex(&store.read(move |db| tokens::keyed_digest(db, &secret)).await?)
            }
            ("steam", Some(steam), _) => steam::steam_id(self.client()?, steam, proof).await?,
            (_, _, Some(issuer)) => {
                jwt::subject(self.client()?, &self.key_sets.of(provider, issuer), proof).await?
            }
            _ => return Err(not_offered(config, provider)),
        };
        // A subject that cannot be part of an id is stood in for by its digest.
        let plain =
            format!("{provider}:{subject}").parse().ok().filter(|_| !subject.starts_with('#'));
        let hashed = || format!("{provider}:#{}", hex(&Sha256::digest(&subject))).parse();
        plain.map_or_else(hashed, Ok).map_err(Problem::internal)
    }

    fn client(&self) -> Answer<&Client> {
        let client = self
            .client
            .get_or_init(|| Client::new(TlsFiles::default(), None, PROVIDER_TIMEOUT, Span::ZERO));
        client.as_ref().map_err(Problem::internal)
    }
}

fn not_offered(config: &LoginConfig, provider: &str) -> Problem {
    let cause = format!("login with `{provider:.40}` is not turned on in `[login]`");
    Problem::from(Fault::at("provider", cause).suggest(provider, config.providers()))
}

fn hex(digest: &[u8]) -> String {
    digest.iter().take(DIGEST_BYTES_IN_AN_ID).fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}
