//! Teams as JSON or as CSV, or the reason why there are none.

use axum::response::Response;
use evenmatch_formats::roster::{self, SplitError};
use evenmatch_terms::Fault;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;

use crate::http::{Answer, Json, Problem, Reply, ResponseSpec, with_type};

#[derive(Deserialize, JsonSchema)]
pub(super) struct FormatQuery {
    /// `json`, which is the default, or `csv` for one row a player.
    format: Option<Format>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SplitFormat")]
enum Format {
    Json,
    Csv,
}

pub(super) enum Teams {
    Json(Box<roster::SplitAnswer>),
    Csv(Vec<u8>),
}

impl FormatQuery {
    pub(super) fn write(self, answer: roster::SplitAnswer) -> Answer<Teams> {
        let Some(Format::Csv) = self.format else { return Ok(Teams::Json(Box::new(answer))) };
        let mut csv = Vec::new();
        answer.write_csv(&mut csv).map_err(Problem::internal)?;
        Ok(Teams::Csv(csv))
    }
}

impl Reply for Teams {
    fn into_response(self) -> Response {
        match self {
            Self::Json(answer) => Json(answer).into_response(),
            Self::Csv(csv) => with_type("text/csv; charset=utf-8", csv),
        }
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        let mut responses = Json::<roster::SplitAnswer>::responses(generator);
        responses.push(ResponseSpec::text("text/csv"));
        responses
    }
}

pub(super) fn refusal(error: SplitError) -> Problem {
    match error {
        SplitError::Invalid(fault) => fault.into(),
        other => Fault::new(other.to_string()).into(),
    }
}
