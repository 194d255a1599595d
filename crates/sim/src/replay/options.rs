//! The choices that a replay offers.

use evenmatch_terms::Name;

/// What a replay does beside forming matches.
#[derive(Clone, Debug, Default)]
pub struct ReplayOptions {
    /// Whether to estimate each ticket's wait as it arrives. That changes no match.
    pub estimates: bool,
    /// Whether to compute the health report.
    pub report: bool,
    /// Keeps the report to the players whose nearest region is this one.
    pub region: Option<Name>,
    /// Whether a party that is refused queues again in the largest groups that are admitted.
    pub split_parties: bool,
}
