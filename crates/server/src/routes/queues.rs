//! Watching and steering queues and regions.

use std::collections::BTreeMap;

use evenmatch_engine::{QueueRules, QueueState, RegionTerms};
use evenmatch_matcher::Schedule;
use evenmatch_store::{Db, Error, leases, queues};
use evenmatch_terms::{Name, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paths::QueuePath;
use crate::access::Access;
use crate::http::{Answer, Api, Call, Json};
use crate::jobs;

pub(super) fn register(api: &mut Api) {
    let (read, admin) = (Access::READ, Access::ADMIN);
    api.route("GET /v1/queues", read.or_player(), "List the queues", list);
    api.route("PUT /v1/queues/{queue}/state", admin, "Pause, drain or open a queue", set_state);
    api.route("GET /v1/regions", read, "List the regions that have a cost or are closed", regions);
    api.route(
        "PUT /v1/regions/{region}",
        Access::BACKEND,
        "Give a region a cost, or close it",
        set_region,
    );
}

/// How a queue is doing.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Queue")]
pub(crate) struct QueueView {
    pub(crate) name: Name,
    /// The ladder that rates its matches.
    pub(crate) ladder: Name,
    pub(crate) state: QueueState,
    /// Whether its schedule has it closed now.
    pub(crate) is_closed: bool,
    /// When its schedule next opens it, or if it is open, closes it.
    pub(crate) until: Option<Time>,
    /// Tickets that are waiting.
    pub(crate) waiting: u64,
    /// The node that runs its matcher. A player token is not told.
    pub(crate) owner: Option<String>,
}

impl QueueView {
    pub(crate) fn load(db: &mut Db, queue: &QueueRules) -> Result<Self, Error> {
        let status = queues::status(db, &queue.name)?;
        let (now, config) = (db.now(), queue.config());
        let is_closed = !config.is_open(now);
        let change = if is_closed { Schedule::next_opening } else { Schedule::next_closing };
        Ok(Self {
            is_closed,
            until: config.schedule.as_ref().and_then(|schedule| change(schedule, now)),
            name: queue.name.clone(),
            ladder: queue.ladder.clone(),
            state: status.state,
            waiting: status.waiting,
            owner: leases::holders(db)?.remove(&jobs::queue_job(&queue.name)).map(|(node, _)| node),
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct QueueList {
    queues: Vec<QueueView>,
}

async fn list(Call { app, caller, .. }: Call) -> Answer<Json<QueueList>> {
    let queues =
        app.read(|db, book| book.queues().map(|queue| QueueView::load(db, queue)).collect());
    let mut queues: Vec<QueueView> = queues.await?;
    if caller.player().is_some() {
        queues.iter_mut().for_each(|queue| queue.owner = None);
    }
    Ok(Json(QueueList { queues }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StateRequest {
    state: QueueState,
}

async fn set_state(
    Call { app, caller, path, body, .. }: Call<QueuePath, (), StateRequest>,
) -> Answer<Json<QueueView>> {
    app.set_queue_state(path.queue.clone(), body.state, caller.sign(None)).await?;
    let read = app.read(move |db, book| {
        let queue = book.queue(&path.queue).map_err(|fault| Error::NotFound(fault.to_string()))?;
        QueueView::load(db, queue)
    });
    Ok(Json(read.await?))
}

#[derive(Serialize, JsonSchema)]
struct RegionList {
    regions: BTreeMap<Name, RegionTerms>,
}

async fn regions(Call { app, .. }: Call) -> Answer<Json<RegionList>> {
    Ok(Json(RegionList { regions: app.store.read(queues::regions).await? }))
}

#[derive(Deserialize, JsonSchema)]
struct RegionPath {
    region: Name,
}

async fn set_region(
    Call { app, caller, path, body, .. }: Call<RegionPath, (), RegionTerms>,
) -> Answer<Json<RegionTerms>> {
    app.change_region(path.region, move |_| body, caller.sign(None)).await?;
    Ok(Json(body))
}
