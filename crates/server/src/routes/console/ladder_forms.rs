//! The forms that act on a player's standings: suspend, reinstate, adjust and void.

use std::collections::BTreeSet;

use evenmatch_ladder::Rank;
use evenmatch_store::ladders::{self, MOST_ADJUSTED, Proposal};
use evenmatch_store::wall_clock;
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{Name, PlayerId, Span};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{Next, choice, chosen, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::parts::{cards, cells, player_link};
use super::player::standings;
use super::visit::Visit;
use crate::http::Answer;

/// No ladder's name is empty, so that value stands for all of them.
const EVERYWHERE: &str = "";

#[derive(Deserialize)]
pub(super) struct OfPlayer {
    pub(super) id: PlayerId,
}

#[derive(Deserialize)]
struct OfStanding {
    ladder: Name,
    id: PlayerId,
}

pub(super) async fn suspend_form(visit: Visit) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let ladders = open_to(&visit, &id).await?;
    let lengths = [
        ("1d", visit.say("A day", "1일")),
        ("7d", visit.say("A week", "7일")),
        ("30d", visit.say("30 days", "30일")),
        ("", visit.say("Until it is lifted", "해제할 때까지")),
    ];
    let fields = html! {
        p { (player_link("", &id)) }
        p.note { (visit.say("A suspended player cannot queue, and is on no leaderboard. A waiting ticket is cancelled.", "정지된 플레이어는 대기열에 들어갈 수 없고 리더보드에서 빠집니다. 대기 중인 티켓은 취소됩니다.")) }
        (ladder_choice(&visit, &ladders))
        (choice(&visit, ("length", visit.say("For how long", "기간")), None, lengths))
    };
    let title = visit.say("Suspend", "이용 정지");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn suspend(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let until = match chosen(&visit, "length")?.as_str() {
        "" => None,
        length => Some(wall_clock() + length.parse::<Span>().map_err(|_| no_choice(&visit))?),
    };
    let (ladders, player) = (chosen_ladders(&visit, open_to(&visit, &id).await?)?, id.clone());
    let write = visit.app.write(move |tx, book| {
        ladders.iter().try_for_each(|on| ladders::suspend(tx, book, on, &player, until, &signature))
    });
    write.await?;
    done("player", &[("id", &id)])
}

pub(super) async fn reinstate_form(visit: Visit) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let ladders = suspended_from(&visit, &id).await?;
    let fields = html! { p { (player_link("", &id)) } (ladder_choice(&visit, &ladders)) };
    let title = visit.say("Lift a suspension", "정지 해제");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn reinstate(visit: Visit) -> Answer<Next> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let ladders = chosen_ladders(&visit, suspended_from(&visit, &id).await?)?;
    let player = id.clone();
    let write = visit.app.store.write(move |tx| {
        ladders.iter().try_for_each(|ladder| ladders::reinstate(tx, ladder, &player, &signature))
    });
    write.await?;
    done("player", &[("id", &id)])
}

/// The ladders of the config, and any others that the player is on.
async fn open_to(visit: &Visit, id: &PlayerId) -> Answer<BTreeSet<Name>> {
    let id = id.clone();
    let read = visit.app.read(move |db, book| {
        let own = ladders::of_player(db, &id)?;
        Ok(book.config().ladders.keys().cloned().chain(own).collect::<BTreeSet<_>>())
    });
    Ok(read.await?)
}

async fn suspended_from(visit: &Visit, id: &PlayerId) -> Answer<BTreeSet<Name>> {
    let id = id.clone();
    let standings = visit.app.store.read(move |db| standings(db, &id)).await?.into_iter();
    Ok(standings.filter_map(|(ladder, view)| view.suspension.map(|_| ladder)).collect())
}

fn ladder_choice(visit: &Visit, ladders: &BTreeSet<Name>) -> Markup {
    let all = (EVERYWHERE, visit.say("Every ladder", "모든 래더"));
    let each = ladders.iter().map(|ladder| (ladder.as_str(), ladder.as_str()));
    choice(visit, ("ladder", visit.say("Where", "범위")), None, std::iter::once(all).chain(each))
}

fn chosen_ladders(visit: &Visit, mut ladders: BTreeSet<Name>) -> Answer<BTreeSet<Name>> {
    let chosen = chosen(visit, "ladder")?;
    ladders.retain(|ladder| chosen == EVERYWHERE || *ladder == chosen.as_str());
    if ladders.is_empty() { Err(no_choice(visit)) } else { Ok(ladders) }
}

pub(super) async fn adjust_form(visit: Visit) -> Answer<Page> {
    let OfStanding { ladder, id } = visit.query()?;
    let label =
        visit.say("Points to give, or with a minus, to take", "지급할 포인트(회수하려면 음수)");
    let fields = html! {
        p { (player_link(&ladder, &id)) " · " (ladder) }
        (text(&visit, "points", label, ""))
        p.note { (visit.say("The rating stays as it is. A player in placement gets or pays the points when it ends.", "레이팅은 바뀌지 않습니다. 배치 중인 플레이어에게는 배치가 끝날 때 반영됩니다.")) }
    };
    let title = visit.say("Adjust points", "포인트 조정");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn adjust(visit: Visit) -> Answer<Next> {
    let (OfStanding { ladder, id }, signature) = (visit.query()?, visit.signature()?);
    let fits = |points: &i32| *points != 0 && (-MOST_ADJUSTED..=MOST_ADJUSTED).contains(points);
    let Some(points) = parsed(&visit, "points").filter(fits) else {
        return Err(visit.refusal(
            "The points must be a whole number within ±100,000, and not 0.",
            "포인트는 0이 아닌 ±100,000 이내의 정수여야 합니다.",
        ));
    };
    let (name, player) = (ladder.clone(), id.clone());
    visit
        .app
        .store
        .write(move |tx| ladders::adjust(tx, &name, &player, points, &signature))
        .await?;
    done("player", &[("ladder", &ladder), ("id", &id)])
}

pub(super) async fn void_form(visit: Visit) -> Answer<Page> {
    let OfStanding { ladder, id } = visit.query()?;
    let mut proposal = Proposal::default();
    proposal.void_players = vec![id.clone()];
    let preview = refund_preview(&visit, &ladder, proposal).await?;
    let fields = html! {
        p { (player_link(&ladder, &id)) " · " (ladder) }
        p.note { (visit.say("All their results on this ladder become void. They and their parties give back what they gained, and their victims are refunded.", "이 래더의 모든 전적이 무효가 됩니다. 본인과 파티원은 얻은 만큼 반납하고, 피해자는 잃은 만큼 돌려받습니다.")) }
        (preview)
    };
    let title = visit.say("Void their results", "전적 무효 처리");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn void(visit: Visit) -> Answer<Next> {
    let (OfStanding { ladder, id }, signature) = (visit.query()?, visit.signature()?);
    let (name, player) = (ladder.clone(), id.clone());
    let store = &visit.app.store;
    store.write(move |tx| ladders::void_player(tx, &name, &player, None, &signature)).await?;
    done("player", &[("ladder", &ladder), ("id", &id)])
}

/// Whom these voids would move, and how far.
pub(super) async fn refund_preview(
    visit: &Visit,
    ladder: &Name,
    mut proposal: Proposal,
) -> Answer<Markup> {
    proposal.refund = true;
    let (store, name) = (visit.app.store.clone(), ladder.clone());
    let work = move || ladders::preview(&store, &name, &proposal, |_, _| {});
    let preview = tokio::task::spawn_blocking(work).await??;
    let (changed, tiers, shown) = (preview.changed, preview.changed_tier, preview.movers.len());
    let rating = |rating: Option<f64>| visit.show(Unit::Points, rating.map(f64::round));
    let rank = |rank: &Option<Rank>| {
        rank.as_ref().map_or_else(|| "–".into(), |rank| format!("{rank} ({})", rank.points))
    };
    let rows = preview.movers.iter().map(|mover| {
        cells![
            player_link(ladder, &mover.id),
            format!("{} → {}", rating(mover.rating), rating(mover.new_rating)),
            format!("{} → {}", rank(&mover.rank), rank(&mover.new_rank)),
        ]
    });
    let headings =
        visit.language.pick(["Player", "Rating", "*Rank"], ["플레이어", "레이팅", "*티어"]);
    Ok(html! {
        h2 { (visit.say("Preview", "미리 보기")) }
        p { (visit.language.pick(
            format!("Players who would move: {changed}. Into another tier: {tiers}."),
            format!("변동되는 플레이어 {changed}명, 그중 티어가 바뀌는 플레이어 {tiers}명."),
        )) }
        (cards(&headings, rows, visit.say("Nobody would move.", "변동되는 플레이어가 없습니다.")))
        @if changed > shown as u64 { p.note { (visit.say("Only those who move furthest are listed.", "변동이 가장 큰 플레이어만 표시합니다.")) } }
    })
}
