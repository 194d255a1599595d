//! Why a ticket or a match ended, or was sent back.

use std::fmt;

use evenmatch_terms::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a ticket or a match ended, or was sent back. Its text is for players to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The ticket's owner cancelled it.
    Withdrawn,
    /// One of the ticket's players was suspended, or got a cooldown.
    Barred,
    /// The ticket reached its queue's timeout.
    TimedOut,
    /// The ticket's client sent no heartbeat.
    Lapsed,
    /// A new config dropped the ticket's queue.
    QueueRemoved,
    /// The schedule closed the ticket's queue.
    QueueClosed,
    /// A new config refuses the ticket, for this cause.
    NotAdmitted(String),
    /// A player declined the ready check.
    Declined,
    /// A player let the ready check run out.
    NotAccepted,
    /// The service was down during the ready check.
    Interrupted,
    /// A player left before the match began.
    PlayerLeft,
    /// No game server was allocated.
    NoServer { region: Option<Name>, cause: String },
    /// The result did not come within `result_timeout`.
    NoResult,
    /// No moderator settled the dispute within `dispute_timeout`.
    Unsettled,
    /// A member joined or left the ticket's party.
    PartyChanged,
    /// The game aborted the match, and gave this text.
    Aborted(String),
}

/// The kind of a `reason`, for programs. Later releases add values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReasonCode {
    Withdrawn,
    Barred,
    TimedOut,
    Lapsed,
    QueueRemoved,
    QueueClosed,
    NotAdmitted,
    Declined,
    NotAccepted,
    Interrupted,
    PlayerLeft,
    NoServer,
    NoResult,
    Unsettled,
    PartyChanged,
    Aborted,
}

impl Reason {
    /// Its kind.
    pub fn code(&self) -> ReasonCode {
        match self {
            Self::Withdrawn => ReasonCode::Withdrawn,
            Self::Barred => ReasonCode::Barred,
            Self::TimedOut => ReasonCode::TimedOut,
            Self::Lapsed => ReasonCode::Lapsed,
            Self::QueueRemoved => ReasonCode::QueueRemoved,
            Self::QueueClosed => ReasonCode::QueueClosed,
            Self::NotAdmitted(_) => ReasonCode::NotAdmitted,
            Self::Declined => ReasonCode::Declined,
            Self::NotAccepted => ReasonCode::NotAccepted,
            Self::Interrupted => ReasonCode::Interrupted,
            Self::PlayerLeft => ReasonCode::PlayerLeft,
            Self::NoServer { .. } => ReasonCode::NoServer,
            Self::NoResult => ReasonCode::NoResult,
            Self::Unsettled => ReasonCode::Unsettled,
            Self::PartyChanged => ReasonCode::PartyChanged,
            Self::Aborted(_) => ReasonCode::Aborted,
        }
    }

    /// The `reason` and `reason_code` of a record.
    pub(crate) fn fields(&self) -> (Option<String>, Option<ReasonCode>) {
        (Some(self.to_string()), Some(self.code()))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Withdrawn => out.write_str("it was withdrawn"),
            Self::Barred => out.write_str("one of its players may not queue for now"),
            Self::TimedOut => out.write_str("no match was found in time"),
            Self::Lapsed => out.write_str("its client went silent"),
            Self::QueueRemoved => out.write_str("its queue no longer exists"),
            Self::QueueClosed => out.write_str("its queue has closed"),
            Self::NotAdmitted(cause) => {
                write!(out, "the queue's rules no longer admit it: {cause}")
            }
            Self::Declined => out.write_str("a player declined"),
            Self::NotAccepted => out.write_str("a player did not accept in time"),
            Self::Interrupted => {
                out.write_str("the service was interrupted during the ready check")
            }
            Self::PlayerLeft => out.write_str("a player left"),
            Self::NoServer { region: Some(region), cause } => {
                write!(out, "could not allocate a game server in `{region}`: {cause}")
            }
            Self::NoServer { region: None, cause } => {
                write!(out, "could not allocate a game server: {cause}")
            }
            Self::NoResult => out.write_str("no result was reported in time"),
            Self::Unsettled => out.write_str("its disputed result was not settled in time"),
            Self::PartyChanged => out.write_str("the members of its party changed"),
            Self::Aborted(text) => out.write_str(text),
        }
    }
}
