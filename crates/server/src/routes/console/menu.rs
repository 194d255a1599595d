//! The menu, and its icons.

use maud::{Markup, html};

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

/// Each section's address, its two names and its icon.
#[rustfmt::skip]
const SECTIONS: [(Section, &str, &str, &str, &str); 11] = [
    (Section::Queues, "/console", "Live queues", "실시간 큐", "M4 6h16M4 12h11M4 18h6"),
    (Section::Health, "/console/health", "Health", "매칭 상태", "M3 13h4l3-8 4 14 3-6h4"),
    (Section::Alerts, "/console/alerts", "Alerts", "알림", "M12 4l9 16H3zM12 10v4M12 17v.1"),
    (Section::Matches, "/console/matches", "Matches", "매치", "M4 6l6 6-6 6M20 6l-6 6 6 6"),
    (Section::Players, "/console/players", "Players", "플레이어", "M4 10a6 6 0 1012 0 6 6 0 10-12 0M14.5 14.5L20 20"),
    (Section::Leaderboards, "/console/leaderboard", "Leaderboards", "리더보드", "M3 20v-9h6V4h6v10h6v6zM9 11v9M15 14v6"),
    (Section::Flags, "/console/flags", "Flags and disputes", "의심 계정·분쟁", "M6 21V4h13l-3 4.5 3 4.5H6"),
    (Section::Config, "/console/config", "Rules", "규칙", "M4 7h16M4 17h16M9 4v6M15 14v6"),
    (Section::Experiments, "/console/experiments", "Experiments", "실험", "M9 4h6M10 4v6l-5 10h14l-5-10V4M7.5 15h9"),
    (Section::Audit, "/console/audit", "Audit log", "감사 기록", "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3"),
    (Section::Board, "/console/board", "Group board", "파티 모집", "M4 5h16v11h-9l-4 4v-4H4zM8 10.5h8"),
];
const BRAND: &str = "M6 9h12M6 15h12";
const SPLITTER: &str = "M12 21v-9L5 5M12 12l7-7M5 10V5h5M19 10V5h-5";
const GLOBE: &str = "M3 12a9 9 0 1018 0 9 9 0 10-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18";
const DOOR: &str = "M10 4H5v16h5M10 12h10M16 8l4 4-4 4";

/// Before the login there is no section, and so no menu but the choice of language.
pub(super) fn menu(visit: &Visit, current: Option<Section>, address: &str) -> Markup {
    let say = |english, korean| visit.say(english, korean);
    let joint = if address.contains('?') { "&" } else { "?" };
    html! {
        nav.menu { div {
            a.brand href="/console" { (icon(BRAND)) "evenmatch" }
            @if current.is_some() {
                @for (section, path, english, korean, strokes) in SECTIONS {
                    a href=(path) aria-current=[(Some(section) == current).then_some("page")] { (icon(strokes)) (say(english, korean)) }
                }
                a href={ "/split?lang=" (visit.language.code()) } {
                    (icon(SPLITTER)) (say("Team splitter", "내전 팀 나누기"))
                }
            }
            a.language href={ (address) (joint) "lang=" (say("ko", "en")) } {
                (icon(GLOBE)) (say("한국어", "English"))
            }
            @if visit.app.gate.is_locked() && current.is_some() {
                form method="post" action="/console/logout" {
                    button { (icon(DOOR)) (say("Log out", "로그아웃")) }
                }
            }
        } }
    }
}

fn icon(strokes: &str) -> Markup {
    html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(strokes) {} } }
}
