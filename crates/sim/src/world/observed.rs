//! Players and arrivals that are drawn from what an export showed.

use std::collections::VecDeque;

use evenmatch_terms::{Points, START_RATING, Span, Time};

use super::agenda::{Agenda, Arrival};
use super::people::{Circle, People, Person};
use crate::dice::{Dice, Purpose};
use crate::population::{Observed, ObservedRegion, Population};
use crate::scenario::Scenario;

/// A drawn rating is moved by this share of `skill.spread`, so that no two copies of one recorded
/// ticket make a perfect match. It widens the ratings by half a percent.
const JITTER: f64 = 0.1;

/// Invents the players, and plans every ticket. Both depend on the seed alone.
pub(super) fn plan(scenario: &Scenario, observed: &Observed, agenda: &mut Agenda) -> People {
    let (mut people, mut arrivals) = (People::default(), Vec::new());
    let scale = f64::from(scenario.players()) / f64::from(observed.players);
    for (place, region) in observed.regions.iter().enumerate() {
        let mut dice = Dice::new(scenario.seed, Purpose::Plans { circle: place, day: 0 });
        // Circles that may still be in their last match, oldest first, and those that are free.
        let (mut playing, mut free) = (VecDeque::<(Time, usize)>::new(), Vec::new());
        let mut drawn = (dice.uniform() * region.tickets.len() as f64) as usize;
        for at in times(scenario, observed, region, scale, &mut dice) {
            while let Some((_, circle)) =
                playing.pop_front_if(|(since, _)| *since + observed.again_after <= at)
            {
                free.push(circle);
            }
            let roll = dice.uniform();
            let known = if roll < observed.again {
                free.pop()
            } else if roll < observed.again + observed.returning && !free.is_empty() {
                Some(free.swap_remove((dice.uniform() * free.len() as f64) as usize))
            } else {
                None
            };
            let circle = known.unwrap_or_else(|| {
                drawn = (drawn + 1) % region.tickets.len();
                add_circle(&mut people, &scenario.population, (place, region), drawn, &mut dice)
            });
            playing.push_back((at, circle));
            let members = &people.circles[circle].members;
            arrivals.push(Arrival {
                at,
                leader: members.start as u32,
                size: members.len() as u16,
                games: 1,
            });
        }
    }
    agenda.plan(arrivals);
    people
}

/// Random arrivals, at the rate of each part of the cycle in turn.
fn times(
    scenario: &Scenario,
    observed: &Observed,
    region: &ObservedRegion,
    scale: f64,
    dice: &mut Dice,
) -> Vec<Time> {
    let (start, rates) = (scenario.day_starts(0), &region.tickets_per_hour);
    let (length, part) =
        ((scenario.end() - start).secs_f64(), observed.cycle.secs_f64() / rates.len() as f64);
    let mut times = Vec::new();
    for (number, per_hour) in rates.iter().cycle().enumerate().take((length / part).ceil() as usize)
    {
        let mut secs = number as f64 * part;
        let end = length.min(secs + part);
        loop {
            secs -= libm::log(dice.uniform()) * 3600.0 / (per_hour * scale);
            if secs >= end {
                break;
            }
            times.push(start + Span::from_secs_f64(secs));
        }
    }
    times
}

fn add_circle(
    people: &mut People,
    population: &Population,
    (place, region): (usize, &ObservedRegion),
    ticket: usize,
    dice: &mut Dice,
) -> usize {
    let (first, shift) = (people.all.len(), dice.normal(JITTER * population.skill.spread));
    for (member, player) in region.tickets[ticket].iter().enumerate() {
        // Newcomers all start at one rating, and their skill is anybody's.
        let is_new = player.games == Some(0);
        let rating: Points =
            player.rating.unwrap_or(START_RATING) + if is_new { 0.0 } else { shift };
        let error = player.deviation.unwrap_or(population.skill.rating_error);
        people.all.push(Person {
            talent: rating + dice.normal(error),
            first_rating: (!is_new).then_some(rating as f32),
            region: place as u8,
            recorded: Some((ticket as u16, member as u8)),
            ..Person::default()
        });
    }
    people.circles.push(Circle { members: first..people.all.len(), first_day: 0, keenness: 0.0 });
    people.circles.len() - 1
}
