//! One player of a roster, as typed, and what that means to the balancer.

use std::collections::BTreeMap;

use evenmatch_balance::Player;
use evenmatch_terms::{BadId, MAX_MAGNITUDE, Name, PlayerId, Points, is_sane, say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::Description;
use super::dialect::{Dialect, Level, Wish};
use super::translations::MESSAGES;
use super::words::{Cue, visible};

/// One player, with tiers and roles still in the user's own words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "RosterEntry")]
#[non_exhaustive]
pub struct Entry {
    /// Unique in the roster.
    pub name: String,
    /// Left out, they are unranked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Skill>,
    /// The roles that they accept, first choice first. `mid!` marks a first choice, `top?` a
    /// disliked role, and `-jungle` a refused one. Empty means any.
    pub roles: Vec<String>,
    /// Their skill in particular roles.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub role_ratings: BTreeMap<String, Skill>,
    /// Players with the same label are in one team. A partner's name does the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<Name>,
    /// Players who share a label are in different teams.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub apart: Vec<Name>,
    /// Players who are not to be their teammates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub avoid: Vec<PlayerId>,
    /// The team that they are pinned to, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<usize>,
    /// The role that they are pinned to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// Each team gets the same number of each grade, within one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade: Option<Name>,
    /// They play only if a seat would stay empty.
    pub reserve: bool,
    /// The line that they were read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

/// A player's skill, as given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a tier such as \"Gold 2\"")]
#[schemars(rename = "RosterSkill")]
#[non_exhaustive]
pub enum Skill {
    /// Rating points.
    Number(Points),
    /// A tier such as `골드2` or `Plat IV`, a number as text, or a word for unranked.
    Text(String),
}

/// An entry with its words understood. Ratings that are not known yet are zero in `player`.
pub(super) struct Understood {
    pub(super) player: Player,
    pub(super) level: Level,
    pub(super) role_levels: Vec<(Name, Level)>,
}

impl Skill {
    pub(super) fn level(&self, dialect: &Dialect) -> Result<Level, String> {
        match self {
            Self::Number(rating) if is_sane(*rating) => Ok(Level::Number(*rating)),
            Self::Number(_) => {
                Err(say!(dialect.language, "rating-out-of-range", max_magnitude = MAX_MAGNITUDE))
            }
            Self::Text(text) if text.trim().is_empty() => Ok(Level::Unranked),
            Self::Text(text) => dialect.try_level(text.trim()).unwrap_or_else(|| {
                dialect
                    .level(&Description::of_cell(text, dialect, false)?.skill.unwrap_or_default())
            }),
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn typed(text: &str) -> Self {
        text.replace(',', "")
            .parse()
            .ok()
            .filter(|number| is_sane(*number))
            .map_or_else(|| Self::Text(text.into()), Self::Number)
    }
}

impl Entry {
    /// A player of whom only the name is known.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn described(name: &str, description: &Description, line: u64) -> Self {
        let in_roles = description.role_skills.iter();
        Self {
            rating: description.skill.as_deref().map(Skill::typed),
            roles: description.roles.clone(),
            role_ratings: in_roles
                .map(|(role, skill)| (role.clone(), Skill::typed(skill)))
                .collect(),
            reserve: description.cues.contains(&Cue::Reserve),
            line: Some(line),
            ..Self::named(name)
        }
    }

    pub(super) fn is_rated(&self) -> bool {
        self.rating.is_some() || !self.role_ratings.is_empty()
    }

    /// Whether they say anything about roles.
    pub(super) fn names_roles(&self) -> bool {
        !self.roles.is_empty() || !self.role_ratings.is_empty() || self.role.is_some()
    }

    pub(super) fn understand(&self, dialect: &Dialect) -> Result<Understood, String> {
        let name = visible(&self.name).parse().map_err(|cause| match cause {
            BadId::Empty => say!(dialect.language, "name-missing").to_owned(),
            BadId::ControlCharacter => {
                say!(dialect.language, "name-has-control-character").to_owned()
            }
            _ => say!(dialect.language, "name-too-long").to_owned(),
        })?;
        let mut player = Player::new(name, 0.0);
        (player.team, player.reserve) = (self.team, self.reserve);
        (player.party, player.apart, player.grade) =
            (self.party.clone(), self.apart.clone(), self.grade.clone());
        let level =
            self.rating.as_ref().map_or(Ok(Level::Unranked), |skill| skill.level(dialect))?;

        let are_roles_off = dialect.asked_roles.as_ref().is_some_and(Vec::is_empty);
        let one_role = |text: &str| {
            dialect.wish(text).and_then(|wish| wish.role).ok_or_else(|| dialect.not_a_role(text))
        };
        let mut role_levels = Vec::new();
        for (role, skill) in &self.role_ratings {
            let role = if are_roles_off { Name::literal("any") } else { one_role(role)? };
            role_levels.push((role, skill.level(dialect)?));
        }
        if !are_roles_off {
            player.role = self.role.as_deref().map(one_role).transpose()?;
            take_wishes(&mut player, &wishes(&self.roles, dialect)?, dialect)?;
        }
        Ok(Understood { player, level, role_levels })
    }
}

/// A list of roles may be the pieces of a phrase, such as `미드` and `탑 빼고`.
pub(super) fn wishes(roles: &[String], dialect: &Dialect) -> Result<Vec<Wish>, String> {
    let plain =
        |roles: &[String]| roles.iter().map(|role| dialect.wish(role)).collect::<Option<Vec<_>>>();
    if let Some(wishes) = plain(roles) {
        return Ok(wishes);
    }
    let (refused, wanted): (Vec<_>, Vec<_>) =
        roles.iter().cloned().partition(|role| role.starts_with('-'));
    let mut roles = Description::of_cell(&wanted.join("/"), dialect, true)?.roles;
    roles.extend(refused);
    roles.iter().map(|role| dialect.wish(role).ok_or_else(|| dialect.not_a_role(role))).collect()
}

fn take_wishes(player: &mut Player, wishes: &[Wish], dialect: &Dialect) -> Result<(), String> {
    let roles = |is_meant: &dyn Fn(&Wish) -> bool| -> Vec<Name> {
        let mut roles: Vec<Name> = wishes
            .iter()
            .filter(|wish| is_meant(wish))
            .filter_map(|wish| wish.role.clone())
            .collect();
        roles.sort();
        roles.dedup();
        roles
    };
    player.preferred = roles(&|wish| wish.mark == Some('!'));
    player.disliked = roles(&|wish| wish.mark == Some('?'));
    if player.preferred.is_empty() {
        let first = wishes.iter().find(|wish| wish.mark.is_none());
        player.preferred.extend(first.and_then(|wish| wish.role.clone()));
    }
    // Someone who only says what they dislike takes the other roles too.
    let is_wanted = |wish: &Wish| matches!(wish.mark, None | Some('!'));
    let takes_any = wishes.iter().any(|wish| wish.role.is_none()) || !wishes.iter().any(is_wanted);
    let refused = roles(&|wish| wish.mark == Some('-'));
    if takes_any && refused.is_empty() {
        return Ok(());
    }
    let wanted = roles(&|wish| wish.mark != Some('-'));
    player.roles = if takes_any || wanted.iter().all(|role| refused.contains(role)) {
        dialect.all_roles()
    } else {
        wanted
    };
    player.roles.retain(|role| !refused.contains(role));
    player.preferred.retain(|role| !refused.contains(role));
    if player.roles.is_empty() {
        return Err(say!(dialect.language, "every-role-refused").to_owned());
    }
    Ok(())
}
