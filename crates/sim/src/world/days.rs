//! Who comes online each day, and when.

use std::f64::consts::TAU;

use evenmatch_terms::{Span, Time};

use super::agenda::Arrival;
use super::people::People;
use crate::population::Habits;
use crate::random::{Purpose, Random};
use crate::scenario::Scenario;

/// The day's arrivals. They depend on the seed alone, never on how matches went.
pub(super) fn plan(scenario: &Scenario, people: &mut People, day: u32) -> Vec<Arrival> {
    let population = &scenario.population;
    let mut arrivals = Vec::new();
    let joined =
        people.friend_groups.iter().enumerate().take_while(|(_, group)| group.first_day <= day);
    for (place, group) in joined {
        let mut random = Random::new(scenario.seed, Purpose::Plans { group: place, day });
        let members = &mut people.all[group.members.clone()];
        members
            .iter_mut()
            .for_each(|person| person.talent += random.normal(population.skill.drift));
        if !random.chance(group.play_chance) {
            continue;
        }
        let utc_offset = population.regions[usize::from(members[0].region)].utc_offset;
        let together = random.chance(population.parties.together) || !scenario.takes_party_of(1);
        let size = if together { members.len() } else { 1 };
        for leader in group.members.clone().step_by(size) {
            let at = scenario.day_starts(day);
            let at = at + until_session(at, utc_offset, &population.habits, &mut random);
            let games =
                random.geometric(population.habits.games_per_day).min(u16::MAX.into()) as u16;
            arrivals.push(Arrival { at, leader: leader as u32, size: size as u16, games });
        }
    }
    arrivals
}

/// A wait of under a day, drawn from a rhythm that is one cosine wave.
fn until_session(from: Time, utc_offset: f64, habits: &Habits, random: &mut Random) -> Span {
    let trough = 1.0 / habits.peak_to_trough;
    loop {
        let hours = 24.0 * random.uniform();
        let from_peak = from.secs_f64() / 3600.0 + hours + utc_offset - habits.peak_hour;
        let wave = 0.5 + 0.5 * libm::cos(TAU * from_peak.rem_euclid(24.0) / 24.0);
        if random.chance(trough + (1.0 - trough) * wave) {
            return Span::from_secs_f64(hours * 3600.0);
        }
    }
}
