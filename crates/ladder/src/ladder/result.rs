//! Settling one match.

use std::cmp::Ordering;
use std::mem;

use evenmatch_rating::{Forecast, Options, Skill};
use evenmatch_terms::{MatchResult, PlayerResult, TeamResult, Time};

use super::{Ladder, Report};
use crate::referee::Game;
use crate::state::SETTLED_DEVIATION;
use crate::{ChangeKind, Edge};

/// One entry for each seat of the match in hand. It is kept, so that a match allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// `None` for a bot.
    rows: Vec<Option<usize>>,
    skills: Vec<Skill>,
    placing: Vec<bool>,
    changes: Vec<evenmatch_rating::Change>,
}

impl Ladder {
    /// Settles a result that [`MatchResult::check`] accepts. One of a shape that does not count
    /// changes nothing.
    pub fn record(&mut self, result: &MatchResult, at: Time, edge: &Edge) -> &Report {
        self.begin();
        self.settle(result, at, Some(at), edge);
        &self.report
    }

    /// The chances in a match that is yet to be recorded. Its ranks, scores and stats are not read.
    pub fn predict(&self, line_up: &MatchResult, time: Option<Time>, edge: &Edge) -> Forecast<'_> {
        let model = &self.rules.model;
        let skill = |seat: &PlayerResult| {
            self.standing(&seat.id).map_or_else(|| model.newcomer(), |row| row.skill.clone())
        };
        let skills: Vec<Skill> = line_up.players().map(skill).collect();
        model.predict(&self.state.learned, &skills, line_up, time, &allowances(edge))
    }

    /// `played` is what the rating model is told of the time.
    pub(crate) fn settle(
        &mut self,
        result: &MatchResult,
        at: Time,
        played: Option<Time>,
        edge: &Edge,
    ) {
        if !self.rules.config.counts(result) {
            return;
        }
        let mut table = mem::take(&mut self.table);
        self.lay(&mut table, result, at);
        let config = &self.rules.config;
        let mut options = allowances(edge);
        options.placing = &table.placing;
        options.placement_boost = config.placement.boost;
        options.leaver_relief = config.leavers.relief;
        options.win_never_lowers = config.shows_rating;
        let learned = &mut self.state.learned;
        self.rules.model.update(
            learned,
            &mut table.skills,
            result,
            played,
            &options,
            &mut table.changes,
        );

        let mut seats = table.rows.iter().zip(&mut table.skills).zip(&mut table.changes);
        for team in &result.teams {
            let kind = outcome(team, result);
            let has_leaver = team.players.iter().any(|player| player.left);
            for (player, ((row, skill), change)) in team.players.iter().zip(&mut seats) {
                let Some(index) = *row else { continue };
                mem::swap(&mut self.standings[index].skill, skill);
                let game = Game {
                    kind: if player.left { ChangeKind::Left } else { kind },
                    surprise: if player.left { 0.0 } else { change.actual } - change.expected,
                    deserted: has_leaver && was_deserted(player, team),
                };
                self.count(index, game, at, change);
            }
        }
        self.table = table;
    }

    /// Moves the players' skills onto the table.
    fn lay(&mut self, table: &mut Table, result: &MatchResult, at: Time) {
        table.rows.clear();
        table.placing.clear();
        for (seat, player) in result.players().enumerate() {
            let row = player.fixed_rating.is_none().then(|| self.enrol(&player.id, at));
            if seat == table.skills.len() {
                table.skills.push(Skill::default());
            }
            match row {
                Some(index) => {
                    self.lapse(index, at);
                    mem::swap(&mut self.standings[index].skill, &mut table.skills[seat]);
                }
                None => table.skills[seat] = Skill::default(),
            }
            table.placing.push(row.is_some_and(|index| !self.standings[index].placed));
            table.rows.push(row);
        }
        table.skills.truncate(table.rows.len());
    }

    fn count(&mut self, index: usize, game: Game, at: Time, rated: &mut evenmatch_rating::Change) {
        let standing = &mut self.standings[index];
        let was_placed = standing.placed;
        standing.last_active = if standing.rated { standing.last_active.max(at) } else { at };
        self.alter(index, game.kind, at, Some(rated), |referee, row, change| {
            referee.play(row, game, change)
        });
        let (standing, fill) = (&self.standings[index], &mut self.state.fill);
        if was_placed {
            fill.games += 1;
            fill.settled_games += u64::from(standing.skill.deviation() <= SETTLED_DEVIATION);
        } else if standing.placed {
            fill.players += 1;
            fill.games += u64::from(standing.record.games());
        }
    }
}

fn allowances(edge: &Edge) -> Options<'_> {
    let mut options = Options::default();
    options.party_bonus = edge.party_bonus.as_deref();
    options.role_weights = edge.role_weights.as_ref();
    options
}

fn outcome(team: &TeamResult, result: &MatchResult) -> ChangeKind {
    let lead: i32 = result.teams.iter().map(|other| other.rank.cmp(&team.rank) as i32).sum();
    match lead.cmp(&0) {
        Ordering::Greater => ChangeKind::Win,
        Ordering::Equal => ChangeKind::Draw,
        Ordering::Less => ChangeKind::Loss,
    }
}

/// A friend who leaves earns no relief, or parties would take turns at it.
fn was_deserted(player: &PlayerResult, team: &TeamResult) -> bool {
    let is_friend = |mate: &PlayerResult| mate.party.is_some() && mate.party == player.party;
    !player.left && !team.players.iter().any(|mate| mate.left && is_friend(mate))
}
