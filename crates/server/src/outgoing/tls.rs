//! Whom an outgoing request trusts, and how it proves who sent it.

use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use evenmatch_terms::Fault;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};

static SYSTEM_AUTHORITIES: LazyLock<Arc<RootCertStore>> =
    LazyLock::new(|| authorities(rustls_native_certs::load_native_certs().certs));

/// By default, the system's authorities and no client certificate.
#[derive(Clone, Copy, Default)]
pub(crate) struct TlsFiles<'a> {
    /// The only authorities to trust, as PEM.
    pub(crate) ca_file: Option<&'a Path>,
    /// A client certificate and its key, as PEM.
    pub(crate) identity_file: Option<&'a Path>,
}

impl TlsFiles<'_> {
    pub(super) fn settings(self) -> Result<ClientConfig, Fault> {
        let roots = match self.ca_file {
            Some(file) => authorities(certificates(file).map_err(|fault| fault.within("ca_file"))?),
            None => Arc::clone(&SYSTEM_AUTHORITIES),
        };
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let settings = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Fault::new(error.to_string()))?
            .with_root_certificates(roots);
        let Some(file) = self.identity_file else { return Ok(settings.with_no_client_auth()) };
        let identified = certificates(file).and_then(|chain| {
            // The parser's own words are left out, since they may quote the file.
            let key = PrivateKeyDer::from_pem_file(file).map_err(|_| {
                file_error(file, "it holds no private key")
                    .help("append the key to the certificate")
            })?;
            settings.with_client_auth_cert(chain, key).map_err(|error| file_error(file, error))
        });
        identified.map_err(|fault| fault.within("identity_file"))
    }
}

fn authorities(certificates: Vec<CertificateDer<'_>>) -> Arc<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    Arc::new(roots)
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, Fault> {
    let metadata = file.metadata().map_err(|error| file_error(file, error))?;
    if !metadata.is_file() {
        return Err(file_error(file, "it is not a file"));
    }
    let pem = std::fs::read(file).map_err(|error| file_error(file, error))?;
    let found: Option<Vec<_>> = CertificateDer::pem_slice_iter(&pem).map(Result::ok).collect();
    found
        .filter(|found| !found.is_empty())
        .ok_or_else(|| file_error(file, "it holds no PEM certificate"))
}

fn file_error(file: &Path, cause: impl Display) -> Fault {
    Fault::new(format!("{}: {cause}", file.display()))
}
