//! Long polls.

use std::time::Duration;

use evenmatch_terms::{Fault, Span};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use crate::app::App;
use crate::feed::{Events, Follower};
use crate::http::Answer;

const LONGEST_WAIT: Span = Span::from_secs(120);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WaitQuery {
    /// How long to hold the answer back while there is no news, such as `10s`. At most `120s`.
    pub(super) wait: Option<Span>,
}

/// When a long poll must answer.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub(super) fn after(wait: Option<Span>) -> Answer<Self> {
        match wait.unwrap_or_default() {
            wait if wait > LONGEST_WAIT => Err(Fault::at("wait", "at most 120s").into()),
            wait => Ok(Self(Instant::now() + wait.into())),
        }
    }

    /// Whether the poll may go on.
    pub(super) fn is_ahead(self, app: &App) -> bool {
        Instant::now() < self.0 && !*app.stopping.borrow()
    }

    /// The follower's next events. None if the deadline, the end of `at_most` or a shutdown comes first.
    pub(super) async fn next_events(
        self,
        app: &App,
        follower: &mut Follower,
        at_most: Option<Duration>,
    ) -> Answer<Events> {
        let until = at_most.map_or(self.0, |at_most| self.0.min(Instant::now() + at_most));
        tokio::select! {
            biased;
            events = follower.next() => Ok(events?),
            () = tokio::time::sleep_until(until) => Ok(Vec::new()),
            () = app.stopped() => Ok(Vec::new()),
        }
    }
}
