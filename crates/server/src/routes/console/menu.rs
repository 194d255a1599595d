//! The menu, and its icons.

use evenmatch_terms::{Language, MessageId, say};
use maud::{Markup, html};

use super::translations::MESSAGES;
use super::visit::Visit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Queues,
    Health,
    Alerts,
    Matches,
    Players,
    Leaderboards,
    Flags,
    Config,
    Experiments,
    Audit,
    Board,
}

/// Each section's address, its label and its icon.
#[rustfmt::skip]
const SECTIONS: [(Section, &str, MessageId, &str); 11] = [
    (Section::Queues, "/console", MessageId("live-queues"), "M4 6h16M4 12h11M4 18h6"),
    (Section::Health, "/console/health", MessageId("health"), "M3 13h4l3-8 4 14 3-6h4"),
    (Section::Alerts, "/console/alerts", MessageId("alerts"), "M12 4l9 16H3zM12 10v4M12 17v.1"),
    (Section::Matches, "/console/matches", MessageId("matches"), "M4 6l6 6-6 6M20 6l-6 6 6 6"),
    (Section::Players, "/console/players", MessageId("players"), "M4 10a6 6 0 1012 0 6 6 0 10-12 0M14.5 14.5L20 20"),
    (Section::Leaderboards, "/console/leaderboard", MessageId("leaderboards"), "M3 20v-9h6V4h6v10h6v6zM9 11v9M15 14v6"),
    (Section::Flags, "/console/flags", MessageId("flags-and-disputes"), "M6 21V4h13l-3 4.5 3 4.5H6"),
    (Section::Config, "/console/config", MessageId("rules"), "M4 7h16M4 17h16M9 4v6M15 14v6"),
    (Section::Experiments, "/console/experiments", MessageId("experiments"), "M9 4h6M10 4v6l-5 10h14l-5-10V4M7.5 15h9"),
    (Section::Audit, "/console/audit", MessageId("audit-log"), "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3"),
    (Section::Board, "/console/board", MessageId("group-board"), "M4 5h16v11h-9l-4 4v-4H4zM8 10.5h8"),
];
const BRAND: &str = "M6 9h12M6 15h12";
const SPLITTER: &str = "M12 21v-9L5 5M12 12l7-7M5 10V5h5M19 10V5h-5";
const GLOBE: &str = "M3 12a9 9 0 1018 0 9 9 0 10-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18";
const DOOR: &str = "M10 4H5v16h5M10 12h10M16 8l4 4-4 4";

/// Before the login there is no section, and so no menu but the choice of language.
pub(super) fn menu(visit: &Visit, current: Option<Section>, address: &str) -> Markup {
    let other =
        if visit.language == Language::Korean { Language::English } else { Language::Korean };
    let separator = if address.contains('?') { "&" } else { "?" };
    html! {
        nav.menu { div {
            a.brand href="/console" { (icon(BRAND)) "evenmatch" }
            @if current.is_some() {
                @for (section, path, label, strokes) in SECTIONS {
                    a href=(path) aria-current=[(Some(section) == current).then_some("page")] { (icon(strokes)) (MESSAGES.text(visit.language, label)) }
                }
                a href={ "/split?lang=" (visit.language.code()) } {
                    (icon(SPLITTER)) (say!(visit.language, "team-splitter"))
                }
            }
            a.language href={ (address) (separator) "lang=" (other.code()) } {
                (icon(GLOBE)) (say!(other, "language-name"))
            }
            @if visit.app.gate.is_locked() && current.is_some() {
                form method="post" action="/console/logout" {
                    button { (icon(DOOR)) (say!(visit.language, "log-out")) }
                }
            }
        } }
    }
}

fn icon(strokes: &str) -> Markup {
    html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(strokes) {} } }
}
