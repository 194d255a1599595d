//! The charts of a report.

use evenmatch_terms::{Span, Time, say};

use super::{Chart, Language, Series, Unit};
use crate::translations::MESSAGES;
use crate::{AfterPlacement, Figures, LadderReport, QueueReport, Slice, WinRate};

/// Standard errors in half of a 95% interval.
const MARGIN_95: f64 = 1.96;
const EVEN_RANGE: [f64; 2] = [0.45, 0.55];

pub(super) fn of_queue(queue: &QueueReport, language: Language) -> Vec<Chart> {
    let periods = periods(queue);
    let bands = chart_data(&queue.by_band, band_label);
    let hours = hours(queue);
    let mut charts = vec![
        waits(say!(language, "wait-over-time"), &periods, language),
        quality(say!(language, "match-quality-over-time"), &periods, language),
        activity(&periods, language),
        waits(say!(language, "wait-by-rating-band"), &bands, language),
        waits(say!(language, "wait-by-hour"), &hours, language),
        pool(queue, language),
    ];
    charts.extend(pool_by_region(queue, language));
    if queue.overall.wins.is_some() {
        let title = say!(language, "win-rate-by-band");
        let wins: Vec<_> =
            bands.figures.iter().map(|band| (*band)?.wins.filter(is_enough)).collect();
        charts.push(win_rates(title, &bands.labels, &wins, language));
        charts.push(calibration(&queue.calibration, language));
    }
    if queue.parties.iter().any(|party| party.size > 1) {
        charts.push(parties(queue, language));
    }
    let named = [
        (say!(language, "wait-by-region"), &queue.by_region),
        (say!(language, "wait-by-role"), &queue.by_role),
    ];
    let named = named.into_iter().filter(|(_, slices)| slices.len() > 1);
    charts.extend(named.map(|(title, slices)| waits_by_name(title, slices, language)));
    charts
}

pub(super) fn of_ladder(ladder: &LadderReport, language: Language) -> Vec<Chart> {
    let mut charts = vec![drift(ladder, language)];
    if !ladder.tiers.is_empty() {
        charts.insert(0, tiers(ladder, language));
    }
    charts.extend(ladder.after_placement.as_ref().map(|after| placement(after, language)));
    charts
}

/// A queue's waits over time. With no queue, the chart says that there is no data.
pub fn waits_over_time(title: &str, queue: Option<&QueueReport>, language: Language) -> Chart {
    waits(title, &queue.map(periods).unwrap_or_default(), language)
}

/// The labels along the bottom of a chart, and the figures at each.
#[derive(Default)]
struct ChartData<'a> {
    labels: Vec<String>,
    figures: Vec<Option<&'a Figures>>,
}

impl ChartData<'_> {
    fn values(&self, read: fn(&Figures) -> Option<f64>) -> impl Iterator<Item = Option<f64>> {
        self.figures.iter().map(move |figures| figures.and_then(read))
    }
}

fn chart_data(slices: &[Slice], label: fn(&str) -> String) -> ChartData<'_> {
    let points = slices.iter().map(|slice| (label(&slice.name), Some(&slice.figures)));
    let (labels, figures) = points.unzip();
    ChartData { labels, figures }
}

fn hours(queue: &QueueReport) -> ChartData<'_> {
    let labels: Vec<_> = (0..24).map(|hour| format!("{hour:02}")).collect();
    let slice = |label: &String| queue.by_hour.iter().find(|slice| slice.name == *label);
    let figures = labels.iter().map(|label| Some(&slice(label)?.figures)).collect();
    ChartData { labels, figures }
}

/// The steps in which nothing happened are put back, so that time runs evenly.
fn periods(queue: &QueueReport) -> ChartData<'_> {
    const MOST_POINTS: usize = 200;
    let start_of = |slice: &Slice| slice.name.parse::<Time>().ok();
    let mut slices = queue.by_period.iter().peekable();
    let mut next = queue.by_period.first().and_then(start_of);
    let mut data = ChartData::default();
    while let Some(at) = next.filter(|_| slices.peek().is_some() && data.labels.len() < MOST_POINTS)
    {
        let slice = slices.next_if(|slice| start_of(slice).is_none_or(|start| start <= at));
        data.labels.push(time_label(at, queue.period));
        data.figures.push(slice.map(|slice| &slice.figures));
        next = Some(at + queue.period);
    }
    data
}

fn waits(title: &str, data: &ChartData, language: Language) -> Chart {
    Chart::new(title, Unit::Seconds, &data.labels, language)
        .with(Series::line("p50", data.values(|all| Some(all.wait?.p50))).shaded())
        .with(Series::line("p90", data.values(|all| Some(all.wait?.p90))))
        .with(Series::line("p99", data.values(|all| Some(all.wait?.p99))))
        .showing([0.0])
}

fn waits_by_name(title: &str, slices: &[Slice], language: Language) -> Chart {
    let data = chart_data(slices, str::to_owned);
    Chart::new(title, Unit::Seconds, &data.labels, language)
        .with(Series::bars("p50", data.values(|all| Some(all.wait?.p50))))
        .with(Series::bars("p90", data.values(|all| Some(all.wait?.p90))))
        .naming_each()
}

fn quality(title: &str, data: &ChartData, language: Language) -> Chart {
    Chart::new(title, Unit::Quality, &data.labels, language)
        .with(Series::line("p50", data.values(|all| Some(all.quality?.p50))))
        .with(Series::line("p10", data.values(|all| Some(all.quality?.p10))))
        .showing([0.9, 1.0])
}

fn activity(data: &ChartData, language: Language) -> Chart {
    Chart::new(say!(language, "activity"), Unit::Count, &data.labels, language)
        .with(Series::bars(
            say!(language, "series-matches"),
            data.values(|all| Some(all.matches as f64)),
        ))
        .with(Series::line(say!(language, "expired"), data.values(|all| Some(all.expired as f64))))
        .with(Series::line(
            say!(language, "cancelled"),
            data.values(|all| Some(all.cancelled as f64)),
        ))
}

/// A win rate from a handful of games would only stretch the axis.
fn is_enough(wins: &WinRate) -> bool {
    wins.games >= 20
}

fn win_rates(
    title: &str,
    labels: &[String],
    wins: &[Option<WinRate>],
    language: Language,
) -> Chart {
    let figure = |of: fn(WinRate) -> f64| wins.iter().map(move |wins| wins.map(of));
    let margins = figure(|wins| MARGIN_95 * wins.standard_error).map(Option::unwrap_or_default);
    Chart::new(title, Unit::Share, labels, language)
        .with(Series::bars(say!(language, "actual"), figure(|w| w.actual)).margins(margins))
        .with(Series::dots(say!(language, "predicted"), figure(|wins| wins.predicted)))
        .base(0.5)
        .rule(0.5)
        .showing(EVEN_RANGE)
        .note(say!(language, "whiskers-note"))
}

fn parties(queue: &QueueReport, language: Language) -> Chart {
    let name = |size| match size {
        1 => say!(language, "solo").to_owned(),
        _ => say!(language, "party-of", size),
    };
    let labels: Vec<_> = queue.parties.iter().map(|party| name(party.size)).collect();
    let wins: Vec<_> = queue.parties.iter().map(|party| Some(party.wins)).collect();
    let against = queue.parties.iter().map(|party| Some(party.against_solos?.actual));
    win_rates(say!(language, "win-rate-by-party"), &labels, &wins, language)
        .with(Series::dots(say!(language, "against-solos"), against))
}

fn calibration(steps: &[WinRate], language: Language) -> Chart {
    let steps: Vec<_> = steps.iter().filter(|step| is_enough(step)).collect();
    let labels = steps.iter().map(|step| Unit::Share.show(step.predicted, language));
    let actual = Series::dots(say!(language, "actual"), steps.iter().map(|s| Some(s.actual)));
    let predicted = steps.iter().map(|step| Some(step.predicted));
    let title = say!(language, "prediction-against-result");
    Chart::new(title, Unit::Share, labels, language)
        .across(Unit::Share, steps.iter().map(|step| step.predicted))
        .with(actual.margins(steps.iter().map(|step| MARGIN_95 * step.standard_error)))
        .with(Series::line(say!(language, "predicted"), predicted))
        .note(say!(language, "calibration-note"))
}

fn pool(queue: &QueueReport, language: Language) -> Chart {
    let bands = queue.pool.as_ref().map_or(&[][..], |pool| &pool.by_band);
    let title = say!(language, "pool-depth-by-band");
    let depths = bands.iter().map(|(_, depth)| Some(*depth));
    Chart::new(title, Unit::Count, bands.iter().map(|(band, _)| band_label(band)), language)
        .with(Series::bars(say!(language, "players-within-200"), depths))
        .rule(100.0)
        .note(say!(language, "pool-depth-note"))
}

fn pool_by_region(queue: &QueueReport, language: Language) -> Option<Chart> {
    let regions = &queue.pool.as_ref().filter(|pool| pool.by_region.len() > 1)?.by_region;
    let title = say!(language, "pool-depth-by-region");
    let depths = regions.iter().map(|(_, depth)| Some(*depth));
    let bars = Series::bars(say!(language, "players-within-200"), depths);
    let chart = Chart::new(title, Unit::Count, regions.iter().map(|(name, _)| name), language);
    Some(chart.with(bars).rule(100.0).naming_each())
}

fn tiers(ladder: &LadderReport, language: Language) -> Chart {
    let tiers = ladder.tiers.iter();
    let title = say!(language, "tier-shares");
    Chart::new(title, Unit::Share, tiers.clone().map(|tier| &tier.name), language)
        .with(Series::bars(say!(language, "actual"), tiers.clone().map(|t| Some(t.share))))
        .with(Series::dots(say!(language, "target"), tiers.map(|tier| Some(tier.target))))
        .naming_each()
}

fn drift(ladder: &LadderReport, language: Language) -> Chart {
    let means = ladder.drift.as_ref().map_or(&[][..], |drift| &drift.means);
    let ends = means.first().zip(means.last());
    let step = ends.map_or(0, |(first, last)| (last.0 - first.0).millis() / means.len() as i64);
    let labels = means.iter().map(|(at, _)| time_label(*at, Span::from_millis(step * 2)));
    let first = means.first().map_or(0.0, |(_, mean)| *mean);
    Chart::new(say!(language, "mean-rating"), Unit::Points, labels, language)
        .with(Series::line(say!(language, "mean"), means.iter().map(|(_, mean)| Some(*mean))))
        .showing([first - 10.0, first + 10.0])
}

fn placement(after: &AfterPlacement, language: Language) -> Chart {
    let shares = after.by_wins.iter().map(|count| Some(*count as f64 / after.players as f64));
    let [bar, share, chance] = [after.struggling_below, after.struggling_share, after.chance_share]
        .map(|figure| Unit::Share.show(figure, language));
    let title = say!(language, "wins-after-placement");
    Chart::new(title, Unit::Share, 0..after.by_wins.len(), language)
        .with(Series::bars(say!(language, "series-players"), shares))
        .note(say!(language, "placement-note", share, bar, chance))
}

/// A band by its lower end, which is short enough to print under every bar.
pub fn band_label(band: &str) -> String {
    band.split('–').next().unwrap_or(band).into()
}

/// The parts of `2026-03-01T18:00:00Z` that tell steps of this length apart.
fn time_label(at: Time, step: Span) -> String {
    let text = at.to_string();
    let part = |from, to| text.get(from..to).unwrap_or_default();
    if step >= Span::from_days(1) {
        part(5, 10).into()
    } else if step >= Span::from_hours(1) {
        format!("{} {}", part(5, 10), part(11, 16))
    } else if step >= Span::from_secs(60) {
        part(11, 16).into()
    } else {
        part(11, 19).into()
    }
}
