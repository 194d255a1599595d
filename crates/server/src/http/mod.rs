//! What every route shares: connections, guards, parsing, answers and the OpenAPI document.

mod api;
mod call;
mod connections;
mod content;
mod guard;
mod listener;
mod openapi;
mod plain_schemas;
mod problem;
mod reply;
mod site;

pub(crate) use api::Api;
pub(crate) use call::{Call, RawCall, bearer};
pub(crate) use content::{asset, html, with_type};
pub(crate) use listener::{listen, serve};
pub(crate) use problem::{Answer, Problem};
pub(crate) use reply::{
    Created, CreatedOrExisting, Json, JsonLines, NoContent, Reply, ResponseSpec,
};
pub use site::Site;
