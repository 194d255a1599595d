//! What a ladder knows of one player.

use evenmatch_terms::{MAX_MAGNITUDE, Name, Points, START_RATING, Time};
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::even::{
    Characters, Offset, Padding, RecentForm, Sensitivity, SmurfHypothesis, StatBias,
};
use crate::flags::Evidence;
use crate::glicko2_period::OpenPeriod;
use crate::throwaways::EasyWins;

/// A player's further roles are rated as the player overall.
pub(crate) const MOST_ROLES: usize = 32;
const LEAST_DEVIATION: Points = 0.001;
const MOST_DEVIATION: Points = 100_000.0;

/// One player's state on one ladder. Get a first one from [`crate::Model::newcomer`].
///
/// Store it in a format that names its fields, such as JSON: those at their defaults are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Skill {
    pub(crate) rating: Points,
    pub(crate) deviation: Points,
    pub(crate) games: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) last_played: Option<Time>,
    /// What the rating has yet to show, because a win may not lower it or a loss raise it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) carried: Points,
    /// In order of name.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) roles: Vec<RoleSkill>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) characters: Characters,
    #[serde(rename = "recent", skip_serializing_if = "is_default")]
    pub(crate) form: RecentForm,
    /// For a player who began here: the growth that the ladder had learned by then. They started
    /// that much lower and gain just that, so learned growth adds no points to the pool.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) growth: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) sensitivity: Sensitivity,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) prospect: SmurfHypothesis,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) at_home: Offset,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) style: StatBias,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) padding: Padding,
    /// Glicko-2's. Zero stands for a newcomer's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) volatility: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) period: Option<Box<OpenPeriod>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) watch: Evidence,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) easy_wins: EasyWins,
}

/// How a player in one role differs from the same player overall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoleSkill {
    pub(crate) role: Name,
    #[serde(default)]
    pub(crate) games: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) offset: Offset,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            rating: START_RATING,
            deviation: 350.0,
            games: 0,
            last_played: None,
            carried: 0.0,
            roles: Vec::new(),
            characters: Characters::default(),
            form: RecentForm::default(),
            growth: None,
            sensitivity: Sensitivity::default(),
            prospect: SmurfHypothesis::default(),
            at_home: Offset::default(),
            style: StatBias::default(),
            padding: Padding::default(),
            volatility: 0.0,
            period: None,
            watch: Evidence::default(),
            easy_wins: EasyWins::default(),
        }
    }
}

impl Skill {
    /// The player's strength.
    pub fn rating(&self) -> Points {
        self.rating
    }

    /// The standard deviation of the rating, when the player last played.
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
        self.rating + self.role(role).map_or(0.0, |own| own.offset.points)
    }

    /// Each role played, in order of name, with its number of games and its rating.
    pub fn roles(&self) -> impl Iterator<Item = (&Name, u32, Points)> {
        self.roles.iter().map(|own| (&own.role, own.games, self.rating + own.offset.points))
    }

    /// The rating with a character or deck. Only `even` tells them apart.
    pub fn rating_as(&self, character: &str) -> Points {
        self.rating + self.characters.offset(character)
    }

    /// Each character played, in order of name, with its number of games and its rating.
    pub fn characters(&self) -> impl Iterator<Item = (&Name, u32, Points)> {
        self.characters.iter().map(|(name, games, offset)| (name, games, self.rating + offset))
    }

    /// Whether the account stands flagged as a smurf. That lapses once it is no longer new.
    pub fn is_smurf(&self) -> bool {
        self.watch.is_smurf()
    }

    /// Drops every suspicion and its evidence, as after a review that found nothing.
    pub fn clear_flags(&mut self) {
        self.watch.clear();
        self.easy_wins = EasyWins::default();
    }

    /// Forgets the frequent partner if it is this player. Only a 16-bit hash of them is ever kept.
    pub fn forget_partner(&mut self, partner: &str) {
        self.watch.forget_partner(partner);
    }

    /// Moves the rating, and every role's with it: for decay, a penalty or a season's reset.
    pub fn shift(&mut self, points: Points) {
        self.set_rating(self.rating + points);
        // Winning back what was taken away is no evidence of anything.
        self.watch.shift(points);
    }

    /// Raises the deviation to at least this much, so that the rating moves fast again.
    pub fn unsettle(&mut self, deviation: Points) {
        if deviation > self.deviation {
            self.set_deviation(deviation);
            self.period = None;
        }
    }

    /// The model's own best guess, which the rating follows.
    pub(crate) fn estimate(&self) -> Points {
        self.rating + self.carried
    }

    pub(crate) fn variance(&self) -> f64 {
        self.deviation * self.deviation
    }

    pub(crate) fn set_rating(&mut self, rating: Points) {
        if !rating.is_nan() {
            self.rating = rating.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
        }
    }

    pub(crate) fn set_deviation(&mut self, deviation: Points) {
        if !deviation.is_nan() {
            self.deviation = deviation.clamp(LEAST_DEVIATION, MOST_DEVIATION);
        }
    }

    /// Days since the last game, when both times are known.
    pub(crate) fn days_away(&self, now: Option<Time>) -> Option<f64> {
        Some((now? - self.last_played?).days_f64().max(0.0))
    }

    pub(crate) fn role(&self, role: &str) -> Option<&RoleSkill> {
        self.roles.iter().find(|own| own.role == role)
    }

    /// The player's record in a role, begun now if there is room for it.
    pub(crate) fn role_mut(&mut self, role: &Name) -> Option<&mut RoleSkill> {
        let mut place = self.roles.iter().position(|own| own.role == *role);
        if place.is_none() && self.roles.len() < MOST_ROLES {
            let at = self.roles.partition_point(|own| own.role < *role);
            self.roles.reserve_exact(1);
            self.roles
                .insert(at, RoleSkill { role: role.clone(), games: 0, offset: Offset::default() });
            place = Some(at);
        }
        self.roles.get_mut(place?)
    }
}
