//! The TLS options of a PostgreSQL URL, with the meanings that libpq gives them, so that the URL
//! which works in `psql` works here.

mod verifier;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use evenmatch_terms::Fault;
use percent_encoding::percent_decode_str;
use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use self::verifier::{Check, Verifier};
use crate::{Error, Result};

/// The options that `tokio_postgres` does not know, or knows only in part.
const OURS: [&str; 4] = ["sslmode", "sslrootcert", "sslcert", "sslkey"];

pub(super) fn settings(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    let (base, query) = url.split_once('?').unwrap_or((url, ""));
    let (mut ours, mut others) = (BTreeMap::new(), Vec::new());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=').filter(|(key, _)| OURS.contains(key)) {
            Some((key, value)) => {
                ours.insert(key, percent_decode_str(value).decode_utf8_lossy());
            }
            None => others.push(pair),
        }
    }
    let [mode, authority, certificate, key] = OURS.map(|key| ours.get(key).map(AsRef::as_ref));
    let (mode, check) = demands(mode, authority)?;
    let mut config: Config = format!("{base}?{}", others.join("&"))
        .parse()
        .map_err(|error| bad_url(std::error::Error::source(&error).unwrap_or(&error)))?;
    config.ssl_mode(mode);

    let trusted = match authority {
        _ if check == Check::Nothing => Vec::new(),
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => certificates("sslrootcert", path)?,
    };
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Verifier::new(check, trusted, provider.signature_verification_algorithms);
    let tls = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::Broken(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let tls = match (certificate, key) {
        (None, None) => tls.with_no_client_auth(),
        (Some(certificate), Some(key)) => tls
            .with_client_auth_cert(certificates("sslcert", certificate)?, private_key(key)?)
            .map_err(|error| bad_url(format!("sslcert and sslkey: {error}")))?,
        _ => return Err(bad_url("sslcert and sslkey go together")),
    };
    Ok((config, MakeRustlsConnect::new(tls)))
}

/// Stricter than libpq in one way: with `sslrootcert`, the default is `verify-full`.
fn demands(mode: Option<&str>, authority: Option<&str>) -> Result<(SslMode, Check)> {
    let as_far_as_possible = match authority {
        None => Check::Nothing,
        // Anyone can get a public authority's signature, for a name of their own.
        Some("system") => Check::IssuerAndName,
        Some(_) => Check::Issuer,
    };
    Ok(match (mode, authority) {
        (Some("disable"), _) => (SslMode::Disable, Check::Nothing),
        (None, None) | (Some("allow" | "prefer"), _) => (SslMode::Prefer, as_far_as_possible),
        (Some("require"), _) | (Some("verify-ca"), Some(_)) => {
            (SslMode::Require, as_far_as_possible)
        }
        (None | Some("verify-ca" | "verify-full"), _) => (SslMode::Require, Check::IssuerAndName),
        (Some(_), _) => {
            return Err(bad_url("sslmode is disable, prefer, require, verify-ca or verify-full"));
        }
    })
}

fn certificates(option: &str, path: &str) -> Result<Vec<CertificateDer<'static>>> {
    let pem = read(option, path)?;
    let found: Option<Vec<_>> = CertificateDer::pem_slice_iter(&pem).map(|one| one.ok()).collect();
    let found = found.filter(|found| !found.is_empty());
    found.ok_or_else(|| bad_url(format!("{option} {path}: it holds no PEM certificate")))
}

/// The parser's own words are left out, since they may quote the file.
fn private_key(path: &str) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(&read("sslkey", path)?)
        .map_err(|_| bad_url(format!("sslkey {path}: it holds no unencrypted PEM key")))
}

fn read(option: &str, path: &str) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| bad_url(format!("{option} {path}: {error}")))
}

fn bad_url(cause: impl Display) -> Error {
    Fault::new(format!("the database URL is wrong: {cause}")).into()
}
