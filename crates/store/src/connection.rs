//! A connection that is opened again when it has been lost.

use std::sync::Arc;

use evenmatch_terms::Time;

use crate::sql::{Db, Mode};
use crate::{Location, Result};

/// What a test gives in place of the real time.
pub(crate) type Clock = Arc<dyn Fn() -> Time + Send + Sync>;

pub(crate) struct Connection {
    location: Location,
    clock: Option<Clock>,
    db: Option<Db>,
}

impl Connection {
    pub(crate) fn new(location: Location, clock: Option<Clock>, db: Option<Db>) -> Self {
        Self { location, clock, db }
    }

    /// Begins a transaction for `work`. A write that succeeds must end it; the rest is ended here.
    pub(crate) fn transaction<T>(
        &mut self,
        mode: Mode,
        work: impl FnOnce(&mut Db) -> Result<T>,
    ) -> Result<T> {
        let mut db = self.begin(mode)?;
        if let Some(clock) = &self.clock {
            db.now = clock();
        }
        let outcome = work(&mut db);
        if (mode == Mode::Write && outcome.is_ok()) || db.roll_back() {
            self.db = Some(db);
        }
        outcome
    }

    /// A kept connection may have died unnoticed, so it gets a second chance on a new one.
    fn begin(&mut self, mode: Mode) -> Result<Db> {
        if let Some(mut db) = self.db.take()
            && db.begin(mode).is_ok()
        {
            return Ok(db);
        }
        let mut db = Db::connect(&self.location, mode)?;
        db.begin(mode)?;
        Ok(db)
    }
}
