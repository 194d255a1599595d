//! One chart of bars and lines, as SVG.

use std::fmt::Write;

use evenmatch_terms::say;
use maud::{Markup, Render, html};

use super::scale::Scale;
use super::{Language, Unit};
use crate::translations::MESSAGES;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 190.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 8.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 26.0;
/// A line with more points than this has no dots.
const MOST_DOTS: usize = 12;
const WIDEST_BAR: f64 = 36.0;
const LETTER_WIDTH: f64 = 6.4;
const SHORTEST_LABEL: usize = 4;
const LONGEST_LABEL: usize = 12;
const COLOURS: usize = 4;

/// A titled chart. Render it inside a `maud` template.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    note: String,
    language: Language,
    unit: Unit,
    /// What each point is called.
    labels: Vec<String>,
    /// The unit and each point's value, when the points are not evenly spaced.
    across: Option<(Unit, Vec<f64>)>,
    series: Vec<Series>,
    rules: Vec<f64>,
    shown: Vec<f64>,
    /// Where bars start from.
    base: f64,
    names_each: bool,
}

/// One named row of values, one for each of a chart's labels.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    mark: Mark,
    values: Vec<Option<f64>>,
    margins: Vec<f64>,
    is_shaded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mark {
    Bars,
    Line,
    Dots,
}

impl Series {
    /// Values drawn as bars.
    pub fn bars(name: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        let values = values.into_iter().map(|value| value.filter(|value| value.is_finite()));
        Self {
            name: name.into(),
            mark: Mark::Bars,
            values: values.collect(),
            margins: Vec::new(),
            is_shaded: false,
        }
    }

    /// Values drawn as a line.
    pub fn line(name: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        Self { mark: Mark::Line, ..Self::bars(name, values) }
    }

    /// Values drawn as dots.
    pub fn dots(name: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        Self { mark: Mark::Dots, ..Self::bars(name, values) }
    }

    /// Tints the space under a line.
    #[must_use]
    pub fn shaded(self) -> Self {
        Self { is_shaded: true, ..self }
    }

    /// Adds a whisker of this length above and below each value.
    #[must_use]
    pub fn margins(self, margins: impl IntoIterator<Item = f64>) -> Self {
        Self { margins: margins.into_iter().collect(), ..self }
    }

    fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        self.values.iter().enumerate().filter_map(|(place, value)| Some((place, (*value)?)))
    }
}

impl Chart {
    /// A chart with one evenly spaced point for each label, whose values are in `unit`.
    pub fn new(
        title: &str,
        unit: Unit,
        labels: impl IntoIterator<Item = impl ToString>,
        language: Language,
    ) -> Self {
        Self {
            title: title.into(),
            note: String::new(),
            language,
            unit,
            labels: labels.into_iter().map(|label| label.to_string()).collect(),
            across: None,
            series: Vec::new(),
            rules: Vec::new(),
            shown: Vec::new(),
            base: 0.0,
            names_each: false,
        }
    }

    /// Places the points by these values instead, on an axis of numbers.
    #[must_use]
    pub fn across(self, unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        Self { across: Some((unit, values.into_iter().collect())), ..self }
    }

    /// Shortens labels that do not fit, rather than leaving some out.
    #[must_use]
    pub fn naming_each(self) -> Self {
        Self { names_each: true, ..self }
    }

    /// Adds a series.
    #[must_use]
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds a dashed line at a value.
    #[must_use]
    pub fn rule(mut self, value: f64) -> Self {
        self.rules.push(value);
        self
    }

    /// Stretches the axis to hold these values, so that noise does not look large.
    #[must_use]
    pub fn showing(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.shown.extend(values);
        self
    }

    /// Starts bars from this value rather than from zero.
    #[must_use]
    pub fn base(self, base: f64) -> Self {
        Self { base, ..self }
    }

    /// Adds a sentence on how to read it.
    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    fn bar_series(&self) -> usize {
        self.series.iter().filter(|series| series.mark == Mark::Bars).count()
    }
}

impl Render for Chart {
    fn render(&self) -> Markup {
        let empty = self.series.iter().all(|series| series.points().next().is_none());
        html! {
            figure.chart {
                figcaption {
                    b { (self.title) }
                    @if !empty && self.series.len() > 1 {
                        span.legend {
                            @for (index, series) in self.series.iter().enumerate() {
                                span { i class=(colour(index)) {} (series.name) }
                            }
                        }
                    }
                }
                @if empty {
                    p.no-data { (say!(self.language, "no-data-yet")) }
                } @else {
                    (Plot::of(self).svg())
                    @if !self.note.is_empty() { p.note { (self.note) } }
                }
            }
        }
    }
}

/// An SVG file of charts, two to a row, under a title and a note on how to read them.
pub fn image(title: &str, note: &str, charts: &[Chart]) -> String {
    const COLUMNS: usize = 2;
    const HEADER: f64 = 84.0;
    let (step_across, step_down) = (WIDTH + 24.0, HEIGHT + 40.0);
    let width = COLUMNS as f64 * step_across;
    let height = HEADER + charts.len().div_ceil(COLUMNS) as f64 * step_down;
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } role="img" {
            title { (title) }
            style { (include_str!("image.css")) }
            rect width="100%" height="100%" fill="#fff" {}
            text.heading x=(LEFT) y="26" { (title) }
            text x=(LEFT) y="46" { (note) }
            @for (index, chart) in charts.iter().enumerate() {
                @let x = (index % COLUMNS) as f64 * step_across;
                @let y = HEADER + (index / COLUMNS) as f64 * step_down;
                g.chart transform={ "translate(" (x) " " (y) ")" } {
                    text.heading x=(LEFT) y="-4" { (chart.title) }
                    (Plot::of(chart).shapes())
                }
            }
        }
    };
    image.into_string()
}

/// A chart with its axes worked out.
struct Plot<'a> {
    chart: &'a Chart,
    up: Scale,
    across: Option<Scale>,
}

impl<'a> Plot<'a> {
    fn of(chart: &'a Chart) -> Self {
        let values = chart.series.iter().flat_map(Series::points).map(|(_, value)| value);
        let base = (chart.bar_series() > 0).then_some(chart.base);
        let fixed = chart.rules.iter().chain(&chart.shown).copied().chain(base);
        let across = chart.across.as_ref();
        Self {
            chart,
            up: Scale::around(values.chain(fixed), least_step(chart.unit)),
            across: across.map(|(unit, all)| Scale::around(all.iter().copied(), least_step(*unit))),
        }
    }

    fn svg(&self) -> Markup {
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(self.chart.title) { (self.shapes()) }
        }
    }

    fn shapes(&self) -> Markup {
        let Chart { unit, language, .. } = self.chart;
        html! {
            @for tick in self.up.ticks() {
                @let y = self.y(tick);
                line.grid x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
                text x=(LEFT - 6.0) y=(tidy(y + 4.0)) text-anchor="end" { (unit.show(tick, *language)) }
            }
            @for (x, label) in self.bottom_labels() {
                text x=(x) y=(HEIGHT - 8.0) text-anchor="middle" { (label) }
            }
            @for rule in &self.chart.rules {
                line.rule x1=(LEFT) x2=(RIGHT) y1=(self.y(*rule)) y2=(self.y(*rule)) {}
            }
            @for (index, series) in self.chart.series.iter().enumerate() {
                g class=(colour(index)) { (self.marks(index, series)) }
            }
        }
    }

    fn marks(&self, index: usize, series: &Series) -> Markup {
        let bars = self.chart.bar_series().max(1) as f64;
        let width = tidy((self.slot() * 0.72 / bars).min(WIDEST_BAR));
        let is_bar = series.mark == Mark::Bars;
        let shift = if is_bar { (index as f64 - (bars - 1.0) / 2.0) * width } else { 0.0 };
        let hidden = series.mark == Mark::Line && series.points().count() > MOST_DOTS;
        html! {
            @if let Some((first, _)) = series.points().next().filter(|_| series.is_shaded) {
                path.shade d={ (self.path(series)) "V" (BOTTOM) "H" (self.x(first)) } {}
            }
            @if series.mark == Mark::Line { path d=(self.path(series)) {} }
            @for (place, value) in series.points() {
                @let (x, y) = (tidy(self.x(place) + shift), self.y(value));
                @let tip = self.tip(series, place, value);
                @if is_bar {
                    @let base = self.y(self.chart.base);
                    @let height = tidy((y - base).abs().max(1.0));
                    rect x=(tidy(x - width / 2.0)) y=(y.min(base)) width=(width) height=(height) rx="2" { (tip) }
                } @else {
                    circle.faint[hidden] cx=(x) cy=(y) r="3.2" { (tip) }
                }
                @if let Some(margin) = series.margins.get(place) {
                    line.whisker x1=(x) x2=(x) y1=(self.y(value - margin)) y2=(self.y(value + margin)) {}
                }
            }
        }
    }

    fn tip(&self, series: &Series, place: usize, value: f64) -> Markup {
        let Chart { labels, unit, language, .. } = self.chart;
        let label = labels.get(place).map_or("", String::as_str);
        html! { title { (label) " · " (series.name) ": " (unit.show(value, *language)) } }
    }

    fn path(&self, series: &Series) -> String {
        let mut path = String::new();
        for (place, value) in series.points() {
            let verb = if path.is_empty() { 'M' } else { 'L' };
            let _ = write!(path, "{verb}{} {}", self.x(place), self.y(value));
        }
        path
    }

    /// As many labels as fit without touching.
    fn bottom_labels(&self) -> Vec<(f64, String)> {
        let Chart { labels, across, language, .. } = self.chart;
        if let (Some((unit, _)), Some(scale)) = (across, &self.across) {
            let label = |tick| (x_at(scale.place(tick)), unit.show(tick, *language));
            return scale.ticks().map(label).collect();
        }
        let room = (self.slot() / LETTER_WIDTH) as usize;
        let room = if self.chart.names_each { room.max(SHORTEST_LABEL) } else { LONGEST_LABEL };
        let labels: Vec<_> = labels.iter().map(|label| shortened(label, room)).collect();
        let longest = labels.iter().map(|label| letters(label)).max().unwrap_or(0);
        let gap = if self.chart.names_each { 0 } else { 1 + longest / 6 };
        let every = ((longest + gap) as f64 * LETTER_WIDTH / self.slot()).ceil().max(1.0) as usize;
        let kept = labels.into_iter().enumerate().step_by(every);
        kept.map(|(place, label)| (self.x(place), label)).collect()
    }

    fn slot(&self) -> f64 {
        (RIGHT - LEFT) / self.chart.labels.len().max(1) as f64
    }

    fn x(&self, place: usize) -> f64 {
        let value = self.chart.across.as_ref().and_then(|(_, values)| values.get(place));
        match (value, &self.across) {
            (Some(value), Some(scale)) => x_at(scale.place(*value)),
            _ => tidy(LEFT + self.slot() * (place as f64 + 0.5)),
        }
    }

    fn y(&self, value: f64) -> f64 {
        tidy(BOTTOM - self.up.place(value) * (BOTTOM - TOP))
    }
}

/// The finest difference that the unit's text shows.
fn least_step(unit: Unit) -> f64 {
    match unit {
        Unit::Share | Unit::Quality => 0.001,
        Unit::Seconds | Unit::Points => 0.1,
        Unit::Count => 1.0,
    }
}

fn x_at(share: f64) -> f64 {
    tidy(LEFT + share * (RIGHT - LEFT))
}

fn tidy(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

fn colour(index: usize) -> String {
    format!("series-{}", index % COLOURS)
}

/// The label, cut to at most this many [`letters`].
fn shortened(label: &str, room: usize) -> String {
    if letters(label) <= room {
        return label.into();
    }
    let starts = label.char_indices().map(|(end, _)| &label[..end]);
    format!("{}…", starts.take_while(|start| letters(start) < room).last().unwrap_or_default())
}

/// Width in Latin letters. Hangul is twice as wide.
fn letters(label: &str) -> usize {
    label.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}
