//! The game's side of the HTTP API.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use reqwest::blocking::Client;
use rustls::{ClientConfig, RootCertStore};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{At, Failure, Outcome};

pub(super) struct Api {
    url: String,
    http: Client,
    /// A player's token, for calls that come from their device.
    token: Option<String>,
}

impl Api {
    pub(super) fn new(address: SocketAddr) -> Outcome<Self> {
        // The demo only speaks plain HTTP, but a client cannot be built without TLS settings.
        #[allow(deprecated, reason = "ring is the provider that the server is built with")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_root_certificates(RootCertStore::empty())
            .with_no_client_auth();
        let http = Client::builder().tls_backend_preconfigured(tls).no_proxy();
        let http = http.timeout(Duration::from_secs(60)).build()?;
        Ok(Self { url: format!("http://{address}"), http, token: None })
    }

    /// The API as this player's own device calls it.
    pub(super) fn as_player(&self, player: &str) -> Outcome<Self> {
        let issued = self.insist("POST", "/v1/tokens", &serde_json::json!({"player": player}))?;
        let token = issued["token"].as_str().map(str::to_owned);
        Ok(Self { url: self.url.clone(), http: self.http.clone(), token })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) fn get<T: DeserializeOwned>(&self, path: &str) -> Outcome<T> {
        serde_json::from_value(self.insist("GET", path, &Value::Null)?).at(path)
    }

    /// A call that nothing should stand in the way of.
    pub(super) fn insist(&self, method: &str, path: &str, body: &Value) -> Outcome<Value> {
        self.ask(method, path, body)?.ok_or_else(|| Failure::input(format!("{path} was refused")))
    }

    /// `None` if the state of things forbids it for now. That is part of play: a cancel comes too
    /// late, or a visitor has suspended a bot or drained a queue.
    pub(super) fn ask(&self, method: &str, path: &str, body: &Value) -> Outcome<Option<Value>> {
        let mut request = self.http.request(method.parse()?, [&self.url, path].concat());
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        if !body.is_null() {
            request = request.json(body);
        }
        let response = request.send().at(path)?;
        let (status, text) = (response.status().as_u16(), response.text().at(path)?);
        match status {
            200..300 => Ok(Some(serde_json::from_str(&text).at(path)?)),
            403 | 404 | 409 | 429 | 503 => Ok(None),
            _ => Err(Failure::input(format!("{method} {path}: {text}"))),
        }
    }
}
