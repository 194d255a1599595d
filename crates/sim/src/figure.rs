//! The few figures by which simulations are summed up and compared.

use evenmatch_telemetry::Figures;
use evenmatch_telemetry::view::{Language, Unit};

use crate::Simulation;

/// One headline figure of a simulation.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its name in JSON.
    pub key: &'static str,
    /// What it measures.
    pub unit: Unit,
    pub(crate) more_is_better: bool,
    labels: (&'static str, &'static str),
    read: fn(&Simulation) -> Option<f64>,
}

fn overall(run: &Simulation) -> Option<&Figures> {
    Some(&run.figures()?.overall)
}

/// A true figure of opposed teams, which a co-op queue lacks.
fn if_contested(run: &Simulation, figure: f64) -> Option<f64> {
    overall(run)?.wins.map(|_| figure)
}

impl Figure {
    /// Every one, in the order in which they are shown.
    pub const ALL: [Self; 11] = [
        Self::high("matches", Unit::Count, ("Matches", "매치 수"), |run| {
            Some(overall(run)?.matches as f64)
        }),
        Self::low("wait_p50", Unit::Seconds, ("Wait p50", "대기 p50"), |run| {
            Some(overall(run)?.wait?.p50)
        }),
        Self::low("wait_p90", Unit::Seconds, ("Wait p90", "대기 p90"), |run| {
            Some(overall(run)?.wait?.p90)
        }),
        Self::low("unmatched_share", Unit::Share, ("Never matched", "매칭 실패"), |run| {
            Some(overall(run)?.wait?.unmatched_share)
        }),
        Self::high("quality_p50", Unit::Quality, ("Quality p50", "품질 p50"), |run| {
            Some(overall(run)?.quality?.p50)
        }),
        Self::high("quality_p10", Unit::Quality, ("Quality p10", "품질 p10"), |run| {
            Some(overall(run)?.quality?.p10)
        }),
        Self::high(
            "even_share",
            Unit::Share,
            ("Within 45–55%", "승률 45–55% 매치"),
            |run| overall(run)?.even_share,
        ),
        Self::low("true_team_gap", Unit::Points, ("True team gap", "실제 팀 격차"), |run| {
            if_contested(run, run.truth.team_gap)
        }),
        Self::low(
            "true_lopsided_share",
            Unit::Share,
            ("Truly lopsided", "실제로 기운 매치"),
            |run| if_contested(run, run.truth.lopsided_share),
        ),
        Self::low("rating_error", Unit::Points, ("Rating error", "레이팅 오차"), |run| {
            if_contested(run, run.truth.rating_error)
        }),
        Self::low(
            "left_after_bad_run",
            Unit::Count,
            ("Left after a bad run", "기운 매치 후 이탈"),
            |run| if_contested(run, run.truth.left_after_bad_run as f64),
        ),
    ];

    /// The one with this key.
    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|figure| figure.key == key)
    }

    /// Its value in a simulation, if it has one.
    pub fn of(&self, run: &Simulation) -> Option<f64> {
        (self.read)(run)
    }

    /// What it is called.
    pub fn label(&self, language: Language) -> &'static str {
        language.pick(self.labels.0, self.labels.1)
    }

    const fn low(
        key: &'static str,
        unit: Unit,
        labels: (&'static str, &'static str),
        read: fn(&Simulation) -> Option<f64>,
    ) -> Self {
        Self { key, unit, more_is_better: false, labels, read }
    }

    const fn high(
        key: &'static str,
        unit: Unit,
        labels: (&'static str, &'static str),
        read: fn(&Simulation) -> Option<f64>,
    ) -> Self {
        Self { more_is_better: true, ..Self::low(key, unit, labels, read) }
    }
}
