//! Teams as JSON, or as CSV.

use axum::response::Response;
use evenmatch_formats::roster;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;

use crate::http::{Answer, Json, Problem, Reply, ResponseSpec, with_type};

#[derive(Deserialize, JsonSchema)]
pub(super) struct InFormat {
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
    Json(Box<roster::Answer>),
    Csv(Vec<u8>),
}

impl InFormat {
    pub(super) fn write(self, answer: roster::Answer) -> Answer<Teams> {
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
        let mut responses = Json::<roster::Answer>::responses(generator);
        responses.push(ResponseSpec::text("text/csv"));
        responses
    }
}
