//! Plays a history through a model, predicting each match before learning from it.

use evenmatch_terms::{PlayedMatch, PlayerId, TeamResult};
use foldhash::HashMap;

use crate::{Forecast, Learned, Model, Options, Skill};

/// A history whose players are numbered, so that it can be played many times without hashing.
pub(crate) struct NumberedHistory<'a> {
    pub(crate) matches: &'a [PlayedMatch],
    /// The player in each seat of each match.
    pub(crate) seats: Vec<usize>,
    pub(crate) players: usize,
}

/// Where a replay left the ladder.
pub(crate) struct FinalRatings {
    pub(crate) learned: Learned,
    /// By player number.
    pub(crate) skills: Vec<Skill>,
}

impl<'a> NumberedHistory<'a> {
    pub(crate) fn new(matches: &'a [PlayedMatch]) -> Self {
        let mut numbers = HashMap::<&PlayerId, usize>::default();
        let seats = matches.iter().flat_map(|played| played.result.players()).map(|player| {
            let next = numbers.len();
            *numbers.entry(&player.id).or_insert(next)
        });
        Self { matches, seats: seats.collect(), players: numbers.len() }
    }

    /// Shows `see` each match's place in the history, its teams and its forecast.
    pub(crate) fn run(
        &self,
        model: &Model,
        mut see: impl FnMut(usize, &[TeamResult], &Forecast),
    ) -> FinalRatings {
        let mut everyone = vec![model.newcomer(); self.players];
        let (mut learned, options) = (Learned::default(), Options::default());
        let (mut skills, mut changes) = (Vec::new(), Vec::new());
        let mut rest = &self.seats[..];
        for (index, PlayedMatch { result, time, .. }) in self.matches.iter().enumerate() {
            let seats;
            (seats, rest) = rest.split_at(result.teams.iter().map(|team| team.players.len()).sum());
            if skills.len() < seats.len() {
                skills.resize_with(seats.len(), Skill::default);
            }
            let skills = &mut skills[..seats.len()];
            swap(seats, skills, &mut everyone);
            see(index, &result.teams, &model.predict(&learned, skills, result, *time, &options));
            model.update(&mut learned, skills, result, *time, &options, &mut changes);
            swap(seats, skills, &mut everyone);
        }
        FinalRatings { learned, skills: everyone }
    }
}

fn swap(seats: &[usize], skills: &mut [Skill], everyone: &mut [Skill]) {
    for (player, skill) in seats.iter().zip(skills) {
        std::mem::swap(skill, &mut everyone[*player]);
    }
}

/// Each pair of teams that did not tie, with the one that finished ahead first.
pub(crate) fn decided_pairs(teams: &[TeamResult]) -> impl Iterator<Item = (usize, usize)> {
    let decided =
        crate::field::pairs(teams.len()).filter(|(a, b)| teams[*a].rank != teams[*b].rank);
    decided.map(|(a, b)| if teams[a].rank < teams[b].rank { (a, b) } else { (b, a) })
}
