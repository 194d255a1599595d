//! Recording results, and finding them again.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_engine::{Event, Finished, MatchRecord, MatchStatus, erased_match_id};
use evenmatch_ladder::{Act, Change, Edge, Entry};
use evenmatch_terms::{Fault, MatchId, MatchResult, Name, PlayerId, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::{ApplyMode, Batch};
use super::generation::Generation;
use super::journal::{self, Label};
use super::keys::{self, Keys, alias, key_of};
use super::revisions::{self, Stored};
use super::rows::Rows;
use super::standings;
use crate::sql::{Db, Value, params};
use crate::{Error, Result, Tx, players};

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
    /// What rating it did to the standings that are served. Empty if it is void.
    pub changes: Vec<Change>,
    /// What voiding or correcting it did besides, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub refunds: Vec<Change>,
}

impl ResultRef {
    /// The result with this id, from one of our queues or not.
    pub fn new(id: MatchId, queued: Option<bool>) -> Self {
        Self { id, queued }
    }

    /// Its position in the journal.
    pub(super) fn locate(&self, db: &mut Db, generation: &Generation) -> Result<u64> {
        let mut found = Vec::new();
        for queued in [true, false].into_iter().filter(|queued| self.queued != Some(!queued)) {
            found.extend(position_of(db, generation, (&self.id, queued))?);
        }
        match found[..] {
            [position] => Ok(position),
            [] => {
                Err(Error::NotFound(format!("`{}` has no result `{}`", generation.name, self.id)))
            }
            _ => Err(Error::Conflict(format!(
                "a queue's match and an outside one are both `{}`: set `queued` to true or false",
                self.id
            ))),
        }
    }
}

/// The result of a match that was made elsewhere. With an id, a repeat changes nothing.
#[derive(Clone, Debug)]
pub struct OutsideResult {
    /// The ladder that is to rate it.
    pub ladder: Name,
    /// The match.
    pub id: Option<MatchId>,
    /// How it ended.
    pub result: MatchResult,
    /// When it was played, if not now.
    pub time: Option<Time>,
}

/// A result to be rated.
pub struct Played<'a> {
    /// Its match's id, and whether one of our queues made the match.
    pub label: Label<'a>,
    /// How it ended.
    pub result: &'a MatchResult,
    /// What its match was matched with.
    pub edge: &'a Edge,
    /// When it was played.
    pub at: Time,
}

/// What a match's end asks of its ladder.
pub enum Settlement<'a> {
    Result(Played<'a>),
    Dodge(&'a PlayerId),
}

/// Rates the result of a match that was made elsewhere.
pub fn report(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: Option<&MatchId>,
    result: &MatchResult,
    time: Option<Time>,
) -> Result<Settled> {
    let (ladder, id, result) = (ladder.clone(), id.cloned(), result.clone());
    report_all(tx, &[&OutsideResult { ladder, id, result, time }])?.remove(0)
}

/// Rates outside results together, and gives each one's outcome.
pub(crate) fn report_all(
    tx: &mut Tx<'_>,
    reports: &[&OutsideResult],
) -> Result<Vec<Result<Settled>>> {
    let locked = players::lock(tx, reports.iter().flat_map(|report| keys::people(&report.result)))?;
    let mut keys: Keys = locked.into_iter().map(|(id, (key, _))| (id, key)).collect();
    let mut by_ladder = BTreeMap::<&Name, Vec<usize>>::new();
    for (place, report) in reports.iter().enumerate() {
        by_ladder.entry(&report.ladder).or_default().push(place);
    }
    let mut outcomes = BTreeMap::new();
    for (ladder, places) in by_ladder {
        let own: Vec<&OutsideResult> = places.iter().map(|place| reports[*place]).collect();
        let settled = match Generation::live(tx, ladder) {
            Err(error @ Error::NotFound(_)) => vec![Err(error); own.len()],
            generation => report_to(tx, &generation?, &own, &mut keys)?,
        };
        outcomes.extend(places.into_iter().zip(settled));
    }
    Ok(outcomes.into_values().collect())
}

fn report_to(
    tx: &mut Tx<'_>,
    generation: &Generation,
    reports: &[&OutsideResult],
    keys: &mut Keys,
) -> Result<Vec<Result<Settled>>> {
    let (now, ids) = (tx.now(), ids_of(tx, generation, reports)?);
    let (mut seen, edge) = (taken_ids(tx, generation, &ids)?, Edge::default());
    let checked: Vec<Result<bool>> = (reports.iter().zip(&ids))
        .map(|(report, id)| {
            report.result.check()?;
            if report.time.is_some_and(|time| time > now + CLOCK_SKEW) {
                return Err(Fault::at("time", "a result cannot be from the future").into());
            }
            Ok(seen.insert(id.clone()))
        })
        .collect();
    let new =
        reports.iter().zip(&ids).zip(&checked).filter(|(_, is_new)| matches!(is_new, Ok(true)));
    let played = new.map(|((report, id), _)| {
        let (result, at) = (&report.result, report.time.unwrap_or(now));
        Settlement::Result(Played { label: (id, false), result, edge: &edge, at })
    });
    let mut changes = settle(tx, &generation.name, &played.collect::<Vec<_>>(), keys)?.into_iter();

    let mut outcomes = Vec::with_capacity(reports.len());
    for ((report, id), is_new) in reports.iter().zip(ids).zip(checked) {
        let rated = generation.config().counts(&report.result);
        let outcome = is_new.and_then(|is_new| {
            if !is_new {
                let changes = changes_of_repeat(tx, generation, &id, &report.result, keys)?;
                return Ok(Settled { id, rated, repeated: true, changes });
            }
            let changes = changes.next().unwrap_or_default();
            tx.emit(Event::MatchFinished(Box::new(Finished {
                match_id: id.clone(),
                queue: None,
                ladder: generation.name.clone(),
                unrated: false,
                region: None,
                tickets: Vec::new(),
                result: report.result.clone(),
                changes: changes.clone(),
            })))?;
            Ok(Settled { id, rated, repeated: false, changes })
        });
        match outcome {
            Err(error) if error.is_failure() => return Err(error),
            outcome => outcomes.push(outcome),
        }
    }
    Ok(outcomes)
}

/// Each report's own id, or else one that the ladder does not have.
fn ids_of(
    db: &mut Db,
    generation: &Generation,
    reports: &[&OutsideResult],
) -> Result<Vec<MatchId>> {
    let wanted = reports.iter().filter(|report| report.id.is_none()).count();
    let (mut unused, mut numbers) = (Vec::new(), generation.position..);
    while unused.len() < wanted {
        let more = numbers.by_ref().take(wanted).map(|number| MatchId::numbered("result-", number));
        let mut more: Vec<MatchId> = more.collect();
        let taken = taken_ids(db, generation, &more)?;
        more.retain(|id| {
            !taken.contains(id) && reports.iter().all(|it| it.id.as_ref() != Some(id))
        });
        unused.append(&mut more);
    }
    let mut unused = unused.into_iter();
    Ok(reports.iter().filter_map(|report| report.id.clone().or_else(|| unused.next())).collect())
}

fn taken_ids(db: &mut Db, generation: &Generation, ids: &[MatchId]) -> Result<BTreeSet<MatchId>> {
    let erased: Vec<MatchId> = ids.iter().map(|id| erased_match_id(id)).collect();
    let query = db.ask_keys(
        "SELECT match_id FROM ladder_journal WHERE ladder = $1 AND queued = 0 AND match_id = ANY($2)",
        params![generation.ladder],
        ids.iter().chain(&erased).map(Value::of),
    )?;
    let found: BTreeSet<MatchId> = db.collect(query, |row| row.get(0))?.into_iter().collect();
    let taken = ids
        .iter()
        .zip(&erased)
        .filter(|(id, erased)| found.contains(*id) || found.contains(*erased));
    Ok(taken.map(|(id, _)| id.clone()).collect())
}

fn changes_of_repeat(
    db: &mut Db,
    generation: &Generation,
    id: &MatchId,
    result: &MatchResult,
    keys: &Keys,
) -> Result<Vec<Change>> {
    let position = ResultRef::new(id.clone(), Some(false)).locate(db, generation)?;
    let earlier = journal::get(db, generation.ladder, position)?;
    must_repeat(db, &earlier, id, result, keys)?;
    Ok(stored(db, generation, position)?.changes)
}

/// What the result of one of our own matches did.
pub fn changes_of(db: &mut Db, ladder: &Name, id: &MatchId) -> Result<Vec<Change>> {
    Ok(result(db, ladder, &ResultRef::new(id.clone(), Some(true)))?.changes)
}

/// Shows on one of our own matches that its result has been voided or corrected.
pub fn show_revisions(db: &mut Db, records: &mut [MatchRecord]) -> Result<()> {
    let finished = records.iter().filter(|record| record.status == MatchStatus::Finished);
    let query = db.ask_rows(
        "SELECT j.match_id, j.voided, j.corrected
         FROM ladder_folds f JOIN ladder_journal j ON j.ladder = f.ladder
         WHERE f.name = $1 AND f.stage = 'live' AND j.match_id = $2 AND j.queued = 1
           AND (j.voided IS NOT NULL OR j.corrected IS NOT NULL)",
        finished.map(|record| *params![record.ladder, record.id]),
    )?;
    let revised: Vec<(MatchId, Option<u64>, Option<u64>)> =
        db.collect(query, |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    for (id, voided, corrected) in revised {
        let Some(record) = records.iter_mut().find(|record| record.id == id) else { continue };
        (record.void, record.corrected) = (voided.is_some(), corrected.is_some());
        if record.corrected {
            record.result =
                Some(result(db, &record.ladder, &ResultRef::new(id, Some(true)))?.result);
        }
    }
    Ok(())
}

/// A stored result.
pub fn result(db: &mut Db, ladder: &Name, which: &ResultRef) -> Result<StoredResult> {
    let generation = Generation::live(db, ladder)?;
    let position = which.locate(db, &generation)?;
    stored(db, &generation, position)
}

/// Locks a ladder, applies results and dodges in order, and gives the changes of each result.
/// `keys` must hold those of their players who are stored, and gains the others.
pub fn settle(
    tx: &mut Tx<'_>,
    ladder: &Name,
    settlements: &[Settlement<'_>],
    keys: &mut Keys,
) -> Result<Vec<Vec<Change>>> {
    let mut people: Vec<&PlayerId> = Vec::new();
    for settlement in settlements {
        match settlement {
            Settlement::Result(played) => people.extend(keys::people(played.result)),
            Settlement::Dodge(player) => people.push(player),
        }
    }
    players::add_missing(tx, people.iter().copied(), keys)?;
    let (mut generation, now) = (Generation::live(tx, ladder)?, tx.now());
    let punishes_dodges =
        generation.config().ranked && generation.config().leavers.dodge_penalty > 0;
    let mut batch =
        Batch::open(tx, &mut generation, people.iter().map(|id| keys[*id]), ApplyMode::Live)?;
    let lenders = lenders(tx, &batch)?;
    let mut all_changes = Vec::with_capacity(settlements.len());
    for settlement in settlements {
        all_changes.push(match settlement {
            Settlement::Result(Played { label, result, edge, at }) => {
                let (anonymous, edge) = (keys::anonymous(result, keys), Edge::clone(edge));
                let entry =
                    Entry::new(*at, Act::Result { result: anonymous, edge, undated: false });
                let changes = append(tx, &mut batch, &lenders, &entry, *label)?;
                let games = changes.iter().filter(|change| change.is_game()).cloned();
                let named = |(mut change, id): (Change, &PlayerId)| {
                    change.id = id.clone();
                    change
                };
                games.zip(keys::people(result)).map(named).collect()
            }
            Settlement::Dodge(player) => {
                if punishes_dodges {
                    let act = Act::Dodge { player: alias(keys[*player]) };
                    batch.append(tx, &Entry::new(now, act), None)?;
                }
                Vec::new()
            }
        });
    }
    batch.close_knowing(tx, keys).map(|()| all_changes)
}

/// The standings that a batch's newcomers may borrow their first ratings from.
pub(super) fn lenders(db: &mut Db, batch: &Batch<'_>) -> Result<Rows> {
    if batch.generation.config().borrow_from.is_none() {
        return Ok(Rows::new());
    }
    let new = batch.players.iter().copied().filter(|key| !batch.is_rated(&alias(*key)));
    standings::lenders(db, batch.generation, &new.collect::<Vec<_>>())
}

/// Appends a result, after the first ratings that its newcomers borrow from another ladder.
pub(super) fn append<'b>(
    tx: &mut Tx<'_>,
    batch: &'b mut Batch<'_>,
    lenders: &Rows,
    entry: &Entry,
    label: Label<'_>,
) -> Result<&'b [Change]> {
    if let Act::Result { result, .. } = &entry.act {
        if !batch.generation.config().counts(result) {
            journal::note_unrated(tx, batch.generation.ladder, batch.generation.position, result)?;
        } else if !lenders.is_empty() {
            for id in keys::people(result) {
                let lender = lenders.get(&key_of(id)?).filter(|_| !batch.is_rated(id));
                let Some(row) = lender else { continue };
                let act = Act::Borrow { player: id.clone(), skill: Box::new(row.skill().clone()) };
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

fn position_of(
    db: &mut Db,
    generation: &Generation,
    (id, queued): Label<'_>,
) -> Result<Option<u64>> {
    let sql =
        "SELECT position FROM ladder_journal WHERE ladder = $1 AND match_id = $2 AND queued = $3";
    let mut find =
        |id: &MatchId| db.one(sql, params![generation.ladder, *id, queued], |row| row.get(0));
    match find(id)? {
        None if !queued => find(&erased_match_id(id)),
        found => Ok(found),
    }
}

/// The result at a position, with players' ids in it again.
pub(super) fn stored(db: &mut Db, generation: &Generation, position: u64) -> Result<StoredResult> {
    let Stored { past, is_void: void } = revisions::load(db, generation, &[position])?.remove(0);
    let sql = "SELECT match_id, queued, corrected FROM ladder_journal WHERE ladder = $1 AND position = $2";
    let found = db.one(sql, params![generation.ladder, position], |row| {
        Ok((row.get(0)?, row.get(1)?, row.get::<Option<u64>>(2)?.is_some()))
    })?;
    let missing = || Error::Broken(format!("`{}` has no entry {position}", generation.name));
    let (id, queued, corrected) = found.ok_or_else(missing)?;
    let (players, mut result) = (revisions::people([&past.result])?, past.result);
    let mut refunds = revisions::changes(db, generation, position)?;
    let others = refunds.iter().map(|change| key_of(&change.id));
    let ids = keys::ids(db, &[players, others.collect::<Result<_>>()?].concat())?;
    let mut changes = Vec::new();
    let seats = result.teams.iter_mut().flat_map(|team| &mut team.players);
    for (number, seat) in (1..).zip(seats.filter(|seat| seat.fixed_rating.is_none())) {
        let change = past.changes.iter().find(|change| change.id == seat.id && !void).cloned();
        let erased = || PlayerId::numbered("erased", number);
        seat.id = ids.get(&key_of(&seat.id)?).cloned().unwrap_or_else(erased);
        changes.extend(change.map(|mut change| {
            change.id = seat.id.clone();
            change
        }));
    }
    refunds.retain_mut(|change| {
        let id = key_of(&change.id).ok().and_then(|key| ids.get(&key));
        id.map(|id| change.id = id.clone()).is_some()
    });
    Ok(StoredResult { id, queued, at: past.at, result, corrected, void, changes, refunds })
}
