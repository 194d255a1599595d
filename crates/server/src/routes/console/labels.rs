//! Short pieces of text that several pages show: states, times, changes and ranks.

use evenmatch_ladder::View;
use evenmatch_terms::{Time, say};
use maud::{Markup, html};

use super::translations::MESSAGES;
use super::visit::Visit;

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good,
    Pending,
    Bad,
    Plain,
}

/// A short label on a colour.
pub(super) fn pill(tone: Tone, label: &str) -> Markup {
    let class = match tone {
        Tone::Good => "good",
        Tone::Pending => "warn",
        Tone::Bad => "bad",
        Tone::Plain => "plain",
    };
    html! { " " span class={ "pill " (class) } { (label) } }
}

/// In UTC, until the page's script rewrites it in the reader's own zone.
pub(super) fn moment(time: Time) -> Markup {
    let text = time.to_string();
    html! { time datetime=(text) { (text.get(..19).unwrap_or(&text).replace('T', " ")) " UTC" } }
}

pub(super) fn signed(points: f64, decimals: usize) -> Markup {
    html! { span.gain[points > 0.0].loss[points < 0.0] { (format!("{points:+.decimals$}")) } }
}

/// The tier and division, or how far placement has come.
pub(super) fn rank(visit: &Visit, standing: &View) -> String {
    match (&standing.tier, standing.division, standing.placement) {
        (Some(tier), Some(division), _) => format!("{tier} {division}"),
        (Some(tier), None, _) => tier.to_string(),
        (None, _, Some(placement)) => {
            say!(visit.language, "placement-progress", played = placement.played, of = placement.of)
        }
        _ => "–".into(),
    }
}
