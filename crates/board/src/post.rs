//! What a leader writes on the board.

use std::collections::BTreeMap;

use evenmatch_terms::{GroupId, Name, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Conditions, Profile, limits};

/// A request to open a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "GroupPost")]
#[non_exhaustive]
pub struct Post {
    /// An id of the caller's choice, which makes it safe to send the request again.
    pub id: Option<GroupId>,
    /// The first member, who leads.
    pub leader: Profile,
    /// What the group is for, such as a dungeon or a mode.
    pub activity: Name,
    /// A line for those who search.
    #[serde(default)]
    #[schemars(length(max = limits::TEXT))]
    pub title: String,
    /// All seats, with the leader's. Left out, the sum of `roles`.
    #[schemars(range(min = 2, max = limits::SEATS))]
    pub size: Option<u32>,
    /// Seats that are kept for a role, the leader's among them. Any role may take the others.
    #[serde(default)]
    pub roles: BTreeMap<Name, u32>,
    /// What an applicant must meet.
    #[serde(default)]
    pub conditions: Conditions,
    /// Whether an applicant who meets the conditions joins without the leader's approval.
    #[serde(default)]
    pub auto_accept: bool,
    /// When play is to start. Left out, as soon as the group is ready.
    pub starts_at: Option<Time>,
    /// How long the post stays. Left out, until an hour after the start.
    pub expires_in: Option<Span>,
}

/// Changes to a post. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "GroupEdit")]
#[non_exhaustive]
pub struct Edit {
    /// A line for those who search.
    #[schemars(length(max = limits::TEXT))]
    pub title: Option<String>,
    /// All seats. The present members must still fit.
    #[schemars(range(min = 2, max = limits::SEATS))]
    pub size: Option<u32>,
    /// Seats that are kept for a role. The present members must still fit.
    pub roles: Option<BTreeMap<Name, u32>>,
    /// All the conditions. They bind later applicants only.
    pub conditions: Option<Conditions>,
    /// Whether a later applicant who meets the conditions joins without the leader's approval.
    pub auto_accept: Option<bool>,
    /// When play is to start. A later start keeps the post until an hour after it.
    pub starts_at: Option<Time>,
    /// How much longer the post stays.
    pub expires_in: Option<Span>,
    /// Whether the condition on rating outlasts new conditions, as when the editor cannot see it.
    #[serde(skip)]
    pub keeps_rating: bool,
}

impl Post {
    /// A post for so many players of any kind.
    pub fn new(leader: Profile, activity: Name, size: u32) -> Self {
        Self {
            id: None,
            leader,
            activity,
            title: String::new(),
            size: Some(size),
            roles: BTreeMap::new(),
            conditions: Conditions::default(),
            auto_accept: false,
            starts_at: None,
            expires_in: None,
        }
    }
}
