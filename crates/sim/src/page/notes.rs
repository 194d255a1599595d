//! The notes on what was simulated, which several pages show.

use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_terms::{Name, say};
use maud::{Markup, html};

use crate::population::Population;
use crate::translations::MESSAGES;

pub(super) fn heading(population: &Population, seed: u64, language: Language) -> Markup {
    let players = Unit::Count.show_any(population.players.map(f64::from), language);
    let days = population.days.unwrap_or_default();
    html! {
        p.note {
            (say!(language, "population-summary", players, days, seed))
        }
    }
}

pub(super) fn assumptions(population: &Population, language: Language) -> Markup {
    html! {
        details.cut {
            summary { (say!(language, "what-was-assumed")) }
            pre.scroll { (population.to_toml()) }
        }
    }
}

pub(super) fn region_note(region: Option<&Name>, language: Language) -> Markup {
    html! {
        @if let Some(region) = region {
            p.note {
                (say!(language, "region-note", region))
            }
        }
    }
}
