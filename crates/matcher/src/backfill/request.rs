//! A running match's request for players, and the answer to it.

use evenmatch_terms::{Fault, MatchId, Name, PlayerId, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{MAX_MATCH_SIZE, Match, Rules, Seat, Team, Ticket};

/// A running match's request for players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Backfill {
    /// The match that asks.
    pub match_id: MatchId,
    /// Its region, its agreed attributes, and the seats that are still taken.
    pub running: Match,
    /// The seats to fill.
    pub wanted: Vec<Vacancy>,
    /// When the request lapses.
    pub expires: Time,
    /// The tickets of those still playing. If given, their own preferences and attributes hold too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tickets: Vec<Ticket>,
    /// Players who may not join, such as those who have left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub barred: Vec<PlayerId>,
}

/// One empty seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vacancy {
    /// The team's place in the match, from 0. A match that started with too few teams may ask for
    /// the next ones.
    pub team: usize,
    /// The role. Left out, it is any that the team lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
}

/// Players who join a running match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fill {
    /// The match that asked.
    pub match_id: MatchId,
    /// Who joins, and where.
    pub seats: Vec<FilledSeat>,
    /// The seats that are still open.
    pub still_wanted: Vec<Vacancy>,
}

/// A seat that a backfill has filled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FilledSeat {
    /// The team's place in the match, from 0.
    pub team: usize,
    /// That team's side, in a queue that has sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Name>,
    /// Who takes it.
    pub seat: Seat,
}

impl Backfill {
    /// A request for these seats.
    pub fn new(match_id: MatchId, running: Match, wanted: Vec<Vacancy>, expires: Time) -> Self {
        Self { match_id, running, wanted, expires, tickets: Vec::new(), barred: Vec::new() }
    }
}

impl Fill {
    /// Each ticket that joins, once.
    pub fn tickets(&self) -> impl Iterator<Item = &TicketId> {
        let parties = self.seats.chunk_by(|a, b| a.seat.ticket == b.seat.ticket);
        parties.filter_map(|party| party[0].seat.ticket.as_ref())
    }
}

impl FilledSeat {
    /// Adds this seat to a match, in a new team if it is the next one. False if it is neither.
    #[must_use]
    pub fn add_to(&self, running: &mut Match) -> bool {
        if self.team == running.teams.len() {
            running.teams.push(Team { side: self.side.clone(), ..Team::default() });
        }
        let Some(team) = running.teams.get_mut(self.team) else { return false };
        team.players.push(self.seat.clone());
        // A team that began the match keeps the rating from which its chance was worked out.
        if team.win_chance.is_none() {
            team.rating += (self.seat.rating - team.rating) / team.players.len() as f64;
        }
        true
    }
}

impl Rules {
    /// Every seat that this match lacks, in its own teams and then in those that it started without.
    pub fn vacancies(&self, running: &Match) -> Vec<Vacancy> {
        let missing = self.missing_teams(running);
        let teams = running.teams.iter().chain(&missing).enumerate();
        let seats = teams.flat_map(|(place, team)| {
            let size = self.shape.side_named(team.side.as_ref()).size;
            (team.players.len()..size).map(move |_| Vacancy { team: place, role: None })
        });
        seats.collect()
    }

    /// An empty team for each one that the match started without.
    pub(super) fn missing_teams(&self, running: &Match) -> Vec<Team> {
        let missing = self.shape.sides.iter().flat_map(|side| {
            let present = running.teams.iter().filter(|team| team.side == side.name).count();
            (present..side.teams).map(|_| Team { side: side.name.clone(), ..Team::default() })
        });
        missing.take(self.shape.teams.saturating_sub(running.teams.len())).collect()
    }

    /// Refuses a request for a team or a role that does not exist, or for more seats than fit.
    pub fn check_backfill(&self, backfill: &Backfill) -> Result<(), Fault> {
        let teams = &backfill.running.teams;
        if backfill.wanted.is_empty() {
            return Err(Fault::at("wanted", "a backfill needs at least one seat"));
        }
        let sizes = [backfill.wanted.len(), teams.len(), backfill.tickets.len()];
        if sizes.into_iter().chain([backfill.running.seats().count()]).any(|n| n > MAX_MATCH_SIZE) {
            return Err(Fault::new(format!("a match holds at most {MAX_MATCH_SIZE} players")));
        }
        let missing = self.missing_teams(&backfill.running);
        let teams = Vec::from_iter(teams.iter().chain(&missing));
        for (place, vacancy) in backfill.wanted.iter().enumerate() {
            self.check_vacancy(backfill, &teams, vacancy)
                .map_err(|fault| fault.within(place).within("wanted"))?;
        }
        backfill.tickets.iter().enumerate().try_for_each(|(place, ticket)| {
            self.check_players(ticket).map_err(|fault| fault.within(place).within("tickets"))
        })
    }

    fn check_vacancy(
        &self,
        backfill: &Backfill,
        teams: &[&Team],
        vacancy: &Vacancy,
    ) -> Result<(), Fault> {
        let Some(team) = teams.get(vacancy.team) else {
            let cause = format!("the match has room for {} teams, counted from 0", teams.len());
            return Err(Fault::at("team", cause));
        };
        if vacancy.team > backfill.running.teams.len()
            && backfill.wanted.iter().all(|other| other.team != vacancy.team - 1)
        {
            let cause = format!("teams join in order, so ask for team {} too", vacancy.team - 1);
            return Err(Fault::at("team", cause));
        }
        let side = self.shape.side_named(team.side.as_ref());
        let wanted = backfill.wanted.iter().filter(|other| other.team == vacancy.team);
        if team.players.len() + wanted.count() > side.size {
            let cause = format!("team {} would have more than {} players", vacancy.team, side.size);
            return Err(Fault::at("team", cause));
        }
        match &vacancy.role {
            Some(name) if self.shape.role(name).is_none_or(|role| side.seats[role] == 0) => {
                let fault = Fault::at("role", format!("the team has no role `{name}`"));
                Err(fault.suggest(name, self.shape.roles.iter().map(Name::as_str)))
            }
            _ => Ok(()),
        }
    }
}
