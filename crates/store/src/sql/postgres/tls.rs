//! The TLS settings of a PostgreSQL URL: `sslmode` and `sslrootcert`.
//!
//! `require`, `verify-ca` and `verify-full` all check the certificate and the host's name. With no
//! `sslmode`, TLS is required when `sslrootcert` is given, and off otherwise.

use std::fmt::Display;
use std::sync::Arc;

use evenmatch_terms::Fault;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Error, Result};

pub(super) fn settings(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    let (base, query) = url.split_once('?').unwrap_or((url, ""));
    let (mut mode, mut authority, mut others) = (None, None, Vec::new());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some(("sslmode", value)) => mode = Some(value),
            Some(("sslrootcert", value)) => authority = Some(value),
            _ => others.push(pair),
        }
    }
    let mode = match mode {
        None if authority.is_some() => SslMode::Require,
        None | Some("disable") => SslMode::Disable,
        Some("allow" | "prefer") => SslMode::Prefer,
        Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
        Some(other) => return Err(bad_url(format!("`{other}` is not an sslmode"))),
    };
    let mut config: Config = format!("{base}?{}", others.join("&"))
        .parse()
        .map_err(|error| bad_url(std::error::Error::source(&error).unwrap_or(&error)))?;
    config.ssl_mode(mode);

    let roots = if mode == SslMode::Disable { RootCertStore::empty() } else { roots(authority)? };
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::Broken(error.to_string()))?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok((config, MakeRustlsConnect::new(tls)))
}

fn roots(authority: Option<&str>) -> Result<RootCertStore> {
    let certificates = match authority {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => {
            let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
            CertificateDer::pem_file_iter(&*path)
                .and_then(Iterator::collect)
                .map_err(|error| bad_url(format!("sslrootcert {path}: {error}")))?
        }
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    Ok(roots)
}

fn bad_url(cause: impl Display) -> Error {
    Fault::new(format!("the database URL is wrong: {cause}")).into()
}
