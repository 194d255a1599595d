//! An empty store, with a config and a clock that the test owns.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use evenmatch_config::Config;
use evenmatch_engine::{Command, Event, Rulebook};
use evenmatch_store::{Db, Location, Result, Store, Tx, configs, events};
use evenmatch_terms::{Span, Time};
use evenmatch_testkit::{gunzip, psql};

const START: Time = Time::from_millis(1_800_000_000_000);

pub(crate) struct World {
    pub(crate) store: Store,
    pub(crate) book: Arc<Rulebook>,
    clock: Arc<AtomicI64>,
}

/// Runs a test on each engine.
pub(crate) fn on_both_engines(config: &str, test: impl Fn(World)) {
    let folder = tempfile::tempdir().unwrap();
    let sqlite = Location::Sqlite(folder.path().join("test.db"));
    for location in [Some(sqlite), evenmatch_testkit::postgres_url().map(Location::Postgres)] {
        let Some(location) = location else { continue };
        eprintln!("on {location}");
        test(World::new(&location, config));
    }
}

/// Runs a test on each engine's copy of the store that a release left behind.
pub(crate) fn on_released_stores(release: &Path, test: impl Fn(World)) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("test.db");
    fs::write(&file, gunzip(&release.join("store.db.gz"))).unwrap();
    let postgres = evenmatch_testkit::postgres_url().inspect(|url| {
        let dump = String::from_utf8(gunzip(&release.join("store.sql.gz"))).unwrap();
        // Older versions of psql do not know `\restrict`.
        let portable =
            dump.lines().filter(|line| !line.starts_with('\\') || !line.contains("restrict "));
        psql(url, &portable.collect::<Vec<_>>().join("\n"));
    });
    let config = fs::read_to_string(release.join("evenmatch.toml")).unwrap();
    for location in
        [Some(Location::Sqlite(file)), postgres.map(Location::Postgres)].iter().flatten()
    {
        eprintln!("on {location}");
        test(World::open(location, &config, Arc::new(AtomicI64::new(START.millis()))));
    }
}

impl World {
    pub(crate) fn new(location: &Location, config: &str) -> Self {
        Self::open(location, config, Arc::new(AtomicI64::new(START.millis())))
    }

    fn open(location: &Location, config: &str, clock: Arc<AtomicI64>) -> Self {
        let hands = Arc::clone(&clock);
        let store = Store::open_with_clock(location, move || {
            Time::from_millis(hands.load(Ordering::SeqCst))
        });
        let (store, config) = (store.unwrap(), Config::parse(config, "test.toml").unwrap());
        let book = Arc::new(store.write(move |tx| configs::adopt(tx, &config)).wait().unwrap());
        Self { store, book, clock }
    }

    /// Closes the store and opens it again, with this config.
    pub(crate) fn restart(self, config: &str) -> Self {
        let (location, clock) = (self.store.location().clone(), Arc::clone(&self.clock));
        drop(self);
        Self::open(&location, config, clock)
    }

    pub(crate) fn now(&self) -> Time {
        Time::from_millis(self.clock.load(Ordering::SeqCst))
    }

    /// Moves the clock on by a span such as `"90s"`.
    pub(crate) fn pass(&self, span: &str) {
        self.clock.fetch_add(span.parse::<Span>().unwrap().millis(), Ordering::SeqCst);
    }

    pub(crate) fn run<C>(&self, command: C) -> Result<C::Answer>
    where
        C: Command<Answer: Send> + Send + 'static,
    {
        self.store.run(Arc::clone(&self.book), command).wait()
    }

    pub(crate) fn write<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Tx<'_>, &Rulebook) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let book = Arc::clone(&self.book);
        self.store.write(move |tx| work(tx, &book)).wait()
    }

    pub(crate) fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.store.read(work).wait()
    }

    /// Every event that is kept.
    pub(crate) fn events(&self) -> Vec<Event> {
        let all = self.read(|db| events::after(db, 0, usize::MAX)).unwrap();
        all.into_iter().map(|recorded| recorded.event).collect()
    }
}
