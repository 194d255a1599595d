//! Experiments: how each stands, and the forms that start and end one.

use evenmatch_store::wall_clock;
use evenmatch_telemetry::experiment::{Comparison, Metric, Verdict, Version};
use evenmatch_telemetry::view::{Unit, tile};
use evenmatch_terms::{Name, Span};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{Next, choice, chosen, code, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::parts::{Tone, actions, address, cards, cells, moment, pill, queue_link};
use super::visit::Visit;
use crate::http::{Answer, Problem};
use crate::routes::experiments::{ExperimentRequest, ExperimentView};

/// Each figure's key, its two names and its unit.
const METRICS: [(Metric, &str, &str, &str, Unit); 5] = [
    (Metric::Wait, "wait", "Mean wait", "평균 대기 시간", Unit::Seconds),
    (Metric::Spread, "spread", "Mean spread", "평균 레이팅 범위", Unit::Points),
    (
        Metric::Fairness,
        "fairness",
        "Expected to be even",
        "대등할 것으로 예상되는 매치",
        Unit::Share,
    ),
    (Metric::Cancels, "cancels", "Cancels", "취소율", Unit::Share),
    (Metric::PlayAgain, "play_again", "Play again", "재참여율", Unit::Share),
];

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let experiments = visit.app.experiments().await?;
    let body = html! {
        p.note { (visit.say("A queue takes turns between its own rules, version A, and changed ones, version B, in slices of time.", "큐가 일정 시간마다 현재 규칙(A 버전)과 바꾼 규칙(B 버전)을 번갈아 적용합니다.")) }
        @if experiments.is_empty() { p.panel.no-data { (visit.say("No experiment is running.", "진행 중인 실험이 없습니다.")) } }
        @for experiment in &experiments {
            (section(&visit, experiment))
            (actions(&visit, [(visit.say("End or adopt", "종료·채택"), address("experiments/end", &[("queue", &experiment.queue)]))]))
        }
    };
    let start = (visit.say("Start an experiment", "실험 시작"), address("experiments/start", &[]));
    let page = Page::new(visit.say("Experiments", "실험"), body);
    Ok(page.with_controls(actions(&visit, [start])).live())
}

fn section(visit: &Visit, ExperimentView { queue, rules, report }: &ExperimentView) -> Markup {
    let (tone, english, korean) = match report.verdict {
        Verdict::Running if wall_clock() < report.starts => (Tone::Plain, "not begun", "시작 전"),
        Verdict::Running => (Tone::Pending, "running", "진행 중"),
        Verdict::AWins => (Tone::Good, "A wins", "A 우세"),
        Verdict::BWins => (Tone::Good, "B wins", "B 우세"),
        Verdict::NoDifference => (Tone::Plain, "no difference", "차이 없음"),
    };
    let slice = visit.show(Unit::Seconds, report.slice.secs_f64());
    let headings = visit.language.pick(
        ["*Figure", ">A", ">B", "*B less A, with 95% confidence"],
        ["*지표", ">A", ">B", "*B − A (95% 신뢰 구간)"],
    );
    let rows = report.figures.iter().filter_map(|figure| row(visit, figure, report.decides));
    html! {
        h2 { (queue_link(queue)) (pill(tone, visit.say(english, korean))) }
        p.note { (moment(report.starts)) " – " (moment(report.ends)) }
        div.tiles {
            (tile(visit.say("Version now", "현재 버전"), if report.running == Version::A { "A" } else { "B" }, visit.language.pick(format!("slices of {slice}"), format!("구간 길이 {slice}"))))
            (tile(visit.say("Pairs of slices done", "끝난 구간 쌍"), format!("{} / {}", report.pairs_done, report.pairs), ""))
        }
        p { (visit.say("Version B changes", "B 버전의 변경 사항")) " " code { (serde_json::json!(rules).to_string()) } }
        (cards(&headings, rows, "–"))
        @if report.verdict == Verdict::Running {
            p.note { (visit.say("The verdict comes at the end. Stopping when an interval looks good often finds a winner where there is none.", "판정은 실험이 끝난 뒤에 나옵니다. 구간이 좋아 보일 때 멈추면 없는 차이를 있다고 보기 쉽습니다.")) }
        }
    }
}

fn row(visit: &Visit, figure: &Comparison, decides: Metric) -> Option<Vec<Markup>> {
    let (metric, _, english, korean, unit) =
        METRICS.into_iter().find(|it| it.0 == figure.metric)?;
    let signed = |end: f64| [if end > 0.0 { "+" } else { "" }, &visit.show(unit, end)].concat();
    let interval = figure.low.zip(figure.high).map_or_else(
        || visit.say("too little play so far", "아직 표본이 부족합니다").into(),
        |(low, high)| format!("{} {} {}", signed(low), visit.say("to", "~"), signed(high)),
    );
    Some(cells![
        html! { (visit.say(english, korean)) @if metric == decides { (pill(Tone::Pending, visit.say("decides", "판정 지표"))) } },
        visit.show(unit, figure.a),
        visit.show(unit, figure.b),
        interval,
    ])
}

pub(super) async fn start_form(visit: Visit) -> Answer<Page> {
    let book = visit.app.book();
    let free = book.queues().filter(|queue| !book.config().experiments.contains_key(&queue.name));
    let queues = free.map(|queue| (queue.name.as_str(), queue.name.as_str()));
    let metrics = METRICS.map(|(_, key, english, korean, _)| (key, visit.say(english, korean)));
    let rules = visit.typed("rules").unwrap_or_else(|| "costs = { wait = 6 }".into());
    let fields = html! {
        (choice(&visit, ("queue", visit.say("Queue", "큐")), None, queues))
        (code("rules", visit.say("The keys that version B changes, as TOML", "B 버전에서 바꿀 키(TOML)"), &rules, 4))
        (choice(&visit, ("decides", visit.say("The figure that decides", "판정 지표")), None, metrics))
        (text(&visit, "length", visit.say("Length, such as 36h or 7d", "실험 기간(예: 36h, 7d)"), "7d"))
        (text(&visit, "slice", visit.say("Slice, or empty for three timeouts and at least 10m", "구간 길이(비우면 제한 시간의 3배, 최소 10m)"), ""))
    };
    let title = visit.say("Start an experiment", "실험 시작");
    Ok(Page::new(title, form(&visit, visit.say("Start", "시작"), fields)))
}

pub(super) async fn start(visit: Visit) -> Answer<Next> {
    let (signature, decides) = (visit.signature()?, chosen(&visit, "decides")?);
    let decides =
        METRICS.into_iter().find(|it| it.1 == decides).ok_or_else(|| no_choice(&visit))?;
    let span = |name| {
        visit.filled(name).map(|text| text.parse::<Span>()).transpose().map_err(|_| {
            visit.refusal(
                "Write a length of time as a number and a unit, such as 30m, 36h or 7d.",
                "기간은 30m, 36h, 7d처럼 숫자와 단위로 입력하세요.",
            )
        })
    };
    let rules = toml::from_str(&visit.typed("rules").unwrap_or_default());
    let request = ExperimentRequest {
        queue: parsed(&visit, "queue").ok_or_else(|| no_choice(&visit))?,
        rules: rules.map_err(|error| evenmatch_terms::Fault::at("rules", error.message()))?,
        decides: decides.0,
        starts: None,
        length: span("length")?,
        slice: span("slice")?,
    };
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
        ("false", visit.say("Keep version A", "A 버전 유지")),
        ("true", visit.say("Adopt version B", "B 버전 채택")),
    ];
    let fields = html! {
        (section(&visit, &experiment))
        (choice(&visit, ("adopt", visit.say("From now on", "종료 후 규칙")), winner, options))
    };
    let title = visit.say("End the experiment", "실험 종료");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn end(visit: Visit) -> Answer<Next> {
    let (OfQueue { queue }, signature) = (visit.query()?, visit.signature()?);
    let adopts = parsed(&visit, "adopt").ok_or_else(|| no_choice(&visit))?;
    visit.app.end_experiment(&queue, adopts, signature).await?;
    done("config", &[])
}
