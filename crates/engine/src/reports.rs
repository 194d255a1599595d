//! What a match's players say of its result, and when that is enough.

use evenmatch_terms::{PlayerId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How one player says that their match ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ResultReport")]
pub struct Report {
    /// The player.
    pub player: PlayerId,
    /// When they said so.
    pub at: Time,
    /// Their team, counted from 0.
    pub team: usize,
    /// Each team's place, from 1.
    pub ranks: Vec<u32>,
    /// Each team's score, if they gave scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<f64>>,
}

/// What the reports so far come to.
pub(crate) enum Agreement<'a> {
    /// These ranks count now.
    Stands(&'a [u32]),
    /// All say the same, but too few have spoken.
    Pending,
    /// They differ.
    Contested,
}

/// Ranks as places from 1, so that `[0, 1]` and `[1, 2]` are the same report.
pub(crate) fn places(ranks: impl Iterator<Item = u32> + Clone) -> Vec<u32> {
    let place = |own: u32| 1 + ranks.clone().filter(|other| *other < own).count() as u32;
    ranks.clone().map(place).collect()
}

/// Judges the reports once another has come. `team_sizes` count the people who are still in it.
///
/// A result stands when most of every team but the winner back it, or when nobody differs and half
/// of every team does. So no player alone can concede for their teammates.
pub(crate) fn verdict<'a>(reports: &'a [Report], team_sizes: &[usize]) -> Agreement<'a> {
    let Some(Report { ranks, .. }) = reports.last() else { return Agreement::Pending };
    let mut backers = vec![0; team_sizes.len()];
    reports.iter().filter(|report| report.ranks == *ranks).for_each(|one| backers[one.team] += 1);
    let is_unanimous = backers.iter().sum::<usize>() == reports.len();
    let has_opponents = team_sizes.len() > 1;
    let winner = sole_winner(ranks).filter(|_| has_opponents);
    let mut teams = team_sizes.iter().copied().zip(backers).enumerate();
    let is_conceded = (teams.clone())
        .all(|(team, (size, backers))| winner == Some(team) || size == 0 || 2 * backers > size);
    let is_agreed =
        is_unanimous && has_opponents && teams.all(|(_, (size, backers))| 2 * backers >= size);
    match (is_conceded || is_agreed, is_unanimous) {
        (true, _) => Agreement::Stands(ranks),
        (false, true) => Agreement::Pending,
        (false, false) => Agreement::Contested,
    }
}

/// The team that is first alone.
pub(crate) fn sole_winner(places: &[u32]) -> Option<usize> {
    let first = places.iter().position(|place| *place == 1);
    first.filter(|first| !places[first + 1..].contains(&1))
}

/// Scores move ratings, so they count only if every team gave the same ones.
pub(crate) fn agreed_scores(reports: &[Report], ranks: &[u32]) -> Option<Vec<f64>> {
    let backers = || reports.iter().filter(|report| report.ranks == ranks);
    let scores = &backers().next()?.scores;
    let all_teams_spoke = (0..ranks.len()).all(|team| backers().any(|report| report.team == team));
    scores.clone().filter(|_| all_teams_spoke && backers().all(|report| report.scores == *scores))
}
