//! Errors that the console words itself, in the visitor's language.

use axum::http::StatusCode;

use crate::http::Problem;

/// The type of such a problem. Any other comes from the API, and is in English.
pub(super) const TRANSLATED: &str = "console";

pub(super) fn translated(status: StatusCode, detail: &str) -> Problem {
    Problem::new(status, detail).of_type(TRANSLATED)
}

/// What is wrong with a form.
pub(super) fn invalid(detail: &str) -> Problem {
    translated(StatusCode::UNPROCESSABLE_ENTITY, detail)
}
