//! The table of routes. One line gives a route its handler, its access rule and its description,
//! so none can be served without the other two.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use evenmatch_terms::Fault;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};

use super::call::Part;
use super::connections::{Connection, InUse, User};
use super::openapi::{Document, Operation};
use super::{Answer, Call, Problem, RawCall, Reply, Site, asset, bearer, guard, listener};
use crate::access::{Access, Caller, PLAYER_BODY_BYTES, Permit};
use crate::app::App;
use crate::metrics::RequestLabels;

const TIME_TO_SEND_A_BODY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Api {
    routes: Vec<Route>,
    document: Document,
}

struct Route {
    method: &'static str,
    path: &'static str,
    access: Access,
    handler: Box<dyn Fn(RawCall) -> BoxFuture<'static, Answer<Response>> + Send + Sync>,
}

impl Api {
    /// Adds a route of the API, such as `"GET /v1/tickets/{id}"`.
    pub(crate) fn route<P: Part, Q: Part, B: Part, R: Reply, F>(
        &mut self,
        line: &'static str,
        access: Access,
        summary: &'static str,
        handler: fn(Call<P, Q, B>) -> F,
    ) where
        F: Future<Output = Answer<R>> + Send + 'static,
    {
        let (method, path) = split(line);
        self.document.add::<P, Q, B, R>(&Operation { method, path, access, summary });
        let handler = Box::new(move |call: RawCall| {
            async move { handler(call.parse()?).await.map(R::into_response) }.boxed()
        });
        self.routes.push(Route { method, path, access, handler });
    }

    /// Adds a page, which is no part of the API. It is open to all, and checks any login itself.
    pub(crate) fn page<F>(
        &mut self,
        line: &'static str,
        handler: impl Fn(RawCall) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Answer<Response>> + Send + 'static,
    {
        let (method, path) = split(line);
        let handler = Box::new(move |call| handler(call).boxed());
        self.routes.push(Route { method, path, access: Access::PUBLIC, handler });
    }

    /// Adds a file that is built into the binary.
    pub(crate) fn asset(
        &mut self,
        line: &'static str,
        media_type: &'static str,
        text: &'static str,
    ) {
        self.page(line, move |_| async move { Ok(asset(media_type, text)) });
    }

    /// Files the routes that follow under this heading of the document.
    pub(crate) fn section(&mut self, heading: &'static str) {
        self.document.section = heading;
    }

    pub(crate) fn document(self) -> serde_json::Value {
        self.document.finish()
    }

    pub(crate) fn into_router(self, app: &Arc<App>, site: Option<Site>) -> Router {
        let mut router = Router::new();
        // A site has a front page of its own.
        for route in self.routes.into_iter().filter(|route| site.is_none() || route.path != "/") {
            let method = Method::from_bytes(route.method.as_bytes()).unwrap_or_default();
            let filter = MethodFilter::try_from(method).unwrap_or(MethodFilter::GET);
            let (path, served) = (route.path, Arc::new((route, Arc::clone(app))));
            let serve = async move |request: Request| served.0.serve(&served.1, request).await;
            router = router.route(path, on(filter, serve));
        }
        router
            .method_not_allowed_fallback(async |method: Method| {
                let detail = format!("this route does not take {method}");
                Problem::new(StatusCode::METHOD_NOT_ALLOWED, detail)
            })
            .fallback(async move |request: Request| {
                if let Some(site) = &site
                    && let Some(file) = site.file(request).await
                {
                    return file;
                }
                Problem::not_found("there is no such route: see /openapi.json").into_response()
            })
            .layer(guard::cors(Arc::clone(app)))
    }
}

fn split(line: &'static str) -> (&'static str, &'static str) {
    line.split_once(' ').unwrap_or(("GET", line))
}

impl Route {
    async fn serve(&self, app: &Arc<App>, mut request: Request) -> Response {
        if self.path == "/v1/events" {
            guard::take_token_from_query(&mut request);
        }
        let started = Instant::now();
        let response = match self.identify(app, request.headers()) {
            Ok(caller) => self.serve_caller(app, caller, request).await,
            Err(problem) => problem.into_response(),
        };
        let (method, route, status) = (self.method, self.path, response.status().as_u16());
        app.metrics.requests.get_or_create(&RequestLabels { method, route, status }).inc();
        if method != "GET" {
            app.metrics.request_seconds.observe(started.elapsed().as_secs_f64());
        }
        tracing::debug!(
            method,
            route,
            status,
            seconds = started.elapsed().as_secs_f64(),
            "answered"
        );
        response
    }

    fn identify(&self, app: &App, headers: &HeaderMap) -> Answer<Caller> {
        guard::check_host(app, headers)?;
        let caller = match self.access.scope {
            Some(_) => app.gate.identify(bearer(headers))?,
            None => Caller::Anonymous,
        };
        if !(self.access.is_login && guard::is_from_allowed_origin(app, headers)) {
            guard::check_origin(app, headers, &caller)?;
        }
        self.access.admit(&caller).map(|()| caller)
    }

    /// Answers within the caller's quota, and counts the connection as theirs.
    async fn serve_caller(&self, app: &Arc<App>, caller: Caller, mut request: Request) -> Response {
        let connection = request.extensions_mut().remove::<Connection>();
        let (book, quotas) = (app.book(), &app.gate.quotas);
        let server = &book.config().server;
        let (admitted, user) = match &caller {
            Caller::Anonymous => {
                return self.answer(app, caller, request, None).await.into_response();
            }
            Caller::Key(id, _) => (quotas.admit_key(id, server).map(|()| None), User::Key),
            Caller::Player(player) => {
                connection.iter().for_each(|connection| connection.set_user(User::Player(None)));
                let permit = quotas.admit_player(
                    player,
                    self.access.usage,
                    server,
                    listener::capacity(server),
                );
                (permit.map(Some), User::Player(quotas.count_connection(player)))
            }
        };
        let is_one_too_many = matches!(user, User::Player(None));
        if let Some(connection) = &connection {
            connection.set_user(user);
        }
        let mut response = match admitted {
            Ok(permit) => {
                let in_use = InUse::new(connection, permit);
                let answer = self.answer(app, caller, request, in_use.permit.as_ref()).await;
                answer.into_response().map(|body| in_use.until_sent(body))
            }
            Err(problem) => problem.into_response(),
        };
        if is_one_too_many {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn answer(
        &self,
        app: &Arc<App>,
        caller: Caller,
        request: Request,
        permit: Option<&Permit>,
    ) -> Answer<Response> {
        let (mut parts, body) = request.into_parts();
        let params = RawPathParams::from_request_parts(&mut parts, &()).await;
        let params =
            params.map_err(|refusal| Problem::malformed(Fault::new(refusal.body_text())))?;
        let params = params.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let body =
            if body.is_end_stream() { Bytes::new() } else { read_body(app, &caller, body).await? };
        let peer = parts.extensions.get().map_or(Ipv4Addr::UNSPECIFIED.into(), SocketAddr::ip);
        let (app, headers, uri) = (Arc::clone(app), parts.headers, parts.uri);
        let call = RawCall { app, caller, peer, headers, uri, params, body: body.clone() };
        let handler = (self.handler)(call);
        match permit {
            Some(permit) => permit.run(&body, handler).await,
            None => handler.await,
        }
    }
}

async fn read_body(app: &App, caller: &Caller, body: Body) -> Answer<Bytes> {
    // A client that is still sending when the connection closes sees a reset, not our answer.
    // So a body that is too large is read and dropped, up to this many times the limit.
    const MAX_DRAINED: usize = 32;
    let (limit, rule) = match app.book().config().server.max_body_bytes as usize {
        limit if limit > PLAYER_BODY_BYTES && caller.player().is_some() => {
            (PLAYER_BODY_BYTES, "the most for a player token")
        }
        limit => (limit, "server.max_body_bytes"),
    };
    let read = async {
        let (mut chunks, mut kept, mut size) = (body.into_data_stream(), Vec::new(), 0);
        while size <= limit * MAX_DRAINED
            && let Some(chunk) = chunks.next().await
        {
            let chunk =
                chunk.map_err(|_| Problem::malformed(Fault::new("the body was cut short")))?;
            size += chunk.len();
            if size <= limit {
                kept.extend_from_slice(&chunk);
            }
        }
        if size > limit {
            let detail = format!("the body is over {limit} bytes ({rule})");
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail));
        }
        Ok(kept.into())
    };
    let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly");
    tokio::time::timeout(TIME_TO_SEND_A_BODY, read).await.map_err(too_slow)?
}
