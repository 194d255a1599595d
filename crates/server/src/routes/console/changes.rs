//! A change of rank or of rating, in words.

use std::cmp::Ordering;

use evenmatch_ladder::{ChangeKind, Rank, RankChange};
use evenmatch_rating::{Cause, Change};
use evenmatch_terms::{Language, say};
use maud::{Markup, html};

use super::labels::{Tone, pill, signed};
use super::translations::MESSAGES;
use super::visit::Visit;

pub(super) fn kind(visit: &Visit, kind: ChangeKind) -> Markup {
    let (tone, label) = match kind {
        ChangeKind::Win => (Tone::Good, say!(visit.language, "change-win")),
        ChangeKind::Loss => (Tone::Bad, say!(visit.language, "change-loss")),
        ChangeKind::Draw => (Tone::Plain, say!(visit.language, "change-draw")),
        ChangeKind::Left => (Tone::Bad, say!(visit.language, "change-left")),
        ChangeKind::Dodge => (Tone::Pending, say!(visit.language, "change-dodge")),
        ChangeKind::Decay => (Tone::Pending, say!(visit.language, "change-decay")),
        ChangeKind::Reset => (Tone::Plain, say!(visit.language, "change-new-season")),
        ChangeKind::Import => (Tone::Plain, say!(visit.language, "change-import")),
        ChangeKind::Void => (Tone::Pending, say!(visit.language, "change-match-voided")),
        ChangeKind::Correction => (Tone::Pending, say!(visit.language, "change-result-corrected")),
        ChangeKind::Merge => (Tone::Plain, say!(visit.language, "change-ids-merged")),
        ChangeKind::Recut => (Tone::Plain, say!(visit.language, "change-tiers-recut")),
        ChangeKind::Seat => (Tone::Plain, say!(visit.language, "change-top-tiers-seats")),
        _ => (Tone::Plain, say!(visit.language, "change-adjustment")),
    };
    pill(tone, label)
}

/// The rank after a change, and whether that is a step up or down.
pub(super) fn new_rank(visit: &Visit, change: &RankChange) -> Markup {
    let step = |rank: &Rank| (rank.tier_index, std::cmp::Reverse(rank.division));
    let moved = change.before.as_ref().zip(change.after.as_ref()).filter(|_| !change.placed);
    html! {
        @if let Some(after) = &change.after {
            span.whole { (after.to_string()) } " " span.note.whole { (say!(visit.language, "points-count", points = after.points)) }
        } @else if let Some(placement) = change.placement {
            (say!(visit.language, "placement-progress", played = placement.played, of = placement.of))
        }
        @if change.placed { (pill(Tone::Good, say!(visit.language, "placed"))) }
        @if let Some((before, after)) = moved {
            @match step(after).cmp(&step(before)) {
                Ordering::Greater => (pill(Tone::Good, &say!(visit.language, "promoted-from", before))),
                Ordering::Less => (pill(Tone::Bad, &say!(visit.language, "demoted-from", before))),
                Ordering::Equal => {}
            }
        }
        @if let Some(series) = change.series {
            (pill(Tone::Pending, &say!(visit.language, "series-score", wins = series.wins, losses = series.losses)))
        }
    }
}

/// The points of a change, and the parts that add up to them.
pub(super) fn points(visit: &Visit, change: &RankChange) -> Markup {
    let parts = change.reasons.iter().map(|part| {
        let cause = rank_cause(part.cause, visit.language);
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
        let cause = cause
            .map_or(say!(visit.language, "other"), |cause| rating_cause(cause, visit.language));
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

fn rank_cause(cause: evenmatch_ladder::Cause, language: Language) -> &'static str {
    use evenmatch_ladder::Cause;
    match cause {
        Cause::Result => say!(language, "rank-cause-result"),
        Cause::Pull => say!(language, "rank-cause-pull"),
        Cause::Place => say!(language, "rank-cause-place"),
        Cause::Stats => say!(language, "rank-cause-stats"),
        Cause::Entry => say!(language, "rank-cause-entry"),
        Cause::Uncontested => say!(language, "rank-cause-uncontested"),
        Cause::Ceiling => say!(language, "rank-cause-ceiling"),
        Cause::JoinedLate => say!(language, "rank-cause-joined-late"),
        Cause::Refund => say!(language, "rank-cause-refund"),
        Cause::TeammateLeft => say!(language, "rank-cause-teammate-left"),
        Cause::Penalty => say!(language, "rank-cause-penalty"),
        Cause::Protection => say!(language, "rank-cause-protection"),
        Cause::Series => say!(language, "rank-cause-series"),
        Cause::Decay => say!(language, "rank-cause-decay"),
        Cause::Adjustment => say!(language, "rank-cause-adjustment"),
        Cause::Merge => say!(language, "rank-cause-merge"),
        Cause::Rating => say!(language, "rank-cause-rating"),
        Cause::Limit => say!(language, "rank-cause-limit"),
        _ => say!(language, "other"),
    }
}

fn rating_cause(cause: Cause, language: Language) -> &'static str {
    match cause {
        Cause::Result => say!(language, "rating-cause-result"),
        Cause::Margin => say!(language, "rating-cause-margin"),
        Cause::Performance => say!(language, "rating-cause-performance"),
        Cause::Growth => say!(language, "rating-cause-growth"),
        Cause::Company => say!(language, "rating-cause-company"),
        Cause::TimeAway => say!(language, "rating-cause-time-away"),
        Cause::Placement => say!(language, "rating-cause-placement"),
        Cause::HighRating => say!(language, "rating-cause-high-rating"),
        Cause::Left => say!(language, "rating-cause-left"),
        Cause::TeammateLeft => say!(language, "rating-cause-teammate-left"),
        Cause::PartyLeft => say!(language, "rating-cause-party-left"),
        Cause::JoinedLate => say!(language, "rating-cause-joined-late"),
        Cause::Repeat => say!(language, "rating-cause-repeat"),
        Cause::NewOpponents => say!(language, "rating-cause-new-opponents"),
        Cause::Character => say!(language, "rating-cause-character"),
        Cause::Smurf => say!(language, "rating-cause-smurf"),
        Cause::SmurfOpponent => say!(language, "rating-cause-smurf-opponent"),
        Cause::ZeroSum => say!(language, "rating-cause-zero-sum"),
        Cause::WinFloor => say!(language, "rating-cause-win-floor"),
        Cause::ResultFirst => say!(language, "rating-cause-result-first"),
        Cause::Carried => say!(language, "rating-cause-carried"),
        _ => say!(language, "other"),
    }
}
