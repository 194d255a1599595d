//! Errors that the console words itself, in the visitor's language.

use axum::http::StatusCode;
use evenmatch_terms::{Fault, Language};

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

/// A fault in a form, in this language if it has been translated.
pub(super) fn of_fault(fault: Fault, language: Language) -> Problem {
    fault.in_language(language).map_or_else(|| fault.into(), |fault| invalid(&fault.to_string()))
}
