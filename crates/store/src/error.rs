//! Why a command was not carried out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use evenmatch_engine::Refusal;
use evenmatch_terms::Fault;

/// The outcome of a command on the store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command was not carried out. Only after [`Error::Unavailable`] may it have taken effect.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is wrong in itself.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// It names something that does not exist.
    #[error("{0}")]
    NotFound(String),
    /// It clashes with what has already happened.
    #[error("{0}")]
    Conflict(String),
    /// The job that asked has passed to another node, as happens whenever nodes come and go.
    #[error("the job `{0}` has passed to another node")]
    LeaseLost(String),
    /// This player may not do it.
    #[error("{0}")]
    Forbidden(String),
    /// The engine's rules do not allow it.
    #[error(transparent)]
    Refused(Box<Refusal>),
    /// There is no room for it at present.
    #[error("{0}")]
    Full(String),
    /// It needs all of a ladder's players, and some are still on their way into a new season.
    #[error("{0}")]
    Settling(String),
    /// The database cannot be reached, or cannot be written to. Trying again is safe.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// Another transaction was in the way: a deadlock, a unique key or a lock's timeout. Nothing
    /// took effect, and the work can run again.
    #[error("another transaction was in the way: {0}")]
    Contended(String),
    /// The database holds something unexpected, or refused a statement.
    #[error("the store failed: {0}")]
    Broken(String),
}

impl Error {
    /// Whether the database itself failed, which spoils the transaction.
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::Unavailable(_) | Self::Contended(_) | Self::Broken(_))
    }
}

/// A bug in one command must not take the store's thread with it.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Broken("a command panicked".into())))
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(fault) => Self::Invalid(fault),
            other => Self::Refused(Box::new(other)),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Broken(format!("a stored record cannot be read or written: {error}"))
    }
}
