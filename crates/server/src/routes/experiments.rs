//! Starting, watching and ending experiments. Each is a table of the config, so those are versions.

use evenmatch_config::ExperimentConfig;
use evenmatch_store::ladders::Signature;
use evenmatch_store::{Error, wall_clock};
use evenmatch_telemetry::experiment::{ExperimentReport, Metric};
use evenmatch_terms::{Name, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::paths::QueuePath;
use crate::access::Access;
use crate::app::App;
use crate::http::{Answer, Api, Call, Created, Json, Problem};
use crate::live_config::Approval;

const DEFAULT_LENGTH: Span = Span::from_days(7);

pub(super) fn register(api: &mut Api) {
    let admin = Access::ADMIN;
    api.route("GET /v1/experiments", Access::READ, "See how each experiment stands", list);
    api.route("POST /v1/experiments", admin, "Start an experiment on a queue", start);
    let summary = "End a queue's experiment, and perhaps adopt its changed rules";
    api.route("POST /v1/experiments/{queue}/end", admin, summary, end);
}

/// An experiment, and how it stands.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Experiment")]
pub(crate) struct ExperimentView {
    pub(crate) queue: Name,
    /// The keys of the queue that version B changes.
    pub(crate) rules: Map<String, Value>,
    #[serde(flatten)]
    pub(crate) report: ExperimentReport,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExperimentRequest {
    /// The queue, whose own rules are version A.
    pub(crate) queue: Name,
    /// The keys of the queue that version B changes, such as `{"costs": {"wait": 6}}`.
    pub(crate) rules: Map<String, Value>,
    /// The one figure that decides it.
    pub(crate) decides: Metric,
    /// When it starts. By default, now.
    pub(crate) starts: Option<Time>,
    /// How long it runs. By default, a week.
    pub(crate) length: Option<Span>,
    /// How long each version runs at a time. By default three of the queue's timeouts, and at least 10m.
    pub(crate) slice: Option<Span>,
}

impl App {
    /// Every experiment of the config in force.
    pub(crate) async fn experiments(&self) -> Result<Vec<ExperimentView>, Error> {
        let book = self.book();
        let reports = self.experiment_cache.reports(&self.store, book.config()).await?;
        let view = |(queue, report): (Name, _)| {
            let rules = book.config().experiments[&queue].rules.clone();
            ExperimentView { queue, rules, report }
        };
        Ok(reports.into_iter().map(view).collect())
    }

    pub(crate) async fn start_experiment(
        &self,
        request: ExperimentRequest,
        signature: Signature,
    ) -> Answer<ExperimentView> {
        let (book, ExperimentRequest { queue, rules, decides, starts, length, slice }) =
            (self.book(), request);
        if book.config().experiments.contains_key(&queue) {
            return Err(
                Error::Conflict(format!("`{queue}` has an experiment: end it first")).into()
            );
        }
        let (now, length) = (wall_clock(), length.unwrap_or(DEFAULT_LENGTH));
        let starts = starts.unwrap_or(now).max(now);
        let experiment = ExperimentConfig { rules, decides, starts, length, slice };
        experiment.variant(book.config().queue(&queue).map_err(|fault| fault.within("queue"))?)?;
        let source = book.config().with_experiment(&queue, &experiment)?;
        let approval =
            Approval { signature, base_version: Some(book.version()), is_confirmed: false };
        self.change_config(source, approval).await?;
        self.experiment(&queue).await
    }

    /// Gives its last report.
    pub(crate) async fn end_experiment(
        &self,
        queue: &Name,
        adopts: bool,
        signature: Signature,
    ) -> Answer<ExperimentView> {
        let (book, view) = (self.book(), self.experiment(queue).await?);
        let source = book.config().without_experiment(queue, adopts)?;
        let approval =
            Approval { signature, base_version: Some(book.version()), is_confirmed: false };
        self.change_config(source, approval).await.map(|_| view)
    }

    async fn experiment(&self, queue: &Name) -> Answer<ExperimentView> {
        let view = self.experiments().await?.into_iter().find(|view| view.queue == *queue);
        view.ok_or_else(|| Problem::not_found(format!("`{queue}` has no experiment")))
    }
}

#[derive(Serialize, JsonSchema)]
struct ExperimentList {
    experiments: Vec<ExperimentView>,
}

async fn list(Call { app, .. }: Call) -> Answer<Json<ExperimentList>> {
    Ok(Json(ExperimentList { experiments: app.experiments().await? }))
}

async fn start(
    Call { app, caller, body, .. }: Call<(), (), ExperimentRequest>,
) -> Answer<Created<ExperimentView>> {
    app.start_experiment(body, caller.sign(None)).await.map(Created)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EndExperimentRequest {
    /// Makes version B the queue's own rules.
    #[serde(default)]
    adopt: bool,
}

async fn end(
    Call { app, caller, path, body, .. }: Call<QueuePath, (), EndExperimentRequest>,
) -> Answer<Json<ExperimentView>> {
    app.end_experiment(&path.queue, body.adopt, caller.sign(None)).await.map(Json)
}
