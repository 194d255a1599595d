//! What a rebuild would change, worked out in memory.

use evenmatch_ladder::{Amendment, Amendments, Ladder, Rank, Standing};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{MatchResult, Name, PlayerId, Points};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::keys::{self, alias, key_of};
use super::settings::Plan;
use super::{ResultRef, journal, moderation, rebuild};
use crate::sql::{Db, params};
use crate::{Result, Store};

const ENTRIES_AT_ONCE: usize = 5000;
const MOVERS: usize = 20;

/// Amendments to try, on top of those already made. The default tries none.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "RebuildProposal")]
#[non_exhaustive]
pub struct Proposal {
    /// Rate every result by this model, with the ladder's present parameters.
    pub model: Option<ModelKind>,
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

impl Correction {
    /// The stored result, and what it should be.
    pub fn new(of: ResultRef, result: MatchResult) -> Self {
        Self { of, result }
    }
}

/// How rebuilt standings would differ from those that are served.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "RebuildPreview")]
#[non_exhaustive]
pub struct Preview {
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
    proposal: &Proposal,
    mut progress: impl FnMut(u64, u64),
) -> Result<Preview> {
    let (name, proposal) = (ladder.clone(), proposal.clone());
    let mut trial = store.read(move |db| Trial::begin(db, &name, &proposal)).wait()?;
    loop {
        progress(trial.position, trial.length);
        // The last entries and the standings that they made are read in one snapshot.
        let step = store.read(move |db| Ok((trial.advance(db)?, trial)));
        match step.wait()? {
            (Some(preview), _) => return Ok(preview),
            (None, further) => trial = further,
        }
    }
}

struct Trial {
    name: Name,
    amendments: Amendments,
    rebuilt: Ladder,
    position: u64,
    length: u64,
}

impl Trial {
    fn begin(db: &mut Db, name: &Name, proposal: &Proposal) -> Result<Self> {
        let (fold, mut amendments) = (Fold::live(db, name)?, Plan::load(db, name)?.amendments());
        let mut add = |amendment| amendments.add(u64::MAX, amendment);
        if let Some(model) = proposal.model {
            add(Amendment::Rerate { model, rating: Box::new(fold.config().rating.clone()) });
        }
        for Correction { of: which, result } in &proposal.correct {
            result.check()?;
            let mut keys = keys::find(db, keys::people(result))?;
            // Strangers get keys that nobody has.
            for (id, unused) in keys::people(result).zip((0..u64::MAX).rev()) {
                keys.entry(id.clone()).or_insert(unused);
            }
            add(journal::amendment(which.locate(db, &fold)?, Some(keys::anonymous(result, &keys))));
        }
        for which in &proposal.void {
            add(journal::amendment(which.locate(db, &fold)?, None));
        }
        for id in &proposal.void_players {
            let key = keys::known(db, id)?;
            add(Amendment::Void(moderation::results_of(db, &fold, key, None)?));
        }
        let first = journal::read(db, fold.ladder, 0, 1, &amendments)?.pop().flatten();
        let rebuilt = rebuild::opened_by(first)?.quiet(true);
        Ok(Self { name: name.clone(), amendments, rebuilt, position: 1, length: fold.position })
    }

    fn advance(&mut self, db: &mut Db) -> Result<Option<Preview>> {
        let fold = Fold::live(db, &self.name)?;
        let entries =
            journal::read(db, fold.ladder, self.position, ENTRIES_AT_ONCE, &self.amendments)?;
        for entry in entries.iter().flatten() {
            self.rebuilt.apply(entry);
        }
        (self.position, self.length) = (self.position + entries.len() as u64, fold.position);
        (self.position == self.length).then(|| self.compare(db, &fold)).transpose()
    }

    fn compare(&self, db: &mut Db, fold: &Fold) -> Result<Preview> {
        fold.must_be_settled()?;
        let mut preview = Preview::default();
        let mut count = |id: PlayerId, old: Option<&Standing>, new: Option<&Standing>| {
            let rating = |row: Option<&Standing>| {
                row.filter(|row| row.is_rated()).map(|row| row.skill().rating())
            };
            let rank = old.and_then(|row| fold.rules.rank(row));
            let new_rank = new.and_then(|row| self.rebuilt.rules().rank(row));
            preview.count(Mover {
                id,
                rating: rating(old),
                new_rating: rating(new),
                rank,
                new_rank,
            });
        };
        let mut seen = foldhash::HashSet::default();
        db.each(
            "SELECT player, body FROM ladder_standings WHERE board = $1",
            params![fold.board()],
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

impl Preview {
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
    fn shift(&self) -> Points {
        let or_start = |rating: Option<Points>| rating.unwrap_or(evenmatch_terms::START_RATING);
        (or_start(self.new_rating) - or_start(self.rating)).abs()
    }
}
