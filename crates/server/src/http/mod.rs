//! What every route shares: connections, guards, parsing, answers and the OpenAPI document.

mod api;
mod call;
mod connections;
mod guard;
mod listener;
mod openapi;
mod plain_schemas;
mod problem;
mod reply;
mod site;

pub(crate) use api::Api;
pub(crate) use call::{Call, RawCall, bearer};
pub(crate) use listener::{listen, serve};
pub(crate) use problem::Problem;
pub(crate) use reply::{
    Created, Json, JsonLines, Made, NoContent, Reply, Shape, asset, html, with_type,
};
pub use site::Site;

/// What a route gives back.
pub(crate) type Answer<T> = Result<T, Problem>;
