//! What the threads of a run share: the nodes' addresses, and how far the run has come.

use std::sync::{Mutex, RwLock};
use std::time::Duration;

use evenmatch_testkit::http_client;
use rand::RngExt;
use reqwest::blocking::{Client, Response};

use crate::Rng;

/// Shorter than a freeze, so that clients send again what a frozen node may yet carry out.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Faulty,
    /// No more faults and no new tickets: what has begun must finish.
    Calm,
    Over,
    /// The test has failed, and its threads should end.
    Abandoned,
}

pub(crate) struct RunState {
    pub(crate) key: String,
    /// A dead node has none, since its port may pass to some other program.
    urls: RwLock<Vec<Option<String>>>,
    phase: Mutex<Phase>,
}

/// One client's connection to the cluster. It stays with a node until it is told to try the next.
pub(crate) struct Connection<'a> {
    state: &'a RunState,
    http: Client,
    node: usize,
}

pub(crate) struct AbandonOnDrop<'a>(&'a RunState);

impl RunState {
    pub(crate) fn new(key: String, nodes: usize) -> Self {
        Self { key, urls: RwLock::new(vec![None; nodes]), phase: Mutex::new(Phase::Faulty) }
    }

    pub(crate) fn set_url(&self, node: usize, url: Option<&str>) {
        self.urls.write().unwrap()[node] = url.map(str::to_owned);
    }

    pub(crate) fn url(&self, node: usize) -> Option<String> {
        let urls = self.urls.read().unwrap();
        urls[node % urls.len()].clone()
    }

    pub(crate) fn phase(&self) -> Phase {
        *self.phase.lock().unwrap()
    }

    pub(crate) fn enter(&self, phase: Phase) {
        *self.phase.lock().unwrap() = phase;
    }

    pub(crate) fn guard(&self) -> AbandonOnDrop<'_> {
        AbandonOnDrop(self)
    }

    pub(crate) fn connection(&self, rng: &mut Rng) -> Connection<'_> {
        Connection { state: self, http: http_client(), node: rng.random_range(0..600) }
    }
}

impl Connection<'_> {
    pub(crate) fn next_node(&mut self) {
        self.node += 1;
    }

    pub(crate) fn avoid(&mut self, node: usize) {
        self.node = node + 1;
    }

    /// `None` if the node is down, or does not answer in time.
    pub(crate) fn send(
        &self,
        (method, path): (&str, &str),
        headers: &[(&str, &str)],
        body: &str,
    ) -> Option<Response> {
        let request = self.http.request(method.parse().unwrap(), self.state.url(self.node)? + path);
        let request = request.bearer_auth(&self.state.key).timeout(REQUEST_TIMEOUT);
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        request.body(body.to_owned()).send().ok()
    }
}

impl Drop for AbandonOnDrop<'_> {
    fn drop(&mut self) {
        self.0.enter(Phase::Abandoned);
    }
}
