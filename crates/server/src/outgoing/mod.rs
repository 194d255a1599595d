//! The requests that the service itself makes: to webhooks, allocators and login providers.
//!
//! It calls only the addresses in the config, and those at which the config's issuers publish their
//! keys. It follows no redirect. No error names the address, whose path or query may be a secret.

mod signature;
mod tls;

use std::error::Error;
use std::time::Duration;

use evenmatch_terms::{Fault, Span};
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{StatusCode, Url, redirect};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::signature::WebhookSigner;
pub(crate) use self::tls::TlsFiles;

const MAX_ANSWER_BYTES: usize = 1 << 20;
/// How much of a refusal's body is kept for the log, and how long any unneeded body is waited for.
const MAX_REASON_CHARS: usize = 500;
const TIME_FOR_A_BODY: Duration = Duration::from_millis(100);

/// Sends requests, and keeps its connections open between requests.
#[derive(Clone)]
pub(crate) struct Client {
    http: reqwest::Client,
    signer: Option<WebhookSigner>,
    timeout: Span,
}

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("it answered {status}")]
    Status { status: StatusCode, retry_after: Option<Span>, body: String },
    #[error("it did not answer within {0}")]
    Timeout(Span),
    #[error("it could not be reached: {0}")]
    Unreachable(String),
    #[error("its answer cannot be used: {0}")]
    Unusable(String),
}

impl RequestError {
    /// Whether the receiver said that it wants no more requests.
    pub(crate) fn is_gone(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::GONE, .. })
    }
}

impl Client {
    /// Connecting may take `timeout`, and a whole request `grace` more.
    pub(crate) fn new(
        tls: TlsFiles<'_>,
        signer: Option<WebhookSigner>,
        timeout: Span,
        grace: Span,
    ) -> Result<Self, Fault> {
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.settings()?)
            .redirect(redirect::Policy::none())
            .connect_timeout(timeout.into())
            .timeout((timeout + grace).into())
            // Shorter than most servers wait, so that we seldom write to a connection as it closes.
            .pool_idle_timeout(Duration::from_secs(4))
            .user_agent(concat!("evenmatch/", env!("CARGO_PKG_VERSION")))
            .build()
            .map_err(|error| Fault::new(root_cause(&error)))?;
        Ok(Self { http, signer, timeout: timeout + grace })
    }

    /// Posts a message, and gives the body of a 2xx answer. `id` must not hold a full stop.
    pub(crate) async fn call(
        &self,
        url: &Url,
        id: &str,
        body: &impl Serialize,
    ) -> Result<Vec<u8>, RequestError> {
        let answer = self.post(url, id, body).await?;
        self.read(answer).await
    }

    /// Posts a message. A 2xx status is success, whatever follows it.
    pub(crate) async fn deliver(
        &self,
        url: &Url,
        id: &str,
        body: &impl Serialize,
    ) -> Result<(), RequestError> {
        let answer = self.post(url, id, body).await?;
        // Only a connection whose answer has been read can be used again.
        let _ = tokio::time::timeout(TIME_FOR_A_BODY, self.read(answer)).await;
        Ok(())
    }

    /// Gets a JSON document.
    pub(crate) async fn fetch<T: DeserializeOwned>(&self, url: &Url) -> Result<T, RequestError> {
        let answer =
            self.http.get(url.clone()).send().await.map_err(|error| self.classify(error))?;
        let status = answer.status();
        if !status.is_success() {
            return Err(RequestError::Status { status, retry_after: None, body: String::new() });
        }
        let body = self.read(answer).await?;
        serde_json::from_slice(&body).map_err(|error| RequestError::Unusable(error.to_string()))
    }

    async fn post(
        &self,
        url: &Url,
        id: &str,
        body: &impl Serialize,
    ) -> Result<reqwest::Response, RequestError> {
        let body = serde_json::to_vec(body)
            .map_err(|error| RequestError::Unreachable(error.to_string()))?;
        let mut request = self.http.post(url.clone()).header(CONTENT_TYPE, "application/json");
        if let Some(signer) = &self.signer {
            let timestamp = evenmatch_store::wall_clock().millis() / 1000;
            request = request
                .header("webhook-id", id)
                .header("webhook-timestamp", timestamp)
                .header("webhook-signature", signer.sign(id, timestamp, &body));
        }
        let answer = request.body(body).send().await.map_err(|error| self.classify(error))?;
        if answer.status().is_success() {
            return Ok(answer);
        }
        let retry_after = answer.headers().get(RETRY_AFTER).and_then(|value| {
            Some(Span::from_secs(value.to_str().ok()?.parse::<u32>().ok()?.into()))
        });
        let status = answer.status();
        let body = tokio::time::timeout(TIME_FOR_A_BODY, self.read(answer)).await;
        let body = body.ok().and_then(Result::ok).unwrap_or_default();
        let body = String::from_utf8_lossy(&body).trim().chars().take(MAX_REASON_CHARS).collect();
        Err(RequestError::Status { status, retry_after, body })
    }

    async fn read(&self, mut answer: reqwest::Response) -> Result<Vec<u8>, RequestError> {
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(|error| self.classify(error))? {
            if body.len() + chunk.len() > MAX_ANSWER_BYTES {
                return Err(RequestError::Unusable(format!("it is over {MAX_ANSWER_BYTES} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    fn classify(&self, error: reqwest::Error) -> RequestError {
        if error.is_timeout() && !error.is_connect() {
            RequestError::Timeout(self.timeout)
        } else {
            RequestError::Unreachable(root_cause(&error.without_url()))
        }
    }
}

/// An address from the config, whose key is `key`.
pub(crate) fn address(key: &str, url: &str) -> Result<Url, Fault> {
    Url::parse(url).map_err(|error| Fault::at(key, format!("is not an address: {error}")))
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
