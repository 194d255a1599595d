//! What a rebuild would change, worked out in memory.

use evenmatch_ladder::{
    Act, Amendment, Amendments, JournalEntry, Ladder, Rank, Revision, Rules, Standing,
};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{Fault, MatchResult, Name, PlayerId, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::generation::Generation;
use super::keys::{self, alias, key_of};
use super::plan::Plan;
use super::replay::JournalReader;
use super::{ResultRef, rebuild, revisions, seasons, stored_results};
use crate::sql::{Db, params};
use crate::{Result, Store};

const ENTRIES_AT_ONCE: usize = 5000;
const MOVERS: usize = 20;

/// Amendments to try, on top of those already made. The default tries none.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct RebuildProposal {
    /// Rate every result by this model, with the ladder's present parameters.
    pub model: Option<ModelKind>,
    /// Rate every result again, also those from before the ladder's checkpoint.
    pub full: bool,
    /// Try the voids as refunds, which is what voiding does by itself, and rebuild nothing.
    pub refund: bool,
    /// Void these results.
    pub void: Vec<ResultRef>,
    /// Void every result of these players.
    pub void_players: Vec<PlayerId>,
    /// Correct these results.
    pub correct: Vec<Correction>,
}

/// How a match really ended.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Correction {
    /// The stored result.
    pub of: ResultRef,
    /// What it should be.
    pub result: MatchResult,
}

impl RebuildProposal {
    /// The results to void, in groups, each with its cheater if it has one.
    fn voids(&self, db: &mut Db, generation: &Generation) -> Result<Vec<(Vec<u64>, Option<u64>)>> {
        let mut voids = Vec::new();
        for id in &self.void_players {
            let key = keys::known(db, id)?;
            voids.push((revisions::results_of(db, generation, key, None)?, Some(key)));
        }
        for which in &self.void {
            voids.push((vec![which.locate(db, generation)?], None));
        }
        Ok(voids)
    }
}

impl Correction {
    /// The stored result, and what it should be.
    pub fn new(of: ResultRef, result: MatchResult) -> Self {
        Self { of, result }
    }
}

/// How rebuilt standings would differ from those that are served.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RebuildPreview {
    /// The players compared.
    pub players: u64,
    /// Those whose rating or rank would differ.
    pub changed: u64,
    /// Those whose tier would differ.
    pub changed_tier: u64,
    /// The mean size of the difference in rating, over all players.
    pub mean_shift: Points,
    /// Those whose rating would move furthest, up to 20.
    pub movers: Vec<Mover>,
}

/// A player whom a rebuild would move.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mover {
    /// The player.
    pub id: PlayerId,
    /// Their rating now. Null if they have none.
    pub rating: Option<Points>,
    /// Their rating after. Null if none of their results would be left.
    pub new_rating: Option<Points>,
    /// Their rank now.
    pub rank: Option<Rank>,
    /// Their rank after.
    pub new_rank: Option<Rank>,
}

/// What a rebuild would change, with these amendments too. It writes nothing, holds every player in
/// memory, and blocks. `progress` is told how many entries are done, and how many there are.
pub fn preview(
    store: &Store,
    ladder: &Name,
    proposal: &RebuildProposal,
    mut progress: impl FnMut(u64, u64),
) -> Result<RebuildPreview> {
    let (name, proposal) = (ladder.clone(), proposal.clone());
    if proposal.refund {
        return store.read(move |db| preview_refunds(db, &name, &proposal)).wait();
    }
    let mut trial = store.read(move |db| RebuildTrial::begin(db, &name, &proposal)).wait()?;
    loop {
        progress(trial.replay.position, trial.length);
        // The last entries and the standings that they made are read in one snapshot.
        let step = store.read(move |db| Ok((trial.advance(db)?, trial)));
        match step.wait()? {
            (Some(preview), _) => return Ok(preview),
            (None, further) => trial = further,
        }
    }
}

struct RebuildTrial {
    name: Name,
    amendments: Amendments,
    /// The revisions of results that are older than the checkpoint, and so are not replayed.
    early: Vec<Revision>,
    rebuilt: Ladder,
    replay: JournalReader,
    length: u64,
}

fn preview_refunds(db: &mut Db, name: &Name, proposal: &RebuildProposal) -> Result<RebuildPreview> {
    if proposal.full || proposal.model.is_some() || !proposal.correct.is_empty() {
        return Err(Fault::at("refund", "only voids can be tried as refunds").into());
    }
    let generation = Generation::live(db, name)?;
    let (mut seen, mut entries) = (foldhash::HashSet::default(), Vec::new());
    for (mut results, cheater) in proposal.voids(db, &generation)? {
        results.retain(|position| seen.insert(*position));
        let (_, revisions) = revisions::refunds(db, &generation, &results, cheater.as_slice())?;
        entries
            .extend(revisions.into_iter().map(|own| JournalEntry::new(db.now(), Act::Revise(own))));
    }
    let players = entries.iter().flat_map(|entry| entry.act.players()).map(key_of);
    let before = revisions::ladder_of(db, &generation, &players.collect::<Result<Vec<_>>>()?)?;
    let (mut after, mut preview) = (before.clone(), RebuildPreview::default());
    for entry in &entries {
        after.apply(entry);
    }
    for (id, old) in before.standings() {
        preview.count(Mover::new(
            id.clone(),
            (&generation.rules, Some(old)),
            (&generation.rules, after.standing(id)),
        ));
    }
    preview.players = seasons::census(db, name)?.players;
    preview.finish(db)
}

impl RebuildTrial {
    fn begin(db: &mut Db, name: &Name, proposal: &RebuildProposal) -> Result<Self> {
        let (generation, plan) = (Generation::live(db, name)?, Plan::load(db, name)?);
        let is_full = proposal.full || proposal.model.is_some() || plan.needs_recount;
        let checkpoint = Checkpoint::find(db, generation.ladder)?.filter(|_| !is_full);
        let start = checkpoint.as_ref().map_or(1, |checkpoint| checkpoint.position);
        let (mut amendments, mut early) = (plan.amendments(), Vec::new());
        let mut add = |amendment| amendments.add(u64::MAX, amendment);
        if let Some(model) = proposal.model {
            add(Amendment::Rerate { model, rating: Box::new(generation.config().rating.clone()) });
        }
        for Correction { of: which, result } in &proposal.correct {
            result.check()?;
            let mut keys = keys::find(db, keys::people(result))?;
            // Strangers get keys that nobody has.
            for (id, unused) in keys::people(result).zip((0..u64::MAX).rev()) {
                keys.entry(id.clone()).or_insert(unused);
            }
            let (entry, result) = (which.locate(db, &generation)?, keys::anonymous(result, &keys));
            if entry < start {
                let past = stored_results::load(db, &generation, &[entry])?.remove(0).past;
                early.push(revisions::correction(db, &generation, &past, &result)?);
            }
            add(Amendment::Correct { entry, result });
        }
        for (results, cheater) in proposal.voids(db, &generation)? {
            let old: Vec<u64> = results.iter().copied().filter(|own| *own < start).collect();
            early.extend(revisions::refunds(db, &generation, &old, cheater.as_slice())?.1);
            add(Amendment::Void(results));
        }
        let rebuilt = match checkpoint {
            Some(checkpoint) => checkpoint.load(db, &generation)?,
            None => rebuild::opening(db, &generation, &amendments)?.quiet(true),
        };
        let replay = JournalReader::new(
            generation.ladder,
            (start, generation.position),
            generation.position,
        );
        Ok(Self {
            name: name.clone(),
            amendments,
            early,
            rebuilt,
            replay,
            length: generation.position,
        })
    }

    fn advance(&mut self, db: &mut Db) -> Result<Option<RebuildPreview>> {
        let generation = Generation::live(db, &self.name)?;
        for step in self.replay.read(db, ENTRIES_AT_ONCE, &self.amendments)? {
            if let Some(entry) = &step.entry {
                self.rebuilt.apply(entry);
            }
            self.replay = step.then;
        }
        self.length = generation.position;
        if self.replay.position < self.length {
            return Ok(None);
        }
        for revision in self.early.drain(..) {
            self.rebuilt.apply(&JournalEntry::new(db.now(), Act::Revise(revision)));
        }
        self.compare(db, &generation).map(Some)
    }

    fn compare(&self, db: &mut Db, generation: &Generation) -> Result<RebuildPreview> {
        generation.must_be_settled()?;
        let mut preview = RebuildPreview::default();
        let mut count = |id: PlayerId, old: Option<&Standing>, new: Option<&Standing>| {
            preview.count(Mover::new(id, (&generation.rules, old), (self.rebuilt.rules(), new)));
        };
        let mut seen = foldhash::HashSet::default();
        db.each(
            "SELECT player, body FROM ladder_standings WHERE board = $1",
            params![generation.board()],
            |row| {
                let id = alias(row.get(0)?);
                count(id.clone(), Some(&row.json(1)?), self.rebuilt.standing(&id));
                seen.insert(id);
                Ok(())
            },
        )?;
        for (id, new) in self.rebuilt.standings().filter(|(id, _)| !seen.contains(*id)) {
            count(id.clone(), None, Some(new));
        }
        preview.finish(db)
    }
}

impl RebuildPreview {
    fn count(&mut self, mover: Mover) {
        let tier = |rank: &Option<Rank>| rank.as_ref().map(|rank| rank.tier_index);
        self.players += 1;
        self.mean_shift += mover.shift();
        self.changed_tier += u64::from(tier(&mover.rank) != tier(&mover.new_rank));
        if mover.rating != mover.new_rating || mover.rank != mover.new_rank {
            self.changed += 1;
            let key = |mover: &Mover| (-mover.shift(), mover.id.clone());
            let place = self.movers.partition_point(|other| key(other) < key(&mover));
            self.movers.insert(place, mover);
            self.movers.truncate(MOVERS);
        }
    }

    fn finish(mut self, db: &mut Db) -> Result<Self> {
        self.mean_shift /= self.players.max(1) as f64;
        for mover in &mut self.movers {
            let id = crate::players::id(db, key_of(&mover.id)?)?;
            mover.id = id.unwrap_or(PlayerId::literal("(new)"));
        }
        Ok(self)
    }
}

impl Mover {
    fn new(
        id: PlayerId,
        old: (&Rules, Option<&Standing>),
        new: (&Rules, Option<&Standing>),
    ) -> Self {
        let [(rating, rank), (new_rating, new_rank)] = [old, new].map(|(rules, row)| {
            let rating = row.filter(|row| row.is_rated()).map(|row| row.skill().rating());
            (rating, row.and_then(|row| rules.rank(row)))
        });
        Self { id, rating, new_rating, rank, new_rank }
    }

    fn shift(&self) -> Points {
        let or_start = |rating: Option<Points>| rating.unwrap_or(evenmatch_terms::START_RATING);
        (or_start(self.new_rating) - or_start(self.rating)).abs()
    }
}
