//! What a caller asks for.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_terms::{Fault, MAX_MAGNITUDE, MAX_PLAYERS, Name, PlayerId, Points, is_sane};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A set of roles is one bit a role in a `u32`.
const MAX_ROLES: usize = 32;
const MAX_SEATS: usize = 2 * MAX_PLAYERS;
/// Names in all keep-together and keep-apart rules.
const MAX_TIES: usize = 5000;
const MAX_PAST_ROUNDS: usize = 100;
const MAX_ALTERNATIVES: usize = 50;
const MAX_WEIGHT: f64 = 1e6;
/// A convention: three standard deviations of a population, or about as weak as anyone who plays.
const EMPTY_SEAT: Points = 900.0;

/// Players, and the teams to make of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "BalanceRequest")]
#[non_exhaustive]
pub struct Request {
    /// Everyone who came.
    pub players: Vec<Player>,
    /// How many teams to make.
    pub teams: usize,
    /// The most players in a team. Left out, it is the number of `roles`, or else everyone plays.
    pub team_size: Option<usize>,
    /// One team's seats. Repeat a role for each seat that it has.
    pub roles: Vec<Name>,
    /// When the head count does not divide, bench the rest rather than make uneven teams.
    pub bench: bool,
    /// Where teams are uneven, a missing player counts as one who is this far below the roster's mean.
    pub empty_seat: Points,
    /// Groups whose members are in one team.
    pub together: Vec<Vec<PlayerId>>,
    /// Groups whose members are all in different teams.
    pub apart: Vec<Vec<PlayerId>>,
    /// Give each team the same number of unranked players, within one, if the rules allow it.
    pub spread_unranked: bool,
    /// What counts beside the gap.
    pub weights: Weights,
    /// Draw among the splits that cost at most this much more than the best. Left out, the first
    /// split is the best one, and later ones get 20 points, or a tenth of the roster's spread if
    /// that is less.
    pub tolerance: Option<Points>,
    /// Decides the draw and the sides.
    pub seed: u64,
    /// The rounds played so far, oldest first. Their teammates are parted and their bench plays.
    pub history: Vec<Round>,
    /// Splits that were shown and turned down. Their teammates are parted.
    pub rejected: Vec<Round>,
    /// How many other splits to offer.
    pub alternatives: usize,
    /// How long to search, in steps of a few nanoseconds.
    pub steps: u64,
}

/// One player, and the rules that concern only them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "BalancePlayer")]
#[non_exhaustive]
pub struct Player {
    /// Unique in the roster.
    pub name: PlayerId,
    /// Their skill in any role that `role_ratings` leaves out.
    pub rating: Points,
    /// The rating is only a default.
    #[serde(default)]
    pub unranked: bool,
    /// The roles that they accept. Empty means any.
    #[serde(default)]
    pub roles: Vec<Name>,
    /// Their first choices. Empty means that they do not mind.
    #[serde(default)]
    pub preferred: Vec<Name>,
    /// Roles that they accept, but would rather not play.
    #[serde(default)]
    pub disliked: Vec<Name>,
    /// Their skill in particular roles.
    #[serde(default)]
    pub role_ratings: BTreeMap<Name, Points>,
    /// Players with the same label are in one team.
    #[serde(default)]
    pub party: Option<Name>,
    /// Players who share a label are in different teams.
    #[serde(default)]
    pub apart: Vec<Name>,
    /// The team that they are pinned to, from 1. A pinned player never sits out.
    #[serde(default)]
    pub team: Option<usize>,
    /// The role that they are pinned to.
    #[serde(default)]
    pub role: Option<Name>,
    /// Each team gets the same number of each grade, within one.
    #[serde(default)]
    pub grade: Option<Name>,
    /// They play only if a seat would stay empty.
    #[serde(default)]
    pub reserve: bool,
}

/// What counts beside the gap between team means. A split's cost is the gap plus these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "SplitWeights")]
#[non_exhaustive]
pub struct Weights {
    /// The cost of each point of the average lane's gap.
    pub lanes: f64,
    /// The cost of each point between the widest and the narrowest team's standard deviation.
    pub spread: f64,
    /// The cost, in points, of each player who is not in a first choice. A disliked role counts twice.
    pub first_choice: Points,
}

/// Who played with whom, and who sat out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "SplitRound")]
#[non_exhaustive]
pub struct Round {
    /// Each team's players. Names that are no longer in the roster do no harm.
    pub teams: Vec<Vec<PlayerId>>,
    /// Who sat out.
    pub bench: Vec<PlayerId>,
}

impl Default for Request {
    fn default() -> Self {
        Self::new(Vec::new(), 2)
    }
}

impl Request {
    /// The default for [`Request::steps`]: about a second on one core.
    pub const DEFAULT_STEPS: u64 = 300_000_000;

    /// Asks for the smallest gap between so many teams.
    pub fn new(players: Vec<Player>, teams: usize) -> Self {
        Self {
            players,
            teams,
            team_size: None,
            roles: Vec::new(),
            bench: false,
            empty_seat: EMPTY_SEAT,
            together: Vec::new(),
            apart: Vec::new(),
            spread_unranked: true,
            weights: Weights::default(),
            tolerance: None,
            seed: 0,
            history: Vec::new(),
            rejected: Vec::new(),
            alternatives: 0,
            steps: Self::DEFAULT_STEPS,
        }
    }

    /// Refuses what is out of range, or names a player, team or role that is not there.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_sizes()?;
        self.check_limits()?;
        let mut names = BTreeSet::new();
        for player in &self.players {
            if !names.insert(player.name.as_str()) {
                return Err(Fault::new(format!("`{}` is in the roster twice", player.name)));
            }
            player.check(self).map_err(|fault| fault.within(&player.name))?;
        }
        for (key, groups) in [("together", &self.together), ("apart", &self.apart)] {
            if let Some(name) = groups.iter().flatten().find(|name| !names.contains(name.as_str()))
            {
                let fault = Fault::at(key, format!("`{name}` is not in the roster"));
                return Err(fault.suggest(name, names.iter().copied()));
            }
        }
        Ok(())
    }

    /// How many players get a seat.
    pub(crate) fn playing(&self) -> usize {
        let seats_a_team = self.team_size.or((!self.roles.is_empty()).then_some(self.roles.len()));
        let playing = match seats_a_team {
            Some(size) => self.players.len().min(size * self.teams),
            None => self.players.iter().filter(|player| !player.reserve).count(),
        };
        if self.bench { playing - playing % self.teams } else { playing }
    }

    /// Each role once, in order.
    pub(crate) fn distinct_roles(&self) -> Vec<&Name> {
        let mut seen = BTreeSet::new();
        self.roles.iter().filter(|role| seen.insert(*role)).collect()
    }

    pub(crate) fn places_by_name(&self) -> BTreeMap<&PlayerId, usize> {
        self.players.iter().enumerate().map(|(place, player)| (&player.name, place)).collect()
    }

    fn check_sizes(&self) -> Result<(), Fault> {
        let (count, teams) = (self.players.len(), self.teams);
        at_most("players", count, MAX_PLAYERS)?;
        at_most("teams", teams, MAX_PLAYERS)?;
        at_most("team_size", self.team_size.unwrap_or(0), MAX_PLAYERS)?;
        at_most("roles", self.distinct_roles().len(), MAX_ROLES)?;
        if teams < 2 {
            return Err(Fault::at("teams", "must be at least 2"));
        }
        if self.roles.len() * teams > MAX_SEATS {
            return Err(Fault::at("roles", format!("all teams have at most {MAX_SEATS} seats")));
        }
        match self.team_size {
            Some(0) => Err(Fault::at("team_size", "must be at least 1")),
            Some(size) if !self.roles.is_empty() && size > self.roles.len() => {
                let cause = format!("is {size}, but the roles have {} seats", self.roles.len());
                Err(Fault::at("team_size", cause).help("repeat a role for each of its seats"))
            }
            _ if self.playing() < teams => {
                let count = self.players.iter().filter(|player| !player.reserve).count();
                Err(Fault::new(format!("{teams} teams need {teams} players or more, not {count}")))
            }
            _ => Ok(()),
        }
    }

    fn check_limits(&self) -> Result<(), Fault> {
        at_most("alternatives", self.alternatives, MAX_ALTERNATIVES)?;
        for (key, rounds) in [("history", &self.history), ("rejected", &self.rejected)] {
            at_most(key, rounds.len(), MAX_PAST_ROUNDS)?;
            rounds.iter().try_for_each(|round| at_most(key, round.head_count(), MAX_PLAYERS))?;
        }
        let labels = self.players.iter().map(|player| player.apart.len());
        let ties = self.together.iter().chain(&self.apart).map(|group| group.len().max(1));
        if labels.chain(ties).sum::<usize>() > MAX_TIES {
            let cause = format!("the together and apart rules hold at most {MAX_TIES} names");
            return Err(Fault::new(cause));
        }
        let numbers = [
            ("weights.lanes", self.weights.lanes),
            ("weights.spread", self.weights.spread),
            ("weights.first_choice", self.weights.first_choice),
            ("empty_seat", self.empty_seat),
            ("tolerance", self.tolerance.unwrap_or(0.0)),
        ];
        match numbers.iter().find(|(_, number)| !(0.0..=MAX_WEIGHT).contains(number)) {
            Some((key, _)) => Err(Fault::at(key, format!("must be from 0 to {MAX_WEIGHT}"))),
            None => Ok(()),
        }
    }
}

impl Player {
    /// A player who takes any role in any team.
    pub fn new(name: PlayerId, rating: Points) -> Self {
        Self {
            name,
            rating,
            unranked: false,
            roles: Vec::new(),
            preferred: Vec::new(),
            disliked: Vec::new(),
            role_ratings: BTreeMap::new(),
            party: None,
            apart: Vec::new(),
            team: None,
            role: None,
            grade: None,
            reserve: false,
        }
    }

    pub(crate) fn rating_in(&self, role: &Name) -> Points {
        self.role_ratings.get(role).copied().unwrap_or(self.rating)
    }

    /// 0 in a first choice, 2 in a disliked role, and otherwise 1.
    pub(crate) fn reluctance(&self, role: &Name) -> u32 {
        if self.role.as_ref() == Some(role) {
            0
        } else if self.disliked.contains(role) {
            2
        } else {
            u32::from(!self.preferred.is_empty() && !self.preferred.contains(role))
        }
    }

    fn check(&self, request: &Request) -> Result<(), Fault> {
        if !self.role_ratings.values().chain([&self.rating]).all(|rating| is_sane(*rating)) {
            return Err(Fault::new(format!("a rating is a number within ±{MAX_MAGNITUDE}")));
        }
        for roles in [&self.roles, &self.preferred, &self.disliked] {
            at_most("roles", roles.len(), MAX_ROLES)?;
        }
        if let Some(team) = self.team.filter(|team| !(1..=request.teams).contains(team)) {
            let cause = format!("is pinned to team {team}, but teams are 1 to {}", request.teams);
            return Err(Fault::new(cause));
        }
        let wanted = if self.role.is_some() { self.role.as_slice() } else { &self.roles };
        let has_seat = wanted.iter().any(|role| request.roles.contains(role));
        match wanted.first() {
            Some(role) if !has_seat && !request.roles.is_empty() => {
                let known = request.distinct_roles().into_iter().map(Name::as_str);
                Err(Fault::new(format!("no team has the role `{role}`")).suggest(role, known))
            }
            _ => Ok(()),
        }
    }
}

impl Round {
    /// A round of these teams, with these players on the bench.
    pub fn new(teams: Vec<Vec<PlayerId>>, bench: Vec<PlayerId>) -> Self {
        Self { teams, bench }
    }

    fn head_count(&self) -> usize {
        self.teams.iter().map(Vec::len).sum::<usize>() + self.bench.len()
    }
}

pub(crate) fn at_most(key: &str, count: usize, most: usize) -> Result<(), Fault> {
    if count > most {
        return Err(Fault::at(key, format!("{count} is over the limit of {most}")));
    }
    Ok(())
}
