//! A sweep, in words and as a page.

use evenmatch_telemetry::view::{self, Chart, Language, Series, Unit};
use evenmatch_terms::say;
use maud::{Markup, html};

use super::notes::{assumptions, heading};
use crate::sweep::{Sweep, Trial};
use crate::translations::MESSAGES;

impl Sweep {
    /// How many players the queue needs, as a sentence.
    pub fn answer(&self, language: Language) -> String {
        let (queue, targets) = (&self.queue, &self.targets);
        let wait = Unit::Seconds.show(targets.wait_p90.secs_f64(), language);
        let unmatched = Unit::Share.show(targets.unmatched_share, language);
        let quality = targets.quality_p10;
        let goal = say!(language, "sweep-goal", wait, quality, unmatched);
        let count = |count: f64| Unit::Count.show(count, language);
        let players =
            Unit::Count.show_any(self.sizes.last().map(|trial| trial.players.into()), language);
        let needed = self.sizes.iter().find(|trial| Some(trial.players) == self.players_needed);
        match needed.zip(self.players_range) {
            Some((trial, (low, high))) => {
                let joins = |players| {
                    count(
                        (trial.joins_per_hour * f64::from(players) / f64::from(trial.players))
                            .round(),
                    )
                };
                let (low, high, fewest, most) =
                    (count(low.into()), count(high.into()), joins(low), joins(high));
                say!(language, "sweep-players-needed", queue, low, high, fewest, most, goal)
            }
            None => say!(language, "sweep-goal-missed", players, queue, goal),
        }
    }

    /// The sweep as one HTML file that needs nothing else.
    pub fn to_html(&self, language: Language) -> String {
        let title = format!("{} · {}", self.queue, say!(language, "sweep"));
        let body = html! {
            (heading(&self.population, self.seed, language))
            p.alert.of-warning[self.players_needed.is_none()] { b { (self.answer(language)) } }
            div.charts { @for chart in self.charts(language) { (chart) } }
            h2 { (say!(language, "what-waiting-buys")) " · " code { (self.settings.join(", ")) } }
            (table(&self.trade_off, language))
            h2 { (say!(language, "by-number-of-players")) }
            (table(&self.sizes, language))
            (assumptions(&self.population, language))
        };
        view::document(&title, &body, language)
    }

    fn charts(&self, language: Language) -> [Chart; 3] {
        let qualities = |chart: Chart, trials: &[Trial]| {
            let p50 = Series::line("p50", trials.iter().map(|trial| trial.quality_p50));
            chart.with(p50).with(Series::line("p10", trials.iter().map(|trial| trial.quality_p10)))
        };
        let factors = self.trade_off.iter().map(|trial| format!("×{}", trial.factor));
        let trade_off = Chart::new(
            say!(language, "quality-against-mean-wait"),
            Unit::Quality,
            factors,
            language,
        )
        .across(Unit::Seconds, self.trade_off.iter().map(|trial| trial.wait_mean.unwrap_or(0.0)));
        let sizes =
            || self.sizes.iter().map(|trial| Unit::Count.show(trial.players.into(), language));
        let waits = Chart::new(say!(language, "wait-by-players"), Unit::Seconds, sizes(), language)
            .with(Series::line(
                say!(language, "mean"),
                self.sizes.iter().map(|trial| trial.wait_mean),
            ))
            .with(Series::line("p90", self.sizes.iter().map(|trial| trial.wait_p90)))
            .rule(self.targets.wait_p90.secs_f64());
        let quality =
            Chart::new(say!(language, "quality-by-players"), Unit::Quality, sizes(), language)
                .rule(self.targets.quality_p10);
        [qualities(trade_off, &self.trade_off), waits, qualities(quality, &self.sizes)]
    }
}

impl Trial {
    /// The headings of [`Trial::cells`].
    pub fn headings(language: Language) -> [&'static str; 8] {
        [
            say!(language, "column-players"),
            say!(language, "column-setting"),
            say!(language, "column-mean-wait"),
            say!(language, "column-wait-p90"),
            say!(language, "column-quality-p50"),
            say!(language, "column-quality-p10"),
            say!(language, "column-unmatched"),
            say!(language, "column-targets"),
        ]
    }

    /// Its figures, as a table shows them.
    pub fn cells(&self, language: Language) -> [String; 8] {
        let verdict = match self.meets_targets {
            true => say!(language, "met"),
            false => say!(language, "missed"),
        };
        [
            Unit::Count.show(self.players.into(), language),
            format!("×{}", self.factor),
            Unit::Seconds.show_any(self.wait_mean, language),
            Unit::Seconds.show_any(self.wait_p90, language),
            Unit::Quality.show_any(self.quality_p50, language),
            Unit::Quality.show_any(self.quality_p10, language),
            Unit::Share.show_any(self.unmatched_share, language),
            verdict.into(),
        ]
    }
}

fn table(trials: &[Trial], language: Language) -> Markup {
    html! {
        div.cut.scroll { table.figures {
            thead { tr { @for heading in Trial::headings(language) { th { (heading) } } } }
            tbody {
                @for trial in trials {
                    tr.better[trial.meets_targets].worse[!trial.meets_targets] {
                        @for cell in trial.cells(language) { td { (cell) } }
                    }
                }
            }
        } }
    }
}
