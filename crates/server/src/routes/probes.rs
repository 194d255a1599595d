//! What load balancers, Prometheus and client generators ask for.

use std::time::Duration;

use axum::http::StatusCode;
use axum::response::Response;
use evenmatch_store::events;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;

use crate::access::Access;
use crate::http::{Answer, Api, Call, Json, Problem, Reply, ResponseSpec, with_type};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const TIME_TO_BE_READY: Duration = Duration::from_secs(2);

pub(super) fn register(api: &mut Api) {
    api.route("GET /healthz", Access::PUBLIC, "Whether the process is alive", health);
    api.route(
        "GET /readyz",
        Access::PUBLIC,
        "Whether it can reach its store, and is not stopping",
        ready,
    );
    api.route("GET /metrics", Access::READ, "Prometheus metrics", metrics);
    api.route("GET /openapi.json", Access::PUBLIC, "This document", openapi);
}

#[derive(Serialize, JsonSchema)]
struct Probe {
    /// Always `ok`.
    status: &'static str,
}

async fn health(_: Call) -> Answer<Json<Probe>> {
    Ok(Json(Probe { status: "ok" }))
}

async fn ready(call: Call) -> Answer<Json<Probe>> {
    if *call.app.stopping.borrow() {
        return Err(Problem::unavailable("this node is stopping"));
    }
    let reached = tokio::time::timeout(TIME_TO_BE_READY, call.app.store.read(events::head)).await;
    reached.map_err(|_| Problem::unavailable("the database is slow to answer"))??;
    health(call).await
}

struct OpenMetrics(String);

impl Reply for OpenMetrics {
    fn into_response(self) -> Response {
        with_type(OPEN_METRICS, self.0)
    }

    fn responses(_: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::text("application/openmetrics-text")]
    }
}

async fn metrics(Call { app, .. }: Call) -> Answer<OpenMetrics> {
    app.metrics.encode().map(OpenMetrics).map_err(Problem::internal)
}

struct OpenApi(String);

impl Reply for OpenApi {
    fn into_response(self) -> Response {
        with_type("application/json", self.0)
    }

    fn responses(generator: &mut SchemaGenerator) -> Vec<ResponseSpec> {
        vec![ResponseSpec::json::<serde_json::Map<String, serde_json::Value>>(
            StatusCode::OK,
            generator,
        )]
    }
}

async fn openapi(Call { app, .. }: Call) -> Answer<OpenApi> {
    Ok(OpenApi(app.openapi.clone()))
}
