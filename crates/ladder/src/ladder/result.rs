//! Settling one match.

use std::cmp::Ordering;
use std::mem;

use evenmatch_rating::{Forecast, ModelKind, Options, Skill};
use evenmatch_terms::{MatchResult, PlayerResult, TeamResult, Time};

use super::{Ladder, Report};
use crate::farming::{Meeting, opponent_hashes};
use crate::referee::Game;
use crate::state::SETTLED_DEVIATION;
use crate::{Cause, ChangeKind, Edge, Standing};

/// An account in placement is new for this many games.
const NEW_ACCOUNT_GAMES: u32 = 5;
/// The share of its error that one even duel takes off an Elo rating, at a K of 28.
const LEARNED_BY_ELO: f64 = 0.04;

/// One entry for each seat of the match in hand. It is kept, so that a match allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// `None` for a bot.
    rows: Vec<Option<usize>>,
    skills: Vec<Skill>,
    placing: Vec<bool>,
    meetings: Vec<Meeting>,
    stakes: Vec<f64>,
    pub(crate) changes: Vec<evenmatch_rating::Change>,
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
        let with_leavers = self.expected_with_leavers(&table, result, played, edge);
        let config = &self.rules.config;
        let mut options = allowances(edge);
        options.placing = &table.placing;
        options.stakes = &table.stakes;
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

        let mut seat = 0;
        for (place, team) in result.teams.iter().enumerate() {
            let kind = match result.outcome(team) {
                Ordering::Greater => ChangeKind::Win,
                Ordering::Equal => ChangeKind::Draw,
                Ordering::Less => ChangeKind::Loss,
            };
            for (own, player) in (seat..).zip(&team.players) {
                let Some(index) = table.rows[own] else { continue };
                let (meeting, change) = (table.meetings[own], &mut table.changes[own]);
                let (standing, config) = (&mut self.standings[index], &self.rules.config);
                mem::swap(&mut standing.skill, &mut table.skills[own]);
                let relief = relief(player, team, config.leavers.relief);
                let unrelieved = with_leavers.get(place).filter(|_| relief.is_none());
                let scoring = config.scoring.as_ref().filter(|_| !player.left);
                let game = Game {
                    kind: if player.left { ChangeKind::Left } else { kind },
                    actual: if player.left { 0.0 } else { change.actual },
                    expected: unrelieved.map_or(change.expected, |own| own.max(change.expected)),
                    teams: result.teams.len(),
                    place_points: scoring.map_or(0.0, |own| own.place_points(team, result)),
                    stat_points: scoring.map_or(0.0, |own| own.stat_points(player)),
                    relief,
                    credit: standing.opponents.credit(meeting, change.expected),
                    rating_change: change.points(),
                    learned: learned_share(change, team),
                };
                standing.opponents.count(meeting, game.credit, game.rating_change);
                if config.rating.flags.enabled && result.teams.len() == 2 && change.flag.is_none() {
                    let flag = standing.opponents.flag(meeting, self.state.fill.players);
                    change.flag = flag.map(Box::new);
                }
                self.count(index, game, at, change);
            }
            seat += team.players.len();
        }
        self.table = table;
    }

    /// If anyone left: the share of the others that each team was expected to beat as it began.
    /// A team that is a player short is expected to lose, which must not spare those to blame.
    fn expected_with_leavers(
        &self,
        table: &Table,
        result: &MatchResult,
        played: Option<Time>,
        edge: &Edge,
    ) -> Vec<f64> {
        if !result.players().any(|player| player.left) {
            return Vec::new();
        }
        let (model, teams) = (&self.rules.model, result.teams.len());
        let forecast =
            model.predict(&self.state.learned, &table.skills, result, played, &allowances(edge));
        let expected = |own: usize| {
            let others = (0..teams).filter(|other| *other != own);
            others.map(|other| forecast.chance(own, other)).sum::<f64>() / (teams - 1) as f64
        };
        (0..teams).map(expected).collect()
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
                    let standing = &mut self.standings[index];
                    standing.opponents.age(at - standing.last_active);
                    mem::swap(&mut self.standings[index].skill, &mut table.skills[seat]);
                }
                None => table.skills[seat] = Skill::default(),
            }
            table.placing.push(row.is_some_and(|index| !self.standings[index].placed));
            table.rows.push(row);
        }
        table.skills.truncate(table.rows.len());
        self.meet(table, result);
    }

    /// Works out whom each seat is up against.
    fn meet(&self, table: &mut Table, result: &MatchResult) {
        let Table { rows, skills, meetings, stakes, .. } = table;
        meetings.clear();
        stakes.clear();
        let is_known = |row: &Standing| row.placed || row.veteran;
        let games_if_new = |seat: usize| {
            let games = skills[seat].games();
            (!is_known(&self.standings[rows[seat]?]) && games < NEW_ACCOUNT_GAMES).then_some(games)
        };
        let has_new_accounts = (0..rows.len()).any(|seat| games_if_new(seat).is_some());
        // The standard models stay as published, unless players see the rating as a rank.
        let config = &self.rules.config;
        let fades =
            result.teams.len() == 2 && (config.model == ModelKind::Even || config.shows_rating);
        let best = result.teams.iter().map(|team| team.rank).min();
        let first_places = result.teams.iter().filter(|team| Some(team.rank) == best).count();
        for (team, hash) in result.teams.iter().zip(opponent_hashes(result)) {
            let seats = meetings.len()..meetings.len() + team.players.len();
            let outcome = if Some(team.rank) == best { i8::from(first_places == 1) } else { -1 };
            for own in seats.clone() {
                let mut meeting = Meeting { hash, outcome, new_accounts: 0.0 };
                if has_new_accounts {
                    // Newcomers who start together are no throwaways to each other.
                    let is_junior =
                        |games: &u32| games_if_new(own).is_none_or(|own| 2 * games < own);
                    let others = (0..seats.start).chain(seats.end..rows.len());
                    let juniors = others.filter_map(games_if_new).filter(is_junior).count();
                    meeting.new_accounts =
                        juniors as f64 / (rows.len() - seats.len()).max(1) as f64;
                }
                let row = rows[own].filter(|_| fades);
                stakes
                    .push(row.map_or(1.0, |index| self.standings[index].opponents.stake(meeting)));
                meetings.push(meeting);
            }
        }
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

/// The share of a rating's error that a game removed: the share of its variance.
fn learned_share(change: &evenmatch_rating::Change, team: &TeamResult) -> f64 {
    let kept = change.deviation_after / change.deviation_before;
    if kept < 1.0 { 1.0 - kept * kept } else { LEARNED_BY_ELO / team.players.len() as f64 }
}

/// The share of a loss that a player is spared. A friend who leaves earns them nothing, or parties
/// would take turns at it.
fn relief(player: &PlayerResult, team: &TeamResult, share: f64) -> Option<(Cause, f64)> {
    let mut leavers = team.players.iter().filter(|mate| mate.left);
    let is_friend = |mate: &PlayerResult| mate.party.is_some() && mate.party == player.party;
    if player.left || leavers.clone().any(is_friend) {
        None
    } else if player.joined {
        Some((Cause::JoinedLate, 1.0))
    } else {
        leavers.next().map(|_| (Cause::TeammateLeft, share))
    }
}
