//! The kinds of answer that a route can give. Each also describes itself for OpenAPI.

use axum::body::Body;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use super::Problem;

const JSON: &str = "application/json";
const JSON_LINES: &str = "application/x-ndjson";

/// Pages load only this server's own files, and run no inline script.
const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub(crate) trait Reply {
    fn into_response(self) -> Response;
    fn shapes(generator: &mut SchemaGenerator) -> Vec<Shape>;
}

/// One answer that a route may give.
pub(crate) struct Shape {
    pub(super) status: StatusCode,
    pub(super) content: Option<(&'static str, Schema)>,
}

impl Shape {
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
pub(crate) struct Made<T> {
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

    fn shapes(generator: &mut SchemaGenerator) -> Vec<Shape> {
        vec![Shape::json::<T>(StatusCode::OK, generator)]
    }
}

impl<T: Serialize + JsonSchema> Reply for Created<T> {
    fn into_response(self) -> Response {
        json(StatusCode::CREATED, &self.0)
    }

    fn shapes(generator: &mut SchemaGenerator) -> Vec<Shape> {
        vec![Shape::json::<T>(StatusCode::CREATED, generator)]
    }
}

impl<T: Serialize + JsonSchema> Reply for Made<T> {
    fn into_response(self) -> Response {
        json(if self.is_new { StatusCode::CREATED } else { StatusCode::OK }, &self.value)
    }

    fn shapes(generator: &mut SchemaGenerator) -> Vec<Shape> {
        [StatusCode::OK, StatusCode::CREATED]
            .map(|status| Shape::json::<T>(status, generator))
            .into()
    }
}

impl Reply for NoContent {
    fn into_response(self) -> Response {
        StatusCode::NO_CONTENT.into_response()
    }

    fn shapes(_: &mut SchemaGenerator) -> Vec<Shape> {
        vec![Shape { status: StatusCode::NO_CONTENT, content: None }]
    }
}

/// The reply, or else 204.
impl<T: Reply> Reply for Option<T> {
    fn into_response(self) -> Response {
        self.map_or_else(|| NoContent.into_response(), T::into_response)
    }

    fn shapes(generator: &mut SchemaGenerator) -> Vec<Shape> {
        T::shapes(generator).into_iter().chain(NoContent::shapes(generator)).collect()
    }
}

impl Reply for JsonLines {
    fn into_response(self) -> Response {
        with_type(JSON_LINES, self.0)
    }

    fn shapes(_: &mut SchemaGenerator) -> Vec<Shape> {
        vec![Shape::text(JSON_LINES)]
    }
}

/// 200, with a body that no browser may take for anything else.
pub(crate) fn with_type(media_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// A page.
pub(crate) fn html(page: maud::Markup) -> Response {
    let headers =
        [(header::CONTENT_SECURITY_POLICY, PAGE_POLICY), (header::CACHE_CONTROL, "no-store")];
    (headers, with_type("text/html; charset=utf-8", page.into_string())).into_response()
}

/// A file that is built into the binary.
pub(crate) fn asset(media_type: &'static str, text: &'static str) -> Response {
    ([(header::CACHE_CONTROL, "no-cache")], with_type(media_type, text)).into_response()
}
