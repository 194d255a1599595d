//! The active alerts as a metric, on every node.

use std::collections::BTreeMap;

use evenmatch_telemetry::Alert;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;

use super::alerts::PERIOD;
use super::runner::{Jobs, Pace};
use crate::health::alert_log;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EncodeLabelSet)]
struct AlertLabels {
    kind: &'static str,
    severity: &'static str,
    queue: String,
    ladder: String,
}

pub(super) fn start(jobs: &mut Jobs) {
    let gauges = Family::<AlertLabels, Gauge>::default();
    jobs.app.metrics.add("alerts", "Health alerts that hold now", &gauges);
    jobs.every("alert metric", PERIOD, move |app| {
        let gauges = gauges.clone();
        async move {
            let log = app.store.read(alert_log).await?;
            // One that has cleared reads 0 rather than vanishing, for as long as the log recalls it.
            let mut counts: BTreeMap<_, _> =
                log.sent.iter().map(|sent| (labels(&sent.alert), 0)).collect();
            log.active.iter().for_each(|alert| *counts.entry(labels(alert)).or_default() += 1);
            for (labels, count) in counts {
                gauges.get_or_create(&labels).set(count);
            }
            Ok(Pace::Rest)
        }
    });
}

fn labels(alert: &Alert) -> AlertLabels {
    let [queue, ladder] =
        [&alert.queue, &alert.ladder].map(|name| name.as_deref().unwrap_or_default().to_owned());
    AlertLabels { kind: alert.kind.as_str(), severity: alert.severity.as_str(), queue, ladder }
}
