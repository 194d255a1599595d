//! A change of rank or of rating, in words.

use std::cmp::Ordering;

use evenmatch_ladder::{ChangeKind, Rank, RankChange};
use evenmatch_rating::{Cause, Change};
use maud::{Markup, html};

use super::parts::{Tone, pill, signed};
use super::visit::Visit;

pub(super) fn kind(visit: &Visit, kind: ChangeKind) -> Markup {
    let (tone, english, korean) = match kind {
        ChangeKind::Win => (Tone::Good, "win", "승리"),
        ChangeKind::Loss => (Tone::Bad, "loss", "패배"),
        ChangeKind::Draw => (Tone::Plain, "draw", "무승부"),
        ChangeKind::Left => (Tone::Bad, "left", "탈주"),
        ChangeKind::Dodge => (Tone::Pending, "dodge", "닷지"),
        ChangeKind::Decay => (Tone::Pending, "decay", "휴면 감점"),
        ChangeKind::Reset => (Tone::Plain, "new season", "새 시즌"),
        ChangeKind::Import => (Tone::Plain, "import", "가져오기"),
        ChangeKind::Void => (Tone::Pending, "match voided", "경기 무효"),
        ChangeKind::Correction => (Tone::Pending, "result corrected", "결과 정정"),
        ChangeKind::Merge => (Tone::Plain, "ids merged", "계정 통합"),
        ChangeKind::Recut => (Tone::Plain, "tiers recut", "티어 기준 변경"),
        ChangeKind::Seat => (Tone::Plain, "top tier's seats", "최상위 티어 자리"),
        _ => (Tone::Plain, "adjustment", "조정"),
    };
    pill(tone, visit.say(english, korean))
}

/// The rank after a change, and whether that is a step up or down.
pub(super) fn new_rank(visit: &Visit, change: &RankChange) -> Markup {
    let step = |rank: &Rank| (rank.tier_index, std::cmp::Reverse(rank.division));
    let moved = change.before.as_ref().zip(change.after.as_ref()).filter(|_| !change.placed);
    html! {
        @if let Some(after) = &change.after {
            span.whole { (after.to_string()) } " " span.note.whole { (after.points) " " (visit.say("points", "포인트")) }
        } @else if let Some(placement) = change.placement {
            (visit.say("Placement", "배치")) " " (placement.played) "/" (placement.of)
        }
        @if change.placed { (pill(Tone::Good, visit.say("placed", "배치 완료"))) }
        @if let Some((before, after)) = moved {
            @match step(after).cmp(&step(before)) {
                Ordering::Greater => (pill(Tone::Good, &visit.language.pick(format!("promoted from {before}"), format!("{before}에서 승급")))),
                Ordering::Less => (pill(Tone::Bad, &visit.language.pick(format!("demoted from {before}"), format!("{before}에서 강등")))),
                Ordering::Equal => {}
            }
        }
        @if let Some(series) = change.series {
            (pill(Tone::Pending, &format!("{} {}–{}", visit.say("series", "승급전"), series.wins, series.losses)))
        }
    }
}

/// The points of a change, and the parts that add up to them.
pub(super) fn points(visit: &Visit, change: &RankChange) -> Markup {
    let parts = change.reasons.iter().map(|part| {
        let cause = visit.language.pick(part.cause.to_string(), rank_cause(part.cause).into());
        format!("{cause} {:+}", part.points)
    });
    let was_ranked = change.before.is_some() && !change.placed;
    html! {
        @if was_ranked || !change.reasons.is_empty() { b { (signed(change.points.into(), 0)) } " " (listed(parts)) }
    }
}

/// The change of a rating, the parts that add up to it, and the rating after it.
pub(super) fn rating(visit: &Visit, change: &Change) -> Markup {
    let parts = tenths(change).into_iter().map(|(cause, tenths)| {
        let cause = cause.map_or_else(
            || visit.say("other", "기타").into(),
            |cause| visit.language.pick(cause.to_string(), rating_cause(cause).into()),
        );
        format!("{cause} {:+.1}", tenths / 10.0)
    });
    html! {
        @if change.before != 0.0 && (change.points() != 0.0 || !change.factors.is_empty()) {
            span.whole { b { (signed((change.points() * 10.0).round() / 10.0 + 0.0, 1)) } " → " (format!("{:.0}", change.after)) }
            " " (listed(parts))
        } @else if change.after != 0.0 {
            (format!("{:.0}", change.after))
        }
    }
}

fn listed(parts: impl Iterator<Item = String>) -> Markup {
    html! { @for part in parts { span.note.parts { (part) } } }
}

/// Each part in tenths of a point. The running total is what is rounded, so the parts add up.
fn tenths(change: &Change) -> Vec<(Option<Cause>, f64)> {
    let totals = change.factors.iter().scan(0.0, |total, factor| {
        *total += factor.points;
        Some((Some(factor.cause), *total))
    });
    let rest = (!change.factors.is_empty()).then(|| (None, change.points()));
    let mut shown = 0.0;
    let part = |(cause, total): (_, f64)| {
        let total = (total * 10.0).round();
        (cause, total - std::mem::replace(&mut shown, total))
    };
    totals.chain(rest).map(part).filter(|(_, tenths)| *tenths != 0.0).collect()
}

fn rank_cause(cause: evenmatch_ladder::Cause) -> &'static str {
    use evenmatch_ladder::Cause;
    match cause {
        Cause::Result => "경기 결과",
        Cause::Pull => "레이팅 쪽으로 보정",
        Cause::Place => "순위",
        Cause::Stats => "개인 기록",
        Cause::Entry => "입장 비용",
        Cause::Uncontested => "쉽거나 반복된 상대",
        Cause::Ceiling => "티어가 레이팅보다 크게 높음",
        Cause::JoinedLate => "도중 참가",
        Cause::Refund => "결과 무효 또는 정정",
        Cause::TeammateLeft => "팀원 탈주",
        Cause::Penalty => "페널티",
        Cause::Protection => "강등 보호",
        Cause::Series => "승급전",
        Cause::Decay => "휴면 감점",
        Cause::Adjustment => "관리자 조정",
        Cause::Rating => "레이팅 기준 재산정",
        Cause::Limit => "래더의 끝",
        _ => "기타",
    }
}

fn rating_cause(cause: Cause) -> &'static str {
    match cause {
        Cause::Result => "경기 결과",
        Cause::Margin => "점수 차",
        Cause::Performance => "개인 기여",
        Cause::Growth => "성장",
        Cause::Company => "첫 경기 참가자 수준",
        Cause::TimeAway => "공백 기간",
        Cause::Placement => "배치",
        Cause::HighRating => "상위권 보정",
        Cause::Left => "탈주",
        Cause::TeammateLeft => "팀원 탈주",
        Cause::PartyLeft => "파티원 탈주",
        Cause::JoinedLate => "도중 참가",
        Cause::Repeat => "반복된 경기",
        Cause::NewOpponents => "신규 상대 과다",
        Cause::Character => "캐릭터별 레이팅",
        Cause::Smurf => "부계정 보정",
        Cause::SmurfOpponent => "상대 부계정",
        Cause::ZeroSum => "합계 보정",
        Cause::WinFloor | Cause::ResultFirst => "승패 우선",
        Cause::Carried => "이월",
        _ => "기타 보정",
    }
}
