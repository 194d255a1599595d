//! Experiments: how each stands, and the forms that start and end one.

use evenmatch_config::ExperimentConfig;
use evenmatch_store::wall_clock;
use evenmatch_telemetry::experiment::{Metric, MetricComparison, Verdict, Version};
use evenmatch_telemetry::view::{Unit, tile};
use evenmatch_terms::{Fault, MessageId, Name, Span, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{FormOutcome, choice, chosen, code, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::labels::{Tone, moment, pill};
use super::links::{actions, address, queue_link};
use super::problems::{invalid, of_fault};
use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::{Answer, Problem};
use crate::routes::experiments::{ExperimentRequest, ExperimentView};

/// Each figure's key, its label and its unit.
const METRICS: [(Metric, &str, MessageId, Unit); 5] = [
    (Metric::Wait, "wait", MessageId("metric-wait"), Unit::Seconds),
    (Metric::Spread, "spread", MessageId("metric-spread"), Unit::Points),
    (Metric::Fairness, "fairness", MessageId("metric-fairness"), Unit::Share),
    (Metric::Cancels, "cancels", MessageId("metric-cancels"), Unit::Share),
    (Metric::PlayAgain, "play_again", MessageId("metric-play-again"), Unit::Share),
];

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let experiments = visit.app.experiments().await?;
    let body = html! {
        p.note { (say!(visit.language, "experiments-note")) }
        @if experiments.is_empty() { p.panel.no-data { (say!(visit.language, "experiments-empty")) } }
        @for experiment in &experiments {
            (section(&visit, experiment))
            (actions(&visit, [(say!(visit.language, "end-or-adopt"), address("experiments/end", &[("queue", &experiment.queue)]))]))
        }
    };
    let start = (say!(visit.language, "start-an-experiment"), address("experiments/start", &[]));
    let page = Page::new(say!(visit.language, "experiments"), body);
    Ok(page.with_controls(actions(&visit, [start])).live())
}

fn section(visit: &Visit, ExperimentView { queue, rules, report }: &ExperimentView) -> Markup {
    let (tone, label) = match report.verdict {
        Verdict::Running if wall_clock() < report.starts => {
            (Tone::Plain, say!(visit.language, "verdict-not-begun"))
        }
        Verdict::Running => (Tone::Pending, say!(visit.language, "verdict-running")),
        Verdict::AWins => (Tone::Good, say!(visit.language, "verdict-a-wins")),
        Verdict::BWins => (Tone::Good, say!(visit.language, "verdict-b-wins")),
        Verdict::NoDifference => (Tone::Plain, say!(visit.language, "verdict-no-difference")),
    };
    let slice = visit.show(Unit::Seconds, report.slice.secs_f64());
    let columns = [
        Column::wide(say!(visit.language, "figure")),
        Column::number("A"),
        Column::number("B"),
        Column::wide(say!(visit.language, "experiment-difference")),
    ];
    let rows = report.figures.iter().filter_map(|figure| row(visit, figure, report.decides));
    html! {
        h2 { (queue_link(queue)) (pill(tone, label)) }
        p.note { (moment(report.starts)) " – " (moment(report.ends)) }
        div.tiles {
            (tile(say!(visit.language, "version-now"), if report.running == Version::A { "A" } else { "B" }, say!(visit.language, "experiment-slices", slice)))
            (tile(say!(visit.language, "pairs-of-slices-done"), format!("{} / {}", report.pairs_done, report.pairs), ""))
        }
        p { (say!(visit.language, "version-b-changes")) " " code { (toml::Value::try_from(rules).map(|rules| rules.to_string()).unwrap_or_default()) } }
        (cards(&columns, rows, "–"))
        @if report.verdict == Verdict::Running {
            p.note { (say!(visit.language, "experiment-running-note")) }
        }
    }
}

fn row(visit: &Visit, figure: &MetricComparison, decides: Metric) -> Option<Vec<Markup>> {
    let (metric, _, label, unit) = METRICS.into_iter().find(|it| it.0 == figure.metric)?;
    let signed = |end: f64| [if end > 0.0 { "+" } else { "" }, &visit.show(unit, end)].concat();
    let interval = figure.low.zip(figure.high).map_or_else(
        || match metric {
            Metric::PlayAgain => say!(visit.language, "experiment-too-early-to-return").into(),
            _ => say!(visit.language, "experiment-too-early").into(),
        },
        |(low, high)| say!(visit.language, "interval", low = signed(low), high = signed(high)),
    );
    Some(cells![
        html! { (MESSAGES.text(visit.language, label)) @if metric == decides { (pill(Tone::Pending, say!(visit.language, "decides"))) } },
        visit.show(unit, figure.a),
        visit.show(unit, figure.b),
        interval,
    ])
}

pub(super) async fn start_form(visit: Visit) -> Answer<Page> {
    let book = visit.app.book();
    let free = book.queues().filter(|queue| !book.config().experiments.contains_key(&queue.name));
    let queues = free.map(|queue| (queue.name.as_str(), queue.name.as_str()));
    let metrics = METRICS.map(|(_, key, label, _)| (key, MESSAGES.text(visit.language, label)));
    let rules = visit.field("rules").unwrap_or_else(|| "costs = { wait = 6 }".into());
    let fields = html! {
        (choice(&visit, ("queue", say!(visit.language, "queue")), None, queues))
        (code("rules", say!(visit.language, "experiment-rules-field"), &rules, 4))
        (choice(&visit, ("decides", say!(visit.language, "the-figure-that-decides")), None, metrics))
        (text(&visit, "length", say!(visit.language, "experiment-length-field"), "7d"))
        (text(&visit, "slice", say!(visit.language, "experiment-slice-field"), ""))
    };
    let title = say!(visit.language, "start-an-experiment");
    Ok(Page::new(title, form(&visit, say!(visit.language, "start"), fields)))
}

pub(super) async fn start(visit: Visit) -> Answer<FormOutcome> {
    let (signature, decides) = (visit.signature()?, chosen(&visit, "decides")?);
    let decides =
        METRICS.into_iter().find(|it| it.1 == decides).ok_or_else(|| no_choice(&visit))?;
    let not_a_span = || invalid(say!(visit.language, "not-a-length-of-time"));
    let span =
        |name| visit.trimmed_field(name).map(|text| text.parse::<Span>().map_err(|_| not_a_span()));
    let queue: Name = parsed(&visit, "queue").ok_or_else(|| no_choice(&visit))?;
    let rules = toml::from_str(&visit.field("rules").unwrap_or_default());
    let experiment = ExperimentConfig {
        rules: rules.map_err(|error| Fault::at("rules", error.message()))?,
        decides: decides.0,
        starts: wall_clock(),
        length: span("length").ok_or_else(not_a_span)??,
        slice: span("slice").transpose()?,
    };
    // Checked here so that a fault names the form's field, and not a line of the whole config.
    if let Some(fault) =
        experiment.check(visit.app.book().config().queue(&queue)?).into_iter().next()
    {
        return Err(of_fault(fault, visit.language));
    }
    let ExperimentConfig { rules, decides, length, slice, .. } = experiment;
    let request =
        ExperimentRequest { queue, rules, decides, starts: None, length: Some(length), slice };
    visit.app.start_experiment(request, signature).await?;
    done("experiments", &[])
}

#[derive(Deserialize)]
struct OfQueue {
    queue: Name,
}

pub(super) async fn end_form(visit: Visit) -> Answer<Page> {
    let OfQueue { queue } = visit.query()?;
    let experiment = visit.app.experiments().await?.into_iter().find(|it| it.queue == queue);
    let experiment =
        experiment.ok_or_else(|| Problem::not_found(format!("`{queue}` has no experiment")))?;
    let winner = match experiment.report.verdict {
        Verdict::Running => None,
        verdict => Some(if verdict == Verdict::BWins { "true" } else { "false" }),
    };
    let options = [
        ("false", say!(visit.language, "keep-version-a")),
        ("true", say!(visit.language, "adopt-version-b")),
    ];
    let fields = html! {
        (section(&visit, &experiment))
        (choice(&visit, ("adopt", say!(visit.language, "from-now-on")), winner, options))
    };
    let title = say!(visit.language, "end-the-experiment");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn end(visit: Visit) -> Answer<FormOutcome> {
    let (OfQueue { queue }, signature) = (visit.query()?, visit.signature()?);
    let adopts = parsed(&visit, "adopt").ok_or_else(|| no_choice(&visit))?;
    visit.app.end_experiment(&queue, adopts, signature).await?;
    done("config", &[])
}
