//! Seats that were left or refilled, under every model.
//!
//! A team that loses a player is expected to do worse, which spares those who stayed. The leaver
//! and their party must gain nothing by that, so the match is rated again as if nobody had left,
//! and they get the worse of the two changes.

use evenmatch_terms::{MatchResult, PlayerResult, Points, TeamResult};

use crate::field::TimeShares;
use crate::{Cause, Change};

/// What a leaver pays beyond the loss that they would have had by staying, as a share of it.
const LEAVER_SURCHARGE: f64 = 0.25;
/// The same for the rest of the leaver's party.
const PARTY_SURCHARGE: f64 = 0.1;
/// The share of the match that a leaver counts for, when the result does not say.
const UNSTATED_SHARE: f64 = 0.5;
/// Teams with leavers are put last in this many groups at most, since each group costs a rating.
const MOST_GROUPS: usize = 8;

/// The share of the match that each player of one team counts for.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    view: TimeShares,
    /// For a player who may have taken a leaver's seat, and whose share is not stated.
    substitute: f64,
    /// Whether the result says who joined. If not, all who stayed share the vacated time equally.
    names_joiners: bool,
}

impl Shares {
    /// The shares in a team that has so many seats.
    pub(crate) fn of(team: &TeamResult, seats: usize, view: TimeShares) -> Self {
        let mut shares = Self { view, substitute: 1.0, names_joiners: false };
        if seats < team.players.len() {
            shares.names_joiners = team.players.iter().any(|player| player.joined);
            let substitutes = team.players.iter().filter(|player| shares.is_substitute(player));
            let substitutes = substitutes.count() as f64;
            let listed: f64 = team.players.iter().map(|player| shares.of_player(player)).sum();
            shares.substitute =
                (1.0 - (listed - seats as f64) / substitutes.max(1.0)).clamp(0.0, 1.0);
        }
        shares
    }

    pub(crate) fn of_player(&self, player: &PlayerResult) -> f64 {
        match self.view {
            TimeShares::Before => 1.0,
            TimeShares::AsIfStayed if player.left => 1.0,
            _ if self.is_substitute(player) => self.substitute,
            _ if player.left && player.played == 1.0 => UNSTATED_SHARE,
            _ => player.played,
        }
    }

    fn is_substitute(&self, player: &PlayerResult) -> bool {
        let is_unstated =
            player.played == 1.0 || self.view == TimeShares::AsIfStayed && player.joined;
        !player.left && is_unstated && (player.joined || !self.names_joiners)
    }
}

/// Whether a player who stayed had queued with one who left.
pub(crate) fn is_leavers_friend(player: &PlayerResult, team: &TeamResult) -> bool {
    let is_friend = |mate: &PlayerResult| mate.party.is_some() && mate.party == player.party;
    !player.left && team.players.iter().any(|mate| mate.left && is_friend(mate))
}

/// For each seat, the most that this match may add to its rating. Empty if nobody left.
/// `rate_again` gives the changes that a result would make if its leavers had stayed.
pub(crate) fn ceilings(
    result: &MatchResult,
    rate_again: impl Fn(&MatchResult) -> Vec<Change>,
) -> Vec<Points> {
    let teams = &result.teams;
    if teams.len() < 2 || !result.players().any(|player| player.left) {
        return Vec::new();
    }
    let with_surcharge =
        |change: &Change, share: f64| change.points() + share * change.earned().min(0.0);
    let seats = || {
        let players = teams.iter().enumerate();
        players
            .flat_map(|(at, team)| team.players.iter().map(move |player| (at, player)))
            .enumerate()
    };
    let mut ceilings = vec![Points::INFINITY; result.players().count()];
    let stayed = rate_again(result);
    for (seat, _) in seats().filter(|(_, (at, player))| is_leavers_friend(player, &teams[*at])) {
        // Stats are judged against teammates', so one fewer to share them with must earn nothing.
        let for_stats = stayed[seat].points_from(Cause::Performance).max(0.0);
        ceilings[seat] = with_surcharge(&stayed[seat], PARTY_SURCHARGE) - for_stats;
    }

    let has_leaver = |at: &usize| teams[*at].players.iter().any(|player| player.left);
    let deserted: Vec<usize> = (0..teams.len()).filter(has_leaver).collect();
    for group in deserted.chunks(deserted.len().div_ceil(MOST_GROUPS)) {
        let last = rate_again(&finishing_last(result, group));
        for (seat, (team, _)) in seats().filter(|(_, (at, own))| own.left && group.contains(at)) {
            // A leaver's stats are not read, so they are taken to be the worst in the team.
            let mates = seats().filter(|(_, (at, mate))| *at == team && !mate.left);
            let worst_mate = mates.map(|(mate, _)| as_loss_of(&stayed[mate], &stayed[seat]));
            let own = with_surcharge(&last[seat], LEAVER_SURCHARGE);
            ceilings[seat] = worst_mate.fold(own.min(stayed[seat].points()), Points::min);
        }
    }
    ceilings
}

/// A teammate's change, scaled down if their rating is less certain than this player's.
fn as_loss_of(mate: &Change, own: &Change) -> Points {
    if !mate.rated {
        return 0.0;
    }
    mate.points() * (own.deviation_before / mate.deviation_before).powi(2).min(1.0)
}

/// The same match with these teams behind all others. Its scores go if they no longer fit.
fn finishing_last(result: &MatchResult, group: &[usize]) -> MatchResult {
    let mut result = result.clone();
    let others = result.teams.iter().enumerate().filter(|(at, _)| !group.contains(at));
    let worst_other = others.map(|(_, team)| team.rank).max().unwrap_or_default();
    if group.iter().any(|at| result.teams[*at].rank <= worst_other) {
        for (at, team) in result.teams.iter_mut().enumerate() {
            team.rank = if group.contains(&at) { u32::MAX } else { team.rank.min(u32::MAX - 1) };
            team.score = None;
        }
    }
    result
}

/// Brings a change down to its seat's ceiling.
pub(crate) fn charge(change: &mut Change, player: &PlayerResult, ceiling: Points) {
    let cause = if player.left { Cause::Left } else { Cause::PartyLeft };
    change.add(cause, (ceiling - change.points()).min(0.0));
}
