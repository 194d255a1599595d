//! A change of rating, in words.

use evenmatch_ladder::ChangeKind;
use evenmatch_rating::{Cause, Change};
use evenmatch_telemetry::view::Unit;
use maud::{Markup, html};

use super::parts::{Tone, pill};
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
        _ => (Tone::Plain, "adjustment", "조정"),
    };
    pill(tone, visit.say(english, korean))
}

/// What was expected, and whatever moved the rating besides the result.
pub(super) fn reasons(visit: &Visit, change: &Change) -> Markup {
    html! {
        @if !change.factors.is_empty() {
            span.note {
                (visit.say("expected", "예상")) " " (visit.show(Unit::Share, change.expected))
                @for factor in change.factors.iter().filter(|factor| is_worth_naming(factor.cause, factor.points)) {
                    " · " (visit.language.pick(factor.cause.to_string(), in_korean(factor.cause).into()))
                    " " (format!("{:+.1}", factor.points))
                }
            }
        }
    }
}

fn is_worth_naming(cause: Cause, points: f64) -> bool {
    cause != Cause::Result && points.abs() >= 0.05
}

fn in_korean(cause: Cause) -> &'static str {
    match cause {
        Cause::Margin => "점수 차",
        Cause::Performance => "개인 기여",
        Cause::Growth => "성장",
        Cause::TimeAway => "공백 기간",
        Cause::Placement => "배치",
        Cause::HighRating => "상위권 보정",
        Cause::Left => "탈주",
        Cause::TeammateLeft => "팀원 탈주",
        Cause::Smurf => "부계정 보정",
        Cause::SmurfOpponent => "상대 부계정",
        Cause::ZeroSum => "합계 보정",
        Cause::WinFloor | Cause::ResultFirst => "승패 우선",
        Cause::Carried => "이월",
        _ => "기타 보정",
    }
}
