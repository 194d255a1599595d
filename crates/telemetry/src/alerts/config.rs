//! The `[alerts]` table.

use evenmatch_terms::{Fault, Name, Span, message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::translations::MESSAGES;

/// When the health figures are bad enough to tell someone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct AlertsConfig {
    /// Whether any alert is raised.
    pub enabled: bool,
    /// The longest stretch of play that a server judges. It always judges at least the last half.
    pub window: Span,
    /// How long a server stays quiet about an alert that it has already sent.
    pub repeat: Span,
    /// How many standard errors a figure must lie from the healthy value. More means fewer false
    /// alarms, and later true ones.
    pub standard_errors: f64,
    /// A rating band wins too often.
    pub band_win_rate: BandWinRateAlert,
    /// Players wait too long.
    pub wait: WaitAlert,
    /// The top tiers are overfull.
    pub top_tiers: TopTiersAlert,
    /// Players lose too often after placement.
    pub placement: PlacementAlert,
}

/// A rating band wins too often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct BandWinRateAlert {
    /// Whether this alert is raised.
    pub enabled: bool,
    /// The win rate that raises it, above 0.5.
    pub win_rate: f64,
    /// The fewest games that a band must have played to be judged.
    pub min_games: u64,
}

/// Players wait too long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct WaitAlert {
    /// Whether this alert is raised.
    pub enabled: bool,
    /// Nine players in ten should wait no longer than this, counting those who were never matched.
    pub p90: Span,
    /// The longest stretch of play that a server judges for this alert.
    pub window: Span,
    /// The fewest waits that a queue must have had to be judged.
    pub min_players: u64,
}

/// The top tiers are overfull.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct TopTiersAlert {
    /// Whether this alert is raised.
    pub enabled: bool,
    /// The lowest of the top tiers. A ladder without it uses the tiers meant for its best 5%.
    pub from: Name,
    /// How many times their target share the top tiers may come to hold.
    pub times: f64,
    /// The week of the season from which they are judged. The first week is 1.
    pub week: u32,
    /// The fewest ranked players that a ladder must have to be judged.
    pub min_players: u64,
}

/// Players lose too often in the ten games after placement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct PlacementAlert {
    /// Whether this alert is raised.
    pub enabled: bool,
    /// A player who wins less than this share of those games is struggling.
    pub win_rate: f64,
    /// The share of players who may struggle, on top of those who would by chance.
    pub share: f64,
    /// The fewest players who must have played all ten games for a ladder to be judged.
    pub min_players: u64,
}

impl Default for AlertsConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            window: Span::from_days(7),
            repeat: Span::from_days(1),
            standard_errors: 3.5,
            band_win_rate: BandWinRateAlert::default(),
            wait: WaitAlert::default(),
            top_tiers: TopTiersAlert::default(),
            placement: PlacementAlert::default(),
        }
    }
}

impl Default for BandWinRateAlert {
    fn default() -> Self {
        Self { enabled: true, win_rate: 0.55, min_games: 500 }
    }
}

impl Default for WaitAlert {
    fn default() -> Self {
        let (p90, window) = (Span::from_secs(120), Span::from_hours(2));
        Self { enabled: true, p90, window, min_players: 100 }
    }
}

impl Default for TopTiersAlert {
    fn default() -> Self {
        Self { enabled: true, from: Name::literal("Master"), times: 1.5, week: 8, min_players: 200 }
    }
}

impl Default for PlacementAlert {
    fn default() -> Self {
        Self { enabled: true, win_rate: 0.35, share: 0.15, min_players: 100 }
    }
}

impl AlertsConfig {
    /// Whether at least one alert can be raised.
    pub fn any_enabled(&self) -> bool {
        let Self { band_win_rate, wait, top_tiers, placement, .. } = self;
        self.enabled
            && (band_win_rate.enabled || wait.enabled || top_tiers.enabled || placement.enabled)
    }

    /// Everything that is wrong with the table.
    pub fn check(&self) -> Vec<Fault> {
        let Self { band_win_rate: band, wait, top_tiers: top, placement, .. } = self;
        let between = |value: f64, low, high| low < value && value < high;
        let second = Span::from_secs(1);
        let inside = |low: f64, high: f64| message!("must-be-between", low, high);
        let at_least = |least: &str| message!("must-be-at-least", least);
        let rules = [
            (self.window >= second, "window", at_least("1s"), "\"7d\""),
            (self.repeat >= second, "repeat", at_least("1s"), "\"1d\""),
            (
                (0.0..=10.0).contains(&self.standard_errors),
                "standard_errors",
                message!("must-be-from", least = 0, most = 10),
                "3.5",
            ),
            (between(band.win_rate, 0.5, 1.0), "band_win_rate.win_rate", inside(0.5, 1.0), "0.55"),
            (wait.p90 > Span::ZERO, "wait.p90", message!("must-not-be-zero"), "\"120s\""),
            (wait.window >= second, "wait.window", at_least("1s"), "\"2h\""),
            (between(top.times, 1.0, 1e3), "top_tiers.times", inside(1.0, 1e3), "1.5"),
            (top.week >= 1, "top_tiers.week", at_least("1"), "8"),
            (between(placement.win_rate, 0.0, 0.5), "placement.win_rate", inside(0.0, 0.5), "0.35"),
            (between(placement.share, 0.0, 1.0), "placement.share", inside(0.0, 1.0), "0.15"),
        ];
        let broken = rules.into_iter().filter(|(holds, ..)| !holds);
        broken
            .map(|(_, path, cause, default)| {
                let fault = Fault::new(cause).help(message!("the-default-is", default));
                path.rsplit('.').fold(fault, Fault::within)
            })
            .collect()
    }
}
