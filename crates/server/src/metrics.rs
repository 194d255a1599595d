//! This node's Prometheus metrics. Labels come from the config and the code, never from callers.

use parking_lot::Mutex;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) struct Metrics {
    registry: Mutex<Registry>,
    pub(crate) requests: Family<RequestLabels, Counter>,
    pub(crate) request_seconds: Histogram,
    pub(crate) connections: Gauge,
    pub(crate) waiting: Family<QueueLabels, Gauge>,
    pub(crate) matches: Family<QueueLabels, Counter>,
    pub(crate) wait_seconds: Family<QueueLabels, Histogram>,
    pub(crate) tick_seconds: Family<QueueLabels, Histogram>,
    pub(crate) job_failures: Family<JobLabels, Counter>,
    pub(crate) event_position: Gauge,
    pub(crate) config_version: Gauge,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub(crate) struct RequestLabels {
    pub(crate) method: &'static str,
    pub(crate) route: &'static str,
    pub(crate) status: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub(crate) struct QueueLabels {
    queue: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub(crate) struct JobLabels {
    pub(crate) job_name: &'static str,
}

impl QueueLabels {
    pub(crate) fn new(queue: &str) -> Self {
        Self { queue: queue.into() }
    }
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let this = Self {
            registry: Mutex::new(Registry::with_prefix("evenmatch")),
            requests: Family::default(),
            request_seconds: quick_histogram(),
            connections: Gauge::default(),
            waiting: Family::default(),
            matches: Family::default(),
            wait_seconds: Family::new_with_constructor(|| {
                Histogram::new([1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 600.0])
            }),
            tick_seconds: Family::new_with_constructor(quick_histogram),
            job_failures: Family::default(),
            event_position: Gauge::default(),
            config_version: Gauge::default(),
        };
        this.add("requests", "Requests answered", &this.requests);
        this.add("write_seconds", "Time to answer a request that writes", &this.request_seconds);
        this.add("connections", "Open connections", &this.connections);
        this.add("waiting_tickets", "Tickets waiting, on all nodes", &this.waiting);
        this.add("matches", "Matches that this node formed", &this.matches);
        this.add("wait_seconds", "How long each player waited for a match", &this.wait_seconds);
        this.add("tick_seconds", "Time that the matcher took for a tick", &this.tick_seconds);
        this.add("job_failures", "Runs of a background job that failed", &this.job_failures);
        this.add(
            "event_position",
            "The newest event that this node has seen",
            &this.event_position,
        );
        this.add("config_version", "The version of the config in force", &this.config_version);
        this
    }

    /// Adds a metric, whose name gets the prefix `evenmatch_`.
    pub(crate) fn add(&self, name: &str, help: &str, metric: &(impl Metric + Clone)) {
        self.registry.lock().register(name, help, metric.clone());
    }

    /// Shows a job's failures as 0, since an alert on an increase misses a counter's first value.
    pub(crate) fn expect_job(&self, job_name: &'static str) {
        self.job_failures.get_or_create(&JobLabels { job_name }).inc_by(0);
    }

    /// All of them, in the OpenMetrics text format.
    pub(crate) fn encode(&self) -> Result<String, std::fmt::Error> {
        let mut out = String::new();
        text::encode(&mut out, &self.registry.lock()).map(|()| out)
    }
}

fn quick_histogram() -> Histogram {
    Histogram::new(exponential_buckets(0.0005, 2.0, 14))
}
