//! One player: what they are doing now, and their standing on each ladder.

use axum::http::StatusCode;
use evenmatch_engine::{Room, TicketRecord, TicketStatus};
use evenmatch_ladder::View;
use evenmatch_store::audit::Entry;
use evenmatch_store::directory::{self, NamedPlayer};
use evenmatch_store::ladders::{self, FlagRecord, WhichFlags};
use evenmatch_store::players::{self, Presence};
use evenmatch_store::{Db, Error, rooms, wall_clock};
use evenmatch_telemetry::view::{Unit, tile};
use evenmatch_terms::{Name, PlayerId};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::history::History;
use super::parts::{
    Names, Tone, actions, address, cards, cells, match_link, moment, more, pill, player_links,
    queue_link, rank,
};
use super::visit::Visit;
use super::{audit, flags, matches, reasons, search};
use crate::http::Answer;

const MOST_FLAGS: usize = 25;
const MOST_ACTS: usize = 10;
const MOST_SEASONS: usize = 24;

#[derive(Deserialize)]
struct Choice {
    ladder: Option<Name>,
    id: PlayerId,
    before: Option<u64>,
}

struct Player {
    named: NamedPlayer,
    presence: Presence,
    rooms: rooms::OfPlayer,
    standings: Vec<(Name, View)>,
    /// The place in `standings` of the ladder that is shown whole, with its past.
    shown: Option<(usize, Vec<View>, History)>,
    flags: Vec<(Name, FlagRecord)>,
    acts: Vec<Entry>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let choice: Choice = visit.query()?;
    let id = choice.id.clone();
    let Some(player) = visit.app.store.read(move |db| Player::load(db, &choice)).await? else {
        let problem = visit.problem(
            StatusCode::NOT_FOUND,
            "No player has exactly that id.",
            "ID가 정확히 일치하는 플레이어가 없습니다.",
        );
        return Ok(search::results(&visit, &id).await?.with_problem(problem));
    };
    let body = html! {
        dl.panel.facts { (player.facts(&visit)) }
        (player.account_actions(&visit))
        h2 { (visit.say("Ladders", "래더")) }
        (player.ladders(&visit))
        @if !player.flags.is_empty() {
            h2 { (visit.say("Flags", "의심 기록")) }
            (flags::listing(&visit, &player.flags, &Names::new()))
        }
        @if let Some((place, seasons, history)) = &player.shown {
            @let (ladder, standing) = &player.standings[*place];
            h2 #ladder { (visit.say("Ladder", "래더")) " · " (ladder) }
            div.tiles { (tiles(&visit, standing)) }
            (ladder_actions(&visit, ladder, standing))
            div.charts.pair { @for chart in history.charts(&visit, standing) { (chart) } }
            h2 { (visit.say("History", "기록")) }
            div #history { (history.listing(&visit, ladder, &id)) }
            @if !seasons.is_empty() {
                h2 { (visit.say("Past seasons", "지난 시즌")) }
                (past_seasons(&visit, seasons))
            }
        }
        @if let Some(last) = player.acts.last() {
            @let older = address("audit", &[("player", &id), ("before", &last.number.to_string())]);
            h2 { (visit.say("What admins did", "관리자 조치")) }
            (audit::listing(&visit, &player.acts))
            (more(&visit, Some(older).filter(|_| player.acts.len() == MOST_ACTS)))
        }
    };
    Ok(Page::new(id.as_str(), body).with_controls(search::search_box(&visit, "")))
}

/// A player's standing on each ladder where they have one.
pub(super) fn standings(db: &mut Db, id: &PlayerId) -> Result<Vec<(Name, View)>, Error> {
    let mut standings = Vec::new();
    for ladder in ladders::of_player(db, id)? {
        standings.extend(standing(db, &ladder, id, None)?.map(|view| (ladder, view)));
    }
    Ok(standings)
}

fn standing(
    db: &mut Db,
    ladder: &Name,
    id: &PlayerId,
    season: Option<u32>,
) -> Result<Option<View>, Error> {
    match ladders::view(db, ladder, id, season) {
        Err(Error::NotFound(_)) => Ok(None),
        view => view.map(Some),
    }
}

impl Player {
    fn load(db: &mut Db, Choice { ladder, id, before }: &Choice) -> Result<Option<Self>, Error> {
        let Some(named) = directory::find(db, id)? else { return Ok(None) };
        let standings = standings(db, id)?;
        let asked_for = standings.iter().position(|(name, _)| Some(name) == ladder.as_ref());
        let most_played = || (0..standings.len()).rev().max_by_key(|at| standings[*at].1.games);
        let mut shown = None;
        if let Some(place) = asked_for.or_else(most_played) {
            let ((ladder, now), mut seasons) = (&standings[place], Vec::new());
            for season in (1..now.season).rev().take(MOST_SEASONS) {
                seasons.extend(standing(db, ladder, id, Some(season))?);
            }
            shown = Some((place, seasons, History::load(db, ladder, id, *before)?));
        }
        Ok(Some(Self {
            presence: players::presence(db, id)?,
            rooms: rooms::of_player(db, id)?,
            flags: ladders::flags_on_any(db, &WhichFlags::Of(id.clone()), None, MOST_FLAGS)?,
            acts: evenmatch_store::audit::entries(db, Some(id), None, MOST_ACTS)?,
            named,
            standings,
            shown,
        }))
    }

    fn facts(&self, visit: &Visit) -> Markup {
        let Presence { ticket, live_match, cooldown_until } = &self.presence;
        let members = |room: &Room| player_links(room.member_ids());
        let facts = [
            (visit.say("Name", "이름"), self.named.display_name.as_ref().map(|name| html! { bdi { (name) } })),
            (visit.say("Ticket", "티켓"), ticket.as_ref().map(|own| describe_ticket(visit, own))),
            (
                visit.say("Live match", "진행 중인 매치"),
                live_match.as_ref().map(|live| html! { (match_link("", &live.id)) (matches::status(visit, live.status)) }),
            ),
            (visit.say("Party", "파티"), self.rooms.party.as_ref().map(members)),
            (visit.say("Lobby", "로비"), self.rooms.lobby.as_ref().map(members)),
            (visit.say("Cooldown until", "대기 제한 종료"), cooldown_until.map(moment)),
        ];
        html! {
            @for (label, fact) in facts {
                div { dt { (label) } dd { @if let Some(fact) = fact { (fact) } @else { "–" } } }
            }
        }
    }

    fn account_actions(&self, visit: &Visit) -> Markup {
        let is_suspended = self.standings.iter().any(|(_, view)| view.suspension.is_some());
        let links = [
            (true, "player/suspend", visit.say("Suspend", "이용 정지")),
            (is_suspended, "player/reinstate", visit.say("Lift a suspension", "정지 해제")),
            (
                self.presence.cooldown_until.is_some(),
                "player/cooldown",
                visit.say("Lift the cooldown", "대기 제한 해제"),
            ),
            (true, "player/merge", visit.say("Merge", "계정 통합")),
            (true, "player/export", visit.say("Export", "내보내기")),
            (true, "player/erase", visit.say("Erase", "삭제")),
        ];
        let links = links.into_iter().filter(|(applies, ..)| *applies);
        actions(
            visit,
            links.map(|(_, form, label)| (label, address(form, &[("id", &self.named.id)]))),
        )
    }

    fn ladders(&self, visit: &Visit) -> Markup {
        let headings = visit.language.pick(
            ["Ladder", "Rank", ">Rating", ">Position", ">Won – lost", "*Suspension"],
            ["래더", "티어", ">레이팅", ">순위", ">승 – 패", "*이용 정지"],
        );
        let rows = self.standings.iter().map(|(ladder, standing)| {
            let address = address("player", &[("ladder", ladder), ("id", &standing.id)]);
            let suspension = standing.suspension.map(|suspension| {
                html! {
                    (pill(Tone::Bad, visit.say("suspended", "이용 정지"))) " "
                    @match suspension.until {
                        Some(until) => { (visit.say("until ", "종료 ")) (moment(until)) }
                        None => (visit.say("until it is lifted", "해제할 때까지")),
                    }
                }
            });
            let mut row = cells![html! { a href={ (address) "#ladder" } { (ladder) } }];
            row.extend(figures(visit, standing));
            row.push(suspension.unwrap_or_default());
            row
        });
        cards(&headings, rows, visit.say("They are on no ladder.", "참가한 래더가 없습니다."))
    }
}

fn describe_ticket(visit: &Visit, ticket: &TicketRecord) -> Markup {
    let (tone, english, korean) = match ticket.status {
        TicketStatus::Waiting => (Tone::Pending, "waiting", "대기 중"),
        TicketStatus::Proposed => (Tone::Pending, "proposed", "수락 대기"),
        TicketStatus::Matched => (Tone::Good, "matched", "매칭됨"),
        TicketStatus::Cancelled => (Tone::Plain, "cancelled", "취소됨"),
        TicketStatus::Expired => (Tone::Bad, "expired", "만료됨"),
    };
    let (book, waited) = (visit.app.book(), ticket.waited(wall_clock()));
    let obstacle = || {
        let (queue, entry) = (book.find_queue(&ticket.queue)?, ticket.for_queue(&ticket.queue)?);
        let statuses = visit.app.queues.read();
        let outlook = statuses.get(&ticket.queue)?.forecast.outlook(&queue.rules, &entry, waited);
        Some(reasons::obstacle(visit, &outlook, queue.config()))
    };
    let ending = || Some(reasons::ending(visit, ticket.reason.as_ref()?, ticket.reason_code));
    let remark = if ticket.status == TicketStatus::Waiting { obstacle() } else { ending() };
    html! {
        (queue_link(&ticket.queue)) (pill(tone, visit.say(english, korean))) " "
        span.whole { (visit.show(Unit::Seconds, waited.secs_f64().round())) }
        @if let Some(id) = &ticket.match_id { " · " (match_link("", id)) }
        @if ticket.players.len() > 1 { " · " (player_links(ticket.players.iter().map(|mate| &mate.id))) }
        @if let Some(remark) = remark { span.note.parts { (remark) } }
    }
}

fn ladder_actions(visit: &Visit, ladder: &Name, standing: &View) -> Markup {
    let form = |form| address(form, &[("ladder", ladder), ("id", &standing.id)]);
    let has_points = standing.total.is_some() || standing.placement.is_some();
    let adjust = (visit.say("Adjust points", "포인트 조정"), form("player/adjust"));
    let void = (visit.say("Void their results", "전적 무효 처리"), form("player/void"));
    actions(visit, has_points.then_some(adjust).into_iter().chain([void]))
}

/// The rank, rating, position and record of a standing, as cells.
fn figures(visit: &Visit, standing: &View) -> Vec<Markup> {
    cells![
        rank(visit, standing),
        visit
            .show(Unit::Points, standing.estimate.as_ref().map(|estimate| estimate.rating.round())),
        visit.show(Unit::Count, standing.position.map(|position| position as f64)),
        format!("{} – {}", standing.record.wins, standing.record.losses),
    ]
}

fn past_seasons(visit: &Visit, seasons: &[View]) -> Markup {
    let headings = visit.language.pick(
        ["Season", "Rank", ">Rating", ">Position", ">Won – lost", "Peak"],
        ["시즌", "티어", ">레이팅", ">순위", ">승 – 패", "최고 티어"],
    );
    let rows = seasons.iter().map(|standing| {
        let peak = standing.peak.as_ref().map(ToString::to_string).unwrap_or_default();
        [cells![standing.season], figures(visit, standing), cells![peak]].concat()
    });
    cards(&headings, rows, "")
}

fn tiles(visit: &Visit, standing: &View) -> Markup {
    let (estimate, record) = (standing.estimate.as_ref(), &standing.record);
    let rating = visit.show(Unit::Points, estimate.map(|estimate| estimate.rating.round()));
    let deviation = estimate.map(|estimate| format!("± {:.0}", estimate.deviation));
    let points =
        standing.points.map(|points| format!("{points} {}", visit.say("points", "포인트")));
    let position = visit.show(Unit::Count, standing.position.map(|position| position as f64));
    let top = standing.top_percent.map(|percent| {
        format!("{} {}", visit.say("top", "상위"), visit.show(Unit::Share, percent / 100.0))
    });
    let streak = match record.streak {
        -1..=1 => String::new(),
        2.. => format!("{}{}", record.streak, visit.say(" won in a row", "연승")),
        _ => format!("{}{}", -record.streak, visit.say(" lost in a row", "연패")),
    };
    html! {
        (tile(visit.say("Rating", "레이팅"), rating, deviation.unwrap_or_default()))
        (tile(visit.say("Rank", "티어"), rank(visit, standing), points.unwrap_or_default()))
        (tile(visit.say("Position", "순위"), position, top.unwrap_or_default()))
        (tile(visit.say("Won – lost", "승 – 패"), format!("{} – {}", record.wins, record.losses), streak))
    }
}
