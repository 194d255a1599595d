//! One player of a roster, as typed, and what that means to the balancer.

use std::collections::BTreeMap;

use evenmatch_balance::Player;
use evenmatch_terms::{BadId, MAX_MAGNITUDE, Name, PlayerId, is_sane, say};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::Description;
use super::skill::Skill;
use super::translations::MESSAGES;
use super::vocabulary::{Level, RoleChoice, Vocabulary};
use super::words::{Keyword, visible};

/// One player, with tiers and roles still in the user's own words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "RosterEntry")]
#[non_exhaustive]
pub struct RosterEntry {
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

/// An entry with its words understood. Ratings that are not known yet are zero in `player`.
pub(super) struct ResolvedEntry {
    pub(super) player: Player,
    pub(super) level: Level,
    pub(super) role_levels: Vec<(Name, Level)>,
}

impl Skill {
    pub(super) fn level(&self, vocabulary: &Vocabulary) -> Result<Level, String> {
        match self {
            Self::Number(rating) if is_sane(*rating) => Ok(Level::Number(*rating)),
            Self::Number(_) => {
                Err(say!(vocabulary.language, "rating-out-of-range", max_magnitude = MAX_MAGNITUDE))
            }
            Self::Text(text) if text.trim().is_empty() => Ok(Level::Unranked),
            Self::Text(text) => vocabulary.try_level(text.trim()).unwrap_or_else(|| {
                vocabulary.level(
                    &Description::of_cell(text, vocabulary, false)?.skill.unwrap_or_default(),
                )
            }),
        }
    }
}

impl RosterEntry {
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
            reserve: description.keywords.contains(&Keyword::Reserve),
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

    pub(super) fn resolve(&self, vocabulary: &Vocabulary) -> Result<ResolvedEntry, String> {
        let name = visible(&self.name).parse().map_err(|cause| match cause {
            BadId::Empty => say!(vocabulary.language, "name-missing").to_owned(),
            BadId::ControlCharacter => {
                say!(vocabulary.language, "name-has-control-character").to_owned()
            }
            _ => say!(vocabulary.language, "name-too-long").to_owned(),
        })?;
        let mut player = Player::new(name, 0.0);
        (player.team, player.reserve) = (self.team, self.reserve);
        (player.party, player.apart, player.grade) =
            (self.party.clone(), self.apart.clone(), self.grade.clone());
        let level =
            self.rating.as_ref().map_or(Ok(Level::Unranked), |skill| skill.level(vocabulary))?;

        let are_roles_off = vocabulary.asked_roles.as_ref().is_some_and(Vec::is_empty);
        let one_role = |text: &str| {
            vocabulary
                .role_choice(text)
                .and_then(|role_choice| role_choice.role)
                .ok_or_else(|| vocabulary.not_a_role(text))
        };
        let mut role_levels = Vec::new();
        for (role, skill) in &self.role_ratings {
            let role = if are_roles_off { Name::literal("any") } else { one_role(role)? };
            role_levels.push((role, skill.level(vocabulary)?));
        }
        if !are_roles_off {
            player.role = self.role.as_deref().map(one_role).transpose()?;
            take_role_choices(&mut player, &role_choices(&self.roles, vocabulary)?, vocabulary)?;
        }
        Ok(ResolvedEntry { player, level, role_levels })
    }
}

/// A list of roles may be the pieces of a phrase, such as `미드` and `탑 빼고`.
pub(super) fn role_choices(
    roles: &[String],
    vocabulary: &Vocabulary,
) -> Result<Vec<RoleChoice>, String> {
    let plain = |roles: &[String]| {
        roles.iter().map(|role| vocabulary.role_choice(role)).collect::<Option<Vec<_>>>()
    };
    if let Some(role_choices) = plain(roles) {
        return Ok(role_choices);
    }
    let (refused, wanted): (Vec<_>, Vec<_>) =
        roles.iter().cloned().partition(|role| role.starts_with('-'));
    let mut roles = Description::of_cell(&wanted.join("/"), vocabulary, true)?.roles;
    roles.extend(refused);
    roles
        .iter()
        .map(|role| vocabulary.role_choice(role).ok_or_else(|| vocabulary.not_a_role(role)))
        .collect()
}

fn take_role_choices(
    player: &mut Player,
    role_choices: &[RoleChoice],
    vocabulary: &Vocabulary,
) -> Result<(), String> {
    let roles = |is_meant: &dyn Fn(&RoleChoice) -> bool| -> Vec<Name> {
        let mut roles: Vec<Name> = role_choices
            .iter()
            .filter(|role_choice| is_meant(role_choice))
            .filter_map(|role_choice| role_choice.role.clone())
            .collect();
        roles.sort();
        roles.dedup();
        roles
    };
    player.preferred = roles(&|role_choice| role_choice.mark == Some('!'));
    player.disliked = roles(&|role_choice| role_choice.mark == Some('?'));
    if player.preferred.is_empty() {
        let first = role_choices.iter().find(|role_choice| role_choice.mark.is_none());
        player.preferred.extend(first.and_then(|role_choice| role_choice.role.clone()));
    }
    // Someone who only says what they dislike takes the other roles too.
    let is_wanted = |role_choice: &RoleChoice| matches!(role_choice.mark, None | Some('!'));
    let takes_any = role_choices.iter().any(|role_choice| role_choice.role.is_none())
        || !role_choices.iter().any(is_wanted);
    let refused = roles(&|role_choice| role_choice.mark == Some('-'));
    if takes_any && refused.is_empty() {
        return Ok(());
    }
    let wanted = roles(&|role_choice| role_choice.mark != Some('-'));
    player.roles = if takes_any || wanted.iter().all(|role| refused.contains(role)) {
        vocabulary.all_roles()
    } else {
        wanted
    };
    player.roles.retain(|role| !refused.contains(role));
    player.preferred.retain(|role| !refused.contains(role));
    if player.roles.is_empty() {
        return Err(say!(vocabulary.language, "every-role-refused").to_owned());
    }
    Ok(())
}
