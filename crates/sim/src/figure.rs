//! The few figures by which simulations and replays are summed up and compared.

use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_telemetry::{Figures, QueueReport};
use evenmatch_terms::MessageId;

use crate::simulation::Simulation;
use crate::translations::MESSAGES;
use crate::world::Truth;

/// One headline figure of a simulation.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its name in JSON.
    pub key: &'static str,
    /// What it measures.
    pub unit: Unit,
    pub(crate) more_is_better: bool,
    label: MessageId,
    source: FigureSource,
}

#[derive(Clone, Copy, Debug)]
enum FigureSource {
    Report(fn(&Figures) -> Option<f64>),
    /// A true figure of opposed teams, which a co-op queue lacks.
    Contest(fn(&Truth) -> Option<f64>),
    Count(fn(&Truth) -> u64),
}

use FigureSource::{Contest, Count, Report};

impl Figure {
    /// Every one, in the order in which they are shown.
    pub const ALL: [Self; 18] = [
        Self::high(
            "matches",
            Unit::Count,
            MessageId("figure-matches"),
            Report(|all| Some(all.matches as f64)),
        ),
        Self::low(
            "wait_p50",
            Unit::Seconds,
            MessageId("figure-wait-p50"),
            Report(|all| Some(all.wait?.p50)),
        ),
        Self::low(
            "wait_p90",
            Unit::Seconds,
            MessageId("figure-wait-p90"),
            Report(|all| Some(all.wait?.p90)),
        ),
        Self::low(
            "unmatched_share",
            Unit::Share,
            MessageId("figure-unmatched-share"),
            Report(|all| Some(all.wait?.unmatched_share)),
        ),
        Self::low(
            "spread_mean",
            Unit::Points,
            MessageId("figure-spread-mean"),
            Report(|all| all.spread_mean),
        ),
        Self::high(
            "quality_p50",
            Unit::Quality,
            MessageId("figure-quality-p50"),
            Report(|all| Some(all.quality?.p50)),
        ),
        Self::high(
            "quality_p10",
            Unit::Quality,
            MessageId("figure-quality-p10"),
            Report(|all| Some(all.quality?.p10)),
        ),
        Self::high(
            "even_share",
            Unit::Share,
            MessageId("figure-even-share"),
            Report(|all| all.even_share),
        ),
        Self::high(
            "expected_even_share",
            Unit::Share,
            MessageId("figure-expected-even-share"),
            Report(|all| all.expected_even_share),
        ),
        Self::low(
            "true_team_gap",
            Unit::Points,
            MessageId("figure-true-team-gap"),
            Contest(|truth| truth.team_gap),
        ),
        Self::low(
            "true_lopsided_share",
            Unit::Share,
            MessageId("figure-true-lopsided-share"),
            Contest(|truth| truth.lopsided_share),
        ),
        Self::low(
            "rating_error",
            Unit::Points,
            MessageId("figure-rating-error"),
            Contest(|truth| truth.rating_error),
        ),
        Self::low(
            "left_after_bad_run",
            Unit::Count,
            MessageId("figure-left-after-bad-run"),
            Contest(|truth| Some(truth.left_after_bad_run as f64)),
        ),
        Self::low(
            "failed_ready_checks",
            Unit::Count,
            MessageId("figure-failed-ready-checks"),
            Count(|truth| truth.failed_ready_checks),
        ),
        Self::low(
            "left_on_cooldown",
            Unit::Count,
            MessageId("figure-left-on-cooldown"),
            Count(|truth| truth.left_on_cooldown),
        ),
        Self::low(
            "refused",
            Unit::Count,
            MessageId("figure-refused"),
            Count(|truth| truth.refused),
        ),
        Self::low(
            "players_split",
            Unit::Count,
            MessageId("figure-players-split"),
            Count(|truth| truth.players_split),
        ),
        Self::low(
            "players_turned_away",
            Unit::Count,
            MessageId("figure-players-turned-away"),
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
            Contest(read) => run.figures()?.overall.wins.and_then(|_| read(&run.truth)),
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
        MESSAGES.text(language, self.label)
    }

    const fn low(key: &'static str, unit: Unit, label: MessageId, source: FigureSource) -> Self {
        Self { key, unit, more_is_better: false, label, source }
    }

    const fn high(key: &'static str, unit: Unit, label: MessageId, source: FigureSource) -> Self {
        Self { more_is_better: true, ..Self::low(key, unit, label, source) }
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
