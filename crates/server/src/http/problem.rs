//! Errors, as the problem documents of RFC 9457.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use evenmatch_store::Error;
use evenmatch_terms::{Fault, Span};
use schemars::JsonSchema;
use serde::Serialize;

use super::with_type;

const A_MOMENT: Span = Span::from_secs(1);

/// Why a request was refused.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    r#type: &'static str,
    /// The status, in words.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// The place, the cause, and perhaps the fix.
    detail: String,
    /// The field at fault, such as `players.0.rating`.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Seconds after which the request may succeed, as in the `Retry-After` header.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u64>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, detail: impl Display) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or("Error"),
            status: status.as_u16(),
            detail: detail.to_string(),
            field: None,
            retry_after: None,
        }
    }

    /// The request cannot be read.
    pub(crate) fn malformed(fault: Fault) -> Self {
        Self::of_fault(StatusCode::BAD_REQUEST, &fault)
    }

    pub(crate) fn unauthorized(detail: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, detail)
    }

    pub(crate) fn forbidden(detail: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub(crate) fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub(crate) fn too_many_requests(detail: impl Display, wait: Span) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(wait)
    }

    pub(crate) fn unavailable(detail: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail).retry_after(A_MOMENT)
    }

    /// A fault of ours. Its cause goes to the log, not to the caller.
    pub(crate) fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed: its log has the cause")
    }

    fn of_fault(status: StatusCode, fault: &Fault) -> Self {
        let field = (!fault.path.is_empty()).then(|| fault.path.join("."));
        Self { field, ..Self::new(status, fault) }
    }

    fn retry_after(self, wait: Span) -> Self {
        Self { retry_after: Some(wait.millis().unsigned_abs().div_ceil(1000)), ..self }
    }

    pub(crate) fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    pub(crate) fn detail(&self) -> &str {
        &self.detail
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self::of_fault(StatusCode::UNPROCESSABLE_ENTITY, &fault)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(fault) => fault.into(),
            Error::NotFound(detail) => Self::not_found(detail),
            Error::Conflict(detail) => Self::new(StatusCode::CONFLICT, detail),
            Error::Forbidden(detail) => Self::forbidden(detail),
            Error::CoolingDown(detail, wait) => {
                Self::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(wait)
            }
            Error::Full(detail) => Self::unavailable(detail),
            // The jobs log the cause, once, where each request would log it thousands of times.
            Error::Unavailable(_) | Error::Contended(_) => {
                Self::unavailable("the database is unavailable: try again")
            }
            other => Self::internal(other),
        }
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let body = serde_json::to_vec(&self).unwrap_or_default();
        let mut response = with_type("application/problem+json", body);
        *response.status_mut() = self.status();
        if let Some(seconds) = self.retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status() == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
