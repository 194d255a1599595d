//! Errors, as the problem documents of RFC 9457.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use evenmatch_engine::{MatchStatus, Refusal};
use evenmatch_store::Error;
use evenmatch_terms::{Fault, GroupId, MatchId, Name, PlayerId, Span, TicketId, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::with_type;

const TYPE_PREFIX: &str = "urn:evenmatch:problem:";
const RETRY_WHEN_UNAVAILABLE: Span = Span::from_secs(1);

/// What a route gives back.
pub(crate) type Answer<T> = Result<T, Problem>;

/// Why a request was refused.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Problem {
    /// The kind of problem, such as `urn:evenmatch:problem:already-queued`. Later releases add kinds.
    r#type: String,
    /// The status, in words.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// The place, the cause, and perhaps the fix.
    detail: Box<str>,
    /// The field at fault, such as `players.0.rating`.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Seconds after which the request may succeed, as in the `Retry-After` header.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u64>,
    #[serde(flatten)]
    about: Box<About>,
}

/// What a refusal is about, for programs.
#[derive(Debug, Default, Serialize, JsonSchema)]
struct About {
    /// The player who is in the way, or is not allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
    /// The ticket that is in the way, or was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    ticket_id: Option<TicketId>,
    /// The match that is in the way, or was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    match_id: Option<MatchId>,
    /// Where that match stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    match_status: Option<MatchStatus>,
    /// The party, lobby or challenge that is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    room_id: Option<GroupId>,
    /// The queue that takes no tickets.
    #[serde(skip_serializing_if = "Option::is_none")]
    queue: Option<Name>,
    /// When the player's cooldown ends, or the queue opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Time>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, detail: impl Display) -> Self {
        let kind = match status.as_u16() {
            400 => "malformed",
            401 => "unauthorized",
            403 => "forbidden",
            404 => "not-found",
            405 => "wrong-method",
            408 => "too-slow",
            409 => "conflict",
            410 => "gone",
            413 => "too-large",
            422 => "invalid",
            429 => "rate-limited",
            503 => "unavailable",
            _ => "internal",
        };
        Self {
            r#type: [TYPE_PREFIX, kind].concat(),
            title: status.canonical_reason().unwrap_or("Error"),
            status: status.as_u16(),
            detail: detail.to_string().into(),
            field: None,
            retry_after: None,
            about: Box::default(),
        }
    }

    /// Gives it a narrower kind than its status does.
    pub(crate) fn of_type(self, kind: &str) -> Self {
        Self { r#type: [TYPE_PREFIX, kind].concat(), ..self }
    }

    pub(crate) fn is_of_type(&self, kind: &str) -> bool {
        self.r#type.strip_prefix(TYPE_PREFIX) == Some(kind)
    }

    pub(crate) fn login_refused(detail: impl Display) -> Self {
        Self::unauthorized(detail).of_type("login-refused")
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
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail).retry_after(RETRY_WHEN_UNAVAILABLE)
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
            Error::Refused(refusal) => (*refusal).into(),
            Error::Full(detail) | Error::Settling(detail) => Self::unavailable(detail),
            // The jobs log the cause, once, where each request would log it thousands of times.
            Error::Unavailable(_) | Error::Contended(_) => {
                Self::unavailable("the database is unavailable: try again")
            }
            other => Self::internal(other),
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let (detail, mut about) = (refusal.to_string(), About::default());
        let conflict = |kind| Self::new(StatusCode::CONFLICT, &detail).of_type(kind);
        let problem = match refusal {
            Refusal::Invalid(fault) => fault.into(),
            Refusal::NoTicket(_) | Refusal::NoMatch(_) | Refusal::NoRoom(_) => {
                Self::not_found(&detail)
            }
            Refusal::IdTaken(ticket) => {
                about.ticket_id = Some(ticket);
                conflict("id-taken")
            }
            Refusal::AlreadyQueued { player, ticket } => {
                (about.player, about.ticket_id) = (Some(player), Some(ticket));
                conflict("already-queued")
            }
            Refusal::Playing { player, match_id } => {
                (about.player, about.match_id) = (Some(player), Some(match_id));
                conflict("already-playing")
            }
            Refusal::CoolingDown { player, until, remaining } => {
                (about.player, about.until) = (Some(player), Some(until));
                Self::too_many_requests(&detail, remaining).of_type("cooling-down")
            }
            Refusal::Suspended(player) => {
                about.player = Some(player);
                Self::forbidden(&detail).of_type("suspended")
            }
            Refusal::NotInMatch(player) => {
                about.player = Some(player);
                Self::forbidden(&detail).of_type("not-in-match")
            }
            Refusal::NotAllowed(_) => Self::forbidden(&detail),
            Refusal::NotInRoom { player, .. } => {
                about.player = Some(player);
                Self::forbidden(&detail).of_type("not-in-room")
            }
            Refusal::InAnotherRoom { player, room } => {
                (about.player, about.room_id) = (Some(player), Some(room));
                conflict("already-in-room")
            }
            Refusal::AlreadyInvited { player, room } => {
                (about.player, about.room_id) = (Some(player), Some(room));
                conflict("already-invited")
            }
            Refusal::RoomEnded { .. } => conflict("room-ended"),
            Refusal::RoomFull(_) => conflict("room-full"),
            Refusal::NotReady(player) => {
                about.player = Some(player);
                conflict("not-ready")
            }
            Refusal::Draining(queue) => {
                about.queue = Some(queue);
                conflict("queue-closed")
            }
            Refusal::Closed { queue, opens_at } => {
                (about.queue, about.until) = (Some(queue), opens_at);
                conflict("queue-closed")
            }
            Refusal::QueueFull { queue, .. } => {
                about.queue = Some(queue);
                Self::unavailable(&detail).of_type("queue-full")
            }
            Refusal::TooLate { ticket, match_id } => {
                (about.ticket_id, about.match_id) = (Some(ticket), Some(match_id));
                conflict("too-late")
            }
            Refusal::WrongStatus { match_id, status, .. } => {
                (about.match_id, about.match_status) = (Some(match_id), Some(status));
                conflict("wrong-match-status")
            }
            Refusal::AnotherResult(match_id) => {
                about.match_id = Some(match_id);
                conflict("another-result")
            }
        };
        Self { about: Box::new(about), ..problem }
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
