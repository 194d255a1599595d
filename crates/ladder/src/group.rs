//! The ratings of a private group, such as friends who play custom games.
//!
//! A group stores only its records, and its ratings are worked out from them each time. So a record
//! that is taken out leaves nothing behind.

use std::collections::BTreeMap;

use evenmatch_rating::{Learned, Model, ModelKind, Options, RatingConfig, Skill};
use evenmatch_terms::{MatchId, MatchResult, PlayerId, Points, Time};
use serde::{Deserialize, Serialize};

use crate::Imported;

/// One thing that happened in a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupRecord {
    /// Unique in its group.
    pub id: MatchId,
    /// When it was recorded.
    pub at: Time,
    /// What happened.
    pub action: GroupAction,
}

/// What can happen in a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupAction {
    /// A game was played.
    Game(GroupGame),
    /// This player starts again, at the skill that is typed for their next game.
    Reset(PlayerId),
}

/// A game, with all that is needed to rate it if it is a player's first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupGame {
    /// The teams, and how they finished.
    pub result: MatchResult,
    /// The skill that was typed for each player, in rating points.
    pub typed: Vec<Imported>,
    /// If the roster was in marks, what they were out of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_out_of: Option<f64>,
    /// Points that are added to these players after the game. A game that another model rated has
    /// them, so that its players keep the ratings that they had.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub corrections: BTreeMap<PlayerId, Points>,
}

/// What a group knows of a player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupMember {
    /// Their rating and its deviation.
    pub skill: Skill,
    /// Their wins, draws and losses, in that order.
    pub outcomes: [u32; 3],
}

/// A group's ratings after the records that have been applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupRatings {
    /// The model that rates every group.
    pub model: Model,
    /// Everyone who has played since they were last reset.
    pub members: BTreeMap<PlayerId, GroupMember>,
    learned: Learned,
}

impl GroupRatings {
    /// The ratings after these records, oldest first.
    pub fn after(records: &[GroupRecord]) -> Self {
        let model = Model::new(ModelKind::default(), &RatingConfig::default());
        let mut ratings = Self { model, members: BTreeMap::new(), learned: Learned::default() };
        records.iter().for_each(|record| drop(ratings.apply(record)));
        ratings
    }

    /// Applies the next record. For a game, gives each seat's rating before and after it.
    pub fn apply(&mut self, record: &GroupRecord) -> Vec<(Points, Points)> {
        match &record.action {
            GroupAction::Game(game) => self.rate(game, record.at),
            GroupAction::Reset(player) => {
                self.members.remove(player);
                Vec::new()
            }
        }
    }

    fn rate(&mut self, game: &GroupGame, at: Time) -> Vec<(Points, Points)> {
        let Self { model, members, learned } = self;
        let newcomer = |skill| GroupMember { skill, outcomes: [0; 3] };
        for Imported { player, rating, deviation, .. } in &game.typed {
            let typed = || newcomer(model.imported(*rating, *deviation, 0));
            members.entry(player.clone()).or_insert_with(typed);
        }
        let result = &game.result;
        let skill_of = |id| members.get(id).map_or_else(|| model.newcomer(), |it| it.skill.clone());
        let mut skills: Vec<Skill> = result.players().map(|seat| skill_of(&seat.id)).collect();
        let before: Vec<Points> = skills.iter().map(Skill::rating).collect();
        model.update(learned, &mut skills, result, Some(at), &Options::default(), &mut Vec::new());

        let teams = result.teams.iter();
        let seats = teams.flat_map(|team| team.players.iter().map(move |seat| (team, seat)));
        let mut changes = Vec::new();
        for (((team, seat), mut skill), before) in seats.zip(skills).zip(before) {
            game.corrections.get(&seat.id).into_iter().for_each(|points| skill.shift(*points));
            changes.push((before, skill.rating()));
            let member = members.entry(seat.id.clone()).or_insert_with(|| newcomer(skill.clone()));
            member.skill = skill;
            member.outcomes[match result.outcome(team) {
                std::cmp::Ordering::Greater => 0,
                std::cmp::Ordering::Equal => 1,
                std::cmp::Ordering::Less => 2,
            }] += 1;
        }
        changes
    }
}
