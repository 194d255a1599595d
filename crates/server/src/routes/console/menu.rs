//! The menu, and its icons.

use maud::{Markup, html};

use super::frame::Frame;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Queues,
    Health,
    Alerts,
    Matches,
    Leaderboards,
    Flags,
    Board,
}

/// Each section's address, its two names and its icon.
#[rustfmt::skip]
const SECTIONS: [(Section, &str, &str, &str, &str); 7] = [
    (Section::Queues, "/console", "Live queues", "실시간 큐", "M4 6h16M4 12h11M4 18h6"),
    (Section::Health, "/console/health", "Health", "매칭 상태", "M3 13h4l3-8 4 14 3-6h4"),
    (Section::Alerts, "/console/alerts", "Alerts", "알림", "M12 4l9 16H3zM12 10v4M12 17v.1"),
    (Section::Matches, "/console/matches", "Matches", "매치", "M4 6l6 6-6 6M20 6l-6 6 6 6"),
    (Section::Leaderboards, "/console/leaderboard", "Leaderboards", "리더보드", "M3 20v-9h6V4h6v10h6v6zM9 11v9M15 14v6"),
    (Section::Flags, "/console/flags", "Flagged accounts", "의심 계정", "M6 21V4h13l-3 4.5 3 4.5H6"),
    (Section::Board, "/console/board", "Group board", "파티 모집", "M4 5h16v11h-9l-4 4v-4H4zM8 10.5h8"),
];
const BRAND: &str = "M6 9h12M6 15h12";
const SPLITTER: &str = "M12 21v-9L5 5M12 12l7-7M5 10V5h5M19 10V5h-5";
const GLOBE: &str = "M3 12a9 9 0 1018 0 9 9 0 10-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18";
const DOOR: &str = "M10 4H5v16h5M10 12h10M16 8l4 4-4 4";

pub(super) fn menu(frame: &Frame) -> Markup {
    let say = |english, korean| frame.language.pick(english, korean);
    let joint = if frame.address.contains('?') { "&" } else { "?" };
    html! {
        nav.menu { div {
            a.brand href="/console" { (icon(BRAND)) "evenmatch" }
            @if frame.section.is_some() {
                @for (section, path, english, korean, strokes) in SECTIONS {
                    @let current = (Some(section) == frame.section).then_some("page");
                    a href=(path) aria-current=[current] { (icon(strokes)) (say(english, korean)) }
                }
                a href={ "/split?lang=" (frame.language.code()) } {
                    (icon(SPLITTER)) (say("Team splitter", "내전 팀 나누기"))
                }
            }
            a.language href={ (frame.address) (joint) "lang=" (say("ko", "en")) } {
                (icon(GLOBE)) (say("한국어", "English"))
            }
            @if frame.has_login && frame.section.is_some() {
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
