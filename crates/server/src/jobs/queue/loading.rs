//! Filling a queue's pool from the store.

use evenmatch_engine::{Event, Pool, QueueRules};
use evenmatch_matcher::{Backfill, Player, Ticket};
use evenmatch_store::{Db, Error, events, ladders, matches, queues, tickets};
use evenmatch_terms::{MatchId, Span, TicketId};

/// A node that takes a queue over reads its matches of this long, for bad runs and rematches.
const MATCHES_READ_FOR: Span = Span::from_days(1);
const MAX_MATCHES_READ: usize = 50_000;
/// Past this many missed events, it is quicker to read the matches again than to catch up.
const MAX_EVENTS_CAUGHT_UP: u64 = 500_000;
const MAX_OPPONENTS_LOADED: usize = 2000;

/// A pool, and the position of the last event that it has taken in.
pub(super) struct LoadedPool {
    pub(super) pool: Pool,
    pub(super) position: u64,
}

/// The queue as it is stored. It takes over what `old` remembers of its players' last matches.
pub(super) fn load(
    db: &mut Db,
    rules: &QueueRules,
    old: Option<&mut LoadedPool>,
) -> Result<LoadedPool, Error> {
    let (name, position) = (&rules.name, events::head(db)?);
    let mut pool = Pool::new(rules, queues::state(db, name)?);
    for (region, terms) in queues::regions(db)? {
        pool.set_region(region, terms);
    }
    match old.filter(|old| position.saturating_sub(old.position) <= MAX_EVENTS_CAUGHT_UP) {
        Some(old) => {
            pool.inherit(&mut old.pool);
            for missed in events::of_types(db, old.position, position, &["match.ready"])? {
                if matches!(&missed.event, Event::MatchReady { r#match } if r#match.queue == *name)
                {
                    pool.follow(&missed.event, missed.at);
                }
            }
        }
        None => {
            let since = db.now() - MATCHES_READ_FOR.max(rules.config().rematch.within);
            matches::each_recent(db, name, since, MAX_MATCHES_READ, |record| {
                pool.remember(&record.line_up, record.at);
            })?;
        }
    }
    load_opponents(db, rules, &mut pool)?;
    tickets::each_waiting(db, |ticket| pool.join(&ticket))?;
    for backfill in matches::open_backfills(db, name)? {
        set_backfill(&mut pool, &backfill.match_id.clone(), Some(backfill));
    }
    Ok(LoadedPool { pool, position })
}

pub(super) fn set_backfill(pool: &mut Pool, id: &MatchId, backfill: Option<Backfill>) {
    if let Err(fault) = pool.set_backfill(id, backfill) {
        tracing::warn!(%id, %fault, "a backfill does not fit its queue, and will expire");
    }
}

/// An asynchronous queue starts from its ladder's players, and then learns from its tickets.
fn load_opponents(db: &mut Db, rules: &QueueRules, pool: &mut Pool) -> Result<(), Error> {
    let Some(asynchronous) = &rules.config().asynchronous else { return Ok(()) };
    let most = MAX_OPPONENTS_LOADED.min(asynchronous.keep as usize);
    for (number, (id, standing)) in (1..).zip(ladders::sample(db, &rules.ladder, most)?) {
        let mut player = Player::new(id);
        rules.fill(&mut player, &standing);
        // A ladder knows no attributes, so a queue that needs them refuses its players.
        let _ =
            pool.store_opponent(Ticket::new(TicketId::numbered("stored-", number), vec![player]));
    }
    Ok(())
}
