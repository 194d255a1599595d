//! `evenmatch serve`

use std::io::{self, IsTerminal};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use evenmatch_server::{Options, Server, Site};
use evenmatch_store::Location;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::DatabaseArgs;
use crate::commands::config::ConfigArgs;
use crate::failure::{Failure, Outcome};

const KEY_VARIABLES: [&str; 2] = ["EVENMATCH_API_KEY", "EVENMATCH_OLD_API_KEY"];

const EXAMPLES: &str = "\
Examples:
  evenmatch serve
  EVENMATCH_API_KEY=$(openssl rand -hex 32) evenmatch serve --listen 0.0.0.0:7700 \\
      --config evenmatch.toml --database postgres://evenmatch@db/evenmatch

EVENMATCH_API_KEY is the admin key. Without it, only this machine may call.
EVENMATCH_OLD_API_KEY works beside it while callers change over.
Without --config, a store that has a config keeps it.
SIGHUP reloads the config. SIGTERM and Ctrl-C stop gracefully.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Serve {
    #[command(flatten)]
    config: ConfigArgs,
    /// The address to listen on. Any but loopback needs an API key
    #[arg(long, env = "EVENMATCH_LISTEN", default_value = "127.0.0.1:7700", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: DatabaseArgs,
    /// A folder of files to serve to anyone, such as a web game. Its index.html is the front page
    #[arg(long, env = "EVENMATCH_SITE", value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// The least urgent messages to log: error, warn, info or debug, which has every request
    #[arg(long, env = "EVENMATCH_LOG", default_value = "info")]
    log: LevelFilter,
    /// How to write logs. By default, text on a terminal and JSON elsewhere
    #[arg(long, env = "EVENMATCH_LOG_FORMAT")]
    log_format: Option<LogFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

impl Serve {
    pub(super) fn run(self) -> Outcome {
        let options = Options {
            listen: self.listen,
            config: self.config.load()?,
            config_file: self.config.path().map(Into::into),
            root_keys: root_keys()?,
            site: self.site.as_deref().map(|folder| self.site_in(folder)).transpose()?,
        };
        options.check()?;
        let store = self.database.open()?;
        start_logs(self.log, self.log_format);
        tokio::runtime::Runtime::new()?.block_on(async {
            let stop = stop_signal()?;
            Server::bind(store.clone(), options).await?.run(stop).await;
            Ok(())
        })
    }

    fn site_in(&self, folder: &Path) -> Outcome<Site> {
        let refuse = |cause| Failure::input(format!("--site {}: {cause}", folder.display()));
        let site = Site::new(folder).map_err(|error| refuse(error.to_string()))?;
        let location = self.database.location()?;
        let database = match &location {
            Location::Sqlite(file) => Some(file.as_path()),
            Location::Postgres(_) => None,
        };
        match [database, self.config.path()].into_iter().flatten().find(|file| site.holds(file)) {
            Some(file) => Err(refuse(format!(
                "anyone could download {}: give the site a folder of its own",
                file.display()
            ))),
            None => Ok(site),
        }
    }
}

pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected a host and a port, such as 127.0.0.1:7700".into())
}

fn root_keys() -> Outcome<Vec<String>> {
    let given = KEY_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let check = |(name, key): (_, std::ffi::OsString)| {
        let key = key
            .to_str()
            .map(str::trim)
            .filter(|key| key.bytes().all(|byte| byte.is_ascii_graphic()));
        key.map(str::to_owned)
            .ok_or_else(|| Failure::input(format!("{name} must be ASCII, without spaces")))
    };
    given.map(check).filter(|key| !key.as_ref().is_ok_and(String::is_empty)).collect()
}

pub(super) fn start_logs(level: LevelFilter, format: Option<LogFormat>) {
    // Libraries' own messages may hold addresses and headers, so only ours are logged.
    let ours = tracing_subscriber::registry().with(Targets::new().with_target("evenmatch", level));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = lines.log_internal_errors(false);
    if format.map_or(io::stderr().is_terminal(), |format| format == LogFormat::Text) {
        ours.with(lines).init();
    } else {
        ours.with(lines.json().flatten_event(true)).init();
    }
}

/// Ends on Ctrl-C or SIGTERM. It listens from the call on, so that an early signal is not lost.
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
