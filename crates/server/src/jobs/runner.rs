//! Running a job again and again: on every node, or on the one that holds its lease.

use std::sync::Arc;
use std::time::Duration;

use evenmatch_store::Error;
use evenmatch_store::leases::Lease;
use tokio::task::JoinSet;

use crate::app::App;
use crate::metrics::JobLabels;

/// The jobs of one node. Each is dropped, at an `await`, when the node stops.
pub(crate) struct Jobs {
    pub(super) app: Arc<App>,
    running: JoinSet<()>,
    /// The jobs that one node does at a time, besides the queues.
    pub(super) owned: Vec<String>,
}

/// Whether a job has more to do at once, or can rest for its period.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Again,
    Rest,
}

impl Pace {
    pub(super) fn again_if(has_more: bool) -> Self {
        if has_more { Self::Again } else { Self::Rest }
    }
}

impl Jobs {
    pub(super) fn new(app: &Arc<App>) -> Self {
        Self { app: Arc::clone(app), running: JoinSet::new(), owned: Vec::new() }
    }

    /// Runs `work` until the node stops.
    pub(super) fn spawn(&mut self, work: impl Future<Output = ()> + Send + 'static) {
        self.running.spawn(work);
    }

    /// Runs `step` on every node, with a rest after each run that has no more to do, or fails.
    pub(super) fn every<F>(
        &mut self,
        name: &'static str,
        rest: Duration,
        mut step: impl FnMut(Arc<App>) -> F + Send + 'static,
    ) where
        F: Future<Output = Result<Pace, Error>> + Send,
    {
        let app = Arc::clone(&self.app);
        app.metrics.expect_job(name);
        self.spawn(async move {
            let mut failures = Failures::new(name);
            loop {
                let pace = failures.note(&app, step(Arc::clone(&app)).await);
                if pace != Some(Pace::Again) {
                    tokio::time::sleep(rest).await;
                }
            }
        });
    }

    /// Like [`Jobs::every`], on one node at a time. Writes that must not be made twice check the lease.
    pub(super) fn owned<F>(
        &mut self,
        name: &'static str,
        rest: Duration,
        step: impl Fn(Arc<App>, Lease) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Result<Pace, Error>> + Send,
    {
        self.owned.push(name.into());
        let step = Arc::new(step);
        self.every(name, rest, move |app| {
            let step = Arc::clone(&step);
            async move {
                let find =
                    |leases: &[Lease]| leases.iter().find(|lease| lease.job == name).cloned();
                let mut leases = app.leases.subscribe();
                let held = leases
                    .wait_for(|leases| find(leases).is_some())
                    .await
                    .ok()
                    .and_then(|held| find(&held));
                match held {
                    Some(lease) => step(app, lease).await,
                    None => Ok(Pace::Rest),
                }
            }
        });
    }

    pub(crate) async fn finish(mut self) {
        self.running.shutdown().await;
    }
}

/// Counts a job's failures, and logs each run of them once. Losing a lease is no failure.
pub(super) struct Failures {
    job: &'static str,
    last: Option<String>,
}

impl Failures {
    pub(super) fn new(job: &'static str) -> Self {
        Self { job, last: None }
    }

    pub(super) fn note<T>(&mut self, app: &App, outcome: Result<T, Error>) -> Option<T> {
        if let Err(error @ Error::LeaseLost(_)) = &outcome {
            tracing::debug!(job = self.job, %error, "a job has moved");
            return None;
        }
        let (job, failure) = (self.job, outcome.as_ref().err().map(Error::to_string));
        match &failure {
            Some(error) if failure != self.last => tracing::warn!(job, error, "a job failed"),
            None if self.last.is_some() => tracing::info!(job, "a job works again"),
            _ => {}
        }
        if failure.is_some() {
            app.metrics.job_failures.get_or_create(&JobLabels { job_name: job }).inc();
        }
        self.last = failure;
        outcome.ok()
    }
}
