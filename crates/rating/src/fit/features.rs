//! What a history holds, which decides what can be fitted to it.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, TeamResult};

use crate::replay::NumberedHistory;

/// Larger parties share the bonus of this size.
const LARGEST_PARTY: usize = 8;
/// Only the commonest roles get a weight of their own.
const MOST_ROLES: usize = 12;
/// A history of this many matches is halfway between short and long.
const HALF_LONG: f64 = 150.0;

#[derive(Default)]
pub(super) struct HistoryFeatures {
    /// Near 0 for a handful of matches, and near 1 for thousands.
    pub(super) length: f64,
    pub(super) has_scores: bool,
    pub(super) has_stats: bool,
    pub(super) has_roles: bool,
    pub(super) has_home: bool,
    pub(super) has_teams: bool,
    pub(super) has_fixed_ratings: bool,
    pub(super) has_uneven_teams: bool,
    /// The share of pairs of teams that tied.
    pub(super) draws: f64,
    /// The mean days between one player's games, leaving out the longest gaps.
    pub(super) gap_days: Option<f64>,
    /// How many seats were in parties of each size from 2.
    pub(super) parties: BTreeMap<usize, usize>,
    /// The roles that share a team with other roles, and their seats.
    pub(super) roles: Vec<(Name, usize)>,
}

impl HistoryFeatures {
    pub(super) fn of(replay: &NumberedHistory) -> Self {
        let matches = replay.matches.len() as f64;
        let length = matches / (matches + HALF_LONG);
        let mut features = Self { length, gap_days: gap_days(replay), ..Self::default() };
        let mut roles = BTreeMap::new();
        let (mut neighbours, mut ties) = (0, 0);
        for teams in replay.matches.iter().map(|played| &played.result.teams) {
            let mut ranks: Vec<u32> = teams.iter().map(|team| team.rank).collect();
            ranks.sort_unstable();
            neighbours += ranks.windows(2).count();
            ties += ranks.windows(2).filter(|pair| pair[0] == pair[1]).count();
            for team in teams {
                features.has_uneven_teams |= team.players.len() != teams[0].players.len();
                features.note(team, &mut roles);
            }
        }
        features.draws = ties as f64 / neighbours.max(1) as f64;
        features.roles = roles.into_iter().collect();
        features.roles.sort_by_key(|(_, seats)| std::cmp::Reverse(*seats));
        features.roles.truncate(MOST_ROLES);
        features.roles.sort();
        features
    }

    fn note(&mut self, team: &TeamResult, roles: &mut BTreeMap<Name, usize>) {
        self.has_scores |= team.score.is_some();
        self.has_home |= team.home;
        self.has_teams |= team.players.len() > 1;
        let has_mixed_roles = team.players.iter().any(|player| player.role != team.players[0].role);
        for player in &team.players {
            self.has_stats |= !player.stats.is_empty();
            self.has_fixed_ratings |= player.fixed_rating.is_some();
            self.has_roles |= player.role.is_some();
            if let Some(role) = player.role.as_ref().filter(|_| has_mixed_roles) {
                *roles.entry(role.clone()).or_default() += 1;
            }
            let size = team.party_size(player);
            if size > 1 {
                *self.parties.entry(size.min(LARGEST_PARTY)).or_default() += 1;
            }
        }
    }
}

fn gap_days(replay: &NumberedHistory) -> Option<f64> {
    let mut last_played = vec![None; replay.players];
    let times =
        replay.matches.iter().flat_map(|played| played.result.players().map(|_| played.time));
    let gaps = replay.seats.iter().zip(times).filter_map(|(player, time)| {
        let last = last_played[*player].replace(time?)?;
        Some((time? - last).days_f64().max(0.0))
    });
    let mut gaps: Vec<f64> = gaps.collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps.truncate(gaps.len() - gaps.len() / 50);
    Some(gaps.iter().sum::<f64>() / gaps.len() as f64).filter(|mean| *mean > 0.0)
}
