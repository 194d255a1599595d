//! A blocking HTTP client that reads like the request it sends.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request, Response};

/// Calls one server, with one key or none.
#[derive(Clone)]
pub struct Client {
    url: String,
    agent: Agent,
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

impl Client {
    /// A client of the server at `url`, such as `http://127.0.0.1:7700`.
    pub fn new(url: &str, key: Option<&str>) -> Self {
        let config =
            Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let config =
            config.allow_non_standard_methods(true).timeout_global(Some(Duration::from_secs(90)));
        let client = Self { url: url.into(), agent: config.build().into(), headers: Vec::new() };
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
    pub fn send(&self, method: &str, path: &str, body: &str) -> Result<Reply, ureq::Error> {
        let (parts, mut body) = self.run(method, path, body)?.into_parts();
        let text = body.with_config().limit(u64::MAX).read_to_string()?;
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, text })
    }

    /// The data of each server-sent event, until the stream ends or breaks.
    pub fn stream(&self, path: &str) -> Result<impl Iterator<Item = Value> + use<>, ureq::Error> {
        let lines = self.lines(path)?.lines().map_while(Result::ok);
        Ok(lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok()))
    }

    /// A stream of server-sent events, as it comes.
    pub fn lines(&self, path: &str) -> Result<impl BufRead + use<>, ureq::Error> {
        let response = self.with_header("accept", "text/event-stream").run("GET", path, "")?;
        if response.status() != 200 {
            return Err(ureq::Error::StatusCode(response.status().as_u16()));
        }
        Ok(BufReader::new(response.into_body().into_reader()))
    }

    fn run(
        &self,
        method: &str,
        path: &str,
        body: &str,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri([&self.url, path].concat());
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if body.is_empty() {
            return self.agent.run(request.body(())?);
        }
        self.agent.run(request.header("content-type", "application/json").body(body)?)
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
