//! When seasons end, and what carries over.

use evenmatch_terms::{Fault, Points, START_RATING, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::range::{found, outside};

/// When seasons end, and what carries over. With no `length` or `ends`, they end by command only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct SeasonConfig {
    /// How long a season lasts, such as `"12w"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Span>,
    /// The moment from which `length` is counted off. Left out: each season's own opening.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<Time>,
    /// The moments at which seasons end, in place of `length`.
    pub ends: Vec<Time>,
    /// What happens to ratings.
    pub reset: Reset,
    /// The α of a soft reset: new = α × old + (1 − α) × anchor.
    pub keep: f64,
    /// The rating that a reset moves everyone toward.
    pub anchor: Points,
    /// A soft reset raises every deviation to at least this.
    pub deviation: Points,
    /// The games of placement for those who were placed before; with 0 they get a rank at once.
    /// Left out, they go through the same placement as newcomers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement_games: Option<u32>,
}

/// What a new season does to ratings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reset {
    /// They move toward the anchor.
    #[default]
    Soft,
    /// Everyone starts again at the anchor, as uncertain as a newcomer.
    Hard,
    /// They stay as they are.
    None,
}

impl Default for SeasonConfig {
    fn default() -> Self {
        Self {
            length: None,
            starts: None,
            ends: Vec::new(),
            reset: Reset::default(),
            keep: 0.75,
            anchor: START_RATING,
            deviation: 150.0,
            placement_games: None,
        }
    }
}

impl SeasonConfig {
    /// The first scheduled end after `now`, for a season that opened at `opened`.
    pub fn next_end(&self, opened: Time, now: Time) -> Option<Time> {
        let now = now.max(opened);
        let Some(length) = self.length.filter(|length| *length > Span::ZERO) else {
            return self.ends.iter().copied().filter(|end| *end > now).min();
        };
        let starts = self.starts.unwrap_or(opened);
        let whole_seasons = (now - starts).millis().max(0) / length.millis();
        Some(starts + length * (whole_seasons + 1))
    }

    /// The latest scheduled end from `first` to `now`. Ends that passed unseen count as one.
    pub(crate) fn last_end(&self, first: Time, now: Time) -> Time {
        match self.length.filter(|length| *length > Span::ZERO) {
            Some(length) => first + length * ((now - first).millis() / length.millis()),
            None => self.ends.iter().copied().filter(|end| *end <= now).max().unwrap_or(first),
        }
    }

    pub(crate) fn has_schedule_of(&self, other: &Self) -> bool {
        (self.length, self.starts, &self.ends) == (other.length, other.starts, &other.ends)
    }

    /// The rating with which a player enters the next season.
    ///
    /// ```
    /// let season = evenmatch_ladder::SeasonConfig::default();
    /// assert_eq!([season.carry(2200.0), season.carry(800.0)], [2025.0, 975.0]);
    /// ```
    pub fn carry(&self, rating: Points) -> Points {
        match self.reset {
            Reset::Soft => self.keep * rating + (1.0 - self.keep) * self.anchor,
            Reset::Hard => self.anchor,
            Reset::None => rating,
        }
    }

    /// The share of a difference in rating that a reset keeps.
    pub(crate) fn kept(&self) -> f64 {
        match self.reset {
            Reset::Soft => self.keep,
            Reset::Hard => 0.0,
            Reset::None => 1.0,
        }
    }

    pub(super) fn check(&self) -> Vec<Fault> {
        let lengths = Span::from_secs(1)..=Span::from_days(3650);
        found([
            self.length.and_then(|length| outside("length", length, lengths)),
            (self.starts.is_some() && self.length.is_none()).then(|| {
                Fault::at("starts", "seasons need a `length` to be counted from here")
                    .help("add `length = \"12w\"`")
            }),
            (self.length.is_some() && !self.ends.is_empty()).then(|| {
                Fault::at("ends", "seasons already have a `length`").help("keep one of the two")
            }),
            outside("keep", self.keep, 0.0..=1.0),
            outside("anchor", self.anchor, -1e5..=1e5),
            outside("deviation", self.deviation, 0.0..=1000.0),
            self.placement_games.and_then(|games| outside("placement_games", games, 0..=100)),
        ])
    }
}
