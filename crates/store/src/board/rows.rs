//! A group's rows: its own, and one for each player whom it names.

use std::collections::BTreeSet;

use evenmatch_board::{Group, GroupEvent, GroupStatus, Relation};
use evenmatch_engine::Event;
use evenmatch_terms::{GroupId, PlayerId};

use crate::sql::{Db, Lock, Row, params};
use crate::text_mentions::{self, POSTS};
use crate::{Error, Result, Tx};

/// The counter of groups that have not ended.
pub(super) const LIVE: &str = "live posts";

type Ties = BTreeSet<(PlayerId, &'static str)>;

/// A group, with what its rows held when it was read.
pub(super) struct Stored {
    pub(super) group: Group,
    number: u64,
    ties: Ties,
    texts: Vec<String>,
    was_live: bool,
}

/// In a write, makes every other write to the board wait for the commit. Its limits span groups.
pub(super) fn lock(db: &mut Db) -> Result<()> {
    if db.is_writing() { db.lock("board", Lock::Exclusive) } else { Ok(()) }
}

impl Stored {
    /// From a row of `number, body`.
    pub(super) fn read(row: Row<'_>) -> Result<Self> {
        let group: Group = row.json(1)?;
        let texts = texts(&group).map(str::to_owned).collect();
        Ok(Self {
            number: row.get(0)?,
            ties: ties(&group),
            texts,
            was_live: group.is_live(),
            group,
        })
    }

    pub(super) fn load(db: &mut Db, id: &GroupId) -> Result<Self> {
        lock(db)?;
        db.one("SELECT number, body FROM posts WHERE id = $1", params![id], Self::read)?
            .ok_or_else(|| Error::NotFound(format!("there is no group `{id}`")))
    }

    pub(super) fn insert(
        tx: &mut Tx<'_>,
        group: Group,
        digest: &[u8],
        posted: GroupEvent,
    ) -> Result<Group> {
        let number = tx.next("posts")?;
        tx.execute(
            "INSERT INTO posts (number, id, digest, activity, body) VALUES ($1, $2, $3, $4, '')",
            params![number, group.id, digest, group.activity],
        )?;
        Self { group, number, ties: Ties::new(), texts: Vec::new(), was_live: false }
            .save(tx, vec![posted])
    }

    /// Writes the changed group, and announces the changes.
    pub(super) fn save(self, tx: &mut Tx<'_>, events: Vec<GroupEvent>) -> Result<Group> {
        let (group, is_live) = (&self.group, self.group.is_live());
        let ticket = group.ticket_id.as_ref().filter(|_| group.status == GroupStatus::Queued);
        let due = (is_live && ticket.is_none()).then_some(group.expires_at);
        let ended_at = (!is_live).then_some(tx.now());
        tx.execute(
            "UPDATE posts SET due = $2, ticket = $3, body = $5,
                 ended_at = CASE WHEN $6 = 1 THEN NULL ELSE COALESCE(ended_at, $4) END
             WHERE number = $1",
            params![self.number, due, ticket, ended_at, serde_json::to_string(group)?, is_live],
        )?;
        self.retie(tx, &ties(group))?;
        if !texts(group).eq(&self.texts) {
            text_mentions::set(tx, POSTS, (0, self.number), texts(group))?;
        }
        tx.add(LIVE, i64::from(is_live) - i64::from(self.was_live))?;
        events.into_iter().try_for_each(|event| tx.emit(Event::Group(event)))?;
        Ok(self.group)
    }

    /// Removes a group that has ended.
    pub(super) fn delete(self, tx: &mut Tx<'_>) -> Result<()> {
        self.retie(tx, &Ties::new())?;
        text_mentions::set(tx, POSTS, (0, self.number), [])?;
        tx.execute("DELETE FROM posts WHERE number = $1", params![self.number])
    }

    fn retie(&self, tx: &mut Tx<'_>, now: &Ties) -> Result<()> {
        for (player, tie) in self.ties.difference(now) {
            let sql = "DELETE FROM post_players WHERE player = $1 AND tie = $2 AND post = $3";
            tx.execute(sql, params![player, tie, self.number])?;
        }
        for (player, tie) in now.difference(&self.ties) {
            let sql = "INSERT INTO post_players (player, tie, post) VALUES ($1, $2, $3)";
            tx.execute(sql, params![player, tie, self.number])?;
        }
        Ok(())
    }
}

/// Whether a tie counts towards a player's limit. Those that others can give a player do not.
pub(super) fn is_commitment(tie: Relation) -> bool {
    matches!(tie, Relation::Leader | Relation::Member | Relation::Applicant)
}

/// Indexes the text of every post, for a store that has no such index yet.
pub(crate) fn index_texts(db: &mut Db) -> Result<()> {
    let mut after = Some(0);
    while after.is_some() {
        let sql = "SELECT number, body FROM posts WHERE number > $1 ORDER BY number LIMIT 1000";
        let page = db.all(sql, params![after], Stored::read)?;
        after = page.last().map(|stored| stored.number);
        for stored in page {
            text_mentions::set(db, POSTS, (0, stored.number), texts(&stored.group))?;
        }
    }
    Ok(())
}

fn texts(group: &Group) -> impl Iterator<Item = &str> {
    let notes = group.members.iter().chain(&group.applicants).map(|one| one.player.note.as_str());
    let all = [group.id.as_str(), group.activity.as_str(), group.title.as_str()].into_iter();
    all.chain(notes).filter(|text| !text.is_empty())
}

fn ties(group: &Group) -> Ties {
    let word = |tie| match tie {
        _ if !group.is_live() => "past",
        Relation::Leader => "leader",
        Relation::Member => "member",
        Relation::Applicant => "applicant",
        Relation::Invited => "invited",
        Relation::TurnedAway => "turned away",
    };
    group.relations().map(|(player, tie)| (player.clone(), word(tie))).collect()
}
