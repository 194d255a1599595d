//! A replay, and two of them compared, as pages.

use evenmatch_telemetry::view::{self, Language, Unit};
use evenmatch_terms::say;
use maud::{Markup, html};

use super::notes::region_note;
use crate::replay::{ReplayComparison, ReplayReport};
use crate::translations::MESSAGES;

impl ReplayReport {
    /// The report as one HTML file that needs nothing else.
    pub fn to_html(&self, language: Language) -> String {
        let body =
            html! { (region_note(self.region.as_ref(), language)) (self.sections(language)) };
        view::document(say!(language, "replay"), &body, language)
    }

    fn sections(&self, language: Language) -> Markup {
        html! {
            (view::report_sections(&self.report, language))
            @if self.refused.tickets > 0 {
                h2 { (say!(language, "tickets-refused")) }
                @for (cause, tickets) in &self.refused.causes {
                    p { b { (Unit::Count.show(*tickets as f64, language)) } " · " (cause) }
                }
            }
        }
    }
}

impl ReplayComparison {
    /// The comparison as one HTML file that needs nothing else. `names` are those of the configs.
    pub fn to_html(&self, names: [&str; 2], language: Language) -> String {
        let body = html! {
            (region_note(self.first.region.as_ref(), language))
            div.cut.scroll { table.figures {
                thead { tr { td {} td {} th { (names[0]) } th { (names[1]) } th { (say!(language, "change")) } } }
                tbody {
                    @for cells in self.differences.iter().filter_map(|row| row.cells(language)) {
                        tr { @for cell in cells { td { (cell) } } }
                    }
                }
            } }
            @for (name, run) in names.iter().zip([&self.first, &self.second]) {
                details.run { summary { (name) } (run.sections(language)) }
            }
        };
        view::document(say!(language, "replay-comparison"), &body, language)
    }
}
