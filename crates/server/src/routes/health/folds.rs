//! Reports from the stored events. Asking again about a period reads only what is new.

use std::sync::Arc;

use evenmatch_engine::observe;
use evenmatch_store::{Error, Store, events, wall_clock};
use evenmatch_telemetry::{Fact, Health, Period, Report};
use evenmatch_terms::Time;
use parking_lot::Mutex;

use crate::app::App;

/// The console alone asks about four periods.
const MOST_KEPT: usize = 8;
const PAGE: u64 = 2000;

/// The folds of the periods that were asked about last, latest first, by where each begins.
#[derive(Default)]
pub(crate) struct Folds(Mutex<Vec<(u64, Arc<tokio::sync::Mutex<Fold>>)>>);

struct Fold {
    /// The position of the last event that it holds.
    cursor: u64,
    health: Health,
}

impl Folds {
    pub(crate) async fn report(
        &self,
        app: &App,
        from: Option<Time>,
        to: Option<Time>,
    ) -> Result<Report, Error> {
        let bounds = app.store.read(move |db| {
            let after =
                from.map_or(Ok(None), |from| events::position_before(db, from).map(Some))?;
            let last = to.map_or(Ok(None), |to| events::position_before(db, to).map(Some))?;
            Ok((
                after.map_or_else(|| events::horizon(db), Ok)?,
                last.map_or_else(|| events::head(db), Ok)?,
            ))
        });
        let (after, last) = bounds.await?;
        let fold = self.starting_after(after);
        let mut fold = fold.lock().await;
        if to.is_some() && fold.cursor > last {
            *fold = Fold::new(after);
        }
        while fold.cursor < last {
            let (facts, cursor) = facts_after(&app.store, fold.cursor, last).await?;
            facts.iter().for_each(|fact| fold.health.record(fact));
            fold.cursor = cursor;
        }
        let period = Period { from, to, now: Some(wall_clock()) };
        Ok(fold.health.report(&observe::settings(app.book().config()), period))
    }

    fn starting_after(&self, position: u64) -> Arc<tokio::sync::Mutex<Fold>> {
        let mut kept = self.0.lock();
        let fold = match kept.iter().position(|(after, _)| *after == position) {
            Some(place) => kept.remove(place).1,
            None => Arc::new(Fold::new(position).into()),
        };
        kept.insert(0, (position, Arc::clone(&fold)));
        kept.truncate(MOST_KEPT);
        fold
    }
}

impl Fold {
    fn new(cursor: u64) -> Self {
        Self { cursor, health: Health::default() }
    }
}

/// The facts of one page of events, and the position at which that page ends.
pub(crate) async fn facts_after(
    store: &Store,
    after: u64,
    last: u64,
) -> Result<(Vec<Fact>, u64), Error> {
    let end = last.min(after + PAGE);
    let facts = store.read(move |db| {
        let events = events::of_types(db, after, end, &observe::TYPES)?;
        Ok(events
            .iter()
            .filter_map(|recorded| observe::fact_of(&recorded.event, recorded.at))
            .collect())
    });
    Ok((facts.await?, end))
}
