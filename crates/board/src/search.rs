//! Finding a group to join.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, PlayerId, Points, Time};

use crate::{Context, Group, GroupStatus, Relation};

/// What a player is looking for. Each part that is left out lets every group through.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Search {
    /// The activity.
    pub activity: Option<Name>,
    /// Words that must all be in the title or the activity, in any case.
    pub text: String,
    /// Roles, for one of which the group must have a seat.
    pub roles: Vec<Name>,
    /// Languages, of which the group must accept one.
    pub languages: Vec<Name>,
    /// Stats that must meet the group's conditions on them.
    pub stats: BTreeMap<Name, f64>,
    /// The earliest start. A group with no start time starts now.
    pub starts_after: Option<Time>,
    /// The latest start.
    pub starts_before: Option<Time>,
    /// A player whose rating and tier must meet the conditions, and who was not turned away.
    pub open_to: Option<PlayerId>,
    /// A rating to use for that player in place of the stored one.
    pub rating: Option<Points>,
    /// Whether to find full and queued groups too.
    pub include_full: bool,
}

impl Search {
    /// Whether it finds this group. The context holds the standing of `open_to`.
    pub fn finds(&self, group: &Group, context: &Context) -> bool {
        let is_listed = match group.status {
            GroupStatus::Open => context.now < group.expires_at,
            GroupStatus::Full => self.include_full && context.now < group.expires_at,
            status => self.include_full && status == GroupStatus::Queued,
        };
        let start = group.starts_at.unwrap_or(context.now);
        is_listed
            && self.activity.as_ref().is_none_or(|activity| *activity == group.activity)
            && self.starts_after.is_none_or(|earliest| earliest <= start)
            && self.starts_before.is_none_or(|latest| start <= latest)
            && (self.roles.is_empty() || group.has_seat_for(&self.roles))
            && self.meets_conditions(group, context)
            && self.finds_words(group)
    }

    fn meets_conditions(&self, group: &Group, context: &Context) -> bool {
        let conditions = &group.conditions;
        let is_met = |(name, value): (&Name, &f64)| {
            conditions.stats.get(name).is_none_or(|bounds| bounds.contains(*value))
        };
        let is_eligible = |player| match group.relation(player) {
            Some(relation) => relation != Relation::TurnedAway,
            None => conditions.unmet_on_the_ladder(self.rating, context).is_none(),
        };
        (self.languages.is_empty() || conditions.speaks_any(&self.languages))
            && self.stats.iter().all(is_met)
            && self.open_to.as_ref().is_none_or(is_eligible)
    }

    fn finds_words(&self, group: &Group) -> bool {
        self.text.is_empty() || {
            let written = format!("{} {}", group.title, group.activity).to_lowercase();
            self.text.to_lowercase().split_whitespace().all(|word| written.contains(word))
        }
    }
}
