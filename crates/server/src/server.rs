//! Starting a node, and stopping it gracefully.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use evenmatch_config::Config;
use evenmatch_store::{Location, Store, clock, configs, leases, tokens};
use evenmatch_terms::Fault;
use tokio::net::TcpListener;
use tokio::sync::watch;

use crate::access::{self, Gate};
use crate::app::App;
use crate::feed::Feed;
use crate::metrics::Metrics;
use crate::{http, jobs, routes};

/// Once the node is told to stop, how long requests get to finish, and then jobs to be handed over.
const TIME_TO_FINISH: Duration = Duration::from_secs(8);
const TIME_TO_HAND_OVER: Duration = Duration::from_secs(2);

/// How to start a node.
pub struct Options {
    /// Where to listen.
    pub listen: SocketAddr,
    /// The config to put in force. Without a `config_file`, the store's own comes first.
    pub config: Config,
    /// The file that a reload reads.
    pub config_file: Option<PathBuf>,
    /// Secrets that act as admin keys. With none, every local caller is an admin.
    pub root_keys: Vec<String>,
    /// Files to serve at the addresses that no route has.
    pub site: Option<http::Site>,
}

/// Why a node could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// It would be open to the network.
    #[error(
        "refusing to listen on {0} without an API key: set EVENMATCH_API_KEY, or listen on 127.0.0.1"
    )]
    Exposed(SocketAddr),
    /// The address cannot be listened on.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, std::io::Error),
    /// The config names a secret or a certificate that is not there.
    #[error(transparent)]
    Config(#[from] Fault),
    /// The store refused.
    #[error(transparent)]
    Store(#[from] evenmatch_store::Error),
}

/// A node that is listening, and answers once it is run.
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    address: SocketAddr,
    site: Option<http::Site>,
}

impl Options {
    /// Refuses to listen beyond this machine without a key, or to start without a secret.
    pub fn check(&self) -> Result<(), StartError> {
        if self.root_keys.is_empty() && !self.listen.ip().to_canonical().is_loopback() {
            return Err(StartError::Exposed(self.listen));
        }
        Ok(jobs::check(&self.config)?)
    }
}

/// A restored or copied store has the original's config, and may be meant for staging. So it calls
/// the original's webhooks and game servers only once a config file has said so.
fn check_inherited(config: &Config) -> Result<(), Fault> {
    let allocator = &config.allocator;
    if config.webhooks.is_empty() && allocator.url.is_none() && allocator.region_urls.is_empty() {
        return Ok(());
    }
    let cause = "this store has not been served before, and its stored config calls webhooks or an \
                 allocator, which may belong to the service that it was copied from";
    Err(Fault::new(cause).help("start it with --config, and list only those that it should call"))
}

impl Server {
    /// Listens, and puts the config in force.
    pub async fn bind(store: Store, options: Options) -> Result<Self, StartError> {
        options.check()?;
        let Options { listen, config, config_file, root_keys, site } = options;
        let cannot_listen = |error| StartError::Listen(listen, error);
        let listener = http::listen(listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let is_only_node = matches!(store.location(), Location::Sqlite(_));
        let has_own_config = config_file.is_some();
        let start = store.write(move |tx| {
            clock::resume(tx)?;
            if is_only_node {
                leases::clear(tx)?;
            }
            let is_first_start = tokens::prepare(tx)?;
            let book = configs::on_start(tx, &config, has_own_config)?;
            if is_first_start && !has_own_config {
                check_inherited(book.config())?;
            }
            Ok(book)
        });
        let book = start.await?;
        jobs::check(book.config())?;
        let app = Arc::new(App {
            feed: Feed::start(store.clone(), is_only_node).await?,
            store,
            gate: Gate::new(&root_keys),
            logins: Default::default(),
            metrics: Metrics::new(),
            health_cache: Default::default(),
            experiment_cache: Default::default(),
            openapi: LazyLock::new(|| routes::all().document().to_string()),
            node: access::random_text(6)?,
            leases: watch::Sender::default(),
            queues: Default::default(),
            books: watch::Sender::new(Arc::new(book)),
            stopping: watch::Sender::new(false),
            config_file,
        });
        jobs::refresh(&app).await?;
        Ok(Self { app, listener, address, site })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` ends. Then it finishes what it has begun, and hands its jobs over.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { app, listener, address, site } = self;
        tracing::info!(%address, store = %app.store.location(), node = app.node, "listening");
        let jobs = jobs::start(&app);
        let router = routes::all().into_router(&app, site);
        let serving = tokio::spawn(http::serve(Arc::clone(&app), listener, router));
        stop.await;

        tracing::info!("stopping");
        app.stopping.send_replace(true);
        if tokio::time::timeout(TIME_TO_FINISH, serving).await.is_err() {
            tracing::warn!("stopping before every request has finished");
        }
        let hand_over = async {
            jobs.finish().await;
            let node = app.node.clone();
            app.store.write(move |tx| leases::release(tx, &node)).await
        };
        match tokio::time::timeout(TIME_TO_HAND_OVER, hand_over).await {
            Ok(Ok(())) => tracing::info!("stopped"),
            Ok(Err(error)) => tracing::warn!(%error, "stopped without handing jobs over"),
            Err(_) => tracing::warn!("stopped without handing jobs over"),
        }
    }
}
