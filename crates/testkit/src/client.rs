//! A blocking HTTP client that reads like the request it sends.

use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use reqwest::blocking::{self, RequestBuilder};
use reqwest::header::HeaderMap;
use reqwest::{Method, redirect};
use rustls::{ClientConfig, RootCertStore};
use serde_json::Value;

/// So that a request which hangs fails its test.
const TIMEOUT: Duration = Duration::from_secs(90);
/// A stream may stay open for the whole of a test.
const STREAM_TIMEOUT: Duration = Duration::from_secs(900);

/// Calls one server, with one key or none.
#[derive(Clone)]
pub struct Client {
    url: String,
    http: blocking::Client,
    headers: Vec<(String, String)>,
}

/// An answer, of any status.
#[derive(Debug)]
pub struct Reply {
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body.
    pub text: String,
}

/// A client with connections of its own, which uses no proxy and follows no redirect.
pub fn http_client() -> blocking::Client {
    // It only speaks plain HTTP, but cannot be built without TLS settings.
    #[allow(deprecated, reason = "ring is the provider that the server is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let tls = tls.unwrap().with_root_certificates(RootCertStore::empty()).with_no_client_auth();
    let builder = blocking::Client::builder().tls_backend_preconfigured(tls);
    builder.no_proxy().redirect(redirect::Policy::none()).build().unwrap()
}

impl Client {
    /// A client of the server at `url`, such as `http://127.0.0.1:7700`.
    pub fn new(url: &str, key: Option<&str>) -> Self {
        let client = Self { url: url.into(), http: http_client(), headers: Vec::new() };
        key.map_or_else(|| client.clone(), |key| client.with_key(key))
    }

    /// The server's address, with `http://`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The same client, with another key or a player token.
    pub fn with_key(&self, key: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {key}"))
    }

    /// The same client, with a header added or replaced.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(old, _)| !old.eq_ignore_ascii_case(name));
        client.headers.push((name.into(), value.into()));
        client
    }

    /// `GET`.
    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "").unwrap()
    }

    /// `DELETE`.
    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "").unwrap()
    }

    /// `POST`, with JSON.
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, &body.to_string()).unwrap()
    }

    /// `PUT`, with JSON.
    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", path, &body.to_string()).unwrap()
    }

    /// Any request. An error means that no whole answer came.
    pub fn send(&self, method: &str, path: &str, body: &str) -> reqwest::Result<Reply> {
        let response = self.request(method, path, body).timeout(TIMEOUT).send()?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Reply { status, headers, text: String::from_utf8(response.bytes()?.into()).unwrap() })
    }

    /// The data of each server-sent event, until the stream ends or breaks.
    pub fn stream(&self, path: &str) -> reqwest::Result<impl Iterator<Item = Value> + use<>> {
        let lines = self.lines(path)?.lines().map_while(Result::ok);
        Ok(lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok()))
    }

    /// A stream of server-sent events, as it comes.
    pub fn lines(&self, path: &str) -> reqwest::Result<impl BufRead + use<>> {
        let request = self.request("GET", path, "").header("accept", "text/event-stream");
        request.timeout(STREAM_TIMEOUT).send()?.error_for_status().map(BufReader::new)
    }

    fn request(&self, method: &str, path: &str, body: &str) -> RequestBuilder {
        let method = Method::from_bytes(method.as_bytes()).unwrap();
        let mut request = self.http.request(method, [&self.url, path].concat());
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if body.is_empty() {
            return request;
        }
        request.header("content-type", "application/json").body(body.to_owned())
    }
}

impl Reply {
    /// The JSON body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    /// The JSON body, after checking the status.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.json()
    }

    /// A header, or "" if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
