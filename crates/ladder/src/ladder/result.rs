//! Settling one match.

use std::mem;

use evenmatch_rating::{Forecast, ModelKind, Options, Skill};
use evenmatch_terms::{MatchResult, PlayerResult, TeamResult, Time};

use super::seats::MatchSeats;
use super::{Applied, Ladder};
use crate::farming::{Encounter, opponent_hashes};
use crate::rank_rules::PlayedGame;
use crate::state::SETTLED_DEVIATION;
use crate::{Cause, ChangeKind, QueueBonuses, Standing};

/// An account in placement is new for this many games.
const NEW_ACCOUNT_GAMES: u32 = 5;
/// With fewer placed players than this, honest ones cannot avoid repeats and weak opponents.
const SMALL_LADDER: u64 = 50;
/// The share of its error that one even duel takes off an Elo rating, at a K of 28.
const LEARNED_BY_ELO: f64 = 0.04;

impl Ladder {
    /// Settles a result that [`MatchResult::check`] accepts. One of a shape that does not count
    /// changes nothing.
    pub fn record(&mut self, result: &MatchResult, at: Time, bonuses: &QueueBonuses) -> &Applied {
        self.begin();
        self.settle(result, at, Some(at), bonuses);
        &self.report
    }

    /// The chances in a match that is yet to be recorded. Its ranks, scores and stats are not read.
    pub fn predict(
        &self,
        line_up: &MatchResult,
        time: Option<Time>,
        bonuses: &QueueBonuses,
    ) -> Forecast<'_> {
        let model = &self.rules.model;
        let skill = |seat: &PlayerResult| {
            self.standing(&seat.id).map_or_else(|| model.newcomer(), |row| row.skill.clone())
        };
        let skills: Vec<Skill> = line_up.players().map(skill).collect();
        model.predict(&self.state.learned, &skills, line_up, time, &rating_options(bonuses))
    }

    /// `played` is what the rating model is told of the time.
    pub(crate) fn settle(
        &mut self,
        result: &MatchResult,
        at: Time,
        played: Option<Time>,
        bonuses: &QueueBonuses,
    ) {
        if !self.rules.config.counts(result) {
            return;
        }
        let mut match_seats = mem::take(&mut self.match_seats);
        self.load_seats(&mut match_seats, result, at);
        let with_leavers = self.expected_with_leavers(&match_seats, result, played, bonuses);
        let config = &self.rules.config;
        let mut options = rating_options(bonuses);
        options.placing = &match_seats.placing;
        options.stakes = &match_seats.stakes;
        options.placement_boost = config.placement.boost;
        options.leaver_relief = config.leavers.relief;
        options.win_never_lowers = config.shows_rating;
        let learned = &mut self.state.learned;
        self.rules.model.update(
            learned,
            &mut match_seats.skills,
            result,
            played,
            &options,
            &mut match_seats.changes,
        );

        let mut seat = 0;
        for (place, team) in result.teams.iter().enumerate() {
            for (own, player) in (seat..).zip(&team.players) {
                let Some(index) = match_seats.rows[own] else { continue };
                let (meeting, change) = (match_seats.meetings[own], &mut match_seats.changes[own]);
                let (standing, config) = (&mut self.standings[index], &self.rules.config);
                mem::swap(&mut standing.skill, &mut match_seats.skills[own]);
                let relief = relief(player, team, config.leavers.relief);
                let unrelieved = with_leavers.get(place).filter(|_| relief.is_none());
                let scoring = config.scoring.as_ref().filter(|_| !player.left);
                let game = PlayedGame {
                    kind: ChangeKind::of_game(result, team, player),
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
        self.match_seats = match_seats;
    }

    /// If anyone left: the share of the others that each team was expected to beat as it began.
    /// A team that is a player short is expected to lose, which must not spare those to blame.
    fn expected_with_leavers(
        &self,
        match_seats: &MatchSeats,
        result: &MatchResult,
        played: Option<Time>,
        bonuses: &QueueBonuses,
    ) -> Vec<f64> {
        if !result.players().any(|player| player.left) {
            return Vec::new();
        }
        let (model, teams) = (&self.rules.model, result.teams.len());
        let forecast = model.predict(
            &self.state.learned,
            &match_seats.skills,
            result,
            played,
            &rating_options(bonuses),
        );
        let expected = |own: usize| {
            let others = (0..teams).filter(|other| *other != own);
            others.map(|other| forecast.chance(own, other)).sum::<f64>() / (teams - 1) as f64
        };
        (0..teams).map(expected).collect()
    }

    /// Moves the players' skills into the seats.
    fn load_seats(&mut self, match_seats: &mut MatchSeats, result: &MatchResult, at: Time) {
        match_seats.rows.clear();
        match_seats.placing.clear();
        for (seat, player) in result.players().enumerate() {
            let row = player.fixed_rating.is_none().then(|| self.find_or_add(&player.id, at));
            if seat == match_seats.skills.len() {
                match_seats.skills.push(Skill::default());
            }
            match row {
                Some(index) => {
                    self.lapse(index, at);
                    let standing = &mut self.standings[index];
                    if standing.number == 0 {
                        self.state.last_number += 1;
                        standing.number = self.state.last_number;
                    }
                    standing.opponents.age(at - standing.last_active);
                    mem::swap(&mut self.standings[index].skill, &mut match_seats.skills[seat]);
                }
                None => match_seats.skills[seat] = Skill::default(),
            }
            match_seats.placing.push(row.is_some_and(|index| !self.standings[index].placed));
            match_seats.rows.push(row);
        }
        match_seats.skills.truncate(match_seats.rows.len());
        self.find_encounters(match_seats, result);
    }

    /// Works out whom each seat is up against.
    fn find_encounters(&self, match_seats: &mut MatchSeats, result: &MatchResult) {
        let MatchSeats { rows, skills, meetings, stakes, .. } = match_seats;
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
        let hashes = opponent_hashes(result, |seat| Some(self.standings[rows[seat]?].number));
        for (team, hash) in result.teams.iter().zip(hashes) {
            let seats = meetings.len()..meetings.len() + team.players.len();
            let outcome = if Some(team.rank) == best { i8::from(first_places == 1) } else { -1 };
            for own in seats.clone() {
                let mut meeting = Encounter { hash, outcome, ..Encounter::default() };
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
        if let ([first, _], true) = (&result.teams[..], self.state.fill.players < SMALL_LADDER) {
            let (first, second) = (0..first.players.len(), first.players.len()..rows.len());
            for (own, others) in [(first.clone(), second.clone()), (second, first)] {
                let independence = |other: usize| {
                    let row = &self.standings[rows[other]?];
                    Some(row.opponents.independence(meetings[other], row.record.games()))
                };
                let least =
                    others.map(|other| independence(other).unwrap_or(0.0)).fold(1.0, f64::min);
                meetings[own].iter_mut().for_each(|meeting| meeting.independence = least);
            }
        }
    }

    fn count(
        &mut self,
        index: usize,
        game: PlayedGame,
        at: Time,
        rated: &mut evenmatch_rating::Change,
    ) {
        let standing = &mut self.standings[index];
        let was_placed = standing.placed;
        standing.last_active = if standing.rated { standing.last_active.max(at) } else { at };
        self.alter(index, game.kind, at, Some(rated), |rank_rules, row, change| {
            rank_rules.play(row, game, change)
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

fn rating_options(bonuses: &QueueBonuses) -> Options<'_> {
    let mut options = Options::default();
    options.party_bonus = bonuses.party_bonus.as_deref();
    options.role_weights = bonuses.role_weights.as_ref();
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
