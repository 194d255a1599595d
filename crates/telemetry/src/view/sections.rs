//! A report's parts, as HTML.

use maud::{Markup, Render, html};

use super::{Language, Unit, charts};
use crate::{Alert, Depth, Figures, LadderReport, QueueReport, Report, Severity, Slice};

/// A whole report: its period and its alerts, then each queue, then each ladder.
pub fn report_sections(report: &Report, language: Language) -> Markup {
    html! {
        p.note { (report.period_in(language)) }
        @if report.has_data() || !report.alerts.is_empty() { (alert_list(&report.alerts, language)) }
        @for queue in &report.queues {
            h2 { (language.pick("Queue", "큐")) " · " (queue.queue) }
            (queue_section(queue, language))
        }
        @for ladder in &report.ladders {
            h2 { (language.pick("Ladder", "래더")) " · " (ladder.ladder) }
            (ladder_section(ladder, language))
        }
    }
}

/// A headline figure with its label and a line of detail.
pub fn tile(label: &str, figure: impl Render, detail: impl Render) -> Markup {
    html! { div.tile { span { (label) } b { (figure) } small { (detail) } } }
}

/// Each alert with its cause and settings, or a line that says that there is none.
pub fn alert_list(alerts: &[Alert], language: Language) -> Markup {
    html! {
        @if alerts.is_empty() {
            p.alert { (language.pick("No alerts.", "알림이 없습니다.")) }
        }
        @for alert in alerts {
            div class={ "alert of-" (alert.severity.as_str()) } {
                p {
                    span.severity {
                        (match alert.severity {
                            Severity::Warning => language.pick("Warning", "경고"),
                            Severity::Notice => language.pick("Notice", "참고"),
                        })
                    }
                    b { (alert.message_in(language)) }
                }
                p { (alert.cause_in(language)) }
                p.note {
                    (language.pick("Look at", "확인할 설정"))
                    @for setting in &alert.settings { " " code { (setting) } }
                }
            }
        }
    }
}

/// A queue's headline figures, charts and tables.
pub fn queue_section(queue: &QueueReport, language: Language) -> Markup {
    let cuts = [
        (language.pick("By rating band", "레이팅 구간별"), &queue.by_band),
        (language.pick("By region", "지역별"), &queue.by_region),
        (language.pick("By role", "역할별"), &queue.by_role),
        (language.pick("By hour (UTC)", "시간대별 (UTC)"), &queue.by_hour),
        (language.pick("By period", "기간별"), &queue.by_period),
    ];
    html! {
        @if let Some(advice) = queue.limit_advice_in(language) { p.alert.of-notice { (advice) } }
        div.tiles { (queue_tiles(queue, language)) }
        div.charts { @for chart in charts::of_queue(queue, language) { (chart) } }
        @for (title, slices) in cuts.into_iter().filter(|(_, slices)| !slices.is_empty()) {
            details.cut { summary { (title) } (slice_table(slices, language)) }
        }
    }
}

/// A ladder's headline figures and charts.
pub fn ladder_section(ladder: &LadderReport, language: Language) -> Markup {
    let say = |english, korean| language.pick(english, korean);
    let count = |count: u64| Unit::Count.show(count as f64, language);
    let drift = ladder.drift.as_ref();
    let mean = drift.and_then(|drift| drift.means.last()).map(|(_, mean)| *mean);
    let change = drift.map(|drift| format!("{} {:+.1}", say("drift", "변동"), drift.change));
    let after = ladder.after_placement.as_ref();
    let week =
        ladder.week.map(|week| language.pick(format!("week {week}"), format!("{week}주 차")));
    let finished = count(after.map_or(0, |after| after.players));
    html! {
        div.tiles {
            (tile(say("Results rated", "반영된 결과"), count(ladder.results), week.unwrap_or_default()))
            (tile(say("Mean rating", "평균 레이팅"), Unit::Points.show_any(mean, language), change.unwrap_or_default()))
            (tile(
                say("Win rate after placement", "배치 후 승률"),
                Unit::Share.show_any(after.map(|after| after.win_rate), language),
                language.pick(format!("{finished} players"), format!("{finished}명")),
            ))
        }
        div.charts { @for chart in charts::of_ladder(ladder, language) { (chart) } }
    }
}

fn queue_tiles(queue: &QueueReport, language: Language) -> Markup {
    let say = |english, korean| language.pick(english, korean);
    let Figures { matches, expired, cancelled, wait, quality, even_share, lopsided_share, .. } =
        queue.overall;
    let [matches, players, expired, cancelled, unlucky] =
        [matches, queue.players, expired, cancelled, queue.lopsided_run_players]
            .map(|count| Unit::Count.show(count as f64, language));
    let [p50, p90, p99] = [wait.map(|w| w.p50), wait.map(|w| w.p90), wait.map(|w| w.p99)]
        .map(|secs| Unit::Seconds.show_any(secs, language));
    let [median, p10] = [quality.map(|q| q.p50), quality.map(|q| q.p10)]
        .map(|quality| Unit::Quality.show_any(quality, language));
    let [unmatched, even, lopsided] = [wait.map(|w| w.unmatched_share), even_share, lopsided_share]
        .map(|share| Unit::Share.show_any(share, language));
    let [truly_even, truly_lopsided] =
        [queue.overall.expected_even_share, queue.overall.expected_lopsided_share]
            .map(|share| Unit::Share.show_any(share, language));
    let pool = queue.pool.as_ref();
    let verdict = pool.map_or("", |pool| match pool.verdict {
        Depth::Thin => say("thin: try bots or asynchronous play", "부족: 봇이나 비동기 매칭 권장"),
        Depth::Enough => say("enough", "보통"),
        Depth::Ample => say("ample", "충분"),
    });
    html! {
        (tile(say("Matches", "매치"), matches, language.pick(format!("{players} players"), format!("플레이어 {players}명"))))
        (tile(say("Median wait", "대기 시간 중앙값"), p50, format!("p90 {p90} · p99 {p99}")))
        (tile(say("Median quality", "품질 중앙값"), median, format!("p10 {p10}")))
        (tile(
            say("Within 45–55%", "승률 45–55% 매치"),
            even,
            language.pick(
                format!("{lopsided} beyond 70%; {unlucky} players had three in a row"),
                format!("70% 초과 {lopsided}, 3연속 경험 {unlucky}명"),
            ),
        ))
        (tile(
            say("Expected to be truly even", "실제로 대등할 것으로 예상"),
            truly_even,
            language.pick(
                format!("{truly_lopsided} truly lopsided, as ratings may be off"),
                format!("레이팅 오차를 감안하면 기운 매치 {truly_lopsided}"),
            ),
        ))
        @if let Some(waiting) = &queue.waiting {
            @let longest = Unit::Seconds.show(waiting.longest, language);
            (tile(
                say("Tickets still waiting", "대기 중인 티켓"),
                Unit::Count.show(waiting.tickets as f64, language),
                language.pick(format!("the longest for {longest}"), format!("최장 {longest}")),
            ))
        }
        (tile(
            say("Never matched", "매칭 실패"),
            unmatched,
            language.pick(format!("{expired} expired · {cancelled} cancelled"), format!("만료 {expired} · 취소 {cancelled}")),
        ))
        (tile(say("Pool depth", "풀 깊이"), Unit::Count.show_any(pool.map(|pool| pool.median), language), verdict))
    }
}

type Column = (&'static str, &'static str, Unit, fn(&Figures) -> Option<f64>);

const COLUMNS: [Column; 17] = [
    ("Matches", "매치", Unit::Count, |all| Some(all.matches as f64)),
    ("Wait p50", "대기 p50", Unit::Seconds, |all| Some(all.wait?.p50)),
    ("p90", "p90", Unit::Seconds, |all| Some(all.wait?.p90)),
    ("p99", "p99", Unit::Seconds, |all| Some(all.wait?.p99)),
    ("Longest", "최장", Unit::Seconds, |all| Some(all.wait?.longest)),
    ("Expired", "만료", Unit::Count, |all| Some(all.expired as f64)),
    ("Cancelled", "취소", Unit::Count, |all| Some(all.cancelled as f64)),
    ("Quality p50", "품질 p50", Unit::Quality, |all| Some(all.quality?.p50)),
    ("p10", "p10", Unit::Quality, |all| Some(all.quality?.p10)),
    ("45–55%", "45–55%", Unit::Share, |all| all.even_share),
    (">70%", ">70%", Unit::Share, |all| all.lopsided_share),
    ("Truly even", "실제 대등", Unit::Share, |all| all.expected_even_share),
    ("Spread", "레이팅 범위", Unit::Points, |all| all.spread_mean),
    ("Won", "승률", Unit::Share, |all| Some(all.wins?.actual)),
    ("Predicted", "예측", Unit::Share, |all| Some(all.wins?.predicted)),
    ("After placement", "배치 후", Unit::Share, |all| Some(all.wins_after_placement?.actual)),
    ("In a party", "파티", Unit::Share, |all| Some(all.wins_in_party?.actual)),
];

fn slice_table(slices: &[Slice], language: Language) -> Markup {
    html! {
        div.scroll {
            table.figures {
                thead { tr {
                    td {}
                    @for (english, korean, ..) in COLUMNS { th { (language.pick(english, korean)) } }
                } }
                tbody {
                    @for slice in slices {
                        tr {
                            th scope="row" { (slice.name) }
                            @for (_, _, unit, figure) in COLUMNS {
                                td { (unit.show_any(figure(&slice.figures), language)) }
                            }
                        }
                    }
                }
            }
        }
    }
}
