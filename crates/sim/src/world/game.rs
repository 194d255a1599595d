//! Decides a match by the players' true skill, which the matcher never sees.

use std::f64::consts::LN_10;

use evenmatch_matcher::{Match, Seat, StandIn, Team};
use evenmatch_terms::Points;

use super::cast::{Cast, place_of};
use super::dice::Dice;
use crate::Population;

pub(super) struct Outcome {
    /// Each team's place, from 1.
    pub(super) ranks: Vec<u32>,
    /// The true chance that the strongest team beats the weakest.
    pub(super) favourite: f64,
    /// The true gap between those two.
    pub(super) gap: Points,
}

pub(super) fn play(game: &Match, cast: &Cast, population: &Population, dice: &mut Dice) -> Outcome {
    let scale = population.skill.luck / LN_10;
    let (mut weakest, mut strongest) = (f64::INFINITY, f64::NEG_INFINITY);
    let mut perform = |team: &Team| {
        let total: Points = team.players.iter().map(|seat| skill_in(seat, cast, population)).sum();
        let strength = total / team.players.len().max(1) as f64;
        (weakest, strongest) = (weakest.min(strength), strongest.max(strength));
        strength + scale * dice.gumbel()
    };
    let performances: Vec<f64> = game.teams.iter().map(&mut perform).collect();
    let rank = |own: &f64| 1 + performances.iter().filter(|other| *other > own).count() as u32;
    let gap = strongest - weakest;
    let favourite = 1.0 / (1.0 + libm::exp(-gap / scale));
    Outcome { ranks: performances.iter().map(rank).collect(), favourite, gap }
}

fn skill_in(seat: &Seat, cast: &Cast, population: &Population) -> Points {
    let place = place_of(&seat.id).filter(|_| seat.stand_in != Some(StandIn::Bot));
    let Some(person) = place.and_then(|place| cast.people.get(place)) else { return seat.rating };
    let advantages = population.parties.advantage.iter();
    let advantage = advantages.take(seat.party_size as usize).next_back().unwrap_or(&0.0);
    let penalty = if seat.off_role { population.roles.off_role_penalty } else { 0.0 };
    person.skill() + advantage - penalty
}
