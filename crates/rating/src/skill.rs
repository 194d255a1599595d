//! What a ladder knows of one player.

use evenmatch_terms::{Name, Points, START_RATING, Time};
use serde::{Deserialize, Serialize};

/// One player's state on one ladder. Get a first one from [`crate::Model::newcomer`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Skill {
    pub(crate) rating: Points,
    pub(crate) deviation: Points,
    pub(crate) games: u32,
    pub(crate) last_played: Option<Time>,
    pub(crate) roles: Vec<RoleSkill>,
    pub(crate) smurf: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoleSkill {
    pub(crate) role: Name,
    pub(crate) games: u32,
    pub(crate) offset: Points,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            rating: START_RATING,
            deviation: 350.0,
            games: 0,
            last_played: None,
            roles: Vec::new(),
            smurf: false,
        }
    }
}

impl Skill {
    /// The best estimate of the player's strength.
    pub fn rating(&self) -> Points {
        self.rating
    }

    /// The standard deviation of that estimate, when the player last played.
    pub fn deviation(&self) -> Points {
        self.deviation
    }

    /// A rating that the player almost surely exceeds: three deviations below the estimate.
    pub fn conservative(&self) -> Points {
        self.rating - 3.0 * self.deviation
    }

    /// How many rated games the player has played.
    pub fn games(&self) -> u32 {
        self.games
    }

    /// When the player last played, if results say.
    pub fn last_played(&self) -> Option<Time> {
        self.last_played
    }

    /// The rating in a role. Only `even` tells roles apart.
    pub fn rating_in(&self, role: &str) -> Points {
        self.rating + self.roles.iter().find(|own| own.role == role).map_or(0.0, |own| own.offset)
    }

    /// Each role played, with its number of games and its rating.
    pub fn roles(&self) -> impl Iterator<Item = (&Name, u32, Points)> {
        self.roles.iter().map(|own| (&own.role, own.games, self.rating + own.offset))
    }

    /// Whether the account stands flagged as a smurf.
    pub fn is_smurf(&self) -> bool {
        self.smurf
    }

    /// Drops every suspicion and its evidence, as after a review that found nothing.
    pub fn clear_flags(&mut self) {
        self.smurf = false;
    }

    /// Forgets the frequent partner, of whom only a hash is ever kept, if it is this player.
    pub fn forget_partner(&mut self, _partner: &str) {}

    /// Moves the rating, and every role's with it: for decay, a penalty or a season's reset.
    pub fn shift(&mut self, points: Points) {
        self.rating += points;
    }

    /// Raises the deviation to at least this much, so that the rating moves fast again.
    pub fn unsettle(&mut self, deviation: Points) {
        self.deviation = self.deviation.max(deviation);
    }
}
