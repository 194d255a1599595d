//! One match, and why it was made.

use evenmatch_config::Config;
use evenmatch_engine::MatchRecord;
use evenmatch_ladder::Change;
use evenmatch_matcher::{Measures, QueueConfig, Seat, StandIn, Team, WidenBy};
use evenmatch_store::{Error, configs, ladders, matches};
use evenmatch_telemetry::view::{Unit, tile};
use evenmatch_terms::{MatchId, Span};
use maud::{Markup, html};
use serde::Deserialize;

use super::changes;
use super::frame::Page;
use super::matches::status;
use super::parts::{Tone, cells, moment, pill, player_link, signed, table};
use super::visit::Visit;
use crate::http::Answer;

/// A measure's key in the config, its two names, its unit and its value.
type Measure = (&'static str, &'static str, &'static str, Unit, fn(&Measures) -> f64);

const MEASURES: [Measure; 12] = [
    ("wait", "Longest wait", "최장 대기", Unit::Seconds, |all| all.wait),
    ("spread", "Rating spread", "레이팅 범위", Unit::Points, |all| all.spread),
    ("team_gap", "Team gap", "팀 격차", Unit::Points, |all| all.team_gap),
    ("win_chance", "Favourite's chance", "우세 팀 승률", Unit::Share, |all| all.win_chance),
    (
        "team_distance",
        "Team's distance from the mean",
        "전체 평균과의 차이",
        Unit::Points,
        |all| all.team_distance,
    ),
    ("variance_gap", "Gap in inner spread", "팀 내 편차의 차이", Unit::Points, |all| {
        all.variance_gap
    }),
    ("role_gap", "Widest gap in a role", "역할별 최대 격차", Unit::Points, |all| {
        all.role_gap
    }),
    ("latency", "Worst latency (ms)", "최대 지연 시간(ms)", Unit::Points, |all| all.latency),
    (
        "off_role",
        "Players off their first role",
        "1순위 역할이 아닌 인원",
        Unit::Count,
        |all| all.off_role.into(),
    ),
    ("party_mismatch", "Gap in party size", "파티 규모 차이", Unit::Count, |all| {
        all.party_mismatch.into()
    }),
    ("rematch", "Pairs who met recently", "최근에 만난 쌍", Unit::Count, |all| {
        all.rematch.into()
    }),
    ("size_gap", "Gap in team size", "팀 인원 차이", Unit::Count, |all| all.size_gap.into()),
];

#[derive(Deserialize)]
struct Choice {
    id: MatchId,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { id } = visit.query()?;
    let found = visit.app.store.read(move |db| {
        let mut record = matches::get(db, &id)?;
        ladders::show_revisions(db, std::slice::from_mut(&mut record))?;
        let changes = match ladders::changes_of(db, &record.ladder, &id) {
            Err(Error::NotFound(_)) => Vec::new(),
            changes => changes?,
        };
        let config = Config::parse(&configs::get(db, record.config_version)?.source, "").ok();
        let queue = config.and_then(|mut config| config.queues.remove(&record.queue));
        Ok((record, changes, queue))
    });
    let (record, changes, queue) = found.await?;
    let line_up = &record.line_up;
    let body = html! {
        p.note {
            (status(&visit, record.status)) " " (record.queue) " · " (moment(record.at))
            " · " (visit.say("config version", "설정 버전")) " " (record.config_version)
            @if let Some(server) = &record.server { " · " (server.address) }
            @for (name, value) in line_up.attributes.iter() {
                " · " (name) " " (serde_json::to_string(value).unwrap_or_default())
            }
            @if let Some(reason) = &record.reason { " · " (reason) }
            @if record.corrected { " " (pill(Tone::Pending, visit.say("result corrected", "결과 정정"))) }
            @if record.void { " " (pill(Tone::Pending, visit.say("match voided", "경기 무효"))) }
        }
        div.tiles { (tiles(&visit, &record)) }
        @for (place, team) in line_up.teams.iter().enumerate() {
            (team_heading(&visit, &record, place, team))
            div.team { (seats(&visit, &record, team, &changes)) }
        }
        h2 { (visit.say("Why this match", "매칭 근거")) }
        (measures(&visit, &record, &queue.unwrap_or_default()))
    };
    Ok(Page::new(format!("{} {}", visit.say("Match", "매치"), record.id), body))
}

fn tiles(visit: &Visit, record: &MatchRecord) -> Markup {
    let line_up = &record.line_up;
    let expected = visit.show(Unit::Quality, line_up.expected_quality);
    let expected = format!("{} {expected}", visit.say("given uncertainty", "불확실성 반영"));
    let others: Vec<&str> = line_up.other_regions.iter().map(|region| region.as_str()).collect();
    let others =
        (!others.is_empty()).then(|| format!("{} {}", visit.say("or", "대안:"), others.join(", ")));
    html! {
        (tile(visit.say("Quality", "품질"), visit.show(Unit::Quality, line_up.quality), expected))
        (tile(visit.say("Win chance", "예상 승률"), visit.show(Unit::Share, line_up.win_chance), visit.say("of team 1", "1팀 기준")))
        (tile(visit.say("Longest wait", "최장 대기"), visit.show(Unit::Seconds, line_up.measures.wait), ""))
        (tile(visit.say("Region", "지역"), line_up.region.as_deref().unwrap_or("–"), others.unwrap_or_default()))
    }
}

fn team_heading(visit: &Visit, record: &MatchRecord, place: usize, team: &Team) -> Markup {
    let number = place + 1;
    let finish = record.result.as_ref().and_then(|result| result.teams.get(place));
    html! {
        h2 {
            (visit.language.pick(format!("Team {number}"), format!("{number}팀")))
            @if let Some(side) = &team.side { " · " (side) }
            @if let Some(rank) = finish.map(|finish| finish.rank) {
                (pill(if rank == 1 { Tone::Good } else { Tone::Plain }, &visit.language.pick(format!("place {rank}"), format!("{rank}위"))))
            }
            span.note {
                (visit.say("mean", "평균")) " " (format!("{:.0}", team.rating))
                @if let Some(chance) = team.win_chance {
                    " · " (visit.say("win chance", "예상 승률")) " " (visit.show(Unit::Share, chance))
                }
            }
        }
    }
}

fn seats(visit: &Visit, record: &MatchRecord, team: &Team, changes: &[Change]) -> Markup {
    let headings = visit.language.pick(
        ["Player", "Role", ">Rating", ">Party", ">Wait", ">Latency", ">Change", "Why"],
        ["플레이어", "역할", ">레이팅", ">파티", ">대기", ">지연", ">변화", "이유"],
    );
    let rows = team.players.iter().map(|seat| {
        let change = changes.iter().find(|change| change.id == seat.id && change.is_game());
        let player = match seat.stand_in {
            None => player_link(&record.ladder, &seat.id),
            Some(StandIn::Bot) => html! { (seat.id) (pill(Tone::Plain, visit.say("bot", "봇"))) },
            Some(_) => html! { (seat.id) (pill(Tone::Plain, visit.say("stored", "저장된 상대"))) },
        };
        cells![
            player,
            role(visit, seat),
            format!("{:.0}", seat.rating),
            seat.party_size,
            visit.show(Unit::Seconds, seat.wait),
            seat.latency.map_or_else(|| "–".into(), |millis| format!("{millis:.0} ms")),
            change.map(|change| signed(change.rating.points(), 1)).unwrap_or_default(),
            change.map(|change| changes::reasons(visit, &change.rating)).unwrap_or_default(),
        ]
    });
    table(&headings, rows, "–")
}

fn role(visit: &Visit, seat: &Seat) -> Markup {
    html! {
        (seat.role.as_deref().unwrap_or("–"))
        @if seat.autofilled {
            (pill(Tone::Bad, visit.say("autofilled", "자동 배정")))
        } @else if seat.off_role {
            (pill(Tone::Pending, visit.say("off role", "부 역할")))
        }
    }
}

/// Each measure that the queue minds or that is not zero, under the config that made the match.
fn measures(visit: &Visit, record: &MatchRecord, queue: &QueueConfig) -> Markup {
    let measures = &record.line_up.measures;
    let waited = Span::from_secs_f64(match queue.widen_by {
        WidenBy::Newest => record.people().map(|seat| seat.wait).fold(measures.wait, f64::min),
        _ => measures.wait,
    });
    let rows = MEASURES.into_iter().filter_map(|(key, english, korean, unit, read)| {
        let limit =
            queue.limits.named().find(|(name, _)| *name == key).and_then(|(_, limit)| limit);
        let timeout = (key == "wait").then(|| queue.timeout.secs_f64());
        let limit = limit.map(|limit| limit.at(waited)).or(timeout);
        let cost = queue.costs.named().find(|(name, cost)| *name == key && *cost > 0.0);
        (limit.is_some() || cost.is_some() || read(measures) > 0.0).then(|| {
            cells![
                visit.say(english, korean),
                html! { code { (key) } },
                visit.show(unit, read(measures)),
                visit.show(unit, limit),
                cost.map_or_else(|| "–".into(), |(_, cost)| cost.to_string()),
            ]
        })
    });
    let headings = visit.language.pick(
        ["Measure", "Setting", ">Value", ">Limit at this wait", ">Cost of each unit"],
        ["항목", "설정", ">값", ">이 대기 시간의 제한", ">단위당 비용"],
    );
    let note = visit.say(
        "A player in placement, or with an uncertain rating, may widen the limit on spread.",
        "배치 중이거나 레이팅이 불확실한 플레이어가 있으면 레이팅 범위 제한이 더 넓어질 수 있습니다.",
    );
    html! { (table(&headings, rows, "–")) p.note { (note) } }
}
