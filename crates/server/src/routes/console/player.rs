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
use evenmatch_terms::{Name, PlayerId, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::history::RankHistory;
use super::labels::{Tone, moment, pill, rank};
use super::links::{Names, actions, address, match_link, player_links, queue_link};
use super::problems::translated;
use super::tables::{Column, cards, cells, more};
use super::translations::MESSAGES;
use super::visit::Visit;
use super::{audit, flags, matches, reasons, search};
use crate::http::Answer;

const MOST_FLAGS: usize = 25;
const MOST_ACTS: usize = 10;
const MOST_SEASONS: usize = 24;

#[derive(Deserialize)]
struct PlayerPageQuery {
    ladder: Option<Name>,
    id: PlayerId,
    before: Option<u64>,
}

struct PlayerPage {
    named: NamedPlayer,
    merged_into: Option<PlayerId>,
    presence: Presence,
    rooms: rooms::OfPlayer,
    standings: Vec<(Name, View)>,
    /// The place in `standings` of the ladder that is shown whole, with its past.
    shown: Option<(usize, Vec<View>, RankHistory)>,
    flags: Vec<(Name, FlagRecord)>,
    acts: Vec<Entry>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let choice: PlayerPageQuery = visit.query()?;
    let id = choice.id.clone();
    let Some(player) = visit.app.store.read(move |db| PlayerPage::load(db, &choice)).await? else {
        let problem = translated(StatusCode::NOT_FOUND, say!(visit.language, "no-such-player"));
        return Ok(search::results(&visit, &id).await?.with_problem(problem));
    };
    let body = html! {
        @if let Some(into) = &player.merged_into { p.alert.of-notice { (search::merged_note(&visit, into)) } }
        dl.panel.facts { (player.facts(&visit)) }
        (player.account_actions(&visit))
        h2 { (say!(visit.language, "ladders")) }
        (player.ladders(&visit))
        @if !player.flags.is_empty() {
            h2 { (say!(visit.language, "flags")) }
            (flags::listing(&visit, &player.flags, &Names::new()))
        }
        @if let Some((place, seasons, history)) = &player.shown {
            @let (ladder, standing) = &player.standings[*place];
            h2 #ladder { (say!(visit.language, "ladder")) " · " (ladder) }
            div.tiles { (tiles(&visit, standing)) }
            (ladder_actions(&visit, ladder, standing))
            div.charts.pair { @for chart in history.charts(&visit, standing) { (chart) } }
            h2 { (say!(visit.language, "history")) }
            div #history { (history.listing(&visit, ladder, &id)) }
            @if !seasons.is_empty() {
                h2 { (say!(visit.language, "past-seasons")) }
                (past_seasons(&visit, seasons))
            }
        }
        @if let Some(last) = player.acts.last() {
            @let older = address("audit", &[("player", &id), ("before", &last.number.to_string())]);
            h2 { (say!(visit.language, "what-admins-did")) }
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

impl PlayerPage {
    fn load(
        db: &mut Db,
        PlayerPageQuery { ladder, id, before }: &PlayerPageQuery,
    ) -> Result<Option<Self>, Error> {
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
            shown = Some((place, seasons, RankHistory::load(db, ladder, id, *before)?));
        }
        Ok(Some(Self {
            presence: players::presence(db, id)?,
            rooms: rooms::of_player(db, id)?,
            flags: ladders::flags_on_any(db, &WhichFlags::Of(id.clone()), None, MOST_FLAGS)?,
            acts: evenmatch_store::audit::entries(db, Some(id), None, MOST_ACTS)?,
            merged_into: search::merged_into(db, id)?,
            named,
            standings,
            shown,
        }))
    }

    fn facts(&self, visit: &Visit) -> Markup {
        let Presence { ticket, live_match, cooldown_until } = &self.presence;
        let members = |room: &Room| player_links(room.member_ids());
        let facts = [
            (say!(visit.language, "name"), self.named.display_name.as_ref().map(|name| html! { bdi { (name) } })),
            (say!(visit.language, "ticket"), ticket.as_ref().map(|own| describe_ticket(visit, own))),
            (
                say!(visit.language, "live-match"),
                live_match.as_ref().map(|live| html! { (match_link("", &live.id)) (matches::status(visit, live.status)) }),
            ),
            (say!(visit.language, "party"), self.rooms.party.as_ref().map(members)),
            (say!(visit.language, "lobby"), self.rooms.lobby.as_ref().map(members)),
            (say!(visit.language, "cooldown-until"), cooldown_until.map(moment)),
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
            (true, "player/suspend", say!(visit.language, "suspend")),
            (is_suspended, "player/reinstate", say!(visit.language, "lift-a-suspension")),
            (
                self.presence.cooldown_until.is_some(),
                "player/cooldown",
                say!(visit.language, "lift-the-cooldown"),
            ),
            (true, "player/merge", say!(visit.language, "merge")),
            (true, "player/export", say!(visit.language, "export")),
            (true, "player/erase", say!(visit.language, "erase")),
        ];
        let links = links.into_iter().filter(|(applies, ..)| *applies);
        actions(
            visit,
            links.map(|(_, form, label)| (label, address(form, &[("id", &self.named.id)]))),
        )
    }

    fn ladders(&self, visit: &Visit) -> Markup {
        let columns = [
            Column::text(say!(visit.language, "ladder")),
            Column::text(say!(visit.language, "rank")),
            Column::number(say!(visit.language, "rating")),
            Column::number(say!(visit.language, "position")),
            Column::number(say!(visit.language, "won-lost")),
            Column::wide(say!(visit.language, "suspension")),
        ];
        let rows = self.standings.iter().map(|(ladder, standing)| {
            let address = address("player", &[("ladder", ladder), ("id", &standing.id)]);
            let suspension = standing.suspension.map(|suspension| {
                html! {
                    (pill(Tone::Bad, say!(visit.language, "suspended"))) " "
                    @match suspension.until {
                        Some(until) => { (say!(visit.language, "suspended-until")) " " (moment(until)) }
                        None => (say!(visit.language, "suspended-indefinitely")),
                    }
                }
            });
            let mut row = cells![html! { a href={ (address) "#ladder" } { (ladder) } }];
            row.extend(figures(visit, standing));
            row.push(suspension.unwrap_or_default());
            row
        });
        cards(&columns, rows, say!(visit.language, "ladders-empty"))
    }
}

fn describe_ticket(visit: &Visit, ticket: &TicketRecord) -> Markup {
    let (tone, label) = match ticket.status {
        TicketStatus::Waiting => (Tone::Pending, say!(visit.language, "ticket-waiting")),
        TicketStatus::Proposed => (Tone::Pending, say!(visit.language, "ticket-proposed")),
        TicketStatus::Matched => (Tone::Good, say!(visit.language, "ticket-matched")),
        TicketStatus::Cancelled => (Tone::Plain, say!(visit.language, "ticket-cancelled")),
        TicketStatus::Expired => (Tone::Bad, say!(visit.language, "ticket-expired")),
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
        (queue_link(&ticket.queue)) (pill(tone, label)) " "
        span.whole { (visit.show(Unit::Seconds, waited.secs_f64().round())) }
        @if let Some(id) = &ticket.match_id { " · " (match_link("", id)) }
        @if ticket.players.len() > 1 { " · " (player_links(ticket.players.iter().map(|mate| &mate.id))) }
        @if let Some(remark) = remark { span.note.parts { (remark) } }
    }
}

fn ladder_actions(visit: &Visit, ladder: &Name, standing: &View) -> Markup {
    let form = |form| address(form, &[("ladder", ladder), ("id", &standing.id)]);
    let has_points = standing.total.is_some() || standing.placement.is_some();
    let adjust = (say!(visit.language, "adjust-points"), form("player/adjust"));
    let void = (say!(visit.language, "void-their-results"), form("player/void"));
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
    let columns = [
        Column::text(say!(visit.language, "season")),
        Column::text(say!(visit.language, "rank")),
        Column::number(say!(visit.language, "rating")),
        Column::number(say!(visit.language, "position")),
        Column::number(say!(visit.language, "won-lost")),
        Column::text(say!(visit.language, "peak")),
    ];
    let rows = seasons.iter().map(|standing| {
        let peak = standing.peak.as_ref().map(ToString::to_string).unwrap_or_default();
        [cells![standing.season], figures(visit, standing), cells![peak]].concat()
    });
    cards(&columns, rows, "")
}

fn tiles(visit: &Visit, standing: &View) -> Markup {
    let (estimate, record) = (standing.estimate.as_ref(), &standing.record);
    let rating = visit.show(Unit::Points, estimate.map(|estimate| estimate.rating.round()));
    let deviation = estimate.map(|estimate| format!("± {:.0}", estimate.deviation));
    let points = standing.points.map(|points| say!(visit.language, "points-count", points));
    let protection =
        standing.protection.map(|losses| say!(visit.language, "protection-left", losses));
    let position = visit.show(Unit::Count, standing.position.map(|position| position as f64));
    let top = standing.top_percent.filter(|percent| *percent <= 50.0).map(|percent| {
        say!(visit.language, "top-share", share = visit.show(Unit::Share, percent / 100.0))
    });
    let streak = match record.streak {
        -1..=1 => String::new(),
        2.. => say!(visit.language, "winning-streak", games = record.streak),
        _ => say!(visit.language, "losing-streak", games = -record.streak),
    };
    html! {
        (tile(say!(visit.language, "rating"), rating, deviation.unwrap_or_default()))
        (tile(say!(visit.language, "rank"), rank(visit, standing), points.into_iter().chain(protection).collect::<Vec<_>>().join(" · ")))
        (tile(say!(visit.language, "position"), position, top.unwrap_or_default()))
        (tile(say!(visit.language, "won-lost"), format!("{} – {}", record.wins, record.losses), streak))
    }
}
