//! The game's side of the HTTP API.

use std::net::SocketAddr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Request;

use crate::failure::{At, Failure, Outcome};

pub(super) struct Api {
    url: String,
    agent: Agent,
    /// A player's token, for calls that come from their device.
    token: Option<String>,
}

impl Api {
    pub(super) fn new(address: SocketAddr) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None);
        let config = config.timeout_global(Some(Duration::from_secs(60)));
        Self { url: format!("http://{address}"), agent: config.build().into(), token: None }
    }

    /// The API as this player's own device calls it.
    pub(super) fn as_player(&self, player: &str) -> Outcome<Self> {
        let issued = self.insist("POST", "/v1/tokens", &serde_json::json!({"player": player}))?;
        let token = issued["token"].as_str().map(str::to_owned);
        Ok(Self { url: self.url.clone(), agent: self.agent.clone(), token })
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
        let mut request = Request::builder().method(method).uri([&self.url, path].concat());
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = match body {
            Value::Null => self.agent.run(request.body(())?),
            _ => self
                .agent
                .run(request.header("content-type", "application/json").body(body.to_string())?),
        };
        let (head, mut body) = response.at(path)?.into_parts();
        let text = body.with_config().limit(u64::MAX).read_to_string().at(path)?;
        match head.status.as_u16() {
            200..300 => Ok(Some(serde_json::from_str(&text).at(path)?)),
            403 | 404 | 409 | 429 | 503 => Ok(None),
            _ => Err(Failure::input(format!("{method} {path}: {text}"))),
        }
    }
}
