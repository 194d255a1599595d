//! What waits for a moderator, on all ladders: flagged accounts and disputed results.

use evenmatch_engine::MatchRecord;
use evenmatch_rating::{Flag, FlagKind};
use evenmatch_store::ladders::{self, FlagRecord, FlagStatus, WhichFlags};
use evenmatch_store::{Error, directory, matches};
use evenmatch_terms::Name;
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{self, Next, choice, chosen, done, form};
use super::frame::Page;
use super::parts::{
    Names, Tone, actions, address, cards, cells, match_link, moment, more, named_link, pill,
    player_link, player_links, tabs,
};
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    /// Whether to list reviewed flags too.
    all: Option<String>,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { all, before } = visit.query()?;
    let which = if all.is_some() { WhichFlags::All } else { WhichFlags::Open };
    let read = visit.app.store.read(move |db| {
        let flags = ladders::flags_on_any(db, &which, before, PAGE)?;
        let names = directory::names(db, flags.iter().map(|(_, flag)| &flag.player))?;
        Ok((flags, names, matches::disputed(db, None, PAGE)?.items))
    });
    let (flags, names, disputed) = read.await?;
    let next = flags.get(PAGE - 1).map(|(_, last)| {
        let all = all.as_deref().unwrap_or_default();
        address("flags", &[("all", all), ("before", &last.number.to_string())])
    });
    let controls = tabs([
        (visit.say("Open", "검토 대기"), address("flags", &[]), all.is_none()),
        (visit.say("All", "전체"), address("flags", &[("all", "1")]), all.is_some()),
    ]);
    let body = html! {
        @if before.is_none() {
            h2 { (visit.say("Disputed results", "결과 분쟁")) }
            (disputes(&visit, &disputed))
            @if disputed.len() == PAGE { p.note { (visit.say("These are the oldest. More show as they are settled.", "가장 오래된 분쟁입니다. 처리하면 나머지가 표시됩니다.")) } }
        }
        h2 { (visit.say("Flagged accounts", "의심 계정")) }
        p.note { (visit.say("A flag is a suspicion for a person to review. It punishes nobody.", "의심 기록은 사람이 검토하기 위한 것이며, 자동으로 제재하지 않습니다.")) }
        (listing(&visit, &flags, &names))
        (more(&visit, next))
    };
    Ok(Page::new(visit.say("Flags and disputes", "의심 계정·분쟁"), body).with_controls(controls))
}

fn disputes(visit: &Visit, records: &[MatchRecord]) -> Markup {
    let headings = visit.language.pick(
        ["Match", "Ladder", "*Reported by", "Ends unrated at", "*"],
        ["매치", "래더", "*보고한 플레이어", "미반영 종료 시각", "*"],
    );
    let rows = records.iter().map(|record| {
        let settle = address("match/settle", &[("id", &record.id)]);
        cells![
            match_link("", &record.id),
            record.ladder,
            player_links(record.reports.iter().map(|report| &report.player)),
            record.deadline.map(moment).unwrap_or_default(),
            actions(visit, [(visit.say("Settle", "판정"), settle)]),
        ]
    });
    cards(&headings, rows, visit.say("No result is disputed.", "분쟁 중인 결과가 없습니다."))
}

pub(super) fn listing(visit: &Visit, flags: &[(Name, FlagRecord)], names: &Names) -> Markup {
    let headings = visit.language.pick(
        ["Player", "Ladder", "Raised", "Suspicion", "*Evidence", "*"],
        ["플레이어", "래더", "발생 시각", "의심 유형", "*근거", "*"],
    );
    let rows = flags.iter().map(|(ladder, record)| {
        let status = match record.status {
            FlagStatus::Confirmed => pill(Tone::Bad, visit.say("confirmed", "확정")),
            FlagStatus::Cleared => pill(Tone::Good, visit.say("cleared", "해제")),
            _ => pill(Tone::Pending, visit.say("open", "검토 대기")),
        };
        let number = record.number.to_string();
        let review = address("flags/review", &[("ladder", ladder), ("flag", &number)]);
        cells![
            named_link(ladder, &record.player, names),
            ladder,
            moment(record.at),
            html! { (suspicion(visit, record.flag.kind)) (status) },
            html! { span.note { (evidence(visit, &record.flag)) } },
            actions(visit, [(visit.say("Review", "검토"), review)]),
        ]
    });
    cards(
        &headings,
        rows,
        visit.say("No flag waits on any ladder.", "어느 래더에도 검토할 의심 기록이 없습니다."),
    )
}

fn suspicion(visit: &Visit, kind: FlagKind) -> &'static str {
    match kind {
        FlagKind::Smurf => visit.say("smurf", "부계정"),
        FlagKind::Boosting => visit.say("boosting", "대리 게임"),
        FlagKind::Disputing => visit.say("disputes often", "잦은 결과 분쟁"),
        FlagKind::Throwing => visit.say("throwing", "고의 패배"),
        FlagKind::WinTrading => visit.say("win trading", "승패 조작"),
        _ => visit.say("other", "기타"),
    }
}

/// A flag words its evidence in English only, so the Korean is made from its figures.
fn evidence(visit: &Visit, flag: &Flag) -> String {
    let (games, points) = (flag.games, flag.points.abs());
    let way = if flag.points < 0.0 { "낮은" } else { "높은" };
    let korean = match flag.kind {
        FlagKind::WinTrading => format!("같은 상대와 {games}경기를 반복했습니다"),
        FlagKind::Disputing => {
            format!("최근 {games}번의 결과 보고 중 여러 번이 분쟁으로 이어졌습니다")
        }
        FlagKind::Smurf => {
            format!("{games}경기에서 평균보다 {points:.0}점 {way} 실력을 보였습니다")
        }
        _ => format!("{games}경기에서 평소보다 {points:.0}점 {way} 실력을 보였습니다"),
    };
    visit.language.pick(flag.evidence.clone(), korean)
}

#[derive(Deserialize)]
struct OfFlag {
    ladder: Name,
    flag: u64,
}

pub(super) async fn review_form(visit: Visit) -> Answer<Page> {
    let OfFlag { ladder, flag } = visit.query()?;
    let name = ladder.clone();
    let read = visit.app.store.read(move |db| {
        let mut found = ladders::flags(db, &name, (None, None), Some(flag.saturating_add(1)), 1)?;
        let missing = || Error::NotFound(format!("`{name}` has no flag {flag}"));
        found.pop().filter(|found| found.number == flag).ok_or_else(missing)
    });
    let record = read.await?;
    let verdicts = [
        ("confirmed", visit.say("Confirm: the suspicion stands", "확정: 의심이 맞습니다")),
        ("cleared", visit.say("Clear: the account is honest", "해제: 정상 계정입니다")),
    ];
    let fields = html! {
        p { (player_link(&ladder, &record.player)) " · " (ladder) " · " b { (suspicion(&visit, record.flag.kind)) } }
        p { (evidence(&visit, &record.flag)) }
        (choice(&visit, ("verdict", visit.say("Verdict", "판정")), None, verdicts))
        p.note { (visit.say("Confirming punishes nobody. It leads to the player's page, where you can suspend them or void their results.", "확정만으로는 제재하지 않습니다. 이어지는 플레이어 페이지에서 이용 정지나 전적 무효 처리를 할 수 있습니다.")) }
    };
    let title = visit.say("Review a flag", "의심 기록 검토");
    Ok(Page::new(title, form(&visit, visit.say("Save the verdict", "판정 저장"), fields)))
}

pub(super) async fn review(visit: Visit) -> Answer<Next> {
    let (OfFlag { ladder, flag }, signature) = (visit.query()?, visit.signature()?);
    let status = match chosen(&visit, "verdict")?.as_str() {
        "confirmed" => FlagStatus::Confirmed,
        "cleared" => FlagStatus::Cleared,
        _ => return Err(forms::no_choice(&visit)),
    };
    let name = ladder.clone();
    let write =
        visit.app.store.write(move |tx| ladders::review(tx, &name, flag, status, &signature));
    let record = write.await?;
    match status {
        FlagStatus::Confirmed => done("player", &[("ladder", &ladder), ("id", &record.player)]),
        _ => done("flags", &[]),
    }
}
