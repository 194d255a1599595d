//! The self-contained HTML reports.

mod notes;
mod replay;
mod sweep;

use evenmatch_telemetry::view::{self, Chart, Language, Series, Unit};
use evenmatch_terms::say;
use maud::{Markup, html};

use self::notes::{assumptions, heading, region_note};
use crate::compare::{Comparison, Verdict};
use crate::simulation::Simulation;
use crate::translations::MESSAGES;

impl Simulation {
    /// The report as one HTML file that needs nothing else.
    pub fn to_html(&self, language: Language) -> String {
        let title = format!("{} · {}", self.queue, say!(language, "simulation"));
        let body = html! {
            (heading(&self.population, self.seed, language))
            (region_note(self.region.as_ref(), language))
            (self.sections(language))
            (assumptions(&self.population, language))
        };
        view::document(&title, &body, language)
    }

    fn sections(&self, language: Language) -> Markup {
        html! {
            (view::report_sections(&self.report, language))
            h2 { (say!(language, "by-true-skill")) }
            div.tiles { (self.truth_tiles(language)) }
        }
    }

    fn truth_tiles(&self, language: Language) -> Markup {
        let truth = &self.truth;
        let count = |count: u64| Unit::Count.show(count as f64, language);
        let [accounts, left, unlucky, refused] =
            [truth.accounts, truth.left, truth.left_after_bad_run, truth.refused].map(count);
        let [gap, error] =
            [truth.team_gap, truth.rating_error].map(|n| Unit::Points.show_any(n, language));
        let lopsided = Unit::Share.show_any(truth.lopsided_share, language);
        let points = say!(language, "rating-points");
        html! {
            (view::tile(say!(language, "true-team-gap"), gap, points))
            (view::tile(say!(language, "truly-lopsided"), lopsided, say!(language, "of-matches")))
            (view::tile(say!(language, "rating-error"), error, points))
            (view::tile(
                say!(language, "left-after-bad-run"),
                unlucky,
                say!(language, "left-in-all", left, accounts),
            ))
            (view::tile(
                say!(language, "failed-ready-checks"),
                count(truth.failed_ready_checks),
                say!(language, "cooldown-count", count = count(truth.cooldowns)),
            ))
            (view::tile(
                say!(language, "leavers"),
                count(truth.leavers),
                say!(language, "backfilled-count", count = count(truth.backfilled)),
            ))
            @if let Some(refusal) = &truth.refusal {
                (view::tile(say!(language, "tickets-refused"), refused, refusal))
                (view::tile(
                    say!(language, "players-turned-away"),
                    count(truth.players_turned_away),
                    say!(language, "split-up-count", count = count(truth.players_split)),
                ))
            }
        }
    }
}

impl Comparison {
    /// The comparison as one HTML file that needs nothing else. `names` are those of the configs.
    pub fn to_html(&self, names: [&str; 2], language: Language) -> String {
        let (first, runs) = (&self.first, self.runs);
        let title = format!("{} · {}", first.queue, say!(language, "comparison"));
        let headings = [
            names[0],
            names[1],
            say!(language, "change"),
            say!(language, "confidence-interval"),
            "",
        ];
        let body = html! {
            (heading(&first.population, first.seed, language))
            (region_note(first.region.as_ref(), language))
            div.cut.scroll { table.figures {
                thead { tr { td {} @for heading in headings { th { (heading) } } } }
                tbody {
                    @for difference in &self.differences {
                        tr.better[difference.verdict == Verdict::Better].worse[difference.verdict == Verdict::Worse] {
                            @for cell in difference.cells(language).iter().flatten() { td { (cell) } }
                        }
                    }
                }
            } }
            p.note {
                (say!(language, "comparison-note", runs))
            }
            div.charts { @for chart in self.charts(names, language) { (chart) } }
            @for (name, run) in names.iter().zip([first, &self.second]) {
                details.run { summary { (name) } (run.sections(language)) }
            }
            (assumptions(&first.population, language))
        };
        view::document(&title, &body, language)
    }

    fn charts(&self, names: [&str; 2], language: Language) -> Vec<Chart> {
        use evenmatch_telemetry::{Figures, QueueReport, Slice};
        let (Some(first), Some(second)) = (self.first.figures(), self.second.figures()) else {
            return Vec::new();
        };
        let chart = |title,
                     unit,
                     cut: fn(&QueueReport) -> &Vec<Slice>,
                     figure: fn(&Figures) -> Option<f64>| {
            let labels = || cut(first).iter().map(|slice| &slice.name);
            let series = |name, queue| {
                let slice = |label: &String| cut(queue).iter().find(|slice| slice.name == *label);
                Series::line(name, labels().map(|label| figure(&slice(label)?.figures)))
            };
            let chart =
                Chart::new(title, unit, labels().map(|name| view::band_label(name)), language);
            chart.with(series(names[0], first)).with(series(names[1], second))
        };
        let wait = |all: &Figures| Some(all.wait?.p90);
        let quality = |all: &Figures| Some(all.quality?.p10);
        vec![
            chart(say!(language, "wait-by-band"), Unit::Seconds, |q| &q.by_band, wait),
            chart(say!(language, "quality-by-band"), Unit::Quality, |q| &q.by_band, quality),
            chart(say!(language, "wait-p90-by-hour"), Unit::Seconds, |q| &q.by_hour, wait),
        ]
    }
}
