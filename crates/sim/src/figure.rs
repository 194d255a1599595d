//! The few figures by which simulations and replays are summed up and compared.

use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_telemetry::{Figures, QueueReport};

use crate::simulation::Simulation;
use crate::world::Truth;

/// One headline figure of a simulation.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its name in JSON.
    pub key: &'static str,
    /// What it measures.
    pub unit: Unit,
    pub(crate) more_is_better: bool,
    labels: (&'static str, &'static str),
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Report(fn(&Figures) -> Option<f64>),
    /// A true figure of opposed teams, which a co-op queue lacks.
    Contest(fn(&Truth) -> f64),
    Count(fn(&Truth) -> u64),
}

use Source::{Contest, Count, Report};

impl Figure {
    /// Every one, in the order in which they are shown.
    pub const ALL: [Self; 18] = [
        Self::high(
            "matches",
            Unit::Count,
            ("Matches", "매치 수"),
            Report(|all| Some(all.matches as f64)),
        ),
        Self::low(
            "wait_p50",
            Unit::Seconds,
            ("Wait p50", "대기 p50"),
            Report(|all| Some(all.wait?.p50)),
        ),
        Self::low(
            "wait_p90",
            Unit::Seconds,
            ("Wait p90", "대기 p90"),
            Report(|all| Some(all.wait?.p90)),
        ),
        Self::low(
            "unmatched_share",
            Unit::Share,
            ("Never matched", "매칭 실패"),
            Report(|all| Some(all.wait?.unmatched_share)),
        ),
        Self::low(
            "spread_mean",
            Unit::Points,
            ("Mean spread", "평균 레이팅 범위"),
            Report(|all| all.spread_mean),
        ),
        Self::high(
            "quality_p50",
            Unit::Quality,
            ("Quality p50", "품질 p50"),
            Report(|all| Some(all.quality?.p50)),
        ),
        Self::high(
            "quality_p10",
            Unit::Quality,
            ("Quality p10", "품질 p10"),
            Report(|all| Some(all.quality?.p10)),
        ),
        Self::high(
            "even_share",
            Unit::Share,
            ("Within 45–55%", "승률 45–55% 매치"),
            Report(|all| all.even_share),
        ),
        Self::high(
            "expected_even_share",
            Unit::Share,
            ("Expected truly even", "실제 대등 예상"),
            Report(|all| all.expected_even_share),
        ),
        Self::low(
            "true_team_gap",
            Unit::Points,
            ("True team gap", "실제 팀 격차"),
            Contest(|truth| truth.team_gap),
        ),
        Self::low(
            "true_lopsided_share",
            Unit::Share,
            ("Truly lopsided", "실제로 기운 매치"),
            Contest(|truth| truth.lopsided_share),
        ),
        Self::low(
            "rating_error",
            Unit::Points,
            ("Rating error", "레이팅 오차"),
            Contest(|truth| truth.rating_error),
        ),
        Self::low(
            "left_after_bad_run",
            Unit::Count,
            ("Left after a bad run", "기운 매치 후 이탈"),
            Contest(|truth| truth.left_after_bad_run as f64),
        ),
        Self::low(
            "failed_ready_checks",
            Unit::Count,
            ("Failed ready checks", "수락 확인 실패"),
            Count(|truth| truth.failed_ready_checks),
        ),
        Self::low(
            "left_on_cooldown",
            Unit::Count,
            ("Stopped by a cooldown", "대기 제한으로 중단"),
            Count(|truth| truth.left_on_cooldown),
        ),
        Self::low(
            "refused",
            Unit::Count,
            ("Tickets refused", "거부된 티켓"),
            Count(|truth| truth.refused),
        ),
        Self::low(
            "players_split",
            Unit::Count,
            ("Players who split up", "파티를 나눈 플레이어"),
            Count(|truth| truth.players_split),
        ),
        Self::low(
            "players_turned_away",
            Unit::Count,
            ("Players turned away", "거부되어 떠난 플레이어"),
            Count(|truth| truth.players_turned_away),
        ),
    ];

    /// The one with this key.
    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|figure| figure.key == key)
    }

    /// Its value in a simulation, if it has one.
    pub fn of(&self, run: &Simulation) -> Option<f64> {
        match self.source {
            Report(read) => read(&run.figures()?.overall),
            Contest(read) => run.figures()?.overall.wins.map(|_| read(&run.truth)),
            Count(read) => Some(read(&run.truth) as f64),
        }
    }

    /// Its value in a queue's report, if it is one that a report has.
    pub(crate) fn of_queue(&self, queue: &QueueReport) -> Option<f64> {
        let Report(read) = self.source else { return None };
        read(&queue.overall)
    }

    /// What it is called.
    pub fn label(&self, language: Language) -> &'static str {
        language.pick(self.labels.0, self.labels.1)
    }

    const fn low(
        key: &'static str,
        unit: Unit,
        labels: (&'static str, &'static str),
        source: Source,
    ) -> Self {
        Self { key, unit, more_is_better: false, labels, source }
    }

    const fn high(
        key: &'static str,
        unit: Unit,
        labels: (&'static str, &'static str),
        source: Source,
    ) -> Self {
        Self { more_is_better: true, ..Self::low(key, unit, labels, source) }
    }
}

/// Whether a change is too small to show in its unit.
pub(crate) fn shows_as_zero(unit: Unit, change: f64) -> bool {
    unit.show(change.abs(), Language::English) == unit.show(0.0, Language::English)
}

/// A change with its sign.
pub(crate) fn signed(unit: Unit, change: f64, language: Language) -> String {
    let change = if shows_as_zero(unit, change) { 0.0 } else { change };
    format!("{}{}", if change > 0.0 { "+" } else { "" }, unit.show(change, language))
}
