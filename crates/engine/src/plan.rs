//! The terms of a match that no matcher forms, and its line-up.

use evenmatch_balance::RoleAssignment;
use evenmatch_matcher::{ByName, Match, Player, Seat, Side, Team, TeamSummary, Value};
use evenmatch_terms::{Fault, Name, START_RATING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rulebook::QueueRules;

/// The terms of a match that players or a backend arrange.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchPlan {
    /// The queue whose teams, roles, ladder and game servers it uses.
    pub queue: Name,
    /// The most games that are played.
    pub best_of: u32,
    /// Whether each game counts on the queue's ladder.
    pub rated: bool,
    /// The map, the mode or anything else that the game is to know.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub attributes: ByName<Value>,
}

/// The side of each team of a full match, in order.
pub(crate) fn team_sides(queue: &QueueRules) -> Vec<Side> {
    let repeat = |side: Side| std::iter::repeat_n(side.clone(), side.teams as usize);
    queue.config().shape().into_iter().flat_map(repeat).collect()
}

/// Seats rated players in these teams, less the empty ones. A team may be short, but not too large.
pub(crate) fn line_up(
    queue: &QueueRules,
    teams: &[Vec<Player>],
    region: Option<Name>,
) -> Result<Match, Fault> {
    let sides = team_sides(queue);
    let mut seated = Vec::new();
    for (players, side) in teams.iter().zip(&sides).filter(|(players, _)| !players.is_empty()) {
        let roles = choose_roles(side, players);
        let seats = players.iter().zip(roles).map(|(player, role)| seat(player, role, &region));
        let mut team = Team::new(seats.collect());
        team.side = (!queue.config().sides.is_empty()).then(|| side.name.clone());
        seated.push(team);
    }
    if seated.len() < sides.len().min(2) {
        return Err(Fault::at("teams", "a match needs players in at least two teams"));
    }
    let mut line_up = Match::new(seated);
    line_up.region = region;
    measure(queue, &mut line_up);
    Ok(line_up)
}

/// As many as can be get a role that they asked for, and then as early a one as can be.
fn choose_roles(side: &Side, players: &[Player]) -> Vec<Option<Name>> {
    let roles: Vec<&Name> = side.roles.keys().collect();
    let unwanted = (players.len() * roles.len()) as f64;
    let choices = |player: usize| {
        let wishes = &players[player].roles;
        let other = if wishes.is_empty() { 0.0 } else { unwanted };
        let cost =
            move |role| wishes.iter().position(|wish| wish == role).map_or(other, |n| n as f64);
        roles.iter().map(move |role| cost(*role)).enumerate()
    };
    let mut assignment = RoleAssignment::new(side.roles.values().map(|seats| *seats as usize));
    (0..players.len()).for_each(|player| _ = assignment.add(player, choices));
    (0..players.len()).map(|player| Some(roles[assignment.role_of(player)?].clone())).collect()
}

fn seat(player: &Player, role: Option<Name>, region: &Option<Name>) -> Seat {
    let in_role = role.as_ref().and_then(|role| player.role_ratings.get(role)).copied();
    let mut seat = Seat::new(player.id.clone(), in_role.or(player.rating).unwrap_or(START_RATING));
    seat.off_role =
        role.as_ref().zip(player.roles.first()).is_some_and(|(role, wish)| role != wish);
    seat.latency = region.as_ref().and_then(|region| player.latency.get(region)).copied();
    (seat.role, seat.deviation) = (role, player.deviation);
    seat.character = player.character.clone();
    (seat.platform, seat.attributes) = (player.platform.clone(), player.attributes.clone());
    seat
}

fn measure(queue: &QueueRules, line_up: &mut Match) {
    let summary = |team: &Team| {
        let variances = team.players.iter().map(|seat| seat.deviation.unwrap_or(0.0).powi(2));
        let size = team.players.len();
        TeamSummary::new(team.rating, variances.sum::<f64>() / size as f64, size)
    };
    let summaries: Vec<TeamSummary> = line_up.teams.iter().map(summary).collect();
    let mut favourite: f64 = 0.5;
    for (place, team) in line_up.teams.iter_mut().enumerate().filter(|_| summaries.len() > 1) {
        let others = summaries.iter().enumerate().filter(|(other, _)| *other != place);
        let chances = others.map(|(_, other)| queue.win_chance.of(summaries[place], *other));
        let total: f64 = chances.inspect(|chance| favourite = favourite.max(*chance)).sum();
        team.win_chance = Some(total / (summaries.len() - 1) as f64);
    }
    line_up.measures.team_gap = width(summaries.iter().map(|team| team.mean));
    line_up.measures.spread = width(line_up.seats().map(|seat| seat.rating));
    line_up.measures.latency = line_up.seats().filter_map(|seat| seat.latency).fold(0.0, f64::max);
    line_up.measures.win_chance = favourite;
    line_up.win_chance = line_up.teams.first().and_then(|team| team.win_chance);
    line_up.quality = (1.0 - line_up.measures.team_gap / queue.config().quality_scale).max(0.0);
    line_up.expected_quality = line_up.quality;
}

fn width(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}
