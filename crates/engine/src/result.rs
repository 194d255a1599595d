//! From what a game server reports to a whole result.

use std::collections::BTreeMap;

use evenmatch_matcher::{Match, Seat};
use evenmatch_terms::{Fault, MatchResult, Name, PlayerId, PlayerResult, TeamResult, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{MatchRecord, Stint};

/// How a match ended. Lists are in the match's team order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ResultRequest {
    /// Each team's place. Lower is better, and equal ranks are a draw. By default, by the scores.
    /// A match of one team needs neither.
    pub ranks: Option<Vec<u32>>,
    /// Each team's goals, rounds or points.
    pub scores: Option<Vec<f64>>,
    /// The team that had the home ground or the favoured side, counted from 0.
    pub home: Option<usize>,
    /// What is known of single players. Any may be left out.
    pub players: Vec<PlayerReport>,
}

/// What is known of one player's match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerReport {
    /// The player.
    pub id: PlayerId,
    /// The role that they played, if not the one that they were given.
    pub role: Option<Name>,
    /// The character, hero or deck that they played, if not the one on their ticket.
    pub character: Option<Name>,
    /// The share of the match that they played, from 0 to 1. By default, it follows from when they
    /// joined or left.
    #[schemars(range(min = 0, max = 1))]
    pub played: Option<f64>,
    /// Whether they walked out. By default, whether a backfill said so.
    pub left: Option<bool>,
    /// Kills, deaths, assists or any other count, by name.
    #[serde(default)]
    pub stats: BTreeMap<Name, f64>,
}

impl ResultRequest {
    /// The whole result of this match, which ended at `now`.
    pub fn to_result(&self, record: &MatchRecord, now: Time) -> Result<MatchResult, Fault> {
        let teams = record.line_up.teams.len();
        one_for_each_team("ranks", self.ranks.as_deref(), teams)?;
        one_for_each_team("scores", self.scores.as_deref(), teams)?;
        if self.home.is_some_and(|home| home >= teams) {
            return Err(Fault::at("home", format!("the match's {teams} teams are counted from 0")));
        }
        let mut result = result_of(&record.line_up, &self.ranks(teams)?);
        for (place, team) in result.teams.iter_mut().enumerate() {
            team.score = self.scores.as_ref().map(|scores| scores[place]);
            team.home = self.home == Some(place);
            for player in &mut team.players {
                player.left = record.left.contains(&player.id);
            }
        }
        for stint in &record.stints {
            self.default_share(&mut result, record, *stint, now);
        }
        for (place, report) in self.players.iter().enumerate() {
            let refuse =
                |cause| Fault::at(place, format!("`{}` {cause}", report.id)).within("players");
            if self.players[..place].iter().any(|earlier| earlier.id == report.id) {
                return Err(refuse("is reported twice"));
            }
            let mut seats = result.teams.iter_mut().flat_map(|team| &mut team.players);
            let seat = seats.find(|seat| seat.id == report.id);
            report.add_to(seat.ok_or_else(|| refuse("is not in this match"))?);
        }
        result.check().map(|()| result)
    }

    fn default_share(
        &self,
        result: &mut MatchResult,
        record: &MatchRecord,
        mut stint: Stint,
        now: Time,
    ) {
        let team = result.teams.get_mut(stint.team);
        let Some(player) = team.and_then(|team| team.players.get_mut(stint.seat)) else { return };
        if self.players.iter().any(|report| report.id == player.id && report.left == Some(false)) {
            stint.left = None;
        }
        // A repeat of a result comes later than the end of its match.
        let earlier =
            record.result.iter().flat_map(MatchResult::players).find(|own| own.id == player.id);
        let share = || stint.share(record.started.unwrap_or(record.at), now);
        player.played = earlier.map_or_else(share, |own| own.played);
        player.joined = stint.joined.is_some();
    }

    fn ranks(&self, teams: usize) -> Result<Vec<u32>, Fault> {
        match (&self.ranks, &self.scores) {
            (Some(ranks), _) => Ok(ranks.clone()),
            (None, Some(scores)) => {
                let rank =
                    |own: &f64| 1 + scores.iter().filter(|score| *score > own).count() as u32;
                Ok(scores.iter().map(rank).collect())
            }
            (None, None) if teams == 1 => Ok(vec![1]),
            (None, None) => Err(Fault::at("ranks", "a result needs ranks or scores")
                .help("[1, 2] says that the first of two teams won")),
        }
    }
}

impl PlayerReport {
    /// A report that says nothing about this player yet.
    pub fn new(id: PlayerId) -> Self {
        Self { id, role: None, character: None, played: None, left: None, stats: BTreeMap::new() }
    }

    fn add_to(&self, seat: &mut PlayerResult) {
        seat.role = self.role.clone().or(seat.role.take());
        seat.character = self.character.clone().or(seat.character.take());
        seat.played = self.played.unwrap_or(seat.played);
        seat.left = self.left.unwrap_or(seat.left);
        seat.stats = self.stats.clone();
    }
}

fn one_for_each_team<T>(key: &str, list: Option<&[T]>, teams: usize) -> Result<(), Fault> {
    match list.map(<[T]>::len) {
        Some(given) if given != teams => {
            Err(Fault::at(key, format!("{given} given, but the match has {teams} teams")))
        }
        _ => Ok(()),
    }
}

/// The result in which a match's teams finish in these places, and nothing more is known.
pub fn result_of(line_up: &Match, ranks: &[u32]) -> MatchResult {
    let teams = line_up.teams.iter().zip(ranks).map(|(team, &rank)| {
        let players = team.players.iter().map(|seat| player_result(seat, &team.players));
        TeamResult::new(rank, players.collect())
    });
    MatchResult::new(teams.collect())
}

fn player_result(seat: &Seat, team: &[Seat]) -> PlayerResult {
    let mut player = PlayerResult::new(seat.id.clone());
    player.role = seat.role.clone();
    player.character = seat.character.clone();
    player.fixed_rating = seat.stand_in.map(|_| seat.rating);
    // A label of our own, since a ticket's id may name a player and results outlive erasure.
    if seat.party_size > 1 && seat.ticket.is_some() {
        let first = team.iter().position(|mate| mate.ticket == seat.ticket);
        player.party = first.map(|first| Name::numbered("party", first as u64 + 1));
    }
    player
}
