//! A group's own ratings: read before its teams are split, and taught by each result.

use evenmatch_ladder::{Imported, LadderConfig};
use evenmatch_rating::{Model, TeamSummary};
use evenmatch_terms::{MatchId, MatchResult, Name, PlayerId, Points};

use crate::ladders::{self, Settled};
use crate::sql::Db;
use crate::{Error, Result, Tx};

/// What a ladder knows of a roster's players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Known {
    /// The rating of each player who has one.
    pub ratings: Vec<(PlayerId, Points)>,
    model: Model,
    /// The mean squared deviation over the roster, newcomers included.
    variance: f64,
}

impl Known {
    /// The ladder's own chance that a team of the first ratings beats a team of the second.
    pub fn win_chance(&self, a: &[Points], b: &[Points]) -> f64 {
        let summary = |team: &[Points]| TeamSummary {
            mean: team.iter().sum::<f64>() / team.len() as f64,
            variance: self.variance * team.len() as f64,
            heads: team.len(),
        };
        self.model.win_chance(summary(a), summary(b))
    }
}

/// These players' ratings. It is [`Error::NotFound`] if there is no such ladder.
pub fn known(db: &mut Db, ladder: &Name, players: &[PlayerId]) -> Result<Known> {
    let config = ladders::config(db, ladder)?;
    let model = Model::new(config.model, &config.rating);
    let (mut ratings, mut variance) = (Vec::new(), 0.0);
    for id in players {
        let estimate = match ladders::view(db, ladder, id, None) {
            Err(Error::NotFound(_)) => None,
            view => view?.estimate,
        };
        let deviation =
            estimate.as_ref().map_or(model.newcomer().deviation(), |known| known.deviation);
        variance += deviation * deviation / players.len() as f64;
        ratings.extend(estimate.map(|known| (id.clone(), known.rating)));
    }
    Ok(Known { ratings, model, variance })
}

/// Rates a result, on a ladder that is opened if need be. Players who are new to it first take the
/// rating in `starts`. With an id, a repeat changes nothing.
pub fn record(
    tx: &mut Tx<'_>,
    ladder: &Name,
    starts: &[Imported],
    id: Option<&MatchId>,
    result: &MatchResult,
) -> Result<Settled> {
    result.check()?;
    ladders::create(tx, ladder, &LadderConfig::default())?;
    ladders::import_ratings(tx, ladder, starts, false)?;
    ladders::report(tx, ladder, id, result, None)
}
