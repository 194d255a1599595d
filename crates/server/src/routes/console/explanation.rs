//! Why a match was made: one sentence, and each measure against its limit.

use evenmatch_engine::MatchRecord;
use evenmatch_matcher::{Measures, QueueConfig, WidenBy};
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::Span;
use maud::{Markup, html};

use super::parts::{cards, cells};
use super::visit::Visit;

/// A measure's key in the config, its two names, its unit and its value.
type Measure = (&'static str, &'static str, &'static str, Unit, fn(&Measures) -> f64);

const MEASURES: [Measure; 12] = [
    ("wait", "Longest wait", "최장 대기", Unit::Seconds, |all| all.wait),
    ("spread", "Rating spread", "레이팅 범위", Unit::Points, |all| all.spread),
    ("team_gap", "Team gap", "팀 격차", Unit::Points, |all| all.team_gap),
    (
        "win_chance",
        "Favourite's chance, by the matched ratings alone",
        "매칭 레이팅만으로 본 우세 팀 승률",
        Unit::Share,
        |all| all.win_chance,
    ),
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

pub(super) fn why(visit: &Visit, record: &MatchRecord, queue: &QueueConfig) -> Markup {
    html! {
        @if record.private {
            p { (visit.say("Its players or the game chose these teams, so no limit applied.", "플레이어나 게임이 직접 정한 팀이므로 제한이 적용되지 않았습니다.")) }
        } @else {
            p { (sentence(visit, record)) }
            (measures(visit, record, queue))
        }
    }
}

fn sentence(visit: &Visit, record: &MatchRecord) -> String {
    let (line_up, measures) = (&record.line_up, &record.line_up.measures);
    let (players, wait) = (line_up.seats().count(), visit.show(Unit::Seconds, measures.wait));
    let [spread, gap] = [measures.spread, measures.team_gap].map(|of| visit.show(Unit::Points, of));
    let (english, korean) = if line_up.teams.len() < 2 || line_up.teams.len() == players {
        (String::new(), "이어서".to_owned())
    } else {
        (
            format!(", and this split leaves the teams' means {gap} apart"),
            format!("이고 이렇게 나누면 팀 평균 차이가 {gap}점이어서"),
        )
    };
    visit.language.pick(
        format!("After a wait of up to {wait}, these {players} players were the best fit that the queue found: their ratings lie within {spread} points{english}."),
        format!("최장 {wait} 대기한 시점에 이 {players}명은 레이팅 범위가 {spread}점{korean} 큐가 찾은 가장 알맞은 조합이었습니다."),
    )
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
        // The teams have their own chances, and a second one that binds nothing would only confuse.
        let is_notable = read(measures) > 0.0 && key != "win_chance";
        (limit.is_some() || cost.is_some() || is_notable).then(|| {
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
        ["*Measure", "Setting", ">Value", ">Limit at this wait", ">Cost of each unit"],
        ["*항목", "설정", ">값", ">이 대기 시간의 제한", ">단위당 비용"],
    );
    let note = visit.say(
        "A player in placement, or with an uncertain rating, may widen the limit on spread.",
        "배치 중이거나 레이팅이 불확실한 플레이어가 있으면 레이팅 범위 제한이 더 넓어질 수 있습니다.",
    );
    html! { (cards(&headings, rows, "–")) p.note { (note) } }
}
