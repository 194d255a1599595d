//! Recording results.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_engine::{Event, Finished, erased_match_id};
use evenmatch_ladder::{Act, Change, JournalEntry, QueueBonuses};
use evenmatch_terms::{Fault, MatchId, MatchResult, Name, PlayerId, Span, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::{ApplyMode, LadderBatch};
use super::generation::Generation;
use super::journal::{self, Label};
use super::keys::{self, Keys, alias, key_of};
use super::rows::Standings;
use super::{ResultRef, standings, stored_results};
use crate::sql::{Db, Value, params};
use crate::{Error, Result, Tx, players};

/// How far ahead of ours a caller's clock may be.
const CLOCK_SKEW: Span = Span::from_hours(1);

/// What a result did.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SettledResult {
    /// The match.
    pub id: MatchId,
    /// False if the ladder does not count matches of this shape.
    pub rated: bool,
    /// Whether the ladder had this result already, so that nothing changed now.
    pub repeated: bool,
    /// The change of each player who was rated.
    pub changes: Vec<Change>,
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
pub struct ResultToRate<'a> {
    /// Its match's id, and whether one of our queues made the match.
    pub label: Label<'a>,
    /// How it ended.
    pub result: &'a MatchResult,
    /// The party bonus and role weights that its queue matched with.
    pub bonuses: &'a QueueBonuses,
    /// When it was played.
    pub at: Time,
}

/// What a match's end asks of its ladder.
pub enum Settlement<'a> {
    Result(ResultToRate<'a>),
    Dodge(&'a PlayerId),
}

/// Rates the result of a match that was made elsewhere.
pub fn report(
    tx: &mut Tx<'_>,
    ladder: &Name,
    id: Option<&MatchId>,
    result: &MatchResult,
    time: Option<Time>,
) -> Result<SettledResult> {
    let (ladder, id, result) = (ladder.clone(), id.cloned(), result.clone());
    report_all(tx, &[&OutsideResult { ladder, id, result, time }])?.remove(0)
}

/// Rates outside results together, and gives each one's outcome.
pub(crate) fn report_all(
    tx: &mut Tx<'_>,
    reports: &[&OutsideResult],
) -> Result<Vec<Result<SettledResult>>> {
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
) -> Result<Vec<Result<SettledResult>>> {
    let (now, ids) = (tx.now(), ids_of(tx, generation, reports)?);
    let (mut seen, bonuses) = (taken_ids(tx, generation, &ids)?, QueueBonuses::default());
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
        Settlement::Result(ResultToRate { label: (id, false), result, bonuses: &bonuses, at })
    });
    let mut changes = settle(tx, &generation.name, &played.collect::<Vec<_>>(), keys)?.into_iter();

    let mut outcomes = Vec::with_capacity(reports.len());
    for ((report, id), is_new) in reports.iter().zip(ids).zip(checked) {
        let rated = generation.config().counts(&report.result);
        let outcome = is_new.and_then(|is_new| {
            if !is_new {
                let changes = changes_of_repeat(tx, generation, &id, &report.result, keys)?;
                return Ok(SettledResult { id, rated, repeated: true, changes });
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
            Ok(SettledResult { id, rated, repeated: false, changes })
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
    Ok(stored_results::stored(db, generation, position)?.changes)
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
        LadderBatch::open(tx, &mut generation, people.iter().map(|id| keys[*id]), ApplyMode::Live)?;
    let lenders = lenders(tx, &batch)?;
    let mut all_changes = Vec::with_capacity(settlements.len());
    for settlement in settlements {
        all_changes.push(match settlement {
            Settlement::Result(ResultToRate { label, result, bonuses, at }) => {
                let (anonymous, bonuses) =
                    (keys::anonymous(result, keys), QueueBonuses::clone(bonuses));
                let entry = JournalEntry::new(
                    *at,
                    Act::Result { result: anonymous, bonuses, undated: false },
                );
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
                    batch.append(tx, &JournalEntry::new(now, act), None)?;
                }
                Vec::new()
            }
        });
    }
    batch.close_knowing(tx, keys).map(|()| all_changes)
}

/// The standings that a batch's newcomers may borrow their first ratings from.
pub(super) fn lenders(db: &mut Db, batch: &LadderBatch<'_>) -> Result<Standings> {
    if batch.generation.config().borrow_from.is_none() {
        return Ok(Standings::new());
    }
    let new = batch.players.iter().copied().filter(|key| !batch.is_rated(&alias(*key)));
    standings::lenders(db, batch.generation, &new.collect::<Vec<_>>())
}

/// Appends a result, after the first ratings that its newcomers borrow from another ladder.
pub(super) fn append<'b>(
    tx: &mut Tx<'_>,
    batch: &'b mut LadderBatch<'_>,
    lenders: &Standings,
    entry: &JournalEntry,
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
                batch.append(tx, &JournalEntry::new(entry.at, act), None)?;
            }
        }
    }
    batch.append(tx, entry, Some(label))
}

/// Refuses a result that differs from the one that the journal has under its id. A player who has
/// been erased since is no difference, or a history that holds them could never be imported again.
pub(super) fn must_repeat(
    db: &mut Db,
    earlier: &JournalEntry,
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
