//! A player's rating with each character or deck, as an offset from their rating overall.
//!
//! The overall rating is that of the characters which the player mostly plays. So the more of a
//! player's games a character has, the less of an offset it has: all of a first character's results
//! go to the overall rating, and most of a rarely played one's stay with it.

use evenmatch_terms::{Name, Points};
use serde::{Deserialize, Serialize};

use super::offsets::Offset;
use crate::defaults::is_default;
use crate::field::Gradient;

/// One more takes the place of the least played.
const MOST_CHARACTERS: usize = 256;
/// The share of its offset that a player's only character hands to the overall rating in a game.
const HANDED_OVER: f64 = 0.05;

/// In order of name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Characters(Vec<Character>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Character {
    name: Name,
    #[serde(default)]
    games: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: Offset,
}

impl Characters {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, u32, Points)> {
        self.0.iter().map(|own| (&own.name, own.games, own.offset.points))
    }

    pub(crate) fn offset(&self, name: &str) -> Points {
        self.find(name).map_or(0.0, |at| self.0[at].offset.points)
    }

    pub(crate) fn count(&mut self, name: &Name) {
        let at = self.enter(name);
        self.0[at].games = self.0[at].games.saturating_add(1);
    }

    /// The variance of a character's offset, for a player with so many games in all.
    pub(crate) fn variance(&self, name: &str, games: u32, spread: Points) -> f64 {
        let offset = self.find(name).map(|at| self.0[at].offset).unwrap_or_default();
        offset.variance(spread) * (1.0 - self.share(name, games)).powi(2)
    }

    /// Takes in a game's gradient. Gives the points that pass from the offset to the overall rating,
    /// which leave every character's own rating as it was.
    pub(super) fn learn(
        &mut self,
        name: &Name,
        games: u32,
        spread: Points,
        gradient: Gradient,
    ) -> Points {
        let (variance, share) = (self.variance(name, games, spread), self.share(name, games));
        let at = self.enter(name);
        self.0[at].offset.learn_from(spread, variance, gradient);
        let handed = HANDED_OVER * share * self.0[at].offset.points;
        self.0.iter_mut().for_each(|own| own.offset.points -= handed);
        handed
    }

    /// The character's share of the player's games, with the next one.
    fn share(&self, name: &str, games: u32) -> f64 {
        let own = self.find(name).map_or(0, |at| self.0[at].games);
        ((f64::from(own) + 1.0) / (f64::from(games) + 1.0)).min(1.0)
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|own| own.name.as_str().cmp(name))
    }

    fn enter(&mut self, name: &Name) -> usize {
        if self.0.len() >= MOST_CHARACTERS && self.find(name).is_err() {
            let rarest = (0..self.0.len()).min_by_key(|at| self.0[*at].games);
            self.0.remove(rarest.unwrap_or_default());
        }
        self.find(name).unwrap_or_else(|at| {
            self.0
                .insert(at, Character { name: name.clone(), games: 0, offset: Offset::default() });
            at
        })
    }
}
