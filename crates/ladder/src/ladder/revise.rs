//! Working out the refunds of a void or a correction.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use evenmatch_rating::ModelKind;
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Points, TeamResult};

use super::Ladder;
use crate::rank_rules::{RankRules, nearest};
use crate::{Change, PastResult, Refund, Revision, Standing};

impl Ladder {
    /// The revisions that void these results, which are given oldest first. The ladder must hold
    /// their players.
    ///
    /// Whoever lost by a result gets it back. `cheaters` and their parties give back what they
    /// gained, and other winners keep it. A cheater who is left with too few games goes back to
    /// placement. With no cheater named, every rating is put back, and a
    /// team gives back its points only if it was one player or one party.
    pub fn refunds(&self, results: &[PastResult], cheaters: &[PlayerId]) -> Vec<Revision> {
        let changes = results.iter().flat_map(|past| &past.changes);
        let last_deviations: BTreeMap<&PlayerId, Points> =
            changes.map(|change| (&change.id, change.rating.deviation_after)).collect();
        let refund = |past: &PastResult, team: &TeamResult, seat: &PlayerResult| {
            let standing = self.standing(&seat.id).filter(|_| seat.fixed_rating.is_none())?;
            let mut refund = Refund::none(seat.id.clone(), past.season);
            refund.was = past.kind_for(&seat.id);
            refund.cheated = cheaters.contains(&seat.id);
            if let Some(change) = past.change_of(&seat.id) {
                let since = (past.season, last_deviations[&seat.id]);
                let (rating, points) = self.remains(standing, change, since);
                (refund.rating, refund.points) = (-rating, -points);
            }
            for earlier in past.refunds_of(&seat.id) {
                refund.rating -= earlier.rating;
                refund.points -= earlier.points;
            }
            let is_with = |mate: &PlayerResult| {
                mate.id == seat.id || (seat.party.is_some() && mate.party == seat.party)
            };
            let is_to_blame = match cheaters {
                [] => team.players.iter().all(is_with),
                _ => team.players.iter().any(|mate| is_with(mate) && cheaters.contains(&mate.id)),
            };
            if !is_to_blame {
                refund.points = refund.points.max(0);
                if !cheaters.is_empty() {
                    refund.rating = refund.rating.max(0.0);
                }
            }
            Some(refund)
        };
        let void = |past: &PastResult| {
            let teams = past.result.teams.iter();
            let seats = teams.flat_map(|team| team.players.iter().map(move |seat| (team, seat)));
            let refunds = seats.filter_map(|(team, seat)| refund(past, team, seat)).collect();
            Revision { result: past.position, void: true, refunds }
        };
        results.iter().map(void).collect()
    }

    /// The revision that gives each player the difference between a result and its correction,
    /// both rated from where the players then stood. It also restores a result that is void. The
    /// ladder must hold the players of both.
    pub fn correction(&self, past: &PastResult, corrected: &MatchResult) -> Revision {
        let void = past.revisions.last().filter(|revision| revision.void);
        let was_rated = !past.changes.is_empty() || !past.revisions.is_empty();
        let old = if was_rated { self.rate_again(past, &past.result) } else { Vec::new() };
        let new = self.rate_again(past, corrected);
        let players: BTreeSet<&PlayerId> =
            old.iter().chain(&new).map(|change| &change.id).collect();
        let newcomer = Standing::default();
        let refund = |id: &PlayerId| {
            let mut refund = Refund::none(id.clone(), past.season);
            refund.was = past.kind_for(id);
            let standing = self.standing(id).unwrap_or(&newcomer);
            for (changes, sign) in [(&old, -1), (&new, 1)] {
                let Some(change) = changes.iter().find(|change| change.id == *id) else { continue };
                let then = past.change_of(id).map(|change| change.rating.deviation_after);
                let since = (past.season, then.unwrap_or(standing.skill.deviation()));
                let (rating, points) = self.remains(standing, change, since);
                refund.rating += f64::from(sign) * rating;
                refund.points += sign * points;
                refund.becomes = (sign > 0).then_some(change.kind);
            }
            for undone in void.iter().flat_map(|void| &void.refunds).filter(|own| own.player == *id)
            {
                refund.rating -= undone.rating;
                refund.points -= undone.points;
            }
            refund
        };
        let refunds = players.into_iter().map(refund).collect();
        Revision { result: past.position, void: false, refunds }
    }

    /// The changes that `result` makes to players who stand where they did before `past`.
    fn rate_again(&self, past: &PastResult, result: &MatchResult) -> Vec<Change> {
        let mut then = Ladder::resume(Arc::clone(&self.rules), self.state.clone());
        for seat in result.players() {
            let Some(now) = self.standing(&seat.id) else { continue };
            let (rating, deviation, total) = match past.change_of(&seat.id) {
                Some(Change { rating, rank, .. }) => {
                    (rating.before, rating.deviation_before, rank.before.as_ref().map(|r| r.total))
                }
                None => (now.skill.rating(), now.skill.deviation(), now.total),
            };
            let skill = self.rules.model.imported(rating, Some(deviation), now.skill.games());
            let (turn, placed) = (self.state.turn, total.is_some());
            then.restore(&seat.id, Standing { skill, total, placed, turn, ..Standing::default() });
        }
        then.record(result, past.at, &past.bonuses).changes.clone()
    }

    /// What a change still adds to a player's rating and points. Later games have corrected a
    /// rating by as much as they have shrunk its variance, and a new season keeps only part of it.
    fn remains(
        &self,
        standing: &Standing,
        change: &Change,
        (season, deviation): (u32, Points),
    ) -> (Points, i32) {
        let uncorrected = match self.rules.config.model {
            // Elo's steps do not follow its deviation.
            ModelKind::Elo => 1.0,
            _ => (standing.skill.deviation() / deviation).powi(2).min(1.0),
        };
        let seasons = self.state.season.saturating_sub(season).min(1000) as i32;
        let rating =
            change.rating.points() * uncorrected * self.rules.config.season.kept().powi(seasons);
        let points = match change.rank.before {
            _ if standing.total.is_none() => 0,
            Some(_) if seasons == 0 => change.rank.points,
            // The game reached the rank through the rating that the player was placed by.
            _ => {
                let rank_rules = RankRules { rules: &self.rules, state: &self.state };
                let before = change.rating.before;
                let whole =
                    rank_rules.points_for(change.rating.after) - rank_rules.points_for(before);
                nearest(f64::from(whole) * rating / change.rating.points())
            }
        };
        (rating, points)
    }
}
