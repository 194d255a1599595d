//! PostgreSQL as the nodes reach it: at an address that follows the primary, perhaps by a pooler.

use std::time::Duration;

use evenmatch_testkit::{PgBouncer, Postgres, Relay};

/// Fewer than the nodes open, so that they share.
const POOL_SIZE: usize = 8;

pub(crate) struct Database {
    pooler: Option<PgBouncer>,
    relay: Relay,
    pub(crate) primary: Postgres,
}

impl Database {
    pub(crate) fn start(delay: Duration) -> Option<Self> {
        let primary = Postgres::start()?;
        Some(Self { pooler: None, relay: Relay::start(&primary.new_database(), delay), primary })
    }

    pub(crate) fn pooled(self) -> Option<Self> {
        Some(Self { pooler: Some(PgBouncer::start(self.relay.url(), POOL_SIZE)?), ..self })
    }

    pub(crate) fn url(&self) -> &str {
        self.pooler.as_ref().map_or(self.relay.url(), PgBouncer::url)
    }

    /// Crashes the primary, and gives its address to a standby, which is still read-only.
    pub(crate) fn replace_primary(&mut self, standby: Postgres) {
        self.primary.crash();
        self.relay.redirect(&standby.url());
        self.primary = standby;
    }
}
