//! What several of the pages have in common.

use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_terms::Name;
use maud::{Markup, html};

use crate::population::Population;

pub(super) fn heading(population: &Population, seed: u64, language: Language) -> Markup {
    let players = Unit::Count.show_any(population.players.map(f64::from), language);
    let days = population.days.unwrap_or_default();
    html! {
        p.note {
            (language.pick(
                format!("Synthetic players: {players} · days: {days} · seed: {seed}"),
                format!("가상 플레이어 {players}명 · {days}일 · 시드 {seed}"),
            ))
        }
    }
}

pub(super) fn assumptions(population: &Population, language: Language) -> Markup {
    html! {
        details.cut {
            summary { (language.pick("What was assumed", "가정")) }
            pre.scroll { (population.to_toml()) }
        }
    }
}

pub(super) fn region_note(region: Option<&Name>, language: Language) -> Markup {
    html! {
        @if let Some(region) = region {
            p.note {
                (language.pick(
                    format!("Only the players whose nearest region is {region}."),
                    format!("가장 가까운 지역이 {region}인 플레이어만 집계합니다."),
                ))
            }
        }
    }
}
