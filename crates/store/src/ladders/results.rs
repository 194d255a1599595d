//! Recording results, and finding them again.

use evenmatch_engine::{Event, Finished};
use evenmatch_ladder::{Act, Change, Edge, Entry};
use evenmatch_terms::{Fault, MatchId, MatchResult, Name, PlayerId, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Voice};
use super::fold::Fold;
use super::journal::{self, Label};
use super::keys::{self, Keys, alias, key_of};
use super::standings;
use crate::sql::{Db, params};
use crate::{Error, Result, Tx};

/// How far ahead of ours a caller's clock may be.
const CLOCK_SKEW: Span = Span::from_hours(1);

/// What a result did.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "SettledResult")]
#[non_exhaustive]
pub struct Settled {
    /// The match.
    pub id: MatchId,
    /// False if the ladder does not count matches of this shape.
    pub rated: bool,
    /// Whether the ladder had this result already, so that nothing changed now.
    pub repeated: bool,
    /// The change of each player who was rated.
    pub changes: Vec<Change>,
}

/// Names a stored result.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResultRef {
    /// The match's id.
    pub id: MatchId,
    /// Needed only if one of our queues and an outside source both used the id: true for ours.
    #[serde(default)]
    pub queued: Option<bool>,
}

/// A result in a ladder's journal.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StoredResult {
    /// The match.
    pub id: MatchId,
    /// Whether one of our queues made it.
    pub queued: bool,
    /// When it was played or reported.
    pub at: Time,
    /// How it ended, after any correction. An erased player shows as `erased` and a number.
    pub result: MatchResult,
    /// Whether it was corrected.
    pub corrected: bool,
    /// Whether it is void.
    pub void: bool,
    /// What it does to the standings that are served.
    pub changes: Vec<Change>,
}

impl ResultRef {
    /// The result with this id, from one of our queues or not.
    pub fn new(id: MatchId, queued: Option<bool>) -> Self {
        Self { id, queued }
    }

    /// Its position in the journal.
    pub(super) fn locate(&self, db: &mut Db, fold: &Fold) -> Result<u64> {
        let mut found = Vec::new();
        for queued in [true, false].into_iter().filter(|queued| self.queued != Some(!queued)) {
            found.extend(position_of(db, fold, (&self.id, queued))?);
        }
        match found[..] {
            [position] => Ok(position),
            [] => Err(Error::NotFound(format!("`{}` has no result `{}`", fold.name, self.id))),
            _ => Err(Error::Conflict(format!(
                "a queue's match and an outside one are both `{}`: set `queued` to true or false",
                self.id
            ))),
        }
    }
}

/// Rates the result of a match that one of our queues made. Each match is recorded once.
pub fn record(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: &MatchId,
    result: &MatchResult,
    edge: &Edge,
) -> Result<Vec<Change>> {
    let (mut fold, now) = (Fold::live(tx, ladder)?, tx.now());
    settle(tx, &mut fold, (id, true), result, edge, now)
}

/// Rates the result of a match that was made elsewhere. With an id, a repeat changes nothing.
pub fn report(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: Option<&MatchId>,
    result: &MatchResult,
    time: Option<Time>,
) -> Result<Settled> {
    let (mut fold, now) = (Fold::live(tx, ladder)?, tx.now());
    result.check()?;
    if time.is_some_and(|time| time > now + CLOCK_SKEW) {
        return Err(Fault::at("time", "a result cannot be from the future").into());
    }
    let rated = fold.config().counts(result);
    let id = match id {
        Some(id) => id.clone(),
        None => unused_id(tx, &fold)?,
    };
    if let Some(position) = position_of(tx, &fold, (&id, false))? {
        let keys = keys::find(tx, keys::people(result))?;
        let earlier = journal::get(tx, fold.ladder, position)?;
        must_repeat(tx, &earlier, &id, result, &keys)?;
        return Ok(Settled {
            id,
            rated,
            repeated: true,
            changes: stored(tx, &fold, position)?.changes,
        });
    }
    let changes =
        settle(tx, &mut fold, (&id, false), result, &Edge::default(), time.unwrap_or(now))?;
    tx.emit(Event::MatchFinished(Box::new(Finished {
        match_id: id.clone(),
        queue: None,
        ladder: ladder.clone(),
        region: None,
        tickets: Vec::new(),
        result: result.clone(),
        changes: changes.clone(),
    })))?;
    Ok(Settled { id, rated, repeated: false, changes })
}

/// What the result of one of our own matches did.
pub fn changes_of(db: &mut Db, ladder: &Name, id: &MatchId) -> Result<Vec<Change>> {
    Ok(result(db, ladder, &ResultRef::new(id.clone(), Some(true)))?.changes)
}

/// A stored result.
pub fn result(db: &mut Db, ladder: &Name, which: &ResultRef) -> Result<StoredResult> {
    let fold = Fold::live(db, ladder)?;
    let position = which.locate(db, &fold)?;
    stored(db, &fold, position)
}

fn settle(
    tx: &mut Tx<'_>,
    fold: &mut Fold,
    label: Label<'_>,
    result: &MatchResult,
    edge: &Edge,
    at: Time,
) -> Result<Vec<Change>> {
    let people: Vec<&PlayerId> = keys::people(result).collect();
    let keys = keys::enrol(tx, &people)?;
    let act =
        Act::Result { result: keys::anonymous(result, &keys), edge: edge.clone(), undated: false };
    let mut batch = Batch::open(tx, fold, keys.values().copied(), Voice::Live)?;
    let changes = append(tx, &mut batch, &Entry::new(at, act), label)?;
    let games = changes.iter().filter(|change| change.is_game()).cloned();
    let named = |(mut change, id): (Change, &PlayerId)| {
        change.id = id.clone();
        change
    };
    let changes = games.zip(people).map(named).collect();
    batch.close_knowing(tx, &keys).map(|()| changes)
}

/// Appends a result, after the first ratings that its newcomers borrow from another ladder.
pub(super) fn append<'b>(
    tx: &mut Tx<'_>,
    batch: &'b mut Batch<'_>,
    entry: &Entry,
    label: Label<'_>,
) -> Result<&'b [Change]> {
    if let Act::Result { result, .. } = &entry.act {
        if !batch.fold.config().counts(result) {
            journal::note_unrated(tx, batch.fold.ladder, batch.fold.position, result)?;
        } else if batch.fold.config().borrow_from.is_some() {
            let is_new =
                |id: &&PlayerId| !batch.ladder.standing(id).is_some_and(|row| row.is_rated());
            let new: Vec<u64> =
                keys::people(result).filter(is_new).map(key_of).collect::<Result<_>>()?;
            for (key, row) in standings::lenders(tx, batch.fold, &new)? {
                let act = Act::Borrow { player: alias(key), skill: Box::new(row.skill().clone()) };
                batch.append(tx, &Entry::new(entry.at, act), None)?;
            }
        }
    }
    batch.append(tx, entry, Some(label))
}

/// Refuses a result that differs from the one that the journal has under its id. A player who has
/// been erased since is no difference, or a history that holds them could never be imported again.
pub(super) fn must_repeat(
    db: &mut Db,
    earlier: &Entry,
    id: &MatchId,
    result: &MatchResult,
    keys: &Keys,
) -> Result<()> {
    let mut given = keys::anonymous(result, keys);
    if let Act::Result { result: earlier, .. } = &earlier.act {
        let seats = given.teams.iter_mut().flat_map(|team| &mut team.players);
        for (seat, before) in
            seats.zip(earlier.players()).filter(|(_, seat)| seat.fixed_rating.is_none())
        {
            if seat.id != before.id && crate::players::id(db, key_of(&before.id)?)?.is_none() {
                seat.id = before.id.clone();
            }
        }
        if given == *earlier {
            return Ok(());
        }
    }
    Err(Error::Conflict(format!("the ladder already has a match `{id}`, with another result")))
}

fn unused_id(db: &mut Db, fold: &Fold) -> Result<MatchId> {
    let mut number = fold.position;
    loop {
        let id = MatchId::numbered("result-", number);
        if position_of(db, fold, (&id, false))?.is_none() {
            return Ok(id);
        }
        number += 1;
    }
}

fn position_of(db: &mut Db, fold: &Fold, (id, queued): Label<'_>) -> Result<Option<u64>> {
    let sql =
        "SELECT position FROM ladder_journal WHERE ladder = $1 AND match_id = $2 AND queued = $3";
    db.one(sql, params![fold.ladder, id, queued], |row| row.get(0))
}

/// The result at a position, with players' ids in it again.
pub(super) fn stored(db: &mut Db, fold: &Fold, position: u64) -> Result<StoredResult> {
    let found = db.one(
        "SELECT match_id, queued, amended, body FROM ladder_journal WHERE ladder = $1 AND position = $2",
        params![fold.ladder, position],
        |row| Ok((row.get(0)?, row.get(1)?, row.get::<Option<&str>>(2)?.is_some(), row.json(2)?, row.json(3)?)),
    )?;
    let Some((id, queued, amended, correction, Entry { at, act: Act::Result { result, .. }, .. })) =
        found
    else {
        return Err(Error::Broken(format!("entry {position} of `{}` is not a result", fold.name)));
    };
    let corrected = Option::is_some(&correction);
    let mut result: MatchResult = correction.unwrap_or(result);
    let players: Vec<u64> = keys::people(&result).map(key_of).collect::<Result<_>>()?;
    let (ids, mut changes) = (keys::ids(db, &players)?, Vec::new());
    let seats = result.teams.iter_mut().flat_map(|team| &mut team.players);
    for (number, (seat, key)) in
        (1..).zip(seats.filter(|seat| seat.fixed_rating.is_none()).zip(players))
    {
        seat.id = ids.get(&key).cloned().unwrap_or_else(|| PlayerId::numbered("erased", number));
        let sql =
            "SELECT body FROM ladder_changes WHERE generation = $1 AND player = $2 AND number = $3";
        let change = db.one(sql, params![fold.generation, key, 2 * position + 1], |row| {
            row.json::<Change>(0)
        })?;
        changes.extend(change.map(|mut change| {
            change.id = seat.id.clone();
            change
        }));
    }
    Ok(StoredResult { id, queued, at, result, corrected, void: amended && !corrected, changes })
}
