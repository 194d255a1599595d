//! The forms that steer a queue, and that close or open a region.

use evenmatch_engine::{QueueState, RegionTerms};
use evenmatch_store::queues;
use evenmatch_terms::Name;
use maud::html;
use serde::Deserialize;

use super::forms::{Next, choice, chosen, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::parts::queue_link;
use super::queue::OfQueue;
use super::visit::Visit;
use crate::http::{Answer, Problem};

pub(super) async fn state_form(visit: Visit) -> Answer<Page> {
    let OfQueue { name } = visit.query()?;
    visit.app.book().queue(&name).map_err(Problem::not_found)?;
    let states = [
        ("open", visit.say("Open: take tickets, and form matches", "열기: 티켓을 받고 매칭합니다")),
        (
            "paused",
            visit.say(
                "Pause: take tickets, but form no matches",
                "일시 중지: 티켓은 받지만 매칭하지 않습니다",
            ),
        ),
        (
            "draining",
            visit.say(
                "Drain: match those who wait, but take no more",
                "접수 마감: 대기 중인 티켓만 매칭하고 새로 받지 않습니다",
            ),
        ),
    ];
    let fields = html! {
        p { (queue_link(&name)) }
        (choice(&visit, ("state", visit.say("State", "상태")), None, states))
    };
    let title = visit.say("Pause, drain or open", "중지·마감·열기");
    Ok(Page::new(title, form(&visit, visit.say("Apply", "적용"), fields)))
}

pub(super) async fn set_state(visit: Visit) -> Answer<Next> {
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
    let states = [("true", visit.say("Closed", "닫힘")), ("false", visit.say("Open", "열림"))];
    let default = Some(if is_closed { "false" } else { "true" });
    let fields = html! {
        (text(&visit, "region", visit.say("Region", "지역"), region.as_deref().unwrap_or_default()))
        (choice(&visit, ("closed", visit.say("New state", "바꿀 상태")), default, states))
        p.note { (visit.say("No queue places a new match in a closed region. Matches that have begun go on.", "닫힌 지역에는 어느 큐도 새 매치를 배정하지 않습니다. 이미 시작된 매치는 계속됩니다.")) }
    };
    let title = visit.say("Close or open a region", "지역 닫기·열기");
    Ok(Page::new(title, form(&visit, visit.say("Apply", "적용"), fields)))
}

pub(super) async fn set_region(visit: Visit) -> Answer<Next> {
    let (OfQueue { name }, signature) = (visit.query()?, visit.signature()?);
    let region = parsed::<Name>(&visit, "region");
    let region = region.ok_or_else(|| visit.refusal("Name the region.", "지역을 입력하세요."))?;
    let closed = parsed(&visit, "closed").ok_or_else(|| no_choice(&visit))?;
    visit
        .app
        .change_region(region, move |terms| RegionTerms { closed, ..terms }, signature)
        .await?;
    done("queue", &[("name", &name)])
}
