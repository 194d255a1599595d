//! `evenmatch demo`: the real server, and a made-up game that uses it through the HTTP API alone.

mod api;
mod board;
mod crowd;
mod game;
mod past;
mod scoreboard;
mod screen;
mod trouble;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use clap::Args;
use evenmatch_config::Config;
use evenmatch_server::{Options, Server, StartError};
use evenmatch_sim::Behaviour;
use evenmatch_store::{Location, Store};
use evenmatch_terms::Span;
use tokio::sync::oneshot;

use self::api::Api;
use self::board::Board;
use self::crowd::Crowd;
use self::game::Game;
use self::scoreboard::Scoreboard;
use self::screen::Screen;
use super::serve::stop_signal;
use crate::failure::{At, Failure, Outcome};

const CONFIG: &str = include_str!("evenmatch.toml");

const EXAMPLES: &str = "\
Examples:
  evenmatch demo
  evenmatch demo --players 3000 --for 2m

It listens on this machine only, and keeps its data in a temporary store that it removes on exit.
Ctrl-C stops it.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Demo {
    /// The port to listen on. If it is taken, a free one is used
    #[arg(long, default_value_t = 7700)]
    port: u16,
    /// How many bots play
    #[arg(long, default_value_t = 900, value_parser = clap::value_parser!(u32).range(100..=20_000))]
    players: u32,
    /// Stop after the bots have played this long, such as 30s [default: until Ctrl-C]
    #[arg(long = "for", value_name = "TIME")]
    length: Option<Span>,
    /// Picks the bots and their past
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Demo {
    pub(super) fn run(self) -> Outcome {
        let runtime = tokio::runtime::Runtime::new()?;
        // Signals are caught before the folder exists, so that none can leave it behind.
        let interrupted = runtime.spawn(runtime.block_on(async { stop_signal() })?);
        let folder = tempfile::Builder::new().prefix("evenmatch-demo-").tempdir();
        let folder = folder.at("the temporary folder")?;
        let store = Store::open(&Location::Sqlite(folder.path().join("demo.db")))?;
        let config = Config::parse(CONFIG, "the demo's config").map_err(Failure::input)?;
        let server = runtime.block_on(bind(&store, self.port, &config))?;
        let api = Api::new(server.address())?;

        let (stop, stopped) = oneshot::channel::<()>();
        let serving = runtime.spawn(server.run(async { drop(stopped.await) }));
        let outcome = self.play(&api, &config, || interrupted.is_finished());
        drop((stop, api));
        runtime.block_on(serving)?;
        // The store's files must be closed before they can be removed on Windows.
        drop((runtime, store));
        outcome
    }

    fn play(&self, api: &Api, config: &Config, is_interrupted: impl Fn() -> bool) -> Outcome {
        let mut screen = Screen::open(api.url())?;
        let population = crowd::population();
        let crowd = Crowd::gather(config, self.players, self.seed)?;
        let mut matches = evenmatch_sim::Game::new(&population, self.seed);
        past::import(api, &crowd, &mut matches)?;
        trouble::stage(api)?;

        let mut scoreboard = Scoreboard::default();
        let mut game = Game::open(api, &crowd, matches, Behaviour::new(&population, self.seed));
        let mut board = Board::new(api, &crowd, self.seed);
        let (start, length) = (Instant::now(), self.length.map_or(Duration::MAX, Duration::from));
        while !is_interrupted() && start.elapsed() < length {
            game.step(&mut scoreboard)?;
            board.step()?;
            screen.update(api, &mut scoreboard)?;
        }
        game.catch_up(&mut scoreboard)?;
        screen.close(api, &mut scoreboard)
    }
}

async fn bind(store: &Store, port: u16, config: &Config) -> Result<Server, StartError> {
    let on = |port| {
        let listen = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let options = Options {
            listen,
            config: config.clone(),
            config_file: None,
            root_keys: Vec::new(),
            site: None,
        };
        Server::bind(store.clone(), options)
    };
    match on(port).await {
        Err(StartError::Listen(..)) => on(0).await,
        bound => bound,
    }
}
