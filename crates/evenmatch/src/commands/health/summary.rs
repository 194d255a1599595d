//! Reports as text for a terminal.

use evenmatch_sim::{
    Comparison, Refusals, ReplayComparison, ReplayReport, Simulation, Sweep, Totals, Trial,
};
use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_telemetry::{Alert, Depth, Figures, LadderReport, QueueReport, Report};

use evenmatch_terms::Name;

use crate::output::table;

const ENGLISH: Language = Language::English;

pub(super) fn of_report(report: &Report) -> String {
    let mut parts = vec![report.period_in(ENGLISH)];
    parts.extend(report.queues.iter().map(of_queue));
    parts.extend(report.ladders.iter().map(of_ladder));
    parts.extend(report.alerts.iter().map(of_alert));
    parts.extend((report.has_data() && report.alerts.is_empty()).then(|| "No alerts.".into()));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

pub(super) fn of_simulation(run: &Simulation) -> String {
    let truth = &run.truth;
    let mut lines = vec![format!("{}{}\n", of_region(run.region.as_ref()), of_report(&run.report))];
    lines.extend(truth.team_gap.map(|gap| {
        format!(
            "By true skill: team gap {gap:.0}, {} of matches even and {} lopsided, rating error {}; \
             {} of {} players left after a bad run.",
            share(truth.even_share),
            share(truth.lopsided_share),
            Unit::Points.show_any(truth.rating_error.map(f64::round), ENGLISH),
            count(truth.left_after_bad_run),
            count(truth.accounts),
        )
    }));
    lines.push(match truth.matches + truth.failed_ready_checks {
        0 => "No match was played to its end.".into(),
        _ => format!(
            "Conduct: {} failed ready checks, {} leavers, {} joined by backfill, {} cooldowns.",
            count(truth.failed_ready_checks),
            count(truth.leavers),
            count(truth.backfilled),
            count(truth.cooldowns),
        ),
    });
    if truth.refused > 0 {
        lines.push(of_refused(truth.refused, truth.players_split, truth.players_turned_away));
    }
    lines.join("\n")
}

pub(super) fn of_replay(run: &ReplayReport) -> String {
    let (region, report) = (of_region(run.region.as_ref()), of_report(&run.report));
    format!(
        "{region}{report}\n\n{}\nIn all, {}.",
        of_refusals(&run.refused),
        of_totals(&run.totals)
    )
}

pub(super) fn of_replays(comparison: &ReplayComparison, names: [&str; 2]) -> String {
    let [first, second] = names.map(|name| format!(">{name}"));
    let mut rows = table(&["", "", &first, &second, ">change"]);
    rows.add_rows(comparison.differences.iter().filter_map(|row| row.cells(ENGLISH)));
    let mut text = of_region(comparison.first.region.as_ref()) + &rows.trim_fmt();
    for (name, run) in names.into_iter().zip([&comparison.first, &comparison.second]) {
        if run.refused.tickets > 0 {
            text += &format!("\n\nUnder {name}:\n{}", of_refusals(&run.refused));
        }
    }
    text
}

pub(super) fn of_totals(totals: &Totals) -> String {
    let Totals { matches, matched, expired, cancelled, refused, skipped, .. } = totals;
    let rare = [(cancelled, "cancelled"), (skipped, "skipped")].into_iter();
    let rare =
        rare.filter(|(count, _)| **count > 0).map(|(count, what)| format!(", {count} {what}"));
    let rare = rare.collect::<Vec<_>>().concat();
    format!(
        "matches: {matches}; tickets: {matched} matched, {expired} expired, {refused} refused{rare}"
    )
}

fn of_refusals(refused: &Refusals) -> String {
    let mut lines =
        vec![of_refused(refused.tickets, refused.players_split, refused.players_turned_away)];
    lines.extend(
        refused.causes.iter().map(|(cause, tickets)| format!("  {}: {cause}", count(*tickets))),
    );
    lines.join("\n")
}

fn of_refused(tickets: u64, split: u64, turned_away: u64) -> String {
    if tickets == 0 {
        return "No ticket was refused.".into();
    }
    let [tickets, split, turned_away] = [tickets, split, turned_away].map(count);
    format!(
        "Refused: {tickets} tickets. Of their players, {split} split up and {turned_away} were turned away."
    )
}

fn of_region(region: Option<&Name>) -> String {
    region.map_or_else(String::new, |region| {
        format!("Only the players whose nearest region is {region}.\n")
    })
}

pub(super) fn of_comparison(comparison: &Comparison, names: [&str; 2]) -> String {
    let [first, second] = names.map(|name| format!(">{name}"));
    let mut rows = table(&["", &first, &second, ">change", ">95% interval", ""]);
    rows.add_rows(comparison.differences.iter().filter_map(|difference| difference.cells(ENGLISH)));
    format!(
        "{}{}\nMeans over {} populations, each played both ways.",
        of_region(comparison.first.region.as_ref()),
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
    lines.extend(queue.overall.expected_even_share.map(|even| {
        let (even, lopsided) = (share(Some(even)), share(queue.overall.expected_lopsided_share));
        format!(
            "Ratings may be off, so expect {even} to be truly even, and {lopsided} truly lopsided."
        )
    }));
    lines.extend(
        queue.overall.spread_mean.map(|spread| format!("Mean spread of a match: {spread:.0}.")),
    );
    lines.extend(queue.waiting.map(|waiting| waiting.message_in(ENGLISH)));
    lines.extend(queue.limit_advice_in(ENGLISH));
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
        let regions =
            pool.by_region.iter().map(|(name, depth)| format!("; {name} {}", count(*depth as u64)));
        format!(
            "Pool depth within ±200: {} ({verdict}){}.",
            count(pool.median as u64),
            regions.collect::<Vec<_>>().concat()
        )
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
    let drift = ladder.drift.as_ref().filter(|_| ladder.results > 0);
    lines.extend(drift.map(|drift| format!("Drift of the mean rating: {:+.1}.", drift.change)));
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
