//! Keeps this node in step with the others: its leases, the config, the keys and the queues' state.

use std::sync::Arc;
use std::time::Duration;

use evenmatch_engine::Rulebook;
use evenmatch_store::{Db, Error, configs, leases, queues};
use evenmatch_terms::Name;

use super::queue;
use super::runner::{Jobs, Pace};
use crate::app::App;
use crate::metrics::QueueLabels;

pub(super) fn start(jobs: &mut Jobs) {
    let owned = jobs.owned.clone();
    jobs.every("leases", Duration::from(leases::TERM) / 4, move |app| renew(app, owned.clone()));
    jobs.every("refresh", Duration::from_millis(500), async |app| {
        refresh(&app).await.map(|()| Pace::Rest)
    });
    jobs.every("rates", Duration::from_secs(10), async |app| {
        app.gate.forget_idle();
        app.logins.limits.forget_idle();
        Ok(Pace::Rest)
    });
    #[cfg(unix)]
    reload_on_hangup(jobs);
}

async fn renew(app: Arc<App>, owned: Vec<String>) -> Result<Pace, Error> {
    let (node, book) = (app.node.clone(), app.book());
    let jobs: Vec<String> =
        book.queues().map(|rules| queue::job(&rules.name)).chain(owned).collect();
    let held = app.store.write(move |tx| leases::renew(tx, &node, &jobs)).await?;
    app.leases.send_if_modified(|old| std::mem::replace(old, held) != *old);
    Ok(Pace::Rest)
}

/// Reads what any node may have changed.
pub(crate) async fn refresh(app: &App) -> Result<(), Error> {
    app.gate.load_keys(&app.store).await?;
    let statuses = app
        .read(|db, book| {
            let status = |name: &Name| Ok((name.clone(), queues::status(db, name)?));
            book.config().queues.keys().map(status).collect()
        })
        .await?;
    *app.queues.write() = statuses;
    app.metrics.waiting.clear();
    for (name, status) in app.queues.read().iter() {
        app.metrics
            .waiting
            .get_or_create(&QueueLabels::new(name))
            .set(status.waiting.cast_signed());
    }
    if let Some(book) = app.read(later_config).await? {
        app.put_in_force(book);
    }
    app.metrics.config_version.set(app.book().version().cast_signed());
    app.metrics.event_position.set(app.feed.head().cast_signed());
    Ok(())
}

fn later_config(db: &mut Db, book: &Rulebook) -> Result<Option<Rulebook>, Error> {
    let Some(newest) = configs::list(db, 1)?.pop().filter(|newest| newest.version > book.version())
    else {
        return Ok(None);
    };
    Ok(Some(Rulebook::new(newest.parse()?, newest.version)?))
}

#[cfg(unix)]
fn reload_on_hangup(jobs: &mut Jobs) {
    use tokio::signal::unix::{SignalKind, signal};

    let Ok(mut hangups) = signal(SignalKind::hangup()) else { return };
    let app = Arc::clone(&jobs.app);
    jobs.spawn(async move {
        while hangups.recv().await.is_some() {
            if let Err(error) = app.reload().await {
                tracing::warn!(%error, "the config was refused, and the old one stays");
            }
        }
    });
}
