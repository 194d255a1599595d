//! The TLS options of a PostgreSQL URL, with the meanings that libpq gives them.

mod verifier;

use std::sync::Arc;

use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::version::{TLS12, TLS13};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use self::verifier::{Check, Verifier};
use super::url::{Parameters, bad_url};
use crate::{Error, Result};

/// Takes the TLS options out of `parameters`.
pub(super) fn settings(parameters: &mut Parameters) -> Result<(SslMode, MakeRustlsConnect)> {
    let options = ["sslmode", "sslrootcert", "sslcert", "sslkey"].map(|name| parameters.take(name));
    let [mode, authority, certificate, key] = options.each_ref().map(Option::as_deref);
    let (mode, check) = demands(mode, authority)?;
    let known = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];
    let oldest = parameters.choose("ssl_min_protocol_version", &known)?.unwrap_or(2);
    let newest = parameters.choose("ssl_max_protocol_version", &known[oldest.max(2)..])?;
    let versions = &[&TLS12, &TLS13][oldest.max(2) - 2..=newest.unwrap_or(3) - 2];

    let trusted = match authority {
        _ if check == Check::Nothing => Vec::new(),
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => certificates("sslrootcert", path)?,
    };
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Verifier::new(check, trusted, provider.signature_verification_algorithms);
    let tls = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(versions)
        .map_err(|error| Error::Broken(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut tls = match (certificate, key) {
        (None, None) => tls.with_no_client_auth(),
        (Some(certificate), Some(key)) => tls
            .with_client_auth_cert(certificates("sslcert", certificate)?, private_key(key)?)
            .map_err(|error| bad_url(format!("sslcert and sslkey: {error}")))?,
        _ => return Err(bad_url("sslcert and sslkey go together")),
    };
    tls.enable_sni = parameters.choose("sslsni", &[("0", false), ("1", true)])?.unwrap_or(true);
    tls.alpn_protocols = vec![b"postgresql".into()];
    Ok((mode, MakeRustlsConnect::new(tls)))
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
