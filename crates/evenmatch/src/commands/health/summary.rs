//! Reports as text for a terminal.

use evenmatch_sim::{Comparison, Simulation, Sweep, Trial};
use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_telemetry::{Alert, Depth, Figures, LadderReport, QueueReport, Report};

use crate::output::table;

const ENGLISH: Language = Language::English;

pub(super) fn of_report(report: &Report) -> String {
    let queues = report.queues.iter().map(of_queue);
    let mut parts: Vec<_> = queues.chain(report.ladders.iter().map(of_ladder)).collect();
    if parts.is_empty() {
        return "No ticket or match ended in this period.".into();
    }
    parts.extend(report.alerts.iter().map(of_alert));
    parts.extend(report.alerts.is_empty().then(|| "No alerts.".into()));
    parts.join("\n\n")
}

pub(super) fn of_simulation(run: &Simulation) -> String {
    let truth = &run.truth;
    format!(
        "{}\n\nBy true skill: team gap {:.0}, {} of matches lopsided, rating error {:.0}; \
         {} of {} players left after a bad run.",
        of_report(&run.report),
        truth.team_gap,
        share(Some(truth.lopsided_share)),
        truth.rating_error,
        count(truth.left_after_bad_run),
        count(truth.accounts),
    )
}

pub(super) fn of_comparison(comparison: &Comparison, names: [&str; 2]) -> String {
    let [first, second] = names.map(|name| format!(">{name}"));
    let mut rows = table(&["", &first, &second, ">change", ">95% interval", ""]);
    rows.add_rows(comparison.differences.iter().filter_map(|difference| difference.cells(ENGLISH)));
    format!(
        "{}\nMeans over {} populations, each played under both configs.",
        rows.trim_fmt(),
        comparison.runs
    )
}

pub(super) fn of_sweep(sweep: &Sweep) -> String {
    let headings = Trial::headings(ENGLISH).map(|heading| format!(">{heading}"));
    let [trade_off, sizes] = [&sweep.trade_off, &sweep.sizes].map(|trials| {
        let mut rows = table(&headings.each_ref().map(String::as_str));
        rows.add_rows(trials.iter().map(|trial| trial.cells(ENGLISH))).trim_fmt()
    });
    let (settings, answer) = (sweep.settings.join(" and "), sweep.answer(ENGLISH));
    format!("Scaling {settings}\n{trade_off}\n\nBy number of players\n{sizes}\n\n{answer}")
}

fn of_queue(queue: &QueueReport) -> String {
    let headings = [
        "rating",
        ">matches",
        ">wait p50",
        ">p90",
        ">p99",
        ">quality p50",
        ">p10",
        ">won",
        ">predicted",
    ];
    let mut rows = table(&headings);
    rows.add_rows(queue.by_band.iter().map(|band| row(&band.name, &band.figures)));
    rows.add_row(row("all", &queue.overall));
    let Figures { expired, cancelled, even_share, lopsided_share, .. } = queue.overall;
    let mut lines = vec![
        format!("Queue {}: {} players", queue.queue, count(queue.players)),
        rows.trim_fmt(),
        format!("Tickets: {} expired, {} cancelled.", count(expired), count(cancelled)),
    ];
    lines.extend(even_share.map(|_| {
        let (even, lopsided) = (share(even_share), share(lopsided_share));
        let unlucky = count(queue.lopsided_run_players);
        format!("Matches: {even} within 45–55%, {lopsided} beyond 70%; {unlucky} players had three such in a row.")
    }));
    if queue.parties.len() > 1 {
        let sizes = queue
            .parties
            .iter()
            .map(|party| format!("{}: {}", party.size, share(Some(party.wins.actual))));
        lines.push(format!("Win rate by party size: {}.", sizes.collect::<Vec<_>>().join(", ")));
    }
    lines.extend(queue.pool.as_ref().map(|pool| {
        let verdict = match pool.verdict {
            Depth::Thin => "thin: try bots or asynchronous play",
            Depth::Ample => "ample",
            _ => "enough",
        };
        format!("Pool depth within ±200: {} ({verdict}).", count(pool.median as u64))
    }));
    lines.join("\n")
}

fn row(name: &str, all: &Figures) -> Vec<String> {
    let waits = [all.wait.map(|w| w.p50), all.wait.map(|w| w.p90), all.wait.map(|w| w.p99)];
    let qualities = [all.quality.map(|q| q.p50), all.quality.map(|q| q.p10)];
    let mut cells = vec![name.into(), count(all.matches)];
    cells.extend(waits.map(|secs| Unit::Seconds.show_any(secs, ENGLISH)));
    cells.extend(qualities.map(|quality| Unit::Quality.show_any(quality, ENGLISH)));
    cells.extend([all.wins.map(|w| w.actual), all.wins.map(|w| w.predicted)].map(share));
    cells
}

fn of_ladder(ladder: &LadderReport) -> String {
    let mut lines = vec![format!("Ladder {}: {} results", ladder.ladder, count(ladder.results))];
    if !ladder.tiers.is_empty() {
        let mut rows = table(&["tier", ">players", ">share", ">target"]);
        rows.add_rows(ladder.tiers.iter().map(|tier| {
            [
                tier.name.to_string(),
                count(tier.players),
                share(Some(tier.share)),
                share(Some(tier.target)),
            ]
        }));
        lines.push(rows.trim_fmt());
    }
    lines.extend(
        ladder
            .drift
            .as_ref()
            .map(|drift| format!("Drift of the mean rating: {:+.1}.", drift.change)),
    );
    lines.extend(ladder.after_placement.as_ref().map(|after| {
        let [won, struggling, chance] =
            [after.win_rate, after.struggling_share, after.chance_share].map(Some).map(share);
        format!("After placement: {won} of games won; {struggling} of players struggled, against {chance} by chance.")
    }));
    lines.join("\n")
}

fn of_alert(alert: &Alert) -> String {
    let Alert { severity, message, cause, settings, .. } = alert;
    format!("{}: {message}\n  {cause}\n  Look at {}.", severity.as_str(), settings.join(", "))
}

fn count(count: u64) -> String {
    Unit::Count.show(count as f64, ENGLISH)
}

fn share(share: Option<f64>) -> String {
    Unit::Share.show_any(share, ENGLISH)
}
