//! A report's parts, as HTML.

use evenmatch_terms::{MessageId, say};
use maud::{Markup, Render, html};

use super::{Language, Unit, charts, document};
use crate::translations::MESSAGES;
use crate::{Alert, Depth, Figures, LadderReport, QueueReport, Report, Severity, Slice};

/// A whole report: its period and its alerts, then each queue, then each ladder.
pub fn report_sections(report: &Report, language: Language) -> Markup {
    html! {
        p.note { (report.period_in(language)) }
        @if report.has_data() || !report.alerts.is_empty() { (alert_list(&report.alerts, language)) }
        @for queue in &report.queues {
            h2 { (say!(language, "queue")) " · " (queue.queue) }
            (queue_section(queue, language))
        }
        @for ladder in &report.ladders {
            h2 { (say!(language, "ladder")) " · " (ladder.ladder) }
            (ladder_section(ladder, language))
        }
    }
}

/// A whole report, as an HTML file that needs nothing else.
pub fn report_document(report: &Report, language: Language) -> String {
    document(say!(language, "health-report"), &report_sections(report, language), language)
}

/// A headline figure with its label and a line of detail.
pub fn tile(label: &str, figure: impl Render, detail: impl Render) -> Markup {
    html! { div.tile { span { (label) } b { (figure) } small { (detail) } } }
}

/// Each alert with its cause and settings, or a line that says that there is none.
pub fn alert_list(alerts: &[Alert], language: Language) -> Markup {
    html! {
        @if alerts.is_empty() {
            p.alert { (say!(language, "no-alerts")) }
        }
        @for alert in alerts {
            div class={ "alert of-" (alert.severity.as_str()) } {
                p {
                    span.severity {
                        (match alert.severity {
                            Severity::Warning => say!(language, "severity-warning"),
                            Severity::Notice => say!(language, "severity-notice"),
                        })
                    }
                    b { (alert.message_in(language)) }
                }
                p { (alert.cause_in(language)) }
                p.note {
                    (say!(language, "look-at"))
                    @for setting in &alert.settings { " " code { (setting) } }
                }
            }
        }
    }
}

/// A queue's headline figures, charts and tables.
pub fn queue_section(queue: &QueueReport, language: Language) -> Markup {
    let cuts = [
        (say!(language, "by-rating-band"), &queue.by_band),
        (say!(language, "by-region"), &queue.by_region),
        (say!(language, "by-role"), &queue.by_role),
        (say!(language, "by-hour"), &queue.by_hour),
        (say!(language, "by-period"), &queue.by_period),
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
    let count = |count: u64| Unit::Count.show(count as f64, language);
    let drift = ladder.drift.as_ref();
    let mean = drift.and_then(|drift| drift.means.last()).map(|(_, mean)| *mean);
    let change =
        drift.map(|drift| say!(language, "drift", change = format!("{:+.1}", drift.change)));
    let after = ladder.after_placement.as_ref();
    let week = ladder.week.map(|week| say!(language, "week-number", week));
    let finished = count(after.map_or(0, |after| after.players));
    html! {
        div.tiles {
            (tile(say!(language, "results-rated"), count(ladder.results), week.unwrap_or_default()))
            (tile(say!(language, "mean-rating"), Unit::Points.show_any(mean, language), change.unwrap_or_default()))
            (tile(
                say!(language, "win-rate-after-placement"),
                Unit::Share.show_any(after.map(|after| after.win_rate), language),
                say!(language, "placed-players", finished),
            ))
        }
        div.charts { @for chart in charts::of_ladder(ladder, language) { (chart) } }
    }
}

fn queue_tiles(queue: &QueueReport, language: Language) -> Markup {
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
        Depth::Thin => say!(language, "pool-thin"),
        Depth::Enough => say!(language, "pool-enough"),
        Depth::Ample => say!(language, "pool-ample"),
    });
    html! {
        (tile(say!(language, "matches"), matches, say!(language, "player-count", players)))
        (tile(say!(language, "median-wait"), p50, format!("p90 {p90} · p99 {p99}")))
        (tile(say!(language, "median-quality"), median, format!("p10 {p10}")))
        (tile(
            say!(language, "within-45-55"),
            even,
            say!(language, "lopsided-detail", lopsided, unlucky),
        ))
        (tile(
            say!(language, "truly-even"),
            truly_even,
            say!(language, "truly-lopsided-detail", truly_lopsided),
        ))
        @if let Some(waiting) = &queue.waiting {
            @let longest = Unit::Seconds.show(waiting.longest, language);
            (tile(
                say!(language, "tickets-still-waiting"),
                Unit::Count.show(waiting.tickets as f64, language),
                say!(language, "longest-wait-detail", longest),
            ))
        }
        (tile(
            say!(language, "never-matched"),
            unmatched,
            say!(language, "unmatched-detail", expired, cancelled),
        ))
        (tile(say!(language, "pool-depth"), Unit::Count.show_any(pool.map(|pool| pool.median), language), verdict))
    }
}

type Column = (MessageId, Unit, fn(&Figures) -> Option<f64>);

const COLUMNS: [Column; 17] = [
    (MessageId("column-matches"), Unit::Count, |all| Some(all.matches as f64)),
    (MessageId("column-wait-p50"), Unit::Seconds, |all| Some(all.wait?.p50)),
    (MessageId("column-wait-p90"), Unit::Seconds, |all| Some(all.wait?.p90)),
    (MessageId("column-wait-p99"), Unit::Seconds, |all| Some(all.wait?.p99)),
    (MessageId("column-longest"), Unit::Seconds, |all| Some(all.wait?.longest)),
    (MessageId("column-expired"), Unit::Count, |all| Some(all.expired as f64)),
    (MessageId("column-cancelled"), Unit::Count, |all| Some(all.cancelled as f64)),
    (MessageId("column-quality-p50"), Unit::Quality, |all| Some(all.quality?.p50)),
    (MessageId("column-quality-p10"), Unit::Quality, |all| Some(all.quality?.p10)),
    (MessageId("column-even"), Unit::Share, |all| all.even_share),
    (MessageId("column-lopsided"), Unit::Share, |all| all.lopsided_share),
    (MessageId("column-truly-even"), Unit::Share, |all| all.expected_even_share),
    (MessageId("column-spread"), Unit::Points, |all| all.spread_mean),
    (MessageId("column-won"), Unit::Share, |all| Some(all.wins?.actual)),
    (MessageId("column-predicted"), Unit::Share, |all| Some(all.wins?.predicted)),
    (MessageId("column-after-placement"), Unit::Share, |all| {
        Some(all.wins_after_placement?.actual)
    }),
    (MessageId("column-in-a-party"), Unit::Share, |all| Some(all.wins_in_party?.actual)),
];

fn slice_table(slices: &[Slice], language: Language) -> Markup {
    html! {
        div.scroll {
            table.figures {
                thead { tr {
                    td {}
                    @for (heading, ..) in COLUMNS { th { (MESSAGES.text(language, heading)) } }
                } }
                tbody {
                    @for slice in slices {
                        tr {
                            th scope="row" { (slice.name) }
                            @for (_, unit, figure) in COLUMNS {
                                td { (unit.show_any(figure(&slice.figures), language)) }
                            }
                        }
                    }
                }
            }
        }
    }
}
