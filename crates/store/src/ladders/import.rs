//! Bringing in past matches and ratings from another system. Neither announces a promotion.

use evenmatch_engine::erased_match_id;
use evenmatch_ladder::{Act, Imported, JournalEntry, QueueBonuses};
use evenmatch_terms::{Fault, MatchId, Name, PlayedMatch, PlayerId, Span, Time};
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::batch::{self, ApplyMode, LadderBatch};
use super::generation::Generation;
use super::keys::{self, Keys, alias};
use super::plan::Plan;
use super::players::StoredPlayers;
use super::results;
use crate::sql::{Db, Value, params};
use crate::{Result, Store, Tx};

/// An import that sends nothing for this long is taken to be over.
const LONGEST_PAUSE: Span = Span::from_secs(10);
/// On a larger ladder, the cuts that an import of ratings calls for are left to upkeep, which ranks
/// the players in steps between other writes.
const MOST_RANKED_AT_ONCE: u64 = 5000;

/// What an import did with the matches that it was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportTally {
    /// Matches that were new.
    pub imported: u64,
    /// Those of the new that are stored as unrated, because their shape does not count.
    pub unrated: u64,
    /// Matches that the ladder had already.
    pub repeated: u64,
}

impl std::ops::AddAssign for ImportTally {
    fn add_assign(&mut self, more: Self) {
        self.imported += more.imported;
        self.unrated += more.unrated;
        self.repeated += more.repeated;
    }
}

/// How many of these matches the ladder has already. One that it has with another result is refused.
pub fn count_known(db: &mut Db, ladder: &Name, matches: &[PlayedMatch]) -> Result<u64> {
    let generation = Generation::live(db, ladder)?;
    Ok((matches.len() - unseen(db, &generation, matches)?.len()) as u64)
}

/// Rates those of these matches that the ladder has yet to see, in order. Give it some hundreds of
/// seats at a time, since other writes wait. If any is older than a stored result, upkeep rebuilds
/// the ladder once the import is over.
pub fn import_matches(
    tx: &mut Tx<'_>,
    ladder: &Name,
    matches: &[PlayedMatch],
) -> Result<ImportTally> {
    let (mut generation, now) = (Generation::live(tx, ladder)?, tx.now());
    let new = unseen(tx, &generation, matches)?;
    let unrated = new.iter().filter(|played| !generation.config().counts(&played.result)).count();
    let people: Vec<&PlayerId> =
        new.iter().flat_map(|played| keys::people(&played.result)).collect();
    let keys = keys::find_or_add(tx, &people)?;
    let is_out_of_order = is_out_of_order(tx, &generation, &new)?;
    // A sweep that is already under way may be long, so the cuts then wait for upkeep.
    let (mut rest, sets_cuts) = (&new[..], generation.sweep.is_none());
    while !rest.is_empty() {
        if sets_cuts && generation.state.cuts_due(generation.config(), now) {
            set_cuts(tx, &mut generation)?;
        }
        rest = &rest[append_until_cuts(tx, &mut generation, rest, &keys, sets_cuts)?..];
    }
    if !new.is_empty() {
        Plan::edit(tx, ladder, |plan| {
            plan.importing_until = now + LONGEST_PAUSE;
            plan.out_of_order |= is_out_of_order;
        })?;
    }
    Ok(ImportTally {
        imported: new.len() as u64,
        unrated: unrated as u64,
        repeated: (matches.len() - new.len()) as u64,
    })
}

/// Whether any of these matches was played before one that would be rated ahead of it.
fn is_out_of_order(db: &mut Db, generation: &Generation, new: &[&PlayedMatch]) -> Result<bool> {
    let latest: Option<Time> = db.one(
        "SELECT played FROM ladder_journal WHERE ladder = $1 AND season = $2 AND played IS NOT NULL
         ORDER BY played DESC LIMIT 1",
        params![generation.ladder, generation.state.season()],
        |row| row.get(0),
    )?;
    Ok(!latest.into_iter().chain(new.iter().filter_map(|played| played.time)).is_sorted())
}

/// Rates matches until the tiers are due to be cut again, if `stops`. Says how many it rated.
fn append_until_cuts(
    tx: &mut Tx<'_>,
    generation: &mut Generation,
    matches: &[&PlayedMatch],
    keys: &Keys,
    stops: bool,
) -> Result<usize> {
    let players = matches.iter().flat_map(|played| keys::people(&played.result)).map(|id| keys[id]);
    let mut batch = LadderBatch::open(tx, generation, players, ApplyMode::Import)?;
    let (lenders, now, mut rated) = (results::lenders(tx, &batch)?, tx.now(), 0);
    for played in matches {
        let (result, undated) = (keys::anonymous(&played.result, keys), played.time.is_none());
        let act = Act::Result { result, bonuses: QueueBonuses::default(), undated };
        let entry = JournalEntry::new(played.time.unwrap_or(now), act);
        results::append(tx, &mut batch, &lenders, &entry, (&played.id, false))?;
        rated += 1;
        if stops && batch.ladder.state().cuts_due(batch.generation.config(), now) {
            break;
        }
    }
    batch.close(tx).map(|()| rated)
}

/// Cuts the tiers in the middle of an import, just where rating a history in memory does.
fn set_cuts(tx: &mut Tx<'_>, generation: &mut Generation) -> Result<()> {
    let now = tx.now();
    let ratings =
        generation.schedule().population(&mut StoredPlayers { db: tx, generation }, now)?;
    batch::enact(tx, generation, ratings.recut(generation.config(), &generation.state))?;
    while generation.sweep.is_some() {
        batch::sweep(tx, generation, ApplyMode::Live)?;
    }
    Ok(())
}

/// Says that the last of the old matches is in, so that decay and any rebuild need not wait for more.
pub fn end_import(tx: &mut Tx<'_>, ladder: &Name) -> Result<()> {
    let mut generation = Generation::live(tx, ladder)?;
    Plan::edit(tx, ladder, |plan| plan.importing_until = Time::ZERO)?;
    generation.wake_by(Some(Time::ZERO));
    generation.save(tx)
}

/// Gives players the ratings that they had in another system, and says how many took one. Unless
/// `replace` is set, those who have a rating here keep it, so that a repeat changes nothing.
pub fn import_ratings(
    tx: &mut Tx<'_>,
    ladder: &Name,
    ratings: &[Imported],
    replace: bool,
) -> Result<u64> {
    let (mut generation, now) = (Generation::live(tx, ladder)?, tx.now());
    for (place, rating) in ratings.iter().enumerate() {
        rating.check().map_err(|fault| fault.within(place).within("players"))?;
    }
    let keys =
        keys::find_or_add(tx, &ratings.iter().map(|rating| &rating.player).collect::<Vec<_>>())?;
    if keys.len() < ratings.len() {
        return Err(Fault::at("players", "a player is listed twice").into());
    }
    let mut batch =
        LadderBatch::open(tx, &mut generation, keys.values().copied(), ApplyMode::Import)?;
    let mut taken = 0;
    for mut rating in ratings.iter().cloned() {
        rating.player = alias(keys[&rating.player]);
        if replace || !batch.is_rated(&rating.player) {
            batch.append(tx, &JournalEntry::new(now, Act::Import(rating)), None)?;
            taken += 1;
        }
    }
    batch.close(tx)?;
    let is_quick = generation.sweep.is_none() && generation.state.placed() <= MOST_RANKED_AT_ONCE;
    if is_quick && generation.state.cuts_due(generation.config(), now) {
        set_cuts(tx, &mut generation)?;
    }
    Ok(taken)
}

/// Cuts the tiers from the players as they are now, and reads every rank afresh from its rating.
/// It is for a ladder that an import has just filled, and announces nothing. It blocks.
pub fn rank_afresh(store: &Store, ladder: &Name) -> Result<()> {
    let name = ladder.clone();
    let cuts = store.read(move |db| {
        let generation = Generation::live(db, &name)?;
        let by_shares = generation.config().ranked && !generation.config().has_fixed_cuts();
        let (now, mut players) = (db.now(), StoredPlayers { db, generation: &generation });
        let cuts =
            || Ok(generation.schedule().population(&mut players, now)?.cuts(generation.config()));
        by_shares.then(cuts).transpose()
    });
    let Some(cuts) = cuts.wait()? else { return Ok(()) };
    let name = ladder.clone();
    let written = store.write(move |tx| {
        let mut generation = Generation::live(tx, &name)?;
        batch::enact(tx, &mut generation, Act::Cuts { cuts: cuts.clone(), rerank: true }).map(drop)
    });
    written.wait()
}

fn unseen<'a>(
    db: &mut Db,
    generation: &Generation,
    matches: &'a [PlayedMatch],
) -> Result<Vec<&'a PlayedMatch>> {
    let mut places = HashMap::default();
    for (place, played) in matches.iter().enumerate() {
        let here = |fault: Fault| fault.within(place).within("matches");
        played.result.check().map_err(|fault| here(fault.within("result")))?;
        if places.insert(&played.id, place).is_some() {
            return Err(here(Fault::at("id", format!("`{}` is listed twice", played.id))).into());
        }
    }
    let erased: HashMap<MatchId, &MatchId> =
        matches.iter().map(|played| (erased_match_id(&played.id), &played.id)).collect();
    let ids: Vec<Value> =
        matches.iter().map(|played| &played.id).chain(erased.keys()).map(Value::of).collect();
    let mut earlier: HashMap<MatchId, JournalEntry> = HashMap::default();
    let select =
        "SELECT match_id, body FROM ladder_journal WHERE ladder = $1 AND queued = 0 AND match_id";
    db.each_in(select, params![generation.ladder], &ids, |row| {
        let id: MatchId = row.get(0)?;
        earlier.insert(erased.get(&id).map_or(id.clone(), |own| (*own).clone()), row.json(1)?);
        Ok(())
    })?;
    let (seen, new): (Vec<_>, _) =
        matches.iter().partition(|played| earlier.contains_key(&played.id));
    let keys = keys::find(db, seen.iter().flat_map(|played| keys::people(&played.result)))?;
    for played in seen {
        results::must_repeat(db, &earlier[&played.id], &played.id, &played.result, &keys)?;
    }
    Ok(new)
}
