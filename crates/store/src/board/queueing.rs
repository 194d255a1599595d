//! A group becomes a ticket, so that the matcher fills its empty seats and finds it opponents.

use evenmatch_board::{Action, Actor, Group, GroupStatus, Member};
use evenmatch_engine::commands::{Sender, Submit};
use evenmatch_engine::{Rulebook, TicketRequest};
use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::{Fault, GroupId, Name, TicketId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::rows::Stored;
use crate::{Result, Tx};

/// Where a group is to wait.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct GroupTicket {
    /// The queue. Left out, the one that the group's activity is named after.
    pub queue: Option<Name>,
    /// Several queues to wait in at once.
    pub queues: Vec<Name>,
    /// Attributes of every member, such as the mode.
    pub attributes: ByName<Value>,
    /// Members as a ticket states them, in place of what their profiles say. For the backend only.
    pub players: Vec<Player>,
}

/// Makes one ticket of a group's members, or changes nothing. A queued group keeps its ticket.
pub fn queue(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    id: &GroupId,
    actor: &Actor,
    wish: &GroupTicket,
) -> Result<Group> {
    let mut stored = Stored::load(tx, id)?;
    let mut events = super::upkeep::catch_up(tx, &mut stored.group)?;
    let group = &mut stored.group;
    let context = super::context::context(tx, book, &group.conditions, None)?;
    // The board has its say first, so that a player who may not queue it learns nothing of its members.
    let trial = group.ticket_id.clone().unwrap_or(TicketId::literal("new"));
    group.clone().act(actor, Action::Queue(trial), &context)?;
    if group.status != GroupStatus::Queued {
        if group.status == GroupStatus::Matched {
            super::limits::check_return(tx, book, group)?;
        }
        let sender = if *actor == Actor::Backend { Sender::Backend } else { Sender::Token };
        let ticket = tx.run(book, Submit::new(request(book, group, wish)?, sender)?)?.ticket;
        events.extend(group.act(actor, Action::Queue(ticket.id), &context)?);
    }
    stored.save(tx, events)
}

fn request(book: &Rulebook, group: &Group, wish: &GroupTicket) -> Result<TicketRequest, Fault> {
    let is_member = |player: &Player| group.members.iter().any(|one| one.player.id == player.id);
    if let Some(stranger) = wish.players.iter().find(|player| !is_member(player)) {
        return Err(Fault::at("players", format!("`{}` is not a member", stranger.id)));
    }
    let queue =
        wish.queue.clone().or_else(|| wish.queues.is_empty().then(|| group.activity.clone()));
    let queues = queue.iter().chain(&wish.queues);
    let roles: Vec<Name> = queues.flat_map(|queue| book.queue_config(queue).role_names()).collect();
    let player = |member: &Member| {
        let stated = wish.players.iter().find(|player| player.id == member.player.id);
        let mut player = stated.cloned().unwrap_or_else(|| from_profile(member));
        if player.roles.is_empty() {
            let offered =
                member.role.as_ref().map_or(&member.player.roles[..], std::slice::from_ref);
            player.roles = offered.iter().filter(|role| roles.contains(role)).cloned().collect();
        }
        player
    };
    Ok(TicketRequest {
        players: group.members.iter().map(player).collect(),
        id: None,
        queue,
        queues: wish.queues.clone(),
        attributes: wish.attributes.clone(),
    })
}

fn from_profile(member: &Member) -> Player {
    let profile = member.player.clone();
    let mut player = Player::new(profile.id);
    (player.rating, player.region) = (profile.rating, profile.region);
    player.latency = profile.latency.into_iter().collect();
    let stats = profile.stats.into_iter();
    player.attributes = stats.map(|(name, value)| (name, Value::Number(value))).collect();
    player
}
