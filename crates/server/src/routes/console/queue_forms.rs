//! The forms that steer a queue, and that close or open a region.

use evenmatch_engine::{QueueState, RegionTerms};
use evenmatch_store::queues;
use evenmatch_terms::{Name, say};
use maud::html;
use serde::Deserialize;

use super::forms::{FormOutcome, choice, chosen, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::links::queue_link;
use super::problems::invalid;
use super::queue::OfQueue;
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::{Answer, Problem};

pub(super) async fn state_form(visit: Visit) -> Answer<Page> {
    let OfQueue { name } = visit.query()?;
    visit.app.book().queue(&name).map_err(Problem::not_found)?;
    let states = [
        ("open", say!(visit.language, "state-open")),
        ("paused", say!(visit.language, "state-paused")),
        ("draining", say!(visit.language, "state-draining")),
    ];
    let fields = html! {
        p { (queue_link(&name)) }
        (choice(&visit, ("state", say!(visit.language, "state")), None, states))
    };
    let title = say!(visit.language, "pause-drain-or-open");
    Ok(Page::new(title, form(&visit, say!(visit.language, "apply"), fields)))
}

pub(super) async fn set_state(visit: Visit) -> Answer<FormOutcome> {
    let (OfQueue { name }, signature) = (visit.query()?, visit.signature()?);
    let state = serde_json::from_value::<QueueState>(chosen(&visit, "state")?.into());
    let state = state.map_err(|_| no_choice(&visit))?;
    visit.app.set_queue_state(name.clone(), state, signature).await?;
    done("queue", &[("name", &name)])
}

#[derive(Deserialize)]
struct OfRegion {
    region: Option<Name>,
}

pub(super) async fn region_form(visit: Visit) -> Answer<Page> {
    let OfRegion { region } = visit.query()?;
    let regions = visit.app.store.read(queues::regions).await?;
    let is_closed = region.as_ref().and_then(|name| regions.get(name)).is_some_and(|it| it.closed);
    let states = [
        ("true", say!(visit.language, "region-choice-closed")),
        ("false", say!(visit.language, "region-choice-open")),
    ];
    let default = Some(if is_closed { "false" } else { "true" });
    let fields = html! {
        (text(&visit, "region", say!(visit.language, "region"), region.as_deref().unwrap_or_default()))
        (choice(&visit, ("closed", say!(visit.language, "new-state")), default, states))
        p.note { (say!(visit.language, "region-note")) }
    };
    let title = say!(visit.language, "region-title");
    Ok(Page::new(title, form(&visit, say!(visit.language, "apply"), fields)))
}

pub(super) async fn set_region(visit: Visit) -> Answer<FormOutcome> {
    let (OfQueue { name }, signature) = (visit.query()?, visit.signature()?);
    let region = parsed::<Name>(&visit, "region");
    let region = region.ok_or_else(|| invalid(say!(visit.language, "region-missing")))?;
    let closed = parsed(&visit, "closed").ok_or_else(|| no_choice(&visit))?;
    visit
        .app
        .change_region(region, move |terms| RegionTerms { closed, ..terms }, signature)
        .await?;
    done("queue", &[("name", &name)])
}
