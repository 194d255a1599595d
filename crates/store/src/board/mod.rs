//! The looking-for-group board: posting, acting on a group, and finding one.

mod context;
mod limits;
mod listing;
mod queueing;
mod rows;
mod upkeep;

use evenmatch_board::{Action, Actor, Conditions, Group, Post, Refusal};
use evenmatch_engine::Rulebook;
use evenmatch_engine::commands::Cancel;
use evenmatch_terms::{Fault, GroupId, Name};
use sha2::{Digest, Sha256};

use self::context::context;
use self::limits::{check_commitments, check_room};
pub use self::listing::{Page, export, of_player, search};
pub use self::queueing::{GroupTicket, queue};
use self::rows::Stored;
pub use self::upkeep::{due, erase, prune, settle};
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};
pub(crate) use rows::index_texts;
pub(crate) use upkeep::erase_from_texts;

/// A group, and whether this request made it.
pub struct Posted {
    /// The group as it now stands.
    pub group: Group,
    /// False when the same request had been sent before.
    pub is_new: bool,
}

/// Puts a post on the board. The same request again, with an id, changes nothing.
pub fn post(tx: &mut Tx<'_>, book: &Rulebook, post: &Post) -> Result<Posted> {
    rows::lock(tx)?;
    let digest = Sha256::digest(serde_json::to_vec(post)?)[..16].to_vec();
    if let Some(id) = &post.id {
        let sql = "SELECT digest, body FROM posts WHERE id = $1";
        match tx.one(sql, params![id], |row| Ok((row.get::<&[u8]>(0)? == digest, row.json(1)?)))? {
            Some((true, group)) => return Ok(Posted { group, is_new: false }),
            Some(_) => return Err(Error::Conflict(format!("another group has the id `{id}`"))),
            None => {}
        }
    }

    let mut post = post.clone();
    choose_ladder(book, &post.activity, &mut post.conditions)?;
    let context = context(tx, book, &post.conditions, Some(&post.leader.id))?;
    check_room(tx, book, &post.leader.id)?;
    let id = post.id.clone().map_or_else(|| unused_id(tx), Ok)?;
    let (group, event) = Group::open(id, post, &context)?;
    let group = Stored::insert(tx, group, &digest, event)?;
    Ok(Posted { group, is_new: true })
}

/// The group with this id.
pub fn get(db: &mut Db, id: &GroupId) -> Result<Group> {
    Stored::load(db, id).map(|stored| stored.group)
}

/// Carries out an action, and gives the group as it then stands.
///
/// A queued group that loses a member or is closed has its ticket cancelled, unless that is too late.
pub fn act(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    id: &GroupId,
    actor: &Actor,
    mut action: Action,
) -> Result<Group> {
    let mut stored = Stored::load(tx, id)?;
    let mut events = upkeep::catch_up(tx, &mut stored.group)?;
    let group = &mut stored.group;
    let (conditions, newcomer) = match &mut action {
        Action::Apply(player) => (&group.conditions, Some(player.id.clone())),
        Action::Accept { player, .. } | Action::Invite(player) => {
            (&group.conditions, Some(player.clone()))
        }
        Action::Edit(edit) => match &mut edit.conditions {
            Some(conditions) => {
                conditions.ladder = conditions.ladder.take().or(group.conditions.ladder.clone());
                choose_ladder(book, &group.activity, conditions)?;
                (&*conditions, None)
            }
            None => (&group.conditions, None),
        },
        Action::Queue(_) => return Err(Fault::new("a group joins a queue through `queue`").into()),
        _ => (&group.conditions, None),
    };
    let context = context(tx, book, conditions, newcomer.as_ref())?;
    let is_committed =
        |group: &Group, player| group.relation(player).is_some_and(rows::is_commitment);
    let newcomer = newcomer.as_ref().filter(|player| !is_committed(group, player));
    let ticket = group.ticket_id.clone();

    events.extend(group.act(actor, action, &context)?);
    if let Some(player) = newcomer.filter(|player| is_committed(group, player)) {
        check_commitments(tx, player)?;
    }
    if let Some(ticket) = ticket.filter(|_| group.ticket_id.is_none()) {
        tx.run(book, Cancel(ticket))?;
    }
    if events.is_empty() { Ok(stored.group) } else { stored.save(tx, events) }
}

fn unused_id(tx: &mut Tx<'_>) -> Result<GroupId> {
    loop {
        let id = GroupId::numbered("group-", tx.next("group ids")?);
        if tx.one("SELECT number FROM posts WHERE id = $1", params![id], |_| Ok(()))?.is_none() {
            return Ok(id);
        }
    }
}

/// Without a ladder of their own, conditions refer to that of the queue which the activity is named
/// after, or else to the only one.
fn choose_ladder(book: &Rulebook, activity: &Name, conditions: &mut Conditions) -> Result<()> {
    let rated_on = book.queues().map(|queue| &queue.ladder);
    let mut known: Vec<&Name> = book.config().ladders.keys().chain(rated_on).collect();
    known.sort_unstable();
    known.dedup();
    match &conditions.ladder {
        Some(ladder) if !known.contains(&ladder) => {
            let fault = Fault::at("ladder", format!("there is no ladder `{ladder}`"));
            let fault = fault.suggest(ladder, known.into_iter().map(Name::as_str));
            return Err(fault.within("conditions").into());
        }
        Some(_) => {}
        None => {
            let only = known.first().copied().filter(|_| known.len() == 1);
            conditions.ladder =
                book.queue(activity).map(|queue| &queue.ladder).ok().or(only).cloned();
        }
    }
    Ok(())
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(fault) => Self::Invalid(fault),
            Refusal::Forbidden(cause) => Self::Forbidden(cause),
            Refusal::Conflict(cause) => Self::Conflict(cause),
        }
    }
}
