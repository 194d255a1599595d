//! Accounts that the rating model finds suspect.

use evenmatch_rating::{Flag, FlagKind};
use evenmatch_store::ladders::{self, FlagRecord, FlagStatus};
use evenmatch_terms::Name;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Page;
use super::parts::{
    Tone, address, cells, choose_ladder, moment, more, pill, player_link, signed, table,
};
use super::visit::Visit;
use crate::http::Answer;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct Choice {
    ladder: Option<Name>,
    before: Option<u64>,
}

pub(super) async fn page(visit: Visit) -> Answer<Page> {
    let Choice { ladder, before } = visit.query()?;
    let (ladder, tabs) = choose_ladder(&visit, ladder, "flags", &[]).await?;
    let name = ladder.clone();
    let flags = visit
        .app
        .store
        .read(move |db| ladders::flags(db, &name, (None, None), before, PAGE))
        .await?;
    let next = flags.get(PAGE - 1).map(|last| last.number.to_string());
    let body = html! {
        p.note { (visit.say("A flag is a suspicion for a person to review. It punishes nobody.", "의심 기록은 사람이 검토하기 위한 것이며, 자동으로 제재하지 않습니다.")) }
        (listing(&visit, &ladder, &flags))
        (more(&visit, next.map(|before| address("flags", &[("ladder", &ladder), ("before", &before)]))))
    };
    Ok(Page::new(visit.say("Flagged accounts", "의심 계정"), body).with_controls(tabs))
}

pub(super) fn listing(visit: &Visit, ladder: &Name, flags: &[FlagRecord]) -> Markup {
    let headings = visit.language.pick(
        [">#", "Raised", "Player", "Suspicion", "Status", ">Games", ">Off by", "Evidence"],
        [">#", "발생 시각", "플레이어", "의심 유형", "상태", ">경기 수", ">레이팅 차이", "근거"],
    );
    let rows = flags.iter().map(|record| {
        let suspicion = match record.flag.kind {
            FlagKind::Smurf => visit.say("smurf", "부계정"),
            FlagKind::Boosting => visit.say("boosting", "대리 게임"),
            FlagKind::Disputing => visit.say("disputes often", "잦은 결과 분쟁"),
            FlagKind::Throwing => visit.say("throwing", "고의 패배"),
            _ => visit.say("other", "기타"),
        };
        let status = match record.status {
            FlagStatus::Confirmed => pill(Tone::Bad, visit.say("confirmed", "확정")),
            FlagStatus::Cleared => pill(Tone::Good, visit.say("cleared", "해제")),
            _ => pill(Tone::Pending, visit.say("open", "검토 대기")),
        };
        cells![
            record.number,
            moment(record.at),
            player_link(ladder, &record.player),
            suspicion,
            status,
            record.flag.games,
            signed(record.flag.points, 0),
            html! { span.note { (evidence(visit, &record.flag)) } },
        ]
    });
    table(&headings, rows, visit.say("No account is flagged.", "의심 계정이 없습니다."))
}

/// The model words its evidence in English only, so the Korean is made from the flag's figures.
fn evidence(visit: &Visit, flag: &Flag) -> String {
    if flag.kind == FlagKind::Disputing {
        let korean =
            format!("최근 {}번의 결과 보고가 다른 플레이어의 보고와 자주 달랐습니다", flag.games);
        return visit.language.pick(flag.evidence.clone(), korean);
    }
    let way = if flag.points < 0.0 { "낮은" } else { "높은" };
    let than = if flag.kind == FlagKind::Smurf { "평균보다" } else { "평소보다" };
    let korean =
        format!("{}경기에서 {than} {:.0}점 {way} 실력을 보였습니다", flag.games, flag.points.abs());
    visit.language.pick(flag.evidence.clone(), korean)
}
