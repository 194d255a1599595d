//! The kinds of answer that a route can give. Each also describes itself for OpenAPI.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use super::{Problem, with_type};

const JSON: &str = "application/json";
const JSON_LINES: &str = "application/x-ndjson";

pub(crate) trait Reply {
    fn into_response(self) -> Response;
    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec>;
}

/// One answer that a route may give.
pub(crate) struct ResponseSpec {
    pub(super) status: StatusCode,
    pub(super) content: Option<(&'static str, Schema)>,
}

impl ResponseSpec {
    pub(crate) fn json<T: JsonSchema>(status: StatusCode, generator: &mut SchemaGenerator) -> Self {
        Self { status, content: Some((JSON, generator.subschema_for::<T>())) }
    }

    /// 200, with text of this media type.
    pub(crate) fn text(media_type: &'static str) -> Self {
        Self {
            status: StatusCode::OK,
            content: Some((media_type, json_schema!({ "type": "string" }))),
        }
    }
}

/// 200, with JSON.
pub(crate) struct Json<T>(pub(crate) T);

/// 201, with JSON.
pub(crate) struct Created<T>(pub(crate) T);

/// 201 the first time, and 200 when the same request comes again.
pub(crate) struct CreatedOrExisting<T> {
    pub(crate) is_new: bool,
    pub(crate) value: T,
}

/// 204.
pub(crate) struct NoContent;

/// 200, with one JSON value a line, streamed.
pub(crate) struct JsonLines(pub(crate) Body);

fn json(status: StatusCode, value: &impl Serialize) -> Response {
    match serde_json::to_vec(value) {
        Ok(body) => (status, with_type(JSON, body)).into_response(),
        Err(error) => Problem::internal(error).into_response(),
    }
}

impl<T: Serialize + JsonSchema> Reply for Json<T> {
    fn into_response(self) -> Response {
        json(StatusCode::OK, &self.0)
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::json::<T>(StatusCode::OK, generator)]
    }
}

impl<T: Serialize + JsonSchema> Reply for Created<T> {
    fn into_response(self) -> Response {
        json(StatusCode::CREATED, &self.0)
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::json::<T>(StatusCode::CREATED, generator)]
    }
}

impl<T: Serialize + JsonSchema> Reply for CreatedOrExisting<T> {
    fn into_response(self) -> Response {
        json(if self.is_new { StatusCode::CREATED } else { StatusCode::OK }, &self.value)
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        [StatusCode::OK, StatusCode::CREATED]
            .map(|status| ResponseSpec::json::<T>(status, generator))
            .into()
    }
}

impl Reply for NoContent {
    fn into_response(self) -> Response {
        StatusCode::NO_CONTENT.into_response()
    }

    fn responses(_: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec { status: StatusCode::NO_CONTENT, content: None }]
    }
}

/// The reply, or else 204.
impl<T: Reply> Reply for Option<T> {
    fn into_response(self) -> Response {
        self.map_or_else(|| NoContent.into_response(), T::into_response)
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        T::responses(generator).into_iter().chain(NoContent::responses(generator)).collect()
    }
}

impl Reply for JsonLines {
    fn into_response(self) -> Response {
        with_type(JSON_LINES, self.0)
    }

    fn responses(_: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::text(JSON_LINES)]
    }
}
