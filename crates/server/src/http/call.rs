//! A request, parsed once into the types that its route names.

use std::any::TypeId;
use std::fmt::Display;
use std::net::IpAddr;
use std::sync::Arc;

use axum::body::Bytes;
use axum::http::{HeaderMap, Uri, header};
use evenmatch_terms::Fault;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::{Answer, Problem};
use crate::access::Caller;
use crate::app::App;

/// The path, the query or the body of a request.
pub(crate) trait Part: DeserializeOwned + JsonSchema + Send + 'static {}
impl<T: DeserializeOwned + JsonSchema + Send + 'static> Part for T {}

/// A request whose caller has been admitted. Use `()` for a part that the route does not have.
pub(crate) struct Call<P = (), Q = (), B = ()> {
    pub(crate) app: Arc<App>,
    pub(crate) caller: Caller,
    /// The other end of the connection, which may be a proxy.
    pub(crate) peer: IpAddr,
    pub(crate) headers: HeaderMap,
    /// A struct with a field for each `{name}` of the route.
    pub(crate) path: P,
    pub(crate) query: Q,
    /// The JSON body. An empty one reads as `{}`.
    pub(crate) body: B,
}

/// A request that has passed the guards and the limit on size, and is not yet parsed.
pub(crate) struct RawCall {
    pub(crate) app: Arc<App>,
    pub(crate) caller: Caller,
    /// The other end of the connection, which may be a proxy.
    pub(crate) peer: IpAddr,
    pub(crate) headers: HeaderMap,
    pub(crate) uri: Uri,
    pub(super) params: Vec<(String, String)>,
    pub(crate) body: Bytes,
}

impl RawCall {
    pub(super) fn parse<P, Q, B>(self) -> Answer<Call<P, Q, B>>
    where
        P: DeserializeOwned + 'static,
        Q: DeserializeOwned + 'static,
        B: DeserializeOwned + 'static,
    {
        let (path, query, body) = (self.path()?, self.query()?, self.json()?);
        let Self { app, caller, peer, headers, .. } = self;
        Ok(Call { app, caller, peer, headers, path, query, body })
    }

    pub(crate) fn path<P: DeserializeOwned + 'static>(&self) -> Answer<P> {
        url_encoded(
            serde_urlencoded::to_string(&self.params).map_err(Problem::internal)?.as_bytes(),
        )
    }

    pub(crate) fn query<Q: DeserializeOwned + 'static>(&self) -> Answer<Q> {
        url_encoded(self.uri.query().unwrap_or_default().as_bytes())
    }

    /// The body, as a page's form sends it.
    pub(crate) fn form<F: DeserializeOwned + 'static>(&self) -> Answer<F> {
        url_encoded(&self.body)
    }

    fn json<B: DeserializeOwned + 'static>(&self) -> Answer<B> {
        let mark = encoding_rs::Encoding::for_bom(&self.body).map_or(0, |(_, length)| length);
        let text: &[u8] = match self.body[mark..].trim_ascii() {
            _ if is_unit::<B>() => b"null",
            [] => b"{}",
            text @ [b'{', ..] => text,
            _ => return Err(Problem::malformed(Fault::new("the body must be a JSON object"))),
        };
        // Tracking the place costs time, so only a body that has failed is read with it.
        serde_json::from_slice(text).map_err(|untracked| {
            match serde_path_to_error::deserialize::<_, B>(
                &mut serde_json::Deserializer::from_slice(text),
            ) {
                Err(tracked) => malformed_at(&tracked),
                Ok(_) => Problem::malformed(Fault::new(untracked.to_string())),
            }
        })
    }
}

pub(super) fn is_unit<T: 'static>() -> bool {
    TypeId::of::<T>() == TypeId::of::<()>()
}

fn url_encoded<T: DeserializeOwned + 'static>(text: &[u8]) -> Answer<T> {
    let text = if is_unit::<T>() { &[] } else { text };
    let url_encoded = serde_urlencoded::Deserializer::new(form_urlencoded::parse(text));
    serde_path_to_error::deserialize(url_encoded).map_err(|error| malformed_at(&error))
}

fn malformed_at(error: &serde_path_to_error::Error<impl Display>) -> Problem {
    let fault = Fault::new(error.inner().to_string());
    Problem::malformed(error.path().iter().rev().fold(fault, |fault, segment| match segment {
        Segment::Seq { index } => fault.within(index),
        Segment::Map { key } | Segment::Enum { variant: key } => fault.within(key),
        Segment::Unknown => fault,
    }))
}

/// The secret in a request's `Authorization` header.
pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}
