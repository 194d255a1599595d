//! How a match ended: the same shape in a history file and over HTTP.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Fault, MAX_MAGNITUDE, MAX_PLAYERS, MatchId, Name, PlayerId, Time, is_sane};

const MAX_STATS: usize = 64;

/// One match of a history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PlayedMatch {
    /// The match's id in its source.
    pub id: MatchId,
    /// When it was played, if the source says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// How it ended.
    pub result: MatchResult,
}

/// How a match ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchResult {
    /// The teams, in any order.
    pub teams: Vec<TeamResult>,
}

/// One team's part in a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TeamResult {
    /// The team's label in its source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// Its finishing place. Lower is better, and equal ranks are a draw.
    pub rank: u32,
    /// Its goals, rounds or points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Whether it had the home ground, or the favoured side.
    #[serde(default, skip_serializing_if = "is_false")]
    pub home: bool,
    /// Who played in it.
    pub players: Vec<PlayerResult>,
}

/// One player's part in a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PlayerResult {
    /// Who played.
    pub id: PlayerId,
    /// The role that they played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Name>,
    /// The character, hero or deck that they played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<Name>,
    /// Teammates with the same label queued together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<Name>,
    /// The share of the match that they played, from 0 to 1.
    #[serde(default = "whole", skip_serializing_if = "is_whole")]
    #[schemars(range(min = 0, max = 1))]
    pub played: f64,
    /// Whether they walked out.
    #[serde(default, skip_serializing_if = "is_false")]
    pub left: bool,
    /// Whether they took a seat after the match had begun. A loss then costs them no rating.
    #[serde(default, skip_serializing_if = "is_false")]
    pub joined: bool,
    /// Set for a bot or a stored opponent: the seat counts at this rating, and nobody is rated for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_rating: Option<f64>,
    /// Kills, deaths, assists or any other count, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stats: BTreeMap<Name, f64>,
}

impl PlayedMatch {
    /// A match with its result.
    pub fn new(id: MatchId, time: Option<Time>, result: MatchResult) -> Self {
        Self { id, time, result }
    }
}

impl MatchResult {
    /// A result of these teams. [`MatchResult::check`] says whether it is sound.
    pub fn new(teams: Vec<TeamResult>) -> Self {
        Self { teams }
    }

    /// Every player, team by team.
    pub fn players(&self) -> impl Iterator<Item = &PlayerResult> {
        self.teams.iter().flat_map(|team| &team.players)
    }

    /// How one of the teams did: `Greater`, a win, if it finished ahead of more teams than behind.
    pub fn outcome(&self, team: &TeamResult) -> Ordering {
        let lead: i32 = self.teams.iter().map(|other| other.rank.cmp(&team.rank) as i32).sum();
        lead.cmp(&0)
    }

    /// Each team's size, with a leaver and whoever took their seat counted once.
    ///
    /// In a team where nobody is marked as having `joined`, a leaver is taken to have been replaced
    /// if the team lists more players than the smallest does, and than any team ended with.
    pub fn seat_counts(&self) -> impl Iterator<Item = usize> + Clone {
        let listed = self.teams.iter().map(|team| team.players.len() - team.refills());
        let stayed = self.teams.iter().map(|team| team.players.len() - team.leavers());
        let usual = listed.min().max(stayed.max()).unwrap_or_default();
        self.teams.iter().map(move |team| {
            let heads = team.players.len();
            match team.refills() {
                0 => heads.min(usual),
                refills => heads - refills,
            }
        })
    }

    /// Refuses an empty team, a player who is in the match twice, and any number out of range.
    pub fn check(&self) -> Result<(), Fault> {
        if self.teams.is_empty() {
            return Err(Fault::at("teams", "a result needs at least one team"));
        }
        let head_count = self.players().count();
        if head_count > MAX_PLAYERS {
            let cause = format!("{head_count} players, but a match holds at most {MAX_PLAYERS}");
            return Err(Fault::at("teams", cause));
        }
        for (place, team) in self.teams.iter().enumerate() {
            team.check().map_err(|fault| fault.within(place).within("teams"))?;
        }
        let repeated = self
            .players()
            .enumerate()
            .find(|(seat, player)| self.players().take(*seat).any(|other| other.id == player.id));
        match repeated {
            Some((_, player)) => {
                Err(Fault::at("teams", format!("player `{}` is in the match twice", player.id)))
            }
            None => Ok(()),
        }
    }
}

impl TeamResult {
    /// A team of which only the place and the players are known.
    pub fn new(rank: u32, players: Vec<PlayerResult>) -> Self {
        Self { name: None, rank, score: None, home: false, players }
    }

    /// How many of this team queued together with `player`, themselves included.
    pub fn party_size(&self, player: &PlayerResult) -> usize {
        match player.party {
            Some(_) => self.players.iter().filter(|mate| mate.party == player.party).count(),
            None => 1,
        }
    }

    fn leavers(&self) -> usize {
        self.players.iter().filter(|player| player.left).count()
    }

    /// How many leavers' seats are known to have been taken.
    fn refills(&self) -> usize {
        let joiners = self.players.iter().filter(|player| player.joined).count();
        joiners.min(self.leavers()).min(self.players.len().saturating_sub(1))
    }

    fn check(&self) -> Result<(), Fault> {
        if self.players.is_empty() {
            return Err(Fault::at("players", "a team needs at least one player"));
        }
        check_number("score", self.score)?;
        self.players.iter().enumerate().try_for_each(|(seat, player)| {
            player.check().map_err(|fault| fault.within(seat).within("players"))
        })
    }
}

impl PlayerResult {
    /// A player who played the whole match, and of whom nothing more is known.
    pub fn new(id: PlayerId) -> Self {
        Self {
            id,
            role: None,
            character: None,
            party: None,
            played: whole(),
            left: false,
            joined: false,
            fixed_rating: None,
            stats: BTreeMap::new(),
        }
    }

    fn check(&self) -> Result<(), Fault> {
        if !(0.0..=1.0).contains(&self.played) {
            return Err(Fault::at("played", "a share of the match is from 0 to 1"));
        }
        if self.stats.len() > MAX_STATS {
            return Err(Fault::at("stats", format!("a player has at most {MAX_STATS} stats")));
        }
        check_number("fixed_rating", self.fixed_rating)?;
        self.stats.iter().try_for_each(|(stat, value)| {
            check_number(stat, Some(*value)).map_err(|fault| fault.within("stats"))
        })
    }
}

fn check_number(key: &str, number: Option<f64>) -> Result<(), Fault> {
    if number.is_none_or(is_sane) {
        return Ok(());
    }
    Err(Fault::at(key, format!("must be a finite number within ±{MAX_MAGNITUDE}")))
}

fn whole() -> f64 {
    1.0
}

fn is_whole(share: &f64) -> bool {
    *share == 1.0
}

fn is_false(flag: &bool) -> bool {
    !flag
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault_of(json: &str) -> String {
        serde_json::from_str::<MatchResult>(json).unwrap().check().unwrap_err().to_string()
    }

    /// Teams as `..L .J`: a dot stayed, `L` left and `J` joined.
    fn seats_of(teams: &str) -> Vec<usize> {
        let player = |mark| PlayerResult {
            left: mark == 'L',
            joined: mark == 'J',
            ..PlayerResult::new(PlayerId::literal("p"))
        };
        let team = |marks: &str| TeamResult::new(1, marks.chars().map(player).collect());
        MatchResult::new(teams.split(' ').map(team).collect()).seat_counts().collect()
    }

    #[test]
    fn a_refilled_seat_is_one_seat() {
        for refilled in [".L. ..", ".LJ ..", ".LJ .LJ", "LL.. ..", ".L. .L", ".LJ .L.", ".J .."] {
            assert_eq!(seats_of(refilled), [2, 2], "{refilled}");
        }
        assert_eq!(seats_of("..L ..."), [3, 3]);
        assert_eq!(seats_of("... .."), [3, 2]);
        assert_eq!(seats_of("...L .."), [3, 2]);
    }

    #[test]
    fn a_player_on_both_sides_is_named() {
        let json =
            r#"{"teams":[{"rank":1,"players":[{"id":"a"}]},{"rank":2,"players":[{"id":"a"}]}]}"#;
        assert_eq!(fault_of(json), "teams: player `a` is in the match twice");
    }

    #[test]
    fn a_number_out_of_range_is_named_by_its_place() {
        let json = r#"{"teams":[{"rank":1,"players":[{"id":"a","stats":{"kills":1e300}}]}]}"#;
        assert!(fault_of(json).starts_with("teams.0.players.0.stats.kills: must be a finite"));
    }
}
