//! A studio's own HTTP endpoint, which keeps what it is sent and answers as the test says.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use evenmatch_testkit::eventually;
use hmac::{Hmac, KeyInit, Mac};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;
use sha2::Sha256;

use crate::certificates::Identity;

pub(crate) struct Endpoint {
    pub(crate) url: String,
    state: Arc<Mutex<State>>,
}

struct State {
    requests: Vec<Request>,
    script: Box<dyn FnMut(&Request) -> Answer + Send>,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) line: String,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) body: String,
}

pub(crate) enum Answer {
    Status(u16),
    Body(u16, String),
    Redirect(String),
    /// Nothing, until the caller hangs up.
    Silence,
}

impl Endpoint {
    pub(crate) fn start(script: impl FnMut(&Request) -> Answer + Send + 'static) -> Self {
        Self::listen(None, Box::new(script))
    }

    /// One that speaks TLS, and only to a client whose certificate `clients` has signed.
    pub(crate) fn start_mutual_tls(
        identity: &Identity,
        clients: &Identity,
        script: impl FnMut(&Request) -> Answer + Send + 'static,
    ) -> Self {
        let der = |identity: &Identity| {
            CertificateDer::from_pem_slice(identity.certificate.as_bytes()).unwrap()
        };
        let mut roots = RootCertStore::empty();
        roots.add(der(clients)).unwrap();
        let key = PrivateKeyDer::from_pem_slice(identity.key.as_bytes()).unwrap();
        #[allow(deprecated, reason = "it is the provider that the service uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
        let tls = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(verifier.build().unwrap())
            .with_single_cert(vec![der(identity)], key);
        Self::listen(Some(tls.unwrap().into()), Box::new(script))
    }

    fn listen(
        tls: Option<Arc<ServerConfig>>,
        script: Box<dyn FnMut(&Request) -> Answer + Send>,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { requests: Vec::new(), script }));
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, tls) = (Arc::clone(&shared), tls.clone());
                thread::spawn(move || match tls {
                    Some(tls) => serve_connection(
                        StreamOwned::new(ServerConnection::new(tls).unwrap(), stream),
                        &state,
                    ),
                    None => serve_connection(stream, &state),
                });
            }
        });
        Self { url, state }
    }

    /// Answers like this from now on, and forgets the requests so far.
    pub(crate) fn switch_to(&self, script: impl FnMut(&Request) -> Answer + Send + 'static) {
        *self.state.lock().unwrap() = State { requests: Vec::new(), script: Box::new(script) };
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().requests.clone()
    }

    /// The requests so far, once there are at least `count`.
    #[track_caller]
    pub(crate) fn wait_for(&self, count: usize) -> Vec<Request> {
        eventually(&format!("{count} requests"), || {
            Some(self.requests()).filter(|all| all.len() >= count)
        })
    }
}

fn serve_connection(stream: impl Read + Write, state: &Mutex<State>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    while let Some(request) = read_request(&mut stream)? {
        let answer = {
            let mut state = state.lock().unwrap();
            state.requests.push(request.clone());
            (state.script)(&request)
        };
        let (status, header, body) = match answer {
            Answer::Status(status) => (status, String::new(), String::new()),
            Answer::Body(status, body) => (status, String::new(), body),
            Answer::Redirect(url) => (307, format!("location: {url}\r\n"), String::new()),
            Answer::Silence => continue,
        };
        let text =
            format!("HTTP/1.1 {status} \r\n{header}content-length: {}\r\n\r\n{body}", body.len());
        stream.get_mut().write_all(text.as_bytes())?;
    }
    Ok(())
}

fn read_request(stream: &mut impl BufRead) -> io::Result<Option<Request>> {
    let mut head = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let Some(line) = head.next() else { return Ok(None) };
    let pair =
        |line: String| line.split_once(": ").map(|(name, value)| (name.into(), value.into()));
    let headers: BTreeMap<String, String> = head.filter_map(pair).collect();
    let mut body =
        vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body)?;
    Ok(Some(Request { line, headers, body: String::from_utf8(body).unwrap() }))
}

impl Request {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub(crate) fn id(&self) -> &str {
        &self.headers["webhook-id"]
    }

    /// Verifies it as the Standard Webhooks specification tells a receiver to.
    pub(crate) fn is_signed_with(&self, secret: &str) -> bool {
        let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
        let signed = [self.id(), &self.headers["webhook-timestamp"], &self.body].join(".");
        let digest = Hmac::<Sha256>::new_from_slice(&key).unwrap().chain_update(signed).finalize();
        let expected = format!("v1,{}", BASE64_STANDARD.encode(digest.into_bytes()));
        self.headers["webhook-signature"].split(' ').any(|signature| signature == expected)
    }
}
